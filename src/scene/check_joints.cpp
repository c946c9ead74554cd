#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "scene/check.hpp"

// Springs and joints, as far as they can be checked before the bodies are placed.

namespace carom {
namespace {

class EndCheck {
 public:
  explicit EndCheck(const Scene& scene) : scene_(scene) {
    for (const Body& body : scene.bodies) bodies_.insert(body.name);
    for (const Wall& wall : scene.walls) walls_.push_back(wall.name);
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      if (scene.world.boundary[axis] != Boundary::wall) continue;
      if (scene.world.min || !scene.imports.empty()) walls_.push_back(fmt::format("{}min", "xyz"[axis]));
      if (scene.world.max || !scene.imports.empty()) walls_.push_back(fmt::format("{}max", "xyz"[axis]));
    }
  }

  [[nodiscard]] bool is_wall(const Spring::End& end) const {
    const std::string* name = std::get_if<std::string>(&end);
    return name != nullptr && !bodies_.contains(*name) && std::count(walls_.begin(), walls_.end(), *name) > 0;
  }

  /// For a spring or a joint between two bodies, or a body and a point.
  template <class Link>
  void check_ends(const TableId& table, const Link& link) const {
    check_end(table, "from", link.from, link.from_point);
    check_end(table, "to", link.to, link.to_point);
    const bool both_points = std::holds_alternative<Vec>(link.from) && std::holds_alternative<Vec>(link.to);
    if (both_points || link.from == link.to) {
      refuse(scene_, table, "to",
             fmt::format("{} would move nothing. Let from and to be two bodies, or a body and a point.", link.name));
    }
  }

  void check_ends_on_wall(const TableId& table, const Joint& joint) const {
    const std::string* name = std::get_if<std::string>(&joint.from);
    if (!is_wall(joint.from)) {
      refuse(scene_, table, "from",
             "a bead's from must name the wall that is its wire, and its to the body. " +
                 (walls_.empty()    ? "Add a [[wall]]."
                  : name != nullptr ? suggestion(*name, walls_)
                                    : fmt::format("Choose from {}.", listed(walls_))));
    }
    if (std::holds_alternative<Vec>(joint.to)) {
      refuse(scene_, table, "to", fmt::format("{} would move nothing. Let to name a body.", joint.name));
    }
    check_end(table, "to", joint.to, joint.to_point);
    if (joint.from_point != Vec{}) {
      refuse(scene_, table, "from_point", "from_point is a place on a body, but from is a wall. Remove it.");
    }
  }

 private:
  void check_end(const TableId& table, const std::string& key, const Spring::End& end, const Vec& point) const {
    const std::string* name = std::get_if<std::string>(&end);
    if (point != Vec{} && scene_.dimensions == 1) {
      refuse(scene_, table, key + "_point",
             fmt::format("on a track bodies are fastened at their centres. Remove {}_point.", key));
    }
    if (point != Vec{} && name == nullptr) {
      refuse(scene_, table, key + "_point",
             fmt::format("{0}_point is a place on a body, but {0} is a fixed point. Remove it.", key));
    }
    if (name == nullptr || bodies_.contains(*name)) return;
    std::vector<std::string> names;
    names.reserve(scene_.bodies.size());
    for (const Body& body : scene_.bodies) names.push_back(body.name);
    std::string remedy = suggestion(*name, names);
    if (name->size() > limits::name_bytes) remedy = fmt::format("A name has at most {} bytes.", limits::name_bytes);
    if (is_wall(end)) remedy = "Only the from of a bead or a weld may be a wall. Give a fixed point instead.";
    refuse(scene_, table, key, fmt::format("{} = \"{}\" names no [[body]]. {}", key, excerpt(*name), remedy));
  }

  const Scene& scene_;
  std::unordered_set<std::string_view> bodies_;
  std::vector<std::string> walls_;
};

void check_keys_of_kind(const Scene& scene, const TableId& table, const Joint& joint) {
  const std::string_view kind = word_for(joint.kind);
  const bool is_bead = joint.kind == JointKind::bead;
  if (scene.dimensions == 1 && (is_bead || joint.kind == JointKind::pin)) {
    refuse(scene, table, "kind",
           fmt::format(R"(a {} needs dimensions = 2 or 3. On a track use "rod", "rope" or "weld".)", kind));
  }
  if (joint.length && !has_length(joint.kind)) {
    refuse(scene, table, "length", fmt::format(R"(a {} has no length. Remove it, or use "rod" or "rope".)", kind));
  }
  if (joint.at && (has_length(joint.kind) || is_bead || scene.dimensions == 1)) {
    refuse(scene, table, "at",
           fmt::format("at is for a pin or a weld, off a track. Remove it{}.",
                       is_bead || scene.dimensions == 1 ? "" : ", or use from_point and to_point"));
  }
  if (is_bead && joint.to_point != Vec{}) {
    refuse(scene, table, "to_point", "a bead keeps the body's centre on its wire. Remove to_point.");
  }
}

}  // namespace

void check_springs_and_joints(const Scene& scene) {
  if (scene.joints.size() > limits::joints) {
    refuse(scene, {"joint", limits::joints}, {}, fmt::format("a scene may have at most {} joints.", limits::joints));
  }
  const EndCheck check(scene);
  for (std::size_t index = 0; index < scene.springs.size(); ++index)
    check.check_ends({"spring", index}, scene.springs[index]);
  for (std::size_t index = 0; index < scene.joints.size(); ++index) {
    const Joint& joint = scene.joints[index];
    const TableId table{"joint", index};
    check_keys_of_kind(scene, table, joint);
    if (joint.kind == JointKind::bead || (joint.kind == JointKind::weld && check.is_wall(joint.from))) {
      check.check_ends_on_wall(table, joint);
    } else {
      check.check_ends(table, joint);
    }
  }
}

}  // namespace carom
