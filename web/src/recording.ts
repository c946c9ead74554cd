import type { State } from "./lab";
import { Signal } from "./views/measuring/signal";

/** A run as columns of numbers, from its start to some moment. */
export class Recording {
  readonly time: Signal;
  private readonly signals = new Map<string, Signal>();

  /**
   * `read` gives a column's values, or nothing if there is no such column. The first `thinned` rows have lost their
   * neighbours, and rows at most `instant` apart are the two sides of a jump.
   */
  constructor(
    readonly columns: string[],
    private readonly read: (path: string) => Float64Array | undefined,
    readonly thinned: number,
    readonly instant: number,
  ) {
    const times = read("time") ?? new Float64Array(1);
    this.time = new Signal(times, times, instant);
    this.signals.set("time", this.time);
  }

  get length(): number {
    return this.time.times.length;
  }

  get end(): number {
    return this.time.time(this.length - 1);
  }

  /** The time from which no row is missing. */
  get wholeFrom(): number {
    return this.time.time(Math.min(this.thinned, this.length - 1));
  }

  /** All NaN for a column that this run does not have. */
  signal(path: string): Signal {
    const signal =
      this.signals.get(path) ??
      new Signal(this.time.times, this.read(path) ?? new Float64Array(this.length).fill(NaN), this.instant);
    this.signals.set(path, signal);
    return signal;
  }
}

/** An earlier run, which graphs draw faintly. */
export interface KeptRun {
  name: string;
  recording: Recording;
  dashes: number[];
}

const made = new WeakMap<State, Recording>();

/** The history up to the present, and then the present itself. It holds only until the next frame. */
export function recordingOf(state: State): Recording {
  const { history, frame, setting } = state;
  const until = history.rowsUntil(frame.summary.time);
  const endsOnARow = history.at(until - 1, 0) === frame.summary.time;
  const read = (path: string): Float64Array | undefined => {
    const column = history.columns.indexOf(path);
    if (column < 0) return undefined;
    const values = new Float64Array(endsOnARow ? until : until + 1);
    for (let row = 0; row < until; row++) values[row] = history.at(row, column);
    if (!endsOnARow) values[until] = frame.present[column] ?? NaN;
    return values;
  };
  const recording = made.get(state) ?? new Recording(history.columns, read, history.thinned, 1e-8 * setting.speed);
  made.set(state, recording);
  return recording;
}
