#include "cli/parallel/crew.hpp"

#include <utility>

#include "cli/parallel/mpi_environment.hpp"
#include "cli/parallel/sweep_ranks.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {

Crew::Crew(const SceneRequest& request)
    : ranks_(MpiEnvironment::ranks()), options_(request.options()), source_(request.scene) {
  if (ranks_ == nullptr) return;
  options_.memory /= MpiEnvironment::neighbours();
  if (options_.threads == 0) options_.threads = ranks_->cores();
}

void Crew::run(const Sweep& sweep, const std::function<void(SweepRows)>& take) {
  std::size_t finished = 0;
  const auto is_over = [&] { return finished == sweep.size() || is_interrupted(); };
  const auto hand_in = [&](SweepRows rows) {
    finished += rows.size();
    take(std::move(rows));
  };
  if (ranks_ == nullptr) {
    SweepPool pool(sweep, options_);
    while (!is_over()) hand_in(pool.collect());
    pool.dismiss();
    hand_in(pool.collect());
    return;
  }
  const std::string fingerprint = fingerprint_of(sweep, source_);
  SweepPool pool(sweep, options_, ranks_->rank(), ranks_->count());
  if (!leads()) {
    attend_rounds(*ranks_, pool, fingerprint);
    return;
  }
  if (!std::exchange(has_called_, true)) dismiss(*ranks_, call_to_sweep);
  SweepRounds rounds(*ranks_, pool, fingerprint);
  while (!is_over()) hand_in(rounds.collect());
  hand_in(rounds.finish());
}

void Crew::share(SweepRows& rows) {
  if (ranks_ != nullptr) broadcast(*ranks_, rows);
}

}  // namespace carom::cli
