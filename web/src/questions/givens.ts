import { figure } from "../format";
import type { State } from "../lab";
import { classDial } from "../panels/dial";
import type { Question } from "../protocol";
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

const variedIn = ({ setting, frame }: State): string[] =>
  [...setting.ranges, ...frame.controls].map(({ path }) => path);

/** All that may have to be shown. */
export const givenPaths = (state: State): string[] => [
  ...variedIn(state),
  ...distinct(variedIn(state), state.setting.dimensions),
  ...state.setting.questions.flatMap(holesIn),
];

/** What is asked about the start must not be among the givens. */
function hiddenBy({ hide, time, answer }: Question): string[] {
  return [...(hide ?? []), ...(time === 0 ? [answer.replace(/\.speed$/, ".velocity")] : [])];
}

/** The values of ranges and sliders that no question's text tells, less those that `open` questions hide. */
export function listedPaths(state: State, open: Question[]): string[] {
  const { questions, dimensions } = state.setting;
  const leftOut = distinct([...questions.flatMap(holesIn), ...open.flatMap(hiddenBy)], dimensions);
  const isLeftOut = (path: string): boolean => leftOut.some((other) => `${path}.`.startsWith(`${other}.`));
  return distinct(variedIn(state), dimensions).filter((path) => !isLeftOut(path));
}

export const textOf = ({ ask }: Question, givens: Givens): string =>
  translated(ask).replace(hole, (whole, path: string) =>
    Object.hasOwn(givens, path) ? shown(path, givens[path] ?? NaN) : whole,
  );
