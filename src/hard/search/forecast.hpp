#pragma once

#include "hard/motion/trajectories.hpp"
#include "math/roots.hpp"

namespace carom::hard {

/// When two things next need attention, if their paths stay as they are.
struct Forecast {
  double delay = infinity;
  bool is_contact = false;  ///< otherwise it is only time to look again
};

/// The delay until a point that moves in a straight line is `distance` from `centre`.
inline double straight_escape(const Kinematics& seen, const Vec& centre, double distance) {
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
  [[nodiscard]] std::array<Series, 3> offset_from(const Surface& surface, const Vec& point) const;
  [[nodiscard]] Forecast contact_with_wall(Index surface, double limit) const;
  [[nodiscard]] Forecast contact_with_plane(const Surface& plane, double blur, double limit) const;
  [[nodiscard]] Forecast contact_with_tube(const Surface& tube, double blur, double limit) const;
  [[nodiscard]] double time_clear_of(const Surface& segment, const std::array<Series, 3>& offset, double blur,
                                     double limit) const;
  [[nodiscard]] Forecast contact_with_segment(const Surface& segment, const std::array<Series, 3>& offset,
                                              bool rests_on_it, double blur, double limit) const;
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
};

}  // namespace carom::hard
