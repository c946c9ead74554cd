#include "soft/bonds/demands.hpp"

#include <algorithm>
#include <numeric>

#include "soft/bonds/beam.hpp"
#include "soft/joints/demands.hpp"

namespace carom::soft {
namespace {

// As strains.
constexpr double faint_strain = 0x1p-14;
constexpr double unsound_strain = 64;

/// A bound on the eigenvalues of these springs or dashpots. Twist and bending turn a body about different axes.
double bound_of(const Modes& of, const Modes& mobility) {
  return of.stretch * mobility.stretch + of.shear * mobility.shear +
         std::max(of.twist * mobility.twist, of.bend * mobility.bend);
}

double largest_in(const std::vector<double>& numbers) { return *std::max_element(numbers.begin(), numbers.end()); }

/// The mass of the heaviest set of free bodies that are bonded together.
double heaviest_block(const World& world, const Frame& frame) {
  std::vector<Index> parent(world.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](Index body) {
    while (parent[body] != body) body = parent[body] = parent[parent[body]];
    return body;
  };
  for (const BondElement& bond : frame.bonds) {
    const Index root = root_of(bond.a);
    parent[root_of(bond.b)] = root;
  }
  std::vector<double> masses(world.size());
  for (Index body = 0; body < world.size(); ++body) masses[root_of(body)] += world.fixed(body) ? 0 : world.mass[body];
  double heaviest = 0;
  for (const BondElement& bond : frame.bonds) heaviest = std::max(heaviest, masses[root_of(bond.a)]);
  return heaviest;
}

}  // namespace

BondRates bond_rates(const World& world, const Frame& frame) {
  if (frame.bonds.empty()) return {};
  BondRates rates;
  std::vector<double> springs(world.size());
  std::vector<double> dashpots(world.size());
  for (const BondElement& bond : frame.bonds) {
    const BondRule& rule = world.bond_rules[bond.rule];
    const Beam beam(bond, rule);
    const Vec axis = unit(bond.strain.span);
    const Modes of_a = beam.mobility(end_of(world, bond.a), bond.arms.from, axis);
    const Modes of_b = beam.mobility(end_of(world, bond.b), bond.arms.to, -axis);
    const Modes both = of_a + of_b;
    for (const auto mode : {&Modes::stretch, &Modes::twist, &Modes::bend, &Modes::shear}) {
      const double frequency = std::sqrt(beam.stiffness().*mode * both.*mode);
      rates.quickest = std::max(rates.quickest, frequency);
      rates.damping = std::max(rates.damping, rule.damping_ratio * frequency);
    }

    // Gershgorin's bound: each body adds up the bonds on it, twice if their other ends may move against it.
    const double moving_ends = world.fixed(bond.a) || world.fixed(bond.b) ? 1 : 2;
    for (const auto& [body, mobility] : {std::pair(bond.a, of_a), std::pair(bond.b, of_b)}) {
      springs[body] += moving_ends * bound_of(beam.stiffness(), mobility);
      dashpots[body] += moving_ends * bound_of(beam.damping(both), mobility);
      rates.turning = std::max(rates.turning, norm(frame.spin_of(body)));
    }
  }
  rates.crowded = std::sqrt(largest_in(springs));
  rates.dashpots = largest_in(dashpots);
  return rates;
}

double blow_of_bonded(const World& world, const Frame& frame, const Impacts& impacts, double overlap) {
  if (frame.bonds.empty()) return 0;
  std::vector<double> stiffnesses(world.size());
  for (const BondElement& bond : frame.bonds) {
    const double stiffness = Beam(bond, world.bond_rules[bond.rule]).stiffness().stretch;
    for (const Index body : {bond.a, bond.b}) stiffnesses[body] += stiffness;
  }
  const double energy = std::min(impacts.total, heaviest_block(world, frame) * squared(impacts.top_speed) / 2);
  // A body's bonds point every way, and only a part of each acts along the blow.
  return std::min(2 * energy / overlap, std::sqrt(2 * energy * largest_in(stiffnesses) / world.dimensions));
}

ForceRange bond_forces(const World& world, const Frame& frame) {
  ForceRange range;
  for (const BondElement& bond : frame.bonds) {
    const Modes stiffness = Beam(bond, world.bond_rules[bond.rule]).stiffness();
    const double pull = stiffness.stretch * bond.length;
    const double moment = std::max(4 * stiffness.shear, stiffness.twist);
    const double size = std::max(world.reach(bond.a), world.reach(bond.b));
    range.strongest =
        std::max(range.strongest, unsound_strain * std::max(pull, moment / std::min(bond.length, 2 * size)));
    range.faintest = std::min(range.faintest, faint_strain * std::min(pull, moment / std::max(bond.length, size)));
  }
  return range;
}

}  // namespace carom::soft
