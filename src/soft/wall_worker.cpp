#include "soft/wall_worker.hpp"

#include <utility>

namespace carom::soft {

std::span<const WallTouch> WallWorker::touches_of(const StepPlan& plan, const Pair& pair,
                                                  std::span<const Index> facets) {
  if (!plan.walls[pair.j].exists) return {};
  const Barrier& wall = plan.world.walls[pair.j];
  const Place& place = plan.particles.place[pair.i];
  const Vec centre = plan.walls[pair.j].pose.at_rest(place.position);
  if (wall.form == Barrier::faceted) {
    return facet_touches_.find(*wall.facets, facets, centre, place.radius, plan.rule.laws.is_hertz);
  }
  const Clearance clearance = wall.clearance(centre);
  only_touch_ = {clearance.normal, place.radius - clearance.distance};
  return {&only_touch_, only_touch_.overlap > 0 ? 1U : 0U};
}

void WallWorker::add_meeting(const StepPlan& plan, const WallContact& contact, const Vec& earlier_normal) {
  const Particles& particles = plan.particles;
  const Place& place = particles.place[contact.i];
  const Motion& motion = particles.motion[contact.i];
  WallMeeting& meeting = meetings_[contacts_.size() - 1];
  meeting.normal = contact.normal;
  meeting.overlap = contact.overlap;
  meeting.velocity = -motion.velocity;
  meeting.inverse_mass = motion.inverse_mass;
  meeting.tilt = across(contact.normal, contact.normal - earlier_normal);
  meeting.weight = contact.weight;
  meeting.body_spin = particles.spin_of(contact.i);
  meeting.radius = place.radius;
  meeting.law = &plan.rule.laws.between(particles.class_of(contact.i), plan.world.walls[contact.j].contact_class);

  const Pose& midway = plan.walls[contact.j].midway;
  meeting.wall_spin = midway.spin;
  if (midway.spin == Vec{} && midway.velocity == Vec{}) return;
  const Vec point_midway =
      place.position + (place.radius - contact.overlap) * contact.normal - plan.last_step() / 2 * motion.velocity;
  meeting.velocity += midway.velocity_at(point_midway);
}

void WallWorker::follow(const StepPlan& plan, const Pair& pair, std::span<const WallTouch> touches,
                        const ContactList<WallContact>& old, std::size_t first, std::size_t end, StepTally& tally) {
  goes_on_.assign(end - first, 0);
  make_room(meetings_, contacts_.size() + touches.size() + (end - first));
  for (const WallTouch& touch : touches) {
    const WallContact contact{pair, -plan.walls[pair.j].pose.turn(touch.normal), touch.overlap, touch.weight};
    // It goes on from the contact whose normal was most like its own. No sound step turns one by 25 degrees.
    std::size_t earlier = end;
    double likeness = 0.9;
    for (std::size_t k = first; k < end; ++k) {
      if (goes_on_[k - first] != 0 || dot(old[k].normal, contact.normal) <= likeness) continue;
      likeness = dot(old[k].normal, contact.normal);
      earlier = k;
    }
    if (earlier == end) {
      contacts_.add(contact);
      ++tally.counts.wall_contacts_begun;
    } else {
      contacts_.add(contact, old, earlier);
      goes_on_[earlier - first] = 1;
    }
    add_meeting(plan, contact, earlier == end ? contact.normal : old[earlier].normal);
  }
  tally.counts.wall_contacts += touches.size();

  for (std::size_t k = first; k < end; ++k) {
    if (goes_on_[k - first] != 0) continue;
    const WallContact ended{pair, old[k].normal, 0, old[k].weight};
    contacts_.add(ended, old, k);
    add_meeting(plan, ended, ended.normal);
  }
}

void WallWorker::apply(const StepPlan& plan, StepTally& tally, std::vector<Sighting>& sightings) {
  for (std::vector<Force>* column : {&forces_, &torques_, &reactions_}) make_room(*column, contacts_.size());
  if (plan.is_watched) make_room(reports_, contacts_.size());
  push_off_walls(meetings_.data(), plan.rule, contacts_, {forces_.data(), torques_.data(), reactions_.data()},
                 plan.is_watched ? reports_.data() : nullptr, tally.contacts);

  Particles& particles = plan.particles;
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    const Pair pair = contacts_[k];
    const Vec force = -forces_[k].sum;
    const Vec& torque = torques_[k].sum;
    particles.force[pair.i].sum += force;
    if (plan.rule.laws.is_rough) particles.torque[pair.i].sum += torque;
    tally.walls[pair.j].is_met = true;
    tally.walls[pair.j].force.add(force);
    if (const Pose& pose = plan.walls[pair.j].pose; pose.axis != Vec{}) {
      const Vec arm = pose.arm_to(particles.place[pair.i].position);
      tally.walls[pair.j].torque.add(dot(pose.axis, cross(arm, force) + torque));
    }
    if (plan.is_watched) {
      sightings.push_back({pair, true, reports_[k], meetings_[k].velocity + particles.motion[pair.i].velocity});
    }
  }
}

void WallWorker::push(const StepPlan& plan, Block& block, StepTally& tally, std::vector<Sighting>& sightings) {
  const ContactList<WallContact>& old = block.contacts.walls;
  if (contacts_.width() != old.width()) contacts_ = ContactList<WallContact>(old.width());
  contacts_.clear();

  // The old contacts and the neighbours are in the same order, so one walk pairs them up.
  std::size_t next = 0;
  const auto follow_next = [&](const Pair pair, std::span<const WallTouch> touches) {
    const std::size_t first = next;
    while (next < old.size() && !(pair < old[next])) ++next;
    if (first < next || !touches.empty()) follow(plan, pair, touches, old, first, next, tally);
  };
  Index facets_first = 0;
  for (const WallNeighbour& neighbour : block.inner_walls) {
    while (next < old.size() && old[next] < neighbour) follow_next(old[next], {});
    const std::span<const Index> facets(block.facets.data() + facets_first, neighbour.facets_end - facets_first);
    follow_next(neighbour, touches_of(plan, neighbour, facets));
    facets_first = neighbour.facets_end;
  }
  while (next < old.size()) follow_next(old[next], {});
  if (contacts_.size() == 0) return;

  apply(plan, tally, sightings);
  contacts_.remove_if([&](std::size_t k) { return contacts_[k].overlap == 0; });
  std::swap(contacts_, block.contacts.walls);
}

}  // namespace carom::soft
