#include "setup/shove.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "geometry/grids/sphere_grid.hpp"
#include "math/elementary.hpp"
#include "setup/joint_fit.hpp"
#include "world/exclusions.hpp"

namespace carom {
namespace {

/// Passes a push from body to body until nothing overlaps, and the joints are met.
class Crowd {
 public:
  /// Each push goes `excess` of a radius too far. Nothing but walls and fixed bodies moves `pusher`.
  Crowd(Setup& setup, Index pusher, double excess)
      : world_(setup.world),
        frame_(setup.frame),
        position_(setup.frame.position),
        time_(setup.time),
        pusher_(pusher),
        excess_(excess),
        excluded_(setup.world.joints, setup.frame.stuck),
        joints_(setup, pusher) {
    for (Index body = 0; body < world_.size(); ++body) smallest_ = std::min(smallest_, world_.radius(body));
    grid_ = SphereGrid(world_.box, smallest_);
    for (Index body = 0; body < world_.size(); ++body) {
      if (setup.frame.has(body)) grid_.place(body, {position_[body], world_.radius(body)});
    }
  }

  [[nodiscard]] double smallest_radius() const { return smallest_; }

  void move(Index body, const Vec& by) {
    undo_.emplace_back(body, position_[body]);
    position_[body] += by;
    grid_.place(body, {position_[body], world_.radius(body)});
    waiting_.push_back(body);
    pulls_at_joints_ = pulls_at_joints_ || joints_.may_move(body);
  }

  /// If the pushing does not end within `patience` turns, it is all undone.
  bool settle(std::size_t patience) {
    const Frame fastenings{.spring_arms = frame_.spring_arms, .joints = frame_.joints, .stuck = frame_.stuck};
    const bool settled = push_and_pull(patience);
    if (!settled) {
      // In place, since the fit points into them.
      std::copy(fastenings.spring_arms.begin(), fastenings.spring_arms.end(), frame_.spring_arms.begin());
      std::copy(fastenings.joints.begin(), fastenings.joints.end(), frame_.joints.begin());
      std::copy(fastenings.stuck.begin(), fastenings.stuck.end(), frame_.stuck.begin());
    }
    for (auto step = undo_.rbegin(); !settled && step != undo_.rend(); ++step) {
      position_[step->first] = step->second;
      grid_.place(step->first, {step->second, world_.radius(step->first)});
    }
    waiting_.clear();
    undo_.clear();
    return settled;
  }

 private:
  bool push_and_pull(std::size_t patience) {
    constexpr int most_pulls = 100;
    for (int pulls = 0; pulls < most_pulls; ++pulls) {
      if (pulls_at_joints_ && !meet_joints()) return false;
      for (; !waiting_.empty() && patience > 0; --patience) {
        const Index body = waiting_.front();
        waiting_.pop_front();
        push_around(body);
      }
      if (!waiting_.empty() || !pulls_at_joints_) return waiting_.empty();
    }
    return false;
  }

  bool meet_joints() {
    const std::size_t first = undo_.size();
    for (const Index body : joints_.bodies()) undo_.emplace_back(body, position_[body]);
    const bool are_met = joints_.meet();
    for (std::size_t step = first; are_met && step < undo_.size(); ++step) {
      const Index body = undo_[step].first;
      if (position_[body] == undo_[step].second) continue;
      grid_.place(body, {position_[body], world_.radius(body)});
      waiting_.push_back(body);
    }
    pulls_at_joints_ = false;
    return are_met;
  }

  void push_around(Index body) {
    const double radius = world_.radius(body);
    const double rounding = 16 * epsilon * (largest_component(position_[body]) + radius);
    for (Index wall = 0; wall < world_.walls.size(); ++wall) {
      if (excluded_.has_wall(body, wall, time_)) continue;
      const Clearance nearest = world_.walls[wall].nearest_within(position_[body], radius, time_);
      const double overlap = radius - nearest.distance;
      // A body is left touching a wall, unless it is being passed to and fro in a corner.
      const double excess = undo_.size() < 16 ? 0 : excess_ * radius;
      if (overlap > rounding) move(body, (overlap + excess) * nearest.normal);
    }
    near_.clear();
    grid_.for_each_near(grid_[body], [&](Index other) {
      if (other != body && !excluded_.has_pair(body, other, time_)) near_.push_back(other);
      return true;
    });
    for (const Index other : near_) {
      const Vec apart = world_.box.nearest_image(position_[other] - position_[body]);
      const double distance = norm(apart);
      const double overlap = radius + world_.radius(other) - distance;
      if (overlap <= rounding) continue;
      const Vec push = (overlap + excess_ * radius) * (distance > 0 ? apart / distance : Vec{1});
      const bool gives_way = other != pusher_ && !world_.fixed(other);
      move(gives_way ? other : body, gives_way ? push : -push);
    }
  }

  const World& world_;
  Frame& frame_;
  std::vector<Vec>& position_;
  double time_;
  Index pusher_;
  double excess_;
  Exclusions excluded_;
  JointFit joints_;
  bool pulls_at_joints_ = false;  ///< a body on a joint has moved since they were met
  double smallest_ = infinity;
  SphereGrid grid_;
  std::deque<Index> waiting_;
  std::vector<Index> near_;
  std::vector<std::pair<Index, Vec>> undo_;
};

bool push_all_apart(Setup& setup, double excess, std::size_t patience) {
  Crowd crowd(setup, none, excess);
  for (Index body = 0; body < setup.world.size(); ++body) {
    if (!setup.world.fixed(body) && setup.frame.has(body)) crowd.move(body, {});
  }
  return crowd.settle(patience);
}

}  // namespace

void shove(Setup& setup, Index body, const Vec& target) {
  const World& world = setup.world;
  const Vec& position = setup.frame.position[body];
  Crowd crowd(setup, body, world.dimensions == 1 ? 0 : 1e-4);

  // Short strides, so that nothing is jumped over. A jam halves the stride, to come as close as it can.
  double stride = crowd.smallest_radius() / 2;
  constexpr int most_strides = 2000;
  for (int strides = 0, jams = 0; strides < most_strides && jams < (world.dimensions == 1 ? 40 : 6); ++strides) {
    const Vec remaining = world.box.nearest_image(target - position);
    const double distance = norm(remaining);
    crowd.move(body, distance <= stride ? remaining : stride / distance * remaining);
    if (!crowd.settle(200 + 4 * std::min<std::size_t>(world.size(), 1000))) {
      stride /= 2;
      ++jams;
    } else if (distance <= stride || norm(world.box.nearest_image(target - position)) > distance - stride / 1000) {
      return;
    }
  }
}

void separate(Setup& setup) { push_all_apart(setup, 1e-3, 10'000 + 500 * std::size_t{setup.world.size()}); }

void make_room(Setup& setup) {
  if (!push_all_apart(setup, 0, 200 + 4 * std::size_t{setup.world.size()})) separate(setup);
}

}  // namespace carom
