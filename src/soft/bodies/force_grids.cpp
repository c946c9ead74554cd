#include "soft/bodies/force_grids.hpp"

#include <algorithm>

#include "math/orderless_sum.hpp"

namespace carom::soft {
namespace {

/// The weakest force that matters is kept to this share of itself.
constexpr double resolution = 0x1p-20;

double spacing_of(double rounder) { return epsilon * power_of_two_below(rounder); }

}  // namespace

ForceGrids::ForceGrids(const World& world, const Laws& laws) {
  double softest = infinity;
  for (const ContactLaw& law : laws.table) softest = law.stiffness > 0 ? std::min(softest, law.stiffness) : softest;
  const NormalLaw& normal = *laws.normal;
  const double g = norm(world.gravity);

  double weakest_force = infinity;
  double weakest_torque = infinity;
  for (Index body = 0; body < world.size(); ++body) {
    const double radius = world.girth(body);
    largest_diameter = std::max(largest_diameter, 2 * world.reach(body));
    if (world.fixed(body)) continue;
    const auto force_at = [&](double share) { return softest * normal.patch(share * radius, radius) * share * radius; };
    // A body's weight, unless its overlap under that would be lost in the rounding of its position.
    const double force = g > 0 ? std::clamp(world.mass[body] * g, force_at(epsilon), force_at(0x1p-14))
                               : force_at(normal.faint_overlap());
    weakest_force = std::min(weakest_force, force);
    weakest_torque = std::min(weakest_torque, force * radius);
  }

  // 16 such forces still add up exactly.
  strongest_contact = normal.largest_force(laws.most_stiffness(), largest_diameter);
  force_rounder = rounder_for(4 * strongest_contact);
  torque_rounder = rounder_for(2 * strongest_contact * largest_diameter);
  double blur = spacing_of(force_rounder) / weakest_force;
  if (world.can_spin(false)) blur = std::max(blur, spacing_of(torque_rounder) / weakest_torque);
  for (blur = std::min(blur, 1e150); blur > resolution; blur *= fold_ratio) ++folds;
}

}  // namespace carom::soft
