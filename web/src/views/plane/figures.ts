import { headingOf, inner, isFixed, length, lookOf, scale, subtract, type Bodies } from "../../bodies";
import type { State } from "../../lab";
import { cornersOf, distanceFrom, isShape, type Cast } from "../../outlines";
import type { Setting, Vec } from "../../protocol";
import { cssOf, markOn, theme } from "../../theme";
import { called } from "../../words";
import type { Camera } from "./camera";
import { drawCart, isCart } from "./carts";
import { dot, label, type Pen, type Point } from "../canvas";
import type { Colouring } from "../colouring";
import { drawCrowd } from "./crowd";
import { mostAnnotated } from "../framing";
import type { Labels } from "./labels";
import { drawShape, traceShape } from "./shapes";

const isRound = (setting: Setting, body: number): boolean => lookOf(setting, body)?.round ?? true;

const nameOf = (setting: Setting, body: number): string =>
  body < setting.listed ? called(setting.names[body] ?? "") : "";

/** How far under a body's centre its name goes, in pixels. */
function nameDrop(camera: Camera, { setting, bodies }: State, body: number, isCentreMarked: boolean): number {
  if (isCart(setting, body)) return (isCentreMarked ? 0.4 : 0.08) * bodies.radius(body) * camera.scale;
  return isCentreMarked ? -0.9 * camera.em : 0;
}

/** What a body has room for, clear of the mark of its spin: its name, or in a scene for a class the "A" of "cart A". */
function nameWithin(pen: Pen, camera: Camera, state: State, body: number, isCentreMarked: boolean): string {
  const { setting, bodies } = state;
  const depth =
    camera.scale * (isShape(setting, body) ? -distanceFrom(state, body, bodies.position(body)) : bodies.radius(body));
  let room = depth * (isShape(setting, body) ? 2 : setting.hasSpin ? 1.05 : 1.85);
  if (isCentreMarked && isCart(setting, body)) room = 0.55 * depth;
  else if (isCentreMarked && depth < 1.5 * camera.em) room = 0;
  const name = nameOf(setting, body);
  const mark = setting.isForClass ? (/\s(\d+|\p{Lu})$/u.exec(name)?.[1] ?? "") : "";
  return [name, mark].find((text) => pen.measureText(text).width < room) ?? "";
}

/** On a track every body stands on the floor. */
export function centreOf(camera: Camera, bodies: Bodies, body: number): Point {
  const [x, y] = camera.place(bodies.position(body));
  return [x, camera.onTrack ? y + (camera.halfHeight - bodies.radius(body)) * camera.scale : y];
}

function outline(pen: Pen, [x, y]: Point, radius: number, round: boolean): void {
  pen.beginPath();
  if (round) pen.arc(x, y, radius, 0, 2 * Math.PI);
  else pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 8);
}

/** Where a body is pressed flat: the direction of each thing that it overlaps, and how far it reaches that way. */
function flatsOf({ setting, bodies, walls }: State, body: number): [Vec, number][] {
  const [position, radius] = [bodies.position(body), bodies.radius(body)];
  const flats = walls
    .filter(({ shape }) => shape.form === "plane")
    .map(({ point, direction }): [Vec, number] => [scale(-1, direction), inner(subtract(position, point), direction)]);
  for (const other of bodies.count <= mostAnnotated ? bodies.present : []) {
    const apart = subtract(bodies.position(other), position);
    const distance = length(apart);
    if (distance > 0 && !isShape(setting, other))
      flats.push([[apart[0] / distance, apart[1] / distance, 0], (distance + radius - bodies.radius(other)) / 2]);
  }
  return flats.filter(([, reach]) => reach < radius * 0.999 && reach > 0);
}

function drawRound(pen: Pen, camera: Camera, state: State, body: number, rgb: number): void {
  const { setting, bodies } = state;
  const [x, y] = centreOf(camera, bodies, body);
  const radius = Math.max(bodies.radius(body) * camera.scale, 1.5);
  pen.save();
  for (const [[nx, ny], reach] of flatsOf(state, body)) {
    const [near, far] = [reach * camera.scale - 0.5, 2 * radius];
    pen.beginPath();
    for (const [out, side] of [
      [near, -far],
      [near, far],
      [-far, far],
      [-far, -far],
    ] as const) {
      pen.lineTo(x + out * nx + side * ny, y - out * ny + side * nx);
    }
    pen.clip();
  }
  outline(pen, [x, y], radius, isRound(setting, body));
  pen.fillStyle = cssOf(rgb);
  pen.fill();
  if (setting.hasSpin && !isFixed(setting, body)) {
    const [angle, arm] = [headingOf(setting, bodies, body), 0.7 * radius];
    dot(pen, [x + arm * Math.cos(angle), y - arm * Math.sin(angle)], 0.17 * radius, cssOf(markOn(rgb)));
  }
  pen.restore();
}

