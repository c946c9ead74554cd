import { add, length, scale, subtract } from "../bodies";
import type { Vec } from "../protocol";
import { say } from "../words";
import {
  bodyCalled,
  isBody,
  isWall,
  numbered,
  sidesOf,
  thingsIn,
  tidy,
  vec,
  written,
  type Change,
  type Design,
  type Thing,
} from "./design";
import { Refused } from "./refusals";
import { snappedSize, type Grid } from "./snapping";

// The changes that add each kind of thing.

/** A place that the user has pointed at. */
export interface Mark {
  at: Vec;
  /** The bodies that are there, the nearest first. */
  bodies: string[];
  wall?: string;
}

/** What the user has drawn. A tap's two marks are the same. */
export interface Sketch {
  design: Design;
  first: Mark;
  last: Mark;
  points: Vec[];
  grid: Grid;
  /** Of a body that is not drawn to size. */
  usualSize: number;
}

export interface Plan {
  changes: Change[];
  /** The thing that is chosen afterwards. */
  chosen?: string;
}

const spanOf = ({ first, last }: Sketch): Vec => subtract(last.at, first.at);
const middleOf = ({ first, last }: Sketch): Vec => scale(0.5, add(first.at, last.at));
const fresh = (design: Design, stem: string): string => numbered(stem, thingsIn(design));

/** Each body has a letter of its own, since that is all that fits on a small one. */
function lettered(design: Design, noun: string): string {
  const isFree = (letter: string): boolean =>
    !thingsIn(design).some(({ name }) => name === letter || name.endsWith(`_${letter}`));
  const letter = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find(isFree);
  return letter ? `${noun}_${letter}` : fresh(design, noun);
}

/** Like the scene's own, so that a new body neither crushes the others nor is lost among them. */
const usualMass = ({ body }: Design): number => Number((body.find(({ fixed }) => !fixed)?.mass ?? 1).toPrecision(2));

function newBody({ design, grid }: Sketch, noun: string, at: Vec, keys: object): Required<Plan> {
  const name = lettered(design, noun);
  const position = written(design, at);
  return {
    chosen: name,
    changes: [
      { add: "body", keys: { name, position, mass: usualMass(design), ...keys } },
      { place: name, at: vec(position), reach: grid.reach },
    ],
  };
}

function newRound(sketch: Sketch, at: Vec, diameter = sketch.usualSize): Required<Plan> {
  const { dimensions, world } = sketch.design;
  const noun = dimensions === 1 ? "cart" : world.gravity.some(Boolean) ? "ball" : "puck";
  return newBody(sketch, noun, at, { diameter });
}

export function newCart(sketch: Sketch): Plan {
  return newRound(sketch, middleOf(sketch), tidy(length(spanOf(sketch))) || undefined);
}

export function newBall(sketch: Sketch): Plan {
  const radius = length(spanOf(sketch));
  return newRound(sketch, sketch.first.at, radius > 0 ? snappedSize(2 * radius, sketch.grid) : undefined);
}

export function newBox(sketch: Sketch): Plan {
  const { design, grid, usualSize } = sketch;
  const span = spanOf(sketch);
  const size =
    length(span) > 0
      ? span.slice(0, 2).map((side) => snappedSize(Math.abs(side), grid))
      : [tidy(1.5 * usualSize), usualSize];
  const shape = numbered("box", design.shape);
  const { changes, chosen } = newBody(sketch, "box", middleOf(sketch), { shape });
  return { chosen, changes: [{ add: "shape", keys: { name: shape, size } }, ...changes] };
}

function newWallOf({ design }: Sketch, noun: string, keys: object): Plan {
  const name = fresh(design, noun);
  return { chosen: name, changes: [{ add: "wall", keys: { name, ...keys } }] };
}

function pointsOf({ design, points }: Sketch): number[][] {
  const line = points.map((point) => written(design, point));
  const distinct = line.filter((point, index) => String(point) !== String(line[index - 1]));
  if (distinct.length < 2) throw new Refused(say("Its two ends are in one place. Draw it longer."));
  return distinct;
}

export const newWall = (sketch: Sketch): Plan => newWallOf(sketch, "wall", { points: pointsOf(sketch) });

export const newCurve = (sketch: Sketch): Plan =>
  newWallOf(sketch, "curve", { points: pointsOf(sketch), smooth: true });

/** Half a circle that hangs below its ends. */
export function newArc(sketch: Sketch): Plan {
  const span = spanOf(sketch);
  const radii = [tidy(((span[0] < 0 ? -1 : 1) * length(span)) / 2)];
  return newWallOf(sketch, "arc", { points: pointsOf(sketch), radii });
}

