#include "soft/settings.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "scene/check.hpp"
#include "soft/bonds/demands.hpp"
#include "soft/joints/demands.hpp"
#include "soft/law/dashpot.hpp"
#include "soft/shapes/demands.hpp"
#include "soft/start_overlaps.hpp"
#include "world/exclusions.hpp"
#include "world/forces.hpp"
#include "world/pressing.hpp"
#include "world/stirring.hpp"

namespace carom::soft {
namespace {

constexpr double steps_per_contact = 50;
constexpr double steps_per_shear = 20;  ///< in half a period of the tangential spring
constexpr double steps_per_joint = 10;  ///< and of a joint's quickest swing, which is damped and decides nothing
constexpr double steps_per_bond = 25;   ///< and of a bond's
constexpr double steps_per_period = 100;
constexpr double strain_per_step = 1e-3;
constexpr double damping_per_step = 0.075;  ///< the damping ratio x the angle by which a contact's spring swings
/// A given step may be this many times the limit of those before it draws a warning.
constexpr double leeway = 5;
/// No single contact decides what a crowd does, so each may be followed less closely: by this factor, among so many
/// bodies, at such a restitution.
constexpr double crowd_coarseness = 2.5;
constexpr double crowd = 200;
constexpr double restitution_of_grains = 0.9;
/// A Hertz contact may be this much quicker than was expected before the step is shortened by as much.
constexpr double quickening = 1.25;

// A Hertz contact's frequency goes as the fourth root of its overlap, and so as the sixth root of its force.
double overlap_factor_for(double frequency_factor) { return squared(squared(frequency_factor)); }
double force_factor_for(double frequency_factor) {
  return overlap_factor_for(frequency_factor) * squared(frequency_factor);
}

/// The bodies and walls of one contact class, or of all. Radii and light masses are by their Proportions.
struct Members {
  std::size_t count = 0;
  std::size_t moving = 0;
  std::size_t shapes = 0;  ///< among those
  double smallest_radius = infinity;
  double smallest_reach = infinity;
  double largest_reach = 0;
  double mass_of_smallest = infinity;
  double lightest = infinity;
  double next_lightest = infinity;
  double radius_of_lightest = 0;
  double heaviest = 0;
  double top_speed = 0;
  double lightest_wall = infinity;  ///< of those that are loaded

