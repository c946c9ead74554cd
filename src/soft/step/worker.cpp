#include "soft/step/worker.hpp"

#include <algorithm>

#include "soft/box/flow_kernels.hpp"
#include "soft/clumps/tumbling.hpp"
#include "soft/joints/welds.hpp"
#include "soft/step/probe_watch.hpp"

namespace carom::soft {

namespace {

/// So many bodies stay in the cache from one step to the next.
constexpr Index always_cached = 4096;

/// A block's worth of bodies. It stops at `end`, since to fetch what another thread is writing would slow both.
void add_bodies(const Particles& particles, Index first, Index end, Fetcher& fetcher) {
  if (first >= end) return;
  const auto add = [&](const auto&... columns) {
    ((columns.empty() ? void() : fetcher.add(&columns[first], std::min(Block::size, end - first))), ...);
  };
  add(particles.momentum, particles.orientation, particles.build, particles.axes, particles.torque, particles.spin,
      particles.force, particles.motion, particles.place);
}

void add_lists(const Block& block, bool is_sifted, Fetcher& fetcher) {
  if (is_sifted) {
    fetcher.add(block.outer.j.data(), block.outer.size());
    fetcher.add(block.outer.i.data(), block.outer.size());
  }
  block.contacts.spheres.add_to(fetcher);
  block.contacts.pairs.add_to(fetcher);
  fetcher.add(block.inner.data(), block.inner.size());
}

}  // namespace

/// A pair that has come to touch passes through, sticks, or becomes an ordinary contact.
void Worker::begin_among_joints(const StepPlan& plan, const Pair& pair, Block& block) {
  const Particles& particles = plan.particles;
  if (plan.exclusions.has_pair(particles.body[pair.i], particles.body[pair.j], plan.time)) {
    --tally.counts.pairs_begun;
  } else if (plan.world.rules.between(particles.class_of(pair.i), particles.class_of(pair.j)).sticks) {
    weld_pair(plan, pair, block.contacts);
  } else {
    block.contacts.pairs.add(pair);
  }
}

/// Moves the pairs that have come to touch from the inner list to the contacts.
void Worker::begin_contacts(const StepPlan& plan, Block& block) {
  make_room(changed_, block.inner.size());
  const std::size_t count = find_touching(plan.space, block.inner, changed_.data(), fetcher_);
  const bool has_joints = plan.has_welds || !plan.exclusions.empty();
  tally.counts.pairs_begun += count;
  block.contacts.pairs.reserve(block.contacts.pairs.size() + count);
  for (std::size_t k = count; k-- > 0;) {
    Pair& pair = block.inner[changed_[k]];
    if (has_joints) {
      begin_among_joints(plan, pair, block);
    } else {
      block.contacts.pairs.add(pair);
    }
    pair = block.inner.back();
    block.inner.pop_back();
  }
  // The first list of a packed bed holds all its contacts.
  if (count > block.inner.size() + Block::size) block.inner.shrink_to_fit();
}

/// Begins the contacts of discs likewise, and applies all the forces of shapes.
void Worker::meet_among_shapes(const StepPlan& plan, Block& block) {
  make_room(changed_, block.inner.size());
  const std::size_t near = find_touching(plan.space, block.inner, changed_.data(), fetcher_);
  ShapeWorker::Output output{claim_, held_, held_count_, tally, samples, passings};
  shapes_.begin_pairs(block);
  std::size_t count = 0;
  for (std::size_t k = 0; k < near; ++k) {
    const auto [i, j] = block.inner[changed_[k]];
    changed_[count] = changed_[k];
    count += block.respites[i - block.first].cover(plan.particles.body[i], plan.particles.body[j], plan.travel) ? 0 : 1;
  }
  for (std::size_t k = count; k-- > 0;) {
    Pair& pair = block.inner[changed_[k]];
    if (!plan.is_shape(pair.i) && !plan.is_shape(pair.j)) {
      ++tally.counts.pairs_begun;
      begin_among_joints(plan, pair, block);
    } else if (!shapes_.push_pair(plan, pair, block, output)) {
      continue;
    }
    pair = block.inner.back();
    block.inner.pop_back();
  }
  shapes_.end_pairs(plan, block, output);
  shapes_.push_off_walls(plan, block, output);
  tally.counts.passings = passings.size();
}

/// Applies the forces of the contacts, and moves those that have ended back to the inner list.
void Worker::push_contacts(const StepPlan& plan, Block& block) {
  ContactList<Pair>& contacts = block.contacts.pairs;
  // In order, neighbours find each other's bodies still in the nearest cache.
  if (contacts.size() > Block::size / 2 && contacts.disorder() > contacts.size() / 4)
    contacts.sort<Block::size>(block.first, unsorted_);
  make_room(changed_, contacts.size());
  make_room(held_, held_count_ + contacts.size());
  if (plan.is_watched) make_room(reports_, contacts.size());
  PairResults results{plan.particles,
                      claim_,
                      held_.data() + held_count_,
                      changed_.data(),
                      plan.is_watched ? reports_.data() : nullptr,
                      fetcher_,
                      tally.box.is_open() ? &tally.box : nullptr};
  push_pairs(plan.space, plan.rule, contacts, results, tally.contacts);
  held_count_ = results.held - held_.data();
  for (std::size_t k = 0; plan.is_watched && k < contacts.size(); ++k) {
    samples.push_back({contacts[k], false, reports_[k]});
  }

  block.reserve_inner(block.inner.size() + (results.ended - changed_.data()));
  while (results.ended != changed_.data()) {
    const Index ended = *--results.ended;
    block.inner.push_back(contacts[ended]);
    contacts.remove(ended);
  }
  tally.counts.pairs += contacts.size();
  for (std::size_t k = 0; plan.rule.laws.has_bridges && k < contacts.size(); ++k) {
    const double state = contacts.number_at(k, history::bridge);
    tally.counts.pairs -= state == bridge::stretched ? 1 : 0;
    tally.counts.pairs_begun += state == bridge::just_closed ? 1 : 0;
  }
}

void Worker::find_forces_in(const StepPlan& plan, Block& block) {
  const std::size_t known_welds = block.contacts.welds.size();
  const std::size_t known_wall_welds = block.contacts.wall_welds.size();
  if (plan.particles.has_clumps()) {
    ClumpWorker::Output output{claim_, held_, held_count_, tally, samples, fetcher_};
    clumps_.push(plan, block, output);
  }
  if (plan.profiles != nullptr) {
    meet_among_shapes(plan, block);
  } else if (!block.inner.empty()) {
    begin_contacts(plan, block);
  }
  if (block.contacts.pairs.size() > 0) push_contacts(plan, block);
  if (!block.inner_walls.empty() || block.contacts.walls.size() > 0) walls_.push(plan, block, tally, samples);
  if (plan.has_welds) {
    make_room(held_, held_count_ + block.contacts.welds.size());
    WeldResults results{claim_, held_.data() + held_count_, tally, samples};
    hold_welds(plan, block.contacts.welds, known_welds, results);
    hold_welds(plan, block.contacts.wall_welds, known_wall_welds, results);
    held_count_ = results.held - held_.data();
  }
  if (!plan.sieve) return;
  if (plan.profiles != nullptr || plan.particles.has_clumps() || plan.rule.laws.range > 0) {
    search_.sift(plan.space, *plan.sieve, block);
  } else {
    search_.sift_after_forces(plan.space, *plan.sieve, block);
  }
}

void Worker::fetch_after(const StepPlan& plan, const Block& block) {
  fetcher_.clear();
  if (plan.particles.size() <= always_cached || block.end == claim_.end) return;
  const Block* const next = &block + 1;
  add_bodies(plan.particles, block.end + plan.lead, claim_.end, fetcher_);
  add_lists(*next, plan.sieve.has_value(), fetcher_);
  if (next->end < claim_.end) fetcher_.add(next + 1, 1);
}

void Worker::find_contact_forces(const StepPlan& plan) {
  claim_.owners = plan.partition.owners();
  held_count_ = 0;
  samples.clear();
  passings.clear();
  for (const Slab::Run& run : plan.partition.of(claim_.member).runs) {
    claim_.end = plan.blocks[run.end - 1].end;
    for (Block& block : plan.blocks.subspan(run.first, run.end - run.first)) {
      fetch_after(plan, block);
      if (plan.spares_contacts) spared_ = block.contacts;
      find_forces_in(plan, block);
      if (plan.spares_contacts) block.contacts = spared_;
      // Pairs only look forward, so no later block needs this one's old positions.
      if (plan.moves_early && !block.waits) move(plan, block);
    }
  }
}

void Worker::collect_forces(const StepPlan& plan, std::span<const Worker> workers) const {
  for (const int source : plan.partition.of(claim_.member).sources) {
    for (const HeldPush& held : std::span(workers[source].held_.data(), workers[source].held_count_)) {
      if (claim_.owners[held.slot / Block::size] != claim_.member) continue;
      plan.particles.add_force(held.slot, {held.force});
      if (plan.particles.turns()) plan.particles.add_torque(held.slot, {held.torque});
    }
  }
}

void Worker::move_rest(const StepPlan& plan) {
  plan.partition.for_each_of(claim_.member, plan.blocks, [&](Block& block) {
    if (plan.moves_early && !block.waits) return;
    fetcher_.clear();
    if (plan.particles.size() > always_cached) add_bodies(plan.particles, block.end, claim_.end, fetcher_);
    move(plan, block);
  });
}

void Worker::move(const StepPlan& plan, Block& block) {
  const Index first = block.first;
  Particles& particles = plan.particles;
  if (particles.grids.is_folded()) particles.join_folds(first, block.end);
  const Bodies bodies{&particles.place[first], &particles.motion[first], &particles.force[first], block.end - first};
  if (tally.box.has_flow) {
    carried_.resize(Block::size);
    subtract_flow(plan.box_step, plan.world.drag, bodies, carried_.data(), tally.box.flow);
  }
  if (tally.box.has_stress) tally_flux({bodies.motion, bodies.count}, tally.box.stress);
  if (plan.tallies_velocities()) tally_velocities({bodies.motion, bodies.count}, tally.motion);
  if (plan.books_torques && plan.world.drag > 0) tally_swirl(bodies, tally.swirl);
  const bool may_cross_probes = !tally.probes.empty() && plan.moving.step > 0;
  if (may_cross_probes) watch_probes(plan, block);
  const double top_speed_squared =
      kick_and_drift(plan.moving, bodies, tally.wrapped_moment,
                     plan.tallies_motion() ? &tally.motion.twice_kinetic : nullptr, fetcher_);
  tally.counts.top_speed_squared = std::max(tally.counts.top_speed_squared, top_speed_squared);
  if (tally.box.has_flow) add_flow(plan.box_step, bodies, carried_.data(), tally.wrapped_moment, tally.box.flow);
  if (may_cross_probes) tally_crossings(plan, plan.moving.step * std::sqrt(top_speed_squared), block, tally);

  if (!particles.turns()) return;
  if (particles.has_clumps()) {
    const Tumble tumble = kick_and_turn(particles, first, block.end, plan.kick(), plan.moving.step,
                                        plan.takes_scales ? &tally.spin.twice_kinetic : nullptr);
    tally.counts.top_spin_squared = std::max(tally.counts.top_spin_squared, tumble.top_spin_squared);
    tally.counts.top_sweep_squared = std::max(tally.counts.top_sweep_squared, tumble.top_sweep_squared);
    return;
  }
  const std::span<Motion> spins(&particles.spin[first], bodies.count);
  if (plan.takes_scales) tally_twice_kinetic(spins, tally.spin.twice_kinetic);
  tally.counts.top_spin_squared =
      std::max(tally.counts.top_spin_squared, kick_spins(spins, &particles.torque[first], plan.kick(), fetcher_));
  for (Index slot = first; !particles.attitude.empty() && slot < block.end; ++slot) {
    const double angle = particles.attitude[slot].angle + plan.moving.step * particles.spin[slot].velocity.z;
    if (angle != particles.attitude[slot].angle) particles.set_angle(slot, angle);
  }
}

}  // namespace carom::soft
