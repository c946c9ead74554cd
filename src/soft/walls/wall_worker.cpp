#include "soft/walls/wall_worker.hpp"

#include <algorithm>
#include <utility>

#include "soft/joints/welds.hpp"

namespace carom::soft {
namespace {

/// What is stored in a body's contacts with the walls that are still there.
double energy_in(const StepPlan& plan, Index slot, std::span<const WallTouch> touches) {
  const Laws& laws = plan.rule.laws;
  double energy = 0;
  for (const WallTouch& touch : touches) {
    if (!plan.walls[touch.wall].exists) continue;
    const ContactLaw& law = laws.between(plan.particles.class_of(slot), plan.world.walls[touch.wall].contact_class);
    energy += touch.weight * laws.normal_energy(law, touch.overlap, plan.particles.place[slot].radius);
  }
  return energy;
}

}  // namespace

[[gnu::flatten]] std::span<const WallTouch> WallWorker::touches_of(const StepPlan& plan, const Block& block,
                                                                   std::size_t first, std::size_t end,
                                                                   bool WallNow::* counts) {
  const Index slot = block.inner_walls[first].i;
  const Place& place = plan.particles.place[slot];
  touches_.clear();
  for (std::size_t k = first; k < end; ++k) {
    const Index index = block.inner_walls[k].j;
    if (!(plan.walls[index].*counts)) continue;
    if (!plan.exclusions.empty() && plan.exclusions.has_wall(plan.particles.body[slot], index, plan.time)) continue;
    const RigidWall& wall = plan.world.walls[index];
    const Pose& pose = plan.walls[index].pose;
    const Vec centre = pose.at_rest(place.position);
    const auto offer = [&](const Clearance& clearance) {
      if (!(clearance.distance < place.radius)) return false;
      touches_.add({pose.turn(clearance.normal), place.radius - clearance.distance, 1, index});
      return true;
    };
    if (!wall.is_faceted()) offer(wall.closest_to(centre));
    for (Index at = k > 0 ? block.inner_walls[k - 1].facets_end : 0; at < block.inner_walls[k].facets_end; ++at) {
      const Facet& facet = (*wall.facets)[block.facets[at]];
      const Vec offset = facet.offset_to(centre);
      if (squared(offset) < squared(place.radius) && offer(Clearance::of_offset(offset)) && plan.has_curves) {
        touches_.note_piece(
            {{pose.turn(facet.corner[0] - centre), pose.turn(facet.corner[1] - centre)}, facet.curve != nullptr});
      }
    }
  }
  return touches_.resolve(place.radius, *plan.rule.laws.normal);
}

std::span<const WallTouch> WallWorker::weld_sticky(const StepPlan& plan, Index slot, std::span<const WallTouch> touches,
                                                   Block& block, StepTally& tally) {
  loose_.clear();
  for (const WallTouch& touch : touches) {
    const Pair pair{slot, touch.wall};
    const auto next = std::lower_bound(welded_.begin(), welded_.end(), pair);
    if (next != welded_.end() && !(pair < *next)) continue;
    if (!plan.world.rules.between(plan.particles.class_of(slot), plan.world.walls[touch.wall].contact_class).sticks) {
      loose_.push_back(touch);
      continue;
    }
    weld_to_wall(plan, slot, touch, block.contacts);
    welded_.insert(next, pair);
    ++tally.counts.wall_contacts_begun;
  }
  return loose_;
}

void WallWorker::add_kinematics(const StepPlan& plan, const WallContact& contact, const Vec& earlier_normal) {
  const Particles& particles = plan.particles;
  const Place& place = particles.place[contact.i];
  const Motion& motion = particles.motion[contact.i];
  WallKinematics& kinematics = kinematics_[contacts_.size() - 1];
  kinematics.normal = contact.normal;
  kinematics.overlap = contact.overlap;
  kinematics.velocity = -motion.velocity;
  kinematics.inverse_mass = motion.inverse_mass;
  kinematics.tilt = across(contact.normal, contact.normal - earlier_normal);
  kinematics.weight = contact.weight;
  kinematics.body_spin = particles.spin_of(contact.i);
  kinematics.radius = place.radius;
  kinematics.law = &plan.rule.laws.between(particles.class_of(contact.i), plan.world.walls[contact.j].contact_class);

  const Pose& midway = plan.walls[contact.j].midway;
  kinematics.wall_spin = midway.spin;
  if (midway.spin == Vec{} && midway.velocity == Vec{}) return;
  const Vec normal_midway = contact.normal - kinematics.tilt / 2;
  const Vec point_midway =
      place.position + (place.radius - contact.overlap) * normal_midway - plan.last_step() / 2 * motion.velocity;
  kinematics.velocity += midway.velocity_at(point_midway);
}

void WallWorker::follow(const StepPlan& plan, Index slot, std::span<const WallTouch> touches,
                        const ContactList<WallContact>& old, std::size_t first, std::size_t end, StepTally& tally) {
  // Each goes on from the contact whose normal was most like its own: one with the same wall or, failing that, one that
  // has crossed a seam. No sound step turns a normal by 25 degrees.
  earlier_.assign(touches.size(), end);
  const auto goes_on = [&](std::size_t k) { return std::find(earlier_.begin(), earlier_.end(), k) != earlier_.end(); };
  for (const bool from_same_wall : {true, false}) {
    for (std::size_t n = 0; n < touches.size(); ++n) {
      if (earlier_[n] != end) continue;
      double most_alike = 0.9;
      for (std::size_t k = first; k < end; ++k) {
        const double likeness = -dot(old[k].normal, touches[n].normal);
        if ((old[k].j == touches[n].wall) != from_same_wall || likeness <= most_alike || goes_on(k)) continue;
        most_alike = likeness;
        earlier_[n] = k;
      }
    }
  }

  make_room(kinematics_, contacts_.size() + touches.size() + (end - first));
  for (std::size_t n = 0; n < touches.size(); ++n) {
    const WallContact contact{{slot, touches[n].wall}, -touches[n].normal, touches[n].overlap, touches[n].weight};
    if (earlier_[n] == end) {
      contacts_.add(contact);
      ++tally.counts.wall_contacts_begun;
    } else {
      contacts_.add(contact, old, earlier_[n]);
    }
    add_kinematics(plan, contact, earlier_[n] == end ? contact.normal : old[earlier_[n]].normal);
  }
  tally.counts.wall_contacts += touches.size();

  for (std::size_t k = first; k < end; ++k) {
    if (goes_on(k)) continue;
    const WallContact ended{{slot, old[k].j}, old[k].normal, 0, old[k].weight};
    contacts_.add(ended, old, k);
    add_kinematics(plan, ended, ended.normal);
  }
}

[[gnu::flatten]] void WallWorker::apply(const StepPlan& plan, StepTally& tally,
                                        std::vector<SlotContactSample>& samples) {
  for (std::vector<Force>* column : {&forces_, &torques_, &reactions_}) make_room(*column, contacts_.size());
  if (plan.is_watched) make_room(reports_, contacts_.size());
  push_off_walls(kinematics_.data(), plan.rule, contacts_, {forces_.data(), torques_.data(), reactions_.data()},
                 plan.is_watched ? reports_.data() : nullptr, tally.contacts);

  Particles& particles = plan.particles;
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    const Pair pair = contacts_[k];
    const Vec force = -forces_[k].sum;
    const Vec& torque = torques_[k].sum;
    particles.add_force(pair.i, {force});
    if (plan.rule.laws.is_rough) particles.add_torque(pair.i, {torque});
    tally_wall(plan, pair.j, particles.place[pair.i].position, force, torque, tally);
    if (plan.is_watched) {
      samples.push_back({pair, true, reports_[k], kinematics_[k].velocity + particles.motion[pair.i].velocity});
    }
  }
}

