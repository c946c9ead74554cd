#include "hard/chain.hpp"

#include <algorithm>
#include <utility>

namespace carom::hard {
namespace {

constexpr auto momentum = [](const auto& member) { return member.mass * member.velocity; };
constexpr auto force = [](const auto& member) { return member.force; };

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
  return (joint > 0 ? members_[joint - 1].velocity : 0) - (joint < members_.size() ? members_[joint].velocity : 0);
}

/// Spreads an amount, momentum or force, over a run in proportion to mass, and sets each joint's load to what must
/// pass through it. Returns the amount for each unit of mass: the run's velocity, or its acceleration.
template <class Amount>
double Chain::share_out(const Run& run, const Amount& amount) {
  double total = 0;
  double mass = 0;
  for (std::size_t k = run.first; k <= run.last; ++k) {
    total += amount(members_[k]);
    mass += members_[k].mass;
  }
  const double share = is_anchored(run) ? 0 : total / mass;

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
/// 1 - e^2 of the kinetic energy in that frame. Against a wall v_cm = 0.
/// Each joint's load becomes its impulse.
void Chain::reflect(const Run& run, double restitution, Ledger& ledger) {
  const double v_cm = share_out(run, momentum);
  for (std::size_t k = run.first; k <= run.last; ++k) {
    Member& member = members_[k];
    const double relative = member.velocity - v_cm;
    if (restitution < 1) ledger.dissipated += (1 - squared(restitution)) * member.mass * squared(relative) / 2;
    member.before = std::exchange(member.velocity, v_cm - restitution * relative);
  }
  for (std::size_t k = run.first; k <= run.last + 1; ++k) joints_[k].load *= 1 + restitution;
}

Books::Outcome Chain::outcome_at(std::size_t joint, double restitution) const {
  const Member unmoving{none, infinity, 0};
  const Member& on_left = joint > 0 ? members_[joint - 1] : unmoving;
  const Member& on_right = joint < members_.size() ? members_[joint] : unmoving;
  const bool body_is_left = joints_[joint].contact.body == on_left.body;
  const Member& body = body_is_left ? on_left : on_right;
  const Member& other = body_is_left ? on_right : on_left;
  return {joints_[joint].load, restitution, {body.before}, {body.velocity}, {other.before}, {other.velocity}};
}

/// Gives each joined run one velocity: an impact with no bounce, which is not counted as a collision.
void Chain::move_as_one(const World& world, Books& books) {
  for (std::size_t first = 0; first < members_.size();) {
    const Run run = run_from(first);
    first = run.last + 1;
    if (run.first == run.last && !is_anchored(run)) continue;
    reflect(run, 0, books.ledger);
    for (std::size_t k = run.first; k <= run.last + 1; ++k) {
      if (joints_[k].joined) books.transmit(world, joints_[k].contact, joints_[k].load);
    }
  }
}

/// Contacts that approach and share a body are solved together, and again until none approaches.
void Chain::collide(const World& world, Books& books, const Precise& now) {
  double fastest = 0;
  for (const Member& member : members_) fastest = std::max(fastest, std::abs(member.velocity));

  // A row that reaches from wall to wall has nowhere to bounce to.
  const bool wedged = joints_.front().contact.other.exists() && joints_.back().contact.other.exists();
  const double elastic_limit = 1e8 / static_cast<double>(members_.size()) + 4 * static_cast<double>(members_.size());
  const double rounds = wedged ? 0 : most_rounds(world.restitution, elastic_limit);
  const auto join_closing = [&](double least) {
    bool any = false;
    for (std::size_t k = 0; k < joints_.size(); ++k) {
      any |= joints_[k].joined = joints_[k].contact.touching && closing_speed(k) > least;
    }
    return any;
  };

  for (std::int64_t round = 0; join_closing(still * fastest); ++round) {
    if (static_cast<double>(round) >= rounds) {
      if (wedged || rounds == elastic_limit) ++books.jams;
      break;
    }
    for (std::size_t first = 0; first < members_.size();) {
      const Run run = run_from(first);
      first = run.last + 1;
      if (run.first == run.last && !is_anchored(run)) continue;
      reflect(run, world.restitution, books.ledger);
      for (std::size_t k = run.first; k <= run.last + 1; ++k) {
        if (!joints_[k].joined) continue;
        books.collide(world, joints_[k].contact, joints_[k].load, now,
                      [&] { return outcome_at(k, world.restitution); });
      }
    }
  }

  // What still closes has collapsed: the limit of the endless impacts that would follow is to move as one.
  if (!join_closing(0)) return;
  for (Joint& joint : joints_) joint.joined = wedged || joint.contact.touching;
  part_where_pulling(momentum, [](const Run&) { return 0.0; });
  move_as_one(world, books);
}

/// Parts the joints that would open by more than the lowest bounce before their force brought them back.
bool Chain::release_bouncing(const Paths& paths) {
  forces_.resize(joints_.size());
  std::transform(joints_.begin(), joints_.end(), forces_.begin(), [](const Joint& joint) { return joint.load; });
  for (std::size_t first = 0; first < members_.size(); first = run_from(first).last + 1) {
    share_out(run_from(first), momentum);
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
  part_where_pulling(force, blur_of);
  while (release_bouncing(paths)) part_where_pulling(force, blur_of);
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
  const World& world = paths.world();
  gather(paths, body, hit, now);
  for (const Joint& joint : joints_) books.ledger.max_overlap = std::max(books.ledger.max_overlap, -joint.contact.gap);
  for (Member& member : members_) {
    paths.halt(member.body, now, books.ledger);
    member.velocity = paths.flight(member.body).velocity.x;
  }
  const auto store_velocities = [&] {
    for (const Member& member : members_) paths.flight(member.body).velocity.x = member.velocity;
  };

  collide(world, books, now);
  store_velocities();
  if (!paths.has_smooth_forces()) return;

  choose_lasting(paths, now);
  move_as_one(world, books);
  store_velocities();
  for (std::size_t first = 0; first < members_.size(); first = run_from(first).last + 1) {
    close_gaps(paths, run_from(first), books.ledger);
  }
  for (std::size_t k = 0; k < members_.size(); ++k) {
    paths.track()[members_[k].body].held = {joints_[k].joined, joints_[k + 1].joined};
  }
}

}  // namespace carom::hard
