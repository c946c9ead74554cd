#include "setup/fill/order.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "math/precise.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// A tube bounds the axes that are at right angles to it.
void narrow_to(const RigidWall& tube, int axis, double& low, double& high) {
  if (tube.form != Primitive::tube || !tube.exists_at(0) || tube.normal[axis] != 0) return;
  low = std::max(low, tube.point[axis] - tube.radius);
  high = std::min(high, tube.point[axis] + tube.radius);
}

/// The width below which a region is hopeless. A shape that is poured must be free to enter at any angle.
double room_for(const Fill& fill, const ShapeGeometry& shape, double slack) {
  const double diameter = diameters_of(fill, shape)[1];
  if (shape.is_round()) return diameter - slack;
  return diameter / shape.diameter() * (is_poured(fill) ? 2 * shape.reach() : shape.girth());
}

/// The cylinders and planes that shut off a part of a region's box.
std::vector<const RigidWall*> walls_cutting(const Region& region, const World& world) {
  std::vector<const RigidWall*> cutting;
  const auto consider = [&](const RigidWall& wall) {
    if (wall.is_faceted() || !wall.exists_at(0)) return;
    for (unsigned corner = 0; corner < 8; ++corner) {
      if (wall.closest_to(Bounds{region.low, region.high}.corner(corner)).distance >= 0) continue;
      cutting.push_back(&wall);
      return;
    }
  };
  if (region.cylinder) consider(*region.cylinder);
  for (const RigidWall& wall : world.walls) consider(wall);
  return cutting;
}

/// What such walls leave is found to about 1 in 10,000, from the points of Roberts's low-discrepancy sequence.
double open_volume(const Region& region, const World& world) {
  const Vec sides = region.high - region.low;
  double volume = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) volume *= sides[axis];
  const std::vector<const RigidWall*> cutting = walls_cutting(region, world);
  if (cutting.empty()) return volume;

  constexpr int points = 1 << 18;
  constexpr Vec stride{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  int open = 0;
  for (int k = 0; k < points; ++k) {
    Vec point = region.low;
    for (int axis = 0; axis < world.dimensions; ++axis) {
      const double turns = 0.5 + k * stride[axis];
      point[axis] += (turns - std::floor(turns)) * sides[axis];
    }
    const auto is_before = [&](const RigidWall* wall) { return wall->closest_to(point).distance >= 0; };
    open += std::all_of(cutting.begin(), cutting.end(), is_before) ? 1 : 0;
  }
  return volume * open / points;
}

int power_of(Shape shape) { return static_cast<int>(shape) + 1; }

Measure mass_measure(const Scene& scene, const Fill& fill) {
  if (fill.mass) return {*fill.mass, 0};
  const Shape shape = fill.shape.value_or(natural_shape(scene.dimensions));
  return {find_material(scene, fill.material)->density * size_of(shape, 1), power_of(shape)};
}

Grading grading_of(const Scene& scene, const Fill& fill, const ShapeGeometry& shape) {
  if (!has_sieve(fill)) return Grading(diameters_of(fill, shape));
  return {fill.sieve, power_of(fill.shape.value_or(natural_shape(scene.dimensions)))};
}

}  // namespace

std::array<double, 2> diameters_of(const Fill& fill, const ShapeGeometry& shape) {
  const std::array<double, 2> range = diameter_range(fill);
  return range[1] > 0 ? range : std::array{shape.diameter(), shape.diameter()};
}

Region region_of(const Scene& scene, std::size_t index, const ShapeGeometry& shape, const World& world) {
  const Fill& fill = scene.fills[index];
  const double room = room_for(fill, shape, world.slack);
  Region region;
  if (const Fill::Cylinder& cylinder = fill.cylinder; cylinder.radius) {
    region.cylinder = tube_of(cylinder.center, cylinder.axis, *cylinder.radius);
  }
  for (int axis = 0; axis < world.dimensions; ++axis) {
    double& low = region.low[axis] = fill.min.value_or(world.box.low)[axis];
    double& high = region.high[axis] = fill.max.value_or(world.box.high)[axis];
    for (const RigidWall& wall : world.walls) narrow_to(wall, axis, low, high);
    if (region.cylinder) narrow_to(*region.cylinder, axis, low, high);
    if (scene.world.boundary[axis] == Boundary::wall) {
      low = std::max(low, world.box.low[axis]);
      high = std::min(high, world.box.high[axis]);
    }
    if (std::isinf(low) || std::isinf(high)) {
      refuse(scene, {"fill", index}, {},
             fmt::format("this [[fill]] has no bounds along {}. Give it, or [world], a min and a max.",
                         axis_letters[axis]));
    }
    if (region.wraps(world.box, axis)) {
      low = world.box.low[axis];
      high = world.box.high[axis];
    } else if (high - low < room * (1 - 1e-12)) {
      refuse(scene, {"fill", index}, "max",
             fmt::format("this [[fill]] has {} of room along {}, too little for {}. Move its min and max apart, inside "
                         "the box.",
                         std::max(high - low, 0.0), axis_letters[axis],
                         !shape.is_round() ? fmt::format("{}, which needs {:.3g} or more", fill.shape_name, room)
                                           : fmt::format("a diameter of {}", diameter_range(fill)[1])));
    }
  }
  return region;
}

