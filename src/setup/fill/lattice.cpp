#include <algorithm>
#include <array>

#include "setup/fill/site.hpp"

// The even, hexagonal and face-centred cubic lattices are all one thing: the points (i, j, k) of a rectangular grid
// for which i + j + k is even. On a track every point is used.

namespace carom {
namespace {

/// How many grid points lie along each axis.
using Rows = std::array<std::size_t, 3>;

class LatticeSearch {
 public:
  LatticeSearch(const Site& site, double diameter)
      : site_(site), dimensions_(site.world.dimensions), diameter_(diameter) {}

  /// The grid with at least `count` sites whose neighbours are farthest apart.
  [[nodiscard]] Rows widest_for(std::size_t count) const {
    if (dimensions_ == 1) return {count, 1, 1};
    Rows best{1, 1, 1};
    double widest = -1;
    const auto consider = [&](Rows rows) {
      const std::size_t others = rows[0] * rows[1];
      rows[dimensions_ - 1] = (2 * count - 1 + others - 1) / others;
      for (int axis = 0; axis < dimensions_; ++axis) {
        if (site_.wraps(axis)) rows[axis] += rows[axis] % 2;
      }
      const double nearest = nearest_neighbour(rows, diameter_);
      if (nearest > widest) {
        widest = nearest;
        best = rows;
      }
    };
    const auto most_rows = [&](int axis) { return axis + 1 < dimensions_ ? rows_worth_trying(axis, count) : 1; };
    for (std::size_t x = stride(0), last_x = most_rows(0); x <= last_x; x += stride(0)) {
      const std::size_t y_stride = dimensions_ == 3 ? stride(1) : 1;
      for (std::size_t y = y_stride, last_y = most_rows(1); y <= last_y; y += y_stride) consider({x, y, 1});
    }
    return best;
  }

  /// The sites of a grid, spread so that the gap to the region's sides is half that between neighbours.
  /// Empty if the bodies would overlap.
  [[nodiscard]] std::vector<Vec> sites_of(const Rows& rows) const {
    if (nearest_neighbour(rows, diameter_) < diameter_ * (1 - 4 * epsilon)) return {};
    double spread = diameter_;
    double too_far = largest_component(site_.region.high - site_.region.low);
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (spread + too_far) / 2;
      (nearest_neighbour(rows, middle) >= middle ? spread : too_far) = middle;
    }

    const Vec spacing = spacing_of(rows, spread);
    const Vec centre = (site_.region.low + site_.region.high) / 2;
    std::vector<Vec> sites;
    sites.reserve(rows[0] * rows[1] * rows[2] / (dimensions_ > 1 ? 2 : 1) + 1);
    for (std::size_t point = 0; point < rows[0] * rows[1] * rows[2]; ++point) {
      const Rows at{point % rows[0], point / rows[0] % rows[1], point / rows[0] / rows[1]};
      if (dimensions_ > 1 && (at[0] + at[1] + at[2]) % 2 == 1) continue;
      Vec& position = sites.emplace_back(centre);
      for (int axis = 0; axis < dimensions_; ++axis) {
        position[axis] += (static_cast<double>(at[axis]) - static_cast<double>(rows[axis] - 1) / 2) * spacing[axis];
      }
    }
    return sites;
  }

 private:
  [[nodiscard]] std::size_t stride(int axis) const { return site_.wraps(axis) ? 2 : 1; }
  [[nodiscard]] double side(int axis) const { return site_.region.high[axis] - site_.region.low[axis]; }

  /// Twice the rows that an unstretched lattice would have.
  [[nodiscard]] std::size_t rows_worth_trying(int axis, std::size_t count) const {
    double volume = 1;
    for (int other = 0; other < dimensions_; ++other) volume *= side(other);
    const auto points = 2 * static_cast<double>(count);
    return static_cast<std::size_t>(std::min(2 * side(axis) / root(volume / points, dimensions_), points)) + 4;
  }

  /// The distance between grid points, if each site needs `room` across.
  [[nodiscard]] Vec spacing_of(const Rows& rows, double room) const {
    Vec spacing;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const auto points = static_cast<double>(rows[axis]);
      if (rows[axis] == 1) continue;
      spacing[axis] = site_.wraps(axis) ? side(axis) / points : std::max(side(axis) - room, 0.0) / (points - 1);
    }
    return spacing;
  }

  [[nodiscard]] double nearest_neighbour(const Rows& rows, double room) const {
    const Vec spacing = spacing_of(rows, room);
    if (dimensions_ == 1) return rows[0] > 1 ? spacing.x : side(0);
    double nearest = infinity;
    for (int a = 0; a < dimensions_; ++a) {
      if (rows[a] > 2) nearest = std::min(nearest, 2 * spacing[a]);
      for (int b = 0; b < a; ++b) {
        if (rows[a] == 1 || rows[b] == 1) continue;
        nearest = std::min(nearest, std::sqrt(squared(spacing[a]) + squared(spacing[b])));
      }
    }
    return nearest;
  }

  const Site& site_;
  int dimensions_;
  double diameter_;
};

}  // namespace

std::optional<std::vector<Vec>> lattice(const Site& site, std::size_t count, double radius) {
  const LatticeSearch search(site, 2 * radius);
  // Walls and earlier bodies block some sites, so the lattice may have to be finer than the count alone asks.
  for (std::size_t wanted = count; wanted <= 16 * count + 1000;) {
    std::vector<Vec> sites = search.sites_of(search.widest_for(wanted));
    const std::size_t all = sites.size();
    if (all == 0) break;
    std::erase_if(sites, [&](const Vec& centre) {
      site.while_placing();
      return !site.is_clear({centre, radius});
    });
    if (sites.size() >= count) {
      // The spare sites are left out evenly.
      for (std::size_t i = 0; i < count; ++i) sites[i] = sites[std::uint64_t{i} * sites.size() / count];
      sites.resize(count);
      return sites;
    }
    wanted = std::max(all + 1, wanted + wanted * (count - sites.size()) / count / 2);
  }
  return std::nullopt;
}

}  // namespace carom
