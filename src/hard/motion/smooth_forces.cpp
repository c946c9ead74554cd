#include "hard/motion/smooth_forces.hpp"

#include "hard/motion/trajectories.hpp"
#include "world/forces.hpp"

namespace carom::hard {

SmoothForces::SmoothForces(const World& world, const Frame& frame)
    : world_(&world),
      any_(world.gravity != Vec{} || world.drag > 0 || world.attraction > 0 || !world.loads.empty()),
      arms_(frame.spring_arms) {
  if (const double rate = fastest_smooth_rate(world); rate > 0) time_scale_ = power_of_two_below(1 / rate);
  for (const Load& load : world.loads) {
    loads_.resize(load.body + 1);
    loads_.back() = &load;
  }
  for (Index i = 0; i < world.springs.size(); ++i) {
    const SpringElement& spring = world.springs[i];
    const auto place = [&](Index end) { return end == none ? spring.anchor : frame.position[end]; };
    spring_periods_.push_back(world.box.periods_in(frame.spring_span[i] - (place(spring.to) - place(spring.from)) -
                                                   (arms_of(i).to - arms_of(i).from)));
    end_of_sprung_ = std::max({end_of_sprung_, spring.from + 1, spring.to + 1});  // an anchor wraps round to 0
    if (!spring.acts()) continue;
    any_ = true;
    for (const Index end : {spring.from, spring.to}) {
      if (end == none) continue;
      if (end >= springs_of_.size()) springs_of_.resize(end + 1);
      springs_of_[end].push_back(i);
    }
  }
}

void SmoothForces::follow_wrap(Index body, const Vec& excess) {
  for (Index i = 0; body < end_of_sprung_ && i < world_->springs.size(); ++i) {
    if (world_->springs[i].to == body) spring_periods_[i] += excess;
    if (world_->springs[i].from == body) spring_periods_[i] -= excess;
  }
}

Vec spring_span(const Trajectories& trajectories, Index spring, const Precise& time) {
  const SpringElement& element = trajectories.world().springs[spring];
  const auto place = [&](Index end) {
    return end == none ? element.anchor : trajectories.kinematics(end, time).position;
  };
  const Arms arms = trajectories.arms(element.from, element.to, trajectories.forces().arms_of(spring), time);
  return place(element.to) - place(element.from) + trajectories.forces().periods_in(spring) + (arms.to - arms.from);
}

SmoothForce smooth_force_on(const Trajectories& trajectories, Index body, const Precise& time, bool with_damping) {
  const World& world = trajectories.world();
  const auto position_of = [&](Index other) { return trajectories.kinematics(other, time).position; };
  const auto velocity_of = [&](Index end, const Vec& arm) {
    if (end == none) return Vec{};
    return trajectories.kinematics(end, time).velocity +
           (arm == Vec{} ? arm : cross(trajectories.spin(end, time), arm));
  };
  const Kinematics own = trajectories.kinematics(body, time);
  Vec force;
  Vec torque;
  double size = 0;
  const auto add = [&](const Vec& term) {
    force += term;
    size += largest_component(term);
  };
  add(world.mass[body] * world.gravity);
  if (with_damping) add(-world.drag * own.velocity);
  if (world.attraction > 0) add(attraction_on(world, body, position_of));
  if (const Load* load = trajectories.forces().load_on(body)) {
    add(load->force);
    add(thrust_of(trajectories, *load, time));
    torque = load->torque;
  }
  for (const Index i : trajectories.forces().springs_of(body)) {
    const SpringElement& spring = world.springs[i];
    const Vec span = spring_span(trajectories, i, time);
    const Arms arms = trajectories.arms(spring.from, spring.to, trajectories.forces().arms_of(i), time);
    const SpringPull pull =
        pull_of(spring, span, velocity_of(spring.to, arms.to) - velocity_of(spring.from, arms.from));
    const Vec on_body = (spring.from == body ? 1 : -1) * (with_damping ? pull.elastic + pull.damping : pull.elastic);
    add(on_body);
    torque += cross(spring.from == body ? arms.from : arms.to, on_body);
    size += spring.stiffness * (largest_component(own.position) + largest_component(span) + trajectories.radius(body)) +
            spring.damping * largest_component(own.velocity);
  }
  return {force, 16 * epsilon * size, torque};
}

Vec thrust_of(const Trajectories& trajectories, const Load& load, const Precise& time) {
  if (!trajectories.world().has_angles) return load.thrust;
  return turned(load.thrust, trajectories.orientation(load.body, time).heading);
}

double work_of_load(const Trajectories& trajectories, Index body, const Vec& shift, const Vec& angle,
                    const Precise& time) {
  const Load* load = trajectories.forces().load_on(body);
  return load != nullptr ? dot(load->force + thrust_of(trajectories, *load, time), shift) + dot(load->torque, angle)
                         : 0;
}

Potential potential_among(const Trajectories& trajectories, std::span<const Index> bodies, const Precise& time) {
  const World& world = trajectories.world();
  const auto share_of = [&](Index other) { return other == none || world.fixed(other) ? 1 : 0.5; };
  Potential potential;
  for (const Index body : bodies) {
    for (const Index i : trajectories.forces().springs_of(body)) {
      const SpringElement& spring = world.springs[i];
      const Vec span = spring_span(trajectories, i, time);
      const double share = share_of(spring.from == body ? spring.to : spring.from);
      potential.energy += share * energy_of(spring, span);
      potential.virial -= share * dot(pull_of(spring, span, {}).elastic, span);
    }
    for (Index other = 0; world.attraction > 0 && other < world.size(); ++other) {
      if (other == body) continue;
      const double distance =
          norm(trajectories.kinematics(other, time).position - trajectories.kinematics(body, time).position);
      potential.energy -= share_of(other) * world.attraction * world.mass[body] * world.mass[other] / distance;
    }
  }
  return potential;
}

}  // namespace carom::hard
