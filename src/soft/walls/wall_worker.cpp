#include "soft/walls/wall_worker.hpp"

#include <algorithm>
#include <utility>

#include "soft/joints/welds.hpp"

namespace carom::soft {
namespace {

/// Stands in for a gap of 0, since that overlap marks a contact that has ended.
constexpr double least_gap = 0x1p-200;

/// What is stored in a body's contacts with the walls that are still there.
double energy_in(const StepPlan& plan, Index slot, double radius, std::span<const WallTouch> touches) {
  const Laws& laws = plan.rule.laws;
  double energy = 0;
  for (const WallTouch& touch : touches) {
    if (!plan.walls[touch.wall].exists) continue;
    const ContactLaw& law = laws.between(plan.particles.class_of(slot), plan.world.walls[touch.wall].contact_class);
    energy += laws.energy_from_touch(law, {touch.overlap, radius}, touch.weight);
  }
  return energy;
}

const ContactLaw& law_of(const StepPlan& plan, const Pair& contact) {
  return plan.rule.laws.between(plan.particles.class_of(contact.i), plan.world.walls[contact.j].contact_class);
}

/// Whether a contact with the history of number `k` overlaps, or has a neck.
bool is_touching(const StepPlan& plan, const WallContact& contact, const ContactList<WallContact>& histories,
                 std::size_t k) {
  if (contact.overlap >= 0) return contact.overlap > 0;
  const Particles& particles = plan.particles;
  const double radius = particles.is_clump(contact.i) ? particles.sphere_of(contact.i, contact.sphere).radius
                                                      : particles.place[contact.i].radius;
  return histories.number_at(k, history::neck) > 0 &&
         law_of(plan, contact).cohesion.neck_spans(-contact.overlap, radius);
}

bool is_bridged(const StepPlan& plan, const WallContact& contact, const ContactList<WallContact>& histories,
                std::size_t k) {
  return histories.number_at(k, history::bridge) != bridge::absent &&
         -contact.overlap < law_of(plan, contact).cohesion.rupture_gap;
}

/// How many walls some contacts touch, each counted once.
std::size_t count_walls(const StepPlan& plan, const ContactList<WallContact>& contacts, std::size_t first,
                        std::size_t end) {
  std::size_t count = 0;
  for (std::size_t k = first; k < end; ++k) {
    bool is_new = is_touching(plan, contacts[k], contacts, k);
    for (std::size_t other = first; is_new && other < k; ++other)
      is_new = contacts[other].j != contacts[k].j || !is_touching(plan, contacts[other], contacts, other);
    count += is_new ? 1 : 0;
  }
  return count;
}

}  // namespace

[[gnu::flatten]] std::span<const WallTouch> WallWorker::touches_of(const StepPlan& plan, const Block& block,
                                                                   const Ball& ball, Span near, double range,
                                                                   bool WallNow::* counts) {
  const Index slot = ball.slot;
  const Place& place = ball.place;
  const double reach = place.radius + range;
  touches_.clear();
  for (std::size_t k = near.first; k < near.end; ++k) {
    const Index index = block.inner_walls[k].j;
    if (!(plan.walls[index].*counts)) continue;
    if (!plan.exclusions.empty() && plan.exclusions.has_wall(plan.particles.body[slot], index, plan.time)) continue;
    const RigidWall& wall = plan.world.walls[index];
    const Pose& pose = plan.walls[index].pose;
    const Vec centre = wall.at_rest(pose, place.position);
    const auto offer = [&](const Clearance& clearance) {
      if (!(clearance.distance < reach)) return false;
      const double overlap = place.radius - clearance.distance;
      touches_.add({pose.turn(clearance.normal), overlap != 0 ? overlap : -least_gap, 1, index});
      return true;
    };
    if (!wall.is_faceted()) offer(wall.closest_to(centre));
    for (Index at = k > 0 ? block.inner_walls[k - 1].facets_end : 0; at < block.inner_walls[k].facets_end; ++at) {
      const Facet& facet = (*wall.facets)[block.facets[at]];
      const Vec offset = facet.offset_to(centre);
      if (squared(offset) < squared(reach) && offer(Clearance::of_offset(offset)) && plan.has_curves) {
        touches_.note_piece(
            {{pose.turn(facet.corner[0] - centre), pose.turn(facet.corner[1] - centre)}, facet.curve != nullptr});
      }
    }
  }
  const Laws& laws = plan.rule.laws;
  return laws.range > 0 ? touches_.resolve_with_gaps(place.radius, *laws.normal)
                        : touches_.resolve(place.radius, *laws.normal);
}

std::span<const WallTouch> WallWorker::weld_sticky(const StepPlan& plan, const Ball& ball,
                                                   std::span<const WallTouch> touches, Block& block, StepTally& tally) {
  const Index slot = ball.slot;
  loose_.clear();
  for (const WallTouch& touch : touches) {
    const Pair pair{slot, touch.wall};
    const auto next = std::lower_bound(welded_.begin(), welded_.end(), pair);
    if (next != welded_.end() && !(pair < *next)) continue;
    if (touch.overlap < 0 ||
        !plan.world.rules.between(plan.particles.class_of(slot), plan.world.walls[touch.wall].contact_class).sticks) {
      loose_.push_back(touch);
      continue;
    }
    if (plan.particles.is_clump(slot)) {
      const Vec on_body = plan.particles.sphere_of(slot, ball.sphere).position - ball.place.radius * touch.normal;
      weld_to_wall(plan, pair, on_body, on_body + touch.overlap * touch.normal, block.contacts);
    } else {
      weld_to_wall(plan, slot, touch, block.contacts);
    }
    welded_.insert(next, pair);
    ++tally.counts.wall_contacts_begun;
  }
  return loose_;
}

void WallWorker::add_kinematics(const StepPlan& plan, const Ball& ball, const WallContact& contact,
                                const Vec& earlier_normal) {
  const Particles& particles = plan.particles;
  const Place& place = ball.place;
  WallKinematics& kinematics = kinematics_[contacts_.size() - 1];
  kinematics.normal = contact.normal;
  kinematics.overlap = contact.overlap;
  kinematics.velocity = -ball.velocity;
  kinematics.inverse_mass = particles.motion[contact.i].inverse_mass;
  kinematics.tilt = across(contact.normal, contact.normal - earlier_normal);
  kinematics.weight = contact.weight;
  kinematics.body_spin = particles.spin_of(contact.i);
  kinematics.radius = place.radius;
  kinematics.is_cut = 0;
  kinematics.law = &law_of(plan, contact);
  if (plan.has_active_walls) add_spot(plan, ball, contact);

  const Pose& midway = plan.walls[contact.j].midway;
  kinematics.wall_spin = midway.spin;
  if (midway.spin == Vec{} && midway.velocity == Vec{}) return;
  const Vec normal_midway = contact.normal - kinematics.tilt / 2;
  const Vec point_midway =
      place.position + (place.radius - contact.overlap) * normal_midway - plan.last_step() / 2 * ball.velocity;
  kinematics.velocity += midway.velocity_at(point_midway);
}

void WallWorker::follow(const StepPlan& plan, const Ball& ball, std::span<const WallTouch> touches,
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
    const WallContact contact{
        {ball.slot, touches[n].wall}, -touches[n].normal, touches[n].overlap, touches[n].weight, ball.sphere};
    const std::size_t k = earlier_[n];
    if (k == end) {
      if (contact.overlap < 0) continue;
      contacts_.add(contact);
      add_kinematics(plan, ball, contact, contact.normal);
      if (plan.has_active_walls) spots_.back().is_new = true;
      ++tally.counts.wall_contacts;
      ++tally.counts.wall_contacts_begun;
      continue;
    }
    if (is_touching(plan, contact, old, k)) {
      ++tally.counts.wall_contacts;
      if (old.number_at(k, history::bridge) == bridge::stretched) ++tally.counts.wall_contacts_begun;
    } else if (!is_bridged(plan, contact, old, k)) {
      earlier_[n] = end;
      continue;
    }
    contacts_.add(contact, old, k);
    add_kinematics(plan, ball, contact, old[k].normal);
  }

