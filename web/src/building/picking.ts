import { add, inner, length, scale, subtract } from "../bodies";
import type { State } from "../lab";
import { distanceFrom } from "../outlines";
import type { Vec } from "../protocol";
import { roundUp } from "../format";
import type { Point } from "../views/canvas";
import type { Camera } from "../views/plane/camera";
import { centreOf } from "../views/plane/figures";
import type { Aim } from "../views/plane/layer";
import type { Wall as DrawnWall } from "../walls";
import { endOf, isFastening, placeOfFastening, type Design, type Link, type Side } from "./design";
import type { Mark } from "./making";
import { distanceToSegment, landmarksOf, snapped, type Grid } from "./snapping";

// What a pointer is on. Distances are in pixels.

/** How far from a line or a handle a mouse still hits it. A finger has more. */
export const margin = 8;

export const apart = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** With snapping off, places are rounded to what a pixel can tell. */
export const gridFor = ({ scale }: Camera, snaps: boolean): Grid =>
  snaps ? { step: roundUp(9 / scale), reach: 12 / scale } : { step: 10 ** Math.floor(-Math.log10(scale)), reach: 0 };

/** On a track only the place along it counts. */
export function positionAt(camera: Camera, at: Point): Vec {
  const [x, y] = camera.positionAt(at);
  return [x, camera.onTrack ? 0 : y, 0];
}

/** The straight pieces that a wall is drawn with, as far as they can be in sight. */
export function piecesOf({ shape, point, direction }: DrawnWall, camera: Camera): [Vec, Vec][] {
  if (shape.form === "facets")
    return shape.corners.flatMap((from, index) => (index % 3 === 0 ? [[from, shape.corners[index + 1] ?? from]] : []));
  if (shape.form === "tube") {
    const rim = (step: number): Vec => add(point, scale(shape.radius, [Math.cos(step / 10), Math.sin(step / 10), 0]));
    return Array.from({ length: 63 }, (_, step) => [rim(step), rim(step + 1)]);
  }
  const middle = camera.positionAt([camera.width / 2, camera.height / 2]);
  const foot = subtract(middle, scale(inner(subtract(middle, point), direction), direction));
  const half = scale(camera.onTrack ? 60 / camera.scale : camera.framing.size, [-direction[1], direction[0], 0]);
  return [[subtract(foot, half), add(foot, half)]];
}

/** Where the two ends of a link are drawn: on a track, level with the smallest body. A fastening's are the same. */
export function spanOf(design: Design, link: Link, { onTrack, halfHeight }: Camera): [Vec, Vec] {
  const level = onTrack ? Math.min(...design.body.map(({ diameter }) => diameter / 2)) - halfHeight : 0;
  const end = (side: Side): Vec =>
    add(isFastening(link) ? placeOfFastening(design, link) : endOf(design, link, side), [0, level, 0]);
  return [end("from"), end("to")];
}

function distanceToBody(camera: Camera, state: State, body: number, at: Point): number {
  if (!camera.onTrack) return distanceFrom(state, body, camera.positionAt(at)) * camera.scale;
  const [x, y] = centreOf(camera, state.bodies, body);
  return Math.max(Math.abs(at[0] - x), Math.abs(at[1] - y)) - state.bodies.radius(body) * camera.scale;
}

type Near = [name: string, distance: number];

const within = (limit: number, things: Near[]): string[] =>
  things
    .filter(([, distance]) => distance <= limit)
    .sort(([, a], [, b]) => a - b)
    .map(([name]) => name);

const bodiesNear = (design: Design, { camera, state, at }: Aim): Near[] =>
  design.body.map(({ name }, body) => [name, distanceToBody(camera, state, body, at)]);

function wallsNear({ camera, state, at }: Aim): Near[] {
  const position = camera.positionAt(at);
  const distanceTo = (wall: DrawnWall): number =>
    piecesOf(wall, camera).reduce((least, piece) => Math.min(least, distanceToSegment(position, ...piece)), Infinity);
  return state.walls
    .filter(({ pose }) => !pose.isSide)
    .map((wall) => [wall.shape.name, distanceTo(wall) * camera.scale]);
}

export const isInBody = (design: Design, aim: Aim): boolean => within(0, bodiesNear(design, aim)).length > 0;

/** A pin lies on top of its body, and a body on top of lines. */
export function thingAt(design: Design, aim: Aim): string | null {
  const position = aim.camera.positionAt(aim.at);
  const near = (links: Link[]): Near[] =>
    links.map((link) => [
      link.name,
      distanceToSegment(position, ...spanOf(design, link, aim.camera)) * aim.camera.scale,
    ]);
  const links = [...design.spring, ...design.joint];
  const bodies = bodiesNear(design, aim);
  const [first = null] = [
    ...within(margin, near(design.joint.filter(({ kind }) => kind === "pin" || kind === "weld"))),
    ...within(0, bodies),
    ...within(margin + aim.leeway, [...bodies, ...wallsNear(aim), ...near(links.filter((link) => !isFastening(link)))]),
  ];
  return first;
}

/** `except` names a thing whose own points are not snapped to. */
export function markAt(design: Design, aim: Aim, grid: Grid, except?: string): Mark {
  const at = snapped(positionAt(aim.camera, aim.at), grid, landmarksOf(design, except));
  const [wall] = within(2 * margin + aim.leeway, wallsNear(aim));
  return { at, bodies: within(aim.leeway, bodiesNear(design, aim)), wall };
}

export const isSamePlace = (a: Vec, b: Vec): boolean => length(subtract(a, b)) === 0;
