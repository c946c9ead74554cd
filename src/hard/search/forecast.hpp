#pragma once

#include <optional>

#include "hard/motion/trajectories.hpp"
#include "math/roots.hpp"

namespace carom::hard {

/// When two things next need attention, if their paths stay as they are.
struct Forecast {
  double delay = infinity;
  bool is_contact = false;  ///< otherwise it is only time to look again
};

/// The delay until a point that moves in a straight line is `distance` from `centre`.
[[gnu::always_inline]] inline double straight_escape(const Kinematics& seen, const Vec& centre, double distance) {
  const Vec r = seen.position - centre;
  return first_fall(std::max(distance * distance - squared(r), 0.0), -2 * dot(r, seen.velocity),
                    -squared(seen.velocity));
}

/// Looks ahead from one moment along one body's path.
class Forecaster {
 public:
  /// A `bisect_step` of 0 predicts contacts instead of searching for them.
  Forecaster(const Trajectories& trajectories, Index body, const Precise& now, double bisect_step);

  /// The body's next contact with `other`. One beyond `limit` need not be found.
  [[nodiscard]] Forecast contact_with(Neighbour other, double limit) const;

  /// From now on, a search adds the delay of each of its probes to `probes`.
  void trace_into(std::vector<double>& probes) { probes_ = &probes; }

  /// The delay until the body's centre is `distance` from `centre`. One beyond `limit` need not be found.
  [[nodiscard]] double escape_from(const Vec& centre, double distance, double limit) const;

 private:
  [[nodiscard]] double free_flight_contact(Neighbour other) const;
  [[nodiscard]] bool is_held_off(Neighbour other) const;
  [[nodiscard]] Forecast round_contact_with(Neighbour other, double limit) const;

  // Shapes are in forecast_shapes.cpp.
  [[nodiscard]] Forecast contact_of_shapes(Neighbour other, double limit) const;
  [[nodiscard]] Forecast shape_contact_with_wall(Neighbour other, double limit) const;
  [[nodiscard]] Forecast shape_contact_with_body(Neighbour other, double limit) const;
  [[nodiscard]] Series turning_of(Index body, double unit) const;

  // Walls are in forecast_walls.cpp.
  void look_from(Index wall) const;
  [[nodiscard]] std::array<Series, 3> offset_from(const Vec& point) const;
  [[nodiscard]] Polynomial height_along(const Vec& direction, const Vec& point) const;
  [[nodiscard]] double passing(const Polynomial& height, double way, double blur, double limit) const;
  [[nodiscard]] Forecast contact_with_wall(Index surface, double limit) const;
  [[nodiscard]] Forecast contact_with_steady_plane(const Surface& plane, double blur, double limit) const;
  [[nodiscard]] Forecast contact_with_piece(const Surface& piece, double blur, double limit) const;
  [[nodiscard]] Forecast contact_with_hollow(const Vec& centre, const Vec& axis, double radius, double blur,
                                             double limit) const;
  [[nodiscard]] Forecast contact_with_vertex(const Vec& vertex, double blur, double limit) const;
  [[nodiscard]] Forecast contact_with_segment(const Surface& segment, double blur, double limit) const;
  [[nodiscard]] Forecast contact_with_curve(const Surface& piece, double blur, double limit) const;
  [[nodiscard]] Forecast contact_with_cubic(const Surface& piece, double u, double blur, double limit) const;
  [[nodiscard]] double time_clear_of(const Surface& piece, double blur, double limit) const;
  [[nodiscard]] double time_to_travel(double distance, double limit) const;
  [[nodiscard]] Forecast approach(const std::array<Series, 3>& apart, double reach, double blur, double unit,
                                  double limit) const;
  [[nodiscard]] Forecast contact_with_body(Neighbour other, double limit) const;
  [[nodiscard]] Forecast locate(Polynomial& gap, double blur, double unit, double limit) const;
  [[nodiscard]] double own_unit() const { return island_ != nullptr ? island_->unit : 1; }

  const Trajectories& trajectories_;
  const World& world_;
  Index body_;
  Precise now_;
  double bisect_step_;
  std::vector<double>* probes_ = nullptr;
  const Island* island_;
  Kinematics seen_;
  double blur_;  ///< the least gap that the body's coordinates can resolve

  /// The body's centre in a wall's frame.
  struct View {
    Index wall = none;
    std::array<Series, 3> position;
    double unit = 1;
    double horizon = infinity;  ///< the delay up to which the series hold
    double travel = 0;          ///< a bound on how far it goes by the s of `travel_end`
    double travel_end = 0;
  };
  [[nodiscard]] View& view() const { return *view_; }  // NOLINT(bugprone-unchecked-optional-access): after look_from
  mutable std::optional<View> view_;                   ///< from the last wall that was looked at
};

}  // namespace carom::hard
