#pragma once

#include <array>
#include <numeric>
#include <vector>

#include "soft/bodies/particles.hpp"
#include "soft/law/law.hpp"

namespace carom::soft {

/// What a contact remembers from the last step. A law keeps only the first few of these, as many as it needs. The
/// vectors act on the first body.
namespace history {
constexpr std::size_t damping = 0;     ///< without friction, this alone: the normal force, less its spring's
constexpr std::size_t sliding = 0;     ///< two vectors: the force of the tangential spring, and that of both dashpots
constexpr std::size_t compliance = 6;  ///< of the tangential spring
constexpr std::size_t rolling = 7;     ///< two vectors: the torques of the spring and the dashpot, over R*
constexpr std::size_t end = 13;

/// How many numbers each contact keeps.
struct Widths {
  std::size_t pairs = 0;
  std::size_t walls = 0;
};

inline Widths widths_for(const Laws& laws) {
  if (!laws.is_rough) return laws.is_damped ? Widths{1, 1} : Widths{};
  if (laws.resists_rolling) return {end, end};
  return {laws.is_hertz ? rolling : compliance, rolling};
}

/// Whether a number changes sign when the two bodies change places.
constexpr bool is_directed(std::size_t column, std::size_t width) { return width > 1 && column != compliance; }
}  // namespace history

/// One number for each of as many contacts as a kernel takes at once.
struct alignas(8 * most_lanes) HistoryLanes {
  std::array<double, most_lanes> lane{};
};

/// Contacts, in no particular order, with their histories laid out so that kernels stream through them.
template <class Key>
class ContactList {
 public:
  ContactList() = default;
  explicit ContactList(std::size_t width) : width_(width) {}

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] const Key& operator[](std::size_t contact) const { return keys_[contact]; }

  /// A contact's first number. Each of its others is `most_lanes` farther on.
  [[nodiscard]] double* history_of(std::size_t contact) { return width_ == 0 ? nullptr : &at(contact, 0); }
  void fetch_history(std::size_t contact) const {
    for (std::size_t column = 0; column < width_; ++column) fetch_early(&rows_[contact / most_lanes * width_ + column]);
  }

  [[nodiscard]] double& at(std::size_t contact, std::size_t column) {
    return rows_[contact / most_lanes * width_ + column].lane[contact % most_lanes];
  }
  [[nodiscard]] double at(std::size_t contact, std::size_t column) const {
    return rows_[contact / most_lanes * width_ + column].lane[contact % most_lanes];
  }
  [[nodiscard]] Vec vector_at(std::size_t contact, std::size_t column) const {
    return {at(contact, column), at(contact, column + 1), at(contact, column + 2)};
  }
  void set_vector(std::size_t contact, std::size_t column, const Vec& value) {
    for (int axis = 0; axis < 3; ++axis) at(contact, column + axis) = value[axis];
  }

  /// Histories are most of a dense scene's bytes, so they grow by a sixteenth and do not double.
  void reserve(std::size_t count) {
    if (count <= keys_.capacity() && rows_for(count) <= rows_.capacity()) return;
    keys_.reserve(count + count / 16 + most_lanes);
    rows_.reserve(rows_for(keys_.capacity()));
  }

  /// A contact that has just begun.
  void add(const Key& key) {
    make_room_for(key);
    for (std::size_t column = 0; column < width_; ++column) at(size() - 1, column) = 0;
  }

  /// A contact that goes on from one of `others`. If it is `reversed`, its two bodies have changed places.
  void add(const Key& key, const ContactList& others, std::size_t other, bool reversed = false) {
    make_room_for(key);
    for (std::size_t column = 0; column < width_; ++column) {
      const double value = others.at(other, column);
      at(size() - 1, column) = reversed && history::is_directed(column, width_) ? -value : value;
    }
  }

  /// The last contact takes its place.
  void remove(std::size_t contact) {
    keys_[contact] = keys_.back();
    for (std::size_t column = 0; column < width_; ++column) at(contact, column) = at(size() - 1, column);
    keys_.pop_back();
    ++disorder_;
  }

  /// Keeps the order of the rest. `is_unwanted` is given each contact's number once.
  template <class Condition>
  void remove_if(const Condition& is_unwanted) {
    std::size_t kept = 0;
    for (std::size_t contact = 0; contact < size(); ++contact) {
      if (is_unwanted(contact)) continue;
      if (kept++ == contact) continue;
      keys_[kept - 1] = keys_[contact];
      for (std::size_t column = 0; column < width_; ++column) at(kept - 1, column) = at(contact, column);
    }
    keys_.resize(kept);
  }

  void clear() { keys_.clear(); }

  /// How many contacts have been added or moved since the last `sort`.
  [[nodiscard]] std::size_t disorder() const { return disorder_; }

  /// A counting sort by first slot, each of which lies among the `Slots` from `first` on.
  template <std::size_t Slots>
  void sort(Index first, ContactList& room) {
    std::array<Index, Slots + 1> starts{};
    for (const Key& key : keys_) ++starts[key.i - first + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    room = *this;
    for (std::size_t from = 0; from < size(); ++from) {
      const Index to = starts[room[from].i - first]++;
      keys_[to] = room[from];
      for (std::size_t column = 0; column < width_; ++column) at(to, column) = room.at(from, column);
    }
    disorder_ = 0;
  }

 private:
  [[nodiscard]] std::size_t rows_for(std::size_t count) const { return (count + most_lanes - 1) / most_lanes * width_; }

  void make_room_for(const Key& key) {
    reserve(size() + 1);
    keys_.push_back(key);
    ++disorder_;
    if (rows_.size() < rows_for(size())) rows_.resize(rows_for(size()));
  }

  std::size_t width_ = 0;
  std::size_t disorder_ = 0;
  std::vector<Key> keys_;
  std::vector<HistoryLanes> rows_;
};

/// Slot i against wall j. A body in a groove has several, which their normals tell apart.
struct WallContact : Pair {
  Vec normal;  ///< from the body toward the wall
  double overlap = 0;
  double weight = 1;  ///< see WallTouch
};

/// The contacts whose first slot is in one block. They are those that touched when forces were last found.
struct BlockContacts {
  ContactList<Pair> pairs;
  ContactList<WallContact> walls;  ///< in order of slot, then wall

  BlockContacts() = default;
  explicit BlockContacts(const history::Widths& widths) : pairs(widths.pairs), walls(widths.walls) {}
};

}  // namespace carom::soft