  for (std::size_t k = first; k < end; ++k) {
    if (goes_on(k)) continue;
    const WallContact ended{{ball.slot, old[k].j}, old[k].normal, 0, old[k].weight, ball.sphere};
    contacts_.add(ended, old, k);
    add_kinematics(plan, ball, ended, ended.normal);
    if (!plan.rule.laws.pulls()) continue;
    // What a neck or a bridge loses depends on how far it has been drawn.
    WallKinematics& kinematics = kinematics_[contacts_.size() - 1];
    kinematics.overlap = old[k].overlap - plan.last_step() * dot(kinematics.velocity, ended.normal);
    kinematics.is_cut = 1;
  }
}

[[gnu::always_inline]] inline void WallWorker::meet(const StepPlan& plan, Block& block, const Ball& ball, Span near,
                                                    Span old, StepTally& tally) {
  std::span<const WallTouch> touches;
  if (near.first < near.end) {
    if (plan.loses_a_wall) {
      const auto energy_with = [&](bool WallNow::* counts) {
        return energy_in(plan, ball.slot, ball.place.radius, touches_of(plan, block, ball, near, 0, counts));
      };
      const double before = energy_with(&WallNow::existed);
      tally.uncovered.add(energy_with(&WallNow::exists) - before);
    }
    touches = touches_of(plan, block, ball, near, old.first < old.end ? plan.rule.laws.range : 0);
    if (plan.has_welds) touches = weld_sticky(plan, ball, touches, block, tally);
  }
  if (old.first < old.end || !touches.empty())
    follow(plan, ball, touches, block.contacts.walls, old.first, old.end, tally);
}

