#include "soft/bodies/forms.hpp"

#include <algorithm>

namespace carom::soft {

Form::Form(const Clump& clump)
    : principal_axes(Rotation::of(clump.principal_axes)),
      build{clump.gyration.x / clump.gyration.y, clump.gyration.x / clump.gyration.z},
      is_clump(true) {
  spheres.clear();
  for (const ClumpSphere& sphere : clump.spheres) {
    spheres.push_back({rotated_back(sphere.centre, clump.principal_axes), sphere.radius});
    build.lever = std::max(build.lever, norm(sphere.centre));
  }
}

Forms forms_of(const World& world) {
  Forms forms;
  forms.try_emplace(nullptr);
  for (const Kind& kind : world.kinds) {
    if (kind.clump) forms.try_emplace(kind.clump.get(), *kind.clump);
  }
  return forms;
}

}  // namespace carom::soft
