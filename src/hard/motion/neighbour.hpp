#pragma once

#include <span>

#include "world/world.hpp"

namespace carom::hard {

/// Something that a body can hit: a surface of a wall, or one periodic image of another body. It fits in four bytes.
class Neighbour {
 public:
  Neighbour() = default;

  static Neighbour wall(Index surface) { return {surface, wall_code}; }

  /// The image that lies x, y and z periods away, each -1, 0 or 1.
  static Neighbour body(Index body, int x = 0, int y = 0, int z = 0) {
    return {body, static_cast<Index>(home_code + x + 3 * y + 9 * z)};
  }

  [[nodiscard]] bool exists() const { return bits_ != none; }
  [[nodiscard]] bool is_wall() const { return code() == wall_code; }
  [[nodiscard]] Index index() const { return bits_ >> code_bits; }

  /// What to add to the body's position to get this image's.
  [[nodiscard]] Vec shift(const Box& box) const {
    if (code() == home_code) return {};
    const int x = code() % 3 - 1;
    const int y = code() / 3 % 3 - 1;
    const int z = code() / 9 - 1;
    return {x * box.period.x, y * box.period.y, z * box.period.z};
  }

  /// Which of the 27 images it is.
  [[nodiscard]] int image() const { return code(); }

  /// Whether none of them is across a periodic side.
  static bool are_at_home(std::span<const Neighbour> bodies) {
    Index differences = 0;
    for (const Neighbour body : bodies) differences |= body.bits_ ^ home_code;
    return differences % (1U << code_bits) == 0;
  }

  /// How `owner` appears from this neighbour.
  [[nodiscard]] Neighbour mirrored(Index owner) const { return {owner, static_cast<Index>(2 * home_code - code())}; }

  /// Whether it is a body that can move.
  [[nodiscard]] bool moves(const World& world) const { return exists() && !is_wall() && !world.fixed(index()); }

  [[nodiscard]] Index bits() const { return bits_; }
  static Neighbour of_bits(Index bits) { return {bits >> code_bits, bits % (1U << code_bits)}; }

  friend bool operator==(Neighbour, Neighbour) = default;

 private:
  static constexpr Index code_bits = 5;
  static constexpr int home_code = 13;
  static constexpr int wall_code = 27;

  Neighbour(Index index, Index code) : bits_(index << code_bits | code) {}
  [[nodiscard]] int code() const { return static_cast<int>(bits_ & ((1U << code_bits) - 1)); }

  Index bits_ = none;
};

}  // namespace carom::hard
