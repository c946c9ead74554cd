#include "simulation/stages/staging.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "scene/keys/key_path.hpp"
#include "simulation/bulk.hpp"
#include "simulation/checkpoint/saving.hpp"
#include "world/saving.hpp"

namespace carom {
namespace {

void transfer_ended(Archive& archive, std::shared_ptr<const StageSummary>& kept) {
  StageSummary stage = kept ? *kept : StageSummary{};
  archive(stage.name, stage.met);
  archive.finite(stage.start, stage.end);
  archive.list(stage.entries, 9, [&](SummaryEntry& entry) {
    archive.texts(entry.keys);
    archive.require(!entry.keys.empty() && entry.keys.size() < limits::nesting);
    transfer_value(archive, entry.value);
  });
  if (archive.is_reading()) kept = std::make_shared<const StageSummary>(std::move(stage));
}

void transfer_vigil(Archive& archive, const World& world, Staging::Vigil& vigil) {
  archive(vigil.next_look, vigil.held_since, vigil.value, vigil.last_look);
  archive.maybe(vigil.mark, [&](Baseline::Mark& mark) {
    Drift& drift = mark.drift;
    archive(mark.time, drift.time, drift.mass, drift.momentum, drift.virial);
    archive.maybe(drift.moment, [&](Vec& moment) { archive(moment); });
    transfer(archive, world, mark.ledger);
    transfer_box_part(archive, mark);
    for (WallAccount& wall : mark.ledger.walls) archive(wall.work);
  });
}

}  // namespace

Scene Staging::unstaged(Scene scene) const {
  for (auto old = replaced.rbegin(); old != replaced.rend(); ++old) scene.set(old->path, old->value);
  return scene;
}

void Staging::look_afresh(double time) {
  if (vigil.next_look < infinity) vigil = {.next_look = time, .held_since = vigil.held_since};
}

void Staging::forget(const Scene& scene, std::string_view path) {
  if (replaced.empty()) return;
  try {
    const std::string place = place_of(scene, KeyPath(path), {});
    std::erase_if(replaced, [&](const Setting& old) { return place_of(scene, KeyPath(old.path), {}) == place; });
  } catch (const InputError&) {
    return;  // the body of a fill has no keys
  }
}

void Staging::transfer(Archive& archive, const Scene& scene, const World& world) {
  if (scene.stages.empty()) return;
  archive.section({"STAG", 1}, [&] {
    archive(present, is_held_up);
    archive.finite(begun, averaged_from, stiffness);
    transfer_vigil(archive, world, vigil);
    archive.list(ended, 33, [&](std::shared_ptr<const StageSummary>& stage) { transfer_ended(archive, stage); });
    archive.list(replaced, 9, [&](Setting& setting) {
      archive(setting.path);
      transfer_value(archive, setting.value);
    });
    archive.texts(warnings);
  });
  if (vigil.mark) transfer_sink_accounts(archive, world, vigil.mark->ledger.sunk);
  const Stage* stage = stage_in(scene);
  archive.require(present <= scene.stages.size() && ended.size() == present && begun >= 0);
  archive.require(!is_held_up || stage != nullptr);
  archive.require(vigil.next_look == infinity ||
                  (stage != nullptr && !stage->until.empty() && vigil.next_look >= begun));
}

}  // namespace carom
