import type { State } from "../lab";

/** A scale for arrows. It grows at once, and shrinks once they have all been short for three seconds of play. */
export class Peak {
  value = 0;
  /** When an arrow was last long, and the longest since. */
  private longAt = -Infinity;
  private longest = 0;

  follow(size: number, { frame, setting }: State): void {
    const { time } = frame.summary;
    this.longest = Math.max(this.longest, size);
    const isShort = size < this.value / 3;
    if (isShort && Math.abs(time - this.longAt) < 3 * setting.speed) return;
    this.value = isShort ? this.longest : Math.max(this.value, size);
    [this.longAt, this.longest] = [time, 0];
  }

  /** After an edit there is no reason to wait. */
  loosen(): void {
    [this.longAt, this.longest] = [-Infinity, 0];
  }
}
