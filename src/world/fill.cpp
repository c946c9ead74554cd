#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "math/precise.hpp"
#include "scene/check.hpp"
#include "world/matter.hpp"
#include "world/placing.hpp"
#include "world/site.hpp"

namespace carom {
namespace {

/// A tube bounds the axes that are at right angles to it.
void narrow_to(const Barrier& tube, int axis, double& low, double& high) {
  if (tube.form != Barrier::tube || !tube.exists_at(0) || tube.normal[axis] != 0) return;
  low = std::max(low, tube.centre[axis] - tube.radius);
  high = std::min(high, tube.centre[axis] + tube.radius);
}

Site site_for(const Scene& scene, std::size_t index, const Setup& setup) {
  const Fill& fill = scene.fills[index];
  const World& world = setup.world;
  Site site{world, {}, SphereGrid(world.box, (fill.diameter[1] - world.slack) / 2)};
  if (const Fill::Cylinder& cylinder = fill.cylinder; cylinder.radius) {
    site.region.cylinder = tube_of(cylinder.center, cylinder.axis, *cylinder.radius);
  }
  for (int axis = 0; axis < world.dimensions; ++axis) {
    double& low = site.region.low[axis] = fill.min.value_or(world.box.low)[axis];
    double& high = site.region.high[axis] = fill.max.value_or(world.box.high)[axis];
    for (const Barrier& wall : world.walls) narrow_to(wall, axis, low, high);
    if (site.region.cylinder) narrow_to(*site.region.cylinder, axis, low, high);
    if (scene.world.boundary[axis] == Boundary::wall) {
      low = std::max(low, world.box.low[axis]);
      high = std::min(high, world.box.high[axis]);
    }
    if (std::isinf(low) || std::isinf(high)) {
      refuse(scene, {"fill", index}, {},
             fmt::format("this [[fill]] has no bounds along {}. Give it, or [world], a min and a max.",
                         axis_letters[axis]));
    }
    if (site.wraps(axis)) {
      low = world.box.low[axis];
      high = world.box.high[axis];
    } else if (high - low < fill.diameter[1] - world.slack) {
      refuse(scene, {"fill", index}, "max",
             fmt::format("this [[fill]] has {} of room along {}, too little for a diameter of {}. Move its min and "
                         "max apart, inside the box.",
                         std::max(high - low, 0.0), axis_letters[axis], fill.diameter[1]));
    }
  }
  for (Index body = 0; body < world.size() && !fill.rate; ++body) {
    if (setup.frame.has(body)) site.grid.place(body, {setup.frame.position[body], world.radius(body)});
  }
  return site;
}

/// The share of the region that the fill's bodies would take up.
double packing_fraction(const Fill& fill, const Site& site) {
  const int dimensions = site.world.dimensions;
  const double small = fill.diameter[0] - site.world.slack;
  const double large = fill.diameter[1] - site.world.slack;
  const Shape shape = natural_shape(dimensions);
  // Simpson's rule is exact for the mean of a cubic.
  const double mean = (size_of(shape, small) + 4 * size_of(shape, (small + large) / 2) + size_of(shape, large)) / 6;
  double fraction = static_cast<double>(fill.count) * mean;
  for (int axis = 0; axis < dimensions; ++axis) fraction /= site.region.high[axis] - site.region.low[axis];
  return fraction;
}

[[noreturn]] void refuse_count(const Scene& scene, std::size_t index, double fraction) {
  const Fill& fill = scene.fills[index];
  const bool lattice_may_help =
      fill.pattern == Pattern::random && fraction < std::array{1.0, 0.9, 0.74}[scene.dimensions - 1];
  refuse(scene, {"fill", index}, "count",
         fmt::format("count = {} does not fit: the fill would take up {:.3g}% of its region, besides walls and "
                     "earlier bodies. Lower the count or the diameter, {}.{}",
                     fill.count, 100 * fraction,
                     lattice_may_help ? "widen the region, or try pattern = \"lattice\"" : "or widen the region",
                     index > 0 && scene.fills[index - 1].diameter[1] < fill.diameter[1]
                         ? " Larger bodies fit more easily if their fill comes first."
                         : ""));
}

/// A pour finds its places as it goes, so one that never can must be caught now.
void check_pour(const Scene& scene, std::size_t index, const Site& site) {
  const Bounds region{site.region.low, site.region.high};
  for (const Barrier& wall : site.world.walls) {
    bool is_behind = wall.form == Barrier::plane && wall.exists_at(0) && !wall.motion.moves();
    for (unsigned corner = 0; corner < 8; ++corner)
      is_behind = is_behind && wall.clearance(region.corner(corner)).distance <= 0;
    if (!is_behind) continue;
    refuse(scene, {"fill", index}, {},
           fmt::format("this [[fill]] lies behind the wall {}. Move it, or turn the wall's normal round.", wall.name));
  }
}

/// Maxwell's distribution, with no net momentum and a kinetic energy of exactly dimensions x count x T / 2.
void add_velocities(const Fill& fill, Index first, Random& random, Setup& setup) {
  const World& world = setup.world;
  setup.frame.velocity.resize(world.size(), fill.temperature > 0 ? Vec{} : fill.velocity);
  if (fill.temperature == 0) return;

  const std::span<Vec> velocities(setup.frame.velocity.data() + first, fill.count);
  PreciseVec momentum;
  Precise mass;
  for (Index i = 0; i < velocities.size(); ++i) {
    for (int axis = 0; axis < world.dimensions; ++axis) {
      velocities[i][axis] = random.gaussian() / std::sqrt(world.mass[first + i]);
    }
    momentum += world.mass[first + i] * velocities[i];
    mass += world.mass[first + i];
  }
  Precise twice_kinetic;
  for (Index i = 0; i < velocities.size(); ++i) {
    velocities[i] -= momentum.value() / mass.value();
    twice_kinetic += world.mass[first + i] * squared(velocities[i]);
  }
  const double freedoms = world.dimensions * static_cast<double>(velocities.size());
  const double scale = std::sqrt(freedoms * fill.temperature / twice_kinetic.value());
  for (Vec& velocity : velocities) velocity = fill.velocity + scale * velocity;
}

/// Adds the positions, and returns the diameters.
std::vector<double> add_places(const Scene& scene, std::size_t index, Random& random, Setup& setup) {
  // Past these fractions the search is hopeless, so the answer comes at once.
  constexpr std::array densest_random{1.0, 0.82, 0.62};
  const Fill& fill = scene.fills[index];
  Site site = site_for(scene, index, setup);
  const double fraction = packing_fraction(fill, site);
  const bool at_random = fill.pattern == Pattern::random;
  if (!fill.rate && fraction > (at_random ? densest_random[scene.dimensions - 1] : 1 + 1e-12))
    refuse_count(scene, index, fraction);

  std::vector<double> diameters(fill.count);
  for (double& diameter : diameters) diameter = random.uniform(fill.diameter[0], fill.diameter[1]);
  const auto radius_of = [&](double diameter) { return (diameter - setup.world.slack) / 2; };
  const Index first = setup.world.size();
  std::optional<std::vector<Vec>> centres;
  if (fill.rate) {
    check_pour(scene, index, site);
    // Poured bodies find their places as they come. Until then they stand at the middle of their region.
    centres.emplace(fill.count, (site.region.low + site.region.high) / 2);
    setup.world.pours.push_back({index, first, static_cast<Index>(fill.count), *fill.rate, site.region});
    setup.frame.presence.resize(first);
    setup.frame.presence.resize(first + fill.count, Presence::waiting);
  } else if (at_random) {
    std::vector<double> radii(fill.count);
    std::transform(diameters.begin(), diameters.end(), radii.begin(), radius_of);
    centres = scatter(site, radii, random);
  } else {
    centres = lattice(site, fill.count, radius_of(*std::max_element(diameters.begin(), diameters.end())));
  }
  if (!centres) refuse_count(scene, index, fraction);

  site.grid = {};
  for (const Vec& centre : *centres) setup.frame.position.push_back(centre - setup.world.box.excess(centre));
  return diameters;
}

}  // namespace

bool Site::is_clear(const SphereGrid::Sphere& sphere) const {
  const double rounding = 4 * epsilon * (largest_component(sphere.centre) + sphere.radius);
  const double radius = sphere.radius - rounding;
  const auto is_away = [&](const Barrier& wall) {
    return wall.nearest_within(sphere.centre, radius, 0).distance >= radius;
  };
  return region.cylinder_holds(sphere.centre, radius) && std::all_of(world.walls.begin(), world.walls.end(), is_away) &&
         grid.for_each_near(sphere, [&](Index other) {
           return squared(world.box.nearest_image(grid[other].centre - sphere.centre)) >=
                  squared(grid[other].radius + radius);
         });
}

void add_fill(const Scene& scene, std::size_t index, Random& random, Setup& setup) {
  const Fill& fill = scene.fills[index];
  const Material& material = *find_material(scene, fill.material);
  const Shape shape = fill.shape.value_or(natural_shape(scene.dimensions));
  add_kind(setup.world, {shape, false, fill.color.empty() ? material.color : fill.color, fill.material});
  if (fill.count == 0) return;

  // A column at a time, so that the search is gone before most are made: on many ranks this is rank 0's peak of memory.
  World& world = setup.world;
  const Index first = world.size();
  for (const double diameter : add_places(scene, index, random, setup)) {
    world.diameter.push_back(diameter);
    world.mass.push_back(fill.mass.value_or(material.density * size_of(shape, diameter)));
    world.kind.push_back(static_cast<Index>(world.kinds.size() - 1));
  }
  add_velocities(fill, first, random, setup);
}

}  // namespace carom
