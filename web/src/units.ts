import type { Units } from "./protocol";

/** The powers of mass, length, time and angle. */
type Powers = readonly [number, number, number, number];

const powersByName = {
  number: [0, 0, 0, 0],
  mass: [1, 0, 0, 0],
  length: [0, 1, 0, 0],
  time: [0, 0, 1, 0],
  angle: [0, 0, 0, 1],
  frequency: [0, 0, -1, 0],
  spin: [0, 0, -1, 1],
  velocity: [0, 1, -1, 0],
  acceleration: [0, 1, -2, 0],
  momentum: [1, 1, -1, 0],
  impulse: [1, 1, -1, 0],
  force: [1, 1, -2, 0],
  forceRate: [1, 1, -3, 0],
  energy: [1, 2, -2, 0],
  torque: [1, 2, -2, 0],
  power: [1, 2, -3, 0],
  stiffness: [1, 0, -2, 0],
  damping: [1, 0, -1, 0],
  inertia: [1, 2, 0, 0],
  angularMomentum: [1, 2, -1, 0],
  pressure: [1, -1, -2, 0],
} as const satisfies Record<string, Powers>;

type Named = keyof typeof powersByName;
export type Dimension = Named | Powers;

const inSI: Partial<Record<Named, string>> = {
  frequency: "Hz",
  impulse: "N·s",
  force: "N",
  forceRate: "N/s",
  energy: "J",
  torque: "N·m",
  power: "W",
  stiffness: "N/m",
  pressure: "Pa",
};

let present: Units = { length: "", mass: "", time: "" };

/** Makes these the units of every quantity from now on. They are labels: nothing is converted. */
export function useUnits(units: Units): void {
  present = units;
}

export const hasUnits = (): boolean => Object.values(present).some(Boolean);

const powersOf = (dimension: Dimension): Powers =>
  typeof dimension === "string" ? powersByName[dimension] : dimension;

const namesOf = (powers: Powers): Named[] =>
  (Object.keys(powersByName) as Named[]).filter((name) => powersByName[name].join() === powers.join());

function combined(a: Dimension, b: Dimension, sign: number): Dimension {
  const [p, q] = [powersOf(a), powersOf(b)];
  const powers: Powers = [p[0] + sign * q[0], p[1] + sign * q[1], p[2] + sign * q[2], p[3] + sign * q[3]];
  return namesOf(powers).find((name) => name !== "frequency") ?? powers;
}

/** Of an area under a graph of `a` against `b`. */
export const times = (a: Dimension, b: Dimension): Dimension =>
  a === "force" && b === "time" ? "impulse" : combined(a, b, 1);

/** Of a slope. */
export const per = (a: Dimension, b: Dimension): Dimension => combined(a, b, -1);

export const superscript = (power: number): string =>
  String(power).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻");

/** Such as "kg·m/s" or "N". It is empty for a pure number, and where the scene names too few units. */
export function unitOf(dimension: Dimension, units = present): string {
  const labels = [units.mass, units.length, units.time, Object.values(units).some(Boolean) ? "rad" : ""];
  if (powersOf(dimension).some((power, base) => power !== 0 && !labels[base])) return "";
  const ownName = labels.join() === "kg,m,s,rad" && typeof dimension === "string" && inSI[dimension];
  if (ownName) return ownName;
  const factors = (sign: number): string[] =>
    powersOf(dimension).flatMap((power, base) =>
      sign * power > 0 ? [`${labels[base]}${sign * power > 1 ? superscript(sign * power) : ""}`] : [],
    );
  const [above, below] = [factors(1).join("·"), factors(-1)];
  if (below.length === 0) return above;
  return `${above || 1}/${below.length > 1 ? `(${below.join("·")})` : below.join()}`;
}

/** Each way to write one unit, such as "kg·m/s" and "N·s". */
export function spellingsOf(dimension: Dimension): string[] {
  const powers = powersOf(dimension);
  return [powers, ...namesOf(powers)].map((equal) => unitOf(equal));
}

/** A heading such as "Time (s)". */
export function withUnit(name: string, dimension: Dimension): string {
  const unit = unitOf(dimension);
  return unit ? `${name} (${unit})` : name;
}
