#include "setup/joint_fit.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/walls/polyline.hpp"
#include "scene/check.hpp"
#include "setup/joints.hpp"

namespace carom {
namespace {

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

JointFit::JointFit(Setup& setup, Index leader)
    : world_(setup.world), frame_(setup.frame), time_(setup.time), leader_(leader), members_(1) {
  std::size_t number = 0;
  for (; number < world_.joints.size(); ++number) add_link(world_.joints[number], frame_.joints[number], number);
  for (Stuck& weld : frame_.stuck) add_link(weld.joint, weld.state, number++);
  for (std::size_t i = 0; world_.has_angles && i < frame_.spring_arms.size(); ++i) {
    member_of(world_.springs[i].from);
    member_of(world_.springs[i].to);
  }

  const auto turn_with = [&](Index from, Index to, Arms& arms) {
    for (const auto& [body, arm] : {std::pair(from, &arms.from), std::pair(to, &arms.to)}) {
      const auto found = member_of_.find(body);
      if (found == member_of_.end()) continue;
      Member& member = members_[found->second];
      member.arms.push_back(arm);
      member.reach = std::max(member.reach, norm(*arm));
    }
  };
  for (std::size_t i = 0; i < frame_.spring_arms.size(); ++i)
    turn_with(world_.springs[i].from, world_.springs[i].to, frame_.spring_arms[i]);
  for (std::size_t i = 0; i < world_.joints.size(); ++i)
    turn_with(world_.joints[i].from, world_.joints[i].to, frame_.joints[i].arms);
  for (Stuck& weld : frame_.stuck) turn_with(weld.joint.from, weld.joint.to, weld.state.arms);

  for (Member& member : members_) {
    if (member.body == none || (member.body != leader_ && world_.fixed(member.body))) continue;
    member.shift_weight = member.body == leader_ ? 1e-4 : 1;
    if (world_.dimensions > 1) member.turn_weight = 1 / squared(member.reach);
  }
}

void JointFit::add_link(const JointElement& joint, JointState& state, std::size_t number) {
  if (!frame_.holds(joint, time_)) return;
  if (joint.wall != none && !world_.walls[joint.wall].exists_at(time_)) return;
  Link link{&joint, &state, number, {member_of(joint.from), member_of(joint.to)}};
  if (joint.kind == JointKind::bead && world_.walls[joint.wall].is_faceted())
    link.wire = in_order(*world_.walls[joint.wall].facets);
  links_.push_back(std::move(link));
}

std::size_t JointFit::member_of(Index body) {
  if (body == none) return 0;
  const auto [found, is_new] = member_of_.emplace(body, members_.size());
  if (is_new) members_.push_back({.body = body, .reach = world_.reach(body)});
  return found->second;
}

std::vector<Index> JointFit::bodies() const {
  std::vector<Index> bodies;
  for (const Member& member : members_) {
    if (member.shift_weight > 0) bodies.push_back(member.body);
  }
  return bodies;
}

bool JointFit::may_move(Index body) const {
  const auto found = member_of_.find(body);
  return found != member_of_.end() && members_[found->second].shift_weight > 0;
}

void JointFit::turn_fastenings(Index body, double angle) {
  const auto found = member_of_.find(body);
  if (found == member_of_.end()) return;
  Member& member = members_[found->second];
  for (Vec* arm : member.arms) *arm = arm_of(*arm, angle);
  member.turned += angle;
}

void JointFit::forget_turns() {
  for (Member& member : members_) member.turned = 0;
}

void JointFit::keep_angle_of_leader() {
  if (!may_move(leader_)) return;
  Member& leader = members_[member_of_.at(leader_)];
  leader.shift_weight = 1;
  leader.turn_weight = 0;
}

void JointFit::add_row(const Link& link, const Vec& direction, double error) {
  const Arms& arms = link.state->arms;
  rows_.push_back(
      {&link, {{{-direction, cross(direction, arms.from)}, {direction, cross(arms.to, direction)}}}, error});
}

void JointFit::add_bead_rows(Link& link) {
  const RigidWall& wall = world_.walls[link.joint->wall];
  const Pose pose = wall.motion.pose_at(time_);
  const Vec centre = pose.at_rest(frame_.position[link.joint->to]);
  if (link.wire.empty()) {
    const Clearance found = wall.closest_to(centre);
    add_row(link, pose.turn(found.normal), found.distance);
    return;
  }
  const Foot foot = follow_wire(link.wire, centre, link.state->piece);
  const Vec offset = centre - foot.point;
  add_row(link, pose.turn(left_of(foot.direction)), dot(offset, left_of(foot.direction)));
  const double beyond = dot(offset, foot.direction);
  if ((foot.is_at_start && beyond < 0) || (foot.is_at_end && beyond > 0))
    add_row(link, pose.turn(foot.direction), beyond);
}

void JointFit::add_rows(Link& link) {
  const JointElement& joint = *link.joint;
  if (joint.kind == JointKind::bead) {
    add_bead_rows(link);
    return;
  }
  Vec& span = link.state->span;
  const Vec plain = plain_span(world_, joint, link.state->arms, frame_, time_);
  span = plain + world_.box.periods_in(span - plain);
  if (has_length(joint.kind)) {
    const Clearance apart = Clearance::of_offset(span);
    const double excess = apart.distance - joint.length;
    if (joint.kind == JointKind::rod) {
      add_row(link, apart.normal, excess);
    } else if (excess > -1e-9 * joint.length) {
      // A rope that is just taut counts too, or it and its neighbours would take turns at being too long.
      add_row(link, apart.normal, std::max(excess, 0.0));
    }
    return;
  }
  for (int axis = 0; axis < 3; ++axis) {
    Vec direction;
    direction[axis] = 1;
    if (axis < world_.dimensions) add_row(link, direction, span[axis]);
    if (joint.kind != JointKind::weld || !(world_.dimensions == 3 || axis == 2)) continue;
    const double reach = members_[link.members[1]].reach;
    rows_.push_back({&link, {{{{}, -reach * direction}, {{}, reach * direction}}}, reach * link.state->twist[axis]});
  }
}

void JointFit::spread(const std::vector<double>& multipliers) {
  for (Member& member : members_) member.move = {};
  for (std::size_t r = 0; r < rows_.size(); ++r) {
    for (std::size_t side = 0; side < 2; ++side) {
      Member& member = members_[rows_[r].link->members[side]];
      member.move.shift += multipliers[r] * member.shift_weight * rows_[r].gradient[side].shift;
      member.move.turn += multipliers[r] * member.turn_weight * rows_[r].gradient[side].turn;
    }
  }
}

/// Conjugate gradients. A little damping keeps the step finite where rows say the same thing, or opposite things.
void JointFit::solve() {
  constexpr double damping = 1e-9;
  std::vector<double> multipliers(rows_.size());
  std::vector<double> residual(rows_.size());
  for (std::size_t r = 0; r < rows_.size(); ++r) residual[r] = -rows_[r].error;
  std::vector<double> direction = residual;
  std::vector<double> image(rows_.size());
  double size = inner(residual, residual);
  const double enough = 1e-12 * size;
  for (std::size_t turn = 0; turn < 20 + 4 * rows_.size() && size > enough; ++turn) {
    spread(direction);
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      image[r] = damping * direction[r];
      for (std::size_t side = 0; side < 2; ++side) {
        const Move& move = members_[rows_[r].link->members[side]].move;
        image[r] += dot(move.shift, rows_[r].gradient[side].shift) + dot(move.turn, rows_[r].gradient[side].turn);
      }
    }
    const double step = size / inner(direction, image);
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      multipliers[r] += step * direction[r];
      residual[r] -= step * image[r];
    }
    const double last_size = std::exchange(size, inner(residual, residual));
    for (std::size_t r = 0; r < rows_.size(); ++r) direction[r] = residual[r] + size / last_size * direction[r];
  }
  spread(multipliers);
}

