import { add, scale, turned } from "../bodies";
import type { Units, Vec } from "../protocol";

// The scene that Restart starts, as the engine lists it. docs/scene-keys.md explains the keys; a null is one left out.

export interface Body {
  name: string;
  position: number[];
  velocity: number[];
  force: number[];
  spin: number;
  angle: number | null;
  /** These two are given even where the text leaves them out. */
  diameter: number;
  mass: number;
  shape: string | null;
  material: string;
  color: string | null;
  fixed: boolean;
  /** The wall that it lies on, or "". */
  support?: string;
}

export interface Wall {
  name: string;
  point: number[];
  normal: number[];
  center: number[] | null;
  radius: number | null;
  points: number[][] | null;
  radii: number[] | null;
  smooth: boolean;
  material: string;
}

export type Side = "from" | "to";
export const sides: Side[] = ["from", "to"];

/** Each end is a name or a fixed point. */
interface Ends extends Record<Side, string | number[]>, Record<`${Side}_point`, number[]> {
  name: string;
}

export interface Spring extends Ends {
  stiffness: number;
  length: number;
  damping: number;
  pulls: boolean;
}

export interface Joint extends Ends {
  kind: "pin" | "rod" | "rope" | "bead" | "weld";
  length: number | null;
  at: number[] | null;
  until: number | null;
}

export type Link = Spring | Joint;
export type Thing = Body | Wall | Link;

export interface Surface {
  restitution: number;
  friction: number;
  stick: boolean;
}

export type Pair = { between: [string, string] } & { [Key in keyof Surface]: Surface[Key] | null };

export interface Design {
  text: string;
  dimensions: number;
  title: string | null;
  about: string | null;
  units: Record<keyof Units, string | null>;
  run: { duration: number | null; contacts: "hard" | "soft" };
  world: Record<"min" | "max", (number | null)[] | null> & { boundary: string[]; gravity: number[]; drag: number };
  contact: Surface & { stiffness: number | null };
  view: { speed: number; controls: string[] | null; class: boolean };
  material: { name: string }[];
  pair: Pair[];
  shape: { name: string; size: [number, number] | null }[];
  body: Body[];
  spring: Spring[];
  joint: Joint[];
  wall: Wall[];
  fill: { shape: string | null; material: string }[];
}

export type Value = null | boolean | number | string | Value[];

/** web/engine/building/arranging.hpp says what `place` and `stretch` do. */
export type Change =
  | { add: string; keys: object }
  | { set: string; value: Value }
  | { remove: string }
  | { place: string; at: Vec; angle?: number; reach: number }
  | { stretch: string; length: number };

declare module "../protocol" {
  interface Actions {
    /** Starts a `text` with some changes made in it. Those of one `step` in a row are undone together. */
    build: { op: "build"; text: string; changes: Change[]; step: string };
  }
  interface Setting {
    /** What each [[pair]] is between: a material's one body or wall, or else the material. */
    pairs?: [string, string][];
  }
  interface Queries {
    design: Design;
  }
}

export const isBody = (thing: Thing): thing is Body => "position" in thing;
export const isWall = (thing: Thing): thing is Wall => "points" in thing;
export const isJoint = (thing: Thing): thing is Joint => "kind" in thing;
/** A joint that is at one place, and so has no length. */
export const isFastening = (link: Link): link is Joint & { kind: "pin" | "weld" | "bead" } =>
  isJoint(link) && link.kind !== "rod" && link.kind !== "rope";

export const thingsIn = ({ body, wall, spring, joint }: Design): Thing[] => [...body, ...wall, ...spring, ...joint];

export const thingCalled = (design: Design, name: unknown): Thing | undefined =>
  thingsIn(design).find((thing) => thing.name === name);

export const bodyCalled = (design: Design, name: unknown): Body | undefined =>
  design.body.find((body) => body.name === name);

export const vec = ([x = 0, y = 0]: number[]): Vec => [x, y, 0];

/** Without the rounding of sums, since it goes into the user's text: 0.3 for 0.1 + 0.2. */
export const tidy = (number: number, size = number): number =>
  Math.abs(number) < 1e-13 * Math.abs(size) ? 0 : Number(number.toPrecision(14)) + 0;

/** A vector as a scene has it. */
export const written = ({ dimensions }: Design, vector: Vec): number[] =>
  vector.slice(0, dimensions).map((component) => tidy(component, Math.hypot(...vector)));

export const set = (owner: Thing | string, key: string, value: Value): Change => ({
  set: `${typeof owner === "string" ? owner : owner.name}.${key}`,
  value,
});

export const isOutline = (design: Design, body: Body): boolean => design.shape.some(({ name }) => name === body.shape);

/** The width and the height of a rectangle, and null for any other body. */
export function sidesOf(design: Design, body: Body): [number, number] | null {
  const size = design.shape.find(({ name }) => name === body.shape)?.size;
  if (!size) return null;
  const factor = tidy(body.diameter / Math.sqrt((4 * size[0] * size[1]) / Math.PI));
  return [tidy(factor * size[0]), tidy(factor * size[1])];
}

/** Where one end of a spring or a joint is. One on a wall is where the other is. */
export function endOf(design: Design, link: Link, side: Side): Vec {
  const end = link[side];
  if (typeof end !== "string") return vec(end);
  const body = bodyCalled(design, end);
  if (!body) return endOf(design, link, "to");
  return add(vec(body.position), turned(vec(link[`${side}_point`]), body.angle ?? 0));
}

export const fixedSideOf = (link: Link): Side | undefined => sides.find((side) => typeof link[side] !== "string");

/** Where a pin, a weld or a bead is. */
export function placeOfFastening(design: Design, joint: Joint): Vec {
  const fixed = fixedSideOf(joint);
  if (fixed) return endOf(design, joint, fixed);
  return joint.at ? vec(joint.at) : scale(0.5, add(endOf(design, joint, "from"), endOf(design, joint, "to")));
}

/** The first of `stem1`, `stem2` and so on that is not among some names. */
export function numbered(stem: string, taken: { name: string }[]): string {
  for (let number = 1; ; number++) if (!taken.some(({ name }) => name === stem + number)) return stem + number;
}
