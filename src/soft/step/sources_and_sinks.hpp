#pragma once

#include <functional>
#include <string>
#include <vector>

#include "soft/neighbours/verlet_lists.hpp"
#include "soft/step/mass_moment.hpp"
#include "world/ledger.hpp"

namespace carom::soft {

/// Pours bodies in and takes them out, and books what they carry. Every rank books them all.
class SourcesAndSinks {
 public:
  /// A moment just after a step.
  struct Moment {
    const World& world;
    const Communicator& comm;
    Particles& particles;
    const std::vector<Block>& blocks;
    const VerletLists& lists;
    Ledger& ledger;
    std::optional<MassMoment>& mass_moment;
    double time;
    double last_step;
    std::span<const Slide> slides;
  };

  SourcesAndSinks(const World& world, const Frame& start, double time);

  /// Removes the bodies whose centres have entered a sink, but not their contacts. Returns whether there were any. The
  /// lists must be prepared.
  bool drain(const Moment& now);
  /// Has `welcome` add the bodies that are due and have room. It calls `prepare_lists` when it needs them, and returns
  /// the top speed of the newcomers.
  double pour(const Moment& now, const std::function<void()>& prepare_lists,
              const std::function<void(const BodyRecord&)>& welcome);

  /// A frame in which only the absent bodies are filled in.
  [[nodiscard]] const Frame& absentees() const { return absent_; }
  /// The integral over time of the mass that gravity acts on.
  [[nodiscard]] double mass_time_until(double time) const;
  [[nodiscard]] std::vector<std::string> warnings(const World& world) const;

  /// What the frame that it was made with does not say.
  void transfer(Archive& archive);

 private:
  struct Queue {
    Index next = 0;  ///< counted from the pour's first body
    Index most_overdue = 0;
    // Of a pour by mass: how many bodies are due, and their mass. These follow from the time, and are not saved.
    Index weighed = 0;
    double weight = 0;
  };

  static Index count_due(const Moment& now, const Pour& pour, Queue& queue);
  [[nodiscard]] static std::optional<Vec> find_room(const Moment& now, const Pour& pour, Index body);
  [[nodiscard]] bool has_row(Index body) const { return body >= absent_.first && body < absent_.end(); }
  /// Books a body as arriving (sign 1) or leaving (-1).
  void book(const Moment& now, const BodyRecord& record, double sign);

  Frame absent_;
  std::vector<Queue> queues_;
  Precise mass_;
  Precise mass_time_;
  double mass_since_;
};

}  // namespace carom::soft
