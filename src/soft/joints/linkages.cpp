#include "soft/joints/linkages.hpp"

#include <algorithm>
#include <map>

namespace carom::soft {
namespace {

/// Rows that say the same thing twice still have a solution if each may give by this share.
constexpr double give = 1e-7;
/// Under a steady force, a brace lets a joint move at the speed which that gives in at least this share of a step.
constexpr double least_creep = 0.002;
/// A mesh whose rows reach back over more than this many others, on average, is left to its springs.
constexpr std::size_t widest_band = 32;

/// The heavier a body seems, the stronger its dashpots. They stay stable down to this share of its mobility.
double least_mobility_share(const StepPlan& plan, double step, Index slot) {
  const Laws& laws = plan.rule.laws;
  const JointEnd end = JointEnd::in_slot(plan.particles, slot);
  double damping = 0;
  for (Index other = 0; other < laws.classes; ++other) {
    const ContactLaw& law = laws.between(plan.particles.class_of(slot), other);
    damping = std::max({damping, squared(law.damping_per_root_mass), plan.has_welds ? 4 * law.stiffness : 0});
  }
  const double mobility = end.mobility(plan.is_shape(slot) ? squared(end.radius) : 0);
  return std::clamp(squared(2 * step) * damping * laws.normal->patch(end.radius / 100, end.radius) * mobility, 1e-4,
                    1.0);
}

}  // namespace

Linkages::Linkages(const World& world)
    : layout_(std::make_shared<const Layout>(lay_out(world))), mobility_shares_(layout_->bodies.size(), 1) {}

/// The search is breadth first, which keeps the envelope of the matrix narrow (Cuthill and McKee).
Linkages::Layout Linkages::lay_out(const World& world) {
  std::map<Index, std::vector<Index>> joints_on;
  for (Index joint = 0; joint < world.joints.size(); ++joint) {
    for (const Index body : {world.joints[joint].from, world.joints[joint].to}) {
      if (body != none && !world.fixed(body) && world.joints[joint].kind != JointKind::rope)
        joints_on[body].push_back(joint);
    }
  }
  Layout layout;
  layout.sides.assign(world.joints.size(), {none, none});
  std::map<Index, Index> members;
  const auto member_for = [&](Index body) {
    if (!joints_on.contains(body)) return none;
    const auto [entry, is_new] = members.try_emplace(body, static_cast<Index>(layout.bodies.size()));
    if (is_new) layout.bodies.push_back(body);
    return entry->second;
  };
  for (const auto& entry : joints_on) {
    if (members.contains(entry.first)) continue;
    Linkage& linkage = layout.linkages.emplace_back();
    linkage.first = member_for(entry.first);
    for (linkage.end = linkage.first; linkage.end < layout.bodies.size(); ++linkage.end) {
      const Index body = layout.bodies[linkage.end];
      linkage.weight += world.mass[body] * norm(world.gravity);
      for (const Index joint : joints_on.at(body)) {
        if (layout.sides[joint] != std::array{none, none}) continue;
        layout.sides[joint] = {member_for(world.joints[joint].from), member_for(world.joints[joint].to)};
        linkage.joints.push_back(joint);
      }
    }
  }
  return layout;
}

void Linkages::lend_mass(Particles& particles) const {
  for (std::size_t member = 0; member < mobility_shares_.size(); ++member) {
    const Index slot = particles.slot[layout_->bodies[member]];
    if (mobility_shares_[member] == 1 || slot == none) continue;
    particles.motion[slot].inverse_mass *= mobility_shares_[member];
    if (particles.turns()) particles.spin[slot].inverse_mass *= mobility_shares_[member];
  }
}

void Linkages::restore_mass(const World& world, Particles& particles) const {
  for (std::size_t member = 0; member < mobility_shares_.size(); ++member) {
    const Index body = layout_->bodies[member];
    const Index slot = particles.slot[body];
    if (mobility_shares_[member] == 1 || slot == none) continue;
    particles.motion[slot].inverse_mass = world.inverse_mass(body);
    if (particles.turns()) particles.spin[slot].inverse_mass = world.inverse_inertia(body);
  }
}

void Linkages::note_contacts(Particles& particles, const Communicator& comm) {
  struct Touched {
    std::size_t member;
    Push push;
  };
  std::vector<Touched> touched;
  contacts_.assign(mobility_shares_.size(), {});
  for (std::size_t member = 0; member < contacts_.size(); ++member) {
    if (!particles.owns(layout_->bodies[member])) continue;
    const Index slot = particles.slot[layout_->bodies[member]];
    if (particles.grids.is_folded()) particles.join_folds(slot, slot + 1);
    contacts_[member] = {particles.force[slot].sum, particles.turns() ? particles.torque[slot].sum : Vec{}};
    if (comm.is_divided()) touched.push_back({member, contacts_[member]});
  }
  // A ghost gets its owner's sums, so that all ranks go on alike.
  for (const auto& [member, push] : comm.share(std::move(touched))) {
    const Index slot = particles.slot[layout_->bodies[member]];
    contacts_[member] = push;
    particles.force[slot].sum = push.force;
    if (particles.turns()) particles.torque[slot].sum = push.torque;
  }
}

double Linkages::coupling(const Particles& particles, Index member, const Push& a, const Push& b) const {
  const Index slot = particles.slot[layout_->bodies[member]];
  const double turning = particles.turns() ? particles.spin[slot].inverse_mass * dot(a.torque, b.torque) : 0;
  return particles.motion[slot].inverse_mass * dot(a.force, b.force) + turning;
}

double Linkages::excess_rate(const StepPlan& plan, const JointRow& row) const {
  const Particles& particles = plan.particles;
  const double rate = rate_of(particles, row);
  double acceleration = 0;
  for (const std::size_t side : {0, 1}) {
    const Index member = layout_->sides[row.joint][side];
    if (member == none) continue;
    const Index slot = particles.slot[layout_->bodies[member]];
    const Push all{particles.force[slot].sum, particles.turns() ? particles.torque[slot].sum : Vec{}};
    const Push along = push_of(row, side);
    acceleration += coupling(particles, member, along, all) + dot(along.force, plan.world.gravity);
  }
  // Bodies drift in straight lines, so a joint that turns must aim inward by what the last step showed.
  const double aim = row.move ? (*row.move * plan.lapse.rate - rate) * plan.moving.step * plan.lapse.rate : 0;
  return rate + plan.kick() * acceleration - aim;
}

/// J M^-1 J^T sizes = -excess rates.
bool Linkages::solve(const StepPlan& plan, const Joints& joints, const Linkage& linkage) {
  rows_.clear();
  for (const Index joint : linkage.joints) joints.add_rows(plan, joint, rows_);
  first_rows_.assign(linkage.end - linkage.first, rows_.size());
  matrix_.clear();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    std::size_t first = i;
    for (const std::size_t side : {0, 1}) {
      const Index member = layout_->sides[rows_[i].joint][side];
      if (member == none) continue;
      std::size_t& its_first = first_rows_[member - linkage.first];
      its_first = std::min(its_first, i);
      first = std::min(first, its_first);
    }
    matrix_.add_line(first);
  }
  if (matrix_.entries() > widest_band * rows_.size()) return false;

