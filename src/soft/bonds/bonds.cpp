#include "soft/bonds/bonds.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace carom::soft {
namespace {

bool is_gone(const BondElement& bond) { return bond.rule == none; }

constexpr auto by_bodies = [](const auto& one, const auto& other) {
  return std::tie(one.a, one.b) < std::tie(other.a, other.b);
};

[[gnu::always_inline]] inline void push_on(Particles& particles, const HeldPush& push) {
  particles.add_force(push.slot, {push.force});
  particles.add_torque(push.slot, {push.torque});
}

}  // namespace

Bonds::Bonds(std::vector<BondElement> all, const Frame& start, const Particles& particles) : bonds_(std::move(all)) {
  std::erase_if(bonds_, [&](const BondElement& bond) { return !particles.owns(bond.a) || !start.has(bond.b); });
  bonds_.shrink_to_fit();
}

std::vector<Index> Bonds::migrate(const Particles& particles, const Communicator& comm) {
  std::vector<BondElement> leaving;
  for (BondElement& bond : bonds_) {
    if (is_gone(bond) || particles.owns(bond.a)) continue;
    leaving.push_back(bond);
    bond.rule = none;
  }
  std::erase_if(bonds_, is_gone);
  for (const BondElement& bond : comm.share(std::move(leaving))) {
    if (particles.owns(bond.a)) bonds_.push_back(bond);
  }

  std::vector<Index> partners;
  for (const BondElement& bond : bonds_) {
    if (!particles.owns(bond.b)) partners.push_back(bond.b);
  }
  std::sort(partners.begin(), partners.end());
  partners.erase(std::unique(partners.begin(), partners.end()), partners.end());
  return partners;
}

void Bonds::sort(const Particles& particles) {
  std::erase_if(bonds_, is_gone);
  std::vector<Pair> order;  // a slot, and the bond's old place
  order.reserve(bonds_.size());
  for (Index k = 0; k < bonds_.size(); ++k) order.push_back({particles.slot[bonds_[k].a], k});
  std::sort(order.begin(), order.end());
  // Bonds are large, so each is moved once, cycle by cycle.
  for (Index first = 0; first < order.size(); ++first) {
    if (order[first].j == first) continue;
    const BondElement displaced = bonds_[first];
    Index to = first;
    for (; order[to].j != first; to = std::exchange(order[to].j, to)) bonds_[to] = bonds_[order[to].j];
    bonds_[to] = displaced;
    order[to].j = to;
  }
}

/// Each member has an equal part of the bonds, and the slots from its first bond's to the next member's.
void Bonds::divide(const Particles& particles, const ThreadTeam& team) {
  shares_.resize(team.size());
  Index cut = 0;
  for (int member = 0; member < team.size(); ++member) {
    const std::size_t end = team.part_of(bonds_.size(), member).second;
    shares_[member].first_slot = cut;
    if (end == bonds_.size()) {
      cut = none;
    } else if (const Index slot = particles.slot[bonds_[end].a]; slot != none) {
      cut = std::max(cut, slot);
    }
    shares_[member].end_slot = cut;
  }
}

