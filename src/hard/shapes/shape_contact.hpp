#pragma once

#include "hard/motion/contact.hpp"
#include "hard/shapes/manifold.hpp"

namespace carom::hard {

/// What counts as a touch at an instant: any that has no room.
Leeway exact_leeway(const World& world, const Solid& a, const Solid& b);

Contact contact_at(const Trajectories& trajectories, Index body, Neighbour other, const Touch& touch,
                   const Precise& time);

/// `find_contacts`, for one neighbour where either is a shape.
void add_shape_contacts(const Trajectories& trajectories, Index body, Neighbour other, const Precise& time,
                        std::size_t first, std::vector<Contact>& contacts);

/// How far apart two things are, of which either is a shape; or the smaller reach, if they are farther.
double gap_between_shapes(const Trajectories& trajectories, Index body, Neighbour other, const Precise& time);

/// Whether either side of a shape's contact is curved there.
bool is_on_arc(const Trajectories& trajectories, const Contact& contact);

/// For one shape's contacts with two walls that keep level: whether `b` adds nothing to `a`, since they lie flush. Then
/// the later wall counts, and one that ends on another's face has no corner there.
bool lies_flush_over(const Trajectories& trajectories, const Contact& a, const Contact& b, const Precise& time);

/// Whether two contacts are between the same two bodies, or the same body and wall.
bool are_of_one_pair(const Trajectories& trajectories, const Contact& one, const Contact& another);

}  // namespace carom::hard
