#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "carom/scene.hpp"

namespace carom {

/// A member of a scene, seen as a Value. There is one maker for each kind of member.
struct Accessor {
  std::string expects;  ///< completes "it must be ..."
  std::function<Value()> get;
  std::function<bool(const Value&)> set;  ///< false, and no change, if the value is not what is expected
};

struct Range {
  double low;
  double high;
  const char* words;
};

constexpr Range any_number{-limits::largest_number, limits::largest_number, "a number"};
constexpr Range not_negative{0, limits::largest_number, "a number, 0 or more"};
constexpr Range positive{limits::smallest_positive, limits::largest_number, "a number above 0"};
constexpr Range zero_to_one{0, 1, "a number from 0 to 1"};

namespace accessor {

Accessor number(double& member, const Range& range);
/// The word "auto" leaves it out again.
Accessor number(std::optional<double>& member, const Range& range);
Accessor whole(std::int64_t& member, double low, double high);
Accessor dimensions(int& member);
Accessor truth(bool& member);
Accessor truth(std::optional<bool>& member);
Accessor text(std::string& member);
Accessor name(std::string& member);
Accessor color(std::string& member);
Accessor vector(Vec& member, int dimensions);
Accessor vector(std::optional<Vec>& member, int dimensions);
/// A vector with no part below 0, or one number for all its parts.
Accessor by_axis(Vec& member, int dimensions);
/// A corner of the box, where `inf` leaves a side out.
Accessor corner(std::optional<Vec>& member, int dimensions);
Accessor corner(Vec& member, int dimensions);
Accessor points(std::vector<Vec>& member);
Accessor numbers(std::vector<double>& member);
Accessor triangles(std::vector<Triangle>& member);
Accessor waypoints(std::vector<Waypoint>& member, int dimensions);
Accessor two_names(std::array<std::string, 2>& member);
Accessor two_names_or_none(std::array<std::string, 2>& member);
Accessor pairs_of_names(std::vector<std::array<std::string, 2>>& member);
/// Numbers that may be as large or as small as a length to the fifth power.
Accessor tensor(std::vector<double>& member);
Accessor spheres(std::vector<ClumpSphere>& member);
/// Any length but zero will do. It is kept as it is given.
Accessor orientation(std::optional<Quaternion>& member, int dimensions);
Accessor spin(Vec& member, int dimensions);
Accessor angle(std::optional<double>& member, int dimensions);
Accessor rectangle(std::optional<Vec>& member, int dimensions);
// In these three, a diameter of 0 is one that is left out.
Accessor diameter(double& member);
Accessor radius(double& diameter);
Accessor size_range(std::array<double, 2>& member);
Accessor boundary(std::array<Boundary, 3>& member, int dimensions);
Accessor spring_end(Spring::End& member, int dimensions);
Accessor paths(std::vector<std::string>& member);
Accessor path(std::string& member);
Accessor beams(std::vector<std::array<Vec, 2>>& member, int dimensions);
/// Any of these words, in any letter case.
Accessor words(std::vector<std::string>& member, const std::vector<std::string>& known);
Accessor unit(std::string& member);
Accessor headings(std::vector<std::string>& member);
/// A word for a round shape, or else the name of a `[shape.NAME]`.
Accessor shape(std::optional<Shape>& round, std::string& name);

/// The round shape that a word stands for, in any letter case.
std::optional<Shape> round_shape(const Value& word);

/// The place of a word in a list, in any letter case.
std::optional<std::size_t> index_of_word(const Value& value, const std::vector<std::string>& words);
std::string choice_of(const std::vector<std::string>& words);

/// An enumeration, whose values have these names in order.
template <class Enum>
Accessor word(Enum& member, const std::vector<std::string>& words) {
  return {choice_of(words), [&member, words] { return Value(words.at(static_cast<std::size_t>(member))); },
          [&member, words](const Value& value) {
            const auto index = index_of_word(value, words);
            if (index) member = static_cast<Enum>(*index);
            return index.has_value();
          }};
}

/// The same for one that may be left out, as the word "auto" does again.
template <class Enum>
Accessor word(std::optional<Enum>& member, const std::vector<std::string>& words) {
  return {choice_of(words),
          [&member, words] { return member ? Value(words.at(static_cast<std::size_t>(*member))) : Value(); },
          [&member, words](const Value& value) {
            const auto index = index_of_word(value, words);
            if (!index && !index_of_word(value, {"auto"})) return false;
            member = index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
            return true;
          }};
}

}  // namespace accessor
}  // namespace carom
