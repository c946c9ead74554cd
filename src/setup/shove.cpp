#include "setup/shove.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "geometry/grids/sphere_grid.hpp"
#include "math/elementary.hpp"
#include "setup/joint_fit.hpp"
#include "setup/joints.hpp"
#include "world/exclusions.hpp"

namespace carom {
namespace {

/// Passes a push from body to body until nothing overlaps, and the joints are met.
class Crowd {
 public:
  /// Which shapes a push may turn.
  enum Turning : std::uint8_t { no_body, all_but_pusher, every_body };

  /// Each push goes `excess` of a girth too far. Nothing but walls and fixed bodies moves `pusher`.
  Crowd(Setup& setup, Index pusher, double excess, Turning turning)
      : setup_(setup),
        world_(setup.world),
        frame_(setup.frame),
        position_(setup.frame.position),
        time_(setup.time),
        pusher_(pusher),
        turning_(turning),
        excess_(excess),
        excluded_(setup.world.joints, setup.frame.stuck),
        joints_(setup, pusher) {
    if (world_.has_angles) frame_.angle.resize(world_.size());
    double least_reach = infinity;
    for (Index body = 0; body < world_.size(); ++body) least_reach = std::min(least_reach, world_.reach(body));
    grid_ = SphereGrid(world_.box, least_reach);
    for (Index body = 0; body < world_.size(); ++body) {
      if (setup.frame.has(body)) enter(body);
    }
  }

  void move(Index body, const Nudge& by) {
    remember(body);
    position_[body] += by.shift;
    if (by.turn != 0) {
      frame_.angle[body] += by.turn;
      joints_.turn_fastenings(body, by.turn);
    }
    enter(body);
    waiting_.push_back(body);
    pulls_at_joints_ = pulls_at_joints_ || joints_.may_move(body);
  }

  /// Moves the pusher alone, without turning it, along whatever is in its way.
  bool slide(const Vec& way, std::size_t patience) {
    const Turning usual = std::exchange(turning_, no_body);
    pusher_yields_ = true;
    move(pusher_, {way});
    const bool settled = settle(patience);
    pusher_yields_ = false;
    turning_ = usual;
    return settled;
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
      joints_.forget_turns();
    }
    for (auto step = undo_.rbegin(); !settled && step != undo_.rend(); ++step) {
      position_[step->body] = step->position;
      if (world_.has_angles) frame_.angle[step->body] = step->angle;
      enter(step->body);
    }
    waiting_.clear();
    undo_.clear();
    return settled;
  }

 private:
  /// Where a body was.
  struct Step {
    Index body;
    Vec position;
    double angle;
  };

  void remember(Index body) { undo_.push_back({body, position_[body], frame_.angle_of(body)}); }
  void enter(Index body) { grid_.place(body, {position_[body], world_.reach(body)}); }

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
    for (const Index body : joints_.bodies()) remember(body);
    const bool are_met = joints_.meet();
    for (std::size_t step = first; are_met && step < undo_.size(); ++step) {
      const Index body = undo_[step].body;
      if (position_[body] == undo_[step].position && frame_.angle_of(body) == undo_[step].angle) continue;
      enter(body);
      waiting_.push_back(body);
    }
    pulls_at_joints_ = false;
    return are_met;
  }

  /// Moves a body, which stands as `placed`, so that a point of it goes `length` along `direction`.
  void push(Index body, const PlacedBody& placed, const Vec& point, const Vec& direction, double length) {
    if (turning_ == no_body || (turning_ == all_but_pusher && body == pusher_)) {
      move(body, {length * direction});
    } else {
      move(body, nudge_of(placed, point, length / mobility_of(placed, point, direction) * direction));
    }
  }

