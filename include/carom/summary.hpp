#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/measure.hpp"
#include "carom/scene.hpp"
#include "carom/value.hpp"
#include "carom/vec.hpp"

namespace carom {

/// The energy ledger. It balances when total + dissipated - work = initial.
struct Energy {
  double kinetic = 0;  ///< includes `rotational`
  double rotational = 0;
  double potential = 0;  ///< springs, gravity and attraction
  double contact = 0;    ///< stored in overlaps, necks, bridges and bonds
  double total = 0;
  double initial = 0;
  double dissipated = 0;  ///< summed from forces and impulses, never found by subtraction
  double work = 0;
  double error = 0;  ///< the imbalance, relative to the largest energy in play

  // The parts of `dissipated` that were lost as JKR necks and liquid bridges formed and parted, and as bonds broke.
  double necks = 0;
  double bridges = 0;
  double breakage = 0;
};

/// The ledger of momentum, or of angular momentum. It balances when total - external = initial.
struct Momentum {
  Vec initial;
  Vec total;
  Vec external;  ///< the summed impulse of walls, anchors, fixed bodies, gravity, drag and loads
  double error = 0;
};

/// What the bodies gave one wall. A value that it does not have is NaN here, and empty as an entry.
struct WallLoad {
  std::string name;
  Vec impulse;
  Vec force;  ///< the mean since `warmup`, once that has passed
  double torque =
      0;  ///< likewise, about `rotate.center`. It needs an axis, so a track has none, and in 3D it must be given
  double angular_impulse = 0;
  Vec displacement = {};  ///< from where it is drawn
  // Under soft contacts.
  double peak_force = 0;  ///< the largest size that the whole force on it has had
  double work = 0;        ///< that it has done on the bodies
  double power = 0;       ///< the mean rate of that since `warmup`
  double wear = 0;        ///< the volume that it has lost, if it has a `wear_coefficient`
};

/// What one joint carries at present: nothing, once it is cut.
struct JointLoad {
  std::string name;
  Vec force;                      ///< on its `to`, or on its body if that is a fixed point
  std::optional<double> tension;  ///< of a rod or a rope; below 0 where a rod pushes
};

/// How well the spheres that Carom has chosen stand for a mesh. They all lie inside it.
struct ShapeFit {
  std::string name;
  std::uint64_t spheres = 0;
  double covered = 0;  ///< the share of its volume that is in a sphere
  double gap = 0;      ///< the farthest that one of its vertices is from the spheres
};

/// One fact of a summary: `{"energy", "kinetic"}` and its value.
struct SummaryEntry {
  std::vector<std::string> keys;
  Value value;

  /// The keys joined by dots.
  [[nodiscard]] std::string path() const;
};

/// How one stage went.
struct StageSummary {
  std::string name;
  double start = 0;
  double end = 0;
  bool met = true;                    ///< false if it ran out of time before its condition held
  std::vector<SummaryEntry> entries;  ///< the whole summary as it ended
};

/// The box, as it is at present.
struct BoxSummary {
  Vec size;                  ///< infinite along an axis that is open, or lacks a side
  bool is_periodic = false;  ///< along some axis
  Vec strain;                ///< the logarithm of each periodic side's growth since the start
  double shear_strain = 0;
  std::optional<Stress> stress;  ///< under soft contacts, if every axis is periodic
};

/// What has come of a fill that is given by mass, by packing, by time or by a sieve.
struct FillYield {
  std::string name;
  std::uint64_t count = 0;  ///< of the bodies that have come in, whether or not they are still there
  double mass = 0;
  std::optional<std::uint64_t> waiting = std::nullopt;  ///< not known until its stage starts
  /// With a sieve: the share of that mass which passes each of its sizes. Empty until a body has come in.
  std::optional<std::vector<double>> passing = std::nullopt;
};

/// What has gone down a sink, of all materials or of one.
struct SinkYield {
  std::string name;
  double mass = 0;
  std::optional<double> mass_rate = std::nullopt;  ///< the mean since `warmup`, once that has passed
};

struct SinkReport : SinkYield {
  std::vector<SinkYield> materials = {};  ///< empty unless the bodies are of several
};

/// Everything known about a run at one moment. docs/commands.md describes each member.
struct Summary {
  int dimensions = 0;
  double time = 0;
  std::uint64_t bodies = 0;  ///< that are present
  std::uint64_t removed = 0;
  double removed_mass = 0;
  Contacts contacts = Contacts::hard;
  std::optional<double> step;
  std::optional<double> stiffness;
  std::optional<double> safe_step;     ///< the soft step that Carom would choose
  std::optional<double> contact_time;  ///< of the quickest soft contact
  std::uint64_t steps = 0;
  std::uint64_t collisions = 0;
  std::uint64_t wall_collisions = 0;
  std::uint64_t guarded = 0;  ///< steps of lasting hard contact that were not exact
  std::uint64_t touching = 0;
  double max_overlap = 0;
  std::optional<double> pressure;
  Energy energy;
  Momentum momentum;
  bool balanced = true;  ///< the errors are within what the method should achieve
  std::vector<WallLoad> walls;
  double seconds = 0;
  int threads = 1;
  int ranks = 1;
  std::string simd;
  std::vector<std::string> warnings;
  std::vector<JointLoad> joints;
  /// About the origin, spin included; along z in 2D. There is none on a track, or in a box with a periodic side.
  std::optional<Momentum> angular_momentum;
  std::uint64_t bonds = 0;  ///< that hold
  std::uint64_t broken_bonds = 0;
  std::vector<ShapeFit> shapes;
  std::string stage;                 ///< the one under way, or the last. Empty if the scene has none
  std::vector<StageSummary> stages;  ///< that have ended
  std::vector<FillYield> fills;
  std::vector<SinkReport> sinks;
  std::vector<ProbeReading> probes;

  // These three are averaged like `pressure`.
  std::optional<Stress> stress;
  std::optional<double> temperature;
  std::optional<double> inertial_number;
  BoxSummary box;
  double mass = 0;  ///< of the bodies that are present
  std::optional<double> packing;
  double coordination = 0;
  std::optional<double> rayleigh_share;  ///< the step, as a share of Rayleigh's time
};

/// The facts of a summary, under the names that JSON and paths use. Each of its `stages` has its own.
std::vector<SummaryEntry> entries_of(const Summary& summary);

}  // namespace carom
