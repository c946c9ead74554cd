#include "geometry/probe_region.hpp"

#include <vector>

#include "geometry/bounds.hpp"

namespace carom {
namespace {

/// The area of a disc about the origin that lies between the axes and a corner. It is odd in both coordinates.
double disc_area_to(double radius, double corner_x, double corner_y) {
  const double x = std::min(std::abs(corner_x), radius);
  const double y = std::min(std::abs(corner_y), radius);
  const double sign = (corner_x < 0) == (corner_y < 0) ? 1 : -1;
  const auto height_at = [&](double u) { return std::sqrt((radius - u) * (radius + u)); };
  const auto under_arc_to = [&](double u) {
    const double half_angle_tangent = u / (radius + height_at(u));
    return u * height_at(u) / 2 + squared(radius) * half_angle_tangent * arctan_ratio(squared(half_angle_tangent));
  };
  const double under_top = std::min(x, height_at(y));
  return sign * (under_top * y + (under_arc_to(x) - under_arc_to(under_top)));
}

double chord_through(const Bounds& bounds, const Vec& point, const Vec& direction) {
  double enters = -infinity;
  double leaves = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    const double to_low = bounds.low[axis] - point[axis];
    const double to_high = bounds.high[axis] - point[axis];
    if (direction[axis] == 0) {
      if (to_low > 0 || to_high < 0) return 0;
      continue;
    }
    enters = std::max(enters, std::min(to_low / direction[axis], to_high / direction[axis]));
    leaves = std::min(leaves, std::max(to_low / direction[axis], to_high / direction[axis]));
  }
  return std::max(leaves - enters, 0.0);
}

/// The mean chord along the axis, over a sunflower's spiral of points in the section.
double slanted_volume(const ProbeRegion::Cylinder& cylinder, const Bounds& bounds) {
  constexpr int points = 20'000;
  constexpr double golden_turn = 0.3819660112501051;
  const Vec first = unit(cross(cylinder.axis, std::abs(cylinder.axis.x) < 0.7 ? Vec{1, 0, 0} : Vec{0, 1, 0}));
  const Vec second = cross(cylinder.axis, first);
  const Angle turn = angle_of(golden_turn);
  Vec spoke{1, 0};
  double sum = 0;
  for (int k = 0; k < points; ++k) {
    spoke = turned(spoke, turn);
    const double out = cylinder.radius * std::sqrt((k + 0.5) / points);
    sum += chord_through(bounds, cylinder.centre + out * (spoke.x * first + spoke.y * second), cylinder.axis);
  }
  return pi * squared(cylinder.radius) * sum / points;
}

/// Adds the places between `from` and `to` at which p changes sign, in order. Those of its slope part them.
void add_sign_changes(const Polynomial& p, double from, double to, std::vector<double>& places) {
  if (p.size < 2 || std::abs(p[0]) > p.swing_to(to)) return;
  std::vector<double> turns{from};
  add_sign_changes(p.derivative(), from, to, turns);
  turns.push_back(to);
  for (std::size_t k = 1; k < turns.size(); ++k) {
    double before = turns[k - 1];
    double after = turns[k];
    const bool was_below = p.at(before) < 0;
    if (was_below == (p.at(after) < 0)) continue;
    if (p.size == 2) before = after = std::min(std::max(-p[0] / p[1], before), after);
    for (int halving = 0; halving < 52 && before < after; ++halving) {
      const double middle = (before + after) / 2;
      ((p.at(middle) < 0) == was_below ? before : after) = middle;
    }
    places.push_back(after);
  }
}

void add_passings(const Series& x, double level, double from, double to, std::vector<double>& places) {
  if (std::abs(x[0] - level) > x.swing_to(to)) return;
  Polynomial beyond;
  beyond.add(1, x);
  beyond[0] -= level;
  add_sign_changes(beyond, from, to, places);
}

/// The squared distance from the axis, less the squared radius.
Polynomial outside_of(const ProbeRegion::Cylinder& cylinder, Path path) {
  Series along;
  for (int axis = 0; axis < 3; ++axis) {
    path[axis][0] -= cylinder.centre[axis];
    along.add(cylinder.axis[axis], path[axis]);
  }
  Polynomial excess;
  for (int axis = 0; axis < 3; ++axis) {
    path[axis].add(-cylinder.axis[axis], along);
    add_product(excess, path[axis], path[axis]);
  }
  excess[0] -= squared(cylinder.radius);
  return excess;
}

Vec point_on(const Path& path, double s) { return {path[0].at(s), path[1].at(s), path[2].at(s)}; }

}  // namespace

