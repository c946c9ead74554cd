import { add, length, scale, subtract, turned, zero } from "../bodies";
import type { Vec } from "../protocol";
import {
  bodyCalled,
  endOf,
  fixedSideOf,
  isBody,
  isFastening,
  isJoint,
  isOutline,
  isWall,
  numbered,
  placeOfFastening,
  set,
  sides,
  tidy,
  vec,
  written,
  type Body,
  type Change,
  type Design,
  type Joint,
  type Link,
  type Side,
  type Thing,
  type Wall,
} from "./design";
import { bearing, degree, distanceToSegment, polar, snapped, snappedAngle, type Grid } from "./snapping";

// The changes that move, turn and resize what is there.

export const jointsOn = (design: Design, { name }: Body): Joint[] =>
  design.joint.filter(({ from, to }) => from === name || to === name);

/** Moves some links and all that they hold, through any further joints, as one piece. */
function assemblyMoved(design: Design, start: Link[], by: Vec): Change[] {
  const links = new Set(start);
  const bodies = new Set<Body>();
  for (const link of links) {
    for (const body of sides.flatMap((side) => bodyCalled(design, link[side]) ?? [])) {
      bodies.add(body);
      for (const joint of jointsOn(design, body)) links.add(joint);
    }
  }
  const shift = (thing: Thing, key: string, point: string | number[] | null): Change[] =>
    Array.isArray(point) ? [set(thing, key, written(design, add(vec(point), by)))] : [];
  return [
    ...[...bodies].flatMap((body) => shift(body, "position", body.position)),
    ...[...links].flatMap((link) => [
      ...sides.flatMap((side) => shift(link, side, link[side])),
      ...(isJoint(link) ? shift(link, "at", link.at) : []),
    ]),
  ];
}

export interface Swing {
  bob: Body;
  pivot: Vec;
  /** From straight down, anticlockwise. */
  angle: number;
}

const angleBelow = (pivot: Vec, at: Vec): number => bearing(turned(subtract(at, pivot), Math.PI / 2));

/** How a thing hangs, if it is a body that one rod or rope ties to a fixed point. */
export function swingOf(design: Design, bob: Thing): Swing | null {
  if (!isBody(bob) || design.dimensions === 1) return null;
  const [tie, another] = jointsOn(design, bob).filter((joint) => fixedSideOf(joint));
  const side = tie && fixedSideOf(tie);
  if (!side || another || isFastening(tie)) return null;
  const pivot = endOf(design, tie, side);
  return { bob, pivot, angle: tidy(angleBelow(pivot, vec(bob.position)), 10) };
}

export function bodyPlaced(design: Design, body: Body, at: Vec, reach: number): Change[] {
  const pins = jointsOn(design, body).filter((joint) => isFastening(joint) && fixedSideOf(joint));
  if (pins.length > 0) return assemblyMoved(design, pins, subtract(at, vec(body.position)));
  return [{ place: body.name, at: vec(written(design, at)), reach }];
}

export function swung(design: Design, { bob, pivot }: Swing, angle: number): Change[] {
  const radius = length(subtract(vec(bob.position), pivot));
  return bodyPlaced(design, bob, add(pivot, polar(radius, angle - Math.PI / 2)), 0);
}

/** The point of a thing that is kept on the grid as it moves. */
export function anchorOf(design: Design, thing: Thing): Vec {
  if (isBody(thing)) return vec(thing.position);
  if (isWall(thing)) return vec(thing.points?.[0] ?? thing.center ?? thing.point);
  return isFastening(thing) ? placeOfFastening(design, thing) : endOf(design, thing, "from");
}

export function moved(design: Design, thing: Thing, by: Vec, grid: Grid): Change[] {
  const from = anchorOf(design, thing);
  const to = snapped(add(from, by), grid);
  // What is moved along one axis keeps its place on the other, even off the grid.
  for (const axis of [0, 1] as const) if (by[axis] === 0) to[axis] = from[axis];
  const shift = subtract(to, from);
  if (isWall(thing)) {
    if (thing.points) return redrawn(design, thing, (point) => add(point, shift));
    const riders = ridersOf(design, thing).flatMap((body) => setDown(body, add(vec(body.position), shift)));
    return [set(thing, thing.center ? "center" : "point", written(design, to)), ...riders];
  }
  if (!isBody(thing)) return isFastening(thing) ? repinned(design, thing, to) : assemblyMoved(design, [thing], shift);
  const swing = grid.reach > 0 && swingOf(design, thing);
  if (!swing) return bodyPlaced(design, thing, to, grid.reach);
  return swung(design, swing, snappedAngle(angleBelow(swing.pivot, add(from, by)), grid));
}

/** For an arrow key, whose one step must be enough to swing a pendulum, or to lift a body off the ground. */
export function nudged(design: Design, thing: Thing, by: Vec, grid: Grid): Change[] {
  const swing = swingOf(design, thing);
  if (swing) return swung(design, swing, snappedAngle(swing.angle + 5 * degree * Math.sign(by[0]), grid));
  const slides = isBody(thing) && !!thing.support && by[1] === 0;
  return moved(design, thing, by, { ...grid, reach: slides ? 2 * length(by) : 0 });
}

export function turnedBy(design: Design, thing: Thing, angle: number): Change[] {
  if (isWall(thing) && thing.points) return wallTurned(design, thing, anchorOf(design, thing), angle);
  return isBody(thing) && isOutline(design, thing) ? bodyTurned(thing, (thing.angle ?? 0) + angle) : [];
}

