#pragma once

#include <array>
#include <vector>

#include "hard/motion/neighbour.hpp"
#include "hard/motion/smooth_forces.hpp"
#include "hard/rows/constraint.hpp"
#include "hard/track/track.hpp"
#include "math/precise.hpp"
#include "math/vec_series.hpp"
#include "world/ledger.hpp"

namespace carom::hard {

class Trajectories;

/// Bodies that act on each other smoothly, through springs, attraction, joints or lasting contact. Their motion is
/// Taylor series in s = (t - start) / unit, or else one Step. A body under drag alone is an island of one.
struct Island {
  /// The force that a lasting contact puts on `body`, along the track and away from `other`.
  struct Support {
    Index body;
    Neighbour other;
    double direction;
    Series force;
    double blur;  ///< rounding in the force
    double wall_velocity;
  };

  struct Damper {
    double damping;
    Series rate;  ///< of stretch
  };

  /// What one of the constraints puts on its body.
  struct Reaction {
    VecSeries force;
    Series normal;
    VecSeries direction;  ///< of the normal
    Series wall_torque;   ///< on the wall, about its axis
  };

  /// A step of contact dynamics. The bodies move with the velocities of its end. Its forces are steady, so velocities
  /// are shown as changing evenly, and it can be cut short at any time. Sleep is a step without end.
  struct Step {
    struct End {
      Vec velocity;
      Vec spin;
      bool turns = false;  ///< whether its Axes are kept
    };

    double length = 0;  ///< 0 for an island of series
    std::vector<End> ends;
    double power = 0;  ///< of all forces but gravity, less what walls put in
    double work = 0;   ///< the part of that which is work: of loads, and of pushing overlaps out
    double jolt = 0;   ///< the sum of m (change of v)^2, half of which a whole step loses
    Vec smooth_force;  ///< their sum, less gravity
    Potential potential;
  };

  /// Bodies that rattle use only the very start of each series, for which this order is enough.
  static constexpr int brief_order = 10;

  Precise start;
  int order = taylor_order;
  double unit = 1;      ///< a power of two
  double lifetime = 0;  ///< `unit`, or infinity where the series are exact
  std::vector<Index> bodies;
  std::vector<Series> position;                ///< one for each axis of each body
  std::vector<VecSeries> spin;                 ///< for each body; empty if none changes
  std::vector<std::array<VecSeries, 3>> axes;  ///< likewise, since the start; zero for a body with no arms
  Step step;

  std::vector<Support> supports;        ///< on a track
  std::vector<Constraint> constraints;  ///< elsewhere
  std::vector<Reaction> reactions;      ///< one for each of those, unless it is stepped

  // What the ledger needs.
  std::vector<Damper> dampers;
  Series loss;                        ///< the power that friction takes
  Series work;                        ///< and that walls and loads put in
  std::vector<Series> outside_force;  ///< from anchors, fixed bodies and loads, by axis; empty if there are none
  VecSeries outside_moment;           ///< of those, of walls and of constraints with them, about the origin
  std::vector<Series> virial;         ///< terms of sum r . F, in a periodic box

  /// When the series must be made again, after `start`; and on a track the bodies whose lasting contact must be looked
  /// at then.
  double next_change = 0;
  std::vector<Index> released;

  [[nodiscard]] bool is_stepped() const { return step.length > 0; }
  /// Whether its paths hold at any unit of time, and are not series that have been cut off.
  [[nodiscard]] bool is_polynomial() const { return is_stepped() || lifetime == infinity; }
  /// The force of a constraint on its body, and its part along the normal.
  [[nodiscard]] std::pair<Vec, double> force_of(std::size_t constraint, const Precise& time) const;

  [[nodiscard]] int force_terms() const { return order - 1; }

  /// Whether the series that follow these, which were used until `time`, should be brief.
  [[nodiscard]] bool is_rattling(const Precise& time) const {
    const double used = (time - start) / unit;
    return !is_stepped() && lifetime < infinity && used < (order == brief_order ? 0.99 : 1.0 / 64);
  }

  /// Books what the island's forces have done from `start` to `time`.
  void book(const Trajectories& trajectories, const Precise& time, Ledger& ledger) const;

  /// Sets `next_change` and `released`: a contact on a track lasts until its force would pull. Something else changes
  /// after `delay`.
  void find_next_change(double delay);

 private:
  void book_moments(const Trajectories& trajectories, double s, Ledger& ledger) const;
  void book_step(const Trajectories& trajectories, const Precise& time, Ledger& ledger) const;
};

/// The islands in use. They are the connected parts of a graph whose edges are springs, attraction and lasting
/// contacts.
class Islands {
 public:
  [[nodiscard]] Island& operator[](Index island) { return islands_[island]; }
  [[nodiscard]] const Island& operator[](Index island) const { return islands_[island]; }

  /// Begins one with no bodies, and returns its number.
  Index open(const Precise& start, int order);
  void close(Index island) { spare_.push_back(island); }

  /// Fills an island with `seed` and all that is tied to it, of the bodies for which `is_free(body)`. Calls
  /// `claim(body, slot)` for each, and `for_each_tied(body, visit)` for what joints and constraints tie to it. Bodies
  /// in lasting contact go in together, from left to right.
  template <class Free, class Claim, class Tied>
  void gather(Index island, Index seed, const World& world, const SmoothForces& forces, const Track& track,
              const Free& is_free, const Claim& claim, const Tied& for_each_tied) {
    std::vector<Index>& bodies = islands_[island].bodies;
    const auto held_by = [&](Index body, int side) {
      const bool is_held = !track.empty() && track[body].held[side] && track[body].neighbour[side].moves(world);
      return is_held ? track[body].neighbour[side].index() : none;
    };
    const auto enlist = [&](Index body) {
      if (body == none || !is_free(body)) return;
      while (held_by(body, left) != none) body = held_by(body, left);
      for (; body != none; body = held_by(body, right)) {
        claim(body, static_cast<Index>(bodies.size()));
        bodies.push_back(body);
      }
    };
    enlist(seed);
    for (Index body = 0; world.attraction > 0 && body < world.size(); ++body) enlist(body);
    for (std::size_t next = 0; next < bodies.size();) {
      const Index body = bodies[next++];
      for_each_tied(body, enlist);
      for (const Index spring : forces.springs_of(body)) {
        enlist(world.springs[spring].from);
        enlist(world.springs[spring].to);
      }
    }
  }

 private:
  std::vector<Island> islands_;
  std::vector<Index> spare_;  ///< which keep their memory for the next
};

}  // namespace carom::hard