Order::Order(const Scene& scene, std::size_t index, const ShapeGeometry& shape, const Region& region,
             const World& world)
    : scene_(scene), index_(index), grading_(grading_of(scene, scene.fills[index], shape)) {
  const Fill& fill = scene.fills[index];
  if (fill.packing) {
    measure_ = {size_of(natural_shape(scene.dimensions), 1), scene.dimensions};
    total_ = *fill.packing * open_volume(region, world);
  } else if (fill.total_mass) {
    measure_ = mass_measure(scene, fill);
    total_ = *fill.total_mass;
  } else if (is_measured_by_time(fill)) {
    if (fill.mass_rate) measure_ = mass_measure(scene, fill);
    total_ = Timetable::of(fill).due_by(infinity);
  } else {
    total_ = static_cast<double>(fill.count);
  }
}

double Order::expected_count() const {
  return is_counted(scene_.fills[index_]) ? total_ : std::floor(total_ / grading_.mean(measure_) + 0.5);
}

std::vector<double> Order::draw_diameters(Random& random) const {
  const Fill& fill = scene_.fills[index_];
  std::vector<double> diameters = grading_.draw(measure_, total_, random);
  if (diameters.empty()) {
    refuse(
        scene_, {"fill", index_}, amount_key(fill),
        fmt::format("this {} comes to less than one body. Raise it, or check the units of the sizes and the density.",
                    amount_key(fill)));
  }
  if (diameters.size() == 1 && fill.temperature > 0) {
    refuse(scene_, {"fill", index_}, "temperature",
           "temperature needs 2 bodies or more, since it adds no net momentum. Use velocity for one body.");
  }
  if (has_sieve(fill)) (is_poured(fill) ? interleave : shuffle)(diameters, random);
  return diameters;
}

double expected_count(const Scene& scene, std::size_t index) {
  const Fill& fill = scene.fills[index];
  if (is_counted(fill)) return static_cast<double>(fill.count);
  const NamedShapes shapes(scene);
  const ShapeGeometry& shape = shapes.find(fill.shape_name);
  World world;
  world.dimensions = scene.dimensions;
  world.slack = scene.contact.slack;
  if (fill.packing) add_box_and_walls(scene, world);
  return Order(scene, index, shape, fill.packing ? region_of(scene, index, shape, world) : Region{}, world)
      .expected_count();
}

const char* amount_key(const Fill& fill) {
  if (fill.total_mass) return "total_mass";
  if (fill.packing) return "packing";
  return is_counted(fill) ? "count" : "until";
}

std::vector<double> passing_of(const Fill::Sieve& sieve, std::span<const double> diameters,
                               std::span<const double> masses) {
  std::vector<double> sizes = sieve.sizes;
  std::sort(sizes.begin(), sizes.end());
  std::vector<Precise> caught(sizes.size() + 1);
  Precise total;
  for (std::size_t body = 0; body < diameters.size(); ++body) {
    caught[std::lower_bound(sizes.begin(), sizes.end(), diameters[body]) - sizes.begin()] += masses[body];
    total += masses[body];
  }
  std::vector<double> passing;
  passing.reserve(sizes.size());
  Precise below;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    below += caught[k].value();
    below += caught[k].rest();
    passing.push_back(whole_of(sieve) * (below.value() / total.value()));
  }
  if (sizes != sieve.sizes) std::reverse(passing.begin(), passing.end());
  return passing;
}

void warn_of_coarse_grading(const Fill& fill, const Feed& feed, World& world) {
  if (!has_sieve(fill)) return;
  const Fill::Sieve& sieve = fill.sieve;
  const std::vector<double> passing =
      passing_of(sieve, {world.diameter.data() + feed.first, feed.count}, {world.mass.data() + feed.first, feed.count});
  const auto miss_at = [&](std::size_t k) { return std::abs(passing[k] - sieve.passing[k]) / whole_of(sieve); };
  std::size_t worst = 0;
  for (std::size_t k = 1; k < passing.size(); ++k) worst = miss_at(k) > miss_at(worst) ? k : worst;
  if (miss_at(worst) <= 0.02) return;
  world.warnings.push_back(fmt::format(
      "the {} bodies of fill{} are too few to follow its sieve curve: {:.3g} of their mass passes the size {}, "
      "and not {}. Use more, or leave out the coarsest sizes.",
      feed.count, feed.fill + 1, passing[worst], sieve.sizes[worst], sieve.passing[worst]));
}

void retime_pours(const Scene& scene, double time, World& world) {
  for (Pour& pour : world.pours) {
    Timetable next = Timetable::of(scene.fills[pour.fill]);
    if (next.has_settings_of(pour.timetable)) continue;
    if (next.rate == 0 || next.is_by_mass != pour.timetable.is_by_mass) {
      refuse(scene, {"fill", pour.fill}, {},
             "a pour that is under way keeps its rate or its mass_rate. To stop it, set until.");
    }
    next.edited_at = time;
    next.due_at_edit = pour.timetable.due_by(time);
    pour.timetable = next;
  }
}

}  // namespace carom
