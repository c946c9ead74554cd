#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/large_vector.hpp"
#include "hard/motion/island.hpp"
#include "hard/motion/joints.hpp"
#include "hard/motion/probe_watch.hpp"
#include "hard/track/track.hpp"
#include "math/elementary.hpp"

namespace carom::hard {

/// Where a body was, and how it moved, when its path last changed. It is all that a neighbour needs to know of a body
/// in free flight, in one cache line.
struct alignas(64) Flight {
  Vec position;
  double radius = 0;  ///< of a shape, that of its bounding circle
  Vec velocity;
  double since = infinity;  ///< infinite unless the body goes on from here under gravity alone
};

/// A body seen at some moment.
struct Kinematics {
  Vec position;
  Vec velocity;
};

/// Which way a body in the plane faces. Whole turns are kept apart, so that the rest keeps its digits.
struct Orientation {
  double turns = 0;
  double angle = 0;
  Angle heading;  ///< of that

  [[nodiscard]] Orientation turned_by(double more) const {
    return more == 0 ? *this : Orientation{turns, angle + more, angle_in_radians(angle + more)};
  }
  /// With as little as can be in `angle`.
  [[nodiscard]] Orientation reduced() const {
    const double whole = std::rint(angle / (2 * pi));
    return whole == 0 ? *this : Orientation{turns + whole, angle, {}}.turned_by(-2 * pi * whole);
  }
  [[nodiscard]] double radians() const { return 2 * pi * turns + angle; }
};

class Expansion;

/// Every body's trajectory: a parabola in free flight, or its part in an island. A body is touched only when
/// something happens to it. To change any, `halt` the bodies, edit their flights, and `launch`.
class Trajectories {
 public:
  Trajectories(std::shared_ptr<const World> world, const Frame& frame, const Precise& now);

  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] Track& track() { return track_; }
  [[nodiscard]] const Track& track() const { return track_; }

  [[nodiscard]] const SmoothForces& forces() const { return forces_; }
  [[nodiscard]] bool can_spin() const { return can_spin_; }
  /// Whether angular momentum has a meaning, and is booked.
  [[nodiscard]] bool has_moments() const { return has_moments_; }
  [[nodiscard]] bool has_pressure() const { return has_pressure_; }
  /// Whether so few bodies can move that exact events can be afforded for longer.
  [[nodiscard]] bool are_few() const { return are_few_; }
  /// In one dimension, with nothing that a track's own solver lacks.
  [[nodiscard]] bool is_on_track() const { return is_on_track_; }
  [[nodiscard]] const Joints& joints() const { return joints_; }
  [[nodiscard]] Joints& joints() { return joints_; }
  /// Whether a joint lets the two overlap.
  [[nodiscard]] bool passes_through(Index body, Neighbour other) const {
    return !joints_.of(body).empty() && (other.is_wall() ? joints_.exclude(body, none, surfaces_[other.index()].wall)
                                                         : joints_.exclude(body, other.index(), none));
  }
  /// When a wall starts or goes, or a joint is cut.
  [[nodiscard]] double next_change() const { return std::min(surfaces_.next_change(), joints_.next_change()); }
  [[nodiscard]] const Surfaces& surfaces() const { return surfaces_; }
  /// Zero for anything but a wall.
  [[nodiscard]] Vec velocity_of_wall(Neighbour other) const {
    return other.is_wall() ? surfaces_[other.index()].velocity : Vec{};
  }

