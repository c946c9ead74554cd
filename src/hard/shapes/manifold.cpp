#include "hard/shapes/manifold.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

/// The sine by which a corner's edge may dip toward a face. It is then no touch yet, but may be one by the end of a
/// step.
constexpr double most_dip = 0.2;

/// A feature in the world.
struct Placed {
  const Solid& solid;
  const Face& face;
  bool is_corner;
};

Touch touch_between(const Placed& first, const Placed& second, FeaturePair features) {
  const Carrier a = Carrier::of(first.face, first.is_corner);
  const Carrier b = Carrier::of(second.face, second.is_corner);
  const Vec apart = a.point - b.point;
  const double radii = a.radius + b.radius;
  const Vec normal =
      a.is_flat() || b.is_flat() ? b.normal - a.normal : std::copysign(1.0, radii) * Clearance::of_offset(apart).normal;
  return {features, normal, a.is_sharper_than(b) ? a.point - a.radius * normal : b.point + b.radius * normal,
          dot(normal, apart) - radii, blur_between(first.solid, second.solid, std::abs(a.radius) + std::abs(b.radius))};
}

/// Judges one nose against one face.
class Judge {
 public:
  Judge(const Placed& a, const Placed& b, const Touch& touch, const Leeway& leeway)
      : is_turned_(b.is_corner || (!a.is_corner && a.face.radius <= 0)),
        nose_(is_turned_ ? b : a),
        face_(is_turned_ ? a : b),
        touch_(touch),
        leeway_(leeway),
        normal_(is_turned_ ? -touch.normal : touch.normal),
        slack_(leeway.slack + least_slack * touch.blur) {}

  [[nodiscard]] bool is_head_on() const { return is_head_on_; }

  [[nodiscard]] bool admits() {
    if (touch_.gap > std::max(leeway_.margin, touching_gap * touch_.blur)) return false;
    if (-touch_.gap > deepest_touch * std::min(nose_.solid.girth, face_.solid.girth) + slack_) return false;
    if (!(nose_.is_corner ? does_corner_face_it() : is_on(nose_, -normal_))) return false;
    for (int end = 0; end < 2 && nose_.is_corner && !leeway_.takes_rivals; ++end) {
      if (const Verdict verdict = judge_at(end); verdict != Verdict::elsewhere) return verdict == Verdict::wins;
    }
    return is_on(face_, normal_) && (touch_.gap >= -slack_ || has_come_through());
  }

 private:
  enum class Verdict : std::uint8_t { wins, loses, elsewhere };

  /// The sines by which the corner's two edges rise from the face.
  [[nodiscard]] std::array<double, 2> rises() const {
    return {-cross(nose_.face.ends[0].normal, normal_).z, cross(nose_.face.from_normal, normal_).z};
  }

  [[nodiscard]] bool does_corner_face_it() const {
    const Face& corner = nose_.face;
    if (dot(corner.ends[0].normal + corner.from_normal, normal_) > 0) return false;
    if (std::min(rises()[0], rises()[1]) < -most_dip) return false;
    const auto [first, last] = limits_of(corner, true, -normal_, touch_.point, face_.face.radius);
    return leeway_.step > 0 || std::min(first.room, last.room) >= -slack_;
  }

  [[nodiscard]] bool is_on(const Placed& side, const Vec& outward) const {
    const Face& face = side.face;
    if (face.is_endless) return true;
    if (dot(face.from_normal + face.to_normal, outward) <= 0) return false;
    const auto [first, last] = limits_of(face, false, outward, touch_.point, 0);
    return is_before(side, 0, first.room) && is_before(side, 1, last.room);
  }

  [[nodiscard]] bool is_before(const Placed& side, int end, double room) const {
    const Face::End& beyond = side.face.ends[end];
    // A corner takes over from an arc in good time, since only corners know their rivals.
    if (beyond.turn > 0) return room >= (nose_.is_corner || leeway_.takes_rivals ? -slack_ : slack_ / 2);
    if (room >= slack_) return true;
    // A face may be taken on into a crook, and an arc on into the straight that follows it: that is all inside.
    if (beyond.turn < 0)
      return room >= -(slack_ + leeway_.margin) && (&side != &face_ || !side.solid.is_wall() || is_in_crook(end));
    const bool may_roll_on = leeway_.step > 0 && beyond.radius == 0 && side.face.radius > 0;
    return room >= -(slack_ + (may_roll_on ? most_dip * side.face.radius : 0));
  }

