#include "soft/clumps/clump_worker.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "soft/clumps/spheres.hpp"
#include "soft/joints/welds.hpp"

namespace carom::soft {
namespace {

/// The same pair with the earlier body first, whichever slots they have.
SpherePair earlier_first(const SpherePair& pair, const Particles& particles) {
  return particles.body[pair.i] < particles.body[pair.j] ? pair : pair.reversed();
}

Vec separation_of_parents(const StepPlan& plan, const Pair& pair) {
  return plan.box.nearest_image(plan.particles.place[pair.j].position - plan.particles.place[pair.i].position);
}

}  // namespace

void ClumpWorker::weld(const StepPlan& plan, Block& block, StepTally& tally) {
  const Particles& particles = plan.particles;
  const auto rank_of = [&](const SpherePair& pair) {
    const SpherePair ordered = earlier_first(pair, particles);
    return std::tuple(pair.manifold, -SphereMeeting(particles, plan.box, ordered).overlap(), ordered.sphere_i,
                      ordered.sphere_j);
  };
  std::sort(stuck_.begin(), stuck_.end(), [&](const auto& a, const auto& b) { return rank_of(a) < rank_of(b); });
  for (std::size_t k = 0; k < stuck_.size(); ++k) {
    const SpherePair& pair = stuck_[k];
    if (k > 0 && pair.manifold == stuck_[k - 1].manifold) continue;
    const auto [from, to, apart] = SphereMeeting(particles, plan.box, earlier_first(pair, particles));
    const Vec normal = Clearance::of_offset(apart).normal;
    weld_pair(pair, {from.position + from.radius * normal, to.position - to.radius * normal}, block.contacts);
    ++tally.counts.pairs_begun;
    std::erase_if(block.near_spheres, [&](const SpherePair& near) { return near.manifold == pair.manifold; });
  }
  stuck_.clear();
}

void ClumpWorker::begin_contacts(const StepPlan& plan, Block& block, StepTally& tally) {
  const Particles& particles = plan.particles;
  std::vector<SpherePair>& near = block.near_spheres;
  make_room(changed_, near.size());
  for (std::size_t k = find_touching_spheres(particles, plan.space.periods, near, changed_.data()); k-- > 0;) {
    SpherePair& pair = near[changed_[k]];
    if (plan.has_welds && plan.world.rules.between(particles.class_of(pair.i), particles.class_of(pair.j)).sticks) {
      stuck_.push_back(pair);
    } else {
      block.contacts.spheres.add(pair);
    }
    pair = near.back();
    near.pop_back();
  }
  if (!stuck_.empty()) weld(plan, block, tally);
}

/// An event adds up the samples of its two bodies, so they come in an order that no list decides.
void ClumpWorker::take_samples(const StepPlan& plan, const ContactList<SpherePair>& contacts, Output& output) {
  const auto rank_of = [&](Index k) {
    const SpherePair ordered = earlier_first(contacts[k], plan.particles);
    return std::tuple(ordered.manifold, ordered.sphere_i, ordered.sphere_j);
  };
  order_.resize(contacts.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::sort(order_.begin(), order_.end(), [&](Index a, Index b) { return rank_of(a) < rank_of(b); });
  for (const Index k : order_) {
    const SpherePair ordered = earlier_first(contacts[k], plan.particles);
    const SphereMeeting meeting(plan.particles, plan.box, ordered);
    const Vec arm = meeting.first.position +
                    (meeting.first.radius - meeting.overlap() / 2) * Clearance::of_offset(meeting.apart).normal;
    output.samples.push_back({contacts[k], false, reports_[k]});
    output.samples.back().spheres = {contacts[k].sphere_i, contacts[k].sphere_j};
    output.samples.back().point = plan.particles.place[ordered.i].position + arm;
  }
}

std::size_t ClumpWorker::push_contacts(const StepPlan& plan, Block& block, std::size_t known, Output& output) {
  ContactList<SpherePair>& contacts = block.contacts.spheres;
  Particles& particles = plan.particles;
  Particles& slots = stand_ins_.slots;
  const Index stride_before = stand_ins_.stride;
  stand_ins_.make_room(particles.grids, contacts.size(), block.manifolds);
  const Index stride = stand_ins_.stride;
  stand_in(particles, plan.space.periods, contacts.keys(), known, plan.last_step(), stand_ins_);
  for (std::size_t k = 0; plan.box_step.moves && k < contacts.size(); ++k) {
    const Vec offset = offset_of_image(particles, contacts[k], separation_of_parents(plan, contacts[k]));
    slots.motion[stride + k].velocity += plan.box.flow.over(offset);
  }
  for (std::size_t k = 0; !particles.contact_class.empty() && k < contacts.size(); ++k) {
    slots.contact_class[k] = particles.contact_class[contacts[k].i];
    slots.contact_class[stride + k] = particles.contact_class[contacts[k].j];
  }

  make_room(changed_, contacts.size());
  if (plan.is_watched) make_room(reports_, contacts.size());
  Fetcher idle;
  PairResults on_spheres{slots, {2 * stride}, nullptr, changed_.data(), plan.is_watched ? reports_.data() : nullptr,
                         idle};
  if (stride != stride_before) stand_in_pairs_.clear();
  stand_in_pairs_.borrow(contacts, [&](Index k) { return Pair{k, stride + k}; });
  push_pairs({slots, Box{}}, plan.rule, stand_in_pairs_, on_spheres, output.tally.contacts);
  stand_in_pairs_.give_back(contacts);
  if (plan.is_watched) take_samples(plan, contacts, output);
  for (std::size_t k = 0; output.tally.box.is_open() && k < contacts.size(); ++k)
    tally_in_box(plan, contacts[k], separation_of_parents(plan, contacts[k]), slots.force[stride + k].sum,
                 output.tally.box);

  make_room(output.held, output.held_count + contacts.size());
  PairResults on_parents{particles, output.claim, output.held.data() + output.held_count, nullptr, nullptr, idle};
  hand_to_parents(contacts.keys(), stand_ins_, on_parents, plan.has_pressure ? &output.tally.contacts : nullptr);
  output.held_count = on_parents.held - output.held.data();
  return on_spheres.ended - changed_.data();
}

void ClumpWorker::push(const StepPlan& plan, Block& block, Output& output) {
  ContactList<SpherePair>& contacts = block.contacts.spheres;
  if (!block.is_unfolded) search_.unfold(plan, block);
  const std::size_t known = contacts.size();
  if (!block.near_spheres.empty()) begin_contacts(plan, block, output.tally);
  if (contacts.size() == 0) return;

  for (std::size_t k = push_contacts(plan, block, known, output); k-- > 0;) {
    const SpherePair& ended = contacts[changed_[k]];
    --stand_ins_.manifolds[ended.manifold].normal.count;
    block.near_spheres.push_back(ended);
    contacts.remove(changed_[k]);
  }
  for (std::size_t k = 0; plan.rule.laws.has_bridges && k < contacts.size(); ++k) {
    const double state = contacts.number_at(k, history::bridge);
    ManifoldSums& sums = stand_ins_.manifolds[contacts[k].manifold];
    if (state == bridge::stretched) --sums.normal.count;
    if (state == bridge::stretched || state == bridge::just_closed) --sums.moment_i.count;
  }
  std::size_t touching = 0;
  std::size_t begun = 0;
  for (ManifoldSums& sums : std::span(stand_ins_.manifolds).first(block.manifolds)) {
    touching += sums.normal.count > 0 ? 1 : 0;
    begun += sums.normal.count > 0 && sums.moment_i.count == 0 ? 1 : 0;
    sums = {};
  }
  output.tally.counts.pairs += touching;
  output.tally.counts.pairs_begun += begun;
}

}  // namespace carom::soft
