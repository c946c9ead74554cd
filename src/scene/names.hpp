#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "carom/scene.hpp"

namespace carom {

constexpr std::string_view axis_letters = "xyz";

/// Names each body, spring, joint and wall that has none: body1, body2, ..., passing over names that are in use.
void name_the_unnamed(Scene& scene);

/// N if `name` is `stem` followed by a number N >= 1.
std::optional<std::size_t> number_in_name(std::string_view name, std::string_view stem);

/// Why a text cannot be a name, with the remedy; or nothing.
std::optional<std::string> fault_in_name(std::string_view text);

/// A scene's materials by name, for when there are many to look up. The scene's list must not change meanwhile.
class Materials {
 public:
  explicit Materials(const Scene& scene);

  /// "default" and "wall" exist without being declared. Null if there is none.
  [[nodiscard]] const Material* find(std::string_view name) const;

 private:
  std::unordered_map<std::string_view, const Material*> index_;
};

/// A name from an imported file, with its body's place after the scene's listed bodies.
struct ImportedName {
  std::size_t place = 0;
  std::string name;
};

/// The names that the files of a scene's imports give.
std::vector<ImportedName> imported_names(const Scene& scene);

/// The names of all bodies. Those like body7 are worked out when asked for, since there may be millions.
class BodyNames {
 public:
  BodyNames() = default;
  /// `imported` is in order of place. Throws InputError if one of them is in use.
  explicit BodyNames(const Scene& scene, std::vector<ImportedName> imported = {});

  [[nodiscard]] const std::vector<ImportedName>& imported() const { return imported_; }

  [[nodiscard]] std::string of(std::size_t body) const;
  /// The body of that name. The caller checks it against the number of bodies.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;

 private:
  std::vector<std::string> listed_;
  std::vector<ImportedName> imported_;
  std::unordered_map<std::string, std::size_t> index_;
  std::vector<std::size_t> taken_;  ///< each N for which something is called bodyN, ascending
};

}  // namespace carom
