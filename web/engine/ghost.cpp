#include "ghost.hpp"

#include <algorithm>

namespace carom::lab {

void Ghost::follow(const Timeline& run, std::chrono::steady_clock::time_point deadline) {
  summoned_ = std::min(summoned_, run.time());
  const std::size_t made = run.edits_made() - run.edits_forgotten();
  const double departure = std::max({summoned_, run.earliest(), made > 0 ? run.edits()[made - 1].time : 0});
  if (!own_ || own_->earliest() != departure || edits_ != run.edits_made()) {
    Simulation start = departure == run.time() ? run.now() : run.at(departure);
    start.set("run.step", "auto");
    start.set("run.contacts", start.scene().run.contacts == Contacts::hard ? "soft" : "hard");
    own_.emplace(std::move(start));
    edits_ = run.edits_made();
  }
  while (!own_->move_toward(run.time()) && std::chrono::steady_clock::now() < deadline) {
  }
}

const Simulation* Ghost::beside(const Timeline& run) const {
  return own_ && own_->time() == run.time() ? &own_->now() : nullptr;
}

}  // namespace carom::lab
