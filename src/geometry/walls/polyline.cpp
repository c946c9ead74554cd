#include "geometry/walls/polyline.hpp"

#include <algorithm>

#include "math/constants.hpp"

namespace carom {
namespace {

using Cubic = std::array<Vec, 4>;

/// Whether `middle` is on the line through the other two, to rounding.
bool is_in_line(const Vec& from, const Vec& middle, const Vec& to) {
  const double rounding = 4 * epsilon * std::max(largest_component(from), largest_component(to));
  return norm(cross(middle - from, to - middle)) <= rounding * norm(to - from);
}

bool are_in_line(const std::vector<Vec>& points) {
  const auto is_nearer = [&](const Vec& a, const Vec& b) { return squared(a - points[0]) < squared(b - points[0]); };
  const Vec farthest = *std::max_element(points.begin(), points.end(), is_nearer);
  return std::all_of(points.begin(), points.end(),
                     [&](const Vec& point) { return is_in_line(points[0], point, farthest); });
}

/// Whether a cubic's direction keeps within the widest turn. Its derivative lies in the hull of these three vectors.
bool turns_little(const Cubic& c) {
  const std::array<Vec, 3> hull{c[1], c[1] + c[2], c[1] + 2 * c[2] + 3 * c[3]};
  const double least_cosine = angle_of(Curve::widest_turn).cosine;
  const auto agree = [&](const Vec& a, const Vec& b) { return dot(a, b) > least_cosine * norm(a) * norm(b); };
  return agree(hull[0], hull[1]) && agree(hull[1], hull[2]) && agree(hull[0], hull[2]);
}

/// The second derivatives of the spline at its points, by chord length. Each equation's own term is twice the others
/// together, so a sweep at least halves the error, whether or not the ends are joined.
std::vector<Vec> bends_of(const std::vector<Vec>& points) {
  const std::size_t last = points.size() - 1;
  const bool is_closed = points[0] == points[last];
  std::vector<Vec> bend(points.size());
  for (int sweep = 0; sweep < 60; ++sweep) {
    for (std::size_t i = is_closed ? 0 : 1; i < last; ++i) {
      const std::size_t before = (i == 0 ? last : i) - 1;
      const Vec in = points[i] - points[before];
      const Vec out = points[i + 1] - points[i];
      bend[i] = (6 * (unit(out) - unit(in)) - norm(in) * bend[before] - norm(out) * bend[i + 1]) /
                (2 * (norm(in) + norm(out)));
      if (i == 0) bend[last] = bend[0];
    }
  }
  return bend;
}

/// Draws a polyline from its first point on.
class Pen {
 public:
  explicit Pen(const Vec& start) : here_(start) {}

  /// Points that a straight stretch merely passes through are left out, so that it is one flat wall.
  void line_to(const Vec& point) {
    if (point == here_) return;
    if (!pieces_.empty() && !pieces_.back().curve) {
      const Vec from = pieces_.back().corner[0];
      if (dot(here_ - from, point - here_) > 0 && is_in_line(from, here_, point)) {
        here_ = from;
        pieces_.pop_back();
      }
    }
    add(Facet(Triangle{here_, point, point}), point);
  }

  void arc_to(const Vec& point, double signed_radius) {
    if (point == here_) return;
    const double side = signed_radius > 0 ? 1 : -1;
    const double half = norm(point - here_) / 2;
    const Vec along = unit(point - here_);
    // Rounding in the chord of a semicircle would be magnified into a kink.
    const double rounding = 4 * epsilon * (largest_component(point) + half);
    const double radius = std::abs(signed_radius) - half > rounding ? std::abs(signed_radius) : half;
    const double depth = std::sqrt((radius - half) * (radius + half));
    const double tangent = half / (radius + depth);  // of a quarter of the angle
    if (tangent < 0.002) {
      // Its far-off centre would cost digits, and a cubic is the same to rounding.
      const Vec ahead = 4 * tangent * depth * along;
      const Vec aside = 4 * tangent * side * half * left_of(along);
      const Vec chord = point - here_;
      cubic_to(point, {here_, ahead - aside, 3 * (chord - ahead) + aside, 2 * (ahead - chord)});
      return;
    }
    const Vec centre = (here_ + point) / 2 + side * depth * left_of(along);
    const Vec arm = here_ - centre;
    const double turns = 2 * tangent * arctan_ratio(squared(tangent)) / pi;
    const int parts = static_cast<int>(std::ceil(turns / Curve::widest_turn - 1e-9));
    for (int part = 1; part <= parts; ++part) {
      const Angle angle = angle_of(turns * part / parts);
      add(Facet(Curve::arc(centre, here_, side * turns / parts)),
          part == parts ? point : centre + angle.cosine * arm + side * angle.sine * left_of(arm));
    }
  }