void WallWorker::share_dashpot(const Particles& particles, Index slot, std::size_t first) {
  const auto moment_of = [&](const WallContact& contact) {
    return cross(particles.sphere_of(slot, contact.sphere).position, contact.normal);
  };
  Vec normals;
  Vec moments;
  double count = 0;
  for (const WallContact& contact : std::span(contacts_.keys()).subspan(first)) {
    if (contact.overlap <= 0) continue;
    count += contact.weight;
    normals += contact.weight * contact.normal;
    moments += contact.weight * moment_of(contact);
  }
  const double fewest_sharing = std::max(1.0, (count - norm(normals)) / 2);  // opposed contacts cancel in the sums
  for (std::size_t k = first; k < contacts_.size(); ++k) {
    double& inverse_mass = kinematics_[k].inverse_mass;
    const double mobility = inverse_mass * dot(contacts_[k].normal, normals) +
                            particles.turning_between(slot, moment_of(contacts_[k]), moments);
    inverse_mass = std::max(fewest_sharing * inverse_mass, mobility);
  }
}

[[gnu::noinline]] void WallWorker::meet_clump(const StepPlan& plan, Block& block, Index slot, Span near, Span old,
                                              StepTally& tally) {
  const Particles& particles = plan.particles;
  if (particles.is_vacant(slot)) return;  // it has gone down a sink, but its spheres still have their sizes
  const std::span<const WallContact> known(block.contacts.walls.keys());
  const Vec spin = particles.spin_of(slot);
  const std::size_t first = contacts_.size();
  const std::size_t welds = block.contacts.wall_welds.size();
  const StepCounts counted = tally.counts;
  Span own{old.first, old.first};
  for (Index sphere = 0; sphere < particles.form[slot]->spheres.size(); ++sphere) {
    for (own.first = own.end; own.end < old.end && known[own.end].sphere == sphere;) ++own.end;
    const auto [arm, radius] = particles.sphere_of(slot, sphere);
    const Vec centre = particles.place[slot].position + arm;
    const Place place{centre - plan.world.box.excess(centre), radius};
    const Vec velocity = particles.motion[slot].velocity + cross(spin, arm - plan.last_step() / 2 * cross(spin, arm));
    meet(plan, block, {slot, sphere, place, velocity}, near, own, tally);
  }
  if (contacts_.size() > first) share_dashpot(particles, slot, first);

  // It counts once for each wall, and has not begun to touch one that it has only slid on to.
  const std::size_t walls = count_walls(plan, contacts_, first, contacts_.size());
  const std::size_t walls_before = count_walls(plan, block.contacts.walls, old.first, old.end);
  const std::size_t welded = block.contacts.wall_welds.size() - welds;
  const std::size_t begun = tally.counts.wall_contacts_begun - counted.wall_contacts_begun - welded;
  tally.counts.wall_contacts = counted.wall_contacts + walls;
  tally.counts.wall_contacts_begun =
      counted.wall_contacts_begun + welded + std::min(begun, walls - std::min(walls, walls_before));
}

