#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "carom/lesson.hpp"
#include "lesson/dimension.hpp"
#include "math/constants.hpp"
#include "scene/keys/fields.hpp"
#include "simulation/check_lesson.hpp"

// Looking at a simulation never changes it, and a copy is a snapshot. So a moment is found by looking at many, and then
// running the stretch around the best again.

namespace carom {
namespace {

using Moments = std::vector<double>;

Moments even_moments(double from, double to, int pieces) {
  Moments moments;
  for (int i = 0; i < pieces; ++i) moments.push_back(from + (to - from) * i / pieces);
  moments.push_back(to);
  return moments;
}

/// How large a quantity of this dimension is, by the bodies that can move. It errs on the small side.
double scale_of(const Dimension& dimension, const Simulation& simulation) {
  const Layout layout = simulation.layout();
  double length = infinity;
  double mass = 0;
  double momentum = 0;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    if (!simulation.is_present(i) || layout.looks[layout.look_of[i]].fixed) continue;
    const BodyState body = simulation.body(i);
    length = std::min(length, body.diameter);
    mass += body.mass;
    momentum += body.mass * norm(body.velocity);
  }
  if (mass == 0) return 0;
  if (dimension.si == "J") return simulation.summary().energy.kinetic;
  const double speed = momentum / mass;
  if (dimension.time > 0 || speed == 0) return 0;
  return std::pow(mass, dimension.mass) * std::pow(length, dimension.length) * std::pow(length / speed, dimension.time);
}

/// A value on its way to a goal, by the gaps that it has been seen to leave.
struct Approach {
  struct Sighting {
    double time = 0;
    double distance = 0;
  };

  double noise = 0;
  double widest = 0;
  Sighting before_last{};
  Sighting last{};

  [[nodiscard]] double side() const { return std::copysign(1.0, widest); }
  [[nodiscard]] bool has_left() const { return std::abs(widest) > noise; }
  [[nodiscard]] bool is_over_at(double gap) const { return has_left() && gap / widest <= 1e-12; }

  /// Whether it has turned back so near the goal that it may have got there unseen.
  [[nodiscard]] bool has_turned_nearby(double gap) const {
    const double fall = before_last.distance - last.distance;
    const double rise = std::abs(gap) - last.distance;
    return has_left() && fall > 0 && rise >= 0 && last.distance <= 2 * std::max(fall, rise) + slack();
  }

  /// It falls short, touches the goal, or crosses it and comes back.
  [[nodiscard]] int arrivals_in_turn_at(double gap) const {
    if (std::abs(gap) <= slack()) return 1;
    return side() * gap > 0 ? 0 : 2;
  }

  void note(double time, double gap) {
    if (std::abs(gap) > std::abs(widest)) widest = gap;
    before_last = std::exchange(last, {time, std::abs(gap)});
  }

  [[nodiscard]] double slack() const { return std::max(noise, 1e-7 * std::abs(widest)); }
};

class Examiner {
 public:
  Examiner(const Scene& scene, std::size_t index, std::function<void()> meanwhile)
      : start_(scene, {.threads = 1, .record_events = true}),
        question_(scene.questions[index]),
        table_{"question", index},
        meanwhile_(std::move(meanwhile)) {}

  [[nodiscard]] Answer answer() const {
    const double limit = question_.time ? *question_.time : end_of_scene();
    Simulation last = question_.when.empty() ? at(start_, limit) : reaching(limit);
    if (lower_case(question_.when) == "collisions") finish_collision(last, limit);
    const Take take = question_.take;
    Answer answer = take == Take::value || take == Take::change
                        ? Answer{.value = read(last, question_.answer), .time = last.time()}
                        : extreme(question_.answer, take == Take::min ? -1 : 1, start_, telling_moments(last.time()));
    if (take == Take::change || take == Take::rise) answer.value -= read(start_, question_.answer);
    answer.value -= question_.measured_from;

    const double noise = noise_in(question_.answer, last.time());
    if (std::abs(answer.value) <= noise) answer.value = 0;
    answer.within =
        std::max(answer.value == 0 ? noise : question_.tolerance * std::abs(answer.value), question_.margin);
    return answer;
  }

