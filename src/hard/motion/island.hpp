#pragma once

#include <array>
#include <vector>

#include "hard/motion/neighbour.hpp"
#include "hard/motion/smooth_forces.hpp"
#include "hard/rest/reaction_series.hpp"
#include "hard/track/track.hpp"
#include "math/polynomial.hpp"
#include "math/precise.hpp"
#include "world/ledger.hpp"

namespace carom::hard {

class Trajectories;

/// Bodies that act on each other smoothly, through springs, attraction or lasting contact, with their paths as Taylor
/// series in s = (t - start) / unit. A body under drag alone is an island of one.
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

  /// Bodies that rattle use only the very start of each series, for which this order is enough.
  static constexpr int brief_order = 10;

  Precise start;
  int order = taylor_order;
  double unit = 1;      ///< a power of two
  double lifetime = 0;  ///< `unit`, or infinity where the series are exact
  std::vector<Index> bodies;
  std::vector<Series> position;           ///< one for each axis of each body
  std::vector<Support> supports;          ///< on a track
  std::vector<ReactionSeries> reactions;  ///< elsewhere

  // What the ledger needs.
  std::vector<Damper> dampers;
  std::vector<Series> outside_force;  ///< from anchors and fixed bodies, by axis; empty if there are none
  std::vector<Series> virial;         ///< terms of sum r . F, in a periodic box

  /// When the series must be made again, after `start`; and the bodies whose lasting contact must be looked at then.
  double next_change = 0;
  std::vector<Index> released;

  [[nodiscard]] int force_terms() const { return order - 1; }

  /// Whether the series that follow these, which were used until `time`, should be brief.
  [[nodiscard]] bool is_rattling(const Precise& time) const {
    const double used = (time - start) / unit;
    return lifetime < infinity && used < (order == brief_order ? 0.99 : 1.0 / 64);
  }

  /// Books what the island's forces have done from `start` to `time`.
  void book(const Trajectories& trajectories, const Precise& time, Ledger& ledger) const;

  /// Sets `next_change` and `released`: a contact lasts until its force would pull, or its friction changes mode.
  void find_next_change();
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
  /// `claim(body, slot)` for each. Bodies in lasting contact go in together, from left to right.
  template <class Free, class Claim>
  void gather(Index island, Index seed, const World& world, const SmoothForces& forces, const Track& track,
              const Free& is_free, const Claim& claim) {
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
      for (const Index spring : forces.springs_of(bodies[next++])) {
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