  void push_around(Index body) {
    const double girth = world_.girth(body);
    const double rounding = 16 * epsilon * (largest_component(position_[body]) + world_.reach(body));
    for (Index wall = 0; wall < world_.walls.size(); ++wall) {
      if (excluded_.has_wall(body, wall, time_)) continue;
      const PlacedBody placed = setup_.placed(body);
      const Penetration found = penetration_of(placed, world_.walls[wall], time_);
      // A body is left touching a wall, unless it is being passed to and fro in a corner.
      const double excess = undo_.size() < 16 ? 0 : excess_ * girth;
      if (found.depth > rounding) push(body, placed, found.point, found.normal, found.depth + excess);
    }
    near_.clear();
    grid_.for_each_near(grid_[body], [&](Index other) {
      if (other != body && !excluded_.has_pair(body, other, time_)) near_.push_back(other);
      return true;
    });
    for (const Index other : near_) {
      const PlacedBody placed = setup_.placed(body);
      const PlacedBody beside = setup_.placed_near(other, placed.centre);
      const Penetration found = penetration_of(beside, placed);
      if (found.depth <= rounding) continue;
      const double length = found.depth + excess_ * girth;
      if (other != pusher_ && !world_.fixed(other) && !(pusher_yields_ && body == pusher_)) {
        push(other, beside, found.point, found.normal, length);
      } else {
        push(body, placed, found.point, -found.normal, length);
      }
    }
  }

  const Setup& setup_;
  const World& world_;
  Frame& frame_;
  std::vector<Vec>& position_;
  double time_;
  Index pusher_;
  bool pusher_yields_ = false;
  Turning turning_;
  double excess_;
  Exclusions excluded_;
  JointFit joints_;
  bool pulls_at_joints_ = false;  ///< a body on a joint has moved since they were met
  SphereGrid grid_;
  std::deque<Index> waiting_;
  std::vector<Index> near_;
  std::vector<Step> undo_;
};

bool push_all_apart(Setup& setup, double excess, std::size_t patience, Crowd::Turning turning = Crowd::every_body) {
  Crowd crowd(setup, none, excess, turning);
  for (Index body = 0; body < setup.world.size(); ++body) {
    if (!setup.world.fixed(body) && setup.frame.has(body)) crowd.move(body, {});
  }
  return crowd.settle(patience);
}

/// Short enough that nothing is jumped over. The tip of a shape that turns goes farther than its centre.
double longest_stride(const World& world) {
  double stride = infinity;
  for (Index body = 0; body < world.size(); ++body)
    stride = std::min(stride, world.girth(body) / (world.outline(body) != nullptr ? 4 : 2));
  return stride;
}

/// The least motion of a body's mass that takes the end of an arm along `way`.
Nudge pull(const PlacedBody& body, const Vec& arm, const Vec& way) {
  const double turn = cross(arm, way).z / (body.gyration() + squared(arm));
  return {way - (arm_of(arm, turn) - arm), turn};
}

}  // namespace

void shove(Setup& setup, Index body, const Vec& target, const Vec& point, bool swings) {
  const World& world = setup.world;
  Crowd crowd(setup, body, world.dimensions == 1 ? 0 : 1e-4, swings ? Crowd::every_body : Crowd::all_but_pusher);
  const auto arm = [&] { return arm_of(point, setup.frame.angle_of(body)); };
  const auto way_left = [&] { return world.box.nearest_image(target - setup.frame.position[body] - arm()); };

  // A jam halves the stride, to come as close as it can.
  double stride = longest_stride(world);
  const std::size_t patience = 200 + 4 * std::min<std::size_t>(world.size(), 1000);
  const int most_strides = world.has_outlines ? 10'000 : 2000;
  for (int strides = 0, jams = 0; strides < most_strides && jams < (world.dimensions == 1 ? 40 : 6); ++strides) {
    const Vec remaining = way_left();
    const double distance = norm(remaining);
    const Vec way = distance <= stride ? remaining : stride / distance * remaining;
    crowd.move(body, swings ? pull(setup.placed(body), arm(), way) : Nudge{way});
    const auto is_nearer = [&] { return norm(way_left()) <= distance - stride / 1000; };
    if (crowd.settle(patience)) {
      if (distance <= stride || !is_nearer()) return;
      continue;
    }
    // A flat face cannot roll aside, so a crate that is pressed on to its stack slides along that.
    if (world.has_outlines && crowd.slide(way, patience) && is_nearer()) continue;
    stride /= 2;
    ++jams;
  }
}

bool separate(Setup& setup) { return push_all_apart(setup, 1e-3, 10'000 + 500 * std::size_t{setup.world.size()}); }

bool make_room(Setup& setup) {
  return push_all_apart(setup, 0, 200 + 4 * std::size_t{setup.world.size()}, Crowd::no_body) || separate(setup);
}

}  // namespace carom
