#pragma once

#include <span>
#include <vector>

#include "hard/motion/neighbour.hpp"
#include "hard/motion/trajectories.hpp"

namespace carom::hard {

/// A body and something that it may touch. Round bodies meet at one point, so this is their whole contact manifold.
struct Contact {
  Index body = none;
  Neighbour other;
  Vec normal;  ///< toward `body`
  double gap = 0;
  double blur = 0;                         ///< how much of the gap may be rounding
  bool touching = false;                   ///< the gap is within rounding
  Feature feature = Feature::curved_face;  ///< of the other side
  bool can_last = false;                   ///< it ends in rest, so the guard leaves it alone
  Vec arm;                                 ///< with a wall, from its pivot to the point of contact

  [[nodiscard]] bool is_flat() const { return feature == Feature::flat_face; }
};

/// The contact of two bodies, from the vector between their centres.
inline Contact contact_between(const Trajectories& trajectories, Index body, Neighbour other, const Vec& apart,
                               double blur) {
  const double distance = norm(apart);
  const double gap = distance - (trajectories.radius(body) + trajectories.radius(other.index()));
  return {body, other, apart / distance, gap, blur, gap <= blur};
}

/// The narrow phase: how a body, now at `position`, stands to a neighbour.
inline Contact measure(const Trajectories& trajectories, Index body, const Vec& position, Neighbour other,
                       const Precise& time) {
  double blur = trajectories.blur(body, position);
  if (!other.is_wall()) {
    const Vec partner = trajectories.kinematics(other.index(), time).position;
    return contact_between(trajectories, body, other, position - partner - other.shift(trajectories.world().box),
                           blur + trajectories.blur(other.index(), partner));
  }
  blur += trajectories.surfaces().blur(other.index(), time);
  const ClosestPoint closest = trajectories.surfaces().closest_to(other.index(), position, time, blur);
  const double gap = closest.distance - trajectories.radius(body);
  Contact contact{body, other, closest.normal, gap, blur, gap <= blur, closest.feature};
  contact.arm =
      trajectories.surfaces().arm_to(other.index(), position, time) - trajectories.radius(body) * contact.normal;
  return contact;
}

inline const ContactRule& rule_of(const Trajectories& trajectories, const Contact& contact) {
  const World& world = trajectories.world();
  const Index other = contact.other.index();
  return world.rules.between(world.contact_class(contact.body), contact.other.is_wall()
                                                                    ? trajectories.surfaces()[other].contact_class
                                                                    : world.contact_class(other));
}

/// The smaller diameter of the two sides.
inline double size_at(const Trajectories& trajectories, const Contact& contact) {
  const double radius = trajectories.radius(contact.body);
  return 2 * (contact.other.is_wall() ? radius : std::min(radius, trajectories.radius(contact.other.index())));
}

/// A share of the smaller diameter, or more where the coordinates are too coarse to show that.
inline double small_length(const Trajectories& trajectories, const Contact& contact, double share) {
  return std::max(share * size_at(trajectories, contact), 16 * contact.blur);
}

/// A bounce lower than this is rest, and a gap narrower than this is no room. Each factor of 100 lower would cost ten
/// times the impacts.
inline double lowest_bounce(const Trajectories& trajectories, const Contact& contact) {
  return small_length(trajectories, contact, 1e-9);
}

/// Appends a body's contacts that have no room. `hit`, if it exists, counts as touching, and so does what it rests on.
/// Walls and segments that lie flush are one surface, whose one contact is with the last of those walls.
void find_contacts(const Trajectories& trajectories, Index body, std::span<const Neighbour> neighbours, Neighbour hit,
                   const Precise& time, std::vector<Contact>& contacts);

/// Closing speeds below this share of the fastest body's speed are rounding.
constexpr double still = 16 * epsilon;

/// The same after so many rounds of impacts in one instant. Each adds rounding, which can keep a dying rattle alive.
inline double still_after(double rounds) { return still * std::max(1.0, rounds / 16); }

/// How many rounds of impacts one instant may hold before it is taken to be a collapse, which ends with no bounce.
/// Each round costs a share 1 - e of the closing speeds, so by then they are spent.
inline double most_rounds(double restitution, double elastic_limit) {
  return restitution < 1 ? std::min(64 / (1 - restitution), elastic_limit) : elastic_limit;
}

}  // namespace carom::hard
