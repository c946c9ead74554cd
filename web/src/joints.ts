import type { Frame, Vec } from "./protocol";

/** The joints of one frame, as lines and dots. Each two points of `rods` and of `ropes` are the ends of a line. */
export type Joints = Record<"rods" | "ropes" | "pins" | "welds", Vec[]>;

export function jointsIn(numbers: Float64Array, ends: Frame["ends"]): Joints {
  const points = (from: number, to: number): Vec[] =>
    Array.from({ length: (to - from) / 3 }, (_, point) => {
      const at = from + 3 * point;
      return [numbers[at] ?? 0, numbers[at + 1] ?? 0, numbers[at + 2] ?? 0];
    });
  return {
    rods: points(ends.ghost, ends.rods),
    ropes: points(ends.rods, ends.ropes),
    pins: points(ends.ropes, ends.pins),
    welds: points(ends.pins, ends.welds),
  };
}
