#pragma once

#include <tuple>
#include <vector>

#include "soft/parallel/migration.hpp"

namespace carom::soft {

/// Copies of the bodies of other ranks that this rank's pairs may reach, in slots after its own. Each step their
/// owners send their motion, and are sent the forces on them. A body with a spring, a joint or a load is a ghost on
/// every other rank, and all ranks work out all of those.
class Ghosts {
 public:
  Ghosts(Communicator comm, const World& world);

  [[nodiscard]] Index first() const { return first_; }
  [[nodiscard]] Index end() const { return first_ + static_cast<Index>(owners_.size()); }

  /// Whether a pair of these slots is this rank's, where at least one of them is its own.
  [[nodiscard]] bool has_pair(const Particles& particles, Index a, Index b) const;

  /// From now on these bodies of other ranks are summoned too, however far away. No body may migrate in between.
  void ask_for(const std::vector<Index>& bodies, const Particles& particles);
  void banish(Particles& particles);
  /// Brings in all that have a gap of less than `margin`, and leaves room for so many `newcomers` of either kind.
  void summon(const World& world, const Domains& domains, Particles& particles, double margin, Index newcomers);
  /// Marks the blocks that other ranks push on.
  void mark_lent(std::vector<Block>& blocks) const;

  /// Gives a poured body a slot on its own rank, and on those that it is near. Returns that here, or `none`.
  Index welcome(const World& world, const Domains& domains, Particles& particles, const BodyRecord& newcomer,
                double margin);

  /// Gives the ghosts their bodies' present positions, angles and orientations, and no forces. Velocities and spins are
  /// sent if asked for.
  void refresh(Particles& particles, bool with_motion);
  /// Adds the forces on the ghosts to their bodies.
  void return_forces(Particles& particles);

 private:
  /// The slots that go to each rank, or come from it, in an order that both know.
  struct Links {
    std::vector<std::vector<Index>> slots;
    std::vector<Ranks::Message> messages;  ///< for each rank that has some

    void add(int rank, Index slot);
  };

  /// A body that a rank has asked for.
  struct Request {
    Index body = none;
    int rank = 0;

    friend bool operator<(const Request& a, const Request& b) {
      return std::tie(a.body, a.rank) < std::tie(b.body, b.rank);
    }
  };

  [[nodiscard]] OwnerPriority priority_of(const Particles& particles, Index slot) const;
  [[nodiscard]] bool is_needed(const Domains& domains, const Particles& particles, const BodyRecord& record,
                               double radius, int owner, int rank, double margin) const;
  Index add_ghost(const World& world, Particles& particles, const BodyRecord& record, int owner);

  Communicator comm_;
  std::vector<bool> is_everywhere_;  ///< by body; it ends after the last that is
  std::vector<Request> requests_;    ///< for this rank's bodies, in order
  double largest_radius_ = 0;
  double stray_ = 0;  ///< no body was farther from its rank's domain when the ghosts were summoned

  Index first_ = 0;
  std::vector<int> owners_;
  Links lent_;
  Links borrowed_;
  std::vector<Index> pushed_;  ///< room for `return_forces`
};

}  // namespace carom::soft
