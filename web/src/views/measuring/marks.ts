// What the cursors draw on a graph.

import { theme } from "../../theme";
import { dot, stroke, type Axes, type Pen, type Point } from "../canvas";
import { stretches } from "./calculus";
import type { Curve, Reading } from "./readings";

export function placeOn({ recording, x, y }: Curve, axes: Axes, time: number): Point {
  return axes.place(recording.signal(x).at(time).value, recording.signal(y).at(time).value);
}

/** An upright line at a time, with a tab to take it by. */
export function drawCursor(pen: Pen, axes: Axes, time: number, isActive: boolean): void {
  const [across] = axes.place(time, 0);
  const colour = isActive ? theme.accent : theme.ink;
  stroke(
    pen,
    [
      [across, axes.top],
      [across, axes.top + axes.height],
    ],
    colour,
    1.2,
  );
  stroke(
    pen,
    [
      [across, axes.top],
      [across, axes.top + 12],
    ],
    colour,
    11,
  );
}

function drawKnob(pen: Pen, at: Point, colour: string): void {
  dot(pen, at, 6, colour);
  dot(pen, at, 3.5, theme.card);
}

function drawTangent(pen: Pen, axes: Axes, [across, down]: Point, slope: number): void {
  const [run, rise] = [axes.width / (axes.x[1] - axes.x[0]), (-slope * axes.height) / (axes.y[1] - axes.y[0])];
  const reach = Math.max(axes.width / 6, 50) / Math.hypot(run, rise);
  const ends = [-reach, reach].map((along): Point => [across + along * run, down + along * rise]);
  stroke(pen, ends, theme.ink, 1.2);
}

function shade(pen: Pen, axes: Axes, curve: Curve, [from, to]: [number, number], colour: string): void {
  const [x, y] = [curve.recording.signal(curve.x), curve.recording.signal(curve.y)];
  const rows = [...stretches(y, from, to)].slice(1).map(([row]) => axes.place(x.value(row), y.value(row)));
  const outline = [placeOn(curve, axes, from), ...rows, placeOn(curve, axes, to)];
  const level = axes.place(0, 0)[1];
  pen.beginPath();
  pen.moveTo(outline[0]?.[0] ?? NaN, level);
  for (const point of outline) pen.lineTo(...point);
  pen.lineTo(outline.at(-1)?.[0] ?? NaN, level);
  [pen.fillStyle, pen.globalAlpha] = [colour, 0.2];
  pen.fill();
  pen.globalAlpha = 1;
}

export function drawReading(
  pen: Pen,
  axes: Axes,
  curve: Curve,
  times: number[],
  reading: Reading,
  colour: string,
): void {
  const [from = 0, to] = times;
  if (reading.facts.length === 0) return;
  if (to !== undefined) shade(pen, axes, curve, [from, Math.min(to, curve.recording.end)], colour);
  if (reading.slope !== undefined) drawTangent(pen, axes, placeOn(curve, axes, from), reading.slope);
  for (const time of times) drawKnob(pen, placeOn(curve, axes, time), colour);
  if (reading.peak === undefined) return;
  const [across, down] = placeOn(curve, axes, reading.peak);
  stroke(
    pen,
    [
      [across - 9, down],
      [across + 9, down],
    ],
    theme.ink,
    2,
  );
}