 private:
  /// Returns the collisions on the way, or the first of them.
  std::vector<Event> move(Simulation& simulation, double time) const {
    std::vector<Event> events;
    for (bool is_there = false; !is_there;) {
      if (meanwhile_) meanwhile_();
      is_there = simulation.advance_toward(time);
      std::vector<Event> more = simulation.take_events();
      if (events.size() < most_collisions) events.insert(events.end(), more.begin(), more.end());
    }
    events.resize(std::min(events.size(), most_collisions));
    return events;
  }

  [[nodiscard]] Simulation at(Simulation simulation, double time) const {
    move(simulation, time);
    return simulation;
  }

  [[nodiscard]] double end_of_scene() const {
    return start_.scene().stages.empty() ? start_.end().value_or(0) : at(start_, end_of_stages).time();
  }

  [[nodiscard]] double read(const Simulation& simulation, const std::string& path) const {
    if (const auto number = lone_number(simulation.get(path))) return *number;
    refuse(start_.scene(), table_, {},
           fmt::format("{} has no value at time {:g}. Ask about another.", excerpt(path), simulation.time()));
  }

  /// The size below which a value cannot be told from 0, by how large it and its like have been up to `end`.
  [[nodiscard]] double noise_in(const std::string& path, double end) const {
    const Dimension dimension = dimension_of(path, start_.scene().dimensions);
    const double share = start_.scene().run.contacts == Contacts::soft ? 1e-4 : 1e-9;
    if (dimension.mass == 0 && dimension.length == 0 && dimension.time == 0) return share;
    Simulation now = start_;
    double scale = 0;
    for (const double time : even_moments(0, end, 7)) {
      move(now, time);
      scale = std::max({scale, std::abs(lone_number(now.get(path)).value_or(0)), scale_of(dimension, now)});
    }
    return share * scale;
  }

  /// Evenly spaced, and on both sides of each collision and within it, however brief it is.
  [[nodiscard]] Moments telling_moments(double end) const {
    Moments moments = even_moments(0, end, 2000);
    Simulation scout = start_;
    const std::vector<Event> ended = move(scout, end);
    for (const auto& events : {ended, scout.open_events()}) {
      for (const Event& event : events) {
        const Moments within =
            even_moments(std::nextafter(event.time, 0.0), std::nextafter(event.time + event.duration, infinity), 8);
        moments.insert(moments.end(), within.begin(), within.end());
      }
    }
    std::erase_if(moments, [&](double time) { return time > end; });
    std::sort(moments.begin(), moments.end());
    moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
    return moments;
  }

  [[nodiscard]] double gap_in(const Simulation& moment) const {
    return read(moment, question_.when) - question_.reaches;
  }

  /// A value at its goal must leave it before it can get there again. One that only touches it, as at a bounce or at a
  /// turning point, has reached it.
  [[nodiscard]] Simulation reaching(double limit) const {
    Approach approach{.noise = noise_in(question_.when, limit)};
    const auto has_reached = [&](const Simulation& moment) { return approach.is_over_at(gap_in(moment)); };
    std::int64_t awaited = question_.occurrence;
    Simulation now = start_;
    Simulation behind = start_;
    for (const double time : telling_moments(limit)) {
      move(now, time);
      const double gap = gap_in(now);
      int arrivals = approach.is_over_at(gap) ? 1 : 0;
      if (arrivals == awaited) return bisect(at(behind, approach.last.time), std::move(now), has_reached);
      if (arrivals == 0 && approach.has_turned_nearby(gap)) {
        move(behind, approach.before_last.time);
        const Answer nearest = extreme(question_.when, -approach.side(), behind, even_moments(behind.time(), time, 16));
        arrivals = approach.arrivals_in_turn_at(nearest.value - question_.reaches);
        if (arrivals >= awaited) return arrival_in_turn(behind, nearest.time, now, arrivals, awaited);
      }
      awaited -= arrivals;
      if (arrivals > 0) approach = {.noise = approach.noise};
      approach.note(time, gap);
    }
    const std::string times = question_.occurrence > 1 ? fmt::format(" {} times", question_.occurrence) : "";
    refuse(start_.scene(), table_, "when",
           fmt::format("{} does not reach {:g}{} by time {:g}. Give the question more time, or another value.",
                       excerpt(question_.when), question_.reaches, times, limit));
  }

