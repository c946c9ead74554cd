#include "io/import/shape_column.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "io/files/csv.hpp"
#include "io/import/table/cells.hpp"
#include "scene/keys/accessors.hpp"

namespace carom {

int ShapeColumn::number_of(std::string_view cell) {
  constexpr std::size_t most_shapes = 10'000;
  if (cell.empty()) return 0;
  std::vector<std::string>& names = packing_.shape_names;
  const auto [entry, is_new] = numbers_.try_emplace(std::string(cell), static_cast<int>(names.size()) + 1);
  if (is_new) {
    if (names.size() == most_shapes) lines_.refuse(fmt::format("a file may name at most {} shapes.", most_shapes));
    names.push_back(spelt_as_in_scene(text_of(cell)));
  }
  return entry->second;
}

/// A name that the scene lacks is refused when bodies are placed, since a program may yet add that shape.
std::string ShapeColumn::spelt_as_in_scene(const std::string& text) const {
  if (std::ranges::count(scene_.shapes, text, &NamedShape::name) > 0) return text;
  std::string word = lower_case(as_one_word(text));
  if (accessor::round_shape(word)) return word;
  const NamedShape* found = nullptr;
  for (const NamedShape& shape : scene_.shapes) {
    if (lower_case(as_one_word(shape.name)) != word) continue;
    if (found != nullptr) {
      lines_.refuse(
          fmt::format("the shape {} could be {} or {}. Spell it as one of them.", text, found->name, shape.name));
    }
    found = &shape;
  }
  return found != nullptr ? found->name : excerpt(text);
}

}  // namespace carom
