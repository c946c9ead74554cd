#include "soft/parallel/domains.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

constexpr Index most_samples_each = 4096;
constexpr Index most_samples = 1U << 18U;

}  // namespace

std::vector<Domains::Sample> Domains::sample(const Particles& particles, const std::vector<Block>& blocks,
                                             Index wanted) {
  std::vector<Sample> samples;
  const Index stride = particles.size() / wanted + 1;
  for (Index first = 0; first < particles.size(); first += stride) {
    // An even stride could keep to one plane of a lattice.
    const Index count = std::min(stride, particles.size() - first);
    const Index slot = first + (first * 2654435761U >> 8U) % count;
    double work = count;
    if (slot / Block::size < blocks.size()) {
      const Block& block = blocks[slot / Block::size];
      work *= static_cast<double>(block.cost_of_step()) / (block.end - block.first);
    }
    if (!particles.is_vacant(slot)) samples.push_back({particles.place[slot].position, work});
  }
  return samples;
}

void Domains::follow(const Box& box) {
  const auto stretch = [&](int axis, double& x) {
    if (box.period[axis] == 0) return;
    const double share = (x - box_.low[axis]) / box_.period[axis];
    x = x >= box_.high[axis] ? box.high[axis] : std::min(box.low[axis] + share * box.period[axis], box.high[axis]);
  };
  for (Cut& cut : cuts_) stretch(cut.axis, cut.at);
  for (Bounds& bounds : bounds_) {
    for (int axis = 0; axis < box.dimensions; ++axis) {
      stretch(axis, bounds.low[axis]);
      stretch(axis, bounds.high[axis]);
    }
  }
  box_ = box;
}

void Domains::balance(const Communicator& comm, const Particles& particles, const std::vector<Block>& blocks) {
  double total = 0;
  for (const Block& block : blocks) total += static_cast<double>(block.cost_of_step());
  double most = total;
  comm.combine({&total}, {&most});
  if (!cuts_.empty() && most * comm.count() <= fair_enough * total) return;

  const Index wanted = std::clamp<Index>(most_samples / comm.count(), 1, most_samples_each);
  std::vector<Sample> samples = comm.share(sample(particles, blocks, wanted));
  Bounds space{-infinity * Vec{1, 1, 1}, infinity * Vec{1, 1, 1}};
  for (int axis = 0; axis < box_.dimensions; ++axis) {
    if (box_.period[axis] == 0) continue;
    space.low[axis] = box_.low[axis];
    space.high[axis] = box_.high[axis];
  }
  bounds_.resize(comm.count());
  cuts_.resize(comm.count());
  cut(samples, space, 0, comm.count());
}

int Domains::longest_axis(std::span<Sample> samples) const {
  int longest = 0;
  double length = 0;
  for (int axis = 0; axis < box_.dimensions && !samples.empty(); ++axis) {
    const auto quantile = [&](std::size_t place) {
      std::nth_element(samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(place), samples.end(),
                       [&](const Sample& a, const Sample& b) { return a.position[axis] < b.position[axis]; });
      return samples[place].position[axis];
    };
    const std::size_t strays = samples.size() / 16;
    const double low = quantile(strays);
    double extent = quantile(samples.size() - 1 - strays) - low;
    // Slots lie in layers along the last axis, so a cut across that leaves most blocks away from the border.
    if (axis == box_.dimensions - 1) extent *= 1.6;
    if (extent <= length) continue;
    longest = axis;
    length = extent;
  }
  return longest;
}

// NOLINTNEXTLINE(misc-no-recursion): it is as deep as the logarithm of the ranks
void Domains::cut(std::span<Sample> samples, const Bounds& bounds, int first_rank, int ranks) {
  if (ranks == 1) {
    bounds_[first_rank] = bounds;
    return;
  }
  const int axis = longest_axis(samples);
  std::sort(samples.begin(), samples.end(),
            [&](const Sample& a, const Sample& b) { return a.position[axis] < b.position[axis]; });
  const int ranks_below = ranks / 2;
  double left = 0;
  for (const Sample& sample : samples) left += sample.work * ranks_below / ranks;
  std::size_t below = 0;
  while (below + 1 < samples.size() && left > samples[below].work / 2) left -= samples[below++].work;

  const double at =
      std::clamp(samples.empty() ? 0 : samples[below].position[axis], bounds.low[axis], bounds.high[axis]);
  cuts_[first_rank + ranks_below] = {axis, at};
  Bounds lower = bounds;
  Bounds upper = bounds;
  lower.high[axis] = upper.low[axis] = at;
  cut(samples.first(below), lower, first_rank, ranks_below);
  cut(samples.subspan(below), upper, first_rank + ranks_below, ranks - ranks_below);
}

int Domains::owner_of(const Vec& point) const {
  int first = 0;
  for (auto end = static_cast<int>(cuts_.size()); end - first > 1;) {
    const int middle = first + (end - first) / 2;
    (point[cuts_[middle].axis] < cuts_[middle].at ? end : first) = middle;
  }
  return first;
}

double Domains::depth_along(int axis, const Bounds& bounds, double x) const {
  const double depth = std::min(x - bounds.low[axis], bounds.high[axis] - x);
  if (box_.period[axis] == 0 || (axis == 1 && box_.shift != 0)) return depth;
  if (bounds.low[axis] == box_.low[axis] && bounds.high[axis] == box_.high[axis]) return infinity;
  const double rest_of_period = box_.period[axis] - (bounds.high[axis] - bounds.low[axis]);
  return depth >= 0 ? depth : std::max(depth, std::min(-rest_of_period - depth, 0.0));
}

template <class Measure>
double Domains::most_among_rows(const Vec& point, const Measure& measure) const {
  double most = measure(point);
  if (box_.shift == 0) return most;
  for (const double row : {-1, 1}) {
    Vec image = point + row * Vec{box_.shift, box_.period.y};
    image.x -= box_.period.x * std::floor((image.x - box_.low.x) / box_.period.x);
    most = std::max(most, measure(image));
  }
  return most;
}

bool Domains::is_near(int rank, const Vec& point, double reach) const {
  const auto room = [&](const Vec& image) {
    double distance_squared = 0;
    for (int axis = 0; axis < box_.dimensions; ++axis)
      distance_squared += squared(std::min(depth_along(axis, bounds_[rank], image[axis]), 0.0));
    return reach * reach - distance_squared;
  };
  return most_among_rows(point, room) > 0;
}

double Domains::depth_in(int rank, const Vec& point) const {
  return most_among_rows(point, [&](const Vec& image) {
    double depth = infinity;
    for (int axis = 0; axis < box_.dimensions; ++axis)
      depth = std::min(depth, depth_along(axis, bounds_[rank], image[axis]));
    return depth;
  });
}

}  // namespace carom::soft