  void include(const World& world, const Frame& frame, const Proportions& proportions, Index body) {
    ++count;
    const double radius = proportions.thickness(body);
    if (radius < smallest_radius) mass_of_smallest = 1 / world.inverse_mass(body);
    smallest_radius = std::min(smallest_radius, radius);
    smallest_reach = std::min(smallest_reach, world.reach(body));
    largest_reach = std::max(largest_reach, world.reach(body));
    if (world.fixed(body)) return;
    ++moving;
    if (!world.is_round(body)) ++shapes;
    const double mass = proportions.quick_mass(body);
    if (mass < lightest) radius_of_lightest = 0;
    if (mass <= lightest) radius_of_lightest = std::max(radius_of_lightest, radius);
    next_lightest = std::min(next_lightest, std::max(lightest, mass));
    lightest = std::min(lightest, mass);
    heaviest = std::max(heaviest, world.mass[body]);
    const double sweep = world.is_round(body) ? 0 : norm(frame.spin_of(body)) * world.reach(body);
    top_speed = std::max(top_speed, norm(frame.velocity[body]) + sweep);
  }
};

double top_wall_speed(const World& world, const Frame& frame) {
  double speed = 0;
  for (const RigidWall& wall : world.walls) speed = std::max(speed, top_speed_of(wall, world, frame));
  return speed;
}

/// The steady force with which drag and springs may hold bodies against walls that advance on them.
double resistance_to_walls(const World& world, const Frame& frame) {
  const double speed = top_wall_speed(world, frame);
  if (speed == 0) return 0;
  double force = world.drag * speed * world.size();
  for (std::size_t i = 0; i < world.springs.size(); ++i)
    force += world.springs[i].stiffness * std::max(world.springs[i].length, norm(frame.spring_span[i]));
  return force;
}

/// What the most loaded contacts bear in a box under pressure.
double force_of_pressure(const World& world) {
  double force = 2 * largest_component(world.deformation.pressure);
  for (int axis = 1; force > 0 && axis < world.dimensions; ++axis) force *= Grains(world).widest;
  return force;
}

/// A body on such a spring may swing by far less than its size, and the overlap must be small beside that too.
double stiffest_anchorage(const World& world, const Frame& frame) {
  constexpr Index most_searched = 1000;
  const auto is_still = [&](Index end) { return end == none || world.fixed(end); };
  const auto has_something_near = [&](Index body) {
    const double reach = 3 * world.reach(body);
    for (Index other = 0; other < world.size() && world.size() <= most_searched; ++other) {
      const double distance = norm(world.box.nearest_image(frame.position[other] - frame.position[body]));
      if (other != body && distance < reach + world.reach(other)) return true;
    }
    return std::any_of(world.walls.begin(), world.walls.end(), [&](const RigidWall& wall) {
      return wall.nearest_within(frame.position[body], reach, 0).distance < reach;
    });
  };
  double stiffest = 0;
  for (const SpringElement& spring : world.springs) {
    if (is_still(spring.from) == is_still(spring.to) || spring.stiffness <= stiffest) continue;
    if (has_something_near(is_still(spring.from) ? spring.to : spring.from)) stiffest = spring.stiffness;
  }
  return stiffest;
}

/// The longest step that follows everything it has been told of.
struct StepLimit {
  double step = infinity;
  double longest = infinity;     ///< that draws no warning
  const char* reason = nullptr;  ///< for `longest`

  void lower_to(double shorter, const char* why, double allowance = leeway) {
    step = std::min(step, shorter);
    if (allowance * shorter < longest) *this = {step, allowance * shorter, why};
  }
};

/// The quickest contact of a run, and the step that follows all of them.
struct Pace {
  double shortest = infinity;
  double force = 0;                ///< at which a Hertz contact is that quick
  double share = 0;                ///< and its overlap then, over its radius
  double contact_step = infinity;  ///< that the contacts alone call for
  StepLimit limit;
};

class Chooser {
 public:
  Chooser(const Scene& scene, const World& world, const Frame& frame, double time)
      : world_(world),
        frame_(frame),
        proportions_(world),
        kind_(law_of(scene)),
        law_(NormalLaw::of(kind_)),
        classes_(world.rules.classes()) {
    for (Index body = 0; body < world.size(); ++body) {
      everything_.include(world, frame, proportions_, body);
      classes_[world.contact_class(body)].include(world, frame, proportions_, body);
    }
    for (const RigidWall& wall : world.walls) ++classes_[wall.contact_class].count;
    for (Index body = 0; body < world.size(); ++body) include_neighbours(body);
    for (const ContactRule& rule : world.rules.all()) {
      if (!damping_ratios_.contains(rule.restitution))
        damping_ratios_[rule.restitution] = damping_ratio_for(rule.restitution);
    }
    impacts_ = impacts_of(world, frame, !are_grains(), time);
    allow_for_joints(world, frame, impacts_);
    resistance_ = std::max(resistance_to_walls(world, frame),
                           blow_of_bonded(world, frame, impacts_, usual_overlap * 2 * everything_.smallest_radius));
    resistance_ = std::max(resistance_, force_of_pressure(world));
    for (Index wall = 0; wall < world.walls.size(); ++wall) include_load(wall, time);
    bonds_ = bond_rates(world, frame);
    anchorage_ = stiffest_anchorage(world, frame);
  }

