import { readNumber, short } from "../../format";
import { say } from "../../words";
import type { Change } from "../design";
import type { Plan } from "../making";
import { Refused } from "../refusals";
import { degree } from "../snapping";
import type { NumberRow, Row } from "./rows";

// From a row's value to the text of its field, and back.

const inDegrees = ({ dimension }: NumberRow): boolean => dimension === "angle";

export function textOf(row: NumberRow): string {
  return row.value === null ? "" : short(inDegrees(row) ? row.value / degree : row.value, 5);
}

function numberIn(typed: string, row: NumberRow): number {
  const { label: name, limit } = row;
  const value = inDegrees(row) ? readNumber(typed.replace("°", "")) : readNumber(typed, row.dimension);
  if (value === null)
    throw new Refused(say("{name} must be a number, such as {example}.", { name, example: short(1.5) }));
  if (limit === "positive" && value <= 0) throw new Refused(say("{name} must be a number above 0.", { name }));
  if (limit === "notNegative" && value < 0) throw new Refused(say("{name} must be a number, 0 or more.", { name }));
  if (limit === "share" && (value < 0 || value > 1))
    throw new Refused(say("{name} must be a number from 0 to 1.", { name }));
  return inDegrees(row) ? value * degree : value;
}

/** What the user asks for by entering something in a row. */
export function planFor(row: Row, entry: string | boolean): Plan | Change[] {
  if (row.kind === "check") return row.change(entry === true);
  const typed = String(entry);
  if (row.kind !== "number") return row.change(typed);
  return row.blank && row.clear && !typed.trim() ? row.clear() : row.change(numberIn(typed, row));
}
