import { zero } from "../bodies";
import type { Vec } from "../protocol";
import { areNumbers, fieldsOf, isNumber } from "./untrusted";

/** Where the user has put the camera. It is relative to the framed region, so it holds when that grows. */
export interface Viewpoint {
  /** In radians: round the z axis, and above the horizon. Only 3D has them. */
  turn: number;
  tilt: number;
  /** At 1 the region just fills the picture. */
  zoom: number;
  /** From the region's middle to the picture's, in units of the region's size. */
  shift: Vec;
}

export const home: Viewpoint = { turn: -1.01, tilt: 0.41, zoom: 1, shift: zero };

/** The greatest zoom. */
export const closest = 100;

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** The nearest viewpoint from which the region can still be found. */
export function limited({ turn, tilt, zoom, shift }: Viewpoint): Viewpoint {
  return {
    turn: turn % (2 * Math.PI),
    tilt: clamp(tilt, -1.55, 1.55),
    zoom: clamp(zoom, 0.1, closest),
    shift: shift.map((along) => clamp(along, -5, 5)) as Vec,
  };
}

/** Null for what is no viewpoint. */
export function readViewpoint(value: unknown): Viewpoint | null {
  const { turn, tilt, zoom, shift } = fieldsOf(value);
  const isWhole = isNumber(turn) && isNumber(tilt) && isNumber(zoom) && areNumbers(shift, 3);
  return isWhole ? limited({ turn, tilt, zoom, shift: shift as Vec }) : null;
}
