#pragma once

#include <cstdint>
#include <vector>

#include "soft/team.hpp"
#include "world/large_vector.hpp"
#include "world/world.hpp"

namespace carom::soft {

/// The most lanes of any kernel, and so the most items that one touches past the last that counts.
constexpr std::size_t kernel_padding = most_lanes;

// Kernels load these records whole, so each is four doubles.

struct alignas(32) Place {
  Vec position;
  double radius = 0;  ///< NaN in a slot whose body has left, so that it touches nothing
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
};

/// Two slots that may touch, i < j. For a contact with a wall, j is the wall.
struct Pair {
  Index i;
  Index j;

  friend bool operator<(const Pair& a, const Pair& b) { return a.i < b.i || (a.i == b.i && a.j < b.j); }
};

/// The bodies that are here, in slots that are sorted by place so that neighbours are near each other in memory too.
struct Particles {
  // These have room for every body of the world, and end in spare slots, which never move.
  LargeVector<Place> place;
  LargeVector<Motion> motion;
  LargeVector<Force> force;                 ///< zero between steps
  LargeVector<Motion> spin;                 ///< empty if nothing can spin
  LargeVector<Force> torque;                ///< empty if no spin can change
  std::vector<std::uint8_t> contact_class;  ///< empty if there is only one

  std::vector<Index> body;            ///< the body in each slot
  std::vector<Index> slot;            ///< the slot of each body, or `none`
  double smallest_radius = infinity;  ///< of all the world's bodies

  Particles(const World& world, const Frame& frame);

  [[nodiscard]] Index size() const { return static_cast<Index>(body.size()); }
  [[nodiscard]] bool is_vacant(Index at) const { return slot[body[at]] == none; }
  [[nodiscard]] Index class_of(Index at) const { return contact_class.empty() ? 0 : contact_class[at]; }
  [[nodiscard]] Vec spin_of(Index at) const { return spin.empty() ? Vec{} : spin[at].velocity; }

  /// Gives a body the next slot.
  void add(const World& world, Index newcomer, const Vec& position, const Vec& velocity, const Vec& its_spin);
  /// Leaves a slot vacant until `close_gaps`.
  void vacate(Index at);
  void close_gaps(const Team& team);

  /// Moves the content of slot `from[k]` to slot k.
  void reorder(const std::vector<Index>& from, const Team& team);

  /// The positions, velocities and spins by body. What the frame says of absent bodies is left as it is.
  void copy_to(Frame& frame) const;
  void exchange_with(Frame& frame);
};

}  // namespace carom::soft
