import { length, subtract } from "../../bodies";
import { unitOf } from "../../format";
import type { State } from "../../lab";
import { distanceFrom, isShape } from "../../outlines";
import type { Setting, Vec } from "../../protocol";
import { theme } from "../../theme";
import type { Camera } from "./camera";
import { dot, label, stroke, ticksAcross, ticksFor, type Pen, type Point } from "../canvas";
import { mostAnnotated } from "../framing";
import { drawSink, drawWalls, thickness } from "./walls2d";

/** Two points of the canvas, in the observer's coordinates. */
function cornersOf(camera: Camera, ...corners: [Point, Point]): [Vec, Vec] {
  return corners.map((corner) => subtract(camera.positionAt(corner), camera.framing.origin)) as [Vec, Vec];
}

/** The last of them carries the unit. */
const withLengthUnit = (ticks: [number, string][]): [number, string][] =>
  ticks.map(([value, text], index) => [
    value,
    index < ticks.length - 1 ? text : `${text} ${unitOf("length")}`.trimEnd(),
  ]);

/** Centred, unless it would run off the canvas. */
function labelAcross(pen: Pen, camera: Camera, text: string, across: number, edge: number): void {
  label(pen, text, [Math.min(across, camera.width - pen.measureText(text).width / 2), edge + 20 * camera.weight]);
}

function drawTrack(pen: Pen, camera: Camera, { setting, walls }: State): void {
  const [first, last] = cornersOf(camera, [0, 0], [camera.width, 0]);
  const [from, to] = [Math.max(camera.framing.low[0], first[0]), Math.min(camera.framing.high[0], last[0])];
  const [[left], [right]] = [camera.seen([from, 0, 0]), camera.seen([to, 0, 0])];
  const { floor, weight } = camera;
  stroke(
    pen,
    [
      [left, floor + weight],
      [right, floor + weight],
    ],
    theme.wall,
    2 * weight,
  );
  for (const [value, text] of withLengthUnit(ticksAcross(from, to, (right - left) / weight))) {
    const [across] = camera.seen([value, 0, 0]);
    stroke(
      pen,
      [
        [across, floor + 1],
        [across, floor + 8 * weight],
      ],
      theme.wall,
    );
    labelAcross(pen, camera, text, across, floor);
  }
  const tall = Math.min(Math.max(3.6 * camera.halfHeight * camera.scale, 60), floor - 4);
  for (const sink of setting.sinks) drawSink(pen, camera, sink, [floor, floor - tall]);
  pen.fillStyle = theme.wall;
  for (const { point, direction } of walls)
    pen.fillRect(camera.place(point)[0], floor + 2 - tall, -12 * direction[0], tall);
}

function drawPlane(pen: Pen, camera: Camera, { setting, walls }: State): void {
  const { low, high } = camera.framing;
  // Where the box has no side in sight, the grid runs a hair past the margins, so that rounding costs it no line.
  const [west = 0, east = 0, north = 0, south = 0] = camera.margins.map((margin) => margin - 0.1);
  const [first, last] = cornersOf(camera, [west, camera.height - south], [camera.width - east, north]);
  const from = low.map((side, axis) =>
    Math.max(first[axis] ?? 0, setting.min[axis] === null ? -Infinity : side),
  ) as Vec;
  const to = high.map((side, axis) => Math.min(last[axis] ?? 0, setting.max[axis] === null ? Infinity : side)) as Vec;
  const [[left, bottom], [right, top]] = [camera.seen(from), camera.seen(to)];
  for (const [value, text] of withLengthUnit(ticksAcross(from[0], to[0], (right - left) / camera.weight))) {
    const [across] = camera.seen([value, 0, 0]);
    stroke(
      pen,
      [
        [across, top],
        [across, bottom],
      ],
      theme.grid,
    );
    labelAcross(pen, camera, text, across, bottom);
  }
  for (const [value, text] of withLengthUnit(ticksFor(from[1], to[1], (bottom - top) / (60 * camera.weight)))) {
    const [, down] = camera.seen([0, value, 0]);
    stroke(
      pen,
      [
        [left, down],
        [right, down],
      ],
      theme.grid,
    );
    label(pen, text, [Math.max(left - 12, pen.measureText(text).width), down], "right");
  }

  pen.save();
  pen.beginPath();
  pen.rect(left - thickness, top - thickness, right - left + 2 * thickness, bottom - top + 2 * thickness);
  pen.clip();
  for (const sink of setting.sinks) drawSink(pen, camera, sink);
  drawWalls(pen, camera, walls);
  pen.restore();
}