  /// The turning point itself if it is the only arrival, and else the crossing on the way to it or back.
  [[nodiscard]] Simulation arrival_in_turn(const Simulation& before, double time, const Simulation& after, int arrivals,
                                           std::int64_t which) const {
    Simulation turn = at(before, time);
    if (arrivals == 1) return turn;
    const Simulation& from = which == 1 ? before : turn;
    const double first_gap = gap_in(from);
    return bisect(from, which == 1 ? turn : after,
                  [&](const Simulation& moment) { return gap_in(moment) / first_gap <= 0; });
  }

  /// A soft collision is counted at its first touch, but what is asked about is its outcome.
  void finish_collision(Simulation& now, double limit) const {
    if (now.scene().run.contacts == Contacts::hard) return;
    const double step = now.summary().step.value_or(0);
    const auto is_it = [&](const Event& event) { return std::abs(event.time - now.time()) <= 2 * step; };
    Simulation scout = now;
    double end = now.time();
    for (const Event& event : move(scout, limit))
      end = is_it(event) ? std::max(end, event.time + event.duration + 2 * step) : end;
    if (const std::vector<Event> open = scout.open_events(); std::any_of(open.begin(), open.end(), is_it)) {
      refuse(start_.scene(), table_, "when",
             fmt::format("that collision does not reach its end by time {:g}. Choose another moment.", limit));
    }
    move(now, std::min(end, limit));
  }

  [[nodiscard]] Simulation bisect(Simulation before, Simulation after,
                                  const std::function<bool(const Simulation&)>& has_reached) const {
    for (int halving = 0; halving < 40; ++halving) {
      Simulation middle = at(before, (before.time() + after.time()) / 2);
      (has_reached(middle) ? after : before) = std::move(middle);
    }
    return after;
  }

  /// The greatest value if `sign` is 1, and the least if it is -1. `from` is at the first of the moments.
  [[nodiscard]] Answer extreme(const std::string& path, double sign, Simulation from, Moments moments) const {
    Answer best{.value = -sign * infinity};
    for (int round = 0; round < 8; ++round) {
      Simulation now = from;
      std::vector<double> heights;
      for (const double time : moments) {
        move(now, time);
        heights.push_back(sign * read(now, path));
      }
      const auto top = static_cast<std::size_t>(std::max_element(heights.begin(), heights.end()) - heights.begin());
      if (heights[top] > sign * best.value) best = {.value = sign * heights[top], .time = moments[top]};
      move(from, moments[top > 0 ? top - 1 : 0]);
      moments = even_moments(from.time(), moments[std::min(top + 1, moments.size() - 1)], 16);
    }
    return best;
  }

  static constexpr std::size_t most_collisions = 2000;

  Simulation start_;
  Question question_;
  TableId table_;
  std::function<void()> meanwhile_;
};

}  // namespace

Answer answer_to(const Scene& scene, std::size_t question, const std::function<void()>& meanwhile) {
  if (question >= scene.questions.size())
    throw InputError(fmt::format("the scene has {} questions, and not {}.", scene.questions.size(), question + 1));
  return Examiner(scene, question, meanwhile).answer();
}

}  // namespace carom
