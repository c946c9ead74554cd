#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/event.hpp"
#include "carom/measure.hpp"
#include "world/ledger.hpp"
#include "world/pager.hpp"
#include "world/world.hpp"

namespace carom {

/// What one soft contact holds: the forces of friction's springs, on body a, and its neck and bridge.
struct ContactHistory {
  Index a = 0;
  Index b = 0;  ///< a body or a wall
  bool with_wall = false;
  Vec normal;  ///< toward a wall
  double compliance = 0;
  Vec sliding;
  Vec rolling;
  std::uint16_t sphere_a = 0;  ///< of clumps
  std::uint16_t sphere_b = 0;
  double twisting = 0;
  double neck = 0;
  double bridge = 0;
};

/// What one point of lasting contact puts on body a.
struct ContactForce {
  Index a = 0;
  Index b = 0;  ///< a body or a wall
  bool with_wall = false;
  Vec normal;
  Vec friction;
  Arms arms = {};      ///< from each centre to the point; a wall has none
  Vec direction = {};  ///< of the normal, from a toward b
  ContactPoint::Kind kind = ContactPoint::contact;
};

/// A run at one moment, with its books made up to that moment.
struct Observation {
  double time = 0;
  Frame frame;
  Ledger ledger;
  double contact_energy = 0;
  std::uint64_t touching = 0;
  std::uint64_t steps = 0;
  std::uint64_t guarded = 0;

  // For a soft solver that takes over from another.
  std::optional<double> chosen_stiffness;
  double least_stiffness = 0;  ///< that later stages will need
  std::vector<Event> open_events;
  std::vector<ContactHistory> histories;
  double deepest_share = 0;  ///< the deepest overlap so far, as a share of the smaller radius

  /// In a divided run, this has the rows that the frame lacks.
  mutable std::optional<Pager> pager;

  std::uint64_t touching_walls = 0;  ///< among `touching`
  std::optional<Dyad> stress;        ///< at this moment, in a periodic box under soft contacts
  bool nets_drift = false;           ///< the solver leaves the motion of all bodies together out of the stress

  [[nodiscard]] const Frame& rows_with(Index body) const { return pager ? pager->page_with(body) : frame; }
};

/// How a solver works, as the summary reports it.
struct Method {
  std::optional<double> step;
  std::optional<double> stiffness;
  std::optional<double> safe_step;
  std::optional<double> contact_time;
  int threads = 1;
  std::string simd = "none";
  double tolerance = 0;  ///< the largest ledger error that counts as balanced
  int ranks = 1;
  bool may_halve_step = false;  ///< the step is one that Carom chose, and the ledger's error depends on it
};

/// Throws RunError if a span of time is more steps than any machine could take.
void check_step_count(double span, double step);

/// Moves a world on, by hard or by soft contacts. A solver rests on its last event or whole step, and looks ahead
/// from there without moving, so being watched changes nothing.
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = default;
  Solver(Solver&&) = delete;
  Solver& operator=(const Solver&) = delete;
  Solver& operator=(Solver&&) = delete;
  virtual ~Solver() = default;

  [[nodiscard]] virtual std::unique_ptr<Solver> clone() const = 0;
  [[nodiscard]] virtual Method method() const = 0;
  [[nodiscard]] virtual std::vector<std::string> warnings() const = 0;
  /// For books that do not balance.
  [[nodiscard]] virtual std::string remedy_for_imbalance() const = 0;

  /// Does a few milliseconds of the work that leads up to `time`. Returns the time reached. Throws RunError.
  virtual double advance(double time) = 0;

  /// For a solver that goes from event to event: the first time at which `advance` has one to carry out. Any moment
  /// before then can be observed at once.
  virtual double next_event() { return infinity; }
  /// Tells one that is advanced event by event how far the run is meant to go.
  virtual void set_horizon(double /*time*/) {}

  /// If its method allows. It must then be advanced to the present time again.
  virtual void halve_step() {}

  /// The run at a time that `advance` has just reached.
  virtual Observation observe(double time) = 0;

  virtual std::vector<Event> take_events() = 0;
  /// The events up to `time` that `take_events` does not have yet.
  virtual std::vector<Event> open_events(double time) = 0;

  /// Writes its sections of a checkpoint, at a time that `advance` has just reached.
  virtual void save(Archive& archive, double time) = 0;

  /// The summed sizes of the normal forces on each body, where the solver has forces.
  virtual std::vector<double> contact_loads(double /*time*/) { return {}; }
  /// Those forces one by one, without the joints and the welds.
  virtual std::vector<ContactForce> contact_forces(double /*time*/) { return {}; }
  /// What another solver needs to go on with the same friction, necks and bridges.
  virtual std::vector<ContactHistory> histories(double /*time*/) { return {}; }
};

}  // namespace carom