  [[nodiscard]] const Members& everything() const { return everything_; }
  [[nodiscard]] const Profiles* profiles() const { return proportions_.profiles(); }
  [[nodiscard]] const Impacts& impacts() const { return impacts_; }

  /// The hardest impact stores its energy as k overlap^2 / 2. A scene at rest is given one diameter per unit time.
  [[nodiscard]] double usual_stiffness() const {
    const double diameter = 2 * everything_.smallest_radius;
    const double energy = impacts_.hardest > 0 ? impacts_.hardest : everything_.heaviest * squared(diameter) / 2;
    const double steady_force = std::max(resistance_, 2 * bridge_pull());
    return std::max({2 * energy / squared(usual_overlap * diameter), steady_force / (usual_overlap * diameter),
                     anchorage_ / squared(usual_overlap), stiffness_for_shaking()});
  }

  [[nodiscard]] double resistance() const { return resistance_; }

  /// No liquid bridge pulls harder.
  [[nodiscard]] double bridge_pull() const {
    return 4 * pi * world_.rules.most(&ContactRule::surface_tension) * everything_.largest_reach;
  }

  /// Whether any two things that can touch, and have this coefficient if one is named, have no stiffness from the
  /// scene.
  [[nodiscard]] bool lacks_stiffness(double ContactRule::* coefficient = nullptr) const {
    for (Index a = 0; a < classes_.size(); ++a) {
      for (Index b = a; b < classes_.size(); ++b) {
        const ContactRule& rule = world_.rules.between(a, b);
        if (can_touch(a, b) && !rule.stiffness && (coefficient == nullptr || rule.*coefficient > 0)) return true;
      }
    }
    return false;
  }

  /// The errors of single contacts average out as the root of the number of bodies. Their errors of energy go as the
  /// square of the step, and stay the same small share of what a contact loses.
  [[nodiscard]] double coarseness() const {
    if (world_.dimensions == 1) return 1;
    // A shape counts as four, since its step is set by a quicker contact than most of its own.
    const auto count = static_cast<double>(everything_.moving + 3 * everything_.shapes);
    const double loss = (1 - squared(most_restitution())) / (1 - squared(restitution_of_grains));
    return std::max(crowd_coarseness * std::sqrt(std::min({count / crowd, loss, 1.0})), 1.0);
  }

  /// Hertz contacts are taken to be at least `least_overlap` deep. `coarseness` divides the steps in a contact.
  [[nodiscard]] Pace pace(double stiffness, double least_overlap, double coarseness) const {
    Pace found;
    for (Index a = 0; a < classes_.size(); ++a) {
      for (Index b = a; b < classes_.size(); ++b) include(a, b, stiffness, least_overlap, coarseness, found);
    }
    found.contact_step = found.limit.step;
    found.limit.lower_to(2 * pi / fastest_smooth_rate(world_) / steps_per_period, "the fastest spring, drag or orbit");
    if (!world_.joints.empty() || !frame_.spring_arms.empty() || has_welds(world_, frame_)) {
      const JointRates rates = joint_rates(world_, frame_, {world_, kind_, stiffness, 0}, impacts_);
      found.limit.lower_to(pi / rates.rope / steps_per_contact, "a rope that comes taut");
      found.limit.lower_to(pi / rates.joint / steps_per_joint, "the quickest joint", 2.5);
      found.limit.lower_to(1 / rates.dashpots, "a body on many joints", 1.5);
      found.limit.lower_to(2 * pi / rates.turning / steps_per_period, "the turning of a body on a spring or a joint");
    }
    include_bonds(coarseness, found.limit);
    found.limit.lower_to(2 * pi / quickest_turning(world_, frame_) / steps_per_period,
                         "the turning of a shape or a thrust");
    found.limit.lower_to(strain_per_step / usual_rate_of_box(world_), "the motion of the box");
    for (const RigidWall& wall : world_.walls) {
      if (wall.motion.amplitude != Vec{})
        found.limit.lower_to(1 / wall.motion.frequency / steps_per_period, "the shaking of a wall");
    }
    if (found.shortest < infinity || !world_.joints.empty() || world_.has_sources_or_sinks()) {
      const double top_speed =
          std::max(everything_.top_speed, std::sqrt(2 * hardest_for(everything_.lightest) / everything_.lightest));
      found.limit.lower_to(0.05 * everything_.smallest_radius / top_speed, "the fastest body");
    }
    return found;
  }

