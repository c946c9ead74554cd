import type { Range } from "./canvas";
import { areNumbers, fieldsOf, isNumber } from "./untrusted";

/** How the user has set a graph. */
export interface GraphView {
  /** Null to fit the curves, or on a time axis to show the last ten seconds of play. */
  x: Range | null;
  y: Range | null;
  /** Whether a time axis slides along to keep the present in sight. */
  follows: boolean;
  /** The time at which `x` was set. Until the clock moves on, an axis that follows it stays where it was put. */
  setAt: number | null;
  /** Whether a time axis spans the whole run. */
  wholeRun: boolean;
  dots: boolean;
  /** The times that are measured at, in order: none, one for a slope, or two for an area. */
  cursors: number[];
}

export const usualView: GraphView = {
  x: null,
  y: null,
  follows: true,
  setAt: null,
  wholeRun: false,
  dots: false,
  cursors: [],
};

/** Whether its ends can be told apart, and ticks put between them. */
export const isUsable = ([low, high]: Range): boolean =>
  high - low > Math.max(1e-11 * Math.abs(high), 1e-100) && high - low < 1e100;

/** What is missing or makes no sense takes its usual value. */
export function readGraphView(value: unknown): GraphView {
  const { x, y, follows, setAt, wholeRun, dots, cursors } = fieldsOf(value);
  const range = (ends: unknown): Range | null =>
    areNumbers(ends, 2) && isUsable(ends as Range) ? (ends as Range) : null;
  return {
    x: range(x),
    y: range(y),
    follows: follows !== false,
    setAt: isNumber(setAt) ? setAt : null,
    wholeRun: wholeRun === true,
    dots: dots === true,
    cursors:
      areNumbers(cursors, 1) || areNumbers(cursors, 2)
        ? cursors.map((time) => Math.max(time, 0)).sort((a, b) => a - b)
        : [],
  };
}
