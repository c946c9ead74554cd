import type { Setting } from "../protocol";
import { withUnit, type Dimension } from "../units";
import { dimensionOfKey } from "./dimensions";
import { say, translated } from "./say";

let dimensions = 2;
let pairs: [string, string][] = [];

/** On a track no axis is named, and a density is that of a line. A pair is known by its two sides. */
export function useScene(setting: Setting): void {
  dimensions = setting.dimensions;
  pairs = setting.pairs ?? [];
}

/** A thing's name for reading: `cart_A` is "cart A", and `ball2` is "ball 2". */
export function called(name: string): string {
  const spaced = name.replaceAll("_", " ").replace(/(?<=\p{L}{2})(?=\d+$)/u, " ");
  const [, noun = "", mark = ""] = /^(.*?)( \d+| \p{Lu})?$/su.exec(spaced) ?? [];
  return translated(noun, "name") + mark;
}

function ofScene(path: string): string | undefined {
  const names: Record<string, () => string> = {
    time: () => say("Time"),
    bodies: () => say("Number of bodies"),
    collisions: () => say("Number of collisions"),
    touching: () => say("Number of contacts"),
    pressure: () => say("Pressure"),
    packing: () => say("Packing fraction"),
    coordination: () => say("Coordination number"),
    "box.strain": () => say("Strain"),
    "box.shear_strain": () => say("Shear strain"),
    removed: () => say("Bodies removed"),
    removed_mass: () => say("Mass removed"),
    max_overlap: () => say("Deepest overlap"),
    contact_time: () => say("Contact time"),
    "energy.kinetic": () => say("Kinetic energy"),
    "energy.rotational": () => say("Rotational energy"),
    "energy.translational": () => say("Translational energy"),
    "energy.gravitational": () => say("Gravitational energy"),
    "energy.elastic": () => say("Elastic energy"),
    "energy.potential": () => say("Potential energy of gravity and springs"),
    "energy.contact": () => say("Energy stored in contacts"),
    "energy.total": () => say("Mechanical energy"),
    "energy.initial": () => say("Energy at the start"),
    "energy.dissipated": () => say("Thermal energy"),
    "energy.work": () => say("Work done from outside"),
    "energy.error": () => say("Relative error in energy"),
    "momentum.total": () => say("Total momentum"),
    "momentum.initial": () => say("Momentum at the start"),
    "momentum.external": () => say("Impulse from outside"),
    "angular_momentum.total": () => say("Total angular momentum"),
    "angular_momentum.external": () => say("Angular impulse from outside"),
    "fill1.temperature": () => say("Temperature"),
    "run.step": () => say("Time step"),
    "run.duration": () => say("Duration"),
    "world.gravity": () => say("Gravity"),
    "world.pressure": () => say("Pressure"),
    "world.drag": () => say("Damping (drag)"),
    "world.attraction": () => say("Gravitational constant"),
    "contact.restitution": () => say("Restitution"),
    "contact.friction": () => say("Friction"),
    "contact.rolling_friction": () => say("Rolling friction"),
    "contact.tangential_restitution": () => say("Tangential restitution"),
    "contact.stiffness": () => say("Contact stiffness"),
    "contact.surface_energy": () => say("Surface energy"),
    "contact.bridge.surface_tension": () => say("Surface tension"),
    "contact.slack": () => say("Slack"),
  };
  const [, part] = /^box\.stress\.(\w+)$/.exec(path) ?? [];
  if (part) return say("Stress, {part}", { part });
  return Object.hasOwn(names, path) ? names[path]?.() : undefined;
}

