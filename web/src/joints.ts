import type { Frame, Vec } from "./protocol";

/** The joints of one frame, as lines and dots. Each two points of `rods`, `ropes` and `bonds` are the ends of one. */
export type Joints = Record<"rods" | "ropes" | "bonds" | "pins" | "welds", Vec[]>;

export function jointsIn(numbers: Float64Array, ends: Frame["ends"]): Joints {
  const points = (from: number, to: number): Vec[] =>
    Array.from({ length: (to - from) / 3 }, (_, point) => {
      const at = from + 3 * point;
      return [numbers[at] ?? 0, numbers[at + 1] ?? 0, numbers[at + 2] ?? 0];
    });
  return {
    rods: points(ends.ghost, ends.rods),
    ropes: points(ends.rods, ends.ropes),
    bonds: points(ends.ropes, ends.bonds),
    pins: points(ends.bonds, ends.pins),
    welds: points(ends.pins, ends.welds),
  };
}