double ProbeRegion::volume_in(const Box& box) const {
  Bounds bounds{low, high};
  Vec size{1, 1, 1};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.period[axis] > 0) {
      bounds.low[axis] = std::max(low[axis], box.low[axis]);
      bounds.high[axis] = std::min(high[axis], box.high[axis]);
    }
    size[axis] = bounds.high[axis] - bounds.low[axis];
    if (!(size[axis] > 0)) return 0;
  }
  if (!cylinder) return size.x * size.y * size.z;
  for (int along = 0; along < 3; ++along) {
    const int u = (along + 1) % 3;
    const int v = (along + 2) % 3;
    if (cylinder->axis[u] != 0 || cylinder->axis[v] != 0) continue;
    const Vec from = bounds.low - cylinder->centre;
    const Vec to = bounds.high - cylinder->centre;
    const auto strip_to = [&](double x) {
      return disc_area_to(cylinder->radius, x, to[v]) - disc_area_to(cylinder->radius, x, from[v]);
    };
    const double area = strip_to(to[u]) - strip_to(from[u]);
    return area > 0 ? area * size[along] : 0;
  }
  return slanted_volume(*cylinder, bounds);
}

void Passage::arrive_at(const Vec& point) {
  if (region_.holds(point) == is_inside_) return;
  is_inside_ = !is_inside_;
  ++(is_inside_ ? entries_ : exits_);
}

void Passage::follow(const Path& path, double end, const Box& box) {
  std::vector<double> cuts{0, end};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double period = box.period[axis];
    const double swing = path[axis].swing_to(end);
    if (period == 0 || !(swing < 0x1p16 * period)) continue;  // a run that is blowing up is stopped elsewhere
    const double first = box.low[axis] + period * std::ceil((path[axis][0] - swing - box.low[axis]) / period);
    for (int side = 0; side <= static_cast<int>(2 * swing / period); ++side)
      add_passings(path[axis], first + side * period, 0, end, cuts);
  }
  std::sort(cuts.begin(), cuts.end());
  for (std::size_t k = 1; k < cuts.size(); ++k) {
    const Vec excess = box.excess(point_on(path, (cuts[k - 1] + cuts[k]) / 2));
    Path image = path;
    for (int axis = 0; axis < 3; ++axis) image[axis][0] -= excess[axis];
    follow_within_box(image, cuts[k - 1], cuts[k]);
  }
}

/// It stays in or out between the moments at which it passes one of the surfaces, so one look at each spell will do.
void Passage::follow_within_box(const Path& path, double from, double to) {
  std::vector<double> cuts{from, to};
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {region_.low[axis], region_.high[axis]}) add_passings(path[axis], side, from, to, cuts);
  }
  if (region_.cylinder) add_sign_changes(outside_of(*region_.cylinder, path), from, to, cuts);
  std::sort(cuts.begin(), cuts.end());
  for (std::size_t k = 1; k < cuts.size(); ++k) {
    // A spell as brief as rounding is none: the point is at an end of its path, or at an edge.
    if (cuts[k] - cuts[k - 1] > 1e-9 * to) arrive_at(point_on(path, (cuts[k - 1] + cuts[k]) / 2));
  }
}

}  // namespace carom
