#include "joints.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "carom/joint_figure.hpp"

namespace carom::lab {
namespace {

/// A body's centre stays within `reach` of `anchor`.
struct Tether {
  Vec anchor;
  double reach = 0;
};

/// Follows the scene's joints outward from what is fixed.
std::map<std::size_t, Tether> tethers_of(const Simulation& simulation) {
  constexpr std::size_t most_joints = 200;
  const Scene& scene = simulation.scene();
  std::map<std::size_t, Tether> tethers;
  if (scene.joints.empty() || scene.joints.size() > most_joints) return tethers;
  std::vector<JointPose> joints = simulation.joints();
  std::erase_if(joints, [](const JointPose& joint) { return !joint.holds || joint.wall || joint.name.empty(); });

  const auto tether_at = [&](const JointPose& joint, std::size_t side) -> std::optional<Tether> {
    const std::optional<std::size_t> body = joint.bodies[side];
    if (!body || (*body < scene.bodies.size() && scene.bodies[*body].fixed)) return Tether{joint.ends[side]};
    const auto found = tethers.find(*body);
    if (found == tethers.end()) return std::nullopt;
    return Tether{found->second.anchor, found->second.reach + norm(joint.arms[side])};
  };
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const JointPose& joint : joints) {
      for (std::size_t side = 0; side < 2; ++side) {
        const std::optional<Tether> other = tether_at(joint, 1 - side);
        const std::optional<std::size_t> body = joint.bodies[side];
        if (!other || !body || tether_at(joint, side)) continue;
        tethers[*body] = {other->anchor, other->reach + joint.length + norm(joint.arms[side])};
        has_grown = true;
      }
    }
  }
  return tethers;
}

/// In diameters.
double reach_of(const Layout::Look& look) {
  double reach = 0.5;
  for (const Vec& point : look.outline) reach = std::max(reach, norm(point));
  return reach;
}

}  // namespace

void pack_joints(const Simulation& simulation, std::vector<double>& numbers, Json& ends) {
  JointFigure figure = joint_figure_of(simulation);
  for (std::size_t i = 0; i < simulation.scene().springs.size(); ++i) {
    const Spring& spring = simulation.scene().springs[i];
    const auto arms = simulation.spring_arms(i);
    for (std::size_t side = 0; side < 2; ++side) {
      if (arms[side] == Vec{} || (spring.stiffness == 0 && spring.damping == 0)) continue;
      const Vec end = simulation.spring_ends(i)[side];
      figure.rods.push_back({end - arms[side], end});
      figure.pins.push_back(end);
    }
  }
  const auto pack = [&](const auto& points) {
    for (const Vec& point : points) numbers.insert(numbers.end(), {point.x, point.y, point.z});
  };
  for (const auto& rod : figure.rods) pack(rod);
  ends["rods"] = numbers.size();
  for (const auto& link : figure.ropes) pack(link);
  ends["ropes"] = numbers.size();
  pack(figure.pins);
  ends["pins"] = numbers.size();
  pack(figure.welds);
  ends["welds"] = numbers.size();
}

Json swings_of(const Simulation& simulation, const Layout& layout) {
  const Vec& gravity = simulation.scene().world.gravity;
  Json regions = Json::array();
  for (const auto& [body, tether] : tethers_of(simulation)) {
    const double reach = tether.reach + simulation.body(body).diameter * reach_of(layout.looks[layout.look_of[body]]);
    Vec low = tether.anchor;
    Vec high = tether.anchor;
    // Few swing above their anchors, and the view follows those that do.
    for (int axis = 0; axis < simulation.scene().dimensions; ++axis) {
      if (gravity[axis] <= 0) low[axis] -= reach;
      if (gravity[axis] >= 0) high[axis] += reach;
    }
    regions.push_back({{"min", json_of(low)}, {"max", json_of(high)}});
  }
  return regions;
}

}  // namespace carom::lab
