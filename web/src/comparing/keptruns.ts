// An earlier run, as JSON that storage and an offline page can hold.

import { Recording } from "../recording";
import { fieldsOf, isNumber } from "../views/untrusted";

export interface StoredRun {
  number: number;
  /** The sliders' values at its start. */
  controls: { path: string; value: number }[];
  thinned: number;
  instant: number;
  /** Each as the base64 of its doubles. */
  columns: [path: string, values: string][];
}

/** Once a run has this many numbers, columns that no graph shows are left out. */
const room = 30_000;

function encoded(values: Float64Array): string {
  return btoa(Array.from(new Uint8Array(values.buffer), (byte) => String.fromCharCode(byte)).join(""));
}

function decoded(text: string): Float64Array {
  return new Float64Array(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
}

/** A copy that later frames do not change. */
export function frozen(recording: Recording): Recording {
  const columns = new Map(recording.columns.map((path) => [path, recording.signal(path).values]));
  return new Recording(recording.columns, (path) => columns.get(path), recording.thinned, recording.instant);
}

/** The velocities go with a force, since its hits are found in them; and a wall's impulse, which is its area. */
export function columnsToStore(recording: Recording, shown: string[]): StoredRun["columns"] {
  const needed = shown.some((path) => /force|tension|torque/.test(path))
    ? recording.columns.filter((path) => /\.(velocity|impulse)\.[xyz]$/.test(path))
    : [];
  const first = [...new Set(["time", ...shown, ...needed])];
  const all = [...new Set([...first, ...recording.columns])];
  const paths = all.length * recording.length <= room ? all : first;
  return paths.map((path) => [path, encoded(recording.signal(path).values)]);
}

/** Null for what is damaged. */
export function readRun(value: unknown): { stored: StoredRun; recording: Recording } | null {
  const stored = fieldsOf(value) as unknown as StoredRun;
  try {
    const { number, controls, thinned, instant } = stored;
    const columns = new Map(stored.columns.map(([path, text]) => [String(path), decoded(text)]));
    const length = columns.get("time")?.length;
    const isWhole =
      [number, thinned, instant].every(isNumber) &&
      controls.every(({ path, value }) => typeof path === "string" && isNumber(value)) &&
      [...columns.values()].every((values) => values.length === length);
    if (!isWhole || !length) return null;
    return { stored, recording: new Recording([...columns.keys()], (path) => columns.get(path), thinned, instant) };
  } catch {
    return null;
  }
}
