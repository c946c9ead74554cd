#include "soft/settings.hpp"

#include <fmt/core.h>

#include <map>

#include "soft/dashpot.hpp"
#include "world/forces.hpp"
#include "world/sphere_grid.hpp"

namespace carom::soft {
namespace {

constexpr double usual_overlap = 0.01;  ///< of the smallest diameter
constexpr double steps_per_contact = 50;
constexpr double steps_per_shear = 20;  ///< in half a period of the tangential spring
constexpr double steps_per_period = 100;
constexpr double damping_per_step = 0.075;  ///< the damping ratio x the angle by which a contact's spring swings
/// A given step may be this many times the limit of those before it draws a warning.
constexpr double leeway = 5;
/// No single contact decides what a crowd of grains does, so each may be followed less closely.
constexpr Index crowd = 200;
constexpr double crowd_coarseness = 2.5;

/// The bodies and walls of one contact class, or of all.
struct Members {
  std::size_t count = 0;
  std::size_t moving = 0;
  double smallest_radius = infinity;
  double mass_of_smallest = infinity;
  double lightest = infinity;
  double next_lightest = infinity;
  double radius_of_lightest = 0;
  double heaviest = 0;
  double top_speed = 0;

  void include(const World& world, const Frame& frame, Index body) {
    ++count;
    if (world.radius(body) < smallest_radius) mass_of_smallest = 1 / world.inverse_mass(body);
    smallest_radius = std::min(smallest_radius, world.radius(body));
    if (world.fixed(body)) return;
    ++moving;
    const double mass = world.mass[body];
    if (mass < lightest) radius_of_lightest = 0;
    if (mass <= lightest) radius_of_lightest = std::max(radius_of_lightest, world.radius(body));
    next_lightest = std::min(next_lightest, std::max(lightest, mass));
    lightest = std::min(lightest, mass);
    heaviest = std::max(heaviest, mass);
    top_speed = std::max(top_speed, norm(frame.velocity[body]));
  }
};

double deepest_overlap(const World& world, const Observation& start, double smallest_radius) {
  double deepest = 0;
  SphereGrid grid(world.box, smallest_radius);
  for (Index body = 0; body < world.size(); ++body) {
    if (!start.frame.has(body)) continue;
    const SphereGrid::Sphere sphere{start.frame.position[body], world.radius(body)};
    grid.for_each_near(sphere, [&](Index other) {
      if (world.fixed(body) && world.fixed(other)) return true;
      const double distance = norm(world.box.nearest_image(grid[other].centre - sphere.centre));
      deepest = std::max(deepest, sphere.radius + grid[other].radius - distance);
      return true;
    });
    grid.place(body, sphere);
    for (Index wall = 0; wall < world.walls.size() && !world.fixed(body); ++wall) {
      const Clearance nearest = world.walls[wall].nearest_within(sphere.centre, sphere.radius, start.time);
      deepest = std::max(deepest, sphere.radius - nearest.distance);
    }
  }
  return deepest;
}

/// A piston or a press can drive an overlap far deeper than any impact does.
bool can_squeeze(const Barrier& wall) {
  const Vec& velocity = wall.motion.velocity;
  if (wall.form == Barrier::plane) return dot(velocity, wall.normal) > 0;
  return (wall.form == Barrier::tube ? across(wall.normal, velocity) : velocity) != Vec{};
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
  double overlap = 0;  ///< at which a Hertz contact is that quick
  StepLimit limit;
};

class Chooser {
 public:
  Chooser(const Scene& scene, const World& world, const Frame& frame)
      : world_(world), law_(scene.contact.law), classes_(world.rules.classes()) {
    for (Index body = 0; body < world.size(); ++body) {
      everything_.include(world, frame, body);
      classes_[world.contact_class(body)].include(world, frame, body);
    }
    for (const Barrier& wall : world.walls) ++classes_[wall.contact_class].count;
    for (Index body = 0; body < world.size(); ++body) include_neighbours(body);
    for (const ContactRule& rule : world.rules.all()) {
      if (!damping_ratios_.contains(rule.restitution))
        damping_ratios_[rule.restitution] = damping_ratio_for(rule.restitution);
    }
    energy_ = impact_energy(world, frame, !are_grains());
  }

  [[nodiscard]] const Members& everything() const { return everything_; }