function ofThing(key: string, name: string): string | undefined {
  const names: Record<string, () => string> = {
    mass: () => say("Mass of {name}", { name }),
    position: () => say("Position of {name}", { name }),
    velocity: () => say("Velocity of {name}", { name }),
    speed: () => say("Speed of {name}", { name }),
    momentum: () => say("Momentum of {name}", { name }),
    kinetic_energy: () => say("Kinetic energy of {name}", { name }),
    angle: () => say("Angle of {name}", { name }),
    spin: () => say("Spin of {name}", { name }),
    inertia: () => say("Moment of inertia of {name}", { name }),
    diameter: () => say("Diameter of {name}", { name }),
    radius: () => say("Radius of {name}", { name }),
    width: () => say("Width of {name}", { name }),
    length: () => say("Length of {name}", { name }),
    stiffness: () => say("Stiffness of {name}", { name }),
    damping: () => say("Damping of {name}", { name }),
    friction: () => say("Friction of {name}", { name }),
    restitution: () => say("Restitution of {name}", { name }),
    density: () => say("Density of {name}", { name }),
    youngs_modulus: () => say("Young's modulus of {name}", { name }),
    tensile_strength: () => say("Tensile strength of {name}", { name }),
    shear_strength: () => say("Shear strength of {name}", { name }),
    temperature: () => say("Temperature of {name}", { name }),
    count: () => say("Number of bodies in {name}", { name }),
    force: () => say("Force on {name}", { name }),
    normal_force: () => say("Normal force on {name}", { name }),
    thrust: () => say("Thrust on {name}", { name }),
    tension: () => say("Tension in {name}", { name }),
    impulse: () => say("Impulse on {name}", { name }),
    torque: () => say("Torque on {name}", { name }),
    displacement: () => say("Displacement of {name}", { name }),
    wear: () => say("Wear of {name}", { name }),
    packing: () => say("Packing fraction in {name}", { name }),
    mixing: () => say("Mixing index in {name}", { name }),
    slope: () => say("Slope in {name}, in degrees", { name }),
    entered: () => say("Mass that has entered {name}", { name }),
    left: () => say("Mass that has left {name}", { name }),
    until: () => say("Time when {name} is taken away", { name }),
    "rotate.rate": () => say("Turning rate of {name}", { name }),
    "vibrate.frequency": () => say("Frequency of {name}", { name }),
    "vibrate.amplitude": () => say("Amplitude of {name}", { name }),
  };
  return Object.hasOwn(names, key) ? names[key]?.() : undefined;
}

function ofPair(path: string): string | undefined {
  const [, number, key] = /^pair(\d+)\.(\w+)$/.exec(path) ?? [];
  const sideOf = (material: string): string =>
    material === "default" ? say("the bodies") : material === "wall" ? say("the walls") : called(material);
  const [a, b] = pairs[Number(number) - 1]?.map(sideOf) ?? [];
  if (!a || !b) return undefined;
  if (key === "friction") return say("Friction between {a} and {b}", { a, b });
  if (key === "restitution") return say("Restitution between {a} and {b}", { a, b });
  return key === "stiffness" ? say("Stiffness between {a} and {b}", { a, b }) : undefined;
}

function sideCalled(side: string): string | undefined {
  const sides = new Map([
    ["xmin", say("left wall")],
    ["xmax", say("right wall")],
    ["ymin", say("floor")],
    ["ymax", say("ceiling")],
  ]);
  return dimensions < 3 ? sides.get(side) : undefined;
}

function partsOf(path: string): Record<"whole" | "thing" | "key" | "axis", string> {
  const [, whole = path, axis = ""] = /^(.*)\.([xyz])$/.exec(path) ?? [];
  const [, group, owner = "", key = ""] =
    /^(?:(walls|joints|material|probes|sinks)\.)?([^.]+)\.(.+)$/.exec(whole) ?? [];
  return { whole, thing: (group === "walls" && sideCalled(owner)) || called(owner), key, axis };
}

const along = (name: string, axis: string): string => (axis && dimensions > 1 ? `${name}, ${axis}` : name);

/** For a body's motion as it is at time 0. Undefined for any other path. */
export function startNameOf(path: string): string | undefined {
  const { thing: name, key, axis } = partsOf(path);
  const start = new Map([
    ["position", say("Starting position of {name}", { name })],
    ["velocity", say("Starting velocity of {name}", { name })],
    ["angle", say("Starting angle of {name}", { name })],
    ["spin", say("Starting spin of {name}", { name })],
  ]).get(key);
  return start && along(start, axis);
}

export const isVerticalGravity = (path: string): boolean => path === `world.gravity.${dimensions === 3 ? "z" : "y"}`;

/** Plain words for a path: `cart_A.mass` is "Mass of cart A". */
export function nameOf(path: string): string {
  const { whole, thing, key, axis } = partsOf(path);
  return along(ofScene(whole) ?? ofPair(whole) ?? ofThing(key, thing) ?? whole.replace(/[._]/g, " "), axis);
}

export const dimensionOf = (path: string): Dimension => dimensionOfKey(partsOf(path).whole, dimensions);

/** For an axis or a column: "Mass of cart A (kg)". */
export const labelOf = (path: string): string => withUnit(nameOf(path), dimensionOf(path));
