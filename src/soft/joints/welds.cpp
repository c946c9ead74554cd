#include "soft/joints/welds.hpp"

#include <algorithm>
#include <tuple>

#include "soft/joints/joints.hpp"

#include "soft/walls/wall_spot.hpp"

namespace carom::soft {
namespace {

template <class Key>
Strain strain_at(const ContactList<Key>& welds, std::size_t k) {
  Strain strain;
  std::size_t column = history::strain.offset;
  for (Vec* part : strain.parts()) {
    *part = {welds.at(k, column), welds.at(k, column + 1), welds.at(k, column + 2)};
    column += 3;
  }
  return strain;
}

template <class Key>
void set_strain(ContactList<Key>& welds, std::size_t k, Strain strain) {
  std::size_t column = history::strain.offset;
  for (const Vec* part : strain.parts()) {
    for (const double number : {part->x, part->y, part->z}) welds.at(k, column++) = number;
  }
}

template <class Key>
void add_weld(ContactList<Key>& welds, const Key& key, const Strain& strain) {
  welds.add(key);
  set_strain(welds, welds.size() - 1, strain);
}

/// The slots of `from` and `to`.
Pair in_order(const Pair& pair, const Particles& particles) {
  return particles.body[pair.i] < particles.body[pair.j] ? pair : Pair{pair.j, pair.i};
}

/// A weld by the numbers of its bodies, in a form that can go to another rank.
struct WeldRecord {
  Index from = none;
  Index to = none;
  Index wall = none;
  Vec anchor;
  Strain strain;

