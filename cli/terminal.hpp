#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace carom::cli {

/// From now on Ctrl-C, SIGTERM, SIGUSR1 and a hang-up only ask the run to stop.
void catch_interrupts();
void interrupt();
bool is_interrupted();
void forget_interrupt();

/// Throws RunError if anything that was printed to standard output has not got there.
void flush_standard_output();

/// Shows how far a run is, and how long it has to go, if standard error is a terminal and the run is not over at once.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar(ProgressBar&&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ProgressBar& operator=(ProgressBar&&) = delete;
  ~ProgressBar() { clear(); }

  void show(double time, double end, const char* label = "time", bool may_end_sooner = false);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;
  bool on_terminal_;
  bool visible_ = false;
  Clock::time_point started_;
  Clock::time_point next_drawing_;
};

/// "0.42 ms", "12 s", "3.5 min"
std::string duration_text(double seconds);

/// Lines up cells in columns two spaces apart, each line indented by two.
std::string aligned(const std::vector<std::vector<std::string>>& rows);

}  // namespace carom::cli
