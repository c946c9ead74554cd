#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "carom/error.hpp"

namespace carom::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The columns that UTF-8 text takes up: East Asian letters take two.
std::size_t width_of(const std::string& text) {
  std::size_t width = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte & 0xC0U) != 0x80U) width += byte >= 0xE3 ? 2 : 1;
  }
  return width;
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt(); };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN)
      sigaction(signal, &action, nullptr);  // nohup keeps its word
  }
}

void interrupt() { interrupted = 1; }

bool is_interrupted() { return interrupted != 0; }

void forget_interrupt() { interrupted = 0; }

void flush_standard_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw RunError("could not write to standard output.");
}

ProgressBar::ProgressBar()
    : on_terminal_(isatty(STDERR_FILENO) != 0),
      started_(Clock::now()),
      next_drawing_(started_ + std::chrono::milliseconds(400)) {}

void ProgressBar::show(double time, double end, const char* label, bool may_end_sooner) {
  if (!on_terminal_ || Clock::now() < next_drawing_) return;
  next_drawing_ = Clock::now() + std::chrono::milliseconds(100);
  constexpr int width = 28;
  const double done = time / end;
  const double elapsed = std::chrono::duration<double>(Clock::now() - started_).count();
  const auto filled = static_cast<std::size_t>(done * width);
  fmt::print(stderr, "\r[{}{}] {:3.0f}%  {} {:.4g}{}\033[K", std::string(filled, '#'), std::string(width - filled, '-'),
             100 * done, label, time,
             done > 0 ? fmt::format(", {}{} left", may_end_sooner ? "at most " : "",
                                    duration_text(elapsed * (1 - done) / done))
                      : "");
  visible_ = true;
}

void ProgressBar::clear() {
  if (visible_) (void)std::fputs("\r\033[K", stderr);
  visible_ = false;
}

std::string duration_text(double seconds) {
  const auto text = [](double amount, const char* unit) {
    return amount < 10 ? fmt::format("{:.2g} {}", amount, unit) : fmt::format("{:.0f} {}", amount, unit);
  };
  if (seconds < 0.1) return text(seconds * 1000, "ms");
  if (seconds < 100) return text(seconds, "s");
  if (seconds < 6000) return text(seconds / 60, "min");
  return seconds < 2e5 ? text(seconds / 3600, "h") : text(seconds / 86400, "days");
}

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += "  " + row[i];
      if (i + 1 < row.size()) text.append(widths[i] - width_of(row[i]), ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace carom::cli
