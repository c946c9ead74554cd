#include "soft/walls/wall_worker.hpp"

// What a round contact needs where its wall is loaded, is a belt or is gauged.

namespace carom::soft {

[[gnu::noinline]] void WallWorker::add_spot(const StepPlan& plan, const Ball& ball, const WallContact& contact) {
  const RigidWall& wall = plan.world.walls[contact.j];
  const auto& [centre, radius] = ball.place;
  WallKinematics& kinematics = kinematics_[contacts_.size() - 1];
  spots_.push_back({{contact.j, centre + (radius - contact.overlap) * contact.normal, contact.normal, radius}});
  // The dashpot goes by the reduced mass, so the restitution is that of two bodies.
  if (const SlidingLoad& load = wall.motion.load; load.acts())
    kinematics.inverse_mass += squared(dot(load.way, contact.normal)) / load.mass;
  if (!wall.belt) return;
  spots_.back().belt = spots_.back().belt_velocity(plan);
  kinematics.velocity += spots_.back().belt;
}

[[gnu::noinline]] void WallWorker::tally_spots(const StepPlan& plan, StepTally& tally) const {
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    const Spot& spot = spots_[k];
    const RigidWall& wall = plan.world.walls[spot.wall];
    if (wall.belt) tally.walls[spot.wall].belt_power.add(-dot(forces_[k].sum, spot.belt));
    if (!wall.is_gauged() || contacts_[k].overlap == 0) continue;
    const WallKinematics& at = kinematics_[k];
    const ContactReport& report = reports_[k];
    const Vec slip = across(at.normal, at.velocity) + (at.radius - at.overlap) * cross(at.normal, at.body_spin);
    const double approach = spot.is_new ? std::max(report.closing_speed, 0.0) : 0;
    spot.gauge(plan,
               {.normal_force = report.force,
                .friction = norm(report.friction),
                .impact_energy = at.weight * squared(approach) / at.inverse_mass / 2,
                .sliding_speed = report.slides ? norm(slip) : 0},
               tally);
  }
}

}  // namespace carom::soft
