#include "scene/keys/accessors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "math/constants.hpp"
#include "math/rotation.hpp"

namespace carom::accessor {
namespace {

/// An accessor from its two conversions. `decode` gives nothing for a value that it refuses.
template <class Member, class Encode, class Decode>
Accessor make(std::string expects, Member& member, Encode encode, const Decode& decode) {
  return {std::move(expects), [&member, encode] { return Value(encode(member)); },
          [&member, decode = std::move(decode)](const Value& value) {
            const auto decoded = decode(value);
            if (decoded)
              member = static_cast<Member>(*decoded);  // NOLINT(bugprone-optional-value-conversion): not always one
            return decoded.has_value();
          }};
}

constexpr auto as_is = [](const auto& member) { return Value(member); };

/// Lifts an encoding to optional members.
template <class Encode>
auto if_given(Encode encode) {
  return [encode](const auto& member) { return member ? Value(encode(*member)) : Value(); };
}

std::optional<double> number_in(const Value& value, const Range& range) {
  const double* number = value.number();
  if (number == nullptr || !(*number >= range.low && *number <= range.high)) return std::nullopt;
  return *number;
}

std::optional<std::int64_t> whole_in(const Value& value, double low, double high) {
  const auto number = number_in(value, {low, high, ""});
  if (!number || *number != std::floor(*number)) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<Vec> vector_in(const Value& value, int dimensions, bool may_be_infinite = false) {
  const Value::List items = value.list() != nullptr ? *value.list() : Value::List{value};
  if (static_cast<int>(items.size()) != dimensions) return std::nullopt;
  Vec vector;
  for (int axis = 0; axis < dimensions; ++axis) {
    const auto number = number_in(items[axis], {-infinity, infinity, ""});
    if (!number || !(std::abs(*number) <= any_number.high || (may_be_infinite && std::isinf(*number)))) {
      return std::nullopt;
    }
    vector[axis] = *number;
  }
  return vector;
}

std::optional<std::vector<double>> numbers_in(const Value& value, const Range& range) {
  std::vector<double> found;
  for (const Value& item : value.list() != nullptr ? *value.list() : Value::List{value}) {
    const auto number = number_in(item, range);
    if (!number) return std::nullopt;
    found.push_back(*number);
  }
  return found;
}

std::optional<std::vector<double>> four_numbers_in(const Value& value) {
  auto found = numbers_in(value, any_number);
  return found && found->size() == 4 ? found : std::nullopt;
}

/// A list of vectors, each written as a list.
std::optional<std::vector<Vec>> vectors_in(const Value& value, int dimensions) {
  if (value.list() == nullptr) return std::nullopt;
  std::vector<Vec> vectors;
  for (const Value& item : *value.list()) {
    const auto vector = vector_in(item, dimensions);
    if (!vector) return std::nullopt;
    vectors.push_back(*vector);
  }
  return vectors;
}

/// Lifts an encoding to lists. An empty one is a key left out.
template <class Encode>
auto each(Encode encode) {
  return [encode](const auto& members) {
    Value::List items;
    for (const auto& member : members) items.push_back(encode(member));
    return items.empty() ? Value() : Value(std::move(items));
  };
}

/// Shows a component beyond the scene's dimensions too, so that checking refuses it.
auto vector_out(int dimensions) {
  return [dimensions](const Vec& v) { return Value(v, std::max(dimensions, v.z != 0 ? 3 : (v.y != 0 ? 2 : 1))); };
}

std::string vector_words(int dimensions) {
  if (dimensions == 0) return "a vector";
  return dimensions == 1 ? "one number" : fmt::format("a list of {} numbers", dimensions);
}

template <class Test>
auto text_where(Test test) {
  return [test](const Value& value) {
    return value.text() != nullptr && test(*value.text()) ? std::optional(*value.text()) : std::nullopt;
  };
}

bool is_name(const std::string& text) {
  return !text.empty() && text.size() <= limits::name_bytes && trimmed(text) == text &&
         std::none_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; });
}

std::optional<std::array<std::string, 2>> two_names_in(const Value& value) {
  if (value.list() == nullptr || value.list()->size() != 2) return std::nullopt;
  const auto first = text_where(is_name)(value.list()->front());
  const auto second = text_where(is_name)(value.list()->back());
  if (!first || !second) return std::nullopt;
  return std::array{*first, *second};
}

bool is_color(const std::string& text) {
  const std::string lower = lower_case(text);
  if (!lower.starts_with('#')) return lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  return (lower.size() == 4 || lower.size() == 7) &&
         lower.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

Value unless_empty(const std::string& text) { return text.empty() ? Value() : Value(text); }

const std::vector<std::string>& shape_words() {
  static const std::vector<std::string> words{"block", "disc", "sphere"};
  return words;
}

Accessor texts(const char* what, std::size_t most, std::vector<std::string>& member) {
  using Texts = std::vector<std::string>;
  return make(fmt::format("a list of up to {} {} in quotes", most, what), member, each(as_is),
              [most](const Value& value) -> std::optional<Texts> {
                Texts found;
                for (const Value& item : value.list() != nullptr ? *value.list() : Value::List{value}) {
                  if (item.text() == nullptr || found.size() == most) return std::nullopt;
                  found.push_back(*item.text());
                }
                return found;
              });
}

}  // namespace

std::optional<std::size_t> index_of_word(const Value& value, const std::vector<std::string>& words) {
  if (value.text() == nullptr) return std::nullopt;
  const auto found = std::find(words.begin(), words.end(), lower_case(*value.text()));
  if (found == words.end()) return std::nullopt;
  return static_cast<std::size_t>(found - words.begin());
}

std::string choice_of(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string& word : words) quoted.push_back('"' + word + '"');
  return listed(quoted);
}

