#include "photogates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "forces.hpp"

namespace carom::lab {
namespace {

constexpr std::size_t most_gates = 8;
constexpr std::size_t most_passages_kept = 2000;
constexpr std::size_t most_passages_shown = 40;

/// The shortest vector that a periodic box takes to be the same.
Vec nearest_image(Vec offset, const Vec& period) {
  for (int axis = 0; axis < 2; ++axis) {
    if (period[axis] > 0) offset[axis] -= period[axis] * std::round(offset[axis] / period[axis]);
  }
  return offset;
}

Simulation advanced(Simulation simulation, double time) {
  simulation.advance_to(time);
  return simulation;
}

}  // namespace

void Photogates::place(const Json& beams) {
  const auto point_of = [](const Json& numbers) { return Vec{numbers.at(0), numbers.at(1)}; };
  beams_.clear();
  forget();
  for (const Json& ends : beams) {
    if (beams_.size() < most_gates) beams_.push_back({point_of(ends.at(0)), point_of(ends.at(1))});
  }
}

void Photogates::forget() {
  scout_.reset();
  known_until_.reset();
  passages_.clear();
}

/// Drops what is known from the first edit that has changed.
void Photogates::take_edits(const Timeline& timeline) {
  const std::deque<Edit>& edits = timeline.edits();
  const auto [old, fresh] = std::mismatch(edits_.begin(), edits_.end(), edits.begin(), edits.end());
  if (old == edits_.end() && fresh == edits.end()) return;
  if (old != edits_.end()) rewind(std::max(old->time, timeline.earliest()));
  if (fresh != edits.end()) rewind(fresh->time);
  edits_ = edits;
}

void Photogates::rewind(double time) {
  if (!known_until_ || time > *known_until_) return;
  scout_.reset();
  known_until_ = time;
  std::erase_if(passages_, [&](const Passage& passage) { return passage.entered >= time; });
  for (Passage& passage : passages_) {
    if (passage.left >= time) passage.left.reset();
    if (passage.spoilt > time) passage.spoilt.reset();
  }
}

bool Photogates::lags(const Timeline& timeline) const {
  const bool is_on = !beams_.empty() && timeline.now().body_count() <= most_bodies_watched;
  return is_on && (!scout_ || known_until_ < timeline.time());
}

void Photogates::follow(const Timeline& timeline, std::chrono::steady_clock::time_point deadline) {
  if (!beams_.empty() && std::exchange(is_edited_, false)) take_edits(timeline);
  while (lags(timeline) && std::chrono::steady_clock::now() < deadline) {
    if (!scout_) {
      take_up(timeline.at(known_until_.value_or(0)));
      continue;
    }
    const auto edit = std::upper_bound(edits_.begin(), edits_.end(), scout_->time(),
                                       [](double time, const Edit& one) { return time < one.time; });
    step_toward(*scout_, edit == edits_.end() ? timeline.time() : std::min(edit->time, timeline.time()));
    if (edit != edits_.end() && known_until_ == edit->time) scout_.reset();
  }
}

/// At the start, or after edits, which may have moved bodies in no time.
void Photogates::take_up(Simulation simulation) {
  const double time = simulation.time();
  const auto is_moved = [&](std::size_t body) {
    const std::string name = simulation.body_name(body);
    return std::any_of(edits_.begin(), edits_.end(), [&](const Edit& edit) {
      return edit.time == time &&
             (edit.kind == Edit::hold ? edit.target == name : edit.target.starts_with(name + ".position"));
    });
  };
  layout_ = simulation.layout();
  for (std::size_t gate = 0; gate < beams_.size(); ++gate) {
    for (std::size_t body = 0; body < simulation.body_count(); ++body) {
      Passage* open = open_passage(gate, body);
      if (open != nullptr && !open->spoilt && is_moved(body)) open->spoilt = time;
      if ((open != nullptr) != blocks(simulation, gate, body)) note_change(simulation, gate, body, true);
    }
  }
  known_until_ = time;
  scout_ = std::move(simulation);
}

/// The body, or in a periodic box its image that is nearest to the beam.
BodyState Photogates::near_beam(const Simulation& simulation, std::size_t gate, std::size_t body) const {
  BodyState state = simulation.body(body);
  const Vec offset = state.position - (beams_[gate].from + beams_[gate].to) / 2;
  state.position += nearest_image(offset, layout_.period) - offset;
  return state;
}

bool Photogates::blocks(const Simulation& simulation, std::size_t gate, std::size_t body) const {
  if (!simulation.is_present(body)) return false;
  const Layout::Look& look = layout_.looks[layout_.look_of[body]];
  return !look.fixed && beams_[gate].is_blocked_by(near_beam(simulation, gate, body), look.outline);
}

Photogates::Passage* Photogates::open_passage(std::size_t gate, std::size_t body) {
  const auto latest = std::find_if(passages_.rbegin(), passages_.rend(),
                                   [&](const Passage& one) { return one.gate == gate && one.body == body; });
  return latest != passages_.rend() && !latest->left ? &*latest : nullptr;
}

/// A time in which no body goes more than half way to a beam, or once it is near, a hundredth of its diameter.
double Photogates::safe_interval(const Simulation& simulation) const {
  double interval = simulation.scene().view.speed / 120;
  for (std::size_t body = 0; body < simulation.body_count(); ++body) {
    double reach = 0.5;  // in diameters
    const std::vector<Vec>& outline = layout_.looks[layout_.look_of[body]].outline;
    for (const Vec& corner : outline) reach = std::max(reach, norm(corner));
    for (std::size_t gate = 0; gate < beams_.size() && simulation.is_present(body); ++gate) {
      const BodyState state = near_beam(simulation, gate, body);
      const double gap = norm(beams_[gate].offset_to(state.position)) - reach * state.diameter;
      const double speed = norm(state.velocity) + (outline.empty() ? 0 : norm(state.spin) * reach * state.diameter);
      interval = std::min(interval, std::max(gap / 2, state.diameter / 100) / speed);
    }
  }
  return interval;
}

/// The first moment after `before` at which the body blocks the beam, or does not, as it does `after`.
Simulation Photogates::first_change(Simulation before, Simulation after, std::size_t gate, std::size_t body) const {
  const bool blocks_after = blocks(after, gate, body);
  while (true) {
    const double time = (before.time() + after.time()) / 2;
    if (time == before.time() || time == after.time()) return after;
    Simulation middle = advanced(before, time);
    Simulation& replaced = blocks(middle, gate, body) == blocks_after ? after : before;
    replaced = std::move(middle);
  }
}

void Photogates::note_change(const Simulation& simulation, std::size_t gate, std::size_t body, bool is_jump) {
  const Vec position = near_beam(simulation, gate, body).position;
  Passage* passage = open_passage(gate, body);
  if (passage != nullptr) {
    passage->left = simulation.time();
    passage->travel = position - passage->entry;
  } else {
    const auto later = std::upper_bound(passages_.begin(), passages_.end(), simulation.time(),
                                        [](double time, const Passage& one) { return time < one.entered; });
    passage = &*passages_.insert(later, {gate, body, simulation.time(), position});
  }
  if (is_jump && !passage->spoilt) passage->spoilt = simulation.time();
  if (passages_.size() <= most_passages_kept) return;
  // Open ones stay, and they are far too few to fill the list.
  passages_.erase(
      std::find_if(passages_.begin(), passages_.end(), [](const Passage& one) { return one.left.has_value(); }));
}

/// It stops short at the end of a collision, since speeds change there.
void Photogates::step_toward(Simulation& scout, double goal) {
  const auto just_after = [](double time) { return std::nextafter(time, std::numeric_limits<double>::infinity()); };
  const double start = scout.time();
  double end = std::min(goal, just_after(start + safe_interval(scout)));
  Simulation after = advanced(scout, end);
  for (const Event& event : after.take_events()) {
    if (event.time + event.duration > start) end = std::min(end, just_after(event.time + event.duration));
  }
  if (end < after.time()) after = advanced(scout, end);
  after.take_events();
  if (after.stage() != scout.stage()) layout_ = after.layout();
  for (std::size_t gate = 0; gate < beams_.size(); ++gate) {
    for (std::size_t body = 0; body < after.body_count(); ++body) {
      if (blocks(after, gate, body) != blocks(scout, gate, body))
        note_change(first_change(scout, after, gate, body), gate, body, false);
    }
  }
  known_until_ = end;
  scout = std::move(after);
}

Json Photogates::passages_until(double time) const {
  Json rows = Json::array();
  for (auto passage = passages_.rbegin(); passage != passages_.rend() && rows.size() < most_passages_shown; ++passage) {
    if (passage->entered > time) continue;
    Json row{{"gate", passage->gate},
             {"body", passage->body},
             {"entered", passage->entered},
             {"isSpoilt", passage->spoilt && passage->spoilt <= time}};
    if (const double left = passage->left.value_or(std::numeric_limits<double>::infinity()); left <= time) {
      row["left"] = left;
      row["travel"] = json_of(passage->travel);
    }
    rows.insert(rows.begin(), std::move(row));
  }
  return rows;
}

}  // namespace carom::lab
