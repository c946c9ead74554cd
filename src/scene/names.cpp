#include "scene/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "scene/keys/fields.hpp"

namespace carom {
namespace {

std::vector<std::string> names_in(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.bodies.size() + scene.springs.size() + scene.joints.size() + scene.walls.size());
  for (const Body& body : scene.bodies) names.push_back(body.name);
  for (const Spring& spring : scene.springs) names.push_back(spring.name);
  for (const Joint& joint : scene.joints) names.push_back(joint.name);
  for (const Wall& wall : scene.walls) names.push_back(wall.name);
  for (const Sink& sink : scene.sinks) names.push_back(sink.name);
  for (const Probe& probe : scene.probes) names.push_back(probe.name);
  return names;
}

}  // namespace

void name_the_unnamed(Scene& scene) {
  const std::vector<std::string> given = names_in(scene);
  std::unordered_set<std::string> in_use(given.begin(), given.end());
  for (const Stage& stage : scene.stages) in_use.insert(stage.name);
  for (const TableKind& kind : table_kinds()) {
    if (kind.form != TableKind::repeated || kind.name == nullptr) continue;
    std::size_t number = 0;
    for (std::size_t index = 0; index < kind.count(scene); ++index) {
      std::string& name = *kind.name(scene, index);
      while (name.empty()) {
        std::string candidate = std::string(kind.key) + std::to_string(++number);
        if (!in_use.contains(candidate)) name = std::move(candidate);
      }
    }
  }
}

std::optional<std::size_t> number_in_name(std::string_view name, std::string_view stem) {
  if (!name.starts_with(stem)) return std::nullopt;
  const std::string digits(name.substr(stem.size()));
  if (digits.empty() || digits.size() > 9 || digits[0] == '0') return std::nullopt;
  if (digits.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  return std::stoul(digits);
}

std::optional<std::string> fault_in_name(std::string_view text) {
  if (text.empty()) return "a name cannot be empty. Give it a letter or more.";
  if (text.size() > limits::name_bytes) {
    return fmt::format("this name is {} bytes long, and the limit is {}. Shorten it.", text.size(), limits::name_bytes);
  }
  if (std::any_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; })) {
    return "a name cannot hold a tab, a line end or another control character. Remove it.";
  }
  if (trimmed(text) != text) return "a name cannot start or end with a space. Remove it.";
  return std::nullopt;
}

Materials::Materials(const Scene& scene) {
  static const Material plain;
  for (const Material& material : scene.materials) index_.emplace(material.name, &material);
  for (const std::string_view name : {"default", "wall"}) index_.emplace(name, &plain);
}

const Material* Materials::find(std::string_view name) const {
  const auto found = index_.find(name);
  return found == index_.end() ? nullptr : found->second;
}

std::vector<ImportedName> imported_names(const Scene& scene) {
  std::vector<ImportedName> names;
  std::size_t first = 0;
  for (const Import& import : scene.imports) {
    if (!import.packing) continue;
    const Packing& packing = *import.packing;
    for (std::size_t i = 0; i < std::min(packing.name.size(), packing.position.size()); ++i) {
      const std::string& name = packing.name[i];
      if (!name.empty() && !number_in_name(name, "body")) names.push_back({first + i, name});
    }
    first += packing.position.size();
  }
  return names;
}

BodyNames::BodyNames(const Scene& scene, std::vector<ImportedName> imported) : imported_(std::move(imported)) {
  for (const Body& body : scene.bodies) {
    index_.emplace(body.name, listed_.size());
    listed_.push_back(body.name);
  }
  const auto refuse_twice = [&](const std::string& name) {
    refuse(
        scene, {"import"}, "file",
        fmt::format("an imported body is called {}, and that name is already in use. Give each thing its own.", name));
  };
  for (const ImportedName& body : imported_) {
    if (!index_.emplace(body.name, listed_.size() + body.place).second) refuse_twice(body.name);
  }
  for (const std::string& name : names_in(scene)) {
    if (const auto number = number_in_name(name, "body")) taken_.push_back(*number);
    if (const auto found = index_.find(name); found != index_.end() && found->second >= listed_.size())
      refuse_twice(name);
  }
  std::sort(taken_.begin(), taken_.end());
}

std::string BodyNames::of(std::size_t body) const {
  if (body < listed_.size()) return listed_[body];
  const std::size_t place = body - listed_.size();
  const auto named = std::partition_point(imported_.begin(), imported_.end(),
                                          [&](const ImportedName& other) { return other.place < place; });
  if (named != imported_.end() && named->place == place) return named->name;
  // The n-th free number is n plus the count of taken ones below it; taken_[i] has taken_[i] - 1 - i free below it.
  const std::size_t n = place - static_cast<std::size_t>(named - imported_.begin()) + 1;
  const auto above = std::partition_point(taken_.begin(), taken_.end(), [&](const std::size_t& number) {
    return number - 1 - static_cast<std::size_t>(&number - taken_.data()) < n;
  });
  return "body" + std::to_string(n + static_cast<std::size_t>(above - taken_.begin()));
}

std::optional<std::size_t> BodyNames::find(const std::string& name) const {
  if (const auto found = index_.find(name); found != index_.end()) return found->second;
  const auto number = number_in_name(name, "body");
  if (!number) return std::nullopt;
  const auto above = std::lower_bound(taken_.begin(), taken_.end(), *number);
  if (above != taken_.end() && *above == *number) return std::nullopt;
  const std::size_t unnamed_before = *number - 1 - static_cast<std::size_t>(above - taken_.begin());
  const auto after = std::partition_point(imported_.begin(), imported_.end(), [&](const ImportedName& other) {
    return other.place - static_cast<std::size_t>(&other - imported_.data()) <= unnamed_before;
  });
  return listed_.size() + unnamed_before + static_cast<std::size_t>(after - imported_.begin());
}

}  // namespace carom
