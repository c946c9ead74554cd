#pragma once

#include <vector>

#include "hard/impact/impact_log.hpp"
#include "hard/motion/contact.hpp"

namespace carom::hard {

/// Settles an instant on a track, for the chain of bodies that touch or nearly touch: first their impacts, then which
/// of them stay in lasting contact.
class TrackSolver {
 public:
  /// Halts the chain around `body` and leaves it ready to launch. `hit`, if it exists, counts as touching `body`.
  void settle(Trajectories& trajectories, ImpactLog& log, Index body, Neighbour hit, const Precise& now);

 private:
  struct Member {
    Index body;
    double mass;
    double velocity;
    double before = 0;  ///< its velocity before the last impact
    double force = 0;
    double force_blur = 0;
  };

  /// Contact k lies to the left of member k. The first and the last are with walls or fixed bodies, or with nothing.
  struct TrackContact {
    Contact contact;
    bool active = false;  ///< for the purpose in hand
    double load = 0;      ///< what it must carry, force or impulse, for its run to move as one
    double wall_velocity = 0;
    double restitution = 1;
  };

  /// Members `first` to `last`, with every contact between them active.
  struct Run {
    std::size_t first;
    std::size_t last;
  };

  void gather(Trajectories& trajectories, Index body, Neighbour hit, const Precise& now);
  [[nodiscard]] Run run_from(std::size_t first) const;
  [[nodiscard]] bool is_anchored(const Run& run) const;
  [[nodiscard]] double closing_speed(std::size_t link) const;
  template <class Amount>
  double share_out(const Run& run, const Amount& amount);
  template <class Amount, class Tolerance>
  void part_where_pulling(const Amount& amount, const Tolerance& tolerance);

  void collide(const Trajectories& trajectories, ImpactLog& log, const Precise& now);
  void bounce(const Trajectories& trajectories, ImpactLog& log, const Run& run, const Precise& now);
  void bounce_unevenly(const Run& run);
  void reflect(const Run& run, double restitution, Ledger& ledger);
  [[nodiscard]] ImpactLog::Outcome outcome_at(std::size_t link) const;
  void move_as_one(const Trajectories& trajectories, ImpactLog& log);
  void choose_lasting(const Trajectories& trajectories, const Precise& now);
  bool release_bouncing(const Trajectories& trajectories);
  void close_gaps(Trajectories& trajectories, const Run& run, Ledger& ledger);

  std::vector<Member> members_;
  std::vector<TrackContact> links_;
  std::vector<double> forces_;
  std::vector<double> closing_;  ///< the speed of each contact before the impact in hand
  std::vector<double> sweep_;
};

}  // namespace carom::hard
