#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "soft/law/law.hpp"

namespace carom::soft {

/// One thing that a contact remembers from the last step. Its columns are constants, for the kernels' sake, so fields
/// that no law needs together may share them.
struct HistoryField {
  unsigned number;  ///< tells it from the others
  std::size_t offset;
  std::size_t size;
  bool flips;  ///< it changes sign when the two bodies change places
};

/// Vectors act on the first body.
namespace history {
constexpr HistoryField normal_damping{0, 0, 1, false};  ///< without friction: the normal force, less its spring's
constexpr HistoryField sliding_spring{1, 0, 3, true};
constexpr HistoryField sliding_damping{2, 3, 3, true};  ///< with the normal dashpot's force
constexpr HistoryField compliance{3, 6, 1, false};      ///< of the tangential spring, where that can change
constexpr HistoryField rolling_spring{4, 7, 3, true};   ///< a torque, over R*
constexpr HistoryField rolling_damping{5, 10, 3, true};
constexpr HistoryField strain{6, 0, 18, false};  ///< of a weld: a Strain, part by part
constexpr HistoryField footing{7, 0, 9, false};  ///< of a shape: a Footing, likewise
}  // namespace history

/// The fields that a kind of contact keeps. Whatever copies a history goes by this, and not by the law.
class HistoryLayout {
 public:
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] bool has(const HistoryField& field) const { return (fields_ >> field.number & 1U) != 0; }
  [[nodiscard]] bool flips(std::size_t column) const { return (flipping_ >> column & 1U) != 0; }

  void add(std::initializer_list<HistoryField> fields) {
    for (const HistoryField& field : fields) {
      fields_ |= 1U << field.number;
      if (field.flips) flipping_ |= ((1U << field.size) - 1) << field.offset;
      width_ = std::max(width_, field.offset + field.size);
    }
  }

  friend bool operator==(const HistoryLayout&, const HistoryLayout&) = default;

 private:
  std::size_t width_ = 0;
  std::uint32_t fields_ = 0;
  std::uint32_t flipping_ = 0;
};

struct HistoryLayouts {
  HistoryLayout pairs;
  HistoryLayout walls;
  HistoryLayout welds;
  HistoryLayout footings;

  HistoryLayouts() = default;
  explicit HistoryLayouts(const Laws& laws) {
    if (laws.is_rough) {
      pairs.add({history::sliding_spring, history::sliding_damping});
      if (laws.normal->widens() || laws.resists_rolling) pairs.add({history::compliance});
      if (laws.resists_rolling) pairs.add({history::rolling_spring, history::rolling_damping});
    } else if (laws.is_damped) {
      pairs.add({history::normal_damping});
    }
    walls = pairs;
    if (laws.is_rough) walls.add({history::compliance});  // a wall's contact has a weight, which changes
    welds.add({history::strain});
    footings.add({history::footing});
  }
};

}  // namespace carom::soft
