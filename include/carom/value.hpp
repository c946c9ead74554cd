#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/vec.hpp"

namespace carom {

/// What a path such as `block1.mass` holds: nothing, a truth, a number, a text, or a list of values.
struct Value {
  using List = std::vector<Value>;
  std::variant<std::monostate, bool, double, std::string, List> data;

  Value() = default;
  Value(bool truth) : data(truth) {}
  Value(double number) : data(number) {}
  Value(int number) : data(static_cast<double>(number)) {}
  Value(std::string text) : data(std::move(text)) {}
  Value(const char* text) : data(std::string(text)) {}
  Value(List items) : data(std::move(items)) {}
  /// The first `dimensions` components of a vector, as a list.
  Value(const Vec& vector, int dimensions);

  [[nodiscard]] bool empty() const { return data.index() == 0; }
  /// The content if it is of that kind, else null.
  [[nodiscard]] const bool* truth() const { return std::get_if<bool>(&data); }
  [[nodiscard]] const double* number() const { return std::get_if<double>(&data); }
  [[nodiscard]] const std::string* text() const { return std::get_if<std::string>(&data); }
  [[nodiscard]] const List* list() const { return std::get_if<List>(&data); }
};

/// Reads a value as a person types it: `2`, `1/3`, `true`, `soft`, `"two words"` or `[0, -9.81]`.
Value parse_value(std::string_view typed);

/// Writes a value as TOML. Numbers read back to the same bits.
std::string to_string(const Value& value);

}  // namespace carom
