#include "hard/guard.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

// Lengths are shares of the smaller diameter.

/// Bodies that are pressed together part fast enough to rise this high.
constexpr double lift_height = 1e-6;

/// With nothing pressing them, bodies that close less than this between impacts are collapsing.
constexpr double collapsed_gap = 1e-10;

/// So many quick impacts in a row are still exact, which is enough for a corner or a cradle.
constexpr int patience = 8;

}  // namespace

// A pile's weight is carried by its impacts, whose rate goes as 1 / sqrt(height). A larger scene is allowed more
// height, or it would all but stand still.
Guard::Guard(const World& world)
    : quick_height_(lift_height * std::min<double>(world.size(), 1000)),
      last_impact_(world.restitution < 1 && world.dimensions > 1 ? world.size() : 0, -1e100),
      haste_(last_impact_.size()) {}

bool Guard::finds_too_quick(const Paths& paths, const Contact& contact, double closing_speed, const Precise& now) {
  const Index body = contact.body;
  const Index other = contact.other.moves(paths.world()) ? contact.other.index() : body;
  const double interval = std::max(now - last_impact_[body], now - last_impact_[other]);
  const double size = size_at(paths, contact);
  const double closed = closing_speed * interval / size;

  bool quick = closed * size < small_length(paths, contact, collapsed_gap);
  if (!quick && closed < 10 * quick_height_ && paths.has_smooth_forces()) {
    const double acceleration = norm(paths.load_on(body, now).force) / paths.world().mass[body];
    const double fall = acceleration * squared(interval) / 2 / size;
    quick = fall > 0 && fall < quick_height_;
  }
  for (const Index side : {body, other}) {
    haste_[side] = static_cast<std::int8_t>(std::clamp(haste_[side] + (quick ? 1 : -1), 0, 4 * patience));
  }
  return quick && std::min(haste_[body], haste_[other]) > patience;
}

double Guard::least_parting_speed(const Paths& paths, const Contact& contact, const Vec& relative_velocity,
                                  const Precise& now) {
  const World& world = paths.world();
  double pressing = 0;
  const auto add = [&](Index body, double sign) {
    const Load load = paths.load_on(body, now);
    pressing += (sign * dot(contact.normal, load.force) - load.blur) / world.mass[body];
  };
  add(contact.body, -1);
  if (contact.other.moves(world)) add(contact.other.index(), 1);
  if (!contact.other.is_wall()) {
    // Sliding round each other opens the gap too.
    const double reach = paths.radius(contact.body) + paths.radius(contact.other.index());
    pressing -= squared(cross(contact.normal, relative_velocity)) / reach;
  }
  return pressing > 0 ? std::sqrt(2 * pressing * small_length(paths, contact, lift_height)) : 0;
}

}  // namespace carom::hard
