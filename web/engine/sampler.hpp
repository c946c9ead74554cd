#pragma once

#include <set>
#include <string>
#include <vector>

#include "carom/timeline.hpp"
#include "jumps.hpp"

namespace carom::lab {

/// Whether contacts are soft, or hard ones have made a pile that needs steps.
bool is_stepped(const Simulation& simulation);

/// Takes the rows that graphs are drawn from: at a steady interval, and on both sides of each collision and of each
/// jump in a force, so that a jump is drawn at its true instant.
class Sampler {
 public:
  /// Of a larger scene, only so many bodies, and as many joints, can be graphed.
  static constexpr std::size_t most_bodies = 12;

  double interval = 1;

  /// Begins again with a new timeline, which fixes the columns.
  void restart(const Timeline& timeline);
  /// Notes the jump that an edit has just made.
  void note_edit(const Timeline& timeline);
  /// Does what Timeline::move_toward does, sampling on the way.
  bool move(Timeline& timeline, double goal);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] const Jumps& jumps() const { return jumps_; }
  /// The rows since the last call, one after another.
  std::vector<double> take_rows();
  /// A row for the present, which is not kept.
  std::vector<double> present(const Simulation& simulation);

 private:
  template <class Add>
  void visit(const Simulation& simulation, const Add& add) const;
  [[nodiscard]] WallLoad load_since(const WallLoad& last, const Summary& summary) const;
  [[nodiscard]] bool is_jump_to(double time) const;
  void sample(const Simulation& simulation);

  std::vector<std::string> columns_;
  std::vector<double> rows_;
  double sampled_until_ = 0;
  std::vector<WallLoad> last_walls_;  ///< as in the last row
  std::set<std::string> turning_walls_;
  std::set<std::string> loaded_walls_;  ///< or that a stage may load
  std::set<std::string> wearing_walls_;
  Jumps jumps_;
  // A stage may add bodies, but the columns stay those of the start.
  std::size_t bodies_ = 0;
  std::size_t loaded_bodies_ = 0;
  bool has_angles_ = false;
  bool has_sinks_ = false;
  bool pours_ = false;
  bool has_soft_box_ = false;  ///< a periodic one, which can strain and shear
};

}  // namespace carom::lab
