#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/communicator.hpp"
#include "base/large_vector.hpp"
#include "math/orderless_sum.hpp"
#include "soft/bodies/force_grids.hpp"
#include "soft/bodies/turn.hpp"
#include "soft/parallel/thread_team.hpp"
#include "world/world.hpp"

namespace carom::soft {

/// The most lanes of any kernel, and so the most items that one touches past the last that counts.
constexpr std::size_t kernel_padding = most_lanes;

// Kernels load these records whole, so each is four doubles.

struct alignas(32) Place {
  Vec position;
  double radius = 0;  ///< a shape's reach. NaN in a slot whose body has left, so that it touches nothing
};

/// Serves for spin too, with the moment of inertia as the mass.
struct alignas(32) Motion {
  Vec velocity;             ///< half a step behind the position
  double inverse_mass = 0;  ///< 0 for a fixed body
};

/// Serves for torque too.
struct alignas(32) Force {
  Vec sum;
  double unused = 0;

  // All four numbers take part, so that each of these is one instruction.
  friend Force operator+(const Force& a, const Force& b) { return {a.sum + b.sum, a.unused + b.unused}; }
  friend Force operator-(const Force& a, const Force& b) { return {a.sum - b.sum, a.unused - b.unused}; }
};

/// How a body is turned, in a plane.
struct Attitude {
  double angle = 0;
  Angle turn;  ///< only among shapes. It is always worked out from the angle, so a checkpoint need not keep it
  Index kind = 0;
};

/// Two slots that may touch, i < j. For a contact with a wall, j is the wall.
struct Pair {
  Index i;
  Index j;

  friend bool operator<(const Pair& a, const Pair& b) { return a.i < b.i || (a.i == b.i && a.j < b.j); }
};

/// One body, apart from any slot.
struct BodyRecord {
  Index body = none;
  Vec position;
  Vec velocity;
  Vec spin;
  double angle = 0;
};

/// The bodies that are here, in slots that are sorted by place so that neighbours are near each other in memory too.
/// A rank has only its own, and after some spare slots its Ghosts.
struct Particles {
  // These have room for all that may be poured, and end in spare slots, which never move.
  LargeVector<Place> place;
  LargeVector<Motion> motion;
  LargeVector<Force> force;                 ///< zero between steps
  LargeVector<Motion> spin;                 ///< empty if nothing can spin
  LargeVector<Force> torque;                ///< empty if no spin can change
  std::vector<Attitude> attitude;           ///< empty unless angles are followed
  std::vector<std::uint8_t> contact_class;  ///< empty if there is only one

  ForceGrids grids;
  /// For each slot, the folds after the first: a force and then a torque for each.
  LargeVector<Force> finer;

  std::vector<Index> body;            ///< the body in each slot
  std::vector<Index> slot;            ///< the slot of each body, or `none`
  double smallest_radius = infinity;  ///< of all the world's bodies
  bool has_shapes = false;

  Particles(const World& world, const Frame& frame, const ForceGrids& its_grids = {}, const Communicator& comm = {},
            bool has_welds = false);

  /// Ghosts do not count.
  [[nodiscard]] Index size() const { return size_; }
  /// Whether any spin can change.
  [[nodiscard]] bool turns() const { return !torque.empty(); }
  [[nodiscard]] bool owns(Index number) const { return slot[number] < size_; }
  [[nodiscard]] bool is_vacant(Index at) const { return slot[body[at]] == none; }
  [[nodiscard]] Index class_of(Index at) const { return contact_class.empty() ? 0 : contact_class[at]; }
  [[nodiscard]] Vec spin_of(Index at) const { return spin.empty() ? Vec{} : spin[at].velocity; }
  [[nodiscard]] double angle_of(Index at) const { return attitude.empty() ? 0 : attitude[at].angle; }
  [[nodiscard]] BodyRecord record_of(Index at) const {
    return {body[at], place[at].position, motion[at].velocity, spin_of(at), angle_of(at)};
  }
  void set_angle(Index at, double angle) {
    attitude[at].angle = angle;
    if (has_shapes) attitude[at].turn = turn_by(angle);
  }
  /// Each doubling of size makes a class.
  [[nodiscard]] Index size_class_for(double radius) const {
    return radius >= 2 * smallest_radius ? std::ilogb(radius / smallest_radius) : 0;
  }
  [[nodiscard]] Index size_class_of(Index at) const { return size_class_for(place[at].radius); }

  /// Adds to the force or the torque on a slot, exactly.
  [[gnu::always_inline]] void add_force(Index at, const Force& term) { add(term, grids.force_rounder, force, at, 0); }
  [[gnu::always_inline]] void add_torque(Index at, const Force& term) {
    add(term, grids.torque_rounder, torque, at, 1);
  }
  [[nodiscard]] std::span<Force> finer_of(Index at) { return {finer.data() + at * finer_per_slot(), finer_per_slot()}; }
  /// Once nothing more is to be added exactly, this gathers the folds of some slots into `force` and `torque`.
  void join_folds(Index first, Index end);

  void make_room(std::size_t slots);
  /// Gives a body the next slot, and returns that.
  Index add(const World& world, const BodyRecord& newcomer);
  void put(Index at, const World& world, const BodyRecord& record);
  /// Makes a ghost's slot a spare one.
  void clear(Index at);
  /// Leaves a slot vacant until `close_gaps`.
  void vacate(Index at);
  void close_gaps(const ThreadTeam& team);

  /// Moves the content of slot `from[k]` to slot k.
  void reorder(const std::vector<Index>& from, const ThreadTeam& team);

  /// The positions, velocities, spins and angles by body. What the frame says of absent bodies is left as it is.
  void copy_to(Frame& frame) const;
  void exchange_with(Frame& frame);
  void exchange(Index at, Frame& frame, Index row);

 private:
  [[nodiscard]] std::size_t finer_per_slot() const { return 2 * std::size_t{grids.folds - 1}; }

  [[gnu::always_inline]] void add(Force term, double rounder, LargeVector<Force>& first_fold, Index at, std::size_t k) {
    const auto add_fold = [&](Force& sum) __attribute__((always_inline)) {
      sum = sum + take_fold(term, {{rounder, rounder, rounder}, rounder});
    };
    add_fold(first_fold[at]);
    for (const std::span<Force> folds = finer_of(at); k < folds.size(); k += 2) {
      rounder *= fold_ratio;
      add_fold(folds[k]);
    }
  }

  Index size_ = 0;
};

}  // namespace carom::soft
