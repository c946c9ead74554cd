#pragma once

#include <vector>

#include "world/ledger.hpp"

namespace carom::hard {

struct Flight;
class Trajectories;

/// Books the bodies that go in and out of the probes, along each path as it ends. So it adds no events, which would
/// change the rounding of the motion.
class ProbeWatch {
 public:
  ProbeWatch(const World& world, const Frame& frame);

  [[nodiscard]] bool is_idle() const { return is_inside_.empty(); }

  void book_flight(Index body, const Flight& flight, const Precise& time, Ledger& ledger);
  /// The same for a body that is in an island.
  void book_path(const Trajectories& trajectories, Index body, const Precise& time, Ledger& ledger);

  void transfer(Archive& archive);

 private:
  /// The path goes no farther than `reach` from its `end`. It is only made if that is near a probe's surface.
  template <class MakePath>
  void book(Index body, Vec end, double reach, const MakePath& make_path, Ledger& ledger);

  const World* world_;
  bool is_periodic_;
  /// For each body and probe, as the last path ended. The next may start a little way off, where an overlap was mended.
  std::vector<std::uint8_t> is_inside_;
};

}  // namespace carom::hard