 private:
  /// Two bodies of the mean mass touch for pi sqrt(m / 2k).
  [[nodiscard]] double stiffness_for_shaking() const {
    const double mean_mass = world_.free_mass / static_cast<double>(everything_.moving);
    return mean_mass / 2 * squared(pi / longest_contact_under_shaking(world_, frame_));
  }

  [[nodiscard]] bool can_touch(Index a, Index b) const {
    return classes_[a].moving + classes_[b].moving > 0 &&
           std::min(classes_[a].count, classes_[b].count) >= (a == b ? 2 : 1);
  }

  /// A light body takes little of a heavy one's energy: a hit gives it a few times the other's speed at most.
  [[nodiscard]] double hardest_for(double mass) const {
    return std::min(impacts_.hardest, mass * squared(4 * impacts_.top_speed) / 2);
  }

  /// Between bodies that move.
  [[nodiscard]] double most_restitution() const {
    double most = 0;
    for (Index a = 0; a < classes_.size(); ++a) {
      for (Index b = a; b < classes_.size(); ++b) {
        if (classes_[a].moving > 0 && classes_[b].moving > 0)
          most = std::max(most, world_.rules.between(a, b).restitution);
      }
    }
    return most;
  }

  /// Friction and dashpots together take the energy out before many bodies can pass it to one.
  [[nodiscard]] bool are_grains() const { return most_restitution() <= restitution_of_grains && is_rough(world_); }

  /// A large, light body can touch so many small ones that their springs and dashpots together outrun the step. About
  /// half of them act along any one direction.
  void include_neighbours(Index body) {
    const double mobility = room_round(world_, body, everything_.smallest_reach) / 2 * world_.inverse_mass(body);
    if (mobility == 0) return;
    crowded_mobility_ = std::max(crowded_mobility_, mobility);
    crowded_damping_ =
        std::max(crowded_damping_, mobility / std::sqrt(world_.inverse_mass(body) + 1 / everything_.mass_of_smallest));
  }

  /// So can a loaded wall, all of whose contacts act one way. They must also bear its force.
  void include_load(Index wall, double time) {
    const SlidingLoad& load = world_.walls[wall].motion.load;
    if (!load.acts() || everything_.moving == 0) return;
    const Pressing pressing = pressing_of(world_, frame_, wall, time);
    const double mobility = pressing.bearers / load.mass;
    crowded_mobility_ = std::max(crowded_mobility_, mobility);
    crowded_damping_ = std::max(crowded_damping_, mobility / std::sqrt(1 / load.mass + 1 / everything_.heaviest));
    resistance_ = std::max(resistance_, 2 * pressing.share() * load.force);
    Members& members = classes_[world_.walls[wall].contact_class];
    members.lightest_wall = std::min(members.lightest_wall, load.mass);
  }

  void include_bonds(double coarseness, StepLimit& limit) const {
    limit.lower_to(coarseness * pi / bonds_.quickest / steps_per_bond, "the quickest bond");
    limit.lower_to(damping_per_step / bonds_.damping, "the dashpots of a bond");
    limit.lower_to(1 / std::max(bonds_.crowded, bonds_.dashpots), "a body on many bonds", 1.5);
    limit.lower_to(2 * pi / bonds_.turning / steps_per_period, "the turning of a bonded body");
  }

