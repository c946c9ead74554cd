#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hard/island.hpp"
#include "hard/track.hpp"
#include "math/elementary.hpp"
#include "world/large_vector.hpp"

namespace carom::hard {

/// Where a body was, and how it moved, when its path last changed.
struct alignas(64) Flight {
  Vec position;
  Vec velocity;
  Precise since;
};

/// A body seen at some moment.
struct Sighting {
  Vec position;
  Vec velocity;
};

/// The smooth force on a body.
struct Load {
  Vec force;
  double blur = 0;  ///< how much of it may be rounding
};

class Expansion;

/// Every body's path: a parabola in free flight, or a Taylor series in an island. A body is touched only when
/// something happens to it. To change paths, `halt` the bodies, edit their flights, and `launch`.
class Paths {
 public:
  Paths(std::shared_ptr<const World> world, const Frame& frame, const Precise& now);

  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] Track& track() { return track_; }
  [[nodiscard]] const Track& track() const { return track_; }

  [[nodiscard]] double radius(Index body) const { return traits_[body].radius; }
  [[nodiscard]] bool is_fixed(Index body) const { return traits_[body].island == fixed; }
  /// Null in free flight.
  [[nodiscard]] const Island* island_of(Index body) const {
    return traits_[body].island < halted ? &islands_[traits_[body].island] : nullptr;
  }
  [[nodiscard]] const Precise& since(Index body) const { return flights_[body].since; }
  /// Changes whenever the body's path does.
  [[nodiscard]] Index version(Index body) const { return traits_[body].version; }

  [[nodiscard]] Sighting sight(Index body, const Precise& time) const {
    if (traits_[body].island != in_flight) return sight_otherwise(body, time);
    const Flight& flight = flights_[body];
    const double t = time - flight.since;
    const Vec gained = t * world_->gravity;
    return {flight.position + t * (flight.velocity + 0.5 * gained), flight.velocity + gained};
  }

  /// How much of a sighted position may be rounding. Things that are no farther apart than this touch.
  [[nodiscard]] double blur(Index body, const Vec& position) const {
    return 8 * epsilon *
           (std::max(largest_component(flights_[body].position), largest_component(position)) + radius(body));
  }

  /// One coordinate as a polynomial in (t - from) / unit.
  [[nodiscard]] Series coordinate(Index body, int axis, const Precise& from, double unit) const;

  [[nodiscard]] Vec spring_span(Index spring, const Precise& time) const;
  [[nodiscard]] Load load_on(Index body, const Precise& time) const;
  [[nodiscard]] bool has_smooth_forces() const { return has_smooth_forces_; }

  /// Brings a body, and its island if it has one, to `time` and books what happened on the way.
  void halt(Index body, const Precise& time, Ledger& ledger);
  [[nodiscard]] Flight& flight(Index body) { return flights_[body]; }
  /// Moves a halted body by whole periods into the box.
  void wrap(Index body, Ledger& ledger);
  /// Gives every halted body a new path. Returns those bodies, in a list that lasts until the next launch.
  const std::vector<Index>& launch(const Precise& time, Expansion& expansion);

  /// Books what `halt` would for every body, without halting any.
  void book_all(const Precise& time, Ledger& ledger) const;

  /// The springs that act on a body.
  [[nodiscard]] std::span<const Index> springs_of(Index body) const {
    if (body >= springs_of_.size()) return {};
    return springs_of_[body];
  }
  /// A body's place in its island's list.
  [[nodiscard]] Index slot_of(Index body) const { return traits_[body].slot; }

 private:
  // Values of Traits::island that are not islands.
  static constexpr Index fixed = none;
  static constexpr Index in_flight = none - 1;
  static constexpr Index halted = none - 2;

  struct Traits {
    double radius = 0;
    Index island = halted;
    Index slot = 0;
    Index version = 0;
    bool rattling = false;
  };

  [[nodiscard]] Sighting sight_otherwise(Index body, const Precise& time) const;
  [[nodiscard]] bool needs_island(Index body) const;
  void book_flight(Index body, const Precise& time, Ledger& ledger) const;
  void stop(Index body, const Precise& time);
  void enlist(Index body, Index island);
  void gather(Index seed, Index island);

  std::shared_ptr<const World> world_;
  bool has_smooth_forces_;
  bool has_pressure_;
  Index end_of_tethered_ = 0;  ///< no body from here on has a spring, even an idle one
  Track track_;
  LargeVector<Flight> flights_;
  LargeVector<Traits> traits_;
  std::vector<Island> islands_;
  std::vector<Index> spare_islands_;
  std::vector<Index> halted_;
  std::vector<Index> launched_;
  std::vector<std::vector<Index>> springs_of_;  ///< it ends after the last body that has a spring
  std::vector<Vec> spring_periods_;             ///< a span, less the difference of its ends
};

}  // namespace carom::hard
