#include "soft/clumps/clump_worker.hpp"

#include <algorithm>
#include <cstring>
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
  if (room_.manifolds.size() < block.manifolds) room_.manifolds.resize(block.manifolds);
  make_room(changed_, contacts.size());
  make_room(output.held, output.held_count + contacts.size());
  if (plan.is_watched) make_room(reports_, contacts.size());
  PairResults results{plan.particles,
                      output.claim,
                      output.held.data() + output.held_count,
                      changed_.data(),
                      plan.is_watched ? reports_.data() : nullptr,
                      output.fetcher,
                      output.tally.box.is_open() ? &output.tally.box : nullptr};
  push_spheres(plan.space, plan.rule, contacts, known, room_, results, output.tally.contacts);
  output.held_count = results.held - output.held.data();
  if (plan.is_watched) take_samples(plan, contacts, output);
  return results.ended - changed_.data();
}

void ClumpWorker::push(const StepPlan& plan, Block& block, Output& output) {
  ContactList<SpherePair>& contacts = block.contacts.spheres;
  if (!block.is_unfolded) search_.unfold(plan, block);
  const std::size_t known = contacts.size();
  if (!block.near_spheres.empty()) begin_contacts(plan, block, output.tally);
  if (contacts.size() == 0) return;

  for (std::size_t k = push_contacts(plan, block, known, output); k-- > 0;) {
    const SpherePair& ended = contacts[changed_[k]];
    --room_.manifolds[ended.manifold].normal.count;
    block.near_spheres.push_back(ended);
    contacts.remove(changed_[k]);
  }
  for (std::size_t k = 0; plan.rule.laws.has_bridges && k < contacts.size(); ++k) {
    const double state = contacts.number_at(k, history::bridge);
    ManifoldSums& sums = room_.manifolds[contacts[k].manifold];
    if (state == bridge::stretched) --sums.normal.count;
    if (state == bridge::stretched || state == bridge::just_closed) --sums.moment_i.count;
  }
  std::size_t touching = 0;
  std::size_t begun = 0;
  for (const ManifoldSums& sums : std::span(room_.manifolds).first(block.manifolds)) {
    const auto touches = static_cast<std::size_t>(sums.normal.count > 0);
    touching += touches;
    begun += touches & static_cast<std::size_t>(sums.moment_i.count <= 0);
  }
  std::memset(static_cast<void*>(room_.manifolds.data()), 0, block.manifolds * sizeof(ManifoldSums));
  output.tally.counts.pairs += touching;
  output.tally.counts.pairs_begun += begun;
}

}  // namespace carom::soft
