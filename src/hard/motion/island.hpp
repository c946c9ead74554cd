#pragma once

#include <array>
#include <vector>

#include "hard/motion/neighbour.hpp"
#include "hard/rest/reaction_series.hpp"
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

}  // namespace carom::hard