void WallWorker::push(const StepPlan& plan, Block& block, StepTally& tally, std::vector<SlotContactSample>& samples) {
  const ContactList<WallContact>& old = block.contacts.walls;
  if (contacts_.layout() != old.layout()) contacts_ = ContactList<WallContact>(old.layout());
  contacts_.clear();
  welded_.assign(block.contacts.wall_welds.keys().begin(), block.contacts.wall_welds.keys().end());
  std::sort(welded_.begin(), welded_.end());

  // The old contacts and the neighbours are both in order of slot, so one walk pairs them up.
  std::size_t next = 0;
  const auto follow_next = [&](Index slot, std::span<const WallTouch> touches) {
    const std::size_t first = next;
    while (next < old.size() && old[next].i == slot) ++next;
    if (first < next || !touches.empty()) follow(plan, slot, touches, old, first, next, tally);
  };
  const std::vector<WallNeighbour>& near = block.inner_walls;
  for (std::size_t first = 0, end = 0; first < near.size(); first = end) {
    const Index slot = near[first].i;
    while (end < near.size() && near[end].i == slot) ++end;
    if (plan.is_shape(slot)) continue;
    while (next < old.size() && old[next].i < slot) follow_next(old[next].i, {});
    if (plan.loses_a_wall) {
      const double before = energy_in(plan, slot, touches_of(plan, block, first, end, &WallNow::existed));
      tally.uncovered.add(energy_in(plan, slot, touches_of(plan, block, first, end)) - before);
    }
    const std::span<const WallTouch> touches = touches_of(plan, block, first, end);
    follow_next(slot, plan.has_welds ? weld_sticky(plan, slot, touches, block, tally) : touches);
  }
  while (next < old.size()) follow_next(old[next].i, {});
  if (contacts_.size() == 0) return;

  apply(plan, tally, samples);
  contacts_.remove_if([&](std::size_t k) { return contacts_[k].overlap == 0; });
  std::swap(contacts_, block.contacts.walls);
}

}  // namespace carom::soft
