#pragma once

#include <map>
#include <utility>
#include <vector>

#include "world/joints.hpp"

namespace carom {

/// The bodies and walls that pass through each other because a joint ties them.
class Exclusions {
 public:
  Exclusions() = default;
  explicit Exclusions(const std::vector<JointElement>& joints, const std::vector<Stuck>& stuck = {}) {
    for (const JointElement& joint : joints) add(joint);
    for (const Stuck& weld : stuck) add(weld.joint);
  }

  void add(const JointElement& joint) {
    if (joint.kind == JointKind::rod || joint.kind == JointKind::rope) return;
    if (joint.from == none && joint.wall == none) return;
    double& until = joint.wall != none ? walls_[{joint.to, joint.wall}] : pairs_[std::minmax(joint.from, joint.to)];
    until = std::max(until, joint.excludes_contact_at(joint.until) ? infinity : joint.until);
  }

  [[nodiscard]] bool empty() const { return pairs_.empty() && walls_.empty(); }
  [[nodiscard]] bool has_pair(Index a, Index b, double time) const { return lasts(pairs_, std::minmax(a, b), time); }
  [[nodiscard]] bool has_wall(Index body, Index wall, double time) const { return lasts(walls_, {body, wall}, time); }

 private:
  using Untils = std::map<std::pair<Index, Index>, double>;

  static bool lasts(const Untils& untils, const std::pair<Index, Index>& sides, double time) {
    const auto found = untils.find(sides);
    return found != untils.end() && time < found->second;
  }

  Untils pairs_;
  Untils walls_;
};

}  // namespace carom
