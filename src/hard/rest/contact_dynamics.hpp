#pragma once

#include <span>
#include <vector>

#include "hard/settler.hpp"
#include "hard/shapes/manifold.hpp"

namespace carom::hard {

/// Steps the bodies that cannot be followed exactly, by Moreau and Jean's method. A step finds the impulses that keep
/// every gap from closing, within Coulomb's cone, and the bodies then move straight with their new velocities.
///
/// All stepped bodies make one island. Each connected part of it is solved by itself, and falls asleep when it is at
/// rest, or goes back to exact motion when it is small.
class ContactDynamics {
 public:
  /// Makes the next step for the halted bodies that are marked as stepped, and for those that they come near.
  void step(const Instant& at);

 private:
  /// Bodies that push on each other, with their constraints and rows.
  struct Part {
    std::span<const Index> members;
    std::span<Row> rows;
  };
  /// A neighbour that is too far to take part.
  struct Bystander {
    Index member;
    Index other;  ///< a body, or `none`
    Vec normal;
    double gap;
    Vec wall_velocity;
    bool is_convex;
  };

  /// Two things whose bounding circles are near, of which either is a shape.
  struct ShapePair {
    Index body;
    Neighbour other;
    double margin;
    std::vector<Touch> touches;  ///< those within the margin, as the step begins
  };

  // These are in gathering.cpp.
  void join(const Instant& at, Index body);
  [[nodiscard]] double fineness() const;
  [[nodiscard]] double choose_length(const Instant& at) const;
  [[nodiscard]] static double shorten_for_links(const Instant& at, double usual);
  void keep_in_shell(const Instant& at, Index body) const;
  void gather_contacts(const Instant& at, Index member);
  void gather_ties(const Instant& at, Index member);
  void gather(const Instant& at);

  // These are in step_shapes.cpp.
  [[nodiscard]] Leeway leeway_for(const Instant& at, double girth, double margin) const;
  void gather_shape_contacts(const Instant& at, Index body, Neighbour other);
  [[nodiscard]] Solid solid_after(const Instant& at, Neighbour thing, double time) const;
  [[nodiscard]] double curving_of(const Instant& at, const Row& row) const;
  bool allow_for_turning(const Instant& at, const Part& part);
  [[nodiscard]] double gain_of(const Part& part) const;
  void limit_mending(const Part& part, double mass);
  double find_shapes_impulses(const Instant& at, const Part& part, const ConeSolver::Effort& effort);
  [[nodiscard]] double safe_time_for(const Instant& at, const ShapePair& pair, double time) const;

  void strike_pair(const Instant& at, const Constraint& contact);
  void strike_all(const Instant& at);
  void add_smooth_forces(const Instant& at);
  void sort_into_parts(const Instant& at);
  void add_rows(const Instant& at, Index index);
  double find_impulses(const Instant& at, const Part& part, const ConeSolver::Effort& effort);
  void start_from_statics(const Instant& at, const Part& part, const ConeSolver::Effort& effort);
  void relieve(const Instant& at, const Part& part);
  bool solve(const Instant& at, const Part& part);
  [[nodiscard]] double safe_time(const Instant& at) const;
  Island::Step& launch(const Instant& at, std::span<const Index> members, std::span<const Index> constraints,
                       double length);

  double length_ = 0;
  double usual_length_ = 0;  ///< that the motion alone calls for
  Assembly assembly_;
  std::vector<SolverBody> start_;           ///< the sides as the step begins
  std::vector<SmoothForce> smooth_forces_;  ///< less gravity
  std::vector<Bystander> bystanders_;
  std::vector<ShapePair> shape_pairs_;
  std::vector<Contact> contacts_;
  ShapeHits shape_hits_;

  Parts parts_;
  std::vector<Index> members_;      ///< part by part
  std::vector<Index> constraints_;  ///< likewise
  std::vector<Row> rows_;
  std::vector<std::pair<std::size_t, double>> mending_;   ///< rows that are not met, and the speeds that mend them
  std::vector<std::pair<std::size_t, double>> curvings_;  ///< the normal rows of shapes, and what each allows for
  std::vector<double> wanted_;                            ///< by each row, before they were solved
  Biases biases_;
  ConeSolver cones_;
};

}  // namespace carom::hard
