import { denoised, roundUp } from "../format";
import type { State } from "../lab";

// How far a slider goes, and the values at which it stops.

export interface Scale {
  low: number;
  high: number;
  logarithmic?: boolean;
}

const notches = 200;

/** How far a slider that starts at 0 should go: far enough to matter within a second, to the first body. */
function reachFromZero(path: string, state: State | null): number {
  const time = state?.setting.speed ?? 1;
  const [mass, radius] = [state?.bodies.mass(0) || 1, state?.bodies.radius(0) || 1];
  if (/\.(drag|damping)$/.test(path)) return (4 * mass) / time;
  if (path.endsWith(".stiffness")) return (40 * mass) / time ** 2;
  return (20 * radius) / time ** (path.includes(".gravity") ? 2 : path.includes(".velocity") ? 1 : 0);
}

/** A range that suits a value of this kind and size. */
export function scaleFor(path: string, value: number, state: State | null): Scale {
  if (path.endsWith("restitution")) return { low: 0, high: 1 };
  if (path.endsWith(".angle") && Math.abs(value) <= Math.PI) return { low: -Math.PI, high: Math.PI };
  if (path.endsWith("rolling_friction")) return { low: 0, high: value > 0.2 ? roundUp(value) : 0.2 };
  if (path.endsWith("friction")) return { low: 0, high: value > 1 ? roundUp(value) : 1 };
  if (/\.(mass|density)$|^contact\.stiffness$/.test(path))
    return { low: value / 100, high: value * 100, logarithmic: true };
  if (/\.(diameter|width|radius)$/.test(path)) return { low: value / 4, high: value * 4, logarithmic: true };
  // A spring may have no length, but a rod or a rope may not.
  if (state?.setting.columns.includes(`joints.${path.replace(/\.length$/, ".tension")}`))
    return { low: value / 4, high: value * 4, logarithmic: true };
  const high = roundUp(value !== 0 ? 3 * Math.abs(value) : reachFromZero(path, state));
  return { low: /\.(gravity|position|velocity|spin|angle|force|thrust|torque|rotate)\b/.test(path) ? -high : 0, high };
}

/** Whether a scale holds a value, and can tell it from 0. */
export function suits({ low, high, logarithmic }: Scale, value: number): boolean {
  const margin = 0.01 * Math.abs(value); // a slider's values are rounded
  const isVisible = logarithmic || value === 0 || Math.abs(value) + margin >= (high - low) / notches / 10;
  return value + margin >= low && value - margin <= high && isVisible;
}

/** How far the box and the curves reach along the axis of a position. */
function roomFor(path: string, { setting, walls }: State): Scale {
  const axis = Math.max(["x", "y", "z"].indexOf(path.slice(path.lastIndexOf(".") + 1)), 0);
  const corners = setting.dimensions === 2 ? walls.flatMap(({ shape }) => shape.corners) : [];
  const places = [setting.min, setting.max, ...corners].flatMap((point) => point[axis] ?? []);
  return {
    low: places.reduce((a, b) => Math.min(a, b), Infinity),
    high: places.reduce((a, b) => Math.max(a, b), -Infinity),
  };
}

/** The same for a class, which wants less range and an easier aim. */
export function classScaleFor(path: string, value: number, state: State | null): Scale {
  if (/\.(mass|density|stiffness)$/.test(path) && value > 0)
    return { low: value / 10, high: value * 10, logarithmic: true };
  if (/^world\.gravity\.[yz]$/.test(path) && value < 0) return { low: 3 * value, high: 0 };
  const room = state && /\.position\b/.test(path) ? roomFor(path, state) : null;
  return room && room.low < value && value < room.high ? room : scaleFor(path, value, state);
}

const series = (first: number, last: number, term: (index: number) => number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => Number(term(first + index).toPrecision(3)));

export const evenStops = ({ low, high, logarithmic }: Scale): number[] =>
  series(0, notches, (notch) =>
    logarithmic ? low * (high / low) ** (notch / notches) : denoised(low + ((high - low) * notch) / notches, high),
  );

const roundFigures = [1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9];

/** Values that are easy to work with by hand, and the scene's `own`, so that it can be found again. */
export function roundStops({ low, high, logarithmic }: Scale, own: number): number[] {
  const step = roundUp((high - low) / 100);
  const candidates = logarithmic
    ? roundFigures.flatMap((figure) =>
        series(Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)), (power) => figure * 10 ** power),
      )
    : series(Math.floor(low / step), Math.ceil(high / step), (index) => index * step);
  const slack = 1e-9 * (high - low);
  const stops = [...candidates.filter((stop) => Math.abs(stop - own) > slack), own];
  return stops.filter((stop) => stop >= low - slack && stop <= high + slack).sort((a, b) => a - b);
}

export function nearest(stops: number[], value: number): number {
  const distances = stops.map((stop) => Math.abs(stop - value));
  return distances.indexOf(Math.min(...distances));
}
