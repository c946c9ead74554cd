#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drawing/orientations.hpp"
#include "ghost.hpp"
#include "journal.hpp"
#include "messages.hpp"
#include "sampler.hpp"
#include "seeing/photogates.hpp"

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

  /// The bulk of the last answer: the bodies, their spins, their loads, the ghost's bodies, the joints, the force
  /// chains, the walls' load, and new rows for graphs.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

 private:
  std::optional<Json> look_up(const Json& request);
  void act(const Json& request);
  void nudge(std::size_t body, const Json& by);
  void tick(double seconds);
  bool move(Timeline& timeline, double goal);
  void notice_changes();
  void move_ghost();
  Json pack_numbers(const Simulation* ghost);
  void add_setting(Json& frame);
  Json frame();

  Console console_;
  Sampler sampler_;
  std::vector<double> numbers_;
  bool busy_ = false;
  double speed_factor_ = 1;
  double pace_ = 1;

  bool has_spin_ = false;  ///< stays true until the next start, since bodies spin on when friction is taken away
  Orientations orientations_;

  bool wants_loads_ = false;
  bool wants_forces_ = false;
  bool wants_chains_ = false;
  std::string wall_quantity_;  ///< that the walls are coloured by, if any
  std::optional<Ghost> ghost_;
  Photogates photogates_;

  // What has been noticed of the console.
  Console::Counts counts_{-1, -1, -1, -1};
  std::uint64_t edits_ = 0;
  std::size_t stage_ = 0;
  std::vector<double> stage_ends_;  ///< up to the timeline's latest time

  // What the page has been told of.
  Console::Counts told_ = counts_;
  Journal journal_;
  bool setting_changed_ = true;
  std::vector<Layout::Wall> walls_;
};

}  // namespace carom::lab
