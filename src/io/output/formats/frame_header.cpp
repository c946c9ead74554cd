#include "io/output/formats/frame_header.hpp"

#include <map>
#include <set>

#include "scene/names.hpp"

namespace carom {
namespace {

std::vector<int> types_of(const std::vector<Layout::Look>& looks) {
  constexpr std::size_t highest_kept = 1000;  // LAMMPS keeps tables of every pair of types
  std::map<std::string, int> type_of_material;
  std::set<int> taken;
  for (const Layout::Look& look : looks) {
    const std::size_t number = number_in_name(look.material, "type").value_or(highest_kept + 1);
    if (number <= highest_kept) taken.insert(type_of_material[look.material] = static_cast<int>(number));
  }
  std::vector<int> types;
  int next = 1;
  for (const Layout::Look& look : looks) {
    int& type = type_of_material[look.material];
    for (; type == 0; ++next) type = taken.contains(next) ? 0 : next;
    types.push_back(type);
  }
  return types;
}

}  // namespace

bool is_present(const Simulation& simulation, const Spring& spring) {
  const auto is_there = [&](const Spring::End& end) {
    const auto* name = std::get_if<std::string>(&end);
    return name == nullptr || simulation.is_present(simulation.body_index(*name));
  };
  return is_there(spring.from) && is_there(spring.to);
}

FrameHeader::FrameHeader(const Simulation& simulation)
    : layout(simulation.layout()), type_of_look(types_of(layout.looks)), walled{layout.min, layout.max} {
  for (const int type : type_of_look) types = std::max(types, type);
  is_tilted = layout.shear_offset != 0 || layout.shear_rate != 0;
  double margin = 0;
  for_each_body(simulation, [&](std::size_t /*index*/, const BodyState& body) {
    ++count;
    box.include(body.position);
    margin = std::max(margin, body.diameter);
  });
  if (count == 0) {
    box.include({});
    margin = 0.5;
  }

  for (int axis = 0; axis < 3; ++axis) {
    double& low = walled.low[axis];
    double& high = walled.high[axis];
    if (simulation.scene().world.boundary[axis] == Boundary::open) low = -(high = infinity);
    // The margin must survive rounding, however far the bodies have flown.
    const double room = std::max(margin, 4 * epsilon * std::max(std::abs(box.low[axis]), std::abs(box.high[axis])));
    box.low[axis] = std::isfinite(low) ? low : std::min(box.low[axis], high) - room;
    box.high[axis] = std::isfinite(high) ? high : std::max(box.high[axis], low) + room;
  }
}

}  // namespace carom
