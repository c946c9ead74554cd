#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "soft/bodies/particles.hpp"

namespace carom::soft {

/// Tells how far the bodies are from where they were marked, at six bytes a body. Like an odometer it keeps only the
/// last digits of each coordinate. A period is a whole number of its turns, so wrapping does not show.
class DriftGauge {
 public:
  /// It cannot measure more than this many skins.
  static constexpr double range = 16;

  /// Makes room for the marks, and fits the digits to a skin.
  void reset(const Box& box, double skin, Index slots);
  void mark(Index slot, const Vec& position) { marks_[slot] = reading_of(position); }
  void mark_next(const Vec& position) { marks_.push_back(reading_of(position)); }
  [[nodiscard]] Index size() const { return static_cast<Index>(marks_.size()); }

  /// No body in a range of slots is farther from its mark than this.
  [[nodiscard]] double farthest(const Particles& particles, Index first, Index end) const;

 private:
  using Reading = std::array<std::uint16_t, 3>;

  [[nodiscard]] Reading reading_of(const Vec& position) const {
    // The sum has the rounded count in its last bits.
    const auto last_digits = [](double count) {
      const double shifted = count + 0x1.8p52;
      std::uint64_t bits = 0;
      std::memcpy(&bits, &shifted, sizeof bits);
      return static_cast<std::uint16_t>(bits);
    };
    return {last_digits(position.x * per_unit_.x), last_digits(position.y * per_unit_.y),
            last_digits(position.z * per_unit_.z)};
  }

  Vec unit_;
  Vec per_unit_;
  double readable_ = 0;  ///< a larger coordinate has no digits as fine as a unit
  std::vector<Reading> marks_;
};

}  // namespace carom::soft
