#include "loads.hpp"

namespace carom::lab {
namespace {

double load_on(const WallMap& map, std::size_t facet, const std::string& quantity) {
  if (quantity == "pressure") return map.pressure[facet];
  if (quantity == "shear") return map.shear[facet];
  // These are totals, by which a large facet would outshine a small one beside it.
  const double total = quantity == "wear" ? map.wear[facet] : map.impact_energy[facet];
  return map.area[facet] > 0 ? total / map.area[facet] : 0;
}

}  // namespace

void pack_chains(const Simulation& simulation, std::vector<double>& numbers) {
  const ContactPoint* last = nullptr;
  for (const ContactPoint& contact : simulation.network()) {
    // Two bodies may touch at several points, and have a bond too, but they make one link.
    const bool is_same_link =
        last != nullptr && !last->with_wall && !contact.with_wall && last->a == contact.a && last->b == contact.b;
    if (!is_same_link) {
      const auto& [from, to] = contact.ends;
      numbers.insert(numbers.end(), {from.x, from.y, from.z, to.x, to.y, to.z, 0});
    }
    numbers.back() += contact.normal_force();
    last = &contact;
  }
}

void pack_wall_load(const Simulation& simulation, const std::string& quantity, std::vector<double>& numbers) {
  for (const WallMap& map : simulation.wall_maps()) {
    if (!simulation.wall_pose(map.wall).is_present) continue;
    for (std::size_t facet = 0; facet < map.facets.size(); ++facet) {
      const double load = load_on(map, facet, quantity);
      if (load <= 0) continue;
      for (const Vec& corner : map.facets[facet]) numbers.insert(numbers.end(), {corner.x, corner.y, corner.z});
      numbers.push_back(load);
    }
  }
}

}  // namespace carom::lab
