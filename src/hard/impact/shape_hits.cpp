#include "hard/impact/shape_hits.hpp"

#include <algorithm>

#include "hard/impact/routh.hpp"
#include "hard/rows/measure.hpp"
#include "hard/shapes/shape_contact.hpp"

namespace carom::hard {

void ShapeHits::add(const Trajectories& trajectories, const Constraint& contact, const ContactImpulse& dealt,
                    const SolverBody& side, const SolverBody& other_side) {
  const auto found = std::find_if(hits_.rbegin(), hits_.rend(),
                                  [&](const Hit& hit) { return are_of_one_pair(trajectories, hit.first, contact); });
  Hit& hit = found != hits_.rend() ? *found : *hits_.insert(hits_.end(), {contact, {side, other_side}});
  hit.weight += dealt.normal;
  hit.normal += dealt.normal * contact.normal;
  hit.arm += dealt.normal * contact.arm;
  hit.friction += dealt.friction;
  hit.loss += dealt.loss;
}

void ShapeHits::count(const Trajectories& trajectories, const std::vector<SolverBody>& sides, ImpactLog& log,
                      const Precise& now) {
  const World& world = trajectories.world();
  for (const Hit& hit : hits_) {
    Constraint contact = hit.first;
    if (norm(hit.normal) > 0) contact.normal = unit(hit.normal);
    if (hit.weight != 0) contact.arm = hit.arm / hit.weight;
    const Vec impulse = hit.normal + hit.friction;
    const std::array after{sides[contact.side], sides[contact.other_side]};
    log.count(trajectories, contact, {dot(impulse, contact.normal), {}, hit.loss}, now, [&] {
      return ImpactLog::Outcome{hit.before[0].velocity, after[0].velocity, hit.before[1].velocity, after[1].velocity};
    });
    if (!log.recording) continue;

    Event& event = log.events.back();
    event.point = world.origin + trajectories.kinematics(contact.body, now).position + contact.arm;
    event.friction_impulse = dot(impulse, left_of(contact.normal));
    const auto describe = [&](Index body, const Vec& arm, int side) {
      Event::Side& told = event.a == body ? event.side_a : event.side_b;
      told.inertia = world.inertia(body);
      told.arm = arm;
      told.spin_before = hit.before[side].spin.z;
      told.spin_after = after[side].spin.z;
    };
    describe(contact.body, contact.arm, 0);
    if (contact.other.moves(world)) describe(contact.other.index(), contact.arm + contact.apart, 1);
  }
  hits_.clear();
}

void count_pair(const Trajectories& trajectories, const Contact& contact, const ContactImpulse& dealt,
                const std::vector<SolverBody>& before, const std::vector<SolverBody>& after, ImpactLog& log,
                const Precise& now) {
  if (!contact.is_of_shape()) {
    log.count(trajectories, contact, dealt, now, [&] {
      return ImpactLog::Outcome{before[0].velocity, after[0].velocity, before[1].velocity, after[1].velocity};
    });
    return;
  }
  Constraint constraint = constraint_of(trajectories, contact, now);
  constraint.side = 0;
  constraint.other_side = 1;
  ShapeHits hits;
  hits.add(trajectories, constraint, dealt, before[0], before[1]);
  hits.count(trajectories, after, log, now);
}

void count_plastic(const Trajectories& trajectories, const Contact& contact, ImpactLog& log, const Precise& now) {
  const bool moves = contact.other.moves(trajectories.world());
  const std::vector before{
      solver_body_of(trajectories, contact.body, now),
      moves ? solver_body_of(trajectories, contact.other.index(), now) : SolverBody{contact.wall_velocity}};
  std::vector after = before;
  const ContactImpulse dealt = contact.is_of_shape()
                                   ? strike(after[0], after[1], constraint_of(trajectories, contact, now), 0, 0)
                                   : strike(after[0], after[1], contact.normal, {.restitution = 0}, 0);
  count_pair(trajectories, contact, dealt, before, after, log, now);
}

}  // namespace carom::hard
