#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "carom/scene.hpp"
#include "io/files/line_reader.hpp"

namespace carom {

/// Turns the cells of a `shape` column into a packing's numbers.
class ShapeColumn {
 public:
  ShapeColumn(const LineReader& lines, const Scene& scene, Packing& packing)
      : lines_(lines), scene_(scene), packing_(packing) {}

  int number_of(std::string_view cell);

 private:
  [[nodiscard]] std::string spelt_as_in_scene(const std::string& text) const;

  const LineReader& lines_;
  const Scene& scene_;
  Packing& packing_;
  std::unordered_map<std::string, int> numbers_;
};

}  // namespace carom
