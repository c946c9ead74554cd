import { denoised } from "../format";
import type { Recording } from "../recording";
import { dot, padded, type Axes, type Pen, type Point, type Range } from "./canvas";

/** A range that holds these values, and does not blow up what is only the rounding of numbers as large as `scale`. */
export function rangeOf(sets: { values: Iterable<number>; scale: number }[]): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const { values, scale } of sets) {
    for (const raw of values) {
      const value = denoised(raw, scale);
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return padded(low, high);
}

/** Measured points. Where they are many they are small, so that the curve shows through. */
export function drawRings(pen: Pen, axes: Axes, points: Point[], colour: string): void {
  const radius = points.length < axes.width / 4 ? 3.5 : 1.5;
  [pen.strokeStyle, pen.lineWidth] = [colour, radius / 2.5];
  pen.beginPath();
  for (const point of points) {
    const [across, down] = axes.place(...point);
    pen.moveTo(across + radius, down);
    pen.arc(across, down, radius, 0, 2 * Math.PI);
  }
  pen.stroke();
}

/** The stretch of a run that a graph shows. */
export class Curves {
  private readonly first: number;
  private readonly last: number;

  /** Takes the rows after `clearedAt` that are within some times, and one more on each side. */
  constructor(
    private readonly recording: Recording,
    clearedAt: number,
    [from, to]: Range = [-Infinity, Infinity],
  ) {
    const { time, length } = recording;
    this.last = Math.min(time.rowAt(to) + 1, length - 1);
    this.first = Math.min(Math.max(time.rowAt(from), time.rowAt(clearedAt) + 1), this.last);
  }

  /** The time before which rows are missing, if any are. */
  get thinnedUntil(): number | null {
    return this.first < this.recording.thinned ? this.recording.wholeFrom : null;
  }

  values(path: string): Float64Array {
    return this.recording.signal(path).values.subarray(this.first, this.last + 1);
  }

  rows(paths: string[]): number[][] {
    const columns = paths.map((path) => this.values(path));
    return Array.from(this.values("time"), (_, row) => columns.map((values) => values[row] ?? NaN));
  }

  /** With a dot for the present. */
  draw(pen: Pen, axes: Axes, paths: [x: string, y: string], colour: string, asDots: boolean): void {
    this.trace(pen, axes, paths, colour, asDots);
    const [x = NaN, y = NaN] = paths.map((path) => this.recording.signal(path).values.at(-1));
    dot(pen, axes.place(x, y), 4.5, colour);
  }

  drawFaintly(pen: Pen, axes: Axes, paths: [x: string, y: string], colour: string, dashes: number[]): void {
    pen.save();
    pen.globalAlpha = 0.5;
    pen.setLineDash(dashes);
    this.trace(pen, axes, paths, colour, false);
    pen.restore();
  }

  /** A line breaks where a value is missing. Thinned rows are dots, since a line through them would cut corners. */
  private trace(pen: Pen, axes: Axes, paths: [x: string, y: string], colour: string, asDots: boolean): void {
    const [x, y] = [this.recording.signal(paths[0]), this.recording.signal(paths[1])];
    pen.strokeStyle = pen.fillStyle = colour;
    pen.lineWidth = 1.8 * axes.size ** 2;
    pen.beginPath();
    let isJoined = false;
    for (let row = this.first; row <= this.last; row++) {
      const [across, down] = axes.place(x.value(row), y.value(row));
      const isDot = asDots || row < this.recording.thinned;
      if (isDot) pen.fillRect(across - 1.2, down - 1.2, 2.4, 2.4);
      else if (isJoined) pen.lineTo(across, down);
      else pen.moveTo(across, down);
      isJoined = !isDot && !Number.isNaN(across + down);
    }
    pen.stroke();
  }
}
