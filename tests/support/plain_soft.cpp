#include "support/plain_soft.hpp"

#include <map>
#include <utility>

namespace carom::test {
namespace {

struct History {
  Vec sliding;
  Vec rolling;
  double stiffness = infinity;
};

/// What a body touches: another body, or a wall, whose radius is 0 here.
struct Other {
  Index key = 0;
  Index contact_class = 0;
  double radius = 0;
  double inverse_mass = 0;
  Vec velocity;
  Vec spin;
};

/// Each body works out each of its contacts for itself.
class PlainLoop {
 public:
  PlainLoop(const World& world, const soft::Laws& laws) : world_(world), laws_(laws) {}

  void kick(Frame& frame, double time) const {
    for (Index i = 0; i < world_.size(); ++i) {
      if (world_.fixed(i)) continue;
      frame.velocity[i] += time * (force_[i] / world_.mass[i] + world_.gravity);
      frame.spin[i] += time * torque_[i] / world_.inertia(i);
    }
  }

  void find_forces(const Frame& frame, double dt) {
    force_.assign(world_.size(), {});
    torque_.assign(world_.size(), {});
    old_ = std::exchange(new_, {});
    for (Index i = 0; i < world_.size(); ++i) {
      for (Index j = 0; j < world_.size() && !world_.fixed(i); ++j) {
        const Vec apart = apart_of(world_, frame.position[i], frame.position[j]);
        if (j == i) continue;
        touch(frame, i, unit(apart), world_.radius(i) + world_.radius(j) - norm(apart), dt,
              {j, world_.contact_class(j), world_.radius(j), world_.inverse_mass(j), frame.velocity[j], frame.spin[j]});
      }
      for (Index k = 0; k < world_.walls.size() && !world_.fixed(i); ++k) {
        const RigidWall& wall = world_.walls[k];
        const double overlap = world_.radius(i) - wall.closest_to(frame.position[i]).distance;
        touch(frame, i, -wall.normal, overlap, dt, {world_.size() + k, wall.contact_class});
      }
    }
  }

 private:
  void touch(const Frame& frame, Index i, const Vec& n, double overlap, double dt, const Other& other) {
    if (overlap <= 0) return;
    const soft::ContactLaw& law = laws_.between(world_.contact_class(i), other.contact_class);
    const bool is_wall = other.radius == 0;
    const double r = world_.radius(i);
    const double r_star = is_wall ? r : 1 / (1 / r + 1 / other.radius);
    const double a = laws_.kind == Law::hertz ? std::sqrt(r_star * overlap) : 1;
    const double mass = 1 / (world_.inverse_mass(i) + other.inverse_mass);
    const double gamma = law.damping_per_root_mass * std::sqrt(a * mass) + law.damping_offset * a;
    const Vec v = other.velocity - frame.velocity[i];
    const double share = -dot(v, n) * dt > overlap ? overlap / (-dot(v, n) * dt) : 1;
    const double pressing = std::max(law.stiffness * a * overlap - gamma * share * dot(v, n), 0.0);
    force_[i] -= pressing * n;
    if (!laws_.is_rough) return;

    const double arm = is_wall ? r - overlap : r - overlap / 2;
    const double other_arm = is_wall ? 0 : other.radius - overlap / 2;
    const Vec tilt = is_wall ? Vec{} : dt / (arm + other_arm) * across(n, v);
    const double twist = dt * dot(frame.spin[i] + other.spin, n) / 2;
    const double kt = law.tangential_stiffness * a;
    const double gamma_t = law.tangential_damping_share * gamma;
    History& history = new_[{i, other.key}] = old_[{i, other.key}];

    const auto hold = [&](Vec& spring, const Vec& rate, double limit) {
      spring -= dot(spring, n) * (n - tilt / 2);
      spring = (1 - twist * twist / 2) * spring + twist * cross(n, spring);
      if (history.stiffness < infinity) spring = std::min(kt / history.stiffness, 1.0) * spring;
      Vec force = spring + share * (kt * dt + gamma_t) * rate;
      if (norm(force) > limit) force = limit * unit(force);
      spring += (gamma_t > 0 ? kt * dt / (kt * dt + gamma_t) : 1) * (force - spring);
      return force;
    };
    // The velocities are those of half a step ago, and so must the arms be.
    const Vec midway = n - tilt / 2;
    const Vec slip = across(n, v + cross(other.spin, -other_arm * midway) - cross(frame.spin[i], arm * midway));
    const Vec relative_spin = other.spin - frame.spin[i];
    const Vec friction = hold(history.sliding, slip, law.friction * pressing);
    const Vec roll = r_star * across(n, relative_spin - dot(relative_spin, n) * midway);
    force_[i] += friction;
    torque_[i] += cross(arm * n, friction) + r_star * hold(history.rolling, roll, law.rolling_friction * pressing);
    history.stiffness = kt;
  }

  const World& world_;
  const soft::Laws& laws_;
  std::vector<Vec> force_;
  std::vector<Vec> torque_;
  std::map<std::pair<Index, Index>, History> old_;
  std::map<std::pair<Index, Index>, History> new_;
};

}  // namespace

Vec apart_of(const World& world, const Vec& from, const Vec& to) {
  Vec apart = to - from;
  for (int axis = 0; axis < 3; ++axis) {
    if (world.box.period[axis] > 0) apart[axis] = std::remainder(apart[axis], world.box.period[axis]);
  }
  return apart;
}

Frame plain_steps(const World& world, Frame frame, const soft::Settings& settings, int steps) {
  const double dt = settings.step;
  frame.spin.resize(world.size());
  PlainLoop loop(world, settings.laws);
  loop.find_forces(frame, 0);
  for (int step = 0; step < steps; ++step) {
    loop.kick(frame, dt / 2);
    for (Index i = 0; i < world.size(); ++i) frame.position[i] += dt * frame.velocity[i];
    loop.find_forces(frame, dt);
    loop.kick(frame, dt / 2);
  }
  return frame;
}

}  // namespace carom::test
