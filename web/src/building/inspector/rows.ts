import type { Dimension } from "../../format";
import type { Change } from "../design";
import type { Plan } from "../making";

// The lines of the inspector, as data.

interface Labelled {
  label: string;
  /** It is folded away under More. */
  isMinor?: boolean;
}

export interface NumberRow extends Labelled {
  kind: "number";
  /** Null if it is left out. */
  value: number | null;
  /** An angle is in radians here, and shown in degrees. */
  dimension: Dimension;
  limit?: "positive" | "notNegative" | "share";
  /** Shown for a null. Only a row that has this may be emptied. */
  blank?: string;
  /** Of the slider that it may be given. */
  path?: string;
  /** What must be changed for there to be such a path. */
  provide?: Change[];
  change(value: number): Plan | Change[];
  clear?(): Change[];
}

export interface TextRow extends Labelled {
  kind: "text" | "sentence" | "colour";
  value: string;
  change(value: string): Plan | Change[];
}

export interface CheckRow extends Labelled {
  kind: "check";
  value: boolean;
  change(value: boolean): Change[];
}

export interface MenuRow extends Labelled {
  kind: "menu";
  value: string;
  options: [value: string, label: string][];
  change(value: string): Plan | Change[];
}

export type Row = NumberRow | TextRow | CheckRow | MenuRow;

/** The number at a path, which may have a slider. */
export function numberAt(
  path: string,
  label: string,
  value: number | null,
  details: Partial<NumberRow> = {},
): NumberRow {
  const change = (value: number): Change[] => [{ set: path, value }];
  const clear = (): Change[] => [{ set: path, value: null }];
  return { kind: "number", label, value, dimension: "number", path, change, clear, ...details };
}

/** A number that no one key holds. */
export const derived = (
  label: string,
  value: number,
  dimension: Dimension,
  change: NumberRow["change"],
  limit?: NumberRow["limit"],
): NumberRow => ({ kind: "number", label, value, dimension, change, limit });

export const checkAt = (path: string, label: string, value: boolean): CheckRow => ({
  kind: "check",
  label,
  value,
  change: (value) => [{ set: path, value }],
});

export const minor = (...rows: Row[]): Row[] => rows.map((row) => ({ ...row, isMinor: true }));
