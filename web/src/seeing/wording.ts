import { length } from "../bodies";
import { degrees, figure, quantity, type Dimension } from "../format";
import type { Setting, Vec } from "../protocol";
import { called, say } from "../words";

/**
 * 0 for what is too small to matter beside `scale`: forces and soft contacts are solved to fewer digits than motion.
 * The rest is raised by a hair, so that 0.01875 is shown as 0.0188 whichever way its last digit errs.
 */
export const cleaned = (value: number, scale: number): number =>
  Math.abs(value) <= 1e-7 * scale ? 0 : value * (1 + 1e-12);

export const cleanedVector = (vector: Vec, scale: number): Vec => vector.map((part) => cleaned(part, scale)) as Vec;

/** Anticlockwise from the x axis, from above −180° to 180°. */
export const directionOf = ([x, y]: Vec): string => degrees(Math.atan2(y + 0, x)).replace(/^-180°$/, "180°");

/** On a track a signed number, and in the plane a size and a direction. The unit is left out if there is no `dimension`. */
export function polar(vector: Vec, dimensions: number, dimension?: Dimension): string {
  const amount = dimensions === 1 ? vector[0] : length(vector);
  const size = dimension ? quantity(amount, dimension) : figure(amount);
  return dimensions !== 2 || amount === 0 ? size : say("{size} at {angle}", { size, angle: directionOf(vector) });
}

export function bodyName({ names }: Setting, body: number): string {
  const name = names[body];
  return name ? called(name) : say("body {number}", { number: body + 1 });
}
