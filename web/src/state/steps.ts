import type { Snapshot } from "./snapshot";

export type Way = "past" | "future";

const mostSteps = 200;
/** Each step has its own text, which may be megabytes long. */
const mostCharacters = 1e8;

/** What Undo and Redo lead to, the nearest last. */
export class Steps {
  past: Snapshot[] = [];
  future: Snapshot[] = [];
  private open: string | null = null;

  /** Notes the state before a change. Changes of one `series` in a row, such as the moves of a drag, are one step. */
  record(before: Snapshot, series: string | null = null): void {
    const room = Math.min(mostSteps, Math.ceil(mostCharacters / before.work.run.text.length));
    if (series === null || series !== this.open) this.past = [...this.past, before].slice(-room);
    this.future = [];
    this.open = series;
  }

  /** Takes the nearest state from one side. */
  take(way: Way): Snapshot | undefined {
    this.open = null;
    return this[way].pop();
  }

  /** Notes the state that was left by going that way. */
  leave(way: Way, left: Snapshot): void {
    this[way === "past" ? "future" : "past"].push(left);
  }
}
