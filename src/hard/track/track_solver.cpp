#include "hard/track/track_solver.hpp"

#include <algorithm>
#include <utility>

#include "hard/impact/crush.hpp"

namespace carom::hard {
namespace {

// What can be shared out over a run: each member's amount, and a wall's for each unit of mass.

struct Momentum {
  double operator()(const auto& member) const { return member.mass * member.velocity; }
  static double of_anchor(const auto& joint) { return joint.wall_velocity; }
};

struct Force {
  double operator()(const auto& member) const { return member.force; }
  static double of_anchor(const auto& /*joint*/) { return 0; }
};

}  // namespace

void Chain::gather(Paths& paths, Index body, Neighbour hit, const Precise& now) {
  members_.clear();
  joints_.clear();
  const World& world = paths.world();
  const auto add_member = [&](Index member) { members_.push_back({member, world.mass[member], 0}); };

  // Each walk ends with a joint that leads to no member.
  const auto walk = [&](int side) {
    for (Index at = body;;) {
      const TrackPlace& place = paths.track()[at];
      const Neighbour next = place.neighbour[side];
      Contact& contact = joints_.emplace_back().contact;
      if (!next.exists()) return;
      contact = measure(paths, at, paths.sight(at, now).position, next, now);
      contact.touching = contact.touching || place.held[side] || (at == body && next == hit);
      const bool is_near = contact.touching || contact.gap < lowest_bounce(paths, contact);
      if (!is_near || (next.moves(world) && members_.size() == world.size())) contact = {};
      if (contact.other.exists()) {
        joints_.back().wall_velocity = paths.velocity_of_wall(next).x;
        joints_.back().restitution = rule_of(paths, contact).restitution;
      }
      if (!contact.other.moves(world)) return;
      add_member(at = next.index());
    }
  };
  add_member(body);
  walk(left);
  std::reverse(members_.begin(), members_.end());
  std::reverse(joints_.begin(), joints_.end());
  walk(right);
}

Chain::Run Chain::run_from(std::size_t first) const {
  std::size_t last = first;
  while (last + 1 < members_.size() && joints_[last + 1].joined) ++last;
  return {first, last};
}

bool Chain::is_anchored(const Run& run) const { return joints_[run.first].joined || joints_[run.last + 1].joined; }

double Chain::closing_speed(std::size_t joint) const {
  const double wall = joints_[joint].wall_velocity;
  return (joint > 0 ? members_[joint - 1].velocity : wall) -
         (joint < members_.size() ? members_[joint].velocity : wall);
}

/// Spreads an amount, momentum or force, over a run in proportion to mass, and sets each joint's load to what must
/// pass through it. Returns the amount for each unit of mass: the run's velocity, or its acceleration.
template <class Amount>
double Chain::share_out(const Run& run, const Amount& amount) {
  // The mean is measured from the heaviest member's. Else the rounding of the total mass would bias every impact alike.
  const Member* heaviest = &members_[run.first];
  for (std::size_t k = run.first; k <= run.last; ++k) {
    if (members_[k].mass > heaviest->mass) heaviest = &members_[k];
  }
  const double base = amount(*heaviest) / heaviest->mass;
  double excess = 0;
  double mass = 0;
  for (std::size_t k = run.first; k <= run.last; ++k) {
    excess += amount(members_[k]) - members_[k].mass * base;
    mass += members_[k].mass;
  }
  const Joint& anchor = joints_[joints_[run.first].joined ? run.first : run.last + 1];
  const double share = is_anchored(run) ? Amount::of_anchor(anchor) : base + excess / mass;

  // The sum starts from a free end. Failing that, from the lighter one, whose terms are the more precise.
  const bool from_right =
      is_anchored(run) ? joints_[run.first].joined : members_[run.last].mass < members_[run.first].mass;
  double load = 0;
  for (std::size_t step = 0; step <= run.last - run.first; ++step) {
    const std::size_t k = from_right ? run.last - step : run.first + step;
    const double surplus = amount(members_[k]) - members_[k].mass * share;
    load += from_right ? -surplus : surplus;
    joints_[from_right ? k : k + 1].load = load;
  }
  if (from_right) joints_[run.last + 1].load = 0;
  return share;
}

/// Parts runs until no joint pulls. Parting each at its hardest pull solves this exactly: it is isotonic regression.
/// A run between two anchors is always parted once, where it is pressed least.
template <class Amount, class Tolerance>
void Chain::part_where_pulling(const Amount& amount, const Tolerance& tolerance) {
  for (std::size_t first = 0; first < members_.size();) {
    const Run run = run_from(first);
    share_out(run, amount);
    Joint* weakest = nullptr;
    for (std::size_t k = run.first; k <= run.last + 1; ++k) {
      if (joints_[k].joined && (weakest == nullptr || joints_[k].load < weakest->load)) weakest = &joints_[k];
    }
    const bool wedged = joints_[run.first].joined && joints_[run.last + 1].joined;
    if (weakest != nullptr && (wedged || !(weakest->load > -tolerance(run)))) {
      weakest->joined = false;
    } else {
      first = run.last + 1;
    }
  }
}

/// An impact reflects each velocity in the centre-of-mass frame, v' = v_cm - e (v - v_cm), and dissipates the share
/// 1 - e^2 of the kinetic energy in that frame. Against a wall, v_cm is the wall's velocity.
/// Each joint's load becomes its impulse.
void Chain::reflect(const Run& run, double restitution, Ledger& ledger) {
  const double v_cm = share_out(run, Momentum{});
  for (std::size_t k = run.first; k <= run.last; ++k) {
    Member& member = members_[k];
    const double relative = member.velocity - v_cm;
    if (restitution < 1) ledger.dissipated += (1 - squared(restitution)) * member.mass * squared(relative) / 2;
    member.before = std::exchange(member.velocity, v_cm - restitution * relative);
  }
  for (std::size_t k = run.first; k <= run.last + 1; ++k) joints_[k].load *= 1 + restitution;
}

/// Where the joints of a run differ in restitution, each must still gain (1 + e) times its closing speed. Their
/// impulses then solve a tridiagonal system, and none of them pulls.
void Chain::bounce_unevenly(const Run& run) {
  const std::size_t first = joints_[run.first].joined ? run.first : run.first + 1;
  const std::size_t last = joints_[run.last + 1].joined ? run.last + 1 : run.last;
  const auto mobility = [&](std::size_t member) { return member < members_.size() ? 1 / members_[member].mass : 0; };
  sweep_.resize(joints_.size());
  for (std::size_t k = first; k <= last; ++k) {
    const double left_share = k > first ? mobility(k - 1) * (1 - sweep_[k - 1]) : mobility(k - 1);
    const double pivot = left_share + mobility(k);
    const double carried = k > first ? mobility(k - 1) * joints_[k - 1].load : 0;
    sweep_[k] = mobility(k) / pivot;
    joints_[k].load = ((1 + joints_[k].restitution) * closing_[k] + carried) / pivot;
  }
  for (std::size_t k = last; k-- > first;) joints_[k].load += sweep_[k] * joints_[k + 1].load;
  const auto impulse = [&](std::size_t k) { return k >= first && k <= last ? joints_[k].load : 0; };
  for (std::size_t k = run.first; k <= run.last; ++k) {
    Member& member = members_[k];
    member.before = std::exchange(member.velocity, member.velocity + (impulse(k) - impulse(k + 1)) / member.mass);
  }
}

void Chain::bounce(const Paths& paths, Books& books, const Run& run, const Precise& now) {
  const double restitution = joints_[joints_[run.first].joined ? run.first : run.first + 1].restitution;
  bool is_even = true;
  closing_.resize(joints_.size());
  for (std::size_t k = run.first; k <= run.last + 1; ++k) {
    closing_[k] = closing_speed(k);
    is_even = is_even && (!joints_[k].joined || joints_[k].restitution == restitution);
  }
  if (is_even) {
    reflect(run, restitution, books.ledger);
  } else {
    bounce_unevenly(run);
  }
  for (std::size_t k = run.first; k <= run.last + 1; ++k) {
    const Joint& joint = joints_[k];
    if (!joint.joined) continue;
    const Blow blow{joint.load, {}, (1 - joint.restitution) * joint.load * closing_[k] / 2};
    if (!is_even) books.ledger.dissipated += blow.loss;
    books.collide(paths, joint.contact, blow, now, [&] { return outcome_at(k); });
  }
}

Books::Outcome Chain::outcome_at(std::size_t joint) const {
  const Member unmoving{none, infinity, joints_[joint].wall_velocity, joints_[joint].wall_velocity};
  const Member& on_left = joint > 0 ? members_[joint - 1] : unmoving;
  const Member& on_right = joint < members_.size() ? members_[joint] : unmoving;
  const bool body_is_left = joints_[joint].contact.body == on_left.body;
  const Member& body = body_is_left ? on_left : on_right;
  const Member& other = body_is_left ? on_right : on_left;
  return {{body.before}, {body.velocity}, {other.before}, {other.velocity}};
}

/// Gives each joined run one velocity: an impact with no bounce, which is not counted as a collision.
void Chain::move_as_one(const Paths& paths, Books& books) {
  for (std::size_t first = 0; first < members_.size();) {
    const Run run = run_from(first);
    first = run.last + 1;
    if (run.first == run.last && !is_anchored(run)) continue;
    reflect(run, 0, books.ledger);
    for (std::size_t k = run.first; k <= run.last + 1; ++k) {
      if (joints_[k].joined) books.transmit(paths, joints_[k].contact, joints_[k].load);
    }
  }
}

/// Contacts that approach and share a body are solved together, and again until none approaches.
void Chain::collide(const Paths& paths, Books& books, const Precise& now) {
  double restitution = 0;
  for (const Joint& joint : joints_)
    restitution = std::max(restitution, joint.contact.other.exists() ? joint.restitution : 0);
  double fastest = std::max(std::abs(joints_.front().wall_velocity), std::abs(joints_.back().wall_velocity));
  for (const Member& member : members_) fastest = std::max(fastest, std::abs(member.velocity));

  // A row that reaches from wall to wall has nowhere to bounce to.
  const bool wedged = joints_.front().contact.other.exists() && joints_.back().contact.other.exists();
  if (wedged && joints_.front().wall_velocity > joints_.back().wall_velocity) {
    const Contact& piston = (joints_.front().wall_velocity > 0 ? joints_.front() : joints_.back()).contact;
    report_crush(paths, piston.other.index(), piston.body, now);
  }
  const double elastic_limit = 1e8 / static_cast<double>(members_.size()) + 4 * static_cast<double>(members_.size());
  const double rounds = wedged ? 0 : most_rounds(restitution, elastic_limit);
  const auto join_closing = [&](double least) {
    bool any = false;
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      any |= joints_[k].joined = joints_[k].contact.touching && closing_speed(k) > least;
    }
    return any;
  };

