// How far measured points lie from a run.

import type { Signal } from "../views/measuring/signal";

export type Sample = [time: number, value: number];

export interface Misfit {
  /** How many points lie within the run. */
  count: number;
  /** The root of the mean square of measured less simulated. */
  rms: number;
  /** That mean square, as a share of the variance of those points. */
  unexplained: number;
}

/** `offset` is added to the measured times. */
export function misfitOf(samples: Sample[], run: Signal, offset = 0): Misfit {
  let [count, squares, mean, spread] = [0, 0, 0, 0];
  for (const [time, value] of samples) {
    const miss = value - run.at(time + offset).value;
    if (Number.isNaN(miss)) continue;
    squares += miss ** 2;
    const step = value - mean; // Welford's running variance
    mean += step / ++count;
    spread += step * (value - mean);
  }
  return { count, rms: Math.sqrt(squares / count), unexplained: squares / spread };
}

interface Trial {
  offset: number;
  count: number;
  cost: number;
}

const evenly = (from: number, to: number, steps: number): number[] =>
  Array.from({ length: steps + 1 }, (_, step) => from + ((to - from) * step) / steps);

const cheapest = (trials: Trial[]): Trial => trials.reduce((best, trial) => (trial.cost < best.cost ? trial : best));

/**
 * The offset of time that fits best, of those that leave at least half as many points within the run as any can. Of
 * fits that are about as good, as a period apart, it takes one with the most points, and then the least offset.
 */
export function bestOffset(pairs: { samples: Sample[]; run: Signal }[]): number | null {
  const mostPoints = 500;
  const few = pairs.map(({ samples, run }) => ({
    samples: samples.filter((_, index) => index % Math.ceil(samples.length / mostPoints) === 0),
    run,
  }));
  const attempt = (offset: number): Trial => {
    const misfits = few.map(({ samples, run }) => misfitOf(samples, run, offset));
    const costs = misfits.map(({ unexplained }) => unexplained).filter(Number.isFinite);
    const count = misfits.reduce((sum, misfit) => sum + misfit.count, 0);
    return { offset, count, cost: costs.length > 0 ? costs.reduce((a, b) => a + b) / costs.length : Infinity };
  };
  const times = few.flatMap(({ samples }) => samples.map(([time]) => time));
  const [low, high] = [-Math.max(...times), (pairs[0]?.run.times.at(-1) ?? 0) - Math.min(...times)];
  const steps = 1000;
  const grid = evenly(low, high, steps).map(attempt);
  const least = Math.max(Math.max(...grid.map(({ count }) => count)) / 2, 3);
  const isFair = ({ count, cost }: Trial): boolean => count >= least && Number.isFinite(cost);
  const refined = (trial: Trial): Trial => {
    for (let reach = (high - low) / steps; reach > 1e-7 * (high - low); reach /= 4) {
      trial = cheapest([
        trial,
        ...evenly(trial.offset - reach, trial.offset + reach, 8)
          .map(attempt)
          .filter(isFair),
      ]);
    }
    return trial;
  };
  const dips = grid
    .filter(isFair)
    .filter(({ cost }, index, fair) =>
      [fair[index - 1], fair[index + 1]].every((beside) => !beside || cost <= beside.cost),
    )
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 12)
    .map(refined);
  if (dips.length === 0) return null;
  const good = dips.filter(({ cost }) => cost <= 1.2 * cheapest(dips).cost + 1e-6);
  const most = Math.max(...good.map(({ count }) => count));
  const full = good.filter(({ count }) => count >= 0.95 * most);
  return full.reduce((best, trial) => (Math.abs(trial.offset) < Math.abs(best.offset) ? trial : best)).offset;
}
