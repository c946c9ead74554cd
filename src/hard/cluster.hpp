#pragma once

#include <vector>

#include "hard/books.hpp"
#include "hard/contact.hpp"
#include "hard/guard.hpp"
#include "hard/impulses.hpp"
#include "hard/shells.hpp"

namespace carom::hard {

/// Settles an instant in two or three dimensions, for the bodies that are linked by touch: first their impacts, then
/// the guard, which keeps time moving where bodies would come to rest on each other.
class Cluster {
 public:
  explicit Cluster(const World& world);

  /// Halts the bodies around `body` and leaves them ready to launch. `hit`, if it exists, counts as touching `body`.
  void settle(Paths& paths, const Shells& shells, Books& books, Index body, Neighbour hit, const Precise& now);

 private:
  /// What a row of the problem in hand stands for.
  struct Asked {
    const Contact* contact;
    double parting_speed;  ///< before the impulses
  };

  void gather(const Paths& paths, const Shells& shells, Index body, Neighbour hit, const Precise& now);
  [[nodiscard]] Index member_of(Neighbour other) const { return other.is_wall() ? none : member_[other.index()]; }
  [[nodiscard]] Vec relative_velocity(const Contact& contact) const;
  [[nodiscard]] double parting_speed(const Contact& contact) const {
    return dot(contact.normal, relative_velocity(contact));
  }

  template <class Wanted>
  void ask(const Wanted& wanted);
  void push(const Paths& paths, const Precise& now);
  double push_all(const Paths& paths, Books& books, const Precise& now);

  double choose_restitution(const Paths& paths, Books& books, const Precise& now);
  bool is_wedged(const World& world, double noise);
  void collide(const Paths& paths, Books& books, const Precise& now);
  void lift(const Paths& paths, Books& books, const Precise& now);

  Guard guard_;
  std::vector<Index> member_;  ///< for each body of the world, its place in the lists below, or `none`
  std::vector<Index> bodies_;
  std::vector<Vec> velocity_;
  std::vector<double> inverse_mass_;
  std::vector<Contact> contacts_;

  ImpulseSolver solver_;
  std::vector<ImpulseSolver::Row> rows_;
  std::vector<Asked> asked_;
};

}  // namespace carom::hard
