#pragma once

#include <optional>
#include <vector>

#include "hard/impact/friction.hpp"
#include "hard/impact/impact_log.hpp"
#include "hard/impact/impulses.hpp"
#include "hard/rest/active_set.hpp"
#include "hard/rest/guard.hpp"
#include "hard/search/shells.hpp"

namespace carom::hard {

/// Settles an instant in two or three dimensions, for the bodies that are linked by touch: first their impacts, then
/// which of them rest on walls, then the guard, which keeps time moving where they would rest on anything else.
class MultiImpactSolver {
 public:
  /// Halts the bodies around `body` and leaves them ready to launch. `hit`, if it exists, counts as touching `body`.
  void settle(Trajectories& trajectories, const Shells& shells, Guard& guard, ImpactLog& log, Index body, Neighbour hit,
              const Precise& now);

 private:
  /// The two sides of a contact, and the restitution that it has in this instant.
  struct Link {
    Index a;
    Index b;
    double restitution = 1;
  };

  /// What a row of the problem in hand stands for.
  struct Asked {
    std::size_t contact;
    double parting_speed;  ///< before the impulses
  };

  void gather(const Trajectories& trajectories, const Shells& shells, Index body, Neighbour hit, const Precise& now);
  void link_bodies(const Trajectories& trajectories, const Precise& now);
  [[nodiscard]] Vec relative_velocity(std::size_t contact) const {
    return solver_bodies_[links_[contact].a].velocity - solver_bodies_[links_[contact].b].velocity;
  }
  [[nodiscard]] double parting_speed(std::size_t contact) const {
    return dot(contacts_[contact].normal, relative_velocity(contact));
  }
  [[nodiscard]] bool has_flat_walls_alone() const;

  template <class Wanted>
  void ask(const Wanted& wanted);
  bool try_to_solve(const Trajectories& trajectories);
  void solve(const Trajectories& trajectories, const Precise& now);
  void push_rows();
  double transmit_rows(const Trajectories& trajectories, ImpactLog& log);
  [[nodiscard]] double fastest_speed() const;

  bool choose_restitutions(const Trajectories& trajectories, Guard& guard, const Precise& now);
  double leverage(const World& world, double noise);
  void add_friction(const Trajectories& trajectories);
  void bounce(const Trajectories& trajectories, ImpactLog& log, bool with_friction, const Precise& now);
  void stop_closing(const Trajectories& trajectories, ImpactLog& log, bool touching_alone, const Precise& now);
  void collide(const Trajectories& trajectories, Guard& guard, ImpactLog& log, const Precise& now);
  void land(Trajectories& trajectories, ImpactLog& log, const Precise& now);
  bool ask_for_lift(double share);
  double choose_least_speeds(const Trajectories& trajectories, const Precise& now);
  void unseat_sliding(Trajectories& trajectories);
  bool lift(Trajectories& trajectories, ImpactLog& log, const Precise& now);

  std::vector<Index> member_;  ///< for each body of the world, its place in `bodies_`, or `none`
  std::vector<Index> bodies_;
  std::vector<Contact> contacts_;          ///< those of each member follow each other
  std::vector<Link> links_;                ///< one for each contact
  std::vector<SolverBody> solver_bodies_;  ///< the members, then the walls and fixed bodies
  std::vector<SolverBody> before_;         ///< the impulses in hand
  std::vector<double> inverse_mass_;

  ImpulseSolver solver_;
  std::vector<ImpulseSolver::Row> rows_;
  std::vector<ImpulseSolver::Row> posed_;  ///< the rows before they were solved
  std::vector<Asked> asked_;
  std::vector<ContactImpulse> dealt_;  ///< one for each row
  std::vector<double> least_;          ///< the parting speed that the guard wants of each contact
  FrictionSolver friction_;
  std::vector<FrictionSolver::Row> rubs_;
  ActiveSetSolver active_set_;
};

/// Poses a problem: `wanted` gives the rise in parting speed that a contact needs, or nothing to leave it out.
template <class Wanted>
void MultiImpactSolver::ask(const Wanted& wanted) {
  rows_.clear();
  asked_.clear();
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    const std::optional<double> rise = wanted(i);
    if (!rise) continue;
    rows_.push_back({links_[i].a, links_[i].b, contacts_[i].normal, *rise});
    asked_.push_back({i, parting_speed(i)});
  }
}

}  // namespace carom::hard