  [[nodiscard]] double radius(Index body) const { return flights_[body].radius; }
  [[nodiscard]] double girth(Index body) const { return has_shapes_ ? world_->girth(body) : radius(body); }
  /// Whether either is a shape.
  [[nodiscard]] bool are_shapes(Index body, Neighbour other) const {
    return has_shapes_ &&
           (world_->outline(body) != nullptr || (!other.is_wall() && world_->outline(other.index()) != nullptr));
  }
  /// At the size of its outline, or for a disc of radius 1.
  [[nodiscard]] const Faces& faces_of(Index body) const {
    return world_->outline(body) != nullptr ? *faces_of_kind_[world_->kind[body]] : faces_of_disc();
  }
  [[nodiscard]] const Faces& faces_of(Neighbour thing) const {
    return thing.is_wall() ? surfaces_.faces_of(thing.index()) : faces_of(thing.index());
  }
  [[nodiscard]] bool is_flying(Index body) const { return traits_[body].island == in_flight; }
  [[nodiscard]] bool is_fixed(Index body) const { return traits_[body].island == fixed; }
  /// Null in free flight.
  [[nodiscard]] const Island* island_of(Index body) const {
    return traits_[body].island < halting ? &islands_[traits_[body].island] : nullptr;
  }
  /// When the body's present path began.
  [[nodiscard]] Precise since(Index body) const;
  /// How many times any path has changed; and whether one body's has since that count was `count`.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  [[nodiscard]] bool has_changed_since(Index body, std::uint64_t count) const {
    return traits_[body].last_change > count;
  }

  [[nodiscard, gnu::always_inline]] Kinematics kinematics(Index body, const Precise& time) const {
    const Flight& flight = flights_[body];
    if (flight.since == infinity) return kinematics_otherwise(body, time);
    const double t = time - flight.since;
    const Vec gained = t * world_->gravity;
    return {flight.position + t * (flight.velocity + 0.5 * gained), flight.velocity + gained};
  }

  [[nodiscard]] Vec spin(Index body, const Precise& time) const;
  [[nodiscard]] Vec launch_spin(Index body) const { return body < spin_.size() ? spin_[body] : Vec{}; }
  /// No body from here on spins, or ever will.
  [[nodiscard]] Index end_of_spinning() const { return static_cast<Index>(spin_.size()); }

  /// Only in a world that has angles.
  [[nodiscard]] Orientation orientation(Index body, const Precise& time) const {
    return orientations_[body].turned_by(angle_gained(body, time));
  }
  /// The angle that it turns through after `from`, as a polynomial in (t - from) / unit.
  [[nodiscard]] Series turning(Index body, const Precise& from, double unit) const;
  /// Whether it matters which way it faces: it is a shape, or has a thrust or arms.
  [[nodiscard]] bool is_oriented(Index body) const;
  /// Whether a spring or a joint is fastened off its centre. Only then are its Axes kept.
  [[nodiscard]] bool has_arms(Index body) const;
  [[nodiscard]] Axes axes(Index body, const Precise& time) const;
  /// Arms as they have turned with the bodies at their ends.
  [[nodiscard]] Arms arms(Index from, Index to, const Arms& own, const Precise& time) const {
    return {own.from == Vec{} ? Vec{} : axes(from, time)(own.from), own.to == Vec{} ? Vec{} : axes(to, time)(own.to)};
  }

  /// How much of an evaluated position may be rounding. Things that are no farther apart than this touch.
  [[nodiscard]] double blur(Index body, const Vec& position) const {
    return 8 * epsilon *
           (std::max(largest_component(flights_[body].position), largest_component(position)) + radius(body));
  }

  /// One coordinate as a polynomial in (t - from) / unit.
  [[nodiscard]] Series coordinate(Index body, int axis, const Precise& from, double unit) const;

  /// Whether it has or had lasting contacts or joints off a track, so that it must be settled when it is halted.
  [[nodiscard]] bool is_constrained(Index body) const { return traits_[body].constrained; }
  void set_constrained(Index body) { traits_[body].constrained = true; }
  /// Whether only the very start of its last series was used.
  [[nodiscard]] bool is_rattling(Index body) const { return traits_[body].rattling; }
  /// Whether its next trajectory is to come from contact dynamics.
  [[nodiscard]] bool is_stepped(Index body) const { return traits_[body].stepped; }
  void set_stepped(Index body, bool stepped) { traits_[body].stepped = stepped; }
  [[nodiscard]] bool needs_settling(Index body) const {
    const Traits& traits = traits_[body];
    return traits.constrained && !traits.settled && !traits.stepped;
  }

  /// Brings a body, and its island if it has one, to `time` and books what happened on the way.
  void halt(Index body, const Precise& time, Ledger& ledger);
  /// Halts every body, and takes the walls and the joints as they are from `time` on.
  void change_walls(double time, Ledger& ledger);

  [[nodiscard]] Flight& flight(Index body) { return flights_[body]; }
  [[nodiscard]] const Flight& flight(Index body) const { return flights_[body]; }
  void set_motion(Index body, const Vec& velocity, const Vec& spin) {
    flights_[body].velocity = velocity;
    if (can_spin_) spin_[body] = spin;
  }
  /// Moves and turns a halted body a little.
  void displace(Index body, const Vec& shift, const Vec& angle);
  /// All that have been halted since the last launch.
  [[nodiscard]] std::span<const Index> halted() const { return halted_; }
  /// Forgets any constraints that these halted bodies were given.
  void begin_settling(std::span<const Index> bodies);
  /// Gives halted bodies a lasting constraint, for their next island.
  void hold(const Constraint& constraint);
  /// The group of those that a halted body is in.
  [[nodiscard]] std::span<const Constraint> held_with(Index body) const;
  /// The loaded constraints of the stepped islands that have been halted.
  [[nodiscard]] std::vector<Constraint>& last_step() { return last_step_; }
  [[nodiscard]] const std::vector<Constraint>& last_step() const { return last_step_; }
  /// Makes an island of halted bodies, for the caller to give its Step.
  Island& form_stepped(std::span<const Index> bodies, const Precise& time);
  /// Moves a halted body by whole periods into the box.
  void wrap(Index body, Ledger& ledger);
  /// Gives every halted body a new path. Returns those bodies, in a list that lasts until the next launch.
  const std::vector<Index>& launch(const Precise& time, Expansion& expansion);

  /// The free flight that passes through a state at `time`. It is dated to the nearest double, which keeps it small.
  [[nodiscard]] Flight flight_through(const Vec& position, const Vec& velocity, double radius,
                                      const Precise& time) const {
    const double late = time - time.value();
    return {position - late * velocity, radius, velocity - late * world_->gravity, time.value()};
  }
  /// A shortcut past `halt` and `launch`, for a flying body whose flight has been replaced: books the old one.
  [[gnu::always_inline]] void confirm_turn(Index body, const Flight& old, const Vec& spin, const Precise& time,
                                           Ledger& ledger) {
    book_flight(body, old, time, ledger);
    if (!probe_watch_.is_idle()) probe_watch_.book_flight(body, old, time, ledger);
    if (can_spin_) spin_[body] = spin;
    traits_[body].last_change = ++changes_;
  }

  /// Starts to load what an event of this body will need.
  void prefetch(Index body) const {
    fetch_early(&flights_[body]);
    fetch_early(&traits_[body]);
    fetch_early(&world_->mass[body]);
  }

  /// Books what `halt` would for every body, without halting any.
  void book_all(const Precise& time, Ledger& ledger) const;

  /// A body's place in its island's list.
  [[nodiscard]] Index slot_of(Index body) const { return traits_[body].slot; }

  /// To be read, they must be as they were made: all halted.
  void transfer(Archive& archive, Expansion& expansion);

 private:
  // Values of Traits::island that are not islands.
  static constexpr Index fixed = none;
  static constexpr Index in_flight = none - 1;
  static constexpr Index halting = none - 2;

  struct Traits {
    Index island = halting;
    Index slot : 28 = 0;  ///< in its island; or while it is halted, 1 + its group of constraints
    bool rattling : 1 = false;
    bool constrained : 1 = false;
    bool settled : 1 = false;
    bool stepped : 1 = false;
    std::uint64_t last_change = 0;
  };

  [[nodiscard]] Kinematics kinematics_otherwise(Index body, const Precise& time) const;
  [[nodiscard]] bool needs_island(Index body) const;
  void line_up_track();
  [[nodiscard]] std::optional<Axes> turn_of(Index body, const Precise& time) const;
  void turn(Index body, const Axes& by);
  [[nodiscard]] double angle_gained(Index body, const Precise& time) const;
  void rotate(Index body, double angle);
  void take_shapes(const Frame& frame);

  /// Pressure needs the integral of m v^2 over each flight, and angular momentum that of the weight's moment.
  void book_flight(Index body, const Flight& flight, const Precise& time, Ledger& ledger) const {
    if (has_weight_moment_) {
      const double t = time - flight.since;
      ledger.external_angular +=
          world_->mass[body] * t * cross(flight.position + t / 2 * flight.velocity, world_->gravity);
    }
    if (!has_pressure_) return;
    const double t = time - flight.since;
    const Vec gained = t * world_->gravity;
    const double weight = world_->mass[body] * t;
    const double twice_kinetic = weight * (dot(flight.velocity, flight.velocity + gained) + squared(gained) / 3);
    ledger.virial += twice_kinetic;
    ledger.box.add_motion(twice_kinetic, weight, flight.velocity, gained);
  }

  void stop(Index body, const Precise& time);
  Island& form_island(Index seed, const Precise& start, int order);
  void transfer_island(Archive& archive, Index seed, Expansion& expansion);
  void transfer_islands(Archive& archive, Expansion& expansion);

  std::shared_ptr<const World> world_;
  bool has_pressure_;
  bool has_moments_;
  bool has_weight_moment_;
  bool has_shapes_;
  bool can_spin_;
  bool is_on_track_;
  bool are_few_ = true;
  std::uint64_t changes_ = 0;
  SmoothForces forces_;
  Joints joints_;
  Surfaces surfaces_;
  ProbeWatch probe_watch_;
  Track track_;
  LargeVector<Flight> flights_;
  LargeVector<Traits> traits_;
  std::vector<Vec> spin_;                  ///< when the path began
  std::vector<Axes> axes_;                 ///< likewise. It ends after the last body that has turned
  std::vector<Orientation> orientations_;  ///< likewise; empty unless the world has angles
  std::vector<std::shared_ptr<const Faces>> faces_of_kind_;
  std::vector<Constraint> held_;     ///< for the next launch
  std::vector<std::size_t> groups_;  ///< where each begins in that
  std::vector<Constraint> last_step_;
  Islands islands_;
  std::vector<Index> halted_;
  std::vector<Index> launched_;
};

}  // namespace carom::hard