  for (std::int64_t round = 0; join_closing(still_after(static_cast<double>(round)) * fastest); ++round) {
    if (static_cast<double>(round) >= rounds) {
      if (wedged || rounds == elastic_limit) ++books.jams;
      break;
    }
    for (std::size_t first = 0; first < members_.size();) {
      const Run run = run_from(first);
      first = run.last + 1;
      if (run.first < run.last || is_anchored(run)) bounce(paths, books, run, now);
    }
  }

  // What still closes has collapsed: the limit of the endless impacts that would follow is to move as one.
  if (!join_closing(0)) return;
  for (Joint& joint : joints_) joint.joined = wedged || joint.contact.touching;
  part_where_pulling(Momentum{}, [](const Run&) { return 0.0; });
  move_as_one(paths, books);
}

/// Parts the joints that would open by more than the lowest bounce before their force brought them back.
bool Chain::release_bouncing(const Paths& paths) {
  forces_.resize(joints_.size());
  std::transform(joints_.begin(), joints_.end(), forces_.begin(), [](const Joint& joint) { return joint.load; });
  for (std::size_t first = 0; first < members_.size(); first = run_from(first).last + 1) {
    share_out(run_from(first), Momentum{});
  }

  bool any = false;
  for (std::size_t k = 0; k < joints_.size(); ++k) {
    Joint& joint = joints_[k];
    if (!joint.joined) continue;
    // The force needs the time impulse / force to stop the joint, which meanwhile moves at half its speed.
    const double height_times_force = std::abs(closing_speed(k) * joint.load) / 2;
    const double pressing = std::max(forces_[k], 0.0);
    if (height_times_force > pressing * lowest_bounce(paths, joint.contact) ||
        (pressing == 0 && !joint.contact.touching)) {
      joint.joined = false;
      any = true;
    }
  }
  return any;
}

