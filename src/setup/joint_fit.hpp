#pragma once

#include <array>
#include <map>
#include <vector>

#include "setup/build.hpp"

namespace carom {

/// Moves and turns bodies as little as will meet their joints, by the Gauss-Newton method. Velocities stay as they are.
class JointFit {
 public:
  /// `leader` has been put where it is by hand, so it gives way last. It does so even if it is fixed.
  explicit JointFit(Setup& setup, Index leader = none);

  /// Whether every joint that holds is now met, to rounding. Joints that were met already move nothing.
  bool meet();

  /// Turns what is fastened to a body, whose angle has been changed by so much.
  void turn_fastenings(Index body, double angle);
  /// For when the frame's fastenings have been put back as they were.
  void forget_turns();
  /// Lets the leader give way by shifting alone.
  void keep_angle_of_leader();

  /// The joint that `meet` left farthest from being met. The scene's come first, and then those that have stuck.
  [[nodiscard]] std::size_t worst() const { return worst_; }
  /// The bodies that `meet` may move.
  [[nodiscard]] std::vector<Index> bodies() const;
  [[nodiscard]] bool may_move(Index body) const;

 private:
  struct Move {
    Vec shift;
    Vec turn;
  };
  struct Member {
    Index body = none;
    double shift_weight = 0;
    double turn_weight = 0;
    double reach = 0;        ///< its radius, or its longest arm
    std::vector<Vec*> arms;  ///< all that turn with it
    Move move;
    double turned = 0;  ///< by `turn_fastenings`, since its welds last knew
  };
  struct Link {
    const JointElement* joint;
    JointState* state;
    std::size_t number;
    std::array<std::size_t, 2> members;
    std::vector<const Facet*> wire;
  };
  /// One length that should be 0, and how the moves of a link's two members change it.
  struct Row {
    const Link* link;
    std::array<Move, 2> gradient;
    double error = 0;
  };

  void add_link(const JointElement& joint, JointState& state, std::size_t number);
  std::size_t member_of(Index body);
  void add_rows(Link& link);
  void add_bead_rows(Link& link);
  void add_row(const Link& link, const Vec& direction, double error);
  /// Sets the members' moves from a multiplier for each row.
  void spread(const std::vector<double>& multipliers);
  void solve();
  void apply();

  const World& world_;
  Frame& frame_;
  double time_;
  Index leader_;
  std::vector<Member> members_;  ///< the first stands for all that is not a body
  std::map<Index, std::size_t> member_of_;
  std::vector<Link> links_;
  std::vector<Row> rows_;
  std::size_t worst_ = 0;
};

}  // namespace carom
