#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "carom/simulation.hpp"

namespace carom {

/// A change that someone makes to a running simulation.
struct Edit {
  enum Kind : std::uint8_t { set, hold, release, fire, coast };

  Kind kind = set;
  std::string target;  ///< a path, or the body to hold or fire
  Value value;         ///< the new value; where to hold it; or what to add to its thrust and torque, as [x, y, torque]
  double time = 0;     ///< filled in by the timeline
  Vec point = {};      ///< by which the body is held, from its centre in its own axes

  [[nodiscard]] bool is_of_thrusters() const { return kind == fire || kind == coast; }
};

bool operator==(const Edit& a, const Edit& b);

/// A simulation that can go back in time, by restoring a snapshot and replaying the edits since. What it keeps is
/// bounded: snapshots thin out, and the oldest edits and collisions are forgotten.
class Timeline {
 public:
  static constexpr std::size_t most_collisions = 20'000;
  static constexpr std::size_t most_edits = 20'000;

  Timeline(Scene scene, Options options);
  /// Begins where a simulation has got to.
  explicit Timeline(Simulation start);

  [[nodiscard]] const Simulation& now() const { return present_.simulation; }
  [[nodiscard]] double time() const { return now().time(); }
  /// The span that it can go to.
  [[nodiscard]] double earliest() const { return snapshots_.front().simulation.time(); }
  [[nodiscard]] double latest() const { return latest_; }

  /// Moves toward an earlier or a later time for some milliseconds. True once it is there. If the run fails, it returns
  /// to where it was and throws RunError.
  bool move_toward(double time);

  /// Makes a change now, which ends any future that had been run. Throws InputError and changes nothing if refused.
  /// A body that is held and released with no time between keeps its motion. One body's thrusters fire at a time.
  void edit(Edit edit);

  /// Ends the burn that the edits leave on, where the run has got to. The future stays. False if there is none.
  bool coast();
  /// The present scene, without what thrusters add to it.
  [[nodiscard]] Scene coasting_scene() const;

  /// Takes these edits in place of its own, going back to before the first that differs. The rest are made as their
  /// times come. It must be new, or else able to go back that far.
  void replace_edits(const std::vector<Edit>& edits);
  [[nodiscard]] bool can_replace_edits(const std::vector<Edit>& edits) const;

  /// Past and future.
  [[nodiscard]] const std::deque<Edit>& edits() const { return edits_; }
  /// How many came before the first of them.
  [[nodiscard]] std::uint64_t edits_forgotten() const { return edits_forgotten_; }
  /// Counts the edits that lie behind the present, forgotten ones too.
  [[nodiscard]] std::uint64_t edits_made() const { return present_.edits; }

  /// The collisions up to `latest`, in the order in which they ended.
  [[nodiscard]] const std::deque<Event>& collisions() const { return collisions_; }
  /// How many came before the first of them.
  [[nodiscard]] std::uint64_t collisions_forgotten() const { return collisions_forgotten_; }

  /// A copy of the simulation at another time within the span.
  [[nodiscard]] Simulation at(double time) const;

 private:
  /// A body as it was when it was taken hold of.
  struct Grab {
    std::size_t body = 0;
    double time = 0;
    BodyState state;
  };

  /// The body whose thrusters fire, and its own loads, to which they add.
  struct Burn {
    std::size_t body = 0;
    Vec thrust;
    Vec torque;
  };

  struct Moment {
    Simulation simulation;
    std::uint64_t edits = 0;
    std::uint64_t collisions = 0;
    double computed = 0;  ///< seconds that it took to get here
    Grab grab;
    std::optional<Burn> burn;
  };

  static void apply(const Edit& edit, Moment& moment);
  static void apply_burn(const Edit& edit, Moment& moment);
  [[nodiscard]] std::vector<Edit> endings_before(const Edit& edit) const;
  void record(Edit edit);
  [[nodiscard]] const Moment& snapshot_before(double time) const;
  bool replay_toward(Moment& moment, double time) const;
  void collect_collisions();
  void take_snapshot();
  void end_future();

  Moment present_;
  double latest_ = 0;
  std::vector<Moment> snapshots_;
  std::deque<Edit> edits_;
  std::uint64_t edits_forgotten_ = 0;
  std::deque<Event> collisions_;
  std::uint64_t collisions_forgotten_ = 0;
};

}  // namespace carom