void JointFit::apply() {
  // The rows hold for small moves only: turns of half a radian, and shifts of a few times what is amiss.
  double amiss = 0;
  for (const Row& row : rows_) amiss += std::abs(row.error);
  double excess = 1;
  for (const Member& member : members_) {
    if (member.body == none) continue;
    excess = std::max({excess, 2 * norm(member.move.turn), norm(member.move.shift) / (2 * amiss + member.reach)});
  }
  for (const Member& member : members_) {
    if (member.shift_weight == 0) continue;
    frame_.position[member.body] += member.move.shift / excess;
    const double angle = norm(member.move.turn);
    if (angle == 0) continue;
    const Pose pose{{}, member.move.turn / angle, angle_of(angle / excess / (2 * pi))};
    for (Vec* arm : member.arms) *arm = pose.turn(*arm);
    if (!world_.has_angles) continue;
    frame_.angle.resize(world_.size());
    frame_.angle[member.body] += member.move.turn.z / excess;
  }
  for (const Link& link : links_)
    if (link.joint->kind == JointKind::weld)
      link.state->twist += (members_[link.members[1]].move.turn - members_[link.members[0]].move.turn) / excess;
}

bool JointFit::meet() {
  // What has stuck is welded anew as it lies: a ring that closed while it was strained could never be met.
  for (Stuck& weld : frame_.stuck) {
    weld.state.arms.to -= std::exchange(weld.state.span, {});
    weld.state.twist = {};
  }
  for (const Link& link : links_) {
    if (link.joint->kind == JointKind::weld)
      link.state->twist.z += members_[link.members[1]].turned - members_[link.members[0]].turned;
  }
  forget_turns();
  for (int iteration = 0;; ++iteration) {
    rows_.clear();
    for (Link& link : links_) add_rows(link);
    double roundings = 0;
    for (const Row& row : rows_) {
      const Link& link = *row.link;
      const double size = largest_component(frame_.position[link.joint->to]) + link.joint->length +
                          members_[link.members[0]].reach + members_[link.members[1]].reach;
      if (std::abs(row.error) <= roundings * epsilon * size) continue;
      roundings = std::abs(row.error) / (epsilon * size);
      worst_ = link.number;
    }
    // A chain that is pulled straight converges slowly, and its last digits never do.
    if (roundings <= (iteration == 0 ? 32 : (iteration < 20 ? 8 : 1000))) return true;
    if (iteration == 100) return false;
    solve();
    apply();
  }
}

}  // namespace carom
