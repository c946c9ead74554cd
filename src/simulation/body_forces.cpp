#include <algorithm>
#include <map>
#include <tuple>

#include "setup/joints.hpp"
#include "simulation/state.hpp"
#include "world/forces.hpp"

// The forces on each body of a running simulation, one by one.

namespace carom {
namespace {

/// Collects the forces on bodies that can move.
class FreeBodies {
 public:
  FreeBodies(const World& world, const Frame& frame) : world_(world), frame_(frame) {}

  void add(BodyForce::Kind kind, Index body, const Vec& force, Index by_body = none, Index by_wall = none) {
    const auto if_any = [](Index index) { return index == none ? std::nullopt : std::optional<std::size_t>(index); };
    if (body != none && force != Vec{} && !world_.fixed(body) && frame_.has(body))
      forces_.push_back({kind, body, force, if_any(by_body), if_any(by_wall)});
  }

  /// A force on `a`, and its reaction on `b`.
  void add_pair(BodyForce::Kind kind, Index a, const Vec& force, Index b, Index wall = none) {
    add(kind, a, force, b, wall);
    add(kind, b, -force, a);
  }

  void add_fields() {
    const auto position_of = [&](Index body) { return frame_.position[body]; };
    for (Index body = 0; body < world_.size(); ++body) {
      add(BodyForce::weight, body, world_.mass[body] * world_.gravity);
      add(BodyForce::drag, body, -world_.drag * frame_.velocity[body]);
      if (world_.attraction > 0) add(BodyForce::attraction, body, attraction_on(world_, body, position_of));
    }
    for (const Load& load : world_.loads) {
      const Vec thrust = world_.has_angles ? turned(load.thrust, angle_in_radians(frame_.angle_of(load.body)))
                                           : rotated(load.thrust, frame_.orientation_of(load.body));
      add(BodyForce::applied, load.body, load.force + thrust);
    }
  }

  void add_springs() {
    const auto velocity_of = [&](Index end, const Vec& arm) {
      return end == none ? Vec{} : frame_.velocity[end] + cross(frame_.spin_of(end), arm);
    };
    for (std::size_t i = 0; i < world_.springs.size(); ++i) {
      const SpringElement& spring = world_.springs[i];
      if (!frame_.has(spring)) continue;
      const Arms arms = arms_of_spring(frame_, i);
      const SpringPull pull =
          pull_of(spring, frame_.spring_span[i], velocity_of(spring.to, arms.to) - velocity_of(spring.from, arms.from));
      add_pair(BodyForce::spring, spring.from, pull.elastic + pull.damping, spring.to);
    }
  }

  void add_joints() {
    const auto add_joint = [&](const JointElement& joint, const JointState& state) {
      const bool has_length = joint.kind == JointKind::rod || joint.kind == JointKind::rope;
      add_pair(has_length ? BodyForce::tension : BodyForce::joint, joint.to, state.force, joint.from, joint.wall);
    };
    for (std::size_t i = 0; i < frame_.joints.size(); ++i) add_joint(world_.joints[i], frame_.joints[i]);
    for (const Stuck& weld : frame_.stuck) add_joint(weld.joint, weld.state);
  }

  /// The corners of a box on a floor are one force, but a floor and a wall of one polyline are two.
  void add_contacts(const std::vector<ContactForce>& contacts) {
    std::map<std::tuple<Index, Index, bool>, std::vector<ContactForce>> of_pairs;
    for (ContactForce contact : contacts) {
      if (!contact.with_wall && contact.b < contact.a)
        contact = {contact.b, contact.a, false, -contact.normal, -contact.friction};
      std::vector<ContactForce>& known = of_pairs[{contact.a, contact.b, contact.with_wall}];
      const auto alike = std::find_if(known.begin(), known.end(), [&](const ContactForce& other) {
        return dot(other.normal, contact.normal) >= 0.999 * norm(other.normal) * norm(contact.normal);
      });
      if (alike == known.end()) {
        known.push_back(contact);
      } else {
        alike->normal += contact.normal;
        alike->friction += contact.friction;
      }
    }
    for (const auto& entry : of_pairs) {
      const auto [a, b, with_wall] = entry.first;
      for (const ContactForce& contact : entry.second) {
        add_pair(BodyForce::normal, a, contact.normal, with_wall ? none : b, with_wall ? b : none);
        add_pair(BodyForce::friction, a, contact.friction, with_wall ? none : b, with_wall ? b : none);
      }
    }
  }

  [[nodiscard]] std::vector<BodyForce> sorted() && {
    std::stable_sort(forces_.begin(), forces_.end(), [](const BodyForce& a, const BodyForce& b) {
      return std::tie(a.body, a.kind) < std::tie(b.body, b.kind);
    });
    return std::move(forces_);
  }

 private:
  const World& world_;
  const Frame& frame_;
  std::vector<BodyForce> forces_;
};

}  // namespace

std::vector<BodyForce> Simulation::forces() const {
  if (state_->is_divided()) throw InputError("single forces are not kept in a run on several ranks. Use one rank.");
  FreeBodies bodies(*state_->world, state_->observe().frame);
  bodies.add_fields();
  bodies.add_springs();
  bodies.add_joints();
  bodies.add_contacts(state_->contact_forces());
  return std::move(bodies).sorted();
}

double Simulation::spring_energy() const {
  const Frame& frame = state_->observe().frame;
  double energy = 0;
  for (std::size_t i = 0; i < frame.spring_span.size(); ++i) {
    const SpringElement& spring = state_->world->springs[i];
    if (frame.has(spring)) energy += energy_of(spring, frame.spring_span[i]);
  }
  return energy;
}

}  // namespace carom