void Bonds::pull_one(const StepPlan& plan, BondElement& bond, Share& share, StepTally& tally) {
  Particles& particles = plan.particles;
  const Index i = particles.slot[bond.a];
  const Index j = particles.slot[bond.b];
  const Beam beam(bond, plan.world.bond_rules[bond.rule]);
  const double loss =
      beam.follow(JointEnd::in_slot(particles, i), JointEnd::in_slot(particles, j), plan.box, plan.lapse, bond);
  if (loss != 0) tally.contacts.loss.add(loss);

  auto [force, torque_on_a, torque_on_b, breakage] = beam.wrench(bond);
  if (breakage != Breakage::unbroken) {
    const double behind = plan.last_step() > 0 ? plan.last_step() / (2 * plan.kick()) : 0;
    for (Vec* part : {&force, &torque_on_a, &torque_on_b}) *part = behind * *part;
    const Vec middle = particles.place[i].position + bond.arms.from + bond.strain.span / 2;
    share.broken.push_back({plan.time, bond.a, bond.b, breakage, unit(bond.strain.span), particles.motion[i],
                            particles.motion[j], beam.energy(bond.strain),
                            middle - plan.box.excess(middle) + plan.world.origin});
    bond.rule = none;
    ++tally.counts.broken_bonds;
  } else if (plan.rule.sums_energy) {
    tally.contacts.energy.add(beam.energy(bond.strain));
  }
  const Vec apart = bond.strain.span + (bond.arms.from - bond.arms.to);
  if (plan.has_pressure) tally.contacts.virial.add(dot(force, apart));
  if (tally.box.is_open()) {
    const double mobility = particles.motion[i].inverse_mass + particles.motion[j].inverse_mass;
    tally_in_box(plan, {i, j}, apart, force, tally.box, beam.resistance(mobility, plan.box_step.interval));
  }
  StepCounts& counts = tally.counts;
  counts.bond_force_squared = std::max(counts.bond_force_squared, squared(force));
  counts.bond_torque_squared = std::max({counts.bond_torque_squared, squared(torque_on_a), squared(torque_on_b)});

  if (particles.motion[i].inverse_mass + particles.motion[j].inverse_mass == 0) return;  // it would add only rounding
  for (const HeldPush& push : {HeldPush{-force, torque_on_a, i}, HeldPush{force, torque_on_b, j}}) {
    if (share.covers(push.slot)) {
      push_on(particles, push);
    } else {
      share.held.push_back(push);
    }
  }
}

void Bonds::pull(const StepPlan& plan, const ThreadTeam& team, const std::function<StepTally&(int)>& tally_of) {
  divide(plan.particles, team);
  team.run([&](int member) {
    Share& share = shares_[member];
    StepTally& tally = tally_of(member);
    share.held.clear();
    share.broken.clear();
    const auto [first, end] = team.part_of(bonds_.size(), member);
    for (BondElement& bond : std::span(bonds_).subspan(first, end - first)) {
      if (!is_gone(bond)) pull_one(plan, bond, share, tally);
    }
  });
  if (team.size() == 1) return;
  team.run([&](int member) {
    for (const Share& source : shares_) {
      for (const HeldPush& push : source.held) {
        if (shares_[member].covers(push.slot)) push_on(plan.particles, push);
      }
    }
  });
}

std::vector<Event> Bonds::book_breakage(const Communicator& comm, Ledger& ledger) {
  std::vector<Broken> all;
  for (const Share& share : shares_) all.insert(all.end(), share.broken.begin(), share.broken.end());
  all = comm.share(std::move(all));
  std::sort(all.begin(), all.end(), by_bodies);

  const auto side_of = [](const Motion& motion) {
    return Event::Side{1 / motion.inverse_mass, motion.velocity, motion.velocity};
  };
  std::vector<Event> events;
  for (const Broken& broken : all) {
    ++ledger.broken_bonds;
    ledger.dissipated += broken.energy;
    ledger.lost_in_breakage += broken.energy;
    events.push_back({.time = broken.time,
                      .a = broken.a,
                      .b = broken.b,
                      .normal = broken.normal,
                      .side_a = side_of(broken.motion_a),
                      .side_b = side_of(broken.motion_b),
                      .loss = broken.energy,
                      .point = broken.middle,
                      .breakage = broken.breakage});
  }
  return events;
}

void Bonds::release(const World& world, const Particles& particles, OrderlessSum& released) {
  for (BondElement& bond : bonds_) {
    if (is_gone(bond) || (particles.slot[bond.a] != none && particles.slot[bond.b] != none)) continue;
    released.add(Beam(bond, world.bond_rules[bond.rule]).energy(bond.strain));
    bond.rule = none;
  }
}

std::vector<BondElement> Bonds::gather(const Communicator& comm) const {
  std::vector<BondElement> holding = bonds_;
  std::erase_if(holding, is_gone);
  holding = comm.gather(std::move(holding));
  std::sort(holding.begin(), holding.end(), by_bodies);
  return holding;
}

ContactForce force_of(const BondElement& bond, const World& world) {
  const Vec force = -Beam(bond, world.bond_rules[bond.rule]).wrench(bond).force;
  const Vec axis = unit(bond.strain.span);
  const Vec along = dot(force, axis) * axis;
  const Vec half = bond.strain.span / 2;
  return {bond.a,        bond.b,
          false,         along,
          force - along, {bond.arms.from + half, bond.arms.to - half},
          axis,          ContactPoint::bond};
}

}  // namespace carom::soft
