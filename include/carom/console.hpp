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
    bool is_link = false;
  };

  /// What a front end can supply.
  struct Host {
    /// Finds the scene for `load NAME`. By default, the built-in ones.
    std::function<Scene(const std::string& name)> load;
    /// Stands in for `Timeline::move_toward` when time moves on, so that the way can be watched.
    std::function<bool(Timeline&, double time)> move;
    /// Whether a change to a body's motion after time 0 outlasts `reset` without `keep`, as docs/lab.md says of the
    /// page.
    bool keeps_set_ups = false;
  };

  /// A scene at time 0.
  struct Start {
    std::string text;    ///< as it was written, with the changes made in place; empty if it was never given as text
    std::string script;  ///< the commands that lead to it from the scene as it was loaded
  };

  /// `text`, if given, is the scene as it was written.
  Console(Scene scene, std::string text, const Options& options, Host host);
  /// Goes on from a run that records its events, such as a checkpoint's. `reset` comes back to this moment, and what
  /// only says how a scene starts cannot be changed.
  Console(Simulation outset, const Options& options, Host host);

  void submit(std::string_view line);
  /// True once nothing is left to do.
  bool work();
  void cancel();
  std::vector<Reply> take_replies();

  // What commands do, for buttons to call. These throw InputError and change nothing if refused.
  void load(Scene scene, std::string text);
  void edit(const Edit& edit);
  /// Sets a value as a person types it.
  void set(const std::string& path, std::string_view typed);
  void keep();
  void reset();
  /// Starts a revised scene, with the text following it. `command` stands for the change in the script.
  void start_again(Scene scene, const std::string& command);
  void add_body();
  void remove_body(const std::string& name);
  /// Adds bodies, or removes the last ones.
  void set_body_count(const Value& count);

  /// Takes up a run again from what `first`, `next` and the timeline gave. `work` then runs it to `latest`, and goes
  /// back to `time`. What the present timeline shares with it is not run again. A burn ends at `latest`.
  void restore(Start first, Start next, std::vector<Edit> edits, double time, double latest);

  [[nodiscard]] Timeline& timeline() { return timeline_; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  /// What the timeline started from, and what `reset` would start.
  [[nodiscard]] const Start& first() const { return first_; }
  [[nodiscard]] const Start& next() const { return next_; }
  /// The scene that `reset` would start.
  [[nodiscard]] const Scene& planned() const { return planned_; }
  /// The time that a command is on its way to.
  [[nodiscard]] std::optional<double> goal() const;

  /// How often each has happened, for a front end to notice. Each of them also counts as those below it.
  struct Counts {
    int loads = 0;
    int starts = 0;
    int timelines = 0;  ///< an edit at time 0 makes a new one
    int changes = 0;
  };
  [[nodiscard]] const Counts& counts() const { return counts_; }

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
  void go_to(double time);
  void go_to(const Event& event);
  void go_back();
  void go_on();
  void scout(Scout ahead);
  void say(std::string text) { replies_.push_back({std::move(text)}); }

  [[nodiscard]] Scene revised_scene() const;
  [[nodiscard]] Start start_of(const Scene& scene, std::string script) const;
  void begin(Scene scene, Start start);
  void return_to_outset();
  void refuse_after_outset() const;
  void edit_start(const Edit& edit);
  void edit_timeline(const Edit& edit);
  void plan_setting(const Edit& edit, bool has_set_up);
  void plan_motion(const Edit& edit);
  void plan_set_up();
  void plan_start(Scene scene, std::string script);
  void absorb_edits();

  [[nodiscard]] std::string value_text(const std::string& path) const;
  void refuse_loose_key(const std::string& path, bool is_being_set) const;
  [[nodiscard]] std::string script() const;

  Options options_;
  Host host_;
  Scene loaded_;
  Timeline timeline_;
  Scene planned_;  ///< what `next_` stands for
  Start first_;
  Start next_;
  Counts counts_;
  std::optional<Simulation> outset_;  ///< if it began in the middle of a run

  std::deque<std::string> queue_;
  std::deque<double> goals_;
  std::optional<Scout> scout_;
  std::vector<Reply> replies_;
};

}  // namespace carom