  /// The other side of a wall's crook is a corner, and what passes over that is not in it.
  [[nodiscard]] bool is_in_crook(int end) const {
    const Face& face = face_.face;
    const Vec& beyond = face.ends[end].normal;
    const double height = dot(beyond, touch_.point - (end == 0 ? face.from : face.to));
    if (height > slack_) return true;
    const bool faces_it = nose_.is_corner && dot(nose_.face.ends[0].normal + nose_.face.from_normal, beyond) <= 0;
    return faces_it && (height >= -slack_ || touch_.gap < 0);
  }

  /// Whether what is behind the face has come in by it, and is not just beyond a wall or a thin part.
  [[nodiscard]] bool has_come_through() const {
    const Face& face = face_.face;
    if (face.is_endless) return true;
    const Vec outward = nose_.is_corner ? nose_.face.ends[0].normal + nose_.face.from_normal : Vec{};
    if (outward == Vec{}) return face_.solid.outline == nullptr || is_inside();
    // The line that halves the corner must come out through the face. At a corner of that, its rival decides.
    const double rise = -dot(unit(outward), normal_);
    if (rise <= 0 || (face.radius < 0 && squared(rise) < 2 * touch_.gap / face.radius)) return false;
    const Vec crossing = touch_.point + touch_.gap / rise * unit(outward);
    return (face.ends[0].turn >= 0 || cross(face.from_normal, crossing - face.from).z >= 0) &&
           (face.ends[1].turn >= 0 || cross(face.to_normal, crossing - face.to).z <= 0);
  }

  /// For an arc, or the free end of a wall.
  [[nodiscard]] bool is_inside() const {
    const Solid& solid = face_.solid;
    const Carrier nose = Carrier::of(nose_.face, nose_.is_corner);
    const Clearance closest = solid.outline->closest_to(solid.at_rest(nose.point - nose.radius * normal_));
    return solid.scale * closest.distance <= slack_ && dot(turned(closest.normal, solid.heading), normal_) > -0.5;
  }

  /// Where the face ends in a corner too, the Minkowski difference of the solids has a vertex, and the face that goes
  /// on from it is this one's rival. The one that leaves more room holds, so a box slides over a flush joint.
  [[nodiscard]] Verdict judge_at(int end) {
    const Face& face = face_.face;
    const Face& corner = nose_.face;
    if (face.ends[end].turn <= 0) return Verdict::elsewhere;
    const double sense = end == 0 ? -1 : 1;
    const Vec apart = corner.from - (end == 0 ? face.from : face.to);
    const Vec own = end == 0 ? face.from_normal : face.to_normal;
    const bool is_at_end = sense * cross(apart, own).z <= slack_;
    if (is_at_end && rises()[1 - end] < -1e-9) return Verdict::loses;  // that edge passes over the face's corner

    const Vec turned_round = -(end == 0 ? corner.ends[0].normal : corner.from_normal);
    if (sense * cross(own, turned_round).z <= 0 && dot(own, turned_round) > 0) return Verdict::elsewhere;
    const Vec rival = dot(own, turned_round) > dot(own, face.ends[end].normal) ? turned_round : face.ends[end].normal;
    const double gap = dot(own, apart);
    const double rival_gap = dot(rival, apart);
    if (touch_.gap < -slack_ && rival_gap > gap + touch_.blur) return Verdict::loses;
    if (!is_at_end || sense * cross(rival, apart).z > slack_) return Verdict::elsewhere;
    if (norm(apart) > leeway_.margin + 2 * slack_) return Verdict::loses;
    return rival_gap < -slack_ || leaves_more_room(end, own, gap, rival, rival_gap) ? Verdict::wins : Verdict::loses;
  }

  /// Where neither is better, both hold if the corners approach, which keeps the symmetry. At rest, the one that could
  /// bear a weight does; but boxes in a grid do not hold each other by their diagonals.
  [[nodiscard]] bool leaves_more_room(int end, const Vec& own, double gap, const Vec& rival, double rival_gap) {
    const Vec velocity = nose_.solid.velocity_at(touch_.point) - face_.solid.velocity_at(touch_.point);
    const double lead = dot(own - rival, velocity);
    const auto widened = [&](double width) { return width > slack_ ? width : 0; };
    if (std::max(gap, rival_gap) > slack_)
      return widened(gap) - widened(rival_gap) + leeway_.step * lead >= -touch_.blur;
    const double still = leeway_.still + 1e-9 * norm(velocity);
    // Corners that part at an instant hold nothing: a rebound may take them past each other by either face.
    if (std::abs(lead) > still) return lead > 0 && (leeway_.step > 0 || dot(own, velocity) <= still);
    if (dot(own, rival) > 0.99) return true;
    is_head_on_ = dot(own, velocity) < -still;
    if (is_head_on_) return true;
    const double flush = 1e-9 + slack_ / std::min(nose_.solid.girth, face_.solid.girth);
    const auto is_square_on = [&](const Vec& normal, const Vec& other) {
      return squared(normal + other) < squared(flush);
    };
    const Face& corner = nose_.face;
    const Vec& beyond = face_.face.ends[end].normal;
    if (is_square_on(own, end == 0 ? corner.from_normal : corner.ends[0].normal) &&
        is_square_on(beyond, end == 0 ? corner.ends[0].normal : corner.from_normal))
      return false;
    return std::abs(dot(own, leeway_.gravity)) >= std::abs(dot(rival, leeway_.gravity)) - 1e-9 * norm(leeway_.gravity);
  }

