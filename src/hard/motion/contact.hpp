#pragma once

#include <span>
#include <vector>

#include "hard/motion/trajectories.hpp"

namespace carom::hard {

/// The contact of two bodies, from the vector between their centres.
inline Contact contact_between(const Trajectories& trajectories, Index body, Neighbour other, const Vec& apart,
                               double blur) {
  const double distance = norm(apart);
  const double gap = distance - (trajectories.radius(body) + trajectories.radius(other.index()));
  return {body, other, apart / distance, gap, blur, gap <= blur};
}

/// The narrow phase: how a body, now at `position`, stands to a neighbour. Shapes are taken as their bounding circles.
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
  const Pose pose = trajectories.surfaces().pose_of(trajectories.surfaces()[other.index()].wall, time);
  contact.lever = pose.arm_to(position) - trajectories.radius(body) * contact.normal;
  contact.wall_velocity = pose.velocity + cross(pose.spin, contact.lever);
  return contact;
}

inline const ContactRule& rule_of(const Trajectories& trajectories, const Contact& contact) {
  const World& world = trajectories.world();
  const Index other = contact.other.index();
  return world.rules.between(world.contact_class(contact.body), contact.other.is_wall()
                                                                    ? trajectories.surfaces()[other].contact_class
                                                                    : world.contact_class(other));
}

/// The smaller diameter of the two sides. For a shape, twice its girth stands in.
inline double size_at(const Trajectories& trajectories, const Contact& contact) {
  const double girth = trajectories.girth(contact.body);
  return 2 * (!contact.other.exists() || contact.other.is_wall()
                  ? girth
                  : std::min(girth, trajectories.girth(contact.other.index())));
}

/// A share of the smaller diameter, or more where the coordinates are too coarse to show that.
inline double small_length(const Trajectories& trajectories, const Contact& contact, double share) {
  return std::max(share * size_at(trajectories, contact), 16 * contact.blur);
}

/// A bounce lower than this share of the smaller diameter is rest, and a gap narrower than this is no room. Each factor
/// of 100 lower would cost ten times the impacts.
constexpr double lowest_share = 1e-9;
inline double lowest_bounce(const Trajectories& trajectories, const Contact& contact) {
  return small_length(trajectories, contact, lowest_share);
}

/// Whether a contact is with the end of a piece of wall, and the next piece has a point that is nearer.
bool is_hidden(const Trajectories& trajectories, const Contact& contact, const Vec& position, const Precise& time);

/// Appends a contact, unless one from `first` on is with the same point or hides it. It replaces those that it hides.
void add_unless_covered(const Trajectories& trajectories, Contact contact, const Precise& time, std::size_t first,
                        std::vector<Contact>& contacts);

/// Appends a body's contacts that have no room. `hit`, if it exists, counts as touching.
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
