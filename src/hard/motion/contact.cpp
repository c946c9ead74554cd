#include "hard/motion/contact.hpp"

#include <algorithm>

#include "hard/shapes/shape_contact.hpp"

namespace carom::hard {
namespace {

/// A quick test that passes whatever `measure` would find touching.
bool may_touch(const Trajectories& trajectories, Index body, const Vec& position, Neighbour other,
               const Precise& time) {
  if (other.is_wall()) {
    const Surface& wall = trajectories.surfaces()[other.index()];
    if (!wall.curve || wall.is_piston()) return true;
    return wall.closest_to(position).distance <
           1.001 * (trajectories.radius(body) + wall.curve->bulge) + lowest_share * wall.length;
  }
  const Vec apart =
      position - trajectories.kinematics(other.index(), time).position - other.shift(trajectories.world().box);
  return squared(apart) < 1.001 * squared(trajectories.radius(body) + trajectories.radius(other.index()));
}

/// Whether the contact `b` with a wall adds nothing to `a`, since it is with the same point or one that `a` hides.
bool covers(const Trajectories& trajectories, const Contact& a, const Contact& b, const Precise& time) {
  if (!a.other.is_wall() || !b.other.is_wall()) return false;
  const Surfaces& surfaces = trajectories.surfaces();
  const Surface& first = surfaces[a.other.index()];
  const Surface& second = surfaces[b.other.index()];
  const double speed = largest_component(a.wall_velocity) + largest_component(b.wall_velocity);
  const double tilt = surfaces.tilt(a.other.index()) + surfaces.tilt(b.other.index());
  if (first.wall != second.wall && std::abs(dot(a.normal, a.wall_velocity - b.wall_velocity)) > tilt * speed)
    return false;  // one is overtaking
  if (a.is_of_shape()) return lies_flush_over(trajectories, a, b, time);
  if (first.form == Primitive::tube || second.form == Primitive::tube) {
    if (first.form != second.form || first.radius != second.radius) return false;  // they curve apart
    if (norm(cross(first.normal, second.normal)) > tilt) return false;
  }

  // Two ways to one point differ by at most the angle at which a gap shows: the body curves away from it by `sag`.
  const double blur = a.blur + b.blur;
  const double turn_squared = squared(a.normal - b.normal);
  const double sag = trajectories.radius(a.body) * turn_squared / 2;
  const double protrusion = a.gap - b.gap + sag;  // of b's point, from the face that a is with
  const bool is_face = a.feature != Feature::vertex;
  if (is_face != (b.feature != Feature::vertex)) return is_face && (protrusion <= 2 * blur || sag <= blur);
  if (first.wall < second.wall) return false;
  const bool are_flat = a.feature == Feature::flat_face && b.feature == Feature::flat_face;
  return std::abs(a.gap - b.gap) <= 2 * blur && (are_flat ? turn_squared <= squared(tilt) : sag <= blur);
}

/// Whether one touches if the other does. A shape's contact may cover one that is elsewhere on it.
bool is_level(const Contact& a, const Contact& b) { return !a.is_of_shape() || a.gap - b.gap <= 2 * (a.blur + b.blur); }

}  // namespace

bool is_hidden(const Trajectories& trajectories, const Contact& contact, const Vec& position, const Precise& time) {
  if (contact.feature != Feature::vertex) return false;
  const Surfaces& surfaces = trajectories.surfaces();
  const Surface& piece = surfaces[contact.other.index()];
  const Vec resting = surfaces.pose_of(piece.wall, time).at_rest(position);
  const int nearer = piece.end_near(resting);
  const Surface::End& end = piece.ends[nearer];
  return end.next != none && dot(resting - end.point, surfaces[end.next].ends[1 - nearer].inward) > contact.blur;
}

void add_unless_covered(const Trajectories& trajectories, Contact contact, const Precise& time, std::size_t first,
                        std::vector<Contact>& contacts) {
  const auto begin = contacts.begin() + static_cast<std::ptrdiff_t>(first);
  const auto cover = std::find_if(begin, contacts.end(),
                                  [&](const Contact& earlier) { return covers(trajectories, earlier, contact, time); });
  if (cover != contacts.end()) {
    cover->touching = cover->touching || (contact.touching && is_level(*cover, contact));
    return;
  }
  const auto gives_way = [&](const Contact& earlier) {
    if (!covers(trajectories, contact, earlier, time)) return false;
    contact.touching = contact.touching || (earlier.touching && is_level(contact, earlier));
    return true;
  };
  contacts.erase(std::remove_if(begin, contacts.end(), gives_way), contacts.end());
  contacts.push_back(contact);
}

void find_contacts(const Trajectories& trajectories, Index body, std::span<const Neighbour> neighbours, Neighbour hit,
                   const Precise& time, std::vector<Contact>& contacts) {
  const std::size_t first = contacts.size();
  const Vec position = trajectories.kinematics(body, time).position;
  const bool is_constrained = trajectories.is_constrained(body);
  for (const Neighbour other : neighbours) {
    if (!other.exists() || !(other == hit || may_touch(trajectories, body, position, other, time))) continue;
    if (trajectories.passes_through(body, other)) continue;
    if (trajectories.are_shapes(body, other)) {
      add_shape_contacts(trajectories, body, other, time, first, contacts);
      continue;
    }
    Contact contact = measure(trajectories, body, position, other, time);
    // A lasting contact drifts by a few roundings.
    contact.touching = contact.touching || other == hit || (is_constrained && contact.gap <= 16 * contact.blur);
    if (!contact.touching && contact.gap > lowest_bounce(trajectories, contact)) continue;
    if (!is_hidden(trajectories, contact, position, time))
      add_unless_covered(trajectories, contact, time, first, contacts);
  }
}

}  // namespace carom::hard
