#include "hard/shapes/touch_search.hpp"

#include <algorithm>

#include "hard/search/locate.hpp"
#include "hard/shapes/shape_contact.hpp"

namespace carom::hard {
namespace {

/// A gap that is closed already counts once it has closed by this many blurs more. That is above the rounding of a
/// lasting contact's series, and makes time move on.
constexpr double lift = 8;

double travel_along(const VecSeries& path, double end) {
  if (path.size == 1) return 0;
  Vec swing;
  for (int k = path.size - 1; k >= 1; --k) swing = end * (swing + Vec{std::abs(path[k].x), std::abs(path[k].y)});
  return end < infinity ? norm(swing) : infinity;
}

/// The first s from `from` on at which a gap has opened to `width`.
double rise_to(double width, const Polynomial& gap, double from, double end) {
  Polynomial lacking;
  lacking.add(-1, gap);
  lacking[0] += width;
  return first_fall(lacking, from, end);
}

}  // namespace

TouchSearch::TouchSearch(const Trajectories& trajectories, Index body, Neighbour other, const Precise& now,
                         double bisect_step, std::vector<double>* probes)
    : trajectories_(trajectories),
      body_(body),
      neighbour_(other),
      now_(now),
      bisect_step_(bisect_step),
      probes_(probes),
      own_(solid_of(trajectories, body, now)),
      other_(solid_of(trajectories, other, now)) {}

void TouchSearch::end_at(double s, bool is_contact) {
  if (s > end_ || s == infinity) return;
  end_ = s;
  found_ = {unit_ * s, is_contact};
  if (probes_ == nullptr || !is_contact) return;
  probes_->clear();
  for (const double probe : tried_) probes_->push_back(unit_ * probe);
}

Forecast TouchSearch::run(Sweep sweep, double unit, double limit) {
  unit_ = unit;
  end_ = limit / unit;
  if (!(end_ > 0)) return {};
  if (bisect_step_ > 0) end_at(BisectSteps(now_.value(), bisect_step_).horizon / unit, false);
  Sweep inverse = sweep.inverse();
  const bool is_exact =
      !sweep.turns() && (other_.outline == nullptr || other_.spin == 0) && sweep.path_of({}).size <= 3;
  if (!is_exact) {
    const double lever = 2 * (own_.reach + (other_.is_wall() ? 0 : other_.reach));
    const double negligible = (own_.blur + other_.blur) / 16;
    double horizon = end_ < 0.5 ? 2 * power_of_two_below(end_) : 1;
    const auto tail_of = [&](const Sweep& either) {
      return either.size_of_term(taylor_order - 1, lever, horizon) + either.size_of_term(taylor_order, lever, horizon);
    };
    while (horizon > 0x1p-40 && tail_of(sweep) + tail_of(inverse) > negligible) horizon /= 2;
    if (horizon < end_) end_at(horizon, false);
    sweep.shorten(lever, horizon, negligible);
    inverse.shorten(lever, horizon, negligible);
  }
  try_noses(sweep, true);
  try_noses(inverse, false);
  return found_;
}

/// The noses of one solid against the faces of the other, in whose frame it sweeps.
void TouchSearch::try_noses(const Sweep& sweep, bool are_own) {
  const Solid& mover = are_own ? own_ : other_;
  const Solid& target = are_own ? other_ : own_;
  const double slack = 2 * least_slack * (own_.blur + other_.blur) + deepest_touch * std::min(own_.girth, other_.girth);
  const auto try_nose = [&](FeatureId id, const Vec& point, double radius, const auto& can_touch) {
    const VecSeries path = sweep.path_of(mover.scale * point);
    const double reach = travel_along(path, end_) + radius + slack;
    if (norm(path[0]) - reach > target.reach) return;
    for (std::size_t j = 0; j < target.faces->size(); ++j) {
      const Face& face = (*target.faces)[j];
      if (!can_touch(target.scale * face.radius / mover.scale)) continue;
      if (target.scale * face.distance_to(path[0] / target.scale) > reach) continue;
      const FeatureId facing{static_cast<std::uint16_t>(j)};
      try_pair(path, radius, face, target.scale, are_own ? FeaturePair{id, facing} : FeaturePair{facing, id});
    }
  };
  for (std::size_t i = 0; i < mover.faces->size(); ++i) {
    const Face& face = (*mover.faces)[i];
    const auto index = static_cast<std::uint16_t>(i);
    if (face.has_corner_for(infinity))
      try_nose({index, true}, face.from, 0, [&](double radius) { return face.has_corner_for(radius); });
    // Two arcs that bulge are tried once.
    if (face.radius > 0) {
      try_nose({index}, face.centre, mover.scale * face.radius,
               [&](double radius) { return face.rolls_on(radius) && (are_own || radius <= 0); });
    }
  }
}

void TouchSearch::try_pair(const VecSeries& path, double radius, const Face& face, double scale, FeaturePair features) {
  const double blur = blur_between(own_, other_, radius + scale * std::abs(face.radius));
  Polynomial gap;
  if (!face.is_arc()) {
    const bool is_at_wall = other_.is_wall() && !features.other.is_corner && (features.own.is_corner || radius > 0);
    gap.size = path.size;
    gap[0] = dot(face.from_normal, path[0] - scale * face.from) - radius;
    for (int k = 1; k < path.size; ++k) gap[k] = dot(face.from_normal, path[k]);
    try_roots(gap, blur, features);
    if (is_at_wall && gap[0] <= 2 * touching_gap * blur && gap[0] >= -least_slack * blur)
      try_entering(path, face, blur);
    return;
  }
  const Vec apart = path[0] - scale * face.centre;
  Polynomial distance_squared;
  for (const int axis : {0, 1}) {
    const Series offset = series_of(path.size, [&](int k) { return k == 0 ? apart[axis] : path[k][axis]; });
    add_product(distance_squared, offset, offset);
  }
  // A squared distance cannot resolve a contact from far off, so that takes a closer look.
  const double radii = radius + scale * face.radius;
  const double target = radii > 0 ? std::max(radii, norm(apart) / 16) : radii;
  distance_squared[0] -= squared(target);
  gap.add(1 / (2 * target), distance_squared);
  if (target == radii) {
    try_roots(gap, blur * std::max(1.0, norm(apart) / std::abs(radii) / 8), features);
  } else {
    end_at(first_fall(gap, 0, end_), false);
  }
}

/// A nose that slides along one wall passes on to another that lies flush with it, once it is clearly past its end.
void TouchSearch::try_entering(const VecSeries& path, const Face& face, double blur) {
  if (face.is_endless || !trajectories_.is_constrained(body_)) return;
  const double clear = 8 * least_slack * blur;
  const std::array<Limit, 2> limits = limits_of(face, false, face.from_normal, path[0], 0);
  for (const int end : {0, 1}) {
    if (face.ends[end].turn < 0 || limits[end].room > clear / 2) continue;
    Polynomial way_left;
    way_left.size = path.size;
    way_left[0] = clear - limits[end].room;
    for (int k = 1; k < path.size; ++k) way_left[k] = -dot(limits[end].direction, path[k]);
    tried_.clear();
    end_at(first_fall(way_left, 0, end_), true);
  }
}

double TouchSearch::fall_of(const Polynomial& gap, double from) {
  if (bisect_step_ == 0) return first_fall(gap, from, end_);
  tried_.clear();
  return bisect_to_contact(gap, from, end_, BisectSteps(now_.value(), bisect_step_).first / unit_, bisect_step_ / unit_,
                           probes_ != nullptr ? &tried_ : nullptr);
}

void TouchSearch::try_roots(const Polynomial& gap, double blur, FeaturePair features) {
  const double width = lift * blur;
  double s = 0;
  if (gap[0] <= width) {
    if (gap[0] > -deepest_touch * std::min(own_.girth, other_.girth) - width) {
      Polynomial lifted = gap;
      lifted[0] = width;
      if (const double root = fall_of(lifted, 0); root < infinity && is_touch(features, root, true)) end_at(root, true);
    }
    s = rise_to(2 * width, gap, 0, end_);
  }
  while (s < end_) {
    s = fall_of(gap, s);
    if (s == infinity) return;
    if (is_touch(features, s, false)) end_at(s, true);
    s = s < end_ ? std::max(rise_to(width, gap, s, end_), std::nextafter(s, infinity)) : infinity;
  }
}

/// A look too many costs little, so this errs on that side. But a gap that was closed would be looked at again and
/// again, so it must be one that would be acted on.
bool TouchSearch::is_touch(FeaturePair features, double s, bool was_closed) const {
  const Precise time = now_ + unit_ * s;
  const Solid a = solid_of(trajectories_, body_, time);
  const Solid b = solid_of(trajectories_, neighbour_, time);
  const Touch touch = touch_of(a, b, features);
  Leeway leeway = exact_leeway(trajectories_.world(), a, b);
  leeway.margin = std::max(leeway.margin, touch.gap);
  if (was_closed && is_real(a, b, touch, leeway)) return true;
  leeway.takes_rivals = true;
  if (was_closed && (touch.gap < -least_slack * touch.blur || is_real(a, b, touch, leeway))) return false;

  // The more it grazes, the less sure is the place of the touch along the face.
  const Vec velocity = a.velocity_at(touch.point) - b.velocity_at(touch.point);
  const double closing = std::abs(dot(velocity, touch.normal));
  const double grazing = closing > 1e-7 * norm(velocity) ? norm(velocity) / closing : 1e7;
  leeway.slack = 4 * lift * touch.blur * (velocity != Vec{} ? grazing : 1) + (was_closed ? 0 : std::abs(touch.gap));
  return is_real(a, b, touch, leeway);
}

}  // namespace carom::hard