  [[nodiscard]] JointElement joint() const { return {JointKind::weld, from, to, anchor, wall}; }
  /// With their radii and stiffness alone.
  [[nodiscard]] JointEnds ends(const World& world, const Laws& laws) const {
    JointEnds ends{{.radius = from != none ? world.reach(from) : 0}, {.radius = world.reach(to)}};
    ends.take_stiffness(laws, joint_law_of(joint(), world, laws));
    return ends;
  }
};

WeldRecord record_at(const ContactList<Pair>& welds, std::size_t k, const Particles& particles) {
  const auto [from, to] = in_order(welds[k], particles);
  return {particles.body[from], particles.body[to], none, {}, strain_at(welds, k)};
}

WeldRecord record_at(const ContactList<WallWeld>& welds, std::size_t k, const Particles& particles) {
  return {none, particles.body[welds[k].i], welds[k].j, welds[k].anchor, strain_at(welds, k)};
}

/// Adds a weld to the sums that it shares with contacts.
void tally_weld(const StepPlan& plan, const JointWrench& load, double overlap, double radius, StepTally& tally) {
  ContactTally& sums = tally.contacts;
  if (plan.rule.sums_energy) sums.energy.add(load.energy);
  sums.loss.add(load.loss);
  sums.deepest = std::max(sums.deepest, overlap);
  sums.deepest_share = std::max(sums.deepest_share, overlap / radius);
  sums.strongest = std::max(sums.strongest, largest_component(load.force));
  tally.counts.loosest_weld = std::max(tally.counts.loosest_weld, load.stretch / radius);
}

void push_slot(const StepPlan& plan, Index slot, const Vec& force, const Vec& torque, WeldResults& results) {
  if (!results.claim.covers(slot)) {
    *results.held++ = {force, torque, slot};
    return;
  }
  plan.particles.add_force(slot, {force});
  if (plan.particles.turns()) plan.particles.add_torque(slot, {torque});
}

void gauge_weld(const StepPlan& plan, const WallWeld& weld, const Vec& normal, const Vec& force, bool is_new,
                StepTally& tally) {
  const WallNow& wall = plan.walls[weld.j];
  const Motion& motion = plan.particles.motion[weld.i];
  const WallSpot spot{weld.j, wall.pose.place_of(weld.anchor), normal, plan.particles.place[weld.i].radius};
  const double approach = is_new ? dot(motion.velocity - wall.midway.velocity_at(spot.point), normal) : 0;
  spot.gauge(plan,
             {.normal_force = -dot(force, normal),
              .friction = norm(across(normal, force)),
              .impact_energy = squared(std::max(approach, 0.0)) / motion.inverse_mass / 2},
             tally);
}

}  // namespace

void weld_pair(const StepPlan& plan, const Pair& pair, BlockContacts& contacts) {
  const auto [from, to] = in_order(pair, plan.particles);
  const Place& a = plan.particles.place[from];
  const Place& b = plan.particles.place[to];
  const Vec normal = Clearance::of_offset(plan.box.nearest_image(b.position - a.position)).normal;
  add_weld(contacts.welds, pair, {{a.radius * normal, -b.radius * normal}});
}

void weld_to_wall(const StepPlan& plan, Index slot, const WallTouch& touch, BlockContacts& contacts) {
  const double radius = plan.particles.place[slot].radius;
  weld_to_wall(plan, {slot, touch.wall}, -radius * touch.normal, -((radius - touch.overlap) * touch.normal), contacts);
}

void weld_pair(const Pair& pair, const Arms& arms, BlockContacts& contacts) { add_weld(contacts.welds, pair, {arms}); }

void weld_to_wall(const StepPlan& plan, const Pair& pair, const Vec& on_body, const Vec& on_wall,
                  BlockContacts& contacts) {
  const Vec anchor = plan.walls[pair.j].pose.at_rest(plan.particles.place[pair.i].position + on_wall);
  add_weld(contacts.wall_welds, {pair, anchor}, {{{}, on_body}});
}

void hold_welds(const StepPlan& plan, ContactList<Pair>& welds, std::size_t known, WeldResults& results) {
  const Particles& particles = plan.particles;
  const Laws& laws = plan.rule.laws;
  StepTally& tally = results.tally;
  for (std::size_t k = 0; k < welds.size(); ++k) {
    const auto [from, to] = in_order(welds[k], particles);
    JointEnds ends{JointEnd::in_slot(particles, from), JointEnd::in_slot(particles, to)};
    ends.take_stiffness(laws, laws.between(particles.class_of(to), particles.class_of(from)));
    Strain strain = strain_at(welds, k);
    const JointWrench load = keep_together(JointKind::weld, ends, plan.box, k < known ? plan.lapse : Lapse{}, strain);
    set_strain(welds, k, strain);
    push_slot(plan, from, -load.force, load.torque_on_from, results);
    push_slot(plan, to, load.force, load.torque_on_to, results);

    const Vec apart = strain.span + strain.arms.from - strain.arms.to;
    const double gap = norm(apart) - (ends.from.radius + ends.to.radius);
    // Bounding circles say nothing of how deep shapes are.
    const bool has_shape = plan.is_shape(from) || plan.is_shape(to);
    const double overlap = has_shape || particles.is_clump(from) || particles.is_clump(to) ? 0 : -gap;
    tally_weld(plan, load, overlap, ends.smaller_radius(), tally);
    tally.counts.weld_gap = std::max(tally.counts.weld_gap, gap);
    if (plan.has_pressure) tally.contacts.virial.add(dot(load.force, apart));
    if (tally.box.is_open()) tally_in_box(plan, {from, to}, apart, load.force, tally.box);
    if (!plan.is_watched) continue;
    const Vec normal = Clearance::of_offset(apart).normal;
    const double closing = dot(particles.motion[from].velocity - particles.motion[to].velocity, normal);
    results.samples.push_back(
        {{from, to}, false, {normal, std::max(overlap, 0.0), closing, dot(load.force, normal), load.loss, true}});
    results.samples.back().point = particles.place[from].position + strain.arms.from;
    if (!has_shape) continue;
    results.samples.back().arms = strain.arms;
    results.samples.back().friction = cross(normal, load.force).z;
  }
  tally.counts.pairs += welds.size();
}

void hold_welds(const StepPlan& plan, ContactList<WallWeld>& welds, std::size_t known, WeldResults& results) {
  const Particles& particles = plan.particles;
  const Laws& laws = plan.rule.laws;
  StepTally& tally = results.tally;
  for (std::size_t k = 0; k < welds.size(); ++k) {
    const WallWeld& weld = welds[k];
    const WallNow& wall = plan.walls[weld.j];
    JointEnds ends{wall.end_at(weld.anchor), JointEnd::in_slot(particles, weld.i)};
    ends.take_stiffness(laws, laws.between(particles.class_of(weld.i), plan.world.walls[weld.j].contact_class));
    Strain strain = strain_at(welds, k);
    const JointWrench load = keep_together(JointKind::weld, ends, plan.box, k < known ? plan.lapse : Lapse{}, strain);
    set_strain(welds, k, strain);
    const Vec force = particles.grids.rounded(load.force);
    const Vec torque = particles.grids.rounded_torque(load.torque_on_to);
    push_slot(plan, weld.i, force, torque, results);
    tally_wall(plan, weld.j, ends.to.position, force, torque, tally);

    const Vec normal = Clearance::of_offset(strain.arms.to).normal;
    const double overlap = std::max(dot(strain.span, normal), 0.0);
    tally_weld(plan, load, overlap, ends.to.radius, tally);
    if (plan.world.walls[weld.j].is_gauged()) gauge_weld(plan, weld, normal, load.force, k >= known, tally);
    if (!plan.is_watched) continue;
    const Vec wall_velocity = wall.midway.velocity_at(wall.midway.place_of(weld.anchor));
    const double closing = dot(particles.motion[weld.i].velocity - wall_velocity, normal);
    results.samples.push_back(
        {weld, true, {normal, overlap, closing, -dot(load.force, normal), load.loss, true}, wall_velocity});
    results.samples.back().point = particles.place[weld.i].position + strain.arms.to;
    if (!plan.is_shape(weld.i)) continue;
    results.samples.back().arms = Arms{strain.arms.to};
    results.samples.back().friction = cross(load.force, normal).z;
  }
  tally.counts.wall_contacts += welds.size();
}

void release_welds(const World& world, const Laws& laws, const Particles& particles, double time,
                   BlockContacts& contacts, OrderlessSum& released) {
  const auto is_gone = [&](Index slot) { return std::isnan(particles.place[slot].radius); };
  const auto release = [&](auto& welds, const auto& has_lost_a_side) {
    welds.remove_if([&](std::size_t k) {
      if (!has_lost_a_side(welds[k])) return false;
      const WeldRecord record = record_at(welds, k, particles);
      released.add(weld_energy(record.ends(world, laws), record.strain));
      return true;
    });
  };
  release(contacts.welds, [&](const Pair& weld) { return is_gone(weld.i) || is_gone(weld.j); });
  release(contacts.wall_welds,
          [&](const Pair& weld) { return is_gone(weld.i) || !world.walls[weld.j].exists_at(time); });
}

std::vector<Stuck> stuck_in(const std::vector<Block>& blocks, const World& world, const Laws& laws,
                            const Particles& particles, const Communicator& comm) {
  std::vector<WeldRecord> records;
  const auto list = [&](const auto& welds) {
    for (std::size_t k = 0; k < welds.size(); ++k) records.push_back(record_at(welds, k, particles));
  };
  for (const Block& block : blocks) {
    list(block.contacts.welds);
    list(block.contacts.wall_welds);
  }
  records = comm.gather(std::move(records));
  std::sort(records.begin(), records.end(), [](const WeldRecord& a, const WeldRecord& b) {
    return std::tie(a.to, a.from, a.wall) < std::tie(b.to, b.from, b.wall);
  });

  std::vector<Stuck> stuck;
  stuck.reserve(records.size());
  for (const WeldRecord& record : records) {
    const Strain& strain = record.strain;
    const Vec force = -(record.ends(world, laws).stiffness * strain.span + strain.damping);
    stuck.push_back({record.joint(), {strain.arms, strain.span, strain.twist, 0, force}});
  }
  return stuck;
}

void add_stuck(const Stuck& stuck, BlockContacts& contacts) {
  const auto& [joint, state] = stuck;
  if (joint.from == none) {
    add_weld(contacts.wall_welds, {{joint.to, joint.wall}, joint.anchor}, {state.arms, state.span, state.twist});
  } else if (joint.from < joint.to) {
    add_weld(contacts.welds, {joint.from, joint.to}, {state.arms, state.span, state.twist});
  } else {
    add_weld(contacts.welds, {joint.to, joint.from}, {{state.arms.to, state.arms.from}, -state.span, -state.twist});
  }
}

}  // namespace carom::soft
