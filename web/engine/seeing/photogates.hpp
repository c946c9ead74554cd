#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <vector>

#include "../messages.hpp"
#include "beam.hpp"

namespace carom::lab {

/// Times the bodies that block some beams. It runs a copy of its own behind the timeline, and bisects each change, so
/// its times owe nothing to frames, and a gate that is put down late reads the past too.
class Photogates {
 public:
  /// Each beam is a pair of points.
  void place(const Json& beams);
  /// For a new timeline.
  void forget();
  void note_edit() { is_edited_ = true; }
  /// Works toward the timeline's present.
  void follow(const Timeline& timeline, std::chrono::steady_clock::time_point deadline);

  [[nodiscard]] bool lags(const Timeline& timeline) const;
  /// The latest that have begun by `time`, as they stood then. The oldest is first.
  [[nodiscard]] Json passages_until(double time) const;

 private:
  /// One body's spell in one beam.
  struct Passage {
    std::size_t gate = 0;
    std::size_t body = 0;
    double entered = 0;
    Vec entry;  ///< the body's position then
    std::optional<double> left = std::nullopt;
    Vec travel = {};  ///< of the body, while it blocked the beam
    /// From when it is no measurement, because the body began in the beam or was moved by hand.
    std::optional<double> spoilt = std::nullopt;
  };

  [[nodiscard]] BodyState near_beam(const Simulation& simulation, std::size_t gate, std::size_t body) const;
  [[nodiscard]] bool blocks(const Simulation& simulation, std::size_t gate, std::size_t body) const;
  [[nodiscard]] Passage* open_passage(std::size_t gate, std::size_t body);
  [[nodiscard]] double safe_interval(const Simulation& simulation) const;
  [[nodiscard]] Simulation first_change(Simulation before, Simulation after, std::size_t gate, std::size_t body) const;
  void take_edits(const Timeline& timeline);
  void rewind(double time);
  void take_up(Simulation simulation);
  void note_change(const Simulation& simulation, std::size_t gate, std::size_t body, bool is_jump);
  void step_toward(Simulation& scout, double goal);

  std::vector<Beam> beams_;
  std::deque<Edit> edits_;
  bool is_edited_ = true;  ///< the timeline's edits may no longer be those
  std::optional<Simulation> scout_;
  Layout layout_;                      ///< the scout's
  std::optional<double> known_until_;  ///< none before the start has been looked at
  std::deque<Passage> passages_;
};

}  // namespace carom::lab
