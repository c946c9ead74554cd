#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "soft/joints/wire.hpp"
#include "soft/step/step_plan.hpp"
#include "world/ledger.hpp"

namespace carom::soft {

/// One way in which a joint does not let its sides move, as the wrench of a force of size 1 that stops them.
struct JointRow {
  Index joint = none;
  Vec force;  ///< on `to`; `from` feels the opposite
  Vec torque_on_from;
  Vec torque_on_to;
  double wall_speed = 0;  ///< of a wire, along the force
  /// The change of the strain along the force in the last step. There is none for a turn.
  std::optional<double> move = std::nullopt;
};

/// The scene's joints, as a step sees them. As with springs, every rank works out all of them.
class Joints {
 public:
  Joints(const World& world, const std::vector<JointState>& states, double time);

  /// Cuts those whose time has come, or whose body or wall has gone, and books what they held. Returns whether that
  /// lets anything touch.
  bool cut(const World& world, const Laws& laws, const Particles& particles, const Profiles* profiles,
           const Exclusions& exclusions, double time, Ledger& ledger);
  /// Before the kick: follows their ends through the last step, adds their forces to the particles, and books them.
  void pull(const StepPlan& plan, Ledger& ledger);
  /// After that: appends the rows of a rod, a pin, a weld or a bead, if it holds.
  void add_rows(const StepPlan& plan, Index number, std::vector<JointRow>& rows) const;
  /// Adds to what a joint puts on its sides, and books it.
  void bear(const StepPlan& plan, Index number, const JointWrench& load, Ledger& ledger);

  // As they were when forces were last found.
  [[nodiscard]] std::vector<JointState> states(const World& world) const;
  [[nodiscard]] double energy() const;
  /// The largest stretch, as a share of the smaller radius.
  [[nodiscard]] double loosest() const { return loosest_; }

  /// What their states in a frame do not say.
  void transfer(Archive& archive, const World& world);

 private:
  struct State {
    Strain strain;  ///< a bead's span is its offset from the wire at rest
    Index piece = 0;
    bool holds = true;
    Vec force;
    double energy = 0;
    Vec move;  ///< see JointWrench
  };

  [[nodiscard]] JointWrench keep_on_wire(const StepPlan& plan, const JointElement& joint, const JointEnds& ends,
                                         State& state) const;

  std::vector<State> states_;
  std::shared_ptr<const std::map<Index, Wire>> wires_;  ///< by wall
  double loosest_ = 0;
};

/// The law that a joint takes its stiffness from. A body that is held to a fixed point meets its own material.
const ContactLaw& joint_law_of(const JointElement& joint, const World& world, const Laws& laws);

}  // namespace carom::soft
