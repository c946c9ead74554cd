#pragma once

#include <array>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <vector>

#include "soft/bodies/fetcher.hpp"
#include "soft/bodies/particles.hpp"
#include "soft/law/history_layout.hpp"

namespace carom::soft {

/// One number for each of as many contacts as a kernel takes at once.
struct alignas(8 * most_lanes) HistoryLanes {
  std::array<double, most_lanes> lane{};
};

/// Contacts, in no particular order, with their histories laid out so that kernels stream through them.
template <class Key>
class ContactList {
 public:
  ContactList() = default;
  explicit ContactList(const HistoryLayout& layout) : layout_(layout) {}

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const HistoryLayout& layout() const { return layout_; }
  [[nodiscard]] std::size_t width() const { return layout_.width(); }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] const Key& operator[](std::size_t contact) const { return keys_[contact]; }
  [[nodiscard]] Key& key(std::size_t contact) { return keys_[contact]; }

  /// A contact's first number. Each of its others is `most_lanes` farther on.
  [[nodiscard]] double* history_of(std::size_t contact) { return width() == 0 ? nullptr : &at(contact, 0); }
  void add_to(Fetcher& fetcher) const {
    fetcher.add(lanes_.data(), lanes_for(size()));
    fetcher.add(keys_.data(), size());
  }

  [[nodiscard]] double& at(std::size_t contact, std::size_t column) {
    return lanes_[contact / most_lanes * width() + column].lane[contact % most_lanes];
  }
  [[nodiscard]] double at(std::size_t contact, std::size_t column) const {
    return lanes_[contact / most_lanes * width() + column].lane[contact % most_lanes];
  }
  /// Zero if the layout lacks the field, and then setting it does nothing.
  [[nodiscard]] Vec vector_at(std::size_t contact, const HistoryField& field) const {
    if (!layout_.has(field)) return {};
    return {at(contact, field.offset), at(contact, field.offset + 1), at(contact, field.offset + 2)};
  }
  void set_vector(std::size_t contact, const HistoryField& field, const Vec& value) {
    for (int axis = 0; axis < 3 && layout_.has(field); ++axis) at(contact, field.offset + axis) = value[axis];
  }
  [[nodiscard]] double number_at(std::size_t contact, const HistoryField& field) const {
    return layout_.has(field) ? at(contact, layout_.placed(field).offset) : 0;
  }
  void set_number(std::size_t contact, const HistoryField& field, double value) {
    if (layout_.has(field)) at(contact, layout_.placed(field).offset) = value;
  }

  /// Histories are most of a dense scene's bytes, so they grow by a few per cent and do not double.
  void reserve(std::size_t count) {
    if (count <= keys_.capacity() && lanes_for(count) <= lanes_.capacity()) return;
    keys_.reserve(count + count / 32 + most_lanes);
    lanes_.reserve(lanes_for(keys_.capacity()));
  }

  /// A contact that has just begun.
  void add(const Key& key) {
    make_room_for(key);
    for (std::size_t column = 0; column < width(); ++column) at(size() - 1, column) = 0;
  }

  /// A contact that goes on from one of `others`. If it is `reversed`, its two bodies have changed places.
  void add(const Key& key, const ContactList& others, std::size_t other, bool reversed = false) {
    make_room_for(key);
    for (std::size_t column = 0; column < width(); ++column) {
      const double value = others.at(other, column);
      at(size() - 1, column) = reversed && layout_.flips(column) ? -value : value;
    }
  }

  /// The last contact takes its place.
  void remove(std::size_t contact) {
    keys_[contact] = keys_.back();
    for (std::size_t column = 0; column < width(); ++column) at(contact, column) = at(size() - 1, column);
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
      for (std::size_t column = 0; column < width(); ++column) at(kept - 1, column) = at(contact, column);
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
      for (std::size_t column = 0; column < width(); ++column) at(to, column) = room.at(from, column);
    }
    disorder_ = 0;
  }

 private:
  [[nodiscard]] std::size_t lanes_for(std::size_t count) const {
    return (count + most_lanes - 1) / most_lanes * width();
  }

  void make_room_for(const Key& key) {
    reserve(size() + 1);
    keys_.push_back(key);
    ++disorder_;
    if (lanes_.size() < lanes_for(size())) lanes_.resize(lanes_for(size()));
  }

  HistoryLayout layout_;
  std::size_t disorder_ = 0;
  std::vector<Key> keys_;
  std::vector<HistoryLanes> lanes_;
};

/// Slot i against wall j. A body in a groove has several, which their normals tell apart.
struct WallContact : Pair {
  Vec normal;          ///< from the body toward the wall
  double overlap = 0;  ///< below 0 across a neck or a bridge, and 0 once it has ended
  double weight = 1;   ///< see WallTouch
  Index sphere = 0;    ///< of a clump

  friend bool operator<(const WallContact& a, const WallContact& b) {
    return std::tie(a.i, a.sphere, a.j) < std::tie(b.i, b.sphere, b.j);
  }
};

/// A sphere of each of two slots, of which one at least is a clump.
struct SpherePair : Pair {
  std::uint16_t sphere_i = 0;
  std::uint16_t sphere_j = 0;
  Index manifold = 0;  ///< in its block, the number of this pair of slots

  [[nodiscard]] SpherePair reversed() const { return {{j, i}, sphere_j, sphere_i, manifold}; }
};

/// Whether a key's j is a slot, and not a wall.
template <class Key>
constexpr bool joins_bodies = std::is_same_v<Key, Pair> || std::is_same_v<Key, SpherePair>;

/// Slot i is stuck to wall j.
struct WallWeld : Pair {
  Vec anchor;  ///< with the wall at rest
};

/// The shape in slot i presses on wall j.
struct WallFooting : Pair {};

/// The contacts whose first slot is in one block: those that touched or had a bridge when forces were last found, and
/// those that have stuck, which last whether they touch or not.
struct BlockContacts {
  ContactList<Pair> pairs;
  ContactList<WallContact> walls;  ///< in order of slot, then sphere, then wall
  ContactList<Pair> welds;
  ContactList<WallWeld> wall_welds;
  // Where a shape takes part. Two things may have several.
  ContactList<Pair> footings;
  ContactList<WallFooting> wall_footings;  ///< in order of slot
  ContactList<SpherePair> spheres;         ///< where a clump takes part

  BlockContacts() = default;
  explicit BlockContacts(const HistoryLayouts& layouts)
      : pairs(layouts.pairs),
        walls(layouts.walls),
        welds(layouts.welds),
        wall_welds(layouts.welds),
        footings(layouts.footings),
        wall_footings(layouts.footings),
        spheres(layouts.pairs) {}
};

}  // namespace carom::soft