/** The axes, the sinks, the walls, the springs' mounts, and a dashed line for each periodic side. */
export function drawScenery(pen: Pen, camera: Camera, state: State): void {
  const { setting } = state;
  if (camera.onTrack) drawTrack(pen, camera, state);
  else drawPlane(pen, camera, state);
  if (state.bodies.count <= mostAnnotated) drawMounts(pen, camera, state);

  const reach = camera.onTrack ? 2 * camera.halfHeight : 0;
  const [left, bottom] = camera.place([
    setting.min[0] ?? -1e30,
    camera.onTrack ? -reach / 2 : (setting.min[1] ?? -1e30),
    0,
  ]);
  const [right, top] = camera.place([setting.max[0] ?? 1e30, camera.onTrack ? reach : (setting.max[1] ?? 1e30), 0]);
  const within = (value: number): number => Math.min(Math.max(value, -10), 1e4);
  pen.setLineDash([5, 6]);
  for (const x of setting.period[0] > 0 ? [left, right] : [])
    stroke(
      pen,
      [
        [x, within(top)],
        [x, within(bottom)],
      ],
      theme.wall,
      1.5,
    );
  for (const y of setting.period[1] > 0 ? [top, bottom] : [])
    stroke(
      pen,
      [
        [within(left), y],
        [within(right), y],
      ],
      theme.wall,
      1.5,
    );
  pen.setLineDash([]);
  if (setting.shearOffset !== 0) drawSlides(pen, camera, setting);
}

/** In a sheared box, a stub above and one below show where the sides of the periodic images have slid to. */
function drawSlides(pen: Pen, camera: Camera, { min, max, period: [width], shearOffset }: Setting): void {
  for (const [side, way] of [
    [max[1], 1],
    [min[1], -1],
  ] as const) {
    const slide = way * shearOffset - width * Math.floor((way * shearOffset) / width);
    const [x, y] = camera.place([(min[0] ?? 0) + slide, side ?? 0, 0]);
    stroke(
      pen,
      [
        [x, y],
        [x, y - 12 * way * camera.weight],
      ],
      theme.accent,
      3,
    );
  }
}

function isOnABody(state: State, point: Vec): boolean {
  const { setting, bodies } = state;
  return bodies.present.some((body) => {
    const radius = bodies.radius(body);
    const gap = isShape(setting, body)
      ? distanceFrom(state, body, point)
      : length(subtract(point, bodies.position(body))) - radius;
    return gap < 0.1 * radius;
  });
}

/** What holds each spring's fixed end: a plate across the spring, or on a track a post. */
function drawMounts(pen: Pen, camera: Camera, state: State): void {
  const [half, thick] = [16 * camera.weight, 5 * camera.weight];
  pen.fillStyle = theme.wall;
  for (const [end, other] of state.frame.springs.flatMap(([a, b]) => [[a, b] as const, [b, a] as const])) {
    if (isOnABody(state, end)) continue;
    const [[x, y], [towardsX, towardsY]] = [camera.place(end), camera.place(other)];
    const reach = camera.onTrack ? camera.floor - y : half;
    pen.save();
    pen.translate(x, y);
    pen.rotate(Math.atan2(towardsY - y, towardsX - x));
    pen.fillRect(-thick, -reach, thick, 2 * reach);
    pen.restore();
  }
}

/** A helix seen from the side, with a straight lead at each end. */
export function drawSpring(pen: Pen, from: Point, to: Point, width: number, weight = 1): void {
  const span = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const [x, y] = [(to[0] - from[0]) / span, (to[1] - from[1]) / span];
  const coils = 10.5;
  const points: Point[] = [from];
  for (let step = 0; step <= 16 * coils; step++) {
    const angle = (step * Math.PI) / 8;
    const loop = Math.min(0.3 * width, 0.03 * span);
    const along = 0.12 * span + ((0.76 * span - 2 * loop) * step) / (16 * coils) + loop * (1 - Math.cos(angle));
    const across = width * Math.sin(angle);
    points.push([from[0] + along * x - across * y, from[1] + along * y + across * x]);
  }
  stroke(pen, [...points, to], theme.quiet, Math.max(Math.min(2 * weight, span / 40), 1));
  dot(pen, from, 3, theme.quiet);
  dot(pen, to, 3, theme.quiet);
}

/** The quartered circle that marks a centre of mass. */
export function drawCentre(pen: Pen, [x, y]: Point): void {
  dot(pen, [x, y], 9, theme.ink);
  pen.fillStyle = theme.card;
  for (const start of [0, Math.PI]) {
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 7.5, start, start + Math.PI / 2);
    pen.fill();
  }
}
