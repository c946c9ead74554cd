#include <algorithm>
#include <map>

#include "hard/motion/trajectories.hpp"

// How the bodies of Trajectories turn.

namespace carom::hard {

void Trajectories::take_shapes(const Frame& frame) {
  for (Index body = 0; body < world_->size(); ++body)
    orientations_.push_back(Orientation().turned_by(frame.angle_of(body)).reduced());
  std::map<const Outline*, std::shared_ptr<const Faces>> made;
  for (const Kind& kind : world_->kinds) {
    std::shared_ptr<const Faces>& faces = made[kind.outline.get()];
    if (kind.outline && !faces) faces = std::make_shared<const Faces>(hard::faces_of(*kind.outline));
    faces_of_kind_.push_back(faces);
  }
}

Vec Trajectories::spin(Index body, const Precise& time) const {
  const Island* island = can_spin_ ? island_of(body) : nullptr;
  if (island == nullptr) return launch_spin(body);
  const double t = time - island->start;
  if (island->is_stepped())
    return spin_[body] + t / island->step.length * (island->step.ends[slot_of(body)].spin - spin_[body]);
  return island->spin.empty() ? spin_[body] : island->spin[slot_of(body)].at(t / island->unit);
}

bool Trajectories::has_arms(Index body) const {
  const auto is_on_spring = [&](Index i) {
    return (world_->springs[i].from == body ? forces_.arms_of(i).from : forces_.arms_of(i).to) != Vec{};
  };
  const auto is_on_joint = [&](Index i) {
    return (joints_[i].element.from == body ? joints_[i].arms.from : joints_[i].arms.to) != Vec{};
  };
  return world_->dimensions > 1 &&
         (std::any_of(forces_.springs_of(body).begin(), forces_.springs_of(body).end(), is_on_spring) ||
          std::any_of(joints_.of(body).begin(), joints_.of(body).end(), is_on_joint));
}

/// How a body has turned in its island, if that keeps track of it.
std::optional<Axes> Trajectories::turn_of(Index body, const Precise& time) const {
  const Island* island = island_of(body);
  if (island == nullptr || time == island->start) return std::nullopt;
  const double t = time - island->start;
  if (island->is_stepped()) {
    const Island::Step::End& end = island->step.ends[slot_of(body)];
    return end.turns ? std::optional(Axes::turned_by(t * end.spin)) : std::nullopt;
  }
  if (island->axes.empty() || island->axes[slot_of(body)][0][0] == Vec{}) return std::nullopt;
  const auto& [x, y, z] = island->axes[slot_of(body)];
  return Axes{{x.at(t / island->unit), y.at(t / island->unit), z.at(t / island->unit)}};
}

Axes Trajectories::axes(Index body, const Precise& time) const {
  const Axes earlier = body < axes_.size() ? axes_[body] : Axes();
  const std::optional<Axes> turn = turn_of(body, time);
  return turn ? turn->after(earlier) : earlier;
}

void Trajectories::turn(Index body, const Axes& by) {
  if (body >= axes_.size()) axes_.resize(body + 1);
  axes_[body] = by.after(axes_[body]);
}

void Trajectories::displace(Index body, const Vec& shift, const Vec& angle) {
  flights_[body].position += shift;
  if (angle != Vec{}) turn(body, Axes::turned_by(angle));
  rotate(body, angle.z);
}

bool Trajectories::is_oriented(Index body) const {
  const Load* load = forces_.load_on(body);
  return world_->outline(body) != nullptr || (load != nullptr && load->thrust != Vec{} && world_->dimensions > 1) ||
         has_arms(body);
}

/// Since its present path began.
double Trajectories::angle_gained(Index body, const Precise& time) const {
  const Island* island = island_of(body);
  if (island == nullptr) return is_flying(body) ? spin_[body].z * (time - flights_[body].since) : 0;
  const double t = time - island->start;
  if (t == 0) return 0;
  if (island->is_stepped()) return island->step.ends[slot_of(body)].spin.z * t;
  if (island->spin.empty()) return spin_[body].z * t;
  return island->unit * island->spin[slot_of(body)].integral_to(t / island->unit).z;
}

Series Trajectories::turning(Index body, const Precise& from, double unit) const {
  const Island* island = island_of(body);
  if (island == nullptr || island->spin.empty()) {
    const bool is_stepped = island != nullptr && island->is_stepped();
    const Vec spin = is_stepped ? island->step.ends[slot_of(body)].spin : (is_fixed(body) ? Vec{} : spin_[body]);
    return series_of(2, [&](int k) { return k * spin.z * unit; });
  }
  const VecSeries& spin = island->spin[slot_of(body)];
  Series angle = series_of(spin.size + 1, [&](int k) { return k == 0 ? 0 : island->unit * spin[k - 1].z / k; });
  angle.shift((from - island->start) / island->unit);
  angle.stretch(unit / island->unit);
  angle[0] = 0;
  return angle;
}

void Trajectories::rotate(Index body, double angle) {
  if (!orientations_.empty()) orientations_[body] = orientations_[body].turned_by(angle).reduced();
}

}  // namespace carom::hard
