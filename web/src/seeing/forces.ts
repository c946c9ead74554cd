import { inner, length } from "../bodies";
import type { State } from "../lab";
import { seriesColour, theme } from "../theme";
import { arrow, type Pen, type Point } from "../views/canvas";
import { say } from "../words";
import type { BodyForce, ForceKind } from "./protocol";
import { cleanedVector } from "./wording";

/** Each kind's name, and its place among the theme's colours. */
const kinds: Record<ForceKind, [name: string, colour: number]> = {
  weight: [say("Weight"), 3],
  normal: [say("Normal force"), 2],
  friction: [say("Friction force"), 4],
  spring: [say("Spring force"), 5],
  tension: [say("Tension"), 5],
  joint: [say("Joint force"), 0],
  drag: [say("Drag"), 4],
  applied: [say("Applied force"), 1],
  attraction: [say("Attraction"), 3],
};

export const nameOfForce = (kind: ForceKind): string => kinds[kind][0];
export const colourOfForce = (kind: ForceKind): string => seriesColour(kinds[kind][1]);

export const largestOf = (forces: BodyForce[]): number => Math.max(0, ...forces.map(({ force }) => length(force)));

/** Those on a body, less what is only rounding. */
export function forcesOn({ frame }: State, body: number): BodyForce[] {
  const all = (frame.forces ?? []).filter((one) => one.body === body);
  const largest = largestOf(all);
  return all
    .map((one) => ({ ...one, force: cleanedVector(one.force, largest) }))
    .filter(({ force }) => length(force) > 0);
}

/** The foot and the tip of each arrow from a centre. Arrows that would hide each other stand side by side. */
export function arrowsFrom(
  [x, y]: Point,
  forces: BodyForce[],
  pixelsPerForce: number,
  width: number,
): [Point, Point][] {
  return forces.map((one) => {
    const size = length(one.force);
    const alike = forces.filter(({ force }) => inner(force, one.force) > 0.995 * length(force) * size);
    const aside = (3 * width * (alike.indexOf(one) - (alike.length - 1) / 2)) / size;
    const foot: Point = [x + aside * one.force[1], y + aside * one.force[0]];
    return [foot, [foot[0] + pixelsPerForce * one.force[0], foot[1] - pixelsPerForce * one.force[1]]];
  });
}

/** With a rim, to be seen over a body of any colour. */
export function drawForce(pen: Pen, [foot, tip]: [Point, Point], colour: string, width: number): void {
  arrow(pen, foot, tip, theme.card, width);
  [pen.strokeStyle, pen.lineWidth] = [theme.card, 2];
  if (Math.hypot(tip[0] - foot[0], tip[1] - foot[1]) >= 1) pen.stroke(); // round the head
  arrow(pen, foot, tip, theme.card, width + 2);
  arrow(pen, foot, tip, colour, width);
}
