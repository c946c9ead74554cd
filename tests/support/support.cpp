#include "support/support.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace carom::test {
namespace {

bool is_fixed(const Scene& scene, std::size_t body) { return body < scene.bodies.size() && scene.bodies[body].fixed; }

double distance_to(const Wall& wall, const Vec& point) {
  if (wall.center && wall.radius) {
    const Vec axis = wall.axis.value_or(Vec{0, 0, 1});
    return *wall.radius - norm(cross(axis, point - *wall.center)) / norm(axis);
  }
  if (wall.points.empty()) return dot(wall.normal, point - wall.point) / norm(wall.normal);
  double nearest = infinity;
  for (std::size_t i = 1; i < wall.points.size(); ++i) {
    const Vec edge = wall.points[i] - wall.points[i - 1];
    const Vec offset = point - wall.points[i - 1];
    nearest = std::min(nearest, norm(offset - std::clamp(dot(offset, edge) / squared(edge), 0.0, 1.0) * edge));
  }
  return nearest;
}

}  // namespace

Scene scene_of(std::string_view text, const std::vector<std::string>& settings) {
  Scene scene = parse_scene(text, "test.toml");
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    scene.set(setting.substr(0, equals), parse_value(setting.substr(equals + 1)));
  }
  return scene;
}

Scene balls(int dimensions, const std::vector<std::array<Vec, 2>>& bodies, const std::vector<std::string>& settings) {
  Scene scene = scene_of("dimensions = " + std::to_string(dimensions), settings);
  for (const auto& [x, v] : bodies) scene.bodies.push_back({.position = x, .velocity = v, .diameter = 1, .mass = 1});
  return scene;
}

Simulation run(const Scene& scene, double time) {
  Simulation simulation(scene, {.threads = 1, .record_events = true});
  simulation.advance_to(time);
  return simulation;
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string refusal_of(std::string_view text, const std::vector<std::string>& settings) {
  return refusal([&] { const Simulation simulation(scene_of(text, settings), {.memory = 1e9}); });
}

std::string failure_of(const Scene& scene, double time) {
  try {
    Simulation simulation(scene);
    return finishes(simulation, time, 2000) ? "finished" : "stuck";
  } catch (const RunError& error) {
    return error.what();
  }
}

double number(const Simulation& simulation, std::string_view path) {
  return std::get<double>(simulation.get(path).data);
}

std::vector<double> motion_of(const Simulation& simulation) {
  std::vector<double> numbers;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    for (const Vec& vector : {body.position, body.velocity, body.spin})
      numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
    numbers.push_back(body.angle);
  }
  return numbers;
}

double narrowest_gap(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const Vec side = scene.world.max.value_or(Vec{}) - scene.world.min.value_or(Vec{});
  std::vector<BodyState> bodies;
  double narrowest = infinity;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    for (std::size_t j = 0; j < i; ++j) {
      if (is_fixed(scene, i) && is_fixed(scene, j)) continue;
      const BodyState& other = bodies[j];
      Vec apart = body.position - other.position;
      for (int axis = 0; axis < scene.dimensions; ++axis) {
        if (scene.world.boundary[axis] == Boundary::periodic) apart[axis] = std::remainder(apart[axis], side[axis]);
      }
      narrowest = std::min(narrowest, norm(apart) - (body.diameter + other.diameter) / 2 + scene.contact.slack);
    }
    bodies.push_back(body);
  }
  return narrowest;
}

double narrowest_wall_gap(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  double narrowest = infinity;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    if (is_fixed(scene, i)) continue;
    const BodyState body = simulation.body(i);
    const auto note = [&](double distance) {
      narrowest = std::min(narrowest, distance - (body.diameter - scene.contact.slack) / 2);
    };
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      if (scene.world.boundary[axis] != Boundary::wall) continue;
      if (scene.world.min) note(body.position[axis] - (*scene.world.min)[axis]);
      if (scene.world.max) note((*scene.world.max)[axis] - body.position[axis]);
    }
    for (const Wall& wall : scene.walls) {
      if (simulation.time() >= wall.until.value_or(infinity)) continue;
      note(distance_to(wall, body.position - std::max(simulation.time() - wall.start, 0.0) * wall.velocity));
    }
  }
  return narrowest;
}

double overlap_allowed(const Simulation& simulation) { return simulation.summary().guarded > 0 ? 1e-4 : 1e-12; }

bool finishes(Simulation& simulation, double time, int most_slices) {
  for (int slices = 0; slices < most_slices; ++slices) {
    if (simulation.advance_toward(time)) return true;
  }
  return false;
}

testing::AssertionResult balances(const Simulation& simulation, double tolerance) {
  const Summary summary = simulation.summary();
  const double angular = summary.angular_momentum && summary.guarded == 0 ? summary.angular_momentum->error : 0;
  if (summary.energy.error <= tolerance && summary.momentum.error <= tolerance && angular <= tolerance)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "energy error " << summary.energy.error << ", momentum error "
                                     << summary.momentum.error << ", angular momentum error " << angular;
}

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "carom-test-XXXXXX";
  path_ = mkdtemp(pattern.data());
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, std::string_view content) {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path(name);
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::vector<std::vector<std::string>> read_csv(const std::string& path) {
  std::vector<std::vector<std::string>> rows;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

}  // namespace carom::test
