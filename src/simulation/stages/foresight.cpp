#include "simulation/stages/foresight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "carom/error.hpp"
#include "scene/check.hpp"
#include "scene/stages.hpp"
#include "setup/placing.hpp"
#include "soft/settings.hpp"

namespace carom {
namespace {

double least_diameter_in(const World& world) {
  return world.size() > 0 ? *std::min_element(world.diameter.begin(), world.diameter.end()) : infinity;
}

/// Fills that come later may strike bodies that are smaller than their own.
double stiffness_for_fills(const Scene& fills, const World& earlier, void (*while_placing)()) {
  const Setup placed = build_world(fills, 0, while_placing);
  if (placed.world.size() == 0) return 0;
  const double finer = std::max(least_diameter_in(placed.world) / least_diameter_in(earlier), 1.0);
  return soft::usual_stiffness(fills, placed.world, placed.frame) * squared(finer);
}

/// The stress at which a stage is to end; 0 if it ends on none.
double stress_awaited_by(const Stage& stage) {
  const std::optional<Condition> condition = Condition::read(stage.until);
  if (!condition || !condition->is_above) return 0;
  const std::string path = lower_case(condition->path);
  return path == "pressure" || path.starts_with("stress.") || path.starts_with("box.stress.") ? condition->limit : 0;
}

}  // namespace

double stiffness_for_all_stages(const Scene& scene, const Setup& start, void (*while_placing)()) {
  double stiffness = 0;
  Scene in_force = scene;
  in_force.origins.clear();
  keep_imported_box(start.world, in_force);
  for (std::size_t stage = 0; stage < scene.stages.size(); ++stage) {
    const Scene before = in_force;
    const std::vector<Setting> entrances = entrances_of(before, stage, 0);
    const double stress = stress_awaited_by(scene.stages[stage]);
    if (entrances.empty() && scene.stages[stage].set.empty() && stress <= 0) continue;
    set_what_fits(in_force, entrances);
    set_what_fits(in_force, scene.stages[stage].set);
    if (in_force.run.contacts == Contacts::hard || in_force.contact.stiffness) continue;
    try {
      check_scene(in_force);
      Setup then = revise_world(in_force, start.world, start.frame, 0);
      add_up(then.world);
      Vec& pressure = then.world.deformation.pressure;
      pressure.x = std::max(pressure.x, stress);
      stiffness = std::max(stiffness, soft::usual_stiffness(in_force, then.world, then.frame));
      if (const auto fills = fills_alone(before, in_force, stage))
        stiffness = std::max(stiffness, stiffness_for_fills(*fills, start.world, while_placing));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the rehearsal will say so, if it is a fault
    }
  }
  return stiffness;
}

void check_inherited_stiffness(Scene scene, const Setup& start, void (*while_placing)()) {
  constexpr double most_shortfall = 4;  // an overlap of 4% of a diameter, where 1% is meant
  const std::optional<double> inherited = std::exchange(scene.contact.stiffness, std::nullopt);
  if (!inherited || scene.run.contacts == Contacts::hard) return;
  const double needed = std::max(soft::usual_stiffness(scene, start.world, start.frame),
                                 stiffness_for_all_stages(scene, start, while_placing));
  if (needed <= most_shortfall * *inherited) return;
  refuse(scene, {"run"}, "from",
         fmt::format("Carom chose a stiffness of {0:.3g} for {1}, but this scene's loads need about {2:.2g}. Make {1} "
                     "again with contact.stiffness = {2:.2g}, or give contact.stiffness here to go on regardless.",
                     *inherited, scene.run.from, needed));
}

}  // namespace carom