  bool is_turned_;
  const Placed& nose_;
  const Placed& face_;
  const Touch& touch_;
  const Leeway& leeway_;
  Vec normal_;  ///< toward the nose
  double slack_;
  bool is_head_on_ = false;
};

/// Those that come within `margin` of the other's bounding circle.
std::vector<std::pair<std::uint16_t, Face>> faces_near(const Solid& solid, const Solid& other, double margin) {
  std::vector<std::pair<std::uint16_t, Face>> near;
  const Vec centre = solid.at_rest(other.origin);
  const double reach = (1.001 * other.reach + margin) / solid.scale;
  for (std::size_t i = 0; i < solid.faces->size(); ++i) {
    if (!other.is_wall() && (*solid.faces)[i].distance_to(centre) > reach) continue;
    if (near.empty()) near.reserve(4);
    near.emplace_back(static_cast<std::uint16_t>(i), solid.face(i));
  }
  return near;
}

}  // namespace

std::array<Limit, 2> limits_of(const Face& face, bool is_corner, const Vec& outward, const Vec& point,
                               double other_radius) {
  if (face.is_endless) return {};
  if (!is_corner && !face.is_arc()) {
    const Vec along = left_of(face.from_normal);
    return {{{dot(along, point - face.from), along}, {dot(along, face.to - point), -along}}};
  }
  const auto limit = [&](double radius, const Vec& normal) {
    return Limit{radius * dot(left_of(normal), outward), radius * left_of(normal)};
  };
  if (!is_corner) return {limit(face.radius, face.from_normal), limit(-face.radius, face.to_normal)};
  return {limit(std::max({face.ends[0].radius, other_radius, 0.0}), face.ends[0].normal),
          limit(-std::max({face.radius, other_radius, 0.0}), face.from_normal)};
}

Touch touch_of(const Solid& a, const Solid& b, FeaturePair features) {
  return touch_between({a, a.face(features.own.face), features.own.is_corner},
                       {b, b.face(features.other.face), features.other.is_corner}, features);
}

bool is_real(const Solid& a, const Solid& b, const Touch& touch, const Leeway& leeway) {
  const auto [own, other] = touch.features;
  return Judge({a, a.face(own.face), own.is_corner}, {b, b.face(other.face), other.is_corner}, touch, leeway).admits();
}

std::vector<Touch> manifold_of(const Solid& a, const Solid& b, const Leeway& leeway) {
  std::vector<Touch> touches;
  const auto others = faces_near(b, a, leeway.margin);
  if (others.empty()) return touches;
  const auto consider = [&](const Face& own, const Face& other, FeaturePair features) {
    const Placed first{a, own, features.own.is_corner};
    const Placed second{b, other, features.other.is_corner};
    Touch touch = touch_between(first, second, features);
    Judge judge(first, second, touch, leeway);
    if (!judge.admits()) return;
    touch.is_head_on = judge.is_head_on();
    const double slack = 2 * (leeway.slack + least_slack * touch.blur);
    const auto is_same = [&](const Touch& earlier) {
      const Vec offset = earlier.point - touch.point;
      return squared(earlier.normal - touch.normal) < 1e-12 + leeway.slack / std::min(a.girth, b.girth) &&
             std::abs(cross(offset, touch.normal).z) <= slack && std::abs(earlier.gap - touch.gap) <= slack;
    };
    if (std::none_of(touches.begin(), touches.end(), is_same)) touches.push_back(touch);
  };
  for (const auto& [i, own] : faces_near(a, b, leeway.margin)) {
    for (const auto& [j, other] : others) {
      if (own.rolls_on(other.radius) || other.rolls_on(own.radius)) consider(own, other, {{i}, {j}});
      if (own.has_corner_for(other.radius)) consider(own, other, {{i, true}, {j}});
      if (other.has_corner_for(own.radius)) consider(own, other, {{i}, {j, true}});
    }
  }
  return touches;
}

}  // namespace carom::hard
