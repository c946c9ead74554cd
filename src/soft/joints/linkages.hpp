#pragma once

#include <array>
#include <memory>
#include <vector>

#include "math/envelope_matrix.hpp"
#include "soft/joints/joints.hpp"

namespace carom::soft {

/// The groups of bodies that rods, pins, welds and wires hold together.
///
/// A joint is only as stiff as a contact, so its spring and dashpot would take a share of every impact, however stiff
/// both were. While contacts press on a linkage with more than twice its weight it is therefore braced: each joint
/// gains a dashpot so strong that it passes an impact on as a rigid one would, and only creeps to its stretch under a
/// load that lasts. Those dashpots are implicit, and solved together. Like the joints, every rank works out all of
/// them.
class Linkages {
 public:
  explicit Linkages(const World& world);

  [[nodiscard]] bool empty() const { return mobility_shares_.empty(); }

  /// While contacts are found, a braced body seems as heavy as it acted in the last step, so that their dashpots give
  /// the restitution asked for.
  void lend_mass(Particles& particles) const;
  void restore_mass(const World& world, Particles& particles) const;

  /// While the particles' forces are those of the contacts alone.
  void note_contacts(Particles& particles, const Communicator& comm);
  /// Once all other forces are known: adds those of the braces. `step` is the usual one.
  void brace(const StepPlan& plan, double step, Joints& joints, Ledger& ledger);
  /// After the kick: books what they took.
  void follow(const StepPlan& plan, Ledger& ledger) const;

  void transfer(Archive& archive);

 private:
  struct Linkage {
    Index first = 0;  ///< of its members
    Index end = 0;
    std::vector<Index> joints;  ///< neighbours are near each other in this list
    double weight = 0;
  };
  struct Layout {
    std::vector<Linkage> linkages;
    std::vector<Index> bodies;                ///< of the members, which are those that can move
    std::vector<std::array<Index, 2>> sides;  ///< the members that each joint is from and to, or `none`
  };
  /// What a member feels.
  struct Push {
    Vec force;
    Vec torque;
  };
  static Push push_of(const JointRow& row, std::size_t side) {
    return side == 0 ? Push{-row.force, row.torque_on_from} : Push{row.force, row.torque_on_to};
  }
  struct Braced {
    JointRow row;
    double size = 0;
    double rate = 0;  ///< before the kick
  };

  [[nodiscard]] static Layout lay_out(const World& world);
  /// The acceleration of a member under one push, along another.
  [[nodiscard]] double coupling(const Particles& particles, Index member, const Push& a, const Push& b) const;
  /// Fills `rows_`, and `sizes_` with the impulses along them that would keep each strain as it is through the next
  /// step. False if that would be too slow.
  bool solve(const StepPlan& plan, const Joints& joints, const Linkage& linkage);
  /// The rate along a row that the kick would leave, beyond that at which its strain stays as it is.
  [[nodiscard]] double excess_rate(const StepPlan& plan, const JointRow& row) const;
  void weigh(const StepPlan& plan, double step, const Linkage& linkage);
  [[nodiscard]] double rate_of(const Particles& particles, const JointRow& row) const;

  std::shared_ptr<const Layout> layout_;
  std::vector<double> mobility_shares_;  ///< for each member: how readily it gave way, over how a free body would

  // Room for a step's work.
  std::vector<Push> contacts_;
  std::vector<Push> reactions_;
  std::vector<std::size_t> first_rows_;
  std::vector<JointRow> rows_;
  std::vector<double> sizes_;
  std::vector<Braced> braced_;
  EnvelopeMatrix matrix_;
};

}  // namespace carom::soft
