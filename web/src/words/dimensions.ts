import { per, type Dimension } from "../units";

// The same table as in src/lesson/units.cpp, which labels the program's plots and answer keys.

function keysByDimension(dimensions: number): [keys: string, Dimension][] {
  const perVolume = (dimension: Dimension): Dimension => per(dimension, [0, dimensions, 0, 0]);
  return [
    ["time duration hold step warmup until start safe_step contact_time", "time"],
    ["position diameter width radius length min max point center size at slack gap offset", "length"],
    ["from_point to_point amplitude max_overlap shear_offset cell", "length"],
    ["mass removed_mass total_mass entered left", "mass"],
    ["mass_rate", per("mass", "time")],
    ["sieve.sizes", "length"],
    ["velocity speed", "velocity"],
    ["displacement refine", "length"],
    ["surface_velocity", "velocity"],
    ["peak_force", "force"],
    ["work", "energy"],
    ["power", [1, 2, -3, 0]],
    ["wear", [0, 3, 0, 0]],
    ["wear_coefficient", [-1, 1, 2, 0]],
    ["gravity", "acceleration"],
    ["angle contact_angle", "angle"],
    ["spin rotate.rate", "spin"],
    ["frequency", "frequency"],
    ["strain_rate shear_rate", [0, 0, -1, 0]],
    ["momentum", "momentum"],
    ["impulse", "impulse"],
    ["angular_impulse", "angularMomentum"],
    ["force thrust normal_force tension", "force"],
    ["torque", "torque"],
    ["temperature kinetic_energy", "energy"],
    ["inertia", "inertia"],
    ["stiffness tangential_stiffness surface_energy surface_tension", "stiffness"],
    ["drag damping", "damping"],
    ["attraction", [-1, 3, -2, 0]],
    ["density", perVolume("mass")],
    ["volume", [0, 3, 0, 0]],
    ["youngs_modulus cohesion tensile_strength shear_strength", "pressure"],
    ["pressure xx yy zz xy xz yz", perVolume("energy")],
  ];
}

/** Of a path without its axis, in a scene of so many `dimensions`. */
export function dimensionOfKey(path: string, dimensions: number): Dimension {
  if (path.endsWith(".error") || path.startsWith("view.")) return "number";
  if (path.startsWith("energy.")) return "energy";
  if (path.startsWith("momentum.")) return "momentum";
  if (path.startsWith("angular_momentum.")) return "angularMomentum";
  const hasKey = (key: string): boolean => `.${path}`.endsWith(`.${key}`);
  return keysByDimension(dimensions).find(([keys]) => keys.split(" ").some(hasKey))?.[1] ?? "number";
}