  matrix_.factorise([&](std::size_t i, std::size_t k) {
    double entry = 0;
    for (const std::size_t side : {0, 1}) {
      const Index member = layout_->sides[rows_[i].joint][side];
      const auto& [from, to] = layout_->sides[rows_[k].joint];
      if (member == none || (member != from && member != to)) continue;
      entry += coupling(plan.particles, member, push_of(rows_[i], side), push_of(rows_[k], member == to ? 1 : 0));
    }
    return i == k ? (1 + give) * entry : entry;
  });
  sizes_.clear();
  for (const JointRow& row : rows_) sizes_.push_back(-excess_rate(plan, row));
  matrix_.solve(sizes_);
  return true;
}

void Linkages::brace(const StepPlan& plan, double step, Joints& joints, Ledger& ledger) {
  braced_.clear();
  std::fill(mobility_shares_.begin(), mobility_shares_.end(), 1);
  reactions_.assign(contacts_.size(), {});
  for (const Linkage& linkage : layout_->linkages) {
    double load = 0;
    for (Index member = linkage.first; member < linkage.end; ++member) load += norm(contacts_[member].force);
    const double excess = load - 2 * linkage.weight;
    if (!(excess > 0 && plan.kick() > 0) || !solve(plan, joints, linkage)) continue;

    const double creep = step * (least_creep + 2 * linkage.weight / excess);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const JointRow& row = rows_[i];
      const double size = sizes_[i] / (plan.kick() + creep);
      joints.bear(plan, row.joint, {size * row.force, size * row.torque_on_from, size * row.torque_on_to}, ledger);
      braced_.push_back({row, size, rate_of(plan.particles, row)});
      for (const std::size_t side : {0, 1}) {
        const Index member = layout_->sides[row.joint][side];
        if (member == none) continue;
        reactions_[member].force += size * push_of(row, side).force;
        reactions_[member].torque += size * push_of(row, side).torque;
      }
    }
    weigh(plan, step, linkage);
  }
}

void Linkages::weigh(const StepPlan& plan, double step, const Linkage& linkage) {
  for (Index member = linkage.first; member < linkage.end; ++member) {
    const Push& pressed = contacts_[member];
    if (pressed.force == Vec{}) continue;
    const double share = 1 + coupling(plan.particles, member, pressed, reactions_[member]) /
                                 coupling(plan.particles, member, pressed, pressed);
    const double least = least_mobility_share(plan, step, plan.particles.slot[layout_->bodies[member]]);
    mobility_shares_[member] = share < 1 ? std::max(share, least) : 1;
  }
}

double Linkages::rate_of(const Particles& particles, const JointRow& row) const {
  const auto power = [&](Index member, const Vec& force, const Vec& torque) {
    if (member == none) return 0.0;
    const Index slot = particles.slot[layout_->bodies[member]];
    return dot(force, particles.motion[slot].velocity) + dot(torque, particles.spin_of(slot));
  };
  const auto [from, to] = layout_->sides[row.joint];
  return power(from, -row.force, row.torque_on_from) + power(to, row.force, row.torque_on_to) - row.wall_speed;
}

void Linkages::follow(const StepPlan& plan, Ledger& ledger) const {
  for (const auto& [row, size, rate] : braced_)
    ledger.dissipated += -plan.kick() * size * (rate + rate_of(plan.particles, row)) / 2;
}

}  // namespace carom::soft
