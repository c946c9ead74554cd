// The area under a force is an impulse. But a hard hit takes no time, so no column of forces can hold its impulse.

import type { Recording } from "../../recording";
import { stretches } from "./calculus";
import { Signal } from "./signal";

export const isForce = (path: string): boolean => /\.(force\.[xyz]|normal_force|tension|torque)$/.test(path);

/** A wall's force and torque are means since the row before, over hits too. This is their exact running sum. */
export function impulseOnWall(recording: Recording, path: string): Signal | null {
  if (!path.startsWith("walls.") || !isForce(path)) return null;
  if (!path.endsWith(".torque")) return recording.signal(path.replace(/force(?=\.[xyz]$)/, "impulse"));
  const { times, values } = recording.signal(path);
  let sum = 0;
  const sums = times.map((time, row) => (row > 0 ? (sum += (values[row] ?? NaN) * (time - (times[row - 1] ?? 0))) : 0));
  return new Signal(times, sums, recording.instant);
}

/** Whether a value changes from this row to the next far faster than on either side, as when a rope comes taut. */
function leapsAfter(signal: Signal, row: number, noise: number): boolean {
  const change = (from: number): number => Math.abs(signal.value(from + 1) - signal.value(from));
  const rate = (from: number): number => change(from) / (signal.time(from + 1) - signal.time(from));
  if (!(change(row) > noise)) return false;
  const beside = [row - 1, row + 1].map((from) => (signal.jumpsAfter(from) ? NaN : rate(from)));
  const known = beside.filter((other) => !Number.isNaN(other));
  return signal.jumpsAfter(row) || (known.length > 0 && rate(row) > 10 * Math.max(...known));
}

/** The rows between two times that a hit or a jerk follows. `speed` is the scene's scale of speeds. */
export function hitsIn(recording: Recording, [from, to]: [number, number], speed: number): number[] {
  const velocities = recording.columns
    .filter((path) => /\.velocity\.[xyz]$/.test(path))
    .map((path) => recording.signal(path));
  return [...stretches(recording.time, from, to)]
    .map(([row]) => row)
    .filter((row) => velocities.some((velocity) => leapsAfter(velocity, row, 1e-5 * speed)));
}

/** The summed sizes of a body's changes of momentum in those of these hits whose two sides are known. Else null. */
export function impulseOfHits(recording: Recording, body: string, hits: number[]): number | null {
  if (!hits.every((row) => recording.time.jumpsAfter(row))) return null;
  const momenta = recording.columns
    .filter((path) => path.startsWith(`${body}.momentum.`))
    .map((path) => recording.signal(path));
  const sizes = hits.map((row) => Math.hypot(...momenta.map((of) => of.value(row + 1) - of.value(row))));
  return sizes.reduce((sum, size) => sum + size, 0);
}
