#include "hard/track/track_solver.hpp"

#include <algorithm>
#include <utility>

#include "hard/impact/crush.hpp"

namespace carom::hard {
namespace {

// What can be shared out over a run: each member's amount, and a wall's for each unit of mass.

struct Momentum {
  double operator()(const auto& member) const { return member.mass * member.velocity; }
  static double of_anchor(const auto& link) { return link.wall_velocity; }
};

struct Force {
  double operator()(const auto& member) const { return member.force; }
  static double of_anchor(const auto& /*link*/) { return 0; }
};

}  // namespace

void TrackSolver::gather(Trajectories& trajectories, Index body, Neighbour hit, const Precise& now) {
  members_.clear();
  links_.clear();
  const World& world = trajectories.world();
  const auto add_member = [&](Index member) { members_.push_back({member, world.mass[member], 0}); };

  // Each walk ends with a contact that leads to no member.
  const auto walk = [&](int side) {
    for (Index at = body;;) {
      const TrackPlace& place = trajectories.track()[at];
      const Neighbour next = place.neighbour[side];
      Contact& contact = links_.emplace_back().contact;
      if (!next.exists()) return;
      contact = measure(trajectories, at, trajectories.kinematics(at, now).position, next, now);
      contact.touching = contact.touching || place.held[side] || (at == body && next == hit);
      const bool is_near = contact.touching || contact.gap < lowest_bounce(trajectories, contact);
      if (!is_near || (next.moves(world) && members_.size() == world.size())) contact = {};
      if (contact.other.exists()) {
        links_.back().wall_velocity = trajectories.velocity_of_wall(next).x;
        links_.back().restitution = rule_of(trajectories, contact).restitution;
      }
      if (!contact.other.moves(world)) return;
      add_member(at = next.index());
    }
  };
  add_member(body);
  walk(left);
  std::reverse(members_.begin(), members_.end());
  std::reverse(links_.begin(), links_.end());
  walk(right);
}

TrackSolver::Run TrackSolver::run_from(std::size_t first) const {
  std::size_t last = first;
  while (last + 1 < members_.size() && links_[last + 1].active) ++last;
  return {first, last};
}

bool TrackSolver::is_anchored(const Run& run) const { return links_[run.first].active || links_[run.last + 1].active; }

double TrackSolver::closing_speed(std::size_t link) const {
  const double wall = links_[link].wall_velocity;
  return (link > 0 ? members_[link - 1].velocity : wall) - (link < members_.size() ? members_[link].velocity : wall);
}

/// Spreads an amount, momentum or force, over a run in proportion to mass, and sets each contact's load to what must
/// pass through it. Returns the amount for each unit of mass: the run's velocity, or its acceleration.
template <class Amount>
double TrackSolver::share_out(const Run& run, const Amount& amount) {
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
  const TrackContact& anchor = links_[links_[run.first].active ? run.first : run.last + 1];
  const double share = is_anchored(run) ? Amount::of_anchor(anchor) : base + excess / mass;

  // The sum starts from a free end. Failing that, from the lighter one, whose terms are the more precise.
  const bool from_right =
      is_anchored(run) ? links_[run.first].active : members_[run.last].mass < members_[run.first].mass;
  double load = 0;
  for (std::size_t step = 0; step <= run.last - run.first; ++step) {
    const std::size_t k = from_right ? run.last - step : run.first + step;
    const double surplus = amount(members_[k]) - members_[k].mass * share;
    load += from_right ? -surplus : surplus;
    links_[from_right ? k : k + 1].load = load;
  }
  if (from_right) links_[run.last + 1].load = 0;
  return share;
}

/// Parts runs until no contact pulls. Parting each at its hardest pull solves this exactly: it is isotonic regression.
/// A run between two anchors is always parted once, where it is pressed least.
template <class Amount, class Tolerance>
void TrackSolver::part_where_pulling(const Amount& amount, const Tolerance& tolerance) {
  for (std::size_t first = 0; first < members_.size();) {
    const Run run = run_from(first);
    share_out(run, amount);
    TrackContact* weakest = nullptr;
    for (std::size_t k = run.first; k <= run.last + 1; ++k) {
      if (links_[k].active && (weakest == nullptr || links_[k].load < weakest->load)) weakest = &links_[k];
    }
    const bool wedged = links_[run.first].active && links_[run.last + 1].active;
    if (weakest != nullptr && (wedged || !(weakest->load > -tolerance(run)))) {
      weakest->active = false;
    } else {
      first = run.last + 1;
    }
  }
}

/// An impact reflects each velocity in the centre-of-mass frame, v' = v_cm - e (v - v_cm), and dissipates the share
/// 1 - e^2 of the kinetic energy in that frame. Against a wall, v_cm is the wall's velocity.
/// Each contact's load becomes its impulse.
void TrackSolver::reflect(const Run& run, double restitution, Ledger& ledger) {
  const double v_cm = share_out(run, Momentum{});
  for (std::size_t k = run.first; k <= run.last; ++k) {
    Member& member = members_[k];
    const double relative = member.velocity - v_cm;
    if (restitution < 1) ledger.dissipated += (1 - squared(restitution)) * member.mass * squared(relative) / 2;
    member.before = std::exchange(member.velocity, v_cm - restitution * relative);
  }
  for (std::size_t k = run.first; k <= run.last + 1; ++k) links_[k].load *= 1 + restitution;
}

/// Where the contacts of a run differ in restitution, each must still gain (1 + e) times its closing speed. Their
/// impulses then solve a tridiagonal system, and none of them pulls.
void TrackSolver::bounce_unevenly(const Run& run) {
  const std::size_t first = links_[run.first].active ? run.first : run.first + 1;
  const std::size_t last = links_[run.last + 1].active ? run.last + 1 : run.last;
  const auto mobility = [&](std::size_t member) { return member < members_.size() ? 1 / members_[member].mass : 0; };
  sweep_.resize(links_.size());
  for (std::size_t k = first; k <= last; ++k) {
    const double left_share = k > first ? mobility(k - 1) * (1 - sweep_[k - 1]) : mobility(k - 1);
    const double pivot = left_share + mobility(k);
    const double carried = k > first ? mobility(k - 1) * links_[k - 1].load : 0;
    sweep_[k] = mobility(k) / pivot;
    links_[k].load = ((1 + links_[k].restitution) * closing_[k] + carried) / pivot;
  }
  for (std::size_t k = last; k-- > first;) links_[k].load += sweep_[k] * links_[k + 1].load;
  const auto impulse = [&](std::size_t k) { return k >= first && k <= last ? links_[k].load : 0; };
  for (std::size_t k = run.first; k <= run.last; ++k) {
    Member& member = members_[k];
    member.before = std::exchange(member.velocity, member.velocity + (impulse(k) - impulse(k + 1)) / member.mass);
  }
}

void TrackSolver::bounce(const Trajectories& trajectories, ImpactLog& log, const Run& run, const Precise& now) {
  const double restitution = links_[links_[run.first].active ? run.first : run.first + 1].restitution;
  bool is_even = true;
  closing_.resize(links_.size());
  for (std::size_t k = run.first; k <= run.last + 1; ++k) {
    closing_[k] = closing_speed(k);
    is_even = is_even && (!links_[k].active || links_[k].restitution == restitution);
  }
  if (is_even) {
    reflect(run, restitution, log.ledger);
  } else {
    bounce_unevenly(run);
  }
  for (std::size_t k = run.first; k <= run.last + 1; ++k) {
    const TrackContact& link = links_[k];
    if (!link.active) continue;
    const ContactImpulse dealt{link.load, {}, (1 - link.restitution) * link.load * closing_[k] / 2};
    if (!is_even) log.ledger.dissipated += dealt.loss;
    log.collide(trajectories, link.contact, dealt, now, [&] { return outcome_at(k); });
  }
}

ImpactLog::Outcome TrackSolver::outcome_at(std::size_t link) const {
  const Member unmoving{none, infinity, links_[link].wall_velocity, links_[link].wall_velocity};
  const Member& on_left = link > 0 ? members_[link - 1] : unmoving;
  const Member& on_right = link < members_.size() ? members_[link] : unmoving;
  const bool body_is_left = links_[link].contact.body == on_left.body;
  const Member& body = body_is_left ? on_left : on_right;
  const Member& other = body_is_left ? on_right : on_left;
  return {{body.before}, {body.velocity}, {other.before}, {other.velocity}};
}

/// Gives each joined run one velocity: an impact with no bounce, which is not counted as a collision.
void TrackSolver::move_as_one(const Trajectories& trajectories, ImpactLog& log) {
  for (std::size_t first = 0; first < members_.size();) {
    const Run run = run_from(first);
    first = run.last + 1;
    if (run.first == run.last && !is_anchored(run)) continue;
    reflect(run, 0, log.ledger);
    for (std::size_t k = run.first; k <= run.last + 1; ++k) {
      if (links_[k].active) log.transmit(trajectories, links_[k].contact, links_[k].load);
    }
  }
}

/// Contacts that approach and share a body are solved together, and again until none approaches.
void TrackSolver::collide(const Trajectories& trajectories, ImpactLog& log, const Precise& now) {
  double restitution = 0;
  for (const TrackContact& link : links_)
    restitution = std::max(restitution, link.contact.other.exists() ? link.restitution : 0);
  double fastest = std::max(std::abs(links_.front().wall_velocity), std::abs(links_.back().wall_velocity));
  for (const Member& member : members_) fastest = std::max(fastest, std::abs(member.velocity));

  // A chain that reaches from wall to wall has nowhere to bounce to.
  const bool wedged = links_.front().contact.other.exists() && links_.back().contact.other.exists();
  if (wedged && links_.front().wall_velocity > links_.back().wall_velocity) {
    const Contact& piston = (links_.front().wall_velocity > 0 ? links_.front() : links_.back()).contact;
    report_crush(trajectories, piston.other.index(), piston.body, now);
  }
  const double elastic_limit = 1e8 / static_cast<double>(members_.size()) + 4 * static_cast<double>(members_.size());
  const double rounds = wedged ? 0 : most_rounds(restitution, elastic_limit);
  const auto join_closing = [&](double least) {
    bool any = false;
    for (std::size_t k = 0; k < links_.size(); ++k) {
      any |= links_[k].active = links_[k].contact.touching && closing_speed(k) > least;
    }
    return any;
  };

  const auto join_pressing = [&](bool all_touch) {
    for (TrackContact& link : links_) link.active = all_touch || link.contact.touching;
    part_where_pulling(Momentum{}, [](const Run&) { return 0.0; });
  };

  for (std::int64_t round = 0; join_closing(still_after(static_cast<double>(round)) * fastest); ++round) {
    if (static_cast<double>(round) >= rounds) {
      if (wedged || rounds == elastic_limit) ++log.jams;
      break;
    }
    // Where nothing bounces, the rounds would only creep toward this one impact.
    if (restitution == 0) join_pressing(false);
    for (std::size_t first = 0; first < members_.size();) {
      const Run run = run_from(first);
      first = run.last + 1;
      if (run.first < run.last || is_anchored(run)) bounce(trajectories, log, run, now);
    }
  }

  // What still closes has collapsed: the limit of the endless impacts that would follow is to move as one.
  if (!join_closing(0)) return;
  join_pressing(wedged);
  move_as_one(trajectories, log);
}

/// Parts the contacts that would open by more than the lowest bounce before their force brought them back.
bool TrackSolver::release_bouncing(const Trajectories& trajectories) {
  forces_.resize(links_.size());
  std::transform(links_.begin(), links_.end(), forces_.begin(), [](const TrackContact& link) { return link.load; });
  for (std::size_t first = 0; first < members_.size(); first = run_from(first).last + 1) {
    share_out(run_from(first), Momentum{});
  }

  bool any = false;
  for (std::size_t k = 0; k < links_.size(); ++k) {
    TrackContact& link = links_[k];
    if (!link.active) continue;
    // The force needs the time impulse / force to stop the contact, which meanwhile moves at half its speed.
    const double height_times_force = std::abs(closing_speed(k) * link.load) / 2;
    const double pressing = std::max(forces_[k], 0.0);
    if (height_times_force > pressing * lowest_bounce(trajectories, link.contact) ||
        (pressing == 0 && !link.contact.touching)) {
      link.active = false;
      any = true;
    }
  }
  return any;
}

void TrackSolver::choose_lasting(const Trajectories& trajectories, const Precise& now) {
  for (Member& member : members_) {
    const SmoothForce load = smooth_force_on(trajectories, member.body, now);
    member.force = load.force.x;
    member.force_blur = load.blur;
  }
  const auto blur_of = [&](const Run& run) {
    double blur = 0;
    for (std::size_t k = run.first; k <= run.last; ++k) blur += members_[k].force_blur;
    return blur;
  };
  for (TrackContact& link : links_) link.active = link.contact.other.exists();
  part_where_pulling(Force{}, blur_of);
  while (release_bouncing(trajectories)) part_where_pulling(Force{}, blur_of);
}

/// Closes a run's last tiny gaps, keeping its anchor or its centre of mass. The work of the forces over that distance
/// would have been lost in the impacts that this stands for.
void TrackSolver::close_gaps(Trajectories& trajectories, const Run& run, Ledger& ledger) {
  const auto gap = [&](std::size_t k) {
    const Contact& contact = links_[k].contact;
    return links_[k].active && std::abs(contact.gap) > contact.blur ? contact.gap : 0;
  };
  double closed = 0;
  double moment = 0;
  double mass = 0;
  for (std::size_t k = run.first; k <= run.last; ++k) {
    closed += gap(k);
    moment += members_[k].mass * closed;
    mass += members_[k].mass;
  }
  double shift = links_[run.last + 1].active ? closed + gap(run.last + 1) : moment / mass;
  if (links_[run.first].active) shift = 0;
  for (std::size_t k = run.first; k <= run.last; ++k) {
    shift -= gap(k);
    double& x = trajectories.flight(members_[k].body).position.x;
    ledger.dissipated += members_[k].force * ((x + shift) - x);
    x += shift;
  }
}

void TrackSolver::settle(Trajectories& trajectories, ImpactLog& log, Index body, Neighbour hit, const Precise& now) {
  gather(trajectories, body, hit, now);
  for (const TrackContact& link : links_) log.ledger.max_overlap = std::max(log.ledger.max_overlap, -link.contact.gap);
  for (Member& member : members_) {
    trajectories.halt(member.body, now, log.ledger);
    member.velocity = trajectories.flight(member.body).velocity.x;
  }
  const auto store_velocities = [&] {
    for (const Member& member : members_) trajectories.flight(member.body).velocity.x = member.velocity;
  };

  collide(trajectories, log, now);
  store_velocities();
  if (!trajectories.forces().any()) return;

  choose_lasting(trajectories, now);
  move_as_one(trajectories, log);
  store_velocities();
  for (std::size_t first = 0; first < members_.size(); first = run_from(first).last + 1) {
    close_gaps(trajectories, run_from(first), log.ledger);
  }
  for (std::size_t k = 0; k < members_.size(); ++k) {
    trajectories.track()[members_[k].body].held = {links_[k].active, links_[k + 1].active};
  }
}

}  // namespace carom::hard
