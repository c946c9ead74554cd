// Which measured column goes with which of the run's.

import { unitOf } from "../format";
import { fieldsOf, isNumber } from "../views/untrusted";
import { dimensionOf } from "../words";
import { factorBetween } from "./conversion";
import type { Column } from "./table";

export interface Pair {
  /** Places in the table: of the values, and of their times. */
  column: number;
  clock: number;
  path: string;
  /** The instrument's axis points the other way. */
  isReversed: boolean;
  /** Added to each value, for an instrument with another zero. */
  shift: number;
}

export interface Pairing {
  pairs: Pair[];
  /** Added to each time. */
  offset: number;
}

export const mostPairs = 6;

/** Without the name of its run or track. */
const stemOf = ({ name }: Column): string => name.replace(/^.*: ?/, "");

export const isClock = (column: Column): boolean =>
  factorBetween(column.unit, "s") !== null || /^(t|time|tiempo|zeit|temps)\b/i.test(stemOf(column));

/** Each of Logger Pro's runs has its own times, to the left of its values. */
export function clockFor(columns: Column[], column: number): number {
  const before = columns.findLastIndex((other, index) => index < column && isClock(other));
  return before >= 0 ? before : Math.max(columns.findIndex(isClock), 0);
}

/** A heading, the unit that also tells that quantity, and the paths that it may stand for. */
const meanings: [heading: RegExp, unit: string, path: RegExp][] = [
  [/^(y\b|y[- ]?pos|height|altura|höhe)/i, "", /\.position\.y$/],
  [/^(v_?y|y[- ]?vel)/i, "", /\.velocity\.y$/],
  [/^p_?y/i, "", /\.momentum\.y$/],
  [/^(v_?x|x[- ]?vel)/i, "", /\.velocity\.x$/],
  [/^(x\d?\b|pos|dist|weg|ort)/i, "m", /\.position\.x$/],
  [/^(speed|rapidez)/i, "", /\.speed$/],
  [/^(v\d?\b|vel|geschw)/i, "m/s", /\.(speed|velocity\.x)$/],
  [/^(p_?x?\b|momentum|impuls)/i, "kg m/s", /\.momentum\.x$/],
  [/^(f\b|force|fuerza|kraft)/i, "N", /\.(normal_force|tension|force(\.[xyz])?)$/],
  [/^(k\b|kin)/i, "J", /^energy\.kinetic$/],
];

function meaningOf(column: Column): RegExp | undefined {
  const byName = meanings.find(([heading]) => heading.test(stemOf(column)));
  return (byName ?? meanings.find(([, unit]) => unit && factorBetween(column.unit, unit) !== null))?.[2];
}

/** A column that is not yet used, with the path that it most likely measures. Those that are `graphed` come first. */
export function nextPair(
  columns: Column[],
  taken: Pair[],
  graphed: string[],
  paths: string[],
): Pair & { isLikely: boolean } {
  const free = [...columns.entries()].filter(
    ([index]) =>
      index !== clockFor(columns, index) &&
      !isClock(columns[index] as Column) &&
      !taken.some(({ column }) => column === index),
  );
  const open = [...graphed, ...paths].filter((path) => path !== "time" && !taken.some((pair) => pair.path === path));
  const matches = open.flatMap((path) =>
    free.filter(([, column]) => meaningOf(column)?.test(path)).map(([column]) => ({ column, path })),
  );
  const { column, path } = matches[0] ?? { column: free[0]?.[0] ?? 1, path: open[0] ?? "time" };
  return { column, clock: clockFor(columns, column), path, isReversed: false, shift: 0, isLikely: matches.length > 0 };
}

/** One pair, and more for as long as they are plainly what the graph shows. */
export function firstPairs(columns: Column[], graphed: string[], paths: string[]): Pair[] {
  const pairs: Pair[] = [];
  while (pairs.length < mostPairs) {
    const { isLikely, ...pair } = nextPair(columns, pairs, graphed, paths);
    const [first] = pairs;
    if (first && !(isLikely && graphed.includes(pair.path) && pair.clock === first.clock)) break;
    pairs.push(pair);
  }
  return pairs;
}

/** Into the scene's unit for `path`. Null where the column names a unit that cannot be turned into that. */
export function factorFor({ unit }: Column, path: string): number | null {
  const dimension = dimensionOf(path);
  // The engine's angles are radians even where a scene names no units.
  return unit ? factorBetween(unit, dimension === "angle" ? "rad" : unitOf(dimension)) : 1;
}

/** A pair's times, before the offset, and its values, in the scene's units. NaN where there is none. */
export function numbersOf(
  columns: Column[],
  { column, clock, path, isReversed, shift }: Pair,
): [times: number[], values: number[]] {
  const converted = (of: Column | undefined, path: string): number[] => {
    const factor = (of && factorFor(of, path)) ?? 1;
    return of?.values.map((value) => (value ?? NaN) * factor) ?? [];
  };
  return [
    converted(columns[clock], "time"),
    converted(columns[column], path).map((value) => (isReversed ? -value : value) + shift),
  ];
}

/** What is damaged is left out. */
export function readPairing(value: unknown, columns: Column[]): Pairing {
  const { pairs, offset } = fieldsOf(value);
  const isPlace = (index: unknown): index is number => isNumber(index) && index in columns;
  const read = (pair: unknown): Pair[] => {
    const { column, clock, path, isReversed, shift } = fieldsOf(pair);
    const isWhole = isPlace(column) && isPlace(clock) && typeof path === "string" && isNumber(shift);
    return isWhole ? [{ column, clock, path, isReversed: isReversed === true, shift }] : [];
  };
  return {
    pairs: Array.isArray(pairs) ? pairs.slice(0, mostPairs).flatMap(read) : [],
    offset: isNumber(offset) ? offset : 0,
  };
}
