#include "soft/walls/wall_touch.hpp"

#include <algorithm>
#include <tuple>

#include "math/elementary.hpp"

namespace carom::soft {
namespace {

/// Of the radius. It covers the rounding of a mesh that was stored in single precision.
constexpr double flatness = 1e-5;
/// The cosine of 16 degrees. Facets that are closer to parallel than this are one curved surface, and not a groove.
constexpr double alike = 0.96;
/// The cosine of 60 degrees. Dents that are farther apart than this do not feel each other.
constexpr double apart = 0.5;
/// Of the radius. It covers the rounding of two ways to describe one surface.
constexpr double same_depth = 1e-10;
/// Of the radius. Two pieces whose ends are this close are joined.
constexpr double same_point = 1e-7;
/// The weight of a contact that only pulls. At 0 its springs would have no compliance.
constexpr double no_share = 1e-9;

/// How far a dent in a body in one direction flattens it in another: cos^32, which is 0.61 at 10 degrees and 0.01
/// at 30. A dent of more than 3% of the radius is wider than that, and `widening` takes the power toward 8.
double coupling(const WallTouch& a, const WallTouch& b, double widening) {
  const double cosine = dot(a.normal, b.normal);
  const double wide = squared(squared(squared(cosine)));
  return cosine <= apart ? 0 : widening * wide + (1 - widening) * squared(squared(wide));
}

/// Deepest first. Ties go by the normal, so that the order depends on nothing but the shape.
bool comes_first(const WallTouch& a, const WallTouch& b) {
  return std::tie(b.overlap, a.normal.x, a.normal.y, a.normal.z, a.wall) <
         std::tie(a.overlap, b.normal.x, b.normal.y, b.normal.z, b.wall);
}

/// The force of the spring, but for a constant factor.
double spring_force(double overlap, const NormalLaw& law) { return overlap * law.patch(overlap, 1); }

}  // namespace

/// The end of a piece is no contact where a curve goes on through it to a nearer point.
void WallTouches::drop_joins(double radius) {
  const auto is_end_of = [&](const Piece& piece, const Vec& point) {
    return std::min(squared(piece.ends[0] - point), squared(piece.ends[1] - point)) <= squared(same_point * radius);
  };
  for (std::size_t k = pieces_.size(); k-- > 0;) {
    const Piece& piece = pieces_[k];
    const Vec point = (piece.touch.overlap - radius) * piece.touch.normal;
    const auto goes_on_nearer = [&](const Piece& next) {
      return (piece.is_curved || next.is_curved) && next.touch.overlap > piece.touch.overlap && is_end_of(next, point);
    };
    if (is_end_of(piece, point) && std::any_of(pieces_.begin(), pieces_.end(), goes_on_nearer))
      touches_.erase(touches_.begin() + static_cast<std::ptrdiff_t>(piece.number));
  }
}

/// As in the corner of a box.
bool WallTouches::are_independent() const {
  for (auto a = touches_.begin(); a != touches_.end(); ++a) {
    const auto bears_on_it = [&](const WallTouch& b) { return b.wall == a->wall || dot(a->normal, b.normal) > apart; };
    if (std::any_of(a + 1, touches_.end(), bears_on_it)) return false;
  }
  return true;
}

void WallTouches::combine(double radius, const NormalLaw& law) {
  std::sort(touches_.begin(), touches_.end(), comes_first);
  drop_hidden(radius);
  if (touches_.size() == 1) return;
  share_patches(radius, law);
  merge_alike(law, false);
  order_by_wall();
}

std::span<const WallTouch> WallTouches::resolve_with_gaps(double radius, const NormalLaw& law) {
  if (pieces_.size() > 1) drop_joins(radius);
  if (touches_.size() < 2 || are_independent()) return touches_;
  std::sort(touches_.begin(), touches_.end(), comes_first);
  drop_hidden(radius);
  const auto add_if_new = [](const WallTouch& touch, std::vector<WallTouch>& to) {
    const auto is_alike = [&](const WallTouch& other) { return dot(touch.normal, other.normal) >= alike; };
    if (std::none_of(to.begin(), to.end(), is_alike)) to.push_back(touch);
  };
  nearest_.clear();
  for (const WallTouch& touch : touches_) add_if_new(touch, nearest_);
  std::erase_if(touches_, [](const WallTouch& touch) { return touch.overlap < 0; });
  if (touches_.size() > 1) {
    share_patches(radius, law);
    merge_alike(law, true);  // or a seam between two walls would pull twice
  }
  for (const WallTouch& touch : nearest_)
    add_if_new({touch.normal, touch.overlap, touch.overlap > 0 ? no_share : 1, touch.wall}, touches_);
  order_by_wall();
  return touches_;
}

void WallTouches::order_by_wall() {
  std::sort(touches_.begin(), touches_.end(), [](const WallTouch& a, const WallTouch& b) {
    return a.wall != b.wall ? a.wall < b.wall : comes_first(a, b);
  });
}

/// A point on or behind the tangent plane of a deeper one belongs to the same flat or convex stretch.
void WallTouches::drop_hidden(double radius) {
  // One plane in every few degrees is enough, and keeps the search short in the tip of a cone.
  std::vector<WallTouch>& planes = kept_;
  planes.clear();
  std::size_t count = 0;
  for (const WallTouch touch : touches_) {
    const auto hides = [&](const WallTouch& plane) {
      return (radius - touch.overlap) * dot(touch.normal, plane.normal) >= radius - plane.overlap - flatness * radius;
    };
    const auto is_parallel = [&](const WallTouch& plane) { return dot(touch.normal, plane.normal) > 0.999; };
    if (std::none_of(planes.begin(), planes.end(), hides)) {
      if (std::none_of(planes.begin(), planes.end(), is_parallel)) planes.push_back(touch);
      touches_[count++] = touch;
      continue;
    }
    // Where two walls lie in one another, the later one is touched, as a belt is that is laid on the box's floor.
    for (WallTouch& kept : std::span(touches_).first(count)) {
      const bool coincides =
          kept.overlap - touch.overlap <= same_depth * radius && norm(kept.normal - touch.normal) <= flatness;
      if (coincides) kept.wall = std::max(kept.wall, touch.wall);
    }
  }
  touches_.resize(count);
}

/// Finds the dents of least energy that clear every facet. The forces are the gradient of that energy, so they are
/// continuous and give back what they take.
void WallTouches::share_patches(double radius, const NormalLaw& law) {
  // With a mean power of at most this, a facet has no share yet when it comes out of hiding.
  const double power = radius / touches_[0].overlap - 1;
  const double widening = std::clamp((32 - power) / (32 - 8), 0.0, 1.0);
  depths_.clear();
  for (const WallTouch& touch : touches_) {
    depths_.push_back(std::sqrt(touch.overlap * spring_force(touch.overlap, law)));  // the root of the energy
  }
  const auto matrix = [&](std::size_t a, std::size_t b) {
    return a == b ? 1 : coupling(touches_[a], touches_[b], widening);
  };
  for (WallTouch& touch : touches_) touch.weight = 0;
  for (const Complementarity::Multiplier& multiplier : solver_.solve(depths_, matrix, 1e-7 * depths_[0])) {
    touches_[multiplier.index].weight = multiplier.amount / depths_[multiplier.index];
  }
  std::erase_if(touches_, [](const WallTouch& touch) { return !(touch.weight > 0); });
}

/// Makes one contact, of the same force and energy, out of those of one wall with like normals. It keeps its friction
/// as it crosses a seam.
void WallTouches::merge_alike(const NormalLaw& law, bool across_walls) {
  kept_.clear();
  while (!touches_.empty()) {
    const WallTouch deepest = touches_.front();
    Vec force;
    double energy = 0;
    const std::size_t count = std::erase_if(touches_, [&](const WallTouch& touch) {
      if ((touch.wall != deepest.wall && !across_walls) || dot(touch.normal, deepest.normal) < alike) return false;
      const double size = touch.weight * spring_force(touch.overlap, law);
      force += size * touch.normal;
      energy += size * touch.overlap;
      return true;
    });
    const double overlap = energy / norm(force);
    kept_.push_back(
        count == 1 ? deepest : WallTouch{unit(force), overlap, norm(force) / spring_force(overlap, law), deepest.wall});
  }
  touches_.swap(kept_);
}

}  // namespace carom::soft
