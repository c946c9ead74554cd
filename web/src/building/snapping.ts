import { add, inner, length, scale, subtract } from "../bodies";
import type { Vec } from "../protocol";
import { endOf, sides, tidy, vec, type Design } from "./design";

/** How a pointer's places are rounded. */
export interface Grid {
  /** Between its lines. */
  step: number;
  /** How far things draw a place to them. With snapping off it is 0. */
  reach: number;
}

export const degree = Math.PI / 180;

export const rounded = (value: number, step: number): number => tidy(Math.round(value / step) * step);

export const bearing = ([x, y]: Vec): number => Math.atan2(y, x);

export const polar = (size: number, angle: number): Vec => [size * Math.cos(angle), size * Math.sin(angle), 0];

export const snappedAngle = (angle: number, { reach }: Grid): number =>
  Math.round(angle / degree / (reach > 0 ? 5 : 1)) * (reach > 0 ? 5 : 1) * degree;

/** Never 0. */
export const snappedSize = (size: number, { step }: Grid): number => Math.max(rounded(size, step), step);

/** The places that draw others to them: centres, the points of walls, and fixed ends. */
export function landmarksOf(design: Design, except?: string): Vec[] {
  const others = <Named extends { name: string }>(things: Named[]): Named[] =>
    things.filter(({ name }) => name !== except);
  return [
    ...others(design.body).map(({ position }) => vec(position)),
    ...others(design.wall).flatMap(({ points }) => (points ?? []).map(vec)),
    ...others([...design.spring, ...design.joint]).flatMap((link) =>
      sides.filter((side) => typeof link[side] !== "string").map((side) => endOf(design, link, side)),
    ),
  ];
}

/** On a landmark that is near, or else on the grid. */
export function snapped(at: Vec, { step, reach }: Grid, landmarks: Vec[] = []): Vec {
  const near = landmarks.filter((landmark) => length(subtract(landmark, at)) < reach);
  const [nearest] = near.sort((a, b) => length(subtract(a, at)) - length(subtract(b, at)));
  return nearest ?? [rounded(at[0], step), rounded(at[1], step), 0];
}

export function distanceToSegment(at: Vec, from: Vec, to: Vec): number {
  const edge = subtract(to, from);
  const share = Math.min(Math.max(inner(subtract(at, from), edge) / inner(edge, edge) || 0, 0), 1);
  return length(subtract(at, add(from, scale(share, edge))));
}

/** The few points of a line drawn by hand that keep it within `tolerance`, by Douglas and Peucker's method. */
export function simplified(line: Vec[], tolerance: number): Vec[] {
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last || line.length < 3) return line;
  const distances = line.map((point) => distanceToSegment(point, first, last));
  const farthest = distances.indexOf(Math.max(...distances));
  if ((distances[farthest] ?? 0) <= tolerance) return [first, last];
  return [
    ...simplified(line.slice(0, farthest + 1), tolerance),
    ...simplified(line.slice(farthest), tolerance).slice(1),
  ];
}
