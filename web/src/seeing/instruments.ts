import { add, cross, inner, length, scale, subtract } from "../bodies";
import type { Setting, Vec } from "../protocol";

// What is laid on the picture to measure with, as plain data in the scene's coordinates.

export type InstrumentKind = "ruler" | "protractor" | "gate";

export interface Instrument {
  kind: InstrumentKind;
  /** The two ends of a ruler or a beam; a protractor's vertex, and then the ends of its arms. */
  points: Vec[];
}

/** As many as the engine takes. */
export const mostGates = 8;

const kinds = { ruler: [2, 1], protractor: [3, 1], gate: [2, mostGates] } as const;

/** A new one about a point, of about a size. On a track a beam is one point. */
export function instrumentAt(kind: InstrumentKind, centre: Vec, size: number, onTrack: boolean): Instrument {
  const at = (across: number, up: number): Vec => add(centre, scale(size, [across, up, 0]));
  const points = {
    ruler: [at(-0.5, 0), at(0.5, 0)],
    protractor: [centre, at(0.6, 0), at(0.4, 0.4)],
    gate: onTrack ? [at(0, 0), at(0, 0)] : [at(0, -0.2), at(0, 0.2)],
  };
  return { kind, points: points[kind] };
}

/** From one end to the other. */
export const spanOf = ({ points: [from, to] }: Instrument): Vec => (from && to ? subtract(to, from) : [0, 0, 0]);

/** Anticlockwise from a protractor's first arm to its second, from −π to π. */
export function angleOf({ points: [vertex, first, second] }: Instrument): number {
  if (!vertex || !first || !second) return 0;
  const [a, b] = [subtract(first, vertex), subtract(second, vertex)];
  return Math.atan2(cross(a, b)[2], inner(a, b));
}

/** To whole multiples of a round `step`, with no stray digits. */
export const rounded = (point: Vec, step: number): Vec =>
  point.map((value) => Number((Math.round(value / step) * step).toPrecision(12))) as Vec;

/** The nearest of some `marks` that is within `reach`, or else a round place. */
export function snapped(point: Vec, marks: Vec[], reach: number, step: number): Vec {
  let [best, nearest] = [rounded(point, step), reach];
  for (const mark of marks) {
    const distance = length(subtract(mark, point));
    if (distance < nearest) [best, nearest] = [mark, distance];
  }
  return best;
}

export const gatesOf = ({ photogates }: Setting): Instrument[] =>
  photogates.slice(0, mostGates).map((ends) => ({ kind: "gate", points: [...ends] }));

/** For a link: each one's initial and coordinates, such as `r0_1_2_1*g1_0_1_0`. */
export const written = (instruments: Instrument[]): string =>
  instruments
    .map(
      ({ kind, points }) =>
        kind.charAt(0) +
        points
          .flatMap(([x, y]) => [x, y])
          .map((value) => Number(value.toPrecision(10)))
          .join("_"),
    )
    .join("*");

/** Leaves out whatever is damaged, or one too many. */
export function read(text: string): Instrument[] {
  const instruments: Instrument[] = [];
  for (const part of text.split("*").slice(0, 100)) {
    const kind = (Object.keys(kinds) as InstrumentKind[]).find((name) => name.charAt(0) === part.charAt(0));
    if (!kind) continue;
    const [count, most] = kinds[kind];
    const numbers = part.slice(1).split("_").map(parseFloat);
    if (numbers.length !== 2 * count || !numbers.every((number) => Math.abs(number) < 1e100)) continue;
    if (instruments.filter((other) => other.kind === kind).length === most) continue;
    const points = Array.from({ length: count }, (_, at): Vec => [numbers[2 * at] ?? 0, numbers[2 * at + 1] ?? 0, 0]);
    instruments.push({ kind, points });
  }
  return instruments;
}
