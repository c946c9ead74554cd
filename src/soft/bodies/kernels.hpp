#pragma once

#include <array>
#include <span>
#include <string>

#include "math/orderless_sum.hpp"
#include "soft/bodies/fetcher.hpp"
#include "soft/neighbours/block.hpp"

// The loops that a large scene spends its time in. Each is written once, with Highway, and runs on the widest vectors
// that the machine has. They use lane-wise + - * / sqrt and exact sums alone, so every width gives the same bits.

namespace carom::soft {

/// The periodic sides, ready for folding.
struct Periods {
  Vec length;
  Vec inverse;
  double nearest_for_sure = infinity;  ///< a squared distance within which no other image is nearer
  bool has_volume;                     ///< every side is periodic
  double shift;
  bool slide = false;  ///< the images move, in the step in hand
  Flow flow;
  Flow swept;  ///< see BoxStep

  explicit Periods(const Box& box)
      : length(box.period), has_volume(box.periodic_volume() > 0), shift(box.shift), flow(box.flow) {
    for (int axis = 0; axis < 3; ++axis) {
      if (length[axis] == 0) continue;
      inverse[axis] = 1 / length[axis];
      nearest_for_sure = std::min(nearest_for_sure, squared(0.49 * length[axis]));
    }
  }
};

/// The bodies, as a kernel sees them.
struct Space {
  const Place* place;
  const Motion* motion;
  const Motion* spin;
  const std::uint8_t* contact_class;
  Periods periods;

  Space(const Particles& particles, const Box& box)
      : place(particles.place.data()),
        motion(particles.motion.data()),
        spin(particles.spin.data()),
        contact_class(particles.contact_class.data()),
        periods(box) {}
};

/// Sizes a kernel's output.
template <class Item>
[[gnu::always_inline]] inline void make_room(std::vector<Item>& buffer, std::size_t count) {
  if (buffer.size() < count + kernel_padding) buffer.resize(count + count / 2 + kernel_padding);
}

/// Writes out the pairs of the block that begins at slot `first`.
void unpack(const PackedPairs& packed, Index first, Pair* pairs);

/// The pairs of slot i with each of a range of slots.
struct PairRun {
  static constexpr std::size_t excess = 12;

  Index i;
  Index first;
  Index end;
};

/// Writes out their pairs, and up to `PairRun::excess` more.
void unpack(std::span<const PairRun> runs, Pair* pairs);

/// Copies the pairs whose gap is less than `margin` to `kept`, in order. Returns how many.
std::size_t select_pairs(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept);
/// The same, less those that touch.
std::size_t select_pairs_apart(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept);

/// Lists the numbers of the pairs that touch, in order. Returns how many. It is quickest when they are few.
std::size_t find_touching(const Space& space, std::span<const Pair> pairs, Index* found, Fetcher& fetcher);

/// What a step does to every body alike. The kernel reads it like the bodies' own records, so each entry is a record
/// over and over, whose fourth number leaves the body's as it is.
struct MoveRule {
  struct alignas(8 * most_lanes) Repeated {
    std::array<double, most_lanes> lane{};

    Repeated() = default;
    Repeated(const Vec& vector, double fourth);
  };

  const World* world;
  double last_step;
  double step;
  Repeated fall;
  Repeated drift;
  Repeated drag_behind;
  Repeated drag_ahead;
  Repeated wraps_below;
  Repeated wraps_above;

  MoveRule(const World& its_world, double its_last_step, double its_step);
};

/// A range of slots. It must end at a multiple of `kernel_padding` or at the last body, which spare slots follow.
struct Bodies {
  Place* place;
  Motion* motion;
  Force* force;
  std::size_t count;
};

/// Velocity Verlet with its two half kicks joined: v += (F / m + g) (last_step + step) / 2, then x += v step. Drag acts
/// on the velocity before the kick for the half step behind, and on that after it for the half step ahead, so its
/// impulse is exactly -drag x the displacement. Wraps positions, clears forces, and returns the top speed squared.
/// Adds the m v^2 from before the kick to `twice_kinetic`, unless that is null.
double kick_and_drift(const MoveRule& rule, const Bodies& bodies, OrderlessVec& wrapped_moment,
                      OrderlessSum* twice_kinetic, Fetcher& fetcher);

/// spin += torque / inertia x `kick`, for a range like that of Bodies. Clears torques, and returns the top spin
/// squared.
double kick_spins(std::span<Motion> spins, Force* torques, double kick, Fetcher& fetcher);

struct MotionTally {
  OrderlessSum twice_kinetic;
  // These are from `tally_velocities`.
  OrderlessSum momentum_size;
  OrderlessSum speed_squared;
  OrderlessVec velocity;
};

/// For a range like that of Bodies.
void tally_twice_kinetic(std::span<const Motion> motions, OrderlessSum& twice_kinetic);
void tally_velocities(std::span<const Motion> motions, MotionTally& tally);

/// Adds up x cross v of those that are not fixed.
void tally_swirl(const Bodies& bodies, OrderlessVec& swirl);

/// The name of the instruction set in use, such as "AVX2".
std::string instruction_set();

}  // namespace carom::soft
