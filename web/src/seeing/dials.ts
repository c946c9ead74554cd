import { length } from "../bodies";
import { degrees, marked, quantity, roundUp, unitOf } from "../format";
import type { Frame } from "../protocol";
import { seriesColour, theme } from "../theme";
import { dot, label, stroke, type Pen, type Point } from "../views/canvas";
import type { Camera } from "../views/plane/camera";
import type { Labels } from "../views/plane/labels";
import { say } from "../words";
import { angleOf, spanOf, type Instrument } from "./instruments";
import { directionOf } from "./wording";

// How instruments look, and what they read.

const origin: Point = [0, 0];

/** The round step in which one moves: about a pixel for a ruler, and a few for the others. */
export const stepOf = ({ kind }: Instrument, camera: Camera): number =>
  roundUp((kind === "ruler" ? 0.5 : 2.5) / camera.scale);

/** Where each point is on the canvas. On a track a gate stands on the floor, and a ruler stays in sight. */
export function placesOf({ kind, points }: Instrument, camera: Camera): Point[] {
  const places = points.map((point) => camera.place(point));
  if (!camera.onTrack) return places;
  const tall = 2 * camera.halfHeight * camera.scale;
  if (kind === "gate") return places.map(([x], end) => [x, camera.floor - (1 - end) * tall]);
  return places.map(([x, y]) => [x, Math.min(Math.max(y, camera.em), camera.height - 1.2 * camera.em)]);
}

/** With the figures that a ruler's step gives it, and no more. */
function measured(size: number, step: number): string {
  const places = Math.ceil(-Math.log10(step) - 1e-9);
  if (places >= 0 && places <= 6 && size >= step)
    return `${marked(size.toFixed(places))} ${unitOf("length")}`.trimEnd();
  return quantity(size, "length", Math.min(Math.max(Math.floor(Math.log10(size)) + 1 + places, 1), 6));
}

/** A ruler's length, and in the plane its direction; or a protractor's angle. */
export function readingOf(instrument: Instrument, camera: Camera): string {
  if (instrument.kind === "protractor") return degrees(Math.abs(angleOf(instrument)));
  const span = spanOf(instrument);
  const size = measured(length(span), stepOf(instrument, camera));
  return camera.onTrack || length(span) === 0 ? size : say("{size} at {angle}", { size, angle: directionOf(span) });
}

/** A ruler's Δx and Δy, from its first end to its second. */
export function componentsOf(ruler: Instrument, camera: Camera): string[] {
  const step = stepOf(ruler, camera);
  const [x, y] = spanOf(ruler).map((along) =>
    Math.abs(along) < step / 2 ? quantity(0, "length") : (along < 0 ? "-" : "") + measured(Math.abs(along), step),
  );
  return [`Δx = ${x}`, `Δy = ${y}`];
}

function drawKnob(pen: Pen, camera: Camera, at: Point, colour: string): void {
  pen.beginPath();
  pen.arc(...at, 6.5 * camera.weight, 0, 2 * Math.PI);
  [pen.strokeStyle, pen.lineWidth] = [theme.card, 4.5 * camera.weight];
  pen.stroke();
  [pen.strokeStyle, pen.lineWidth] = [colour, 2 * camera.weight];
  pen.stroke();
}

