#include "scene/names.hpp"

#include <algorithm>
#include <unordered_set>

#include "scene/fields.hpp"

namespace carom {
namespace {

std::vector<std::string> names_in(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.bodies.size() + scene.springs.size() + scene.walls.size());
  for (const Body& body : scene.bodies) names.push_back(body.name);
  for (const Spring& spring : scene.springs) names.push_back(spring.name);
  for (const Wall& wall : scene.walls) names.push_back(wall.name);
  return names;
}

}  // namespace

void name_the_unnamed(Scene& scene) {
  const std::vector<std::string> given = names_in(scene);
  const std::unordered_set<std::string> in_use(given.begin(), given.end());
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

BodyNames::BodyNames(const Scene& scene) {
  for (const Body& body : scene.bodies) {
    index_.emplace(body.name, listed_.size());
    listed_.push_back(body.name);
  }
  for (const std::string& name : names_in(scene)) {
    if (const auto number = number_in_name(name, "body")) taken_.push_back(*number);
  }
  std::sort(taken_.begin(), taken_.end());
}

std::string BodyNames::of(std::size_t body) const {
  if (body < listed_.size()) return listed_[body];
  // The n-th free number is n plus the count of taken ones below it; taken_[i] has taken_[i] - 1 - i free below it.
  const std::size_t n = body - listed_.size() + 1;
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
  return listed_.size() + *number - 1 - static_cast<std::size_t>(above - taken_.begin());
}

}  // namespace carom
