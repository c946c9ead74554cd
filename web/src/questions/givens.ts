import { figure } from "../format";
import type { Lab } from "../lab";
import { classDial, isMotion } from "../panels/dial";
import type { Question, Setting } from "../protocol";
import { translated } from "../words";
import type { Givens } from "./quiz";

// The values that a student is told.

const hole = /\{([^{} ,]+)\}/g;

const holesIn = ({ ask }: Question): string[] => [...ask.matchAll(hole)].map(([, path = ""]) => path);

/** One spelling for each value: on a track, a vector is its x. */
export const distinct = (paths: string[], dimensions: number): string[] => [
  ...new Set(paths.map((path) => (dimensions === 1 ? path.replace(/\.x$/, "") : path))),
];

/** As a school book has it, such as "0.5 kg" or "30°". */
export function shown(path: string, value: number, digits = 6): string {
  const { factor, unit } = classDial(path, value);
  return `${figure(value * factor, digits)}${unit === "°" || !unit ? "" : "\u00a0"}${unit}`;
}

/** All that may have to be shown, as the scene now starts or as it would for a student. */
export async function givensOf(lab: Lab, { questions, ranges }: Setting, student?: number): Promise<Givens> {
  const unranged = await lab.ask("unrangedGivens", {});
  const paths = [...ranges.map(({ path }) => path), ...unranged, ...questions.flatMap(holesIn)];
  const values = await lab.ask("givens", { paths, student });
  return Object.fromEntries(paths.flatMap((path) => (values[path] === undefined ? [] : [[path, values[path]]])));
}

/** What is asked for must not be among the givens, unless it is a motion at a later time. */
function hiddenBy({ hide, time, answer }: Question): string[] {
  const asked = answer.replace(/\.speed$/, ".velocity");
  return [...(hide ?? []), ...(time === 0 || !isMotion(asked) ? [asked] : [])];
}

/** The givens that no question's text tells, less those that `open` questions hide. */
export function listedPaths({ questions, dimensions }: Setting, open: Question[], givens: Givens): string[] {
  const leftOut = distinct([...questions.flatMap(holesIn), ...open.flatMap(hiddenBy)], dimensions);
  return Object.keys(givens).filter((path) => !leftOut.some((other) => `${path}.`.startsWith(`${other}.`)));
}

export const textOf = ({ ask }: Question, givens: Givens): string =>
  translated(ask).replace(hole, (whole, path: string) =>
    Object.hasOwn(givens, path) ? shown(path, givens[path] ?? NaN) : whole,
  );
