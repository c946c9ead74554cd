#include "soft/law/cohesion.hpp"

#include "math/constants.hpp"
#include "math/elementary.hpp"

namespace carom::soft {
namespace {

double cube_root_or_zero(double x) { return x > 0 ? root(x, 3) : 0; }

}  // namespace

Cohesion::Cohesion(const ContactRule& rule) : density(rule.cohesion), twisting_friction(rule.twisting_friction) {
  if (rule.contact_modulus > 0) neck = std::sqrt(4 * pi * rule.surface_energy / rule.contact_modulus);
  if (rule.bridge_volume == 0) return;
  bridge_pull = 4 * pi * rule.surface_tension * std::max(angle_in_radians(rule.contact_angle).cosine, 0.0);
  bridge_decay = 1 / std::sqrt(2 * rule.bridge_volume);
  rupture_gap = (1 + rule.contact_angle / 2) * root(rule.bridge_volume, 3);
}

double Cohesion::range(double radius) const {
  return std::max(0.7501 * neck * cube_root_or_zero(neck * radius / 4), rupture_gap);  // with room for rounding
}

double Cohesion::pull_off(double stiffness, double radius) const {
  return (9.0 / 16 * stiffness * squared(neck) + bridge_pull) * radius;
}

/// Each is where a contact that snaps shut from rest turns back.
double Cohesion::hertz_overlap(double stiffness, double radius) const {
  const double by_neck = squared(squared(cube_root_or_zero(2 * neck * radius))) / radius;
  const double by_density = radius * squared(2.5 * pi * density / stiffness);
  const double by_bridge = squared(cube_root_or_zero(2.5 * bridge_pull * std::sqrt(radius) / stiffness));
  return std::min(by_neck + by_density + by_bridge, radius);
}

double Cohesion::bridge_stiffness(double radius) const {
  constexpr double steepest = 2.6;  // slope of 1 / (1 + 2.1 S + 10 S^2)
  return steepest * bridge_pull * radius * bridge_decay * std::sqrt(radius);
}

double Cohesion::neck_energy(double stiffness, const Encounter& at) const {
  if (neck == 0) return 0;
  // The root of the patch's radius, by halving. Across too wide a gap it is that at which the neck breaks.
  const double pressed = std::max(at.overlap, 0.0);
  double low = root(neck * at.radius / 4, 3);
  double high = 2 * low + std::sqrt(std::sqrt(at.radius * pressed));
  for (int halving = 0; halving < 52; ++halving) {
    const double middle = (low + high) / 2;
    (squared(squared(middle)) < at.radius * (at.overlap + neck * middle) ? low : high) = middle;
  }
  const double lift = neck * low;
  const double whole = squared(low) * (0.4 * squared(at.overlap) - 0.2 * at.overlap * lift - 0.225 * squared(lift));
  return stiffness * (whole - 0.4 * std::sqrt(at.radius * pressed) * squared(pressed));
}

double Cohesion::overlap_energy(const Encounter& at) const {
  if (density == 0) return 0;
  const double depth = std::clamp(at.overlap, 0.0, at.radius);
  const double share = depth * at.per_radii;
  return -density * pi * squared(depth) * (12 * at.radius - (4 - share) * depth) / (12 * (1 - share));
}

double Cohesion::bridge_energy(const Encounter& at) const {
  const double decay = bridge_decay * std::sqrt(at.radius);
  const double gap = std::clamp(-at.overlap, 0.0, rupture_gap);
  const double eased = 2 * gap / (2 + bridge::linear * decay * gap);
  const double tangent_squared = (bridge::quadratic - squared(bridge::linear) / 4) * squared(decay * eased);
  return bridge_pull * at.radius * (eased * arctan_ratio(tangent_squared) - std::max(at.overlap, 0.0));
}

}  // namespace carom::soft