[[gnu::noinline]] void WallWorker::apply_to_clump(const StepPlan& plan, std::size_t k, const Vec& force,
                                                  StepTally& tally, std::vector<SlotContactSample>& samples) {
  Particles& particles = plan.particles;
  const WallContact& contact = contacts_[k];
  const Vec& centre = particles.place[contact.i].position;
  const Vec arm = particles.sphere_of(contact.i, contact.sphere).position;
  const Vec torque = particles.grids.rounded_torque(torques_[k].sum + cross(arm, force));
  particles.add_torque(contact.i, {torque});
  tally_wall(plan, contact.j, centre, force, torque, tally);
  if (!plan.is_watched) return;
  const double to_wall = kinematics_[k].radius - contact.overlap;
  const Vec point = centre + arm + to_wall * contact.normal;
  const Vec wall_velocity = plan.walls[contact.j].midway.velocity_at(point);
  samples.push_back(
      {contact, true, reports_[k], plan.has_active_walls ? wall_velocity + spots_[k].belt : wall_velocity});
  samples.back().point = point;
  samples.back().spheres[0] = contact.sphere;
}

[[gnu::flatten]] void WallWorker::apply(const StepPlan& plan, StepTally& tally,
                                        std::vector<SlotContactSample>& samples) {
  for (std::vector<Force>* column : {&forces_, &torques_, &reactions_}) make_room(*column, contacts_.size());
  const bool reports = plan.is_watched || plan.has_active_walls;
  if (reports) make_room(reports_, contacts_.size());
  push_off_walls(kinematics_.data(), plan.rule, contacts_, {forces_.data(), torques_.data(), reactions_.data()},
                 reports ? reports_.data() : nullptr, tally.contacts);
  if (plan.has_active_walls) tally_spots(plan, tally);

  Particles& particles = plan.particles;
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    const Pair pair = contacts_[k];
    const Vec force = -forces_[k].sum;
    const Vec& torque = torques_[k].sum;
    particles.add_force(pair.i, {force});
    if (particles.is_clump(pair.i)) {
      apply_to_clump(plan, k, force, tally, samples);
      continue;
    }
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
  spots_.clear();
  welded_.assign(block.contacts.wall_welds.keys().begin(), block.contacts.wall_welds.keys().end());
  std::sort(welded_.begin(), welded_.end());

  // The old contacts and the neighbours are both in order of slot, so one walk pairs them up.
  std::size_t next = 0;
  const auto meet_next = [&](Index slot, Span neighbours) {
    const std::size_t first = next;
    while (next < old.size() && old[next].i == slot) ++next;
    const Particles& particles = plan.particles;
    if (particles.is_clump(slot)) {
      meet_clump(plan, block, slot, neighbours, {first, next}, tally);
    } else {
      meet(plan, block, {slot, 0, particles.place[slot], particles.motion[slot].velocity}, neighbours, {first, next},
           tally);
    }
  };
  const std::vector<WallNeighbour>& near = block.inner_walls;
  for (std::size_t end = 0; end < near.size() || next < old.size();) {
    const Index slot = std::min(end < near.size() ? near[end].i : none, next < old.size() ? old[next].i : none);
    const std::size_t first = end;
    while (end < near.size() && near[end].i == slot) ++end;
    if (!plan.is_shape(slot)) meet_next(slot, {first, end});
  }
  if (contacts_.size() == 0) return;

  apply(plan, tally, samples);
  contacts_.remove_if([&](std::size_t k) { return contacts_[k].overlap == 0; });
  std::swap(contacts_, block.contacts.walls);
}

}  // namespace carom::soft
