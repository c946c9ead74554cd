#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages.hpp"
#include "sampler.hpp"

namespace carom::lab {

/// Answers the page's requests. web/src/protocol.ts describes them.
class Lab {
 public:
  Lab();
  Lab(const Lab&) = delete;
  Lab(Lab&&) = delete;
  Lab& operator=(const Lab&) = delete;
  Lab& operator=(Lab&&) = delete;
  ~Lab() = default;

  /// Takes and gives JSON. A refusal is part of the answer, never an exception.
  std::string answer(const std::string& request);

  /// The bulk of the last answer: the bodies, then those of the ghost, then the new rows for graphs.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

 private:
  std::optional<Json> look_up(const Json& request);
  void act(const Json& request);
  void tick(double seconds, double speed);
  void notice_changes();
  void move_ghost();
  Json frame();

  Console console_;
  Sampler sampler_;
  std::vector<double> numbers_;
  bool busy_ = false;
  double pace_ = 1;

  bool wants_ghost_ = false;
  std::optional<Simulation> ghost_;

  // What the page has been told of.
  int starts_ = -1;
  std::uint64_t edits_ = 0;
  bool setting_changed_ = true;
};

}  // namespace carom::lab
