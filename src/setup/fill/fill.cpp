#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "geometry/matter.hpp"
#include "math/precise.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/shapes.hpp"
#include "setup/fill/order.hpp"
#include "setup/fill/site.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// The share of its region's box that a fill's bodies would take up, before they are drawn.
double packing_fraction(const Fill& fill, const Order& order, const ShapeGeometry& shape, const Site& site) {
  const int dimensions = site.world.dimensions;
  const double slack = site.world.slack;
  const auto [small, large] = diameters_of(fill, shape);
  const Measure size{size_of(natural_shape(dimensions), 1), dimensions};
  // Slack takes no larger a share of any body than of the smallest.
  const double mean = has_sieve(fill) ? order.grading().mean(size) * size.of(small - slack) / size.of(small)
                                      : Grading({small - slack, large - slack}).mean(size);
  double fraction = order.expected_count() * mean;
  for (int axis = 0; axis < dimensions; ++axis) fraction /= site.region.high[axis] - site.region.low[axis];
  return fraction;
}

/// A pour finds its places as it goes, so one that never can must be caught now.
void check_pour(const Scene& scene, std::size_t index, const Site& site) {
  const Bounds region{site.region.low, site.region.high};
  for (const RigidWall& wall : site.world.walls) {
    bool is_behind = wall.form == Primitive::plane && wall.exists_at(0) && !wall.motion.moves();
    for (unsigned corner = 0; corner < 8; ++corner)
      is_behind = is_behind && wall.closest_to(region.corner(corner)).distance <= 0;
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

  const std::span<Vec> velocities(setup.frame.velocity.data() + first, world.size() - first);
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

/// The share of one region's box that lies in another's.
double share_within(const Region& part, const Region& whole, int dimensions) {
  double share = 1;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double common = std::min(part.high[axis], whole.high[axis]) - std::max(part.low[axis], whole.low[axis]);
    share *= std::max(common, 0.0) / (part.high[axis] - part.low[axis]);
  }
  return share;
}

/// Numbers that are the same for regions that are.
std::vector<double> figures_of(const Region& region) {
  const RigidWall tube = region.cylinder.value_or(RigidWall{});
  std::vector<double> figures{tube.radius};
  for (const Vec& v : {region.low, region.high, tube.point, tube.normal})
    figures.insert(figures.end(), {v.x, v.y, v.z});
  return figures;
}

/// Each fill in turn finds places among the bodies that are there. If one cannot, they all start again, together.
/// Where there are outlines, or clumps to place, they are always placed together.
class Filler {
 public:
  Filler(const Scene& scene, const std::function<void()>& while_placing, Setup& setup)
      : scene_(scene),
        setup_(setup),
        world_(setup.world),
        first_(world_.size()),
        while_placing_(while_placing ? while_placing : [] {}),
        random_(scene.run.seed),
        shapes_(scene),
        is_crowded_(world_.has_outlines) {
    for (const Fill& fill : scene.fills) {
      if (!is_empty(fill) && !is_poured(fill))
        finest_ = std::min(finest_, radius_of(shapes_.swept_diameter(fill.shape_name, diameter_range(fill)[1])));
      is_crowded_ = is_crowded_ || !fill.shape_name.empty();
    }
  }

  void add(std::size_t index, const Material& material) {
    const Fill& fill = scene_.fills[index];
    const Shape shape = fill.shape.value_or(natural_shape(scene_.dimensions));
    const ShapeGeometry& named = shapes_.find(fill.shape_name);
    add_kind(world_, {shape, fill.fixed, fill.color.empty() ? material.color : fill.color, fill.material, 0, none,
                      named.outline, fill.shape_name, named.clump});
    if (is_empty(fill) || !fill.stage.empty()) return;

    // A column at a time, so that the search is gone before most are made: on many ranks this is rank 0's peak of
    // memory.
    const Index first = world_.size();
    for (const double diameter : add_places(index, named)) {
      world_.diameter.push_back(diameter);
      world_.mass.push_back(fill.mass.value_or(material.density * size_of(shape, diameter)));
      world_.kind.push_back(static_cast<Index>(world_.kinds.size() - 1));
    }
    for (Index body = first; !named.is_round() && body < world_.size(); ++body) {
      if (named.outline) setup_.set_angle(body, random_.uniform(-pi, pi));
      if (named.clump) setup_.set_orientation(body, random_orientation(random_));
    }
    add_velocities(fill, first, random_, setup_);
    if (!is_feed(fill)) return;
    world_.feeds.push_back({static_cast<Index>(index), first, world_.size() - first});
    warn_of_coarse_grading(fill, world_.feeds.back(), world_);
  }

  void finish() {
    if (!is_crowded_ || batches_.empty()) return;
    start_grid(first_, finest_);
    place_lattices();
    for (const Batch& batch : batches_) {
      if (batch.fill->pattern != Pattern::random) continue;
      for (Index body = batch.first; body < batch.end(); ++body) loose_.push_back({body, &batch.site});
    }
    const Index stuck =
        world_.has_outlines || world_.has_clumps ? grow(loose_, random_, setup_) : pack(loose_, random_);
    if (stuck != none) refuse_count(last_batch_at(stuck));
    for (const LooseBody& one : loose_) put(one.body, grid_[one.body].centre);
  }

 private:
  /// The bodies of one fill.
  struct Batch {
    std::size_t index;
    const Fill* fill;
    Index first;
    std::array<double, 2> diameters;
    Site site;
    Index count = 0;
    double expected_fraction = 0;  ///< of its region's box

    [[nodiscard]] Index end() const { return first + count; }
  };

  [[nodiscard]] double radius_of(double diameter) const { return (diameter - world_.slack) / 2; }
  void put(Index body, const Vec& centre) { setup_.frame.position[body] = centre - world_.box.excess(centre); }

  /// Brings the bodies up to `end` into the grid.
  void extend_grid(Index end) {
    for (; gridded_ < end; ++gridded_) {
      while_placing_();
      if (setup_.frame.has(gridded_)) grid_.place(gridded_, {setup_.frame.position[gridded_], world_.reach(gridded_)});
    }
  }

  void start_grid(Index end, double usual_radius) {
    grid_ = SphereGrid(world_.box, usual_radius);
    gridded_ = 0;
    extend_grid(end);
  }

  /// Adds the positions, and returns the diameters.
  std::vector<double> add_places(std::size_t index, const ShapeGeometry& shape) {
    // Past these fractions the search is hopeless, so the answer comes at once.
    constexpr std::array densest_random{1.0, 0.82, 0.62};
    const Fill& fill = scene_.fills[index];
    Batch batch{index,
                &fill,
                world_.size(),
                diameters_of(fill, shape),
                {setup_, world_, region_of(scene_, index, shape, world_), grid_, while_placing_}};
    const Region& region = batch.site.region;
    const double densest = fill.pattern == Pattern::random ? densest_random[scene_.dimensions - 1] : 1 + 1e-12;
    const Order order(scene_, index, shape, region, world_);
    batch.count = static_cast<Index>(order.expected_count());
    batch.expected_fraction = packing_fraction(fill, order, shape, batch.site);
    if (!is_poured(fill) && batch.expected_fraction > densest) refuse_count(batch);

    std::vector<double> diameters = order.draw_diameters(random_);
    batch.count = static_cast<Index>(diameters.size());
    if (is_poured(fill)) {
      check_pour(scene_, index, batch.site);
      // Poured bodies find their places as they come. Until then they stand at the middle of their region.
      const Vec middle = (region.low + region.high) / 2;
      setup_.frame.position.resize(batch.end(), middle - world_.box.excess(middle));
      world_.pours.push_back({index, batch.first, batch.count, Timetable::of(fill), region});
      setup_.frame.presence.resize(batch.first);
      setup_.frame.presence.resize(batch.end(), Presence::waiting);
      return diameters;
    }

    const auto centres = is_crowded_ ? std::nullopt : find_places(batch, diameters);
    is_crowded_ = !centres;
    setup_.frame.position.resize(batch.end());
    for (Index i = 0; centres && i < centres->size(); ++i) put(batch.first + i, (*centres)[i]);
    batches_.push_back(std::move(batch));
    return diameters;
  }

  std::optional<std::vector<Vec>> find_places(Batch& batch, const std::vector<double>& diameters) {
    // A grid cut to a fill's size is the quickest, but costs all the earlier bodies. So the later fills share one.
    constexpr std::size_t own_grids = 100;
    const bool shares_grid = batches_.size() >= own_grids;
    if (batches_.size() <= own_grids) start_grid(0, shares_grid ? finest_ : radius_of(batch.diameters[1]));
    extend_grid(batch.first);

    std::optional<std::vector<Vec>> centres;
    if (batch.fill->pattern == Pattern::random) {
      std::vector<double> radii(diameters.size());
      std::transform(diameters.begin(), diameters.end(), radii.begin(), [&](double size) { return radius_of(size); });
      centres = scatter(batch.site, radii, random_);
    } else {
      centres = lattice(batch.site, diameters.size(), radius_of(*std::max_element(diameters.begin(), diameters.end())));
    }
    if (!shares_grid) grid_ = {};
    return centres;
  }

  /// Deals the sites of one lattice out among fills of the same region. False if there are too few.
  bool place_on_one_lattice(std::span<const Batch* const> group) {
    std::vector<Index> bodies;
    double reach = 0;
    double girth = 0;
    for (const Batch* batch : group) {
      for (Index body = batch->first; body < batch->end(); ++body) {
        bodies.push_back(body);
        reach = std::max(reach, world_.reach(body));
        girth = std::max(girth, world_.girth(body));
      }
    }
    auto sites = lattice(group[0]->site, bodies.size(), reach);
    // Shapes that are too close to turn freely start from the sites, and make room for each other.
    const bool must_grow = !sites && girth < reach;
    if (must_grow) sites = lattice(group[0]->site, bodies.size(), girth);
    if (!sites) return false;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const auto drawn = static_cast<std::size_t>(random_.uniform(0, static_cast<double>(bodies.size() - i)));
      std::swap(bodies[i], bodies[std::min(i + drawn, bodies.size() - 1)]);
      put(bodies[i], (*sites)[i]);
      grid_.place(bodies[i], {(*sites)[i], world_.reach(bodies[i])});
      if (must_grow) loose_.push_back({bodies[i], &group[0]->site, std::min(girth / world_.reach(bodies[i]), 1.0)});
    }
    return true;
  }

  /// Lattices cannot give way, so they come first, and the largest bodies first among them.
  void place_lattices() {
    std::vector<const Batch*> lattices;
    for (const Batch& batch : batches_) {
      if (batch.fill->pattern == Pattern::lattice) lattices.push_back(&batch);
    }
    std::stable_sort(lattices.begin(), lattices.end(),
                     [](const Batch* a, const Batch* b) { return a->diameters[1] > b->diameters[1]; });
    std::map<std::vector<double>, std::vector<const Batch*>> groups;
    for (const Batch* batch : lattices) groups[figures_of(batch->site.region)].push_back(batch);
    for (const Batch* leader : lattices) {
      const std::vector<const Batch*>& group = groups[figures_of(leader->site.region)];
      if (leader != group[0] || place_on_one_lattice(group)) continue;
      for (const Batch* batch : group) {
        if (group.size() == 1 || !place_on_one_lattice({&batch, 1})) refuse_count(*batch);
      }
    }
  }

  /// The last random fill that may put a body where this one is.
  [[nodiscard]] const Batch& last_batch_at(Index body) const {
    const SphereGrid::Sphere place{grid_[body].centre, 0};
    return *std::find_if(batches_.rbegin(), batches_.rend(), [&](const Batch& batch) {
      return batch.first <= body ||
             (batch.fill->pattern == Pattern::random && batch.site.kept_inside(place) == place.centre);
    });
  }

  /// A batch's packing fraction, by its own diameters once they are drawn: a few can be well off the mean.
  [[nodiscard]] double fraction_of(const Batch& batch) const {
    if (batch.end() > world_.size()) return batch.expected_fraction;
    const Vec sides = batch.site.region.high - batch.site.region.low;
    double fraction = 0;
    for (Index body = batch.first; body < batch.end(); ++body) {
      fraction += size_of(natural_shape(world_.dimensions), 2 * world_.radius(body));
    }
    for (int axis = 0; axis < world_.dimensions; ++axis) fraction /= sides[axis];
    return fraction;
  }

  [[noreturn]] void refuse_count(const Batch& batch) const {
    const double fraction = fraction_of(batch);
    double together = fraction;
    for (const Batch& other : batches_) {
      if (other.index == batch.index) continue;
      together += fraction_of(other) * share_within(batch.site.region, other.site.region, scene_.dimensions);
    }
    const bool lattice_may_help = batch.fill->pattern == Pattern::random && batch.fill->shape_name.empty() &&
                                  together < std::array{1.0, 0.9, 0.74}[scene_.dimensions - 1];
    const Fill& fill = *batch.fill;
    const std::string amount =
        is_counted(fill)
            ? std::to_string(fill.count)
            : fmt::format("{}, or {} bodies,", fill.packing.value_or(fill.total_mass.value_or(0)), batch.count);
    refuse(
        scene_, {"fill", batch.index}, amount_key(fill),
        fmt::format("{} = {} does not fit: the fill would take up {:.3g}% of its region{}, besides walls and "
                    "other bodies. Lower the {} or the diameter, {}.",
                    amount_key(fill), amount, 100 * fraction,
                    together > fraction ? fmt::format(", and {:.3g}% with the other fills there", 100 * together) : "",
                    amount_key(fill),
                    lattice_may_help ? "widen the region, or try pattern = \"lattice\"" : "or widen the region"));
  }

  const Scene& scene_;
  Setup& setup_;
  World& world_;
  Index first_;  ///< the first body of any fill
  std::function<void()> while_placing_;
  Random random_;
  NamedShapes shapes_;
  double finest_ = infinity;  ///< the least of the fills' largest radii
  SphereGrid grid_;
  Index gridded_ = 0;
  std::vector<Batch> batches_;  ///< of the fills so far that are not poured
  bool is_crowded_;             ///< one of them has found no places, or there are shapes
  std::vector<LooseBody> loose_;
};

}  // namespace

void add_fills(const Scene& scene, const Materials& materials, const std::function<void()>& while_placing,
               Setup& setup) {
  Filler filler(scene, while_placing, setup);
  for (std::size_t i = 0; i < scene.fills.size(); ++i) filler.add(i, *materials.find(scene.fills[i].material));
  filler.finish();
}

}  // namespace carom