  /// The quickest contact of two classes is between their lightest bodies, or the only one and a wall.
  void include(Index class_a, Index class_b, double stiffness, double least_overlap, double coarseness,
               Pace& found) const {
    if (!can_touch(class_a, class_b)) return;
    const Members& a = classes_[class_a];
    const Members& b = classes_[class_b];
    const double inverse_mass = std::max({1 / a.lightest + 1 / (class_a == class_b ? a.next_lightest : b.lightest),
                                          1 / a.lightest + 1 / b.lightest_wall, 1 / b.lightest + 1 / a.lightest_wall});
    const ContactRule& rule = world_.rules.between(class_a, class_b);
    const Stiffnesses k = law_.stiffnesses(rule, stiffness);
    const double radius = (a.lightest <= b.lightest ? a : b).radius_of_lightest;
    const Cohesion cohesion(rule);
    least_overlap = std::max(least_overlap, cohesion.hertz_overlap(k.normal, radius));
    found.limit.lower_to(pi / std::sqrt(cohesion.bridge_stiffness(radius) * inverse_mass) / steps_per_shear,
                         "a liquid bridge");
    const auto [frequency, patch, overlap] =
        law_.peak(k.normal, inverse_mass, radius, hardest_for(std::min(a.lightest, b.lightest)), least_overlap);
    if (pi / frequency < found.shortest)
      found = {pi / frequency, k.normal * patch * overlap, overlap / radius, infinity, found.limit};
    found.limit.lower_to(coarseness * pi / frequency / steps_per_contact, "the shortest contact");
    const double z = damping_ratios_.at(rule.restitution);
    found.limit.lower_to(damping_per_step / (z * frequency), "the dashpot of so low a restitution");
    const double crowded_rate =
        std::sqrt(k.normal * patch) * std::max(std::sqrt(crowded_mobility_), 2 * z * crowded_damping_);
    found.limit.lower_to(1 / crowded_rate, "a body that touches many others", 2);
    if (world_.dimensions > 1 &&
        rule.friction + rule.rolling_friction + (world_.dimensions == 3 ? rule.twisting_friction : 0) > 0) {
      const double shear_frequency = std::sqrt(3.5 * k.tangential * patch * inverse_mass);
      found.limit.lower_to(coarseness * pi / shear_frequency / steps_per_shear, "the tangential spring");
    }
  }