export const bodyTurned = ({ name, position }: Body, angle: number): Change[] => [
  { place: name, at: vec(position), angle, reach: 0 },
];

/** What lay on a wall goes on lying there. */
const setDown = (body: Body, at = vec(body.position), angle?: number): Change[] => [
  { place: body.name, at, angle, reach: body.support ? 4 * body.diameter : 0 },
];

export const resized = (body: Body, diameter: number): Change[] => [set(body, "diameter", diameter), ...setDown(body)];

/** A rectangle that shares its shape with others is first given its own. */
export function boxResized(design: Design, body: Body, size: number[]): Change[] {
  const isShared = [...design.body, ...design.fill].filter(({ shape }) => shape === body.shape).length > 1;
  const name = numbered("box", design.shape);
  const changes = isShared
    ? [{ add: "shape", keys: { name, size } }, set(body, "shape", name)]
    : [set(`shape.${body.shape}`, "size", size)];
  return [...changes, set(body, "diameter", null), ...setDown(body)];
}

const ridersOf = (design: Design, wall: Wall): Body[] => design.body.filter(({ support }) => support === wall.name);

export const edgesOf = (points: Vec[]): [Vec, Vec][] => points.slice(1).map((to, edge) => [points[edge] ?? to, to]);

export const pointsOf = ({ points }: Wall): Vec[] => (points ?? []).map(vec);

export const isClosed = ({ points }: Wall): boolean => !!points && String(points[0]) === String(points.at(-1));

/** Gives each of a wall's points a new place. Arcs keep their shape, and what lies on an edge keeps its place on it. */
export function redrawn(design: Design, wall: Wall, placeOf: (point: Vec, index: number) => Vec): Change[] {
  const points = pointsOf(wall).map(placeOf);
  const edges = edgesOf(pointsOf(wall)).map(([from, to], edge) => {
    const start = points[edge] ?? from;
    const [before, after] = [subtract(to, from), subtract(points[edge + 1] ?? to, start)];
    return { from, to, start, turn: bearing(after) - bearing(before), growth: length(after) / length(before) || 1 };
  });
  const riders = ridersOf(design, wall).flatMap((body) => {
    const at = vec(body.position);
    const { from, start, turn, growth } = edges.reduce((one, other) =>
      distanceToSegment(at, one.from, one.to) <= distanceToSegment(at, other.from, other.to) ? one : other,
    );
    const angle = isOutline(design, body) ? (body.angle ?? 0) + turn : undefined;
    return setDown(body, add(start, scale(growth, turned(subtract(at, from), turn))), angle);
  });
  const radii = wall.radii?.map((radius, edge) => tidy(radius * (edges[edge]?.growth ?? 1)));
  return [...withPoints(design, wall, points), ...(radii ? [set(wall, "radii", radii)] : []), ...riders];
}

export const withPoints = (design: Design, wall: Wall, points: Vec[]): Change[] => [
  set(
    wall,
    "points",
    points.map((point) => written(design, point)),
  ),
];

/** The ends of a closed line move together. A point that is put on its neighbour is taken out. */
export function pointMoved(design: Design, wall: Wall, index: number, to: Vec): Change[] {
  const points = pointsOf(wall);
  const isOnNeighbour = [points[index - 1], points[index + 1]].some((point) => String(point) === String(to));
  if (isOnNeighbour && !wall.radii && points.length > 2)
    return withPoints(
      design,
      wall,
      points.filter((_, other) => other !== index),
    );
  const isEnd = (at: number): boolean => isClosed(wall) && at % (points.length - 1) === 0;
  return redrawn(design, wall, (point, other) => (other === index || (isEnd(index) && isEnd(other)) ? to : point));
}

/** Turns a wall about a point, and makes it so many times as large. */
export const wallTurned = (design: Design, wall: Wall, about: Vec, angle: number, growth = 1): Change[] =>
  redrawn(design, wall, (point) => add(about, scale(growth, turned(subtract(point, about), angle))));

export const bent = (design: Design, wall: Wall, radii: number[]): Change[] => [
  set(wall, "radii", radii),
  ...ridersOf(design, wall).flatMap((body) => setDown(body)),
];

const unfastened = (design: Design, link: Link, side: Side): Change[] =>
  link[`${side}_point`].some(Boolean) ? [set(link, `${side}_point`, written(design, zero))] : [];

/** Moves a pin or a weld over the bodies that it holds. A bead is moved by its body. */
export function repinned(design: Design, joint: Joint, at: Vec): Change[] {
  const body = bodyCalled(design, joint.to);
  if (joint.kind === "bead" && body) return bodyPlaced(design, body, at, 0);
  const fixed = fixedSideOf(joint);
  if (!fixed && design.dimensions === 1) return [];
  return [
    set(joint, "at", null),
    set(joint, fixed ?? "at", written(design, at)),
    ...sides.flatMap((side) => unfastened(design, joint, side)),
  ];
}

/** Takes an end to a fixed point, or to a place on a body. A rod or a rope becomes as long as that makes it. */
export function refastened(design: Design, link: Link, side: Side, at: Vec, body?: Body): Change[] {
  const isArm = body && design.dimensions > 1;
  const arm = isArm ? turned(subtract(at, vec(body.position)), -(body.angle ?? 0)) : zero;
  return [
    set(link, side, body?.name ?? written(design, at)),
    set(link, `${side}_point`, written(design, arm)),
    ...(isJoint(link) ? [set(link, "length", null)] : []),
  ];
}

export const launched = (design: Design, body: Body, speed: number, direction: number): Change[] => [
  set(body, "velocity", written(design, polar(speed, direction))),
];
