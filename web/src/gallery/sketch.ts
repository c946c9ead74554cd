import { add, inner, length, lookOf, scale, subtract } from "../bodies";
import type { State } from "../lab";
import { cornersOf, reachOf } from "../outlines";
import type { Vec } from "../protocol";
import { bodyColour, theme } from "../theme";
import { arrow, dot, stroke, type Pen, type Point } from "../views/canvas";
import { extentOf } from "../views/extent";
import { drawSpring } from "../views/plane/scenery";
import type { Wall } from "../walls";

// A scene in a few bold strokes, without axes or words. One in 3D is seen from the front.

export const sketchSize = [480, 270] as const;
const [width, height] = sketchSize;
const margin = 24;
const mostArrows = 6;

interface Sheet {
  pen: Pen;
  place: (position: Vec) => Point;
  /** Pixels for each unit of length. */
  zoom: number;
}

/** The scene's axis that points up on the sheet. */
const upOf = ({ setting }: State): 1 | 2 => (setting.dimensions === 3 ? 2 : 1);

/** The corners of what is to be seen. A track, or a scene without walls, is cut to its bodies, which would be specks. */
function regionOf(state: State): [Vec, Vec] {
  const { bodies, setting, frame, joints } = state;
  const { sides, content } = extentOf({ ...state, setting: { ...setting, swings: [] } });
  for (const body of bodies.present) content.include(bodies.position(body), 2 * reachOf(state, body));
  for (const end of [...frame.springs.flat(), ...joints.pins]) content.include(end);
  const isCut = (setting.dimensions === 1 || state.walls.length === 0) && bodies.present.length > 0;
  const corner = (limits: Vec, held: Vec, otherwise: number): Vec =>
    limits.map((limit, axis) => [isCut ? NaN : limit, held[axis]].find(Number.isFinite) ?? otherwise) as Vec;
  return [corner(sides[0], content.low, -1), corner(sides[1], content.high, 1)];
}

function drawWall({ pen, place, zoom }: Sheet, wall: Wall, up: 1 | 2): void {
  const { form, radius, corners } = wall.shape;
  const [[x, y], [nx, ny]] = [place(wall.point), [wall.direction[0], -wall.direction[up]]];
  const isEndOn = Math.hypot(nx, ny) < 1e-9;
  pen.beginPath();
  const line = (out: number, [ax, ay]: Point): void => {
    pen.moveTo(x + out * ax + 1e4 * ay, y + out * ay - 1e4 * ax);
    pen.lineTo(x + out * ax - 1e4 * ay, y + out * ay + 1e4 * ax);
  };
  if (form === "facets") corners.forEach((at, index) => pen[index % 3 ? "lineTo" : "moveTo"](...place(wall.place(at))));
  else if (form === "plane" && !isEndOn) line(-2.5, [nx, ny]);
  else if (form === "tube" && isEndOn) pen.arc(x, y, radius * zoom + 2.5, 0, 2 * Math.PI);
  else if (form === "tube") for (const side of [-1, 1]) line(side * (radius * zoom + 2.5), [-ny, nx]);
  pen.strokeStyle = theme.wall;
  pen.lineWidth = form === "facets" && up === 2 ? 1 : 5;
  pen.stroke();
}

function drawBody({ pen, place, zoom }: Sheet, state: State, body: number): void {
  const { bodies, setting } = state;
  const position = bodies.position(body);
  const [[x, y], radius] = [place(position), Math.max(bodies.radius(body) * zoom, bodies.count > mostArrows ? 2.5 : 8)];
  const corners = cornersOf(state, body);
  pen.beginPath();
  if (corners.length > 0) for (const corner of corners) pen.lineTo(...place(add(position, corner)));
  else if (lookOf(setting, body)?.round) pen.arc(x, y, radius, 0, 2 * Math.PI);
  else pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 6);
  pen.closePath();
  pen.fillStyle = bodyColour(setting, body);
  pen.fill();
  pen.strokeStyle = theme.card;
  pen.lineWidth = Math.min(radius / 5, 1.5);
  pen.stroke();
}

/** Bodies on a track stand on it, whatever their sizes. */
function standing(sheet: Sheet, { setting, bodies }: State, body: number): Sheet {
  const lift = setting.dimensions === 1 ? bodies.radius(body) : 0;
  return { ...sheet, place: (position) => sheet.place(add(position, [0, lift, 0])) };
}

function drawVelocities(sheet: Sheet, state: State): void {
  const { bodies, setting } = state;
  const fastest = Math.max(...bodies.present.map((body) => length(bodies.velocity(body))));
  for (const body of bodies.present) {
    const [velocity, reach] = [bodies.velocity(body), reachOf(state, body) + 10 / sheet.zoom];
    if (inner(velocity, velocity) === 0) continue;
    const offset: Vec =
      setting.dimensions === 1 ? [0, reach + 8 / sheet.zoom, 0] : scale(reach / length(velocity), velocity);
    const foot = add(bodies.position(body), offset);
    const { place } = standing(sheet, state, body);
    arrow(sheet.pen, place(foot), place(add(foot, scale(64 / (fastest * sheet.zoom), velocity))), theme.ink, 4);
  }
}

function drawLinks(sheet: Sheet, state: State): void {
  const { frame, joints, bodies } = state;
  const { pen, place } = standing(sheet, state, bodies.present[0] ?? 0);
  for (const [from, to] of frame.springs) drawSpring(pen, place(from), place(to), 9);
  const ends = [...joints.rods, ...joints.ropes].map(place);
  for (let end = 0; end < ends.length; end += 2) stroke(pen, ends.slice(end, end + 2), theme.quiet, 3);
  for (const pin of joints.pins) dot(pen, place(pin), 4, theme.quiet);
}

export function sketch(canvas: HTMLCanvasElement, state: State): void {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const { bodies, setting, walls } = state;
  const [up, onTrack] = [upOf(state), setting.dimensions === 1];
  const [low, high] = regionOf(state);
  const [size, middle] = [subtract(high, low), scale(0.5, add(low, high))];
  const zoom = Math.min((width - 2 * margin) / size[0], (height - 2 * margin) / size[up]);
  const level = onTrack ? 0.7 * height : height / 2;
  const place = (at: Vec): Point => [width / 2 + (at[0] - middle[0]) * zoom, level - (at[up] - middle[up]) * zoom];
  const sheet = { pen, place, zoom };
  pen.lineJoin = pen.lineCap = "round";

  pen.save();
  const [[left, bottom], [right, top]] = [place(low), place(high)];
  pen.beginPath();
  if (onTrack) pen.rect(0, level - 110, width, 115);
  else pen.rect(left - 5, top - 5, right - left + 10, bottom - top + 10);
  pen.clip();
  pen.fillStyle = theme.wall;
  if (onTrack) pen.fillRect(0, level, width, 5);
  for (const wall of walls) drawWall(sheet, wall, up);
  pen.restore();

  drawLinks(sheet, state);
  const farFirst = [...bodies.present].sort((a, b) => (up === 2 ? bodies.position(b)[1] - bodies.position(a)[1] : 0));
  for (const body of farFirst) drawBody(standing(sheet, state, body), state, body);
  if (bodies.present.length <= mostArrows) drawVelocities(sheet, state);
}
