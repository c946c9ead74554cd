#include "hard/cluster.hpp"

#include <fmt/core.h>

#include <optional>

#include "carom/error.hpp"

namespace carom::hard {

Cluster::Cluster(const World& world) : guard_(world), member_(world.dimensions > 1 ? world.size() : 0, none) {}

void Cluster::gather(const Paths& paths, const Shells& shells, Index body, Neighbour hit, const Precise& now) {
  bodies_.assign(1, body);
  member_[body] = 0;
  contacts_.clear();
  for (Index member = 0; member < bodies_.size(); ++member) {
    const Index at = bodies_[member];
    const Vec position = paths.sight(at, now).position;
    for (const Neighbour other : shells.neighbours_of(at)) {
      const bool was_hit = member == 0 && other == hit;
      if (member_of(other) < member || !(was_hit || may_touch(paths, at, position, other, now))) continue;
      Contact contact = measure(paths, at, position, other, now);
      contact.touching = contact.touching || was_hit;
      if (!contact.touching && contact.gap > lowest_bounce(paths, contact)) continue;
      contacts_.push_back(contact);
      if (other.moves(paths.world()) && member_of(other) == none) {
        member_[other.index()] = static_cast<Index>(bodies_.size());
        bodies_.push_back(other.index());
      }
    }
  }
}

Vec Cluster::relative_velocity(const Contact& contact) const {
  const Index other = member_of(contact.other);
  const Vec& velocity = velocity_[member_[contact.body]];
  return other == none ? velocity : velocity - velocity_[other];
}

/// Poses a problem: `wanted` gives the rise in parting speed that a contact needs, or nothing to leave it out.
template <class Wanted>
void Cluster::ask(const Wanted& wanted) {
  rows_.clear();
  asked_.clear();
  for (const Contact& contact : contacts_) {
    const std::optional<double> rise = wanted(contact);
    if (!rise) continue;
    rows_.push_back({member_[contact.body], member_of(contact.other), contact.normal, *rise});
    asked_.push_back({&contact, parting_speed(contact)});
  }
}

/// Solves the problem, and gives the bodies its impulses: v' = v + J n / m, equal and opposite.
void Cluster::push(const Paths& paths, const Precise& now) {
  if (!solver_.solve(rows_, inverse_mass_)) {
    throw RunError(
        fmt::format("at time {} {} is wedged with no room to bounce, which hard contacts cannot resolve. "
                    "Leave it some room, or set run.contacts = \"soft\".",
                    now.value(), paths.world().names.of(bodies_[0])));
  }
  for (const ImpulseSolver::Row& row : rows_) {
    velocity_[row.body] += row.impulse * inverse_mass_[row.body] * row.normal;
    if (row.other != none) velocity_[row.other] -= row.impulse * inverse_mass_[row.other] * row.normal;
  }
}

/// The same for a problem that holds every contact and is no collision. Returns the work done, sum J (u + u') / 2.
double Cluster::push_all(const Paths& paths, Books& books, const Precise& now) {
  push(paths, now);
  double work = 0;
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    work += rows_[i].impulse * (asked_[i].parting_speed + parting_speed(contacts_[i])) / 2;
    books.transmit(paths.world(), contacts_[i], rows_[i].impulse);
  }
  return work;
}

/// Whether some contact that closes faster than `noise` could only open by closing another, so that a bounce would
/// rattle for ever. That takes a chain from wall to wall, or round the box.
bool Cluster::is_wedged(const World& world, double noise) {
  const auto is_anchored = [&](const Contact& contact) { return !contact.other.moves(world); };
  if (contacts_.size() < 2 ||
      !(world.box.any_periodic() || std::any_of(contacts_.begin(), contacts_.end(), is_anchored))) {
    return false;
  }
  ask([&](const Contact& contact) {
    return std::optional(contact.touching && -parting_speed(contact) > noise ? 1.0 : 0.0);
  });
  return !solver_.solve(rows_, inverse_mass_);
}

