#pragma once

#include "support/support.hpp"

namespace carom::test {

/// A console to type at.
class Terminal {
 public:
  explicit Terminal(const Scene& scene = load_scene("colliding-blocks")) : console(scene, "", {}, {}) {}
  /// As the lab has it: with the scene's text, and keeping set-ups.
  explicit Terminal(std::string_view text)
      : console(parse_scene(text), std::string(text), {.record_searches = true}, {.keeps_set_ups = true}) {}

  /// What the line prints, with "! " before an error.
  std::string operator()(const std::string& line) {
    console.submit(line);
    while (!console.work()) {
    }
    std::string printed;
    for (const Console::Reply& reply : console.take_replies())
      printed += (reply.is_error ? "! " : "") + reply.text + '\n';
    return printed;
  }

  double value(const std::string& line) { return std::stod((*this)(line)); }
  [[nodiscard]] const Simulation& now() const { return console.timeline().now(); }

  Console console;
};

}  // namespace carom::test