  /// The hardest impact stores its energy as k overlap^2 / 2. A scene at rest is given one diameter per unit time.
  [[nodiscard]] double usual_stiffness() const {
    const double diameter = 2 * everything_.smallest_radius;
    return (energy_ > 0 ? 2 * energy_ : everything_.heaviest * squared(diameter)) / squared(usual_overlap * diameter);
  }

  [[nodiscard]] bool is_crowd_of_grains() const { return everything_.moving >= crowd && are_grains(); }

  /// Hertz contacts are taken to be at least `least_overlap` deep. `coarseness` divides the steps in a contact.
  [[nodiscard]] Pace pace(double stiffness, double least_overlap, double coarseness) const {
    Pace found;
    for (Index a = 0; a < classes_.size(); ++a) {
      for (Index b = a; b < classes_.size(); ++b) include(a, b, stiffness, least_overlap, coarseness, found);
    }
    found.limit.lower_to(2 * pi / fastest_smooth_rate(world_) / steps_per_period, "the fastest spring, drag or orbit");
    for (const Barrier& wall : world_.walls) {
      if (wall.motion.amplitude != Vec{})
        found.limit.lower_to(1 / wall.motion.frequency / steps_per_period, "the shaking of a wall");
    }
    if (found.shortest < infinity || world_.has_traffic()) {
      const double top_speed = std::max(everything_.top_speed, std::sqrt(2 * energy_ / everything_.lightest));
      found.limit.lower_to(0.05 * everything_.smallest_radius / top_speed, "the fastest body");
    }
    return found;
  }

 private:
  /// Friction and dashpots together take the energy out before many bodies can pass it to one.
  [[nodiscard]] bool are_grains() const {
    for (Index a = 0; a < classes_.size(); ++a) {
      for (Index b = a; b < classes_.size(); ++b) {
        if (classes_[a].moving > 0 && classes_[b].moving > 0 && world_.rules.between(a, b).restitution > 0.9)
          return false;
      }
    }
    return is_rough(world_);
  }

  /// A large, light body can touch so many small ones that their springs and dashpots together outrun the step. About
  /// half of them act along any one direction.
  void include_neighbours(Index body) {
    const double ring = 1 + world_.radius(body) / everything_.smallest_radius;
    const double room = world_.dimensions == 3 ? 3.6 * squared(ring) : (world_.dimensions == 2 ? pi * ring : 2);
    const double mobility = std::min<double>(room, world_.size() - 1) / 2 * world_.inverse_mass(body);
    if (mobility == 0) return;
    crowded_mobility_ = std::max(crowded_mobility_, mobility);
    crowded_damping_ =
        std::max(crowded_damping_, mobility / std::sqrt(world_.inverse_mass(body) + 1 / everything_.mass_of_smallest));
  }

  /// The quickest contact of two classes is between their lightest bodies, or the only one and a wall.
  void include(Index class_a, Index class_b, double stiffness, double least_overlap, double coarseness,
               Pace& found) const {
    const Members& a = classes_[class_a];
    const Members& b = classes_[class_b];
    const double inverse_mass = 1 / a.lightest + 1 / (class_a == class_b ? a.next_lightest : b.lightest);
    if (inverse_mass == 0 || std::min(a.count, b.count) < (class_a == class_b ? 2 : 1)) return;
    const ContactRule& rule = world_.rules.between(class_a, class_b);
    const Stiffnesses k = stiffnesses_of(rule, law_, stiffness);

    double patch = 1;
    double overlap = 0;
    double frequency = std::sqrt(k.normal * inverse_mass);
    if (law_ == Law::hertz) {
      // An impact stores its energy as 2/5 k sqrt(R*) overlap^(5/2), and lasts 2.9433 overlap / speed.
      const double radius = (a.lightest <= b.lightest ? a : b).radius_of_lightest;
      overlap = energy_ > 0 ? squared(root(2.5 * energy_ / (k.normal * std::sqrt(radius)), 5)) : 0;
      overlap = overlap + least_overlap > 0 ? std::max(overlap, least_overlap) : 1e-4 * radius;
      patch = std::sqrt(radius * overlap);
      frequency = pi / 2.9433 * std::sqrt(0.8 * k.normal * patch * inverse_mass);
    }
    if (pi / frequency < found.shortest) found = {pi / frequency, overlap, found.limit};
    found.limit.lower_to(coarseness * pi / frequency / steps_per_contact, "the shortest contact");
    const double z = damping_ratios_.at(rule.restitution);
    found.limit.lower_to(damping_per_step / (z * frequency), "the dashpot of so low a restitution");
    const double crowded_rate =
        std::sqrt(k.normal * patch) * std::max(std::sqrt(crowded_mobility_), 2 * z * crowded_damping_);
    found.limit.lower_to(1 / crowded_rate, "a body that touches many others", 2);
    if (world_.dimensions > 1 && rule.friction + rule.rolling_friction > 0) {
      const double shear_frequency = std::sqrt(3.5 * k.tangential * patch * inverse_mass);
      found.limit.lower_to(coarseness * pi / shear_frequency / steps_per_shear, "the tangential spring");
    }
  }

