import { csv, denoised } from "../format";
import type { History } from "../history";
import type { State } from "../lab";
import { scalesOf } from "../scales";
import { dot, padded, type Axes, type Pen, type Range } from "./canvas";

/** How large values like a column's are in the scene. 0 for the rest, such as `energy.error`, which is read closely. */
function scaleOf(path: string, state: State): number {
  const { length, speed, momentum, energy } = scalesOf(state);
  const rowsInUnitTime = 120 / state.setting.speed;
  const kinds: [RegExp, number][] = [
    [/\.position\.[xyz]$/, length],
    [/\.(velocity\.[xyz]|speed)$/, speed],
    [/\.spin(\.[xyz])?$/, speed / state.bodies.radius(0)],
    [/\.angle$/, 1],
    [/^angular_momentum\./, momentum * length],
    [/(\.momentum|\.impulse|^momentum\.\w+)\.[xyz]$/, momentum],
    [/\.(force\.[xyz]|normal_force|tension)$/, momentum * rowsInUnitTime],
    [/^energy\.(?!error)\w+$/, energy],
  ];
  return kinds.find(([pattern]) => pattern.test(path))?.[1] ?? 0;
}

/** The stretch of the history that a graph shows. Its last row is the present, which the history does not hold. */
export class Curves {
  private readonly history: History;
  private readonly first: number;
  private readonly last: number;
  private readonly presentRow: number;

  /** Takes the rows after `clearedAt` that are within some times, and one more on each side. */
  constructor(
    private readonly state: State,
    clearedAt: number,
    [from, to]: Range = [-Infinity, Infinity],
  ) {
    const { history, frame } = state;
    this.history = history;
    this.presentRow = history.rowsUntil(frame.summary.time);
    this.last = Math.min(history.rowsUntil(to), this.presentRow);
    this.first = Math.min(Math.max(history.rowsUntil(from) - 1, history.rowsUntil(clearedAt)), this.last);
  }

  /** The time before which rows are missing, if any are. */
  get thinnedUntil(): number | null {
    return this.first < this.history.thinned ? this.at(Math.min(this.history.thinned, this.presentRow), 0) : null;
  }

  /** A range that holds these columns, and does not blow up their rounding errors. */
  rangeOf(paths: string[]): Range {
    let [low, high] = [Infinity, -Infinity];
    for (const path of paths) {
      const [column, scale] = [this.history.columns.indexOf(path), scaleOf(path, this.state)];
      for (let row = this.first; row <= this.last; row++) {
        const value = denoised(this.at(row, column), scale);
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    return padded(low, high);
  }

  /** A line breaks where a value is missing. Thinned rows are dots, since a line through them would cut corners. */
  draw(pen: Pen, axes: Axes, paths: [x: string, y: string], colour: string, asDots: boolean): void {
    const [x = 0, y = 0] = paths.map((path) => this.history.columns.indexOf(path));
    pen.strokeStyle = pen.fillStyle = colour;
    pen.lineWidth = 1.8;
    pen.beginPath();
    let isJoined = false;
    for (let row = this.first; row <= this.last; row++) {
      const [across, down] = axes.place(this.at(row, x), this.at(row, y));
      const isDot = asDots || row < this.history.thinned;
      if (isDot) pen.fillRect(across - 1.2, down - 1.2, 2.4, 2.4);
      else if (isJoined) pen.lineTo(across, down);
      else pen.moveTo(across, down);
      isJoined = !isDot && !Number.isNaN(across + down);
    }
    pen.stroke();
    dot(pen, axes.place(this.at(this.presentRow, x), this.at(this.presentRow, y)), 4.5, colour);
  }

  csv(paths: string[]): string {
    const columns = paths.map((path) => this.history.columns.indexOf(path));
    const endsOnARow = this.last > this.first && this.at(this.last - 1, 0) === this.at(this.last, 0);
    const rows = Array.from({ length: this.last - this.first + (endsOnARow ? 0 : 1) }, (_, row) =>
      columns.map((column) => this.at(this.first + row, column)),
    );
    return csv([paths, ...rows]);
  }

  private at(row: number, column: number): number {
    return row < this.presentRow ? this.history.at(row, column) : (this.state.frame.present[column] ?? NaN);
  }
}
