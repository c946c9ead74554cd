#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "geometry/grids/sphere_grid.hpp"
#include "setup/parent.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// The spheres at which two bodies come nearest to each other.
struct NearestSpheres {
  PlacedBody of_a;
  PlacedBody of_b;
  double gap = infinity;

  NearestSpheres(const PlacedBody& a, const PlacedBody& b) {
    a.for_each_sphere([&](const PlacedBody& one) {
      b.for_each_sphere([&](const PlacedBody& other) {
        const double apart = norm(other.centre - one.centre) - one.radius - other.radius;
        if (apart >= gap) return;
        of_a = one;
        of_b = other;
        gap = apart;
      });
    });
  }
};

/// Makes the bonds of one table.
class Bonder {
 public:
  Bonder(const Scene& scene, std::size_t index, Setup& setup)
      : scene_(scene), table_{"bond", index}, bond_(scene.bonds[index]), setup_(setup), world_(setup.world) {}

  void bond_named_pairs() {
    for (const auto& names : bond_.pairs) {
      const auto [a, b] = std::minmax({body_called(names[0]), body_called(names[1])});
      if (a == b) refuse(scene_, table_, "pairs", fmt::format("{} cannot be bonded to itself.", names[0]));
      bond_if_within(infinity, a, b);
    }
  }

  void bond_neighbours() {
    const auto reach_of = [&](Index body) { return (1 + 1e-6) * world_.reach(body) + bond_.gap / 2; };
    double smallest = infinity;
    for (Index body = 0; body < world_.size(); ++body) smallest = std::min(smallest, reach_of(body));
    SphereGrid grid(world_.box, smallest);
    for (Index body = 0; body < world_.size(); ++body) {
      if (!setup_.frame.has(body) || !(fits(body, 0) || fits(body, 1))) continue;
      const SphereGrid::Sphere sphere{setup_.frame.position[body], reach_of(body)};
      grid.for_each_near(sphere, [&](Index earlier) {
        const double apart = norm(world_.box.nearest_image(grid[earlier].centre - sphere.centre));
        const bool are_its = (fits(earlier, 0) && fits(body, 1)) || (fits(earlier, 1) && fits(body, 0));
        if (are_its && apart <= grid[earlier].radius + sphere.radius) bond_if_within(bond_.gap, earlier, body);
        return true;
      });
      grid.place(body, sphere);
    }
  }

 private:
  [[nodiscard]] bool fits(Index body, std::size_t side) const {
    return bond_.between[side].empty() || bond_.between[side] == world_.kinds[world_.kind[body]].material;
  }
  /// For good, and not just held by hand.
  [[nodiscard]] bool is_fixed(Index body) const { return body < scene_.bodies.size() && scene_.bodies[body].fixed; }

  [[nodiscard]] Index body_called(const std::string& name) const {
    const std::size_t body = world_.names.find(name).value_or(world_.size());
    if (body < world_.size() && setup_.frame.has(static_cast<Index>(body))) return static_cast<Index>(body);
    refuse(
        scene_, table_, "pairs",
        fmt::format("no body called {} is there at the start. Correct the name, or remove its pair.", excerpt(name)));
  }

  void bond_if_within(double gap, Index a, Index b) {
    if (is_fixed(a) && is_fixed(b)) return;
    const PlacedBody first = setup_.placed(a);
    const PlacedBody second = setup_.placed_near(b, first.centre);
    const NearestSpheres nearest(first, second);
    // Bodies that are typed as touching may be apart in binary.
    const double extent = largest_component(first.centre + world_.origin) + largest_component(world_.box.period);
    if (nearest.gap > gap + 16 * epsilon * (extent + first.reach() + second.reach())) return;

    const Vec span = nearest.of_b.centre - nearest.of_a.centre;
    if (span == Vec{}) {
      refuse(scene_, table_, {},
             fmt::format("{} and {} have spheres with the same centre, so a bond would have no length. Move one.",
                         world_.names.of(a), world_.names.of(b)));
    }
    std::vector<BondElement>& bonds = setup_.frame.bonds;
    if (bonds.size() >= limits::bonds_per_body * world_.size()) {
      refuse(scene_, table_, "gap",
             fmt::format("this [[bond]] makes more than {} bonds for each body, which is the limit. Lower its gap.",
                         limits::bonds_per_body));
    }
    bonds.push_back({.a = a,
                     .b = b,
                     .rule = static_cast<Index>(table_.index),
                     .length = norm(span),
                     .radius = bond_.radius_ratio * std::min(nearest.of_a.radius, nearest.of_b.radius),
                     .arms = {nearest.of_a.centre - first.centre, nearest.of_b.centre - second.centre},
                     .strain = BondStrain::unstrained(span)});
  }

  const Scene& scene_;
  TableId table_;
  const Bond& bond_;
  Setup& setup_;
  const World& world_;
};

}  // namespace

void add_bonds(const Scene& scene, Setup& setup) {
  const Parent* parent = parent_of(scene);
  if (parent == nullptr) setup.frame.bonds.clear();
  for (std::size_t index = 0; index < scene.bonds.size(); ++index) {
    // A table that has its bonds from a checkpoint must not mend the broken ones.
    const bool is_inherited = parent != nullptr && bond_table_in(*parent, scene, index) != none;
    if (scene.bonds[index].stage.empty() && !is_inherited) add_bonds_of(scene, index, setup);
  }
}

void add_bonds_of(const Scene& scene, std::size_t index, Setup& setup) {
  std::vector<BondElement>& bonds = setup.frame.bonds;
  const std::size_t before = bonds.size();
  Bonder bonder(scene, index, setup);
  if (scene.bonds[index].pairs.empty()) {
    bonder.bond_neighbours();
  } else {
    bonder.bond_named_pairs();
  }
  // Of the tables that fit a pair, the first bonds it.
  const auto bodies_of = [](const BondElement& bond) { return std::pair(bond.a, bond.b); };
  std::stable_sort(bonds.begin(), bonds.end(),
                   [&](const auto& one, const auto& other) { return bodies_of(one) < bodies_of(other); });
  bonds.erase(std::unique(bonds.begin(), bonds.end(),
                          [&](const auto& one, const auto& other) { return bodies_of(one) == bodies_of(other); }),
              bonds.end());
  if (bonds.size() > before) return;
  setup.world.warnings.push_back(fmt::format(
      "bond{} bonds nothing: no two of its bodies start within its gap of {}, but for those that are fixed or bonded "
      "already. {}",
      index + 1, scene.bonds[index].gap,
      setup.world.pours.empty() ? "Raise the gap." : "Raise the gap; but bodies that are poured get no bonds."));
}

}  // namespace carom