  const World& world_;
  const Frame& frame_;
  Proportions proportions_;
  Law kind_;
  const NormalLaw& law_;
  Members everything_;
  std::vector<Members> classes_;
  std::map<double, double> damping_ratios_;  ///< by restitution
  Impacts impacts_;
  BondRates bonds_;
  double resistance_ = 0;
  double anchorage_ = 0;
  double crowded_mobility_ = 0;  ///< the most contacts along a direction, over the mass
  double crowded_damping_ = 0;   ///< the same x the root of their reduced mass
};

}  // namespace

void Settings::shorten_steps(double factor) {
  safe_step *= factor;
  longest_step *= factor;
  followed_force /= force_factor_for(factor);
  followed_share /= overlap_factor_for(factor);
  if (is_step_chosen) law_step = step = safe_step;
}

void Settings::follow(double force, double share) {
  while (!follows(force, share)) {
    shorten_steps(1 / quickening);
    contact_time /= quickening;
  }
}

double usual_stiffness(const Scene& scene, const World& world, const Frame& frame) {
  if (!NormalLaw::of(law_of(scene)).takes_stiffness()) return 0;
  const Chooser chooser(scene, world, frame, 0);
  return chooser.everything().heaviest > 0 && chooser.lacks_stiffness() ? chooser.usual_stiffness() : 0;
}

Settings choose_settings(const Scene& scene, const World& world, const Observation& start) {
  const Chooser chooser(scene, world, start.frame, start.time);
  if (world.has_outlines) check_shapes(scene, world, start, *chooser.profiles());
  const double smallest_radius = chooser.everything().smallest_radius;
  const bool anything_moves = chooser.everything().heaviest > 0;
  const NormalLaw& law = NormalLaw::of(law_of(scene));
  Settings settings;
  settings.has_welds = has_welds(world, start.frame);
  settings.bond_forces = bond_forces(world, start.frame);

  double stiffness = scene.contact.stiffness.value_or(1);
  if (!scene.contact.stiffness && anything_moves && law.takes_stiffness()) {
    if (chooser.lacks_stiffness(&ContactRule::cohesion)) {
      refuse(scene, {"contact"}, "cohesion",
             "cohesion pulls by the area of an overlap, and so depends on how stiff the bodies are, which the scene "
             "does not say. Give each material a youngs_modulus, or set contact.stiffness.");
    }
    stiffness = std::max(chooser.usual_stiffness(), start.least_stiffness);
    if (start.chosen_stiffness) stiffness = std::max(start.touching > 0 ? 0 : stiffness, *start.chosen_stiffness);
    const auto has_own = [](const MaterialPair& pair) { return pair.stiffness.has_value(); };
    const double overlap = usual_overlap * 2 * smallest_radius;
    if (std::none_of(scene.pairs.begin(), scene.pairs.end(), has_own)) settings.intended_overlap = overlap;
    if (chooser.lacks_stiffness()) {
      settings.energy_at_hand = chooser.impacts().total + world.size() * chooser.resistance() * overlap / 2;
      const double mass = std::accumulate(world.mass.begin(), world.mass.end(), 0.0);
      settings.steady_load =
          world.free_mass * (norm(world.gravity) + world.attraction * mass / squared(2 * smallest_radius)) +
          world.drag * top_wall_speed(world, start.frame) * world.size();
      for (const Load& load : world.loads) settings.steady_load += norm(load.force) + norm(load.thrust);
      for (const RigidWall& wall : world.walls) settings.steady_load += wall.motion.load.force;
      // A wall may also draw out a few bridges for each body, none of which is longer than the body is wide.
      const double bridges = 6 * chooser.bridge_pull() * world.size();
      settings.steady_load += bridges;
      settings.energy_at_hand += bridges * chooser.everything().largest_reach / 4;
      check_overlaps(scene, world, start, chooser.profiles(), stiffness, smallest_radius);
    }
  }
  if (law.takes_stiffness()) settings.stiffness = stiffness;

  const double overlap = law.widens() && anything_moves ? Overlaps(world, start, nullptr).deepest : 0;
  const Pace pace = chooser.pace(stiffness, overlap, 1);
  const Pace safe = chooser.coarseness() > 1 ? chooser.pace(stiffness, overlap, chooser.coarseness()) : pace;
  settings.contact_time = pace.shortest;
  settings.longest_step = pace.limit.longest;
  settings.safe_step = safe.limit.reason != nullptr ? safe.limit.step : 1;  // any step follows free fall exactly
  settings.is_step_chosen = !scene.run.step;
  settings.step = scene.run.step.value_or(settings.safe_step);
  if (law.widens() && pace.shortest < infinity) {
    const double room = quickening * safe.contact_step / settings.safe_step;
    settings.followed_force = pace.force * force_factor_for(room);
    settings.followed_share = pace.share * overlap_factor_for(room);
  }

  if (settings.step > settings.longest_step) {
    settings.warnings.push_back(
        fmt::format("run.step = {} is too long to follow {}, so the results may be wrong. A step of {:.2g} is safe.",
                    settings.step, pace.limit.reason, settings.safe_step));
  }
  if (const double least = world.rules.least_restitution(); least < least_restitution) {
    settings.warnings.push_back(fmt::format("soft contacts cannot give a restitution of {}; they use {}, the least.",
                                            least, least_restitution));
  }
  // The law's correction for the step is of first order, so it is not carried past the steps that it holds for.
  settings.law_step = std::min(settings.step, settings.longest_step);
  settings.make_laws(world, law_of(scene));
  return settings;
}

}  // namespace carom::soft
