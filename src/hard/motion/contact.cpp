#include "hard/motion/contact.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

/// A quick test that passes whatever `measure` would find touching.
bool may_touch(const Trajectories& trajectories, Index body, const Vec& position, Neighbour other,
               const Precise& time) {
  if (other.is_wall()) return true;
  const Vec apart =
      position - trajectories.kinematics(other.index(), time).position - other.shift(trajectories.world().box);
  return squared(apart) < 1.001 * squared(trajectories.radius(body) + trajectories.radius(other.index()));
}

/// Whether the contact `b` with a wall adds nothing to `a`, since it is with the same point or one that `a` hides.
bool covers(const Trajectories& trajectories, const Contact& a, const Contact& b) {
  if (!a.other.is_wall() || !b.other.is_wall()) return false;
  const Surfaces& surfaces = trajectories.surfaces();
  const Surface& first = surfaces[a.other.index()];
  const Surface& second = surfaces[b.other.index()];
  const double speed = largest_component(first.velocity) + largest_component(second.velocity);
  const double tilt = surfaces.tilt(a.other.index()) + surfaces.tilt(b.other.index());
  if (std::abs(dot(a.normal, first.velocity - second.velocity)) > tilt * speed) return false;  // one is overtaking
  if (first.form == Primitive::tube || second.form == Primitive::tube) {
    if (first.form != second.form || first.radius != second.radius) return false;  // they curve apart
    if (norm(cross(first.normal, second.normal)) > tilt) return false;
  }

  // Two ways to one point differ by at most the angle at which a gap shows: the body curves away from it by `sag`.
  const double blur = a.blur + b.blur;
  const double turn_squared = squared(a.normal - b.normal);
  const double sag = trajectories.radius(a.body) * turn_squared / 2;
  const double protrusion = a.gap - b.gap + sag;  // of b's point, from the face that a is with
  if (a.is_flat() && !b.is_flat()) return protrusion <= 2 * blur || sag <= blur;
  if (a.is_flat() != b.is_flat() || first.wall < second.wall) return false;
  return std::abs(a.gap - b.gap) <= 2 * blur && (a.is_flat() ? turn_squared <= squared(tilt) : sag <= blur);
}

}  // namespace

void find_contacts(const Trajectories& trajectories, Index body, std::span<const Neighbour> neighbours, Neighbour hit,
                   const Precise& time, std::vector<Contact>& contacts) {
  const auto first = static_cast<std::ptrdiff_t>(contacts.size());
  const Vec position = trajectories.kinematics(body, time).position;
  const RestingContact* rest = trajectories.rest_of(body);
  for (const Neighbour other : neighbours) {
    if (!other.exists() || !(other == hit || may_touch(trajectories, body, position, other, time))) continue;
    Contact contact = measure(trajectories, body, position, other, time);
    const bool rests_on_it = rest != nullptr && other.is_wall() && rest->stands_on(other.index());
    contact.touching = contact.touching || other == hit || rests_on_it;
    if (!contact.touching && contact.gap > lowest_bounce(trajectories, contact)) continue;

    const auto cover = std::find_if(contacts.begin() + first, contacts.end(),
                                    [&](const Contact& earlier) { return covers(trajectories, earlier, contact); });
    if (cover != contacts.end()) {
      cover->touching = cover->touching || contact.touching;
      continue;
    }
    const auto gives_way = [&](const Contact& earlier) {
      if (!covers(trajectories, contact, earlier)) return false;
      contact.touching = contact.touching || earlier.touching;
      return true;
    };
    contacts.erase(std::remove_if(contacts.begin() + first, contacts.end(), gives_way), contacts.end());
    contacts.push_back(contact);
  }
}

}  // namespace carom::hard
