#include "hard/shapes/shape_contact.hpp"

#include <algorithm>

namespace carom::hard {

Leeway exact_leeway(const World& world, const Solid& a, const Solid& b) {
  const double girth = std::min(a.girth, b.girth);
  const auto speed_of = [](const Solid& solid) {
    return largest_component(solid.velocity) + (solid.is_wall() ? 0 : std::abs(solid.spin) * solid.reach);
  };
  return {.margin = lowest_share * 2 * girth,
          .still = 1e-11 * (speed_of(a) + speed_of(b) + std::sqrt(norm(world.gravity) * girth)),
          .gravity = world.gravity};
}

Contact contact_at(const Trajectories& trajectories, Index body, Neighbour other, const Touch& touch,
                   const Precise& time) {
  Contact contact{body, other, touch.normal, touch.gap, touch.blur, touch.gap <= touching_gap * touch.blur};
  contact.features = touch.features;
  contact.is_head_on = touch.is_head_on;
  contact.arm = touch.point - trajectories.kinematics(body, time).position;
  const auto [face, is_corner] = touch.features.other;
  const Faces& faces = trajectories.faces_of(other);
  contact.feature = is_corner ? Feature::vertex : (faces[face].is_arc() ? Feature::curved_face : Feature::flat_face);
  if (!other.is_wall()) return contact;
  const Pose pose = trajectories.surfaces().pose_of(trajectories.surfaces()[other.index()].wall, time);
  contact.lever = pose.arm_to(touch.point);
  contact.wall_velocity = pose.velocity_at(touch.point);
  return contact;
}

void add_shape_contacts(const Trajectories& trajectories, Index body, Neighbour other, const Precise& time,
                        std::vector<Contact>& contacts) {
  const Solid a = solid_of(trajectories, body, time);
  const Solid b = solid_of(trajectories, other, time);
  for (const Touch& touch : manifold_of(a, b, exact_leeway(trajectories.world(), a, b)))
    contacts.push_back(contact_at(trajectories, body, other, touch, time));
}

double gap_between_shapes(const Trajectories& trajectories, Index body, Neighbour other, const Precise& time) {
  const Solid a = solid_of(trajectories, body, time);
  const Solid b = solid_of(trajectories, other, time);
  double gap = std::min(a.reach, b.reach);
  for (const Touch& touch : manifold_of(a, b, {.margin = gap})) gap = std::min(gap, touch.gap);
  return gap;
}

bool are_of_one_pair(const Trajectories& trajectories, const Contact& one, const Contact& another) {
  if (one.body != another.body || one.other.is_wall() != another.other.is_wall()) return false;
  if (!one.other.is_wall()) return one.other == another.other;
  return trajectories.surfaces()[one.other.index()].wall == trajectories.surfaces()[another.other.index()].wall;
}

}  // namespace carom::hard
