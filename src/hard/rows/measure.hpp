#pragma once

#include <vector>

#include "hard/motion/contact.hpp"
#include "world/ledger.hpp"

// Constraints from the bodies as they are, and their impulses into the ledger.

namespace carom::hard {

Constraint constraint_of(const Trajectories& trajectories, const Contact& contact, const Precise& now);

/// Appends a joint's constraint, and for a bead near an end or a corner its stop. Those that only push are left out if
/// their gap is over `margin`. A bead that has come to the end of a piece goes on to the next.
void add_joint(Trajectories& trajectories, Index joint, double margin, const Precise& now,
               std::vector<Constraint>& constraints);

/// Brings a constraint's geometry up to date.
void measure_again(const Trajectories& trajectories, Constraint& constraint, const Precise& now);

/// The vector from a joint's `from` fastening to its `to` fastening.
Vec joint_span(const Trajectories& trajectories, Index joint, const Precise& time);

/// Welds two things that touch. Returns the joint.
Index stick(Trajectories& trajectories, const Contact& contact, const Precise& now);

/// Books an impulse and an angular impulse on a constraint's body, which is where its path began.
void book(const Trajectories& trajectories, const Constraint& constraint, const Vec& impulse, const Vec& twist,
          Ledger& ledger);

}  // namespace carom::hard
