#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "soft/box/box_step.hpp"
#include "soft/joints/joint_law.hpp"
#include "soft/law/contact_kernels.hpp"
#include "soft/neighbours/pair_search.hpp"
#include "soft/parallel/thread_partition.hpp"
#include "soft/shapes/profiles.hpp"
#include "soft/step/step_tally.hpp"
#include "world/exclusions.hpp"
#include "world/ledger.hpp"

namespace carom::soft {

/// A wall in one step.
struct WallNow {
  Pose pose;    ///< its velocity leaves out a Slide's, whose work is booked with it
  Pose midway;  ///< half a step ago, like the bodies' velocities
  bool exists = true;
  bool existed = true;  ///< in the step before

  [[nodiscard]] JointEnd end_at(const Vec& anchor) const { return {pose.place_of(anchor), midway.spin}; }
  /// About its axis, of a force and a torque that it puts on a body.
  [[nodiscard]] double torque_of(const Vec& position, const Vec& force, const Vec& torque) const {
    return dot(pose.axis, cross(pose.arm_to(position), force) + torque);
  }
  /// Books what the wall numbered `index` has given to bodies.
  void book(Index index, const Vec& impulse, double angular_impulse, Ledger& ledger) const {
    ledger.receive_from_wall(index, impulse);
    if (pose.axis == Vec{} && pose.velocity == Vec{}) return;
    ledger.walls[index].angular_impulse += -angular_impulse;
    const double work = dot(pose.velocity, impulse) + dot(pose.spin, pose.axis) * angular_impulse;
    ledger.work += work;
    ledger.walls[index].work += work;
  }
};

/// What is the same for every thread in one step.
struct StepPlan {
  const World& world;
  Particles& particles;
  std::span<Block> blocks;
  const ThreadPartition& partition;
  const std::vector<WallNow>& walls;
  Space space;
  ForceRule rule;
  const MoveRule& moving;
  const std::optional<Sieve>& sieve;  ///< see VerletLists::sieve_for_step
  double skin;                        ///< see VerletLists::inner_reach
  Index lead;                         ///< see SortedGrid::usual_lead
  double time;
  Lapse lapse;
  const Exclusions& exclusions;
  const Profiles* profiles;  ///< null without shapes
  double travel;             ///< it grows by the most that any gap between shapes can close
  bool has_welds;            ///< of the kind that `stick` makes, or it may come to
  bool has_curves;
  bool has_pressure;
  bool books_torques;  ///< angular momentum means nothing in a periodic box, or on a track
  bool loses_a_wall;
  bool takes_scales;  ///< for the ledger
  bool is_watched;    ///< workers keep a SlotContactSample of each contact
  bool moves_early;   ///< contacts are all that a body waits for, so it can move while it is still in the cache
  const Box& box;     ///< as it is now
  const BoxStep& box_step;
  Dyad& ties;                     ///< r F^T of springs and joints, if the stress is taken
  bool has_active_walls = false;  ///< some wall is loaded, is a belt or is gauged
  bool spares_contacts = false;   ///< workers leave them and their histories as they found them

  [[nodiscard]] bool is_shape(Index slot) const {
    return profiles != nullptr && profiles->of_kind(particles.attitude[slot].kind) != nullptr;
  }
  [[nodiscard]] double last_step() const { return rule.last_step; }
  /// The time for which this step's forces act.
  [[nodiscard]] double kick() const { return (rule.last_step + moving.step) / 2; }
  /// Drag is booked from the velocities, and pressure from the kinetic energy.
  [[nodiscard]] bool tallies_velocities() const { return takes_scales || world.drag > 0; }
  [[nodiscard]] bool tallies_motion() const { return tallies_velocities() || has_pressure; }
};

struct SlotContactSample {
  Pair pair;
  bool with_wall = false;
  ContactReport report;
  Vec wall_velocity;
  // Where a shape takes part.
  std::optional<Arms> arms = std::nullopt;  ///< from each centre to the point of contact
  double friction = 0;                      ///< see FootingResult
  std::optional<Vec> point = std::nullopt;  ///< of a weld, or where a clump takes part
  std::array<std::uint16_t, 2> spheres{};   ///< that touch, of clumps
};

/// A body that has gone through a wall or another body.
struct Passing {
  Index body;
  Index other;
  bool is_wall;

  friend bool operator<(const Passing& a, const Passing& b) {
    return std::tie(a.body, a.other, a.is_wall) < std::tie(b.body, b.other, b.is_wall);
  }
};

/// From the body in slot `j` to its image that lies `apart` from that in slot `i`.
inline Vec offset_of_image(const Particles& particles, const Pair& pair, const Vec& apart) {
  return apart - (particles.place[pair.j].position - particles.place[pair.i].position);
}

/// Tallies the force of one body on another for a box whose tally is open. A contact or a weld is not a beam.
inline void tally_in_box(const StepPlan& plan, const Pair& pair, const Vec& apart, const Vec& on_j, BoxTally& tally,
                         std::optional<double> resistance_of_beam = {}) {
  if (tally.has_flow)
    tally.flow.side_work.add(-dot(on_j, plan.box_step.swept.over(offset_of_image(plan.particles, pair, apart))));
  if (!tally.has_stress) return;
  tally.stress.virial.add(Dyad::product(apart, on_j));
  (resistance_of_beam ? tally.stress.beams : tally.stress.spans).add(resistance_of_beam.value_or(1) * squared(apart));
}

/// Tallies a force and a torque that a wall puts on the body at `position`.
[[gnu::always_inline]] inline void tally_wall(const StepPlan& plan, Index wall, const Vec& position, const Vec& force,
                                              const Vec& torque, StepTally& tally) {
  tally.walls[wall].is_met = true;
  tally.walls[wall].force.add(force);
  if (const WallNow& now = plan.walls[wall]; now.pose.axis != Vec{})
    tally.walls[wall].torque.add(now.torque_of(position, force, torque));
  if (plan.books_torques) tally.outer_torque.add(cross(position, force) + torque);
}

}  // namespace carom::soft
