#pragma once

#include <vector>

#include "hard/impact/multi_impact.hpp"
#include "hard/rest/active_set.hpp"
#include "hard/rest/haste.hpp"
#include "hard/search/shells.hpp"

namespace carom::hard {

/// All that an instant changes.
struct Instant {
  Trajectories& trajectories;
  Shells& shells;
  Haste& haste;
  ImpactLog& log;
  Precise now;
};

/// Settles an instant off a track, for the bodies that are linked by touch or by joints: first their impacts, then
/// which of their contacts last. Where that cannot be done exactly, it leaves them to contact dynamics.
class Settler {
 public:
  /// Halts the bodies around `body` and leaves them ready to launch. `hit`, if it exists, counts as touching `body`.
  void settle(const Instant& at, Index body, Neighbour hit);

 private:
  void add_contact(const Instant& at, const Contact& contact);
  void add_held(const Trajectories& trajectories);
  bool gather(const Instant& at, Index body, Neighbour hit);
  void find_least_speeds(const Instant& at);
  bool is_too_hasty(const Instant& at);
  [[nodiscard]] bool is_pile(const Instant& at) const;
  void leave_to_steps(const Instant& at);
  void count_stuck(const Instant& at, const Contact& contact, double loss);

  Assembly assembly_;
  std::vector<SolverBody> before_;  ///< the sides before the impacts, if any have stuck
  std::vector<Contact> contacts_;
  std::vector<Contact> stuck_;
  std::vector<double> least_speeds_;
  MultiImpactSolver impacts_;
  ActiveSetSolver active_set_;
};

}  // namespace carom::hard
