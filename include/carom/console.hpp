#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/timeline.hpp"

namespace carom {

/// The terminal's language, for the lab and for `carom console`. docs/lab.md describes it. Commands are queued by
/// `submit` and carried out by `work`, a few milliseconds at a time, so a long one can be watched and cancelled.
class Console {
 public:
  struct Reply {
    std::string text;
    bool is_error = false;
    bool run_failed = false;  ///< the error is no refusal: the run cannot go on
  };

  /// What a front end can supply.
  struct Host {
    /// Finds the scene for `load NAME`. By default, the built-in ones.
    std::function<Scene(const std::string& name)> load;
    /// Stands in for `Timeline::move_toward` when time moves on, so that the way can be watched.
    std::function<bool(Timeline&, double time)> move;
    /// What `url` puts before and after the scene.
    std::string link_start = "http://127.0.0.1:8137/";
    std::string link_end;
  };

  /// `text`, if given, is the scene as it was written, which `url` and `scene_text` keep for as long as it is true.
  Console(Scene scene, std::string text, const Options& options, Host host);

  void submit(std::string_view line);
  /// True once nothing is left to do.
  bool work();
  void cancel();
  std::vector<Reply> take_replies();

  // What commands do, for buttons to call. These throw InputError and change nothing if refused.
  void load(Scene scene, std::string text);
  void edit(const Edit& edit);
  void reset();
  void add_body();
  void remove_body(const std::string& name);

  [[nodiscard]] Timeline& timeline() { return timeline_; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] Host& host() { return host_; }
  /// Goes up whenever the timeline is replaced by a new one.
  [[nodiscard]] int starts() const { return starts_; }

  /// Whether time should move by itself. The front end sees to that.
  bool playing = false;

  /// The scene with the changes made to it.
  [[nodiscard]] std::string scene_text() const;
  [[nodiscard]] std::string url() const;
  /// The paths that `names` lists.
  [[nodiscard]] std::vector<std::string> names() const;
  /// Every word that could be typed: commands, paths and built-in scenes.
  [[nodiscard]] std::vector<std::string> completions() const;

 private:
  struct Command {
    std::string_view word;
    std::string_view argument;  ///< how help shows it; empty if it takes none
    std::string_view help;
    void (*action)(Console&, const std::string& argument);
  };
  static const std::vector<Command>& commands();

  /// A look ahead for the next collision, on a copy.
  struct Scout {
    Simulation simulation;
    double window;
    int slices = 0;
  };

  void execute(const std::string& statement);
  void start(Scene scene);
  [[nodiscard]] Scene revised_scene() const;
  void go_to(double time);
  void go_back();
  void go_on();
  void scout(Scout ahead);
  void say(std::string text) { replies_.push_back({std::move(text)}); }
  [[nodiscard]] std::string value_text(const std::string& path) const;
  [[nodiscard]] std::string script() const;

  Options options_;
  Host host_;
  Scene loaded_;
  std::string text_;
  Timeline timeline_;
  int starts_ = 0;
  std::vector<std::string> preamble_;  ///< the commands that led from the first scene to this timeline's start

  std::deque<std::string> queue_;
  std::optional<double> goal_;
  std::optional<Scout> scout_;
  std::vector<Reply> replies_;
};

}  // namespace carom