  const World& world_;
  Law law_;
  Members everything_;
  std::vector<Members> classes_;
  std::map<double, double> damping_ratios_;  ///< by restitution
  double energy_ = 0;
  double crowded_mobility_ = 0;  ///< the most contacts along a direction, over the mass
  double crowded_damping_ = 0;   ///< the same x the root of their reduced mass
};

}  // namespace

Settings choose_settings(const Scene& scene, const World& world, const Observation& start) {
  const Chooser chooser(scene, world, start.frame);
  const double smallest_radius = chooser.everything().smallest_radius;
  const bool anything_moves = chooser.everything().heaviest > 0;
  const bool is_hertz = scene.contact.law == Law::hertz;
  Settings settings;

  double stiffness = scene.contact.stiffness.value_or(1);
  if (!scene.contact.stiffness && anything_moves && !is_hertz) {
    stiffness = chooser.usual_stiffness();
    if (start.chosen_stiffness) stiffness = std::max(start.touching > 0 ? 0 : stiffness, *start.chosen_stiffness);
    const auto has_own = [](const MaterialPair& pair) { return pair.stiffness.has_value(); };
    if (std::none_of(scene.pairs.begin(), scene.pairs.end(), has_own))
      settings.intended_overlap = usual_overlap * 2 * smallest_radius;
  }
  if (!is_hertz) settings.stiffness = stiffness;

  // A given step is judged by what is sure to come. The chosen one also allows for squeezing.
  double overlap = is_hertz && anything_moves ? deepest_overlap(world, start, smallest_radius) : 0;
  if (is_hertz && !scene.run.step && std::any_of(world.walls.begin(), world.walls.end(), can_squeeze)) {
    overlap = std::max(overlap, deep_overlap * smallest_radius);
  }
  const Pace pace = chooser.pace(stiffness, overlap, 1);
  const double longest_step = pace.limit.longest;
  const StepLimit safe =
      chooser.is_crowd_of_grains() ? chooser.pace(stiffness, overlap, crowd_coarseness).limit : pace.limit;
  settings.contact_time = pace.shortest;
  settings.safe_step = safe.reason != nullptr ? safe.step : 1;  // any step follows free fall exactly
  settings.step = scene.run.step.value_or(settings.safe_step);
  if (is_hertz && pace.shortest < infinity) {
    // A Hertz contact's frequency goes as the fourth root of its overlap.
    settings.deepest_followed =
        pace.overlap * squared(squared(leeway * pace.shortest / steps_per_contact / settings.step));
  }

  if (settings.step > longest_step) {
    settings.warnings.push_back(
        fmt::format("run.step = {} is too long to follow {}, so the results may be wrong. A step of {:.2g} is safe.",
                    settings.step, pace.limit.reason, settings.safe_step));
    settings.intended_overlap = settings.deepest_followed =
        infinity;  // the step would be to blame, and is named already
  }
  if (const double least = world.rules.least_restitution(); least < least_restitution) {
    settings.warnings.push_back(fmt::format("soft contacts cannot give a restitution of {}; they use {}, the least.",
                                            least, least_restitution));
  }
  // The law's correction for the step is of first order, so it is not carried past the steps that it holds for.
  settings.law_step = std::min(settings.step, longest_step);
  settings.laws = Laws(world, scene.contact.law, stiffness, settings.law_step);
  return settings;
}

}  // namespace carom::soft
