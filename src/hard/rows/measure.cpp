#include "hard/rows/measure.hpp"

#include <optional>

#include "hard/shapes/shape_contact.hpp"

namespace carom::hard {
namespace {

/// How a bead stands to its piece of wire, in the wall's frame.
struct OnWire {
  Clearance clearance;  ///< signed
  // From the nearer end, if the piece has ends.
  int end = 0;
  double from_end = infinity;
};

OnWire on_wire(const Surface& piece, const Vec& position) {
  if (piece.form != Primitive::segment) return {piece.closest_to(position)};
  OnWire found{{dot(position - piece.point, piece.normal), piece.normal}};
  found.end = dot(position - piece.point, piece.along) > piece.length / 2 ? 1 : 0;
  found.from_end = dot(position - piece.ends[found.end].point, piece.ends[found.end].inward);
  if (piece.curve) {
    const Curve::Local foot = piece.curve->at(piece.curve->nearest(position));
    const Vec normal = left_of(unit(foot.tangent));
    found.clearance = {dot(position - foot.point, normal), normal};
  }
  return found;
}

void place_on_wall(const Pose& pose, const Vec& position, Constraint& constraint) {
  constraint.lever = pose.arm_to(position) + constraint.arm;
  constraint.wall_velocity = pose.velocity + cross(pose.spin, constraint.lever);
  constraint.wall_spin = pose.spin;
}

/// Sets a bead's or a stop's geometry. Returns which end of the piece is nearer.
int measure_bead(const Trajectories& trajectories, Constraint& constraint, const Precise& now) {
  const Surfaces& surfaces = trajectories.surfaces();
  const Surface& piece = surfaces[constraint.other.index()];
  const Pose pose = surfaces.pose_of(piece.wall, now);
  const Vec position = trajectories.kinematics(constraint.body, now).position;
  const OnWire found = on_wire(piece, pose.at_rest(position));
  const bool is_stop = constraint.kind == Constraint::stop;
  constraint.normal = pose.turn(is_stop ? piece.ends[found.end].inward : found.clearance.normal);
  constraint.gap = is_stop ? found.from_end : found.clearance.distance;
  constraint.feature =
      is_stop || !(piece.curve || piece.form == Primitive::tube) ? Feature::flat_face : Feature::curved_face;
  constraint.blur = trajectories.blur(constraint.body, position) + surfaces.blur(constraint.other.index(), now);
  constraint.touching = constraint.gap <= 8 * constraint.blur;
  place_on_wall(pose, position, constraint);
  return found.end;
}

/// At the end of a piece a bead takes the next, if its motion leads along that and not back along its own.
Index choose_piece(const Trajectories& trajectories, const Joints::Entry& bead, const Precise& now) {
  const Surfaces& surfaces = trajectories.surfaces();
  const Index body = bead.element.to;
  const Pose pose = surfaces.pose_of(bead.element.wall, now);
  const auto [position, velocity] = trajectories.kinematics(body, now);
  const Vec resting = pose.at_rest(position);
  const Vec pull = smooth_force_on(trajectories, body, now).force / trajectories.world().mass[body];
  const Vec motion = velocity - pose.velocity_at(position);
  const double lowest = lowest_share * 2 * trajectories.radius(body);
  const Vec way = pose.turn(squared(motion) > 2 * norm(pull) * lowest ? motion : pull, -1);

  Index surface = surfaces.piece_of(bead.element.wall, bead.piece);
  for (Index passed = 0; passed < surfaces.size(); ++passed) {
    const OnWire found = on_wire(surfaces[surface], resting);
    const Surface::End& own = surfaces[surface].ends[found.end];
    const double blur = trajectories.blur(body, position) + surfaces.blur(surface, now);
    if (own.next == none || found.from_end > (own.is_smooth ? -blur : lowest)) break;
    const Vec& onward = surfaces[own.next].ends[1 - found.end].inward;
    if (!own.is_smooth) return dot(way, own.inward) <= 0 && dot(way, onward) > 0 ? own.next : surface;
    surface = own.next;
  }
  return surface;
}

void measure_joint(const Trajectories& trajectories, Constraint& constraint, const Precise& now) {
  const Joints::Entry& entry = trajectories.joints()[constraint.joint];
  const JointElement& element = entry.element;
  const bool is_to = constraint.body == element.to;
  const Arms arms = trajectories.arms(element.from, element.to, entry.arms, now);
  const Vec position = trajectories.kinematics(constraint.body, now).position;
  constraint.arm = is_to ? arms.to : arms.from;
  constraint.other_arm = is_to ? arms.from : arms.to;
  constraint.error = (is_to ? 1 : -1) * joint_span(trajectories, constraint.joint, now);
  constraint.apart = constraint.error - constraint.arm + constraint.other_arm;
  constraint.blur = trajectories.blur(constraint.body, position) +
                    8 * epsilon * (largest_component(constraint.apart) + largest_component(constraint.arm));
  if (element.wall != none) {
    constraint.blur += trajectories.surfaces().blur(constraint.other.index(), now);
    place_on_wall(trajectories.surfaces().pose_of(element.wall, now), position, constraint);
  }
  if (!constraint.has_normal()) {
    // Both sides are held at one point. Else the least error in a ring of joints would keep it from turning.
    if (constraint.other.moves(trajectories.world())) constraint.other_arm += constraint.error;
    return;
  }
  const Clearance line = Clearance::of_offset(-constraint.error);
  constraint.normal = line.normal;
  constraint.gap = element.length - line.distance;
  constraint.touching = constraint.gap <= 8 * constraint.blur;
}

void measure_contact(const Trajectories& trajectories, Constraint& constraint, const Precise& now) {
  if (constraint.is_of_shape()) {
    if (constraint.other.is_wall()) return;
    constraint.apart = trajectories.kinematics(constraint.body, now).position -
                       trajectories.kinematics(constraint.other.index(), now).position -
                       constraint.other.shift(trajectories.world().box);
    constraint.other_arm = constraint.arm + constraint.apart;
    return;
  }
  const double radius = trajectories.radius(constraint.body);
  constraint.arm = -radius * constraint.normal;
  if (constraint.other.is_wall()) return;
  const double other_radius = trajectories.radius(constraint.other.index());
  constraint.other_arm = other_radius * constraint.normal;
  constraint.apart = (radius + other_radius + constraint.gap) * constraint.normal;
}

/// The reduced radius of the bodies where they touch. A corner has none, and an arc no more than its body's reach.
double rolling_radius(const Trajectories& trajectories, const Contact& contact) {
  const auto curvature = [&](Index body, FeatureId feature) {
    const double reach = trajectories.radius(body);
    if (trajectories.world().outline(body) == nullptr) return 1 / reach;
    const double radius = trajectories.world().scale(body) * trajectories.faces_of(body)[feature.face].radius;
    return feature.is_corner ? infinity : (radius > 0 ? 1 / std::min(radius, reach) : 0);
  };
  if (contact.other.is_wall() && !contact.is_of_shape()) return trajectories.radius(contact.body);
  const double sum = curvature(contact.body, contact.features.own) +
                     (contact.other.is_wall() ? 0 : curvature(contact.other.index(), contact.features.other));
  return sum > 0 ? 1 / sum : 0;
}

}  // namespace

Constraint constraint_of(const Trajectories& trajectories, const Contact& contact, const Precise& now) {
  Constraint constraint{contact};
  measure_contact(trajectories, constraint, now);
  if (contact.other.is_wall()) {
    const Surfaces& surfaces = trajectories.surfaces();
    const Index wall = surfaces[contact.other.index()].wall;
    if (surfaces.motion_of(wall).rate != 0) constraint.wall_spin = surfaces.pose_of(wall, now).spin;
  }
  if (trajectories.world().dimensions == 1 || contact.is_head_on) return constraint;
  const ContactRule& rule = rule_of(trajectories, contact);
  constraint.sliding.coefficient = rule.friction;
  if (rule.rolling_friction > 0)
    constraint.rolling.coefficient = rule.rolling_friction * rolling_radius(trajectories, contact);
  return constraint;
}

void add_joint(Trajectories& trajectories, Index joint, double margin, const Precise& now,
               std::vector<Constraint>& constraints) {
  const Joints::Entry& entry = trajectories.joints()[joint];
  const JointElement& element = entry.element;
  const bool is_turned = trajectories.is_fixed(element.to);
  Constraint constraint;
  constraint.joint = joint;
  constraint.body = is_turned ? element.from : element.to;
  if (element.from != none) constraint.other = Neighbour::body(is_turned ? element.to : element.from);

  if (element.kind != JointKind::bead) {
    constexpr std::array kinds{Constraint::pin, Constraint::rod, Constraint::rope, Constraint::bead, Constraint::weld};
    constraint.kind = kinds[static_cast<std::size_t>(element.kind)];
    if (element.wall != none) constraint.other = Neighbour::wall(trajectories.surfaces().piece_of(element.wall, 0));
    measure_joint(trajectories, constraint, now);
    if (!constraint.is_one_way() || constraint.gap <= std::max(margin, lowest_bounce(trajectories, constraint)))
      constraints.push_back(constraint);
    return;
  }

  const Index surface = choose_piece(trajectories, entry, now);
  const Surface& piece = trajectories.surfaces()[surface];
  trajectories.joints().set_piece(joint, piece.order);
  constraint.other = Neighbour::wall(surface);
  constraint.kind = Constraint::bead;
  const int end = measure_bead(trajectories, constraint, now);
  constraints.push_back(constraint);
  if (piece.form != Primitive::segment || piece.ends[end].is_smooth) return;
  constraint.kind = Constraint::stop;
  measure_bead(trajectories, constraint, now);
  if (constraint.gap <= std::max(margin, lowest_bounce(trajectories, constraint))) constraints.push_back(constraint);
}

void measure_again(const Trajectories& trajectories, Constraint& constraint, const Precise& now) {
  if (constraint.is_of_shape()) {
    const Touch touch = touch_of(solid_of(trajectories, constraint.body, now),
                                 solid_of(trajectories, constraint.other, now), constraint.features);
    static_cast<Contact&>(constraint) = contact_at(trajectories, constraint.body, constraint.other, touch, now);
    measure_contact(trajectories, constraint, now);
  } else if (constraint.kind == Constraint::contact) {
    const Vec position = trajectories.kinematics(constraint.body, now).position;
    static_cast<Contact&>(constraint) = measure(trajectories, constraint.body, position, constraint.other, now);
    measure_contact(trajectories, constraint, now);
  } else if (constraint.kind == Constraint::bead || constraint.kind == Constraint::stop) {
    measure_bead(trajectories, constraint, now);
  } else {
    measure_joint(trajectories, constraint, now);
  }
}

Vec joint_span(const Trajectories& trajectories, Index joint, const Precise& time) {
  const Joints::Entry& entry = trajectories.joints()[joint];
  const JointElement& element = entry.element;
  if (element.kind == JointKind::bead) return {};
  const Arms arms = trajectories.arms(element.from, element.to, entry.arms, time);
  Vec from = element.from != none ? trajectories.kinematics(element.from, time).position : element.anchor;
  if (element.wall != none) from = trajectories.surfaces().placed(element.wall, from, time);
  return (trajectories.kinematics(element.to, time).position - from + entry.periods) + (arms.to - arms.from);
}

Index stick(Trajectories& trajectories, const Contact& contact, const Precise& now) {
  const Vec position = trajectories.kinematics(contact.body, now).position;
  const Vec arm = contact.is_of_shape() ? contact.arm : -trajectories.radius(contact.body) * contact.normal;
  Joints::Entry weld{{.kind = JointKind::weld, .to = contact.body}};
  weld.arms.to = trajectories.axes(contact.body, now).undo(arm);
  const Index other = contact.other.index();
  if (contact.other.is_wall()) {
    weld.element.wall = trajectories.surfaces()[other].wall;
    weld.element.anchor = trajectories.surfaces().at_rest(weld.element.wall, position + arm, now);
  } else {
    weld.element.from = other;
    weld.periods = -contact.other.shift(trajectories.world().box);
    const Vec apart = position - trajectories.kinematics(other, now).position + weld.periods;
    weld.arms.from = trajectories.axes(other, now).undo(apart + arm);
  }
  return trajectories.joints().add(weld);
}

void book(const Trajectories& trajectories, const Constraint& constraint, const Vec& impulse, const Vec& twist,
          Ledger& ledger) {
  if (trajectories.has_moments() && !constraint.other.moves(trajectories.world()))
    ledger.external_angular += cross(trajectories.flight(constraint.body).position + constraint.arm, impulse) + twist;
  if (!constraint.other.is_wall()) {
    if (!constraint.other.moves(trajectories.world())) ledger.receive(impulse);
    ledger.virial += dot(impulse, constraint.apart);
    if (trajectories.has_pressure()) ledger.box.moment += Dyad::product(impulse, constraint.apart);
    return;
  }
  const Surfaces& surfaces = trajectories.surfaces();
  const Index wall = surfaces[constraint.other.index()].wall;
  ledger.receive_from_wall(wall, impulse);
  ledger.walls[wall].angular_impulse += -dot(surfaces.axis_of(wall), cross(constraint.lever, impulse) + twist);
  ledger.work += dot(constraint.wall_velocity, impulse) + dot(constraint.wall_spin, twist);
}

}  // namespace carom::hard