/** On a track a wall has one face, which it turns to the carts, or else to the middle. */
export function newStop(sketch: Sketch): Plan {
  const { body, world } = sketch.design;
  const [x] = sketch.last.at;
  const middle = ((world.min?.[0] ?? x) + (world.max?.[0] ?? x)) / 2;
  const ways = new Set(body.map(({ position }) => (vec(position)[0] < x ? -1 : 1)));
  if (ways.size > 1) throw new Refused(say("A wall cannot stand between carts. Put a cart there, and make it fixed."));
  return newWallOf(sketch, "wall", { point: [x], normal: [[...ways][0] ?? (middle < x ? -1 : 1)] });
}

/** A spring, a rod or a rope. One that touches no body is given one, so a pendulum takes a single stroke. */
export function newTie(sketch: Sketch, kind: "spring" | "rod" | "rope"): Plan {
  const { design } = sketch;
  const isTurned = sketch.first.bodies.length > 0 && sketch.last.bodies.length === 0;
  const [first, last] = isTurned ? [sketch.last, sketch.first] : [sketch.first, sketch.last];
  const [from, to] = [first, last].map(({ bodies }) => bodyCalled(design, bodies[0]));
  const distance = length(subtract(to ? vec(to.position) : last.at, from ? vec(from.position) : first.at));
  if (distance === 0) throw new Refused(say("Its two ends are in one place. Draw it longer."));

  const bob = to ? { chosen: to.name, changes: [] } : newRound(sketch, last.at);
  const name = fresh(design, kind);
  const ends = { name, from: from?.name ?? written(design, first.at), to: bob.chosen };
  const stiffness = tidy((design.dimensions === 1 ? 20 : 50) * (to?.mass ?? usualMass(design)));
  const tie: Change =
    kind === "spring"
      ? { add: "spring", keys: { ...ends, stiffness, length: tidy(distance) } }
      : { add: "joint", keys: { ...ends, kind } };
  return { chosen: name, changes: [...bob.changes, tie] };
}

/** It joins two bodies, or else fastens one to the background. */
export function newFastening(sketch: Sketch, kind: "pin" | "weld"): Plan {
  const { design, first, last } = sketch;
  const [to, from] = new Set([...first.bodies, ...last.bodies]);
  if (!to) throw new Refused(say("There is no body there. Put it on one."));
  const name = fresh(design, kind);
  const at = written(design, from && kind === "weld" ? middleOf(sketch) : last.at);
  const keys = from ? { from, at: design.dimensions > 1 ? at : null } : { from: at };
  return { chosen: name, changes: [{ add: "joint", keys: { name, kind, to, ...keys } }] };
}

/** At an end of its wire a bead would be half off it, so it goes a little way along. */
function threaded(design: Design, { at, wall }: Mark, size: number): Vec {
  const points = (design.wall.find(({ name }) => name === wall)?.points ?? []).map(vec);
  for (const [end, next] of [points, [...points].reverse()]) {
    if (!end || !next || length(subtract(at, end)) >= size / 2) continue;
    return add(end, scale(Math.min(size / length(subtract(next, end)), 1) / 2, subtract(next, end)));
  }
  return at;
}

export function newBead({ design, last, usualSize }: Sketch): Plan {
  const [at, wall] = [threaded(design, last, usualSize), last.wall];
  if (!wall) throw new Refused(say("There is no wall or curve there. Put it on one."));
  const name = lettered(design, "bead");
  return {
    chosen: name,
    changes: [
      { add: "body", keys: { name, position: written(design, at), diameter: usualSize, mass: usualMass(design) } },
      { add: "joint", keys: { name: fresh(design, "slide"), kind: "bead", from: wall, to: name } },
      { place: name, at, reach: 0 },
    ],
  };
}

export const isCopyable = (thing: Thing): boolean => isBody(thing) || (isWall(thing) && !!thing.points);

/** A twin of a body or of a wall with points, to its right. */
export function newCopy(design: Design, thing: Thing): Plan {
  const noun = /^(.{2,}?)(?:_[A-Z]|\d*)$/s.exec(thing.name)?.[1] ?? "body";
  const shifted = (point: number[], by: number): number[] => written(design, add(vec(point), [by, 0, 0]));
  if (isWall(thing) && thing.points) {
    const name = fresh(design, noun);
    const [first = []] = thing.points;
    const size = Math.max(...thing.points.map((point) => length(subtract(vec(point), vec(first)))));
    const points = thing.points.map((point) => shifted(point, Number((size / 4).toPrecision(1))));
    return { chosen: name, changes: [{ add: "wall", keys: { ...thing, name, points } }] };
  }
  if (!isBody(thing)) return { changes: [] };
  const name = lettered(design, noun);
  const position = shifted(thing.position, 1.5 * (sidesOf(design, thing)?.[0] ?? thing.diameter));
  return {
    chosen: name,
    changes: [
      { add: "body", keys: { ...thing, name, position, support: undefined } },
      { place: name, at: vec(position), reach: thing.support ? thing.diameter : 0 },
    ],
  };
}
