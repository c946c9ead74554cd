import { quantity, roundUp, unitOf, withUnit, type Dimension } from "../format";
import type { State } from "../lab";
import { recordingOf, type KeptRun } from "../recording";
import { scaleOf } from "../scales";
import { seriesColour } from "../theme";
import { dimensionOf, labelOf, say } from "../words";
import type { Axes, Pen, Point, Range } from "./canvas";
import { Curves, drawRings, rangeOf } from "./curves";

/** A round time past `end`. An axis that grows in such steps is easier to read than one that creeps. */
export function roomFor(end: number, { speed }: State["setting"]): number {
  const step = roundUp(Math.max(end / 5, speed / 2));
  return step * Math.max(Math.ceil(end / step), 2);
}

/** What the present run is drawn together with. */
export interface Comparisons {
  readonly runs: KeptRun[];
  /** The measured points of one column against another. */
  pointsOf(x: string, y: string): Point[];
}

/** Of the present run, or of one that is kept if that is longer. */
export const endOf = ({ frame }: State, { runs }: Comparisons): number =>
  Math.max(frame.summary.time, ...runs.map(({ recording }) => recording.end));

/** For an axis that several curves share: "Force (N)", or failing that the unit alone. */
function kindOf(path: string): string {
  const dimension = dimensionOf(path);
  const kinds = new Map<Dimension, string>([
    ["length", say("Position")],
    ["velocity", path.endsWith(".speed") ? say("Speed") : say("Velocity")],
    ["momentum", say("Momentum")],
    ["force", say("Force")],
    ["energy", say("Energy")],
  ]);
  const kind = kinds.get(dimension);
  return kind ? withUnit(kind, dimension) : unitOf(dimension);
}

/** What one drawing of a graph has in it: the present run, the kept ones, and measured points. */
export class Plot {
  private readonly curves: Curves;
  private readonly kept: { curves: Curves; dashes: number[] }[];
  /** For each y. */
  private readonly measured: Point[][];

  /** `times` are those in sight, on a graph that follows the clock. */
  constructor(
    private readonly state: State,
    private readonly paths: { x: string; ys: string[] },
    private readonly comparisons: Comparisons,
    clearedAt: number,
    private readonly times?: Range,
  ) {
    const [from, to] = times ?? [-Infinity, Infinity];
    this.curves = new Curves(recordingOf(state), clearedAt, times);
    this.kept = comparisons.runs.map(({ recording, dashes }) => ({
      curves: new Curves(recording, -Infinity, times),
      dashes,
    }));
    this.measured = paths.ys.map((y) => comparisons.pointsOf(paths.x, y).filter(([at]) => from <= at && at <= to));
  }

  get titles(): [x: string, y: string] {
    const [{ x, ys }, { thinnedUntil }] = [this.paths, this.curves];
    const yTitle = ys.length === 1 ? labelOf(ys.join()) : [...new Set(ys.map(kindOf))].filter(Boolean).join(", ");
    if (!this.times || thinnedUntil === null) return [labelOf(x), yTitle];
    const holes = { title: labelOf(x), time: quantity(thinnedUntil, "time", 4) };
    return [say("{title}, thinned to dots before {time}", holes), yTitle];
  }

  fitX(): Range {
    const { state, paths } = this;
    if (paths.x !== "time" || !state.setting.isForClass) return this.fit([paths.x], 0);
    const end = this.measured.flat().reduce((end, [time]) => Math.max(end, time), endOf(state, this.comparisons));
    return [0, roomFor(end, state.setting)];
  }

  fitY(): Range {
    return this.fit(this.paths.ys, 1);
  }

  draw(pen: Pen, axes: Axes, asDots: boolean): void {
    const { x, ys } = this.paths;
    for (const { curves, dashes } of this.kept) {
      ys.forEach((y, series) => curves.drawFaintly(pen, axes, [x, y], seriesColour(series), dashes));
    }
    ys.forEach((y, series) => this.curves.draw(pen, axes, [x, y], seriesColour(series), asDots));
    this.measured.forEach((points, series) => drawRings(pen, axes, points, seriesColour(series)));
  }

  private fit(paths: string[], axis: 0 | 1): Range {
    const runs = [this.curves, ...this.kept.map(({ curves }) => curves)];
    return rangeOf([
      ...paths.flatMap((path) => runs.map((run) => ({ values: run.values(path), scale: scaleOf(path, this.state) }))),
      { values: this.measured.flat().map((point) => point[axis]), scale: 0 },
    ]);
  }
}