double Cluster::choose_restitution(const Paths& paths, Books& books, const Precise& now) {
  const double restitution = paths.world().restitution;
  bool too_quick = false;
  for (const Contact& contact : contacts_) {
    if (restitution == 1 || !contact.touching || parting_speed(contact) >= 0) continue;
    too_quick |= guard_.finds_too_quick(paths, contact, -parting_speed(contact), now);
  }
  if (too_quick) ++books.guarded;
  return too_quick ? 1 : restitution;
}

/// Newton's law of restitution, u' = -e u, on all approaching contacts together, and again until none approaches.
void Cluster::collide(const Paths& paths, Books& books, const Precise& now) {
  const World& world = paths.world();
  const double restitution = choose_restitution(paths, books, now);
  double fastest = 0;
  for (const Vec& velocity : velocity_) fastest = std::max(fastest, largest_component(velocity));
  const auto size = static_cast<double>(contacts_.size());
  const double elastic_limit = 1e6 / size + 4 * size;
  const double rounds = most_rounds(restitution, elastic_limit);
  bool wedged = false;
  for (std::uint64_t round = 0;; ++round) {
    // The test is dear, so it comes at rounds 0, 1, 2, 4, 8, ...
    wedged = (round & (round - 1)) == 0 && is_wedged(paths.world(), still * fastest);
    if (wedged) break;
    ask([&](const Contact& contact) -> std::optional<double> {
      const double speed = -parting_speed(contact);
      if (!contact.touching || speed <= still * fastest) return std::nullopt;
      return (1 + restitution) * speed;
    });
    if (rows_.empty()) return;
    if (static_cast<double>(round) >= rounds) break;

    const std::vector<Vec> before = books.recording ? velocity_ : std::vector<Vec>();
    push(paths, now);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const ImpulseSolver::Row& row = rows_[i];
      if (row.impulse == 0) continue;
      books.collide(world, *asked_[i].contact, row.impulse, now, [&] {
        const auto of_other = [&](const std::vector<Vec>& list) { return row.other == none ? Vec{} : list[row.other]; };
        return Books::Outcome{row.impulse,         restitution,      before[row.body],
                              velocity_[row.body], of_other(before), of_other(velocity_)};
      });
      if (restitution < 1)
        books.ledger.dissipated += (1 - restitution) * rows_[i].impulse * -asked_[i].parting_speed / 2;
    }
  }

  // The limit of the endless impacts that would follow is that nothing closes any more.
  if (wedged || (rounds == elastic_limit && world.restitution == 1)) ++books.jams;
  ask([&](const Contact& contact) { return std::optional(-parting_speed(contact)); });
  books.ledger.dissipated += -push_all(paths, books, now);
}

/// Raises every pressed contact to its least parting speed at once, with none of the others closing.
void Cluster::lift(const Paths& paths, Books& books, const Precise& now) {
  bool needed = false;
  ask([&](const Contact& contact) {
    const double least =
        contact.touching ? Guard::least_parting_speed(paths, contact, relative_velocity(contact), now) : 0;
    const double rise = least - parting_speed(contact);
    needed = needed || (least > 0 && rise > 1e-6 * least);
    return std::optional(rise);
  });
  if (!needed) return;
  books.ledger.work += push_all(paths, books, now);
  ++books.guarded;
}

void Cluster::settle(Paths& paths, const Shells& shells, Books& books, Index body, Neighbour hit, const Precise& now) {
  gather(paths, shells, body, hit, now);
  for (const Contact& contact : contacts_) books.ledger.max_overlap = std::max(books.ledger.max_overlap, -contact.gap);
  velocity_.clear();
  inverse_mass_.clear();
  for (const Index member : bodies_) {
    paths.halt(member, now, books.ledger);
    velocity_.push_back(paths.flight(member).velocity);
    inverse_mass_.push_back(1 / paths.world().mass[member]);
  }

  collide(paths, books, now);
  if (paths.has_smooth_forces()) lift(paths, books, now);

  for (const Index member : bodies_) {
    paths.flight(member).velocity = velocity_[member_[member]];
    guard_.note_impact_time(member, now);
    member_[member] = none;
  }
}

}  // namespace carom::hard
