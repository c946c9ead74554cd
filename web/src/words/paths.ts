import type { Setting } from "../protocol";
import { per, withUnit, type Dimension } from "../units";
import { say, translated } from "./say";

/** What a path means: its plain name, and its dimension. */
type Meaning = [name: string, dimension: Dimension];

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

const perVolume = (dimension: Dimension): Dimension => per(dimension, [0, dimensions, 0, 0]);

function ofScene(path: string): Meaning | undefined {
  const meanings: Record<string, () => Meaning> = {
    time: () => [say("Time"), "time"],
    bodies: () => [say("Number of bodies"), "number"],
    collisions: () => [say("Number of collisions"), "number"],
    touching: () => [say("Number of contacts"), "number"],
    pressure: () => [say("Pressure"), perVolume("energy")],
    removed: () => [say("Bodies removed"), "number"],
    removed_mass: () => [say("Mass removed"), "mass"],
    max_overlap: () => [say("Deepest overlap"), "length"],
    contact_time: () => [say("Contact time"), "time"],
    "energy.kinetic": () => [say("Kinetic energy"), "energy"],
    "energy.rotational": () => [say("Rotational energy"), "energy"],
    "energy.potential": () => [say("Potential energy"), "energy"],
    "energy.contact": () => [say("Energy stored in contacts"), "energy"],
    "energy.total": () => [say("Mechanical energy"), "energy"],
    "energy.initial": () => [say("Energy at the start"), "energy"],
    "energy.dissipated": () => [say("Thermal energy"), "energy"],
    "energy.work": () => [say("Work done from outside"), "energy"],
    "energy.error": () => [say("Relative error in energy"), "number"],
    "momentum.total": () => [say("Total momentum"), "momentum"],
    "momentum.initial": () => [say("Momentum at the start"), "momentum"],
    "momentum.external": () => [say("Impulse from outside"), "impulse"],
    "angular_momentum.total": () => [say("Total angular momentum"), "angularMomentum"],
    "angular_momentum.external": () => [say("Angular impulse from outside"), "angularMomentum"],
    "fill1.temperature": () => [say("Temperature"), "energy"],
    "run.step": () => [say("Time step"), "time"],
    "run.duration": () => [say("Duration"), "time"],
    "world.gravity": () => [say("Gravity"), "acceleration"],
    "world.drag": () => [say("Damping (drag)"), "damping"],
    "world.attraction": () => [say("Gravitational constant"), [-1, 3, -2, 0]],
    "contact.restitution": () => [say("Restitution"), "number"],
    "contact.friction": () => [say("Friction"), "number"],
    "contact.rolling_friction": () => [say("Rolling friction"), "number"],
    "contact.tangential_restitution": () => [say("Tangential restitution"), "number"],
    "contact.stiffness": () => [say("Contact stiffness"), "stiffness"],
    "contact.slack": () => [say("Slack"), "length"],
  };
  return Object.hasOwn(meanings, path) ? meanings[path]?.() : undefined;
}

function ofThing(key: string, name: string): Meaning | undefined {
  const meanings: Record<string, () => Meaning> = {
    mass: () => [say("Mass of {name}", { name }), "mass"],
    position: () => [say("Position of {name}", { name }), "length"],
    velocity: () => [say("Velocity of {name}", { name }), "velocity"],
    speed: () => [say("Speed of {name}", { name }), "velocity"],
    momentum: () => [say("Momentum of {name}", { name }), "momentum"],
    angle: () => [say("Angle of {name}", { name }), "angle"],
    spin: () => [say("Spin of {name}", { name }), "spin"],
    inertia: () => [say("Moment of inertia of {name}", { name }), "inertia"],
    diameter: () => [say("Diameter of {name}", { name }), "length"],
    radius: () => [say("Radius of {name}", { name }), "length"],
    width: () => [say("Width of {name}", { name }), "length"],
    length: () => [say("Length of {name}", { name }), "length"],
    stiffness: () => [say("Stiffness of {name}", { name }), "stiffness"],
    damping: () => [say("Damping of {name}", { name }), "damping"],
    friction: () => [say("Friction of {name}", { name }), "number"],
    restitution: () => [say("Restitution of {name}", { name }), "number"],
    density: () => [say("Density of {name}", { name }), perVolume("mass")],
    youngs_modulus: () => [say("Young's modulus of {name}", { name }), "pressure"],
    temperature: () => [say("Temperature of {name}", { name }), "energy"],
    count: () => [say("Number of bodies in {name}", { name }), "number"],
    force: () => [say("Force on {name}", { name }), "force"],
    normal_force: () => [say("Normal force on {name}", { name }), "force"],
    thrust: () => [say("Thrust on {name}", { name }), "force"],
    tension: () => [say("Tension in {name}", { name }), "force"],
    impulse: () => [say("Impulse on {name}", { name }), "impulse"],
    torque: () => [say("Torque on {name}", { name }), "torque"],
    until: () => [say("Time when {name} is taken away", { name }), "time"],
    "rotate.rate": () => [say("Turning rate of {name}", { name }), "spin"],
    "vibrate.frequency": () => [say("Frequency of {name}", { name }), "frequency"],
    "vibrate.amplitude": () => [say("Amplitude of {name}", { name }), "length"],
  };
  return Object.hasOwn(meanings, key) ? meanings[key]?.() : undefined;
}

function ofPair(path: string): Meaning | undefined {
  const [, number, key] = /^pair(\d+)\.(\w+)$/.exec(path) ?? [];
  const sideOf = (material: string): string =>
    material === "default" ? say("the bodies") : material === "wall" ? say("the walls") : called(material);
  const [a, b] = pairs[Number(number) - 1]?.map(sideOf) ?? [];
  if (!a || !b) return undefined;
  if (key === "friction") return [say("Friction between {a} and {b}", { a, b }), "number"];
  if (key === "restitution") return [say("Restitution between {a} and {b}", { a, b }), "number"];
  return key === "stiffness" ? [say("Stiffness between {a} and {b}", { a, b }), "stiffness"] : undefined;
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
  const [, group, owner = "", key = ""] = /^(?:(walls|joints|material)\.)?([^.]+)\.(.+)$/.exec(whole) ?? [];
  return { whole, thing: (group === "walls" && sideCalled(owner)) || called(owner), key, axis };
}

const along = (name: string, axis: string): string => (axis && dimensions > 1 ? `${name}, ${axis}` : name);

function meaningOf(path: string): Meaning {
  const { whole, thing, key, axis } = partsOf(path);
  const [name, dimension] = ofScene(whole) ??
    ofPair(whole) ??
    ofThing(key, thing) ?? [whole.replace(/[._]/g, " "), "number"];
  return [along(name, axis), dimension];
}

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
export const nameOf = (path: string): string => meaningOf(path)[0];

export const dimensionOf = (path: string): Dimension => meaningOf(path)[1];

/** For an axis or a column: "Mass of cart A (kg)". */
export const labelOf = (path: string): string => withUnit(...meaningOf(path));
