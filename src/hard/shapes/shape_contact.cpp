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
                        std::size_t first, std::vector<Contact>& contacts) {
  const Solid a = solid_of(trajectories, body, time);
  const Solid b = solid_of(trajectories, other, time);
  for (const Touch& touch : manifold_of(a, b, exact_leeway(trajectories.world(), a, b)))
    add_unless_covered(trajectories, contact_at(trajectories, body, other, touch, time), time, first, contacts);
}

double gap_between_shapes(const Trajectories& trajectories, Index body, Neighbour other, const Precise& time) {
  const Solid a = solid_of(trajectories, body, time);
  const Solid b = solid_of(trajectories, other, time);
  double gap = std::min(a.reach, b.reach);
  for (const Touch& touch : manifold_of(a, b, {.margin = gap})) gap = std::min(gap, touch.gap);
  return gap;
}

bool is_on_arc(const Trajectories& trajectories, const Contact& contact) {
  const auto [face, is_corner] = contact.features.own;
  return contact.feature == Feature::curved_face || (!is_corner && trajectories.faces_of(contact.body)[face].is_arc());
}

bool lies_flush_over(const Trajectories& trajectories, const Contact& a, const Contact& b, const Precise& time) {
  const Surfaces& surfaces = trajectories.surfaces();
  const Index first = a.other.index();
  const Index second = b.other.index();
  if (surfaces[first].wall == surfaces[second].wall) return false;
  const double blur = a.blur + b.blur;
  const double girth = trajectories.girth(a.body);
  const double tilt = surfaces.tilt(first) + surfaces.tilt(second) + least_slack * blur / girth;
  if (b.feature == Feature::vertex && !surfaces[first].curve && surfaces[first].form != Primitive::tube) {
    // The face must go on to both sides of the corner, which the probes stand just off.
    const Vec corner = trajectories.kinematics(b.body, time).position + b.arm;
    const auto is_under = [&](double side) {
      const double height = 1e-6 * girth;
      const ClosestPoint foot =
          surfaces.closest_to(first, corner + height * (a.normal + side * left_of(a.normal)), time, 0);
      return foot.feature == Feature::flat_face && std::abs(foot.distance - height) <= 2 * blur + tilt * height &&
             squared(foot.normal - a.normal) <= squared(tilt);
    };
    if (is_under(-1) && is_under(1)) return true;
  }
  const auto curvature = [&](const Contact& contact) {
    return Carrier::of(trajectories.faces_of(contact.other)[contact.features.other.face],
                       contact.features.other.is_corner)
        .radius;
  };
  return surfaces[first].wall > surfaces[second].wall && a.feature == b.feature &&
         a.features.own.code() == b.features.own.code() && std::abs(a.gap - b.gap) <= 2 * blur &&
         squared(a.normal - b.normal) <= squared(tilt) && squared(a.arm - b.arm) <= squared(2 * least_slack * blur) &&
         std::abs(curvature(a) - curvature(b)) <= blur;
}

bool are_of_one_pair(const Trajectories& trajectories, const Contact& one, const Contact& another) {
  if (one.body != another.body || one.other.is_wall() != another.other.is_wall()) return false;
  if (!one.other.is_wall()) return one.other == another.other;
  return trajectories.surfaces()[one.other.index()].wall == trajectories.surfaces()[another.other.index()].wall;
}

}  // namespace carom::hard
