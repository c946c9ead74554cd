import type { Point } from "../views/canvas";
import { fieldsOf, isNumber } from "../views/untrusted";
import type { Sample } from "./misfit";
import { numbersOf, type Pair, type Pairing } from "./pairing";
import type { Column } from "./table";

/** A file of measured data. */
export interface DataFile {
  name: string;
  columns: Column[];
}

/** Null for what is damaged. */
export function readDataFile(value: unknown): DataFile | null {
  const { name, columns } = fieldsOf(value);
  const isColumn = (column: unknown): column is Column => {
    const { name, unit, values } = fieldsOf(column);
    const hasValues = Array.isArray(values) && values.every((value) => value === null || isNumber(value));
    return typeof name === "string" && typeof unit === "string" && hasValues;
  };
  return typeof name === "string" && Array.isArray(columns) && columns.every(isColumn) ? { name, columns } : null;
}

const zipped = (xs: number[], ys: number[]): Point[] =>
  xs.map((x, row): Point => [x, ys[row] ?? NaN]).filter(([x, y]) => !Number.isNaN(x + y));

/** A file's numbers as they are paired with the run's columns. Every frame draws them, so they are worked out once. */
export class Measurements {
  private readonly points = new Map<string, Point[]>();
  private readonly samples = new Map<Pair, Sample[]>();

  constructor(
    readonly file: DataFile,
    readonly pairing: Pairing,
  ) {}

  /** Before the offset of time. */
  samplesOf(pair: Pair): Sample[] {
    const samples = this.samples.get(pair) ?? zipped(...numbersOf(this.file.columns, pair));
    this.samples.set(pair, samples);
    return samples;
  }

  pointsOf(x: string, y: string): Point[] {
    const points =
      this.points.get(`${x} ${y}`) ??
      this.pairing.pairs.flatMap((pair) => (pair.path === y ? this.against(x, pair) : []));
    this.points.set(`${x} ${y}`, points);
    return points;
  }

  /** Another column can be the x axis only if it was measured at the same times. */
  private against(x: string, pair: Pair): Point[] {
    const { pairs, offset } = this.pairing;
    if (x === "time") return this.samplesOf(pair).map(([time, value]) => [time + offset, value]);
    const across = pairs.find(({ path, clock }) => path === x && clock === pair.clock);
    return across ? zipped(numbersOf(this.file.columns, across)[1], numbersOf(this.file.columns, pair)[1]) : [];
  }
}
