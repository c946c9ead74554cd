// Slopes, areas and peaks of a curve whose x and y both follow the time.

import type { Estimate, Signal } from "./signal";

export const minus = (a: Estimate, b: Estimate): Estimate => ({ value: a.value - b.value, error: a.error + b.error });

export function over(a: Estimate, b: Estimate): Estimate {
  if (Math.abs(b.value) <= b.error) return { value: NaN, error: 0 };
  const value = a.value / b.value;
  return { value, error: (a.error + Math.abs(value) * b.error) / Math.abs(b.value) };
}

export const changeOf = (signal: Signal, from: number, to: number): Estimate => minus(signal.at(to), signal.at(from));

/** Each row from which the curve runs between these times, with the part of its interval that does. */
export function* stretches(signal: Signal, from: number, to: number): Generator<[row: number, number, number]> {
  for (let row = Math.max(signal.rowAt(from), 0); signal.time(row) < to && row + 1 < signal.times.length; row++) {
    yield [row, Math.max(signal.time(row), from), Math.min(signal.time(row + 1), to)];
  }
}

/** Gauss and Legendre's three places in an interval, and their weights. */
const gauss = [
  [0.5 - Math.sqrt(0.15), 5 / 18],
  [0.5, 8 / 18],
  [0.5 + Math.sqrt(0.15), 5 / 18],
] as const;

/** ∫ y dx. A jump is crossed in a straight line, as it is drawn. NaN if a value is missing. */
export function areaUnder(x: Signal, y: Signal, from: number, to: number): Estimate {
  let [value, error] = [0, 0];
  for (const [row, start, end] of stretches(y, from, to)) {
    if (y.jumpsAfter(row)) {
      value += ((y.value(row) + y.value(row + 1)) / 2) * (x.value(row + 1) - x.value(row));
      continue;
    }
    const [across, up] = [x.piece(row), y.piece(row)];
    for (const [place, weight] of gauss) {
      const time = start + place * (end - start);
      const [[height], [, pace]] = [up.at(time), across.at(time)];
      value += weight * (end - start) * height * pace;
      error += weight * (end - start) * (up.errors[0] * Math.abs(pace) + Math.abs(height) * across.errors[1]);
    }
  }
  return { value, error };
}

export interface Peak {
  height: Estimate;
  time: Estimate;
}

/** Where a curve turns within the interval after a row, if it does, by bisection on its slope. */
function turnAfter(y: Signal, row: number, [start, end]: [number, number]): Estimate | null {
  const piece = y.piece(row);
  const slopeAt = (time: number): number => piece.at(time)[1];
  const bend = Math.abs(slopeAt(end) - slopeAt(start)) / (end - start);
  if (!(slopeAt(start) * slopeAt(end) < 0)) return null;
  for (let halving = 0; halving < 40; halving++) {
    const middle = (start + end) / 2;
    if (slopeAt(middle) * slopeAt(start) > 0) start = middle;
    else end = middle;
  }
  return { value: start, error: piece.errors[1] / bend };
}

/** A row that stands out from both of its neighbours may have a higher point beside it. */
function heightOf(y: Signal, row: number): Estimate {
  const value = y.value(row);
  const standsOut = (value - y.value(row - 1)) * (value - y.value(row + 1)) > 0;
  const sides = standsOut ? [row - 1, row].filter((side) => !y.jumpsAfter(side)) : [];
  return { value, error: Math.max(0, ...sides.map((side) => y.piece(side).errors[0])) };
}

/** In order of time, each place where the curve may be at its furthest from 0. */
function candidatesFor(y: Signal, from: number, to: number): Peak[] {
  const exactly = (value: number): Estimate => ({ value, error: 0 });
  const found: Peak[] = [{ height: y.at(from), time: exactly(from) }];
  for (const [row, start, end] of stretches(y, from, to)) {
    const turn = y.jumpsAfter(row) ? null : turnAfter(y, row, [start, end]);
    if (turn) found.push({ height: y.at(turn.value), time: turn });
    found.push({ height: end === y.time(row + 1) ? heightOf(y, row + 1) : y.at(end), time: exactly(end) });
  }
  return found.filter(({ height }) => !Number.isNaN(height.value));
}

/** The value that is furthest from 0, with its sign. Of several that cannot be told apart, the first. */
export function peakOf(y: Signal, from: number, to: number): Peak | undefined {
  const candidates = candidatesFor(y, from, to);
  const sizes = candidates.map(({ height }) => Math.abs(height.value));
  const surely = candidates.reduce((most, { height }) => Math.max(most, Math.abs(height.value) - height.error), 0);
  const rounding = 1e-9 * surely;
  let first = candidates.findIndex(({ height }) => Math.abs(height.value) + height.error >= surely - rounding);
  while ((sizes[first + 1] ?? 0) > (sizes[first] ?? 0) + rounding) first++;
  return candidates[first];
}