Accessor number(double& member, const Range& range) {
  return make(range.words, member, as_is, [range](const Value& value) { return number_in(value, range); });
}

Accessor number(std::optional<double>& member, const Range& range) {
  return {range.words, [&member] { return member ? Value(*member) : Value(); },
          [&member, range](const Value& value) {
            const auto number = number_in(value, range);
            if (!number && !index_of_word(value, {"auto"})) return false;
            member = number;
            return true;
          }};
}

Accessor whole(std::int64_t& member, double low, double high) {
  return make(
      fmt::format("a whole number from {:g} to {:g}", low, high), member,
      [](std::int64_t number) { return static_cast<double>(number); },
      [=](const Value& value) { return whole_in(value, low, high); });
}

Accessor dimensions(int& member) {
  return make("1, 2 or 3", member, as_is, [](const Value& value) {
    const auto number = whole_in(value, 1, 3);
    return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
  });
}

Accessor truth(bool& member) {
  return make("true or false", member, as_is, [](const Value& value) {
    return value.truth() != nullptr ? std::optional(*value.truth()) : std::nullopt;
  });
}

Accessor truth(std::optional<bool>& member) {
  return make("true or false", member, if_given(as_is), [](const Value& value) {
    return value.truth() != nullptr ? std::optional(*value.truth()) : std::nullopt;
  });
}

Accessor text(std::string& member) {
  return make("a text in quotes", member, unless_empty, text_where([](const std::string&) { return true; }));
}

Accessor name(std::string& member) { return make("a name in quotes", member, unless_empty, text_where(is_name)); }