void Chain::choose_lasting(const Paths& paths, const Precise& now) {
  for (Member& member : members_) {
    const Load load = paths.load_on(member.body, now);
    member.force = load.force.x;
    member.force_blur = load.blur;
  }
  const auto blur_of = [&](const Run& run) {
    double blur = 0;
    for (std::size_t k = run.first; k <= run.last; ++k) blur += members_[k].force_blur;
    return blur;
  };
  for (Joint& joint : joints_) joint.joined = joint.contact.other.exists();
  part_where_pulling(Force{}, blur_of);
  while (release_bouncing(paths)) part_where_pulling(Force{}, blur_of);
}

/// Closes a run's last tiny gaps, keeping its anchor or its centre of mass. The work of the forces over that distance
/// would have been lost in the impacts that this stands for.
void Chain::close_gaps(Paths& paths, const Run& run, Ledger& ledger) {
  const auto gap = [&](std::size_t k) {
    const Contact& contact = joints_[k].contact;
    return joints_[k].joined && std::abs(contact.gap) > contact.blur ? contact.gap : 0;
  };
  double closed = 0;
  double moment = 0;
  double mass = 0;
  for (std::size_t k = run.first; k <= run.last; ++k) {
    closed += gap(k);
    moment += members_[k].mass * closed;
    mass += members_[k].mass;
  }
  double shift = joints_[run.last + 1].joined ? closed + gap(run.last + 1) : moment / mass;
  if (joints_[run.first].joined) shift = 0;
  for (std::size_t k = run.first; k <= run.last; ++k) {
    shift -= gap(k);
    double& x = paths.flight(members_[k].body).position.x;
    ledger.dissipated += members_[k].force * ((x + shift) - x);
    x += shift;
  }
}

void Chain::settle(Paths& paths, Books& books, Index body, Neighbour hit, const Precise& now) {
  gather(paths, body, hit, now);
  for (const Joint& joint : joints_) books.ledger.max_overlap = std::max(books.ledger.max_overlap, -joint.contact.gap);
  for (Member& member : members_) {
    paths.halt(member.body, now, books.ledger);
    member.velocity = paths.flight(member.body).velocity.x;
  }
  const auto store_velocities = [&] {
    for (const Member& member : members_) paths.flight(member.body).velocity.x = member.velocity;
  };

  collide(paths, books, now);
  store_velocities();
  if (!paths.has_smooth_forces()) return;

  choose_lasting(paths, now);
  move_as_one(paths, books);
  store_velocities();
  for (std::size_t first = 0; first < members_.size(); first = run_from(first).last + 1) {
    close_gaps(paths, run_from(first), books.ledger);
  }
  for (std::size_t k = 0; k < members_.size(); ++k) {
    paths.track()[members_[k].body].held = {joints_[k].joined, joints_[k + 1].joined};
  }
}

}  // namespace carom::hard
