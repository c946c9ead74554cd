#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "carom/scene.hpp"
#include "scene/keys/fields.hpp"

namespace carom {

/// Whether a key is an inline table, such as `rotate`.
bool has_parts(std::string_view key);

/// A path in its parts: `block1` `position` `x`. The owner may itself hold dots.
struct KeyPath {
  std::string owner;
  std::string key;
  std::optional<int> axis;
  std::string setting;  ///< in `press.set.world.drag`, what follows the key `set`

  explicit KeyPath(std::string_view path);

  /// The component of `whole` that the path asks for, or all of it. Throws InputError if it has no such component.
  [[nodiscard]] Value select(const Value& whole) const;
};

/// Leaves a key out again, or all the parts of one such as `rotate`. Refuses a key that the table needs.
void unset(Scene& scene, const TableId& table, std::string_view key, const Origin& origin);

/// The table and the key that a path leads to. Throws InputError if there is none.
std::pair<TableId, std::string_view> key_at(const Scene& scene, const KeyPath& path, const Origin& origin = {});

/// What setting a path does. If it `may_name_body`, an owner that is no table is a fill's or an import's body. A path
/// that leads nowhere is a `parameter`, for `Scene::set` to refuse.
Effect effect_of(const Scene& scene, const KeyPath& path, bool may_name_body = false);

/// The same text for all paths that lead to one key, such as `block1.width` and `block1.Diameter`. Throws InputError if
/// the path leads nowhere.
std::string place_of(Scene scene, const KeyPath& path, const Origin& origin);

}  // namespace carom