export function drawRuler(pen: Pen, camera: Camera, labels: Labels, ruler: Instrument): void {
  const [from = origin, to = origin] = placesOf(ruler, camera);
  const [long, wide] = [Math.hypot(to[0] - from[0], to[1] - from[1]), 16 * camera.weight];
  const turn = Math.atan2(to[1] - from[1], to[0] - from[0]);
  pen.save();
  pen.translate(...from);
  pen.rotate(turn);
  [pen.globalAlpha, pen.fillStyle] = [0.3, seriesColour(5)];
  pen.fillRect(0, 0, long, wide);
  pen.globalAlpha = 1;
  const spacing = roundUp((5 * camera.weight) / camera.scale) * camera.scale;
  for (let tick = 0; tick * spacing <= Math.min(long + 0.01, 1e4); tick++) {
    const tall = tick % 10 === 0 ? 1 : tick % 5 === 0 ? 0.6 : 0.35;
    stroke(
      pen,
      [
        [tick * spacing, 0],
        [tick * spacing, tall * wide],
      ],
      theme.quiet,
    );
  }
  stroke(pen, [origin, [long, 0]], theme.ink, 1.5);
  pen.restore();

  pen.setLineDash([3, 5]);
  for (const end of camera.onTrack ? [from, to] : [])
    stroke(pen, [end, [end[0], camera.floor - camera.halfHeight * camera.scale]], theme.quiet);
  pen.setLineDash([]);
  for (const end of [from, to]) drawKnob(pen, camera, end, theme.ink);
  const way: Point = [-Math.sin(turn), Math.cos(turn)];
  const middle: Point = [(from[0] + to[0] + wide * way[0]) / 2, (from[1] + to[1] + wide * way[1]) / 2];
  labels.avoidLine(from, to);
  const slants = Math.abs(to[0] - from[0]) > 0.5 && Math.abs(to[1] - from[1]) > 0.5;
  labels.putBeside(
    [readingOf(ruler, camera), ...(slants ? componentsOf(ruler, camera) : [])],
    middle,
    way,
    wide / 2 + 2,
  );
}

export function drawProtractor(pen: Pen, camera: Camera, labels: Labels, protractor: Instrument): void {
  const [vertex = origin, ...ends] = placesOf(protractor, camera);
  const [x, y] = vertex;
  const [across, up] = spanOf(protractor);
  const [first, angle] = [Math.atan2(up, across), angleOf(protractor)];
  const radius = Math.min(70 * camera.weight, ...ends.map((end) => 0.8 * Math.hypot(end[0] - x, end[1] - y)));
  const at = (turn: number, share: number): Point => [
    x + share * radius * Math.cos(first + turn),
    y - share * radius * Math.sin(first + turn),
  ];
  const wedge = (sweep: number, alpha: number): void => {
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, radius, -first, -first - sweep, sweep > 0);
    [pen.globalAlpha, pen.fillStyle] = [alpha, theme.accent];
    pen.fill();
    pen.globalAlpha = 1;
  };
  const half = angle < 0 ? -Math.PI : Math.PI;
  wedge(half, 0.08);
  wedge(angle, 0.22);
  for (let tick = 0; tick <= 18; tick++)
    stroke(pen, [at((tick * half) / 18, tick % 3 === 0 ? 0.82 : 0.91), at((tick * half) / 18, 1)], theme.quiet);
  for (const end of ends) {
    stroke(pen, [vertex, end], theme.accent, 1.5 * camera.weight);
    labels.avoidLine(vertex, end);
  }
  for (const end of [vertex, ...ends]) drawKnob(pen, camera, end, theme.accent);
  const [tipX, tipY] = at(angle / 2, 1);
  labels.putBeside([readingOf(protractor, camera)], [tipX, tipY], [tipX - x, tipY - y], 2, theme.accent);
}

/** A beam between two heads, with its number, and for how long it was last blocked. */
export function drawGate(
  pen: Pen,
  camera: Camera,
  labels: Labels,
  gate: Instrument,
  index: number,
  frame: Frame,
): void {
  const [from = origin, to = origin] = placesOf(gate, camera);
  const own = frame.passages.filter((passage) => passage.gate === index);
  const isBlocked = own.some(({ left }) => left === undefined);
  pen.setLineDash(isBlocked ? [] : [2, 3 * camera.weight]);
  stroke(pen, [from, to], seriesColour(4), (isBlocked ? 2.5 : 1.5) * camera.weight);
  pen.setLineDash([]);
  const head = 8 * camera.weight;
  dot(pen, from, 0.55 * head, theme.ink);
  dot(pen, to, head, isBlocked ? seriesColour(4) : theme.ink);
  label(pen, String(index + 1), [to[0], to[1] + 0.5], "center", theme.card);
  labels.avoid(to, [head, head]);

  const latest = own.filter(({ left, isSpoilt }) => left !== undefined && !isSpoilt).at(-1);
  if (latest?.left === undefined) return;
  const reading = [`Δt = ${quantity(latest.left - latest.entered, "time", 4)}`];
  if (camera.onTrack) labels.putBeside(reading, to, [0, 1], 30 * camera.weight);
  else labels.putBeside(reading, to, [to[0] - from[0], to[1] - from[1]], head);
}