Accessor color(std::string& member) {
  return make(R"(a colour such as "teal" or "#e07a5f")", member, unless_empty, text_where(is_color));
}

Accessor vector(Vec& member, int dimensions) {
  return make(vector_words(dimensions), member, vector_out(dimensions),
              [=](const Value& value) { return vector_in(value, dimensions); });
}

Accessor vector(std::optional<Vec>& member, int dimensions) {
  return make(vector_words(dimensions), member, if_given(vector_out(dimensions)),
              [=](const Value& value) { return vector_in(value, dimensions); });
}

Accessor by_axis(Vec& member, int dimensions) {
  const auto uniform = [dimensions](double number) {
    return Vec{number, dimensions > 1 ? number : 0, dimensions > 2 ? number : 0};
  };
  return make(
      dimensions == 1 ? not_negative.words : fmt::format("{}, or {}", not_negative.words, vector_words(dimensions)),
      member, [=](const Vec& v) { return v == uniform(v.x) ? Value(v.x) : vector_out(dimensions)(v); },
      [=](const Value& value) {
        const auto vector =
            value.number() != nullptr ? std::optional(uniform(*value.number())) : vector_in(value, dimensions);
        return numbers_in(value, not_negative) ? vector : std::nullopt;
      });
}

Accessor corner(std::optional<Vec>& member, int dimensions) {
  return make(vector_words(dimensions), member, if_given(vector_out(dimensions)),
              [=](const Value& value) { return vector_in(value, dimensions, true); });
}

Accessor corner(Vec& member, int dimensions) {
  return make(vector_words(dimensions), member, vector_out(dimensions),
              [=](const Value& value) { return vector_in(value, dimensions, true); });
}

Accessor points(std::vector<Vec>& member) {
  return make("two or more points in 2D, as [[0, 0], [4, 1]]", member, each(vector_out(2)), [](const Value& value) {
    auto vectors = vectors_in(value, 2);
    return vectors && vectors->size() >= 2 ? vectors : std::nullopt;
  });
}

Accessor numbers(std::vector<double>& member) {
  return make("a list of numbers", member, each(as_is),
              [](const Value& value) { return numbers_in(value, any_number); });
}

Accessor triangles(std::vector<Triangle>& member) {
  return make("a list of triangles, each as [[0, 0, 0], [1, 0, 0], [0, 1, 0]]", member, each(each(vector_out(3))),
              [](const Value& value) -> std::optional<std::vector<Triangle>> {
                if (value.list() == nullptr || value.list()->empty()) return std::nullopt;
                std::vector<Triangle> found;
                for (const Value& item : *value.list()) {
                  const auto corners = vectors_in(item, 3);
                  if (!corners || corners->size() != 3) return std::nullopt;
                  found.push_back({(*corners)[0], (*corners)[1], (*corners)[2]});
                }
                return found;
              });
}

Accessor waypoints(std::vector<Waypoint>& member, int dimensions) {
  const auto row_out = [=](const Waypoint& waypoint) {
    Value::List row{waypoint.time};
    for (int axis = 0; axis < dimensions; ++axis) row.emplace_back(waypoint.displacement[axis]);
    return Value(std::move(row));
  };
  return make("a list of rows, each a time and then a displacement along each axis", member, each(row_out),
              [=](const Value& value) -> std::optional<std::vector<Waypoint>> {
                if (value.list() == nullptr) return std::nullopt;
                std::vector<Waypoint> found;
                for (const Value& item : *value.list()) {
                  auto row = numbers_in(item, any_number);
                  if (!row || static_cast<int>(row->size()) != dimensions + 1) return std::nullopt;
                  row->resize(4);
                  found.push_back({(*row)[0], {(*row)[1], (*row)[2], (*row)[3]}});
                }
                return found;
              });
}

Accessor two_names(std::array<std::string, 2>& member) {
  return make(R"(two names, as ["glass", "steel"])", member, each(as_is), &two_names_in);
}

Accessor pairs_of_names(std::vector<std::array<std::string, 2>>& member) {
  using Pairs = std::vector<std::array<std::string, 2>>;
  return make(R"(a list of pairs of names, as [["a", "b"], ["b", "c"]])", member, each(each(as_is)),
              [](const Value& value) -> std::optional<Pairs> {
                if (value.list() == nullptr || value.list()->empty()) return std::nullopt;
                Pairs found;
                for (const Value& item : *value.list()) {
                  const auto names = two_names_in(item);
                  if (!names) return std::nullopt;
                  found.push_back(*names);
                }
                return found;
              });
}

Accessor tensor(std::vector<double>& member) {
  return make("six numbers", member, each(as_is),
              [](const Value& value) { return numbers_in(value, {-1e250, 1e250, ""}); });
}

Accessor two_names_or_none(std::array<std::string, 2>& member) {
  Accessor names = two_names(member);
  names.get = [&member, get = names.get] { return member[0].empty() && member[1].empty() ? Value() : get(); };
  return names;
}

Accessor spheres(std::vector<ClumpSphere>& member) {
  const auto encode = [](const ClumpSphere& sphere) {
    return Value(Value::List{sphere.centre.x, sphere.centre.y, sphere.centre.z, sphere.radius});
  };
  return make("a list of spheres, each as [x, y, z, radius] with a radius above 0", member, each(encode),
              [](const Value& value) -> std::optional<std::vector<ClumpSphere>> {
                if (value.list() == nullptr || value.list()->empty()) return std::nullopt;
                std::vector<ClumpSphere> found;
                for (const Value& item : *value.list()) {
                  const auto four = four_numbers_in(item);
                  if (!four || four->back() < positive.low) return std::nullopt;
                  found.push_back({{(*four)[0], (*four)[1], (*four)[2]}, four->back()});
                }
                return found;
              });
}

Accessor orientation(std::optional<Quaternion>& member, int dimensions) {
  const bool is_flat = dimensions == 1 || dimensions == 2;
  return make(is_flat ? "left out, since only clumps in 3D have one" : "a quaternion [w, x, y, z] that is not zero",
              member, if_given([](const Quaternion& q) { return Value::List{q.w, q.x, q.y, q.z}; }),
              [is_flat](const Value& value) -> std::optional<Quaternion> {
                const auto four = four_numbers_in(value);
                if (!four || is_flat) return std::nullopt;
                const Quaternion turn{(*four)[0], (*four)[1], (*four)[2], (*four)[3]};
                return length_of(turn) >= positive.low ? std::optional(turn) : std::nullopt;
              });
}

Accessor spin(Vec& member, int dimensions) {
  if (dimensions == 2) return number(member.z, any_number);
  if (dimensions == 1) return number(member.z, {0, 0, "0, since nothing turns on a track"});
  return vector(member, dimensions);
}

Accessor angle(std::optional<double>& member, int dimensions) {
  if (dimensions == 1 || dimensions == 3) return number(member, {1, 0, "left out, since only bodies in 2D have one"});
  return number(member, any_number);
}

/// Outside 2D it also takes the scene's own vectors, so that the shape is refused for what it is.
Accessor rectangle(std::optional<Vec>& member, int dimensions) {
  return make("[width, height]", member, if_given(vector_out(2)), [=](const Value& value) {
    const auto sides = vector_in(value, 2);
    return sides ? sides : vector_in(value, dimensions);
  });
}

Accessor diameter(double& member) {
  return make(
      positive.words, member, [](double size) { return size == 0 ? Value() : Value(size); },
      [](const Value& value) { return number_in(value, positive); });
}

Accessor radius(double& diameter) {
  return make(
      positive.words, diameter, [](double size) { return size == 0 ? Value() : Value(size / 2); },
      [](const Value& value) {
        const auto number = number_in(value, positive);
        return number ? std::optional(2 * *number) : std::nullopt;
      });
}

Accessor size_range(std::array<double, 2>& member) {
  using Sizes = std::array<double, 2>;
  return make(
      "a number above 0, or [smallest, largest]", member,
      [](const Sizes& sizes) {
        if (sizes == Sizes{}) return Value();
        return sizes[0] == sizes[1] ? Value(sizes[0]) : Value(Value::List{sizes[0], sizes[1]});
      },
      [](const Value& value) -> std::optional<Sizes> {
        const Value::List items = value.list() != nullptr ? *value.list() : Value::List{value, value};
        if (items.size() != 2) return std::nullopt;
        const auto low = number_in(items[0], positive);
        const auto high = number_in(items[1], positive);
        if (!low || !high || *low > *high) return std::nullopt;
        return Sizes{*low, *high};
      });
}

Accessor boundary(std::array<Boundary, 3>& member, int dimensions) {
  using Sides = std::array<Boundary, 3>;
  static const std::vector<std::string> words{"wall", "periodic", "open"};
  const int axes = std::max(dimensions, 1);
  return make(
      choice_of(words) + ", or a list with one for each axis", member,
      [=](const Sides& sides) {
        Value::List items;
        for (int axis = 0; axis < axes; ++axis) items.emplace_back(words.at(static_cast<std::size_t>(sides[axis])));
        return dimensions == 0 ? items[0] : Value(items);
      },
      [=](const Value& value) -> std::optional<Sides> {
        const Value::List items = value.list() != nullptr ? *value.list() : Value::List(axes, value);
        if (static_cast<int>(items.size()) != axes) return std::nullopt;
        Sides sides{};
        for (int axis = 0; axis < axes; ++axis) {
          const auto index = index_of_word(items[axis], words);
          if (!index) return std::nullopt;
          sides[axis] = static_cast<Boundary>(*index);
        }
        return sides;
      });
}

Accessor spring_end(Spring::End& member, int dimensions) {
  return make(
      "a body's name or " + vector_words(dimensions), member,
      [=](const Spring::End& end) {
        const Vec* point = std::get_if<Vec>(&end);
        return point != nullptr ? vector_out(dimensions)(*point) : Value(std::get<std::string>(end));
      },
      [=](const Value& value) -> std::optional<Spring::End> {
        if (value.text() != nullptr) return *value.text();
        return vector_in(value, dimensions);
      });
}

Accessor paths(std::vector<std::string>& member) { return texts("paths", 32, member); }

Accessor path(std::string& member) {
  return make("a path in quotes", member, unless_empty,
              text_where([](const std::string& text) { return !text.empty(); }));
}

Accessor beams(std::vector<std::array<Vec, 2>>& member, int dimensions) {
  using Beam = std::array<Vec, 2>;
  const auto encode = [dimensions](const Beam& ends) {
    return dimensions == 1 ? Value(ends[0].x) : each(vector_out(dimensions))(ends);
  };
  return make(dimensions == 1 ? "a list of up to 8 numbers" : "a list of up to 8 beams, each as [[0, 0], [0, 1]]",
              member, each(encode), [dimensions](const Value& value) -> std::optional<std::vector<Beam>> {
                std::vector<Beam> found;
                for (const Value& item : value.list() != nullptr ? *value.list() : Value::List{value}) {
                  const auto ends = vectors_in(dimensions == 1 ? Value(Value::List{item, item}) : item, dimensions);
                  if (!ends || ends->size() != 2 || found.size() == 8) return std::nullopt;
                  found.push_back({ends->front(), ends->back()});
                }
                return found;
              });
}

Accessor words(std::vector<std::string>& member, const std::vector<std::string>& known) {
  using Words = std::vector<std::string>;
  return make("a list of any of " + choice_of(known), member, each(as_is),
              [known](const Value& value) -> std::optional<Words> {
                Words found;
                for (const Value& item : value.list() != nullptr ? *value.list() : Value::List{value}) {
                  const auto index = index_of_word(item, known);
                  if (!index) return std::nullopt;
                  found.push_back(known[*index]);
                }
                return found;
              });
}

Accessor unit(std::string& member) {
  return make("a short name in quotes", member, unless_empty,
              text_where([](const std::string& text) { return text.empty() || (is_name(text) && text.size() <= 20); }));
}

Accessor headings(std::vector<std::string>& member) { return texts("headings", 1000, member); }

std::optional<Shape> round_shape(const Value& word) {
  const auto index = index_of_word(word, shape_words());
  return index ? std::optional(static_cast<Shape>(*index)) : std::nullopt;
}

Accessor shape(std::optional<Shape>& round, std::string& name) {
  return {R"("block", "disc", "sphere", or the name of a [shape.NAME])",
          [&] {
            return name.empty() && round ? Value(shape_words().at(static_cast<std::size_t>(*round)))
                                         : unless_empty(name);
          },
          [&](const Value& value) {
            const auto word = text_where(is_name)(value);
            if (!word) return false;
            round = round_shape(value);
            name = round ? "" : *word;
            return true;
          }};
}

}  // namespace carom::accessor
