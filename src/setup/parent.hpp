#pragma once

#include <memory>
#include <string>
#include <vector>

#include "setup/build.hpp"
#include "world/solver.hpp"

namespace carom {

/// The run that `run.from` names, at the moment at which it was saved. It never changes, so scenes share it.
struct Parent {
  Scene written;               ///< as that run had it
  std::vector<Wall> unstaged;  ///< its walls, before its stages changed them
  /// The same tables, with the box, walls, listed bodies and fastenings where they had got to, and with the stiffness
  /// that was in use.
  Scene present;
  double time = 0;
  std::shared_ptr<const World> world;
  Box box;      ///< as far as it had been strained and sheared
  Frame frame;  ///< with the velocities against the box's flow
  std::vector<ContactHistory> histories;
  std::string saved;  ///< the whole run, so that a scene can be sent elsewhere without the file
};

/// Null unless the scene starts from a checkpoint that is at hand.
inline const Parent* parent_of(const Scene& scene) { return scene.run.from.empty() ? nullptr : scene.parent.get(); }

/// Writes into a scene what its parent's bodies need and it leaves out: the box, materials, shapes and bonds. What
/// both scenes place alike is moved to where it had got to. Doing this twice changes nothing more. Returns warnings.
std::vector<std::string> inherit_tables(Scene& scene);

/// Which of its parent's `[[bond]]` tables a scene's stands for, or `none`.
Index bond_table_in(const Parent& parent, const Scene& scene, std::size_t index);

/// Which of its parent's listed bodies a `[[body]]` stands for, or `none`.
Index listed_body_in(const Parent& parent, const Body& body);

/// After the listed bodies, adds the parent's others, and what all of them held: histories, bonds and welds.
void inherit_bodies(const Scene& scene, const Parent& parent, Setup& setup);

}  // namespace carom