function drawOne(pen: Pen, camera: Camera, state: State, body: number, rgb: number, isCentreMarked: boolean): void {
  const { setting, bodies } = state;
  const [[x, y], radius] = [centreOf(camera, bodies, body), bodies.radius(body) * camera.scale];
  if (isCart(setting, body)) drawCart(pen, [x, y], radius, state, body, rgb);
  else (isShape(setting, body) ? drawShape : drawRound)(pen, camera, state, body, rgb);
  const ink = theme.series.includes(cssOf(rgb)) ? theme.card : cssOf(markOn(rgb));
  const name = nameWithin(pen, camera, state, body, isCentreMarked);
  if (name) label(pen, name, [x, y + nameDrop(camera, state, body, isCentreMarked)], "center", ink);
}

/** Half the width and the height of the upright box round a body, in pixels. */
function halfSizeOf(camera: Camera, cast: Cast, body: number): Point {
  const corners = cornersOf(cast, body);
  const along = (axis: 0 | 1): number =>
    camera.scale *
    (corners.length > 0 ? Math.max(...corners.map((at) => Math.abs(at[axis]))) : cast.bodies.radius(body));
  return [along(0), along(1)];
}

/** A name too long for its block goes under the track, on the first of three lines that has room. */
function drawNamesUnder(pen: Pen, camera: Camera, state: State, areCentresMarked: boolean): void {
  const { setting, bodies } = state;
  const left = bodies.present.filter(
    (body) => nameOf(setting, body) && !nameWithin(pen, camera, state, body, areCentresMarked),
  );
  const lineEnds = [-Infinity, -Infinity, -Infinity];
  for (const body of left.sort((a, b) => bodies.position(a)[0] - bodies.position(b)[0])) {
    const [x] = camera.place(bodies.position(body));
    const half = pen.measureText(nameOf(setting, body)).width / 2 + 2;
    const line = lineEnds.findIndex((end) => end < x - half);
    if (line < 0) continue;
    lineEnds[line] = x + half;
    label(pen, nameOf(setting, body), [x, camera.floor + (38 + 15 * line) * camera.weight], "center", theme.ink);
  }
}

/** Few bodies are drawn with their names and their squash; many are drawn quickly. */
export function drawBodies(
  pen: Pen,
  camera: Camera,
  state: State,
  colouring: Colouring,
  labels: Labels,
  areCentresMarked: boolean,
): void {
  const isCrowded = state.bodies.count > mostAnnotated;
  if (isCrowded && !camera.onTrack) drawCrowd(pen, camera, state, colouring);
  else
    for (const body of state.bodies.present) drawOne(pen, camera, state, body, colouring.rgbOf(body), areCentresMarked);
  if (camera.onTrack && !isCrowded) drawNamesUnder(pen, camera, state, areCentresMarked);
  for (const body of isCrowded ? [] : state.bodies.present)
    labels.avoid(centreOf(camera, state.bodies, body), halfSizeOf(camera, state, body));
}

export function drawOutline(pen: Pen, camera: Camera, cast: Cast, body: number): void {
  const { setting, bodies } = cast;
  if (isShape(setting, body)) traceShape(pen, camera, cast, body);
  else outline(pen, centreOf(camera, bodies, body), bodies.radius(body) * camera.scale, isRound(setting, body));
  pen.stroke();
}

/** Marks the body that the arrow keys move. */
export function drawChosen(pen: Pen, camera: Camera, cast: Cast, body: number): void {
  const { setting, bodies } = cast;
  if (isShape(setting, body)) traceShape(pen, camera, cast, body);
  else outline(pen, centreOf(camera, bodies, body), bodies.radius(body) * camera.scale + 4, isRound(setting, body));
  pen.strokeStyle = theme.ink;
  pen.lineWidth = isShape(setting, body) ? 4 : 1.5;
  pen.stroke();
}
