#include "hard/motion/joints.hpp"

#include <algorithm>

#include "hard/motion/surfaces.hpp"

namespace carom::hard {

Axes Axes::turned_by(const Vec& angle) {
  Axes turned;
  if (squared(angle) == 0) return turned;
  const Pose pose{{}, unit(angle), angle_of(norm(angle) / (2 * pi))};
  for (Vec& axis : turned.axis) axis = pose.turn(axis);
  return turned;
}

Axes Axes::after(const Axes& earlier) const {
  const Vec x = unit((*this)(earlier.axis[0]));
  const Vec y = unit(across(x, (*this)(earlier.axis[1])));
  return {{x, y, unit(cross(x, y))}};
}

Joints::Joints(const World& world, const Frame& frame, double time) {
  const auto take = [&](const JointElement& element, const JointState& state) {
    Entry entry{element, state.arms, {}, state.piece};
    if (element.kind != JointKind::bead) {
      Vec from = element.from != none ? frame.position[element.from] + state.arms.from : element.anchor;
      if (element.wall != none) from = placed(world.walls[element.wall].motion.pose_at(time), from);
      entry.periods = world.box.periods_in(state.span - (frame.position[element.to] + state.arms.to - from));
    }
    add(entry);
  };
  for (std::size_t i = 0; i < world.joints.size(); ++i) take(world.joints[i], frame.joints[i]);
  for (const Stuck& stuck : frame.stuck) take(stuck.joint, stuck.state);
  cut(world, time);
}

bool Joints::exclude(Index body, Index other, Index wall) const {
  return std::any_of(of(body).begin(), of(body).end(), [&](Index joint) {
    const JointElement& element = entries_[joint].element;
    const bool is_theirs = other != none ? element.from == other || element.to == other : element.wall == wall;
    return is_theirs && element.excludes_contact_at(time_);
  });
}

void Joints::cut(const World& world, double time) {
  time_ = time;
  next_change_ = infinity;
  for (Entry& entry : entries_) {
    const JointElement& element = entry.element;
    entry.holds = element.holds_at(time) && (element.wall == none || world.walls[element.wall].exists_at(time));
    if (entry.holds) next_change_ = std::min(next_change_, element.until);
  }
}

Index Joints::add(const Entry& entry) {
  for (const Index end : {entry.element.from, entry.element.to}) {
    if (end == none) continue;
    if (end >= of_body_.size()) of_body_.resize(end + 1);
    of_body_[end].push_back(size());
  }
  entries_.push_back(entry);
  return size() - 1;
}

void Joints::follow_wrap(Index body, const Vec& excess) {
  for (const Index joint : of(body)) entries_[joint].periods += entries_[joint].element.to == body ? excess : -excess;
}

}  // namespace carom::hard
