#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hard/search/event_queue.hpp"
#include "hard/search/scan.hpp"
#include "hard/search/shells.hpp"

namespace carom::hard {

/// The one thing that a body is waiting for.
struct Prediction {
  enum Kind : std::uint8_t {
    look_again,
    contact,  ///< with `other`; or, if that does not exist, with whatever it touches
    leave_shell,
    renew_series,
  };

  Kind kind = look_again;
  Neighbour other;
  std::uint64_t made_at = 0;  ///< the count of changes of path

  [[nodiscard]] bool is_with_body() const { return other.exists() && !other.is_wall(); }
  /// Whether the partner has changed its path since.
  [[nodiscard]] bool is_void(const Trajectories& trajectories) const {
    return is_with_body() && trajectories.has_changed_since(other.index(), made_at);
  }
};

/// Every body's prediction, and the order in which they fall due.
class EventScheduler {
 public:
  /// A `bisect_step` of 0 predicts contacts instead of searching for them.
  EventScheduler(const World& world, double bisect_step);

  /// Finds out afresh who can hit whom. Every body must be halted, inside the box.
  void survey(const Trajectories& trajectories);

  [[nodiscard]] const Shells& shells() const { return shells_; }
  [[nodiscard]] Shells& shells() { return shells_; }
  [[nodiscard]] std::span<const Neighbour> neighbours_of(const Trajectories& trajectories, Index body) const {
    if (trajectories.is_on_track()) return trajectories.track()[body].neighbour;
    return shells_.neighbours_of(body);
  }

  /// The body whose prediction is due first.
  Index first() { return queue_.first(); }
  [[nodiscard]] const Precise& time_of(Index body) const { return queue_.time_of(body); }
  [[nodiscard]] const Prediction& prediction_of(Index body) const { return predictions_[body]; }
  /// How many predictions have been made, as a measure of work.
  [[nodiscard]] std::uint64_t predictions_made() const { return predictions_made_; }
  void count_prediction() { ++predictions_made_; }

  /// Looks over a body's neighbours the quick way. The outlook is not valid where that way does not apply.
  Outlook look_around(const Trajectories& trajectories, Index body, const Precise& now);

  /// Finds the first thing that will happen to a body.
  void predict(const Trajectories& trajectories, Index body, const Precise& now) {
    predict(trajectories, body, look_around(trajectories, body, now), now);
  }
  void predict(const Trajectories& trajectories, Index body, const Outlook& outlook, const Precise& now);

  void schedule(Index body, Precise time, const Prediction& prediction) {
    predictions_[body] = prediction;
    queue_.set(body, time);
  }

  /// Starts to load what the next few events will need. Their bodies lie anywhere in memory.
  void prefetch(const Trajectories& trajectories);

  void transfer(Archive& archive, const Trajectories& trajectories, const Precise& now);

 private:
  void prefetch_neighbours(const Trajectories& trajectories);

  double bisect_step_;
  bool can_scan_;
  ImageShifts shifts_;
  Shells shells_;
  EventQueue queue_;
  LargeVector<Prediction> predictions_;
  std::uint64_t predictions_made_ = 0;
  std::size_t prefetched_ = 0;
  std::array<Index, 16> to_look_around_{};  ///< a ring of the bodies whose neighbours are to be loaded
  std::size_t loaded_ = 0;
  std::size_t to_load_ = 0;
};

}  // namespace carom::hard