  /// Halves it until each part turns little. At a cusp none would, so the halvings are limited.
  void cubic_to(const Vec& point, const Cubic& c, int halvings = 12) {
    if (halvings == 0 || turns_little(c)) {
      add(Facet(Curve::cubic(c)), point);
      return;
    }
    const Cubic first{c[0], c[1] / 2, c[2] / 4, c[3] / 8};
    const Vec middle = first[0] + (first[1] + (first[2] + first[3]));
    cubic_to(middle, first, halvings - 1);
    cubic_to(point, {middle, first[1] + 2 * first[2] + 3 * first[3], first[2] + 3 * first[3], first[3]}, halvings - 1);
  }

  std::vector<Facet> take() { return std::move(pieces_); }

 private:
  void add(Facet piece, const Vec& end) {
    piece.corner = {here_, end, end};
    piece.order = static_cast<Index>(pieces_.size());
    pieces_.push_back(std::move(piece));
    here_ = end;
  }

  Vec here_;
  std::vector<Facet> pieces_;
};

std::vector<Facet> spline_through(std::vector<Vec> points) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const std::vector<Vec> bend = bends_of(points);
  Pen pen(points[0]);
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const Vec chord = points[i + 1] - points[i];
    const Vec first = squared(chord) * bend[i];
    const Vec second = squared(chord) * bend[i + 1];
    pen.cubic_to(points[i + 1], {points[i], chord - (2 * first + second) / 6, first / 2, (second - first) / 6});
  }
  return pen.take();
}

}  // namespace

std::vector<Facet> pieces_of(const std::vector<Vec>& points, const std::vector<double>& radii, bool smooth) {
  if (points.empty()) return {};
  if (smooth && !are_in_line(points)) return spline_through(points);
  Pen pen(points[0]);
  for (std::size_t edge = 0; edge + 1 < points.size(); ++edge) {
    if (radii.empty() || radii[edge] == 0) {
      pen.line_to(points[edge + 1]);
    } else {
      pen.arc_to(points[edge + 1], radii[edge]);
    }
  }
  return pen.take();
}

std::vector<const Facet*> in_order(const Facets& pieces) {
  std::vector<const Facet*> ordered(pieces.size());
  for (Index piece = 0; piece < pieces.size(); ++piece) ordered[pieces[piece].order] = &pieces[piece];
  return ordered;
}

Foot foot_on(const Facet& piece, const Vec& position) {
  const Vec chord = piece.corner[1] - piece.corner[0];
  if (!piece.curve) {
    const double u = std::clamp(dot(position - piece.corner[0], chord) / squared(chord), 0.0, 1.0);
    return {piece.corner[0] + u * chord, unit(chord), u == 0, u == 1};
  }
  const double u = piece.curve->nearest(position);
  const Curve::Local local = piece.curve->at(u);
  return {local.point, unit(local.tangent == Vec{} ? chord : local.tangent), u == 0, u == 1};
}

Foot follow_wire(const std::vector<const Facet*>& wire, const Vec& position, Index& piece) {
  const auto count = static_cast<Index>(wire.size());
  const bool is_closed = wire.front()->corner[0] == wire.back()->corner[1];
  Foot foot = foot_on(*wire[piece], position);
  while (foot.is_at_start || foot.is_at_end) {
    if (!is_closed && piece == (foot.is_at_end ? count - 1 : 0)) break;
    const Index next = (piece + (foot.is_at_end ? 1 : count - 1)) % count;
    const Foot there = foot_on(*wire[next], position);
    if (squared(there.point - position) >= squared(foot.point - position)) break;
    piece = next;
    foot = there;
  }
  return foot;
}

std::vector<Triangle> flattened(const Facet& facet) {
  if (!facet.curve) return {facet.corner};
  // Each segment then turns by about two degrees at most.
  const double bent = facet.curve->bulge / std::max(norm(facet.corner[1] - facet.corner[0]), 1e-300);
  const int parts = static_cast<int>(std::clamp(std::ceil(240 * bent), 1.0, 16.0));
  std::vector<Triangle> segments;
  Vec from = facet.corner[0];
  for (int part = 1; part <= parts; ++part) {
    const Vec to = part == parts ? facet.corner[1] : facet.curve->at(static_cast<double>(part) / parts).point;
    segments.push_back({from, to, to});
    from = to;
  }
  return segments;
}

}  // namespace carom
