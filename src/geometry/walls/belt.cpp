#include "geometry/walls/belt.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

#include "math/elementary.hpp"

namespace carom {
namespace {

/// A projection that is shorter than this share of its vector has no direction.
constexpr double no_projection = 1e-6;
/// One that is shorter than this is at the mercy of small flaws in a mesh.
constexpr double weak_projection = 0.1;
/// Facets that lie along the velocity by this share of the best are as good as the best.
constexpr double nearly_best = 0.9;

Vec heading_along(const Vec& projection) { return norm(projection) > no_projection ? unit(projection) : Vec{}; }

bool is_piece_of_line(const Facet& facet) { return facet.corner[1] == facet.corner[2]; }

Vec chord_heading(const Facet& facet) {
  const Vec chord = facet.corner[1] - facet.corner[0];
  return chord == Vec{} ? Vec{} : unit(chord);
}

Vec projection_on(const Facet& facet, const Vec& way) {
  if (is_piece_of_line(facet)) return dot(way, chord_heading(facet)) * chord_heading(facet);
  return facet.normal == Vec{} ? Vec{} : across(facet.normal, way);
}

/// The facets that can say which way a belt runs, the most telling first.
std::vector<Index> leaders_of(const std::vector<Facet>& facets, const Vec& way, const Vec& up) {
  double best = 0;
  for (const Facet& facet : facets) best = std::max(best, norm(projection_on(facet, way)));
  std::vector<std::tuple<bool, double, Index>> ranked;
  for (Index k = 0; k < facets.size(); ++k) {
    const auto& [a, b, c] = facets[k].corner;
    const double share = norm(projection_on(facets[k], way));
    const double height = is_piece_of_line(facets[k]) ? dot(up, a + b) / 2 : dot(up, a + b + c) / 3;
    if (share > no_projection) ranked.emplace_back(share < nearly_best * best, -height, k);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<Index> leaders;
  leaders.reserve(ranked.size());
  for (const auto& rank : ranked) leaders.push_back(std::get<Index>(rank));
  return leaders;
}

/// Spreads a heading over a mesh as if it were unfolded. It crosses first the edges that the belt itself crosses, so
/// the return run takes its heading round the pulleys, and not over the sides of a belt that is drawn as a solid.
class HeadingSpreader {
 public:
  HeadingSpreader(const std::vector<Facet>& facets, const Vec& way) : facets_(facets), way_(way) {
    headings.resize(facets.size());
    for (Index k = 0; k < facets.size(); ++k) {
      for (unsigned edge = 0; edge < 3 && facets[k].normal != Vec{}; ++edge)
        sharers_[key_of(facets[k], edge)].push_back({k, edge});
    }
  }

  void spread_from(Index leader) {
    if (headings[leader] != Vec{}) return;
    settle(leader, unit(projection_on(facets_[leader], way_)));
    while (!crossings_.empty()) {
      const auto [flux, facet, edge] = crossings_.top();
      crossings_.pop();
      cross_over({facet, edge});
    }
  }

  std::vector<Vec> headings;

 private:
  struct FacetEdge {
    Index facet;
    unsigned edge;
  };
  using Ends = std::array<std::array<double, 3>, 2>;

  static Ends key_of(const Facet& facet, unsigned edge) {
    const Vec& a = facet.corner[edge];
    const Vec& b = facet.corner[(edge + 1) % 3];
    const Ends ends{{{a.x, a.y, a.z}, {b.x, b.y, b.z}}};
    return ends[0] < ends[1] ? ends : Ends{ends[1], ends[0]};
  }

  /// In the facet's plane, and out of it across the edge.
  [[nodiscard]] Vec outward(const FacetEdge& side) const {
    const Facet& facet = facets_[side.facet];
    return unit(cross(facet.corner[(side.edge + 1) % 3] - facet.corner[side.edge], facet.normal));
  }

  void settle(Index facet, const Vec& heading) {
    headings[facet] = heading;
    for (unsigned edge = 0; edge < 3; ++edge)
      crossings_.emplace(std::abs(dot(heading, outward({facet, edge}))), facet, edge);
  }

  void cross_over(const FacetEdge& from) {
    const Vec out = outward(from);
    const Vec heading = headings[from.facet];
    for (const FacetEdge& to : sharers_[key_of(facets_[from.facet], from.edge)]) {
      if (headings[to.facet] != Vec{}) continue;
      const Vec unfolded = across(out, heading) - dot(heading, out) * outward(to);
      const Vec projection = projection_on(facets_[to.facet], way_);
      const double sense = dot(projection, unfolded) < 0 ? -1 : 1;
      settle(to.facet, unit(norm(projection) > weak_projection ? sense * projection : unfolded));
    }
  }

  const std::vector<Facet>& facets_;
  Vec way_;
  std::map<Ends, std::vector<FacetEdge>> sharers_;
  std::priority_queue<std::tuple<double, Index, unsigned>> crossings_;
};

}  // namespace

Belt::Belt(const Vec& velocity, const Vec& normal)
    : speed_(norm(velocity)), headings_{heading_along(across(normal, unit(velocity)))} {}

Belt::Belt(const Vec& velocity, const std::vector<Facet>& facets, const Vec& up) : speed_(norm(velocity)) {
  const Vec way = unit(velocity);
  const std::vector<Index> leaders = leaders_of(facets, way, up);
  if (leaders.empty()) return;
  if (std::all_of(facets.begin(), facets.end(), is_piece_of_line)) {
    const double sense = dot(way, chord_heading(facets[leaders[0]])) < 0 ? -1 : 1;
    for (const Facet& piece : facets) headings_.push_back(sense * chord_heading(piece));
    return;
  }
  HeadingSpreader spreader(facets, way);
  for (const Index leader : leaders) {
    if (facets[leader].normal != Vec{}) spreader.spread_from(leader);
  }
  headings_ = std::move(spreader.headings);
}

bool Belt::runs() const {
  return std::any_of(headings_.begin(), headings_.end(), [](const Vec& heading) { return heading != Vec{}; });
}

/// The heading is bent into the plane of the contact, which takes it smoothly along a curve and round a corner.
Vec Belt::velocity_at(const Facets* facets, const Vec& point, const Vec& normal, double size) const {
  if (facets == nullptr) return speed_ * headings_[0];
  Vec best;
  const auto consider = [&](Index facet, const Vec& /*offset*/) {
    const Vec along = across(normal, headings_[(*facets)[facet].order]);
    if (squared(along) > squared(best)) best = along;
  };
  for (const double reach : {0.01, 0.1, 1.0, 4.0}) {
    if (best == Vec{}) facets->for_each_within(point, reach * size, consider);
  }
  return speed_ * heading_along(best);
}

}  // namespace carom
