import { roundUp } from "../format";
import { cssOf, theme } from "../theme";
import { label, type Pen, type Point } from "./canvas";

/** From blue through purple to amber. It grows lighter all the way, and both ends show on either theme. */
const stops = [0x3350b5, 0x7a4cc0, 0xc8469b, 0xf26b4e, 0xf7b626];

const ramp = Array.from({ length: 65 }, (_, step) => {
  const [from = 0, to = from] = stops.slice(step >> 4);
  const share = (step & 15) / 16;
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
});

export const rampGradient = `linear-gradient(to right, ${stops.map(cssOf).join()})`;

/** The colour so far along the ramp, as 0xRRGGBB. */
export const rampAt = (share: number): number => ramp[Math.round(Math.min(share, 1) * (ramp.length - 1))] ?? 0;

/** What a ramp in use stands for. */
export interface RampKey {
  name: string;
  top: string;
}

/** A legend, for a picture that leaves the page. */
export function drawRamp(pen: Pen, [left, middle]: Point, { name, top }: RampKey): void {
  const heading = `${name}  0`;
  const start = left + pen.measureText(heading).width + 8;
  const gradient = pen.createLinearGradient(start, 0, start + 160, 0);
  stops.forEach((rgb, index) => gradient.addColorStop(index / (stops.length - 1), cssOf(rgb)));
  pen.fillStyle = gradient;
  pen.fillRect(start, middle - 5, 160, 10);
  label(pen, heading, [left, middle], "left", theme.ink);
  label(pen, top, [start + 168, middle], "left", theme.ink);
}

/**
 * The top of a scale: a round number that holds still for as long as it can. In a crowd it ignores the highest few, and
 * follows the rest down, though not into the trembling of a pile at rest.
 */
export class SteadyScale {
  private value = 0;
  private highest = 0;

  get top(): number {
    return this.value || 1;
  }

  forget(): void {
    this.value = this.highest = 0;
  }

  /** Values up to `noise` are only rounding. */
  follow<Item>(items: Item[], measure: (item: Item) => number, isCrowded: boolean, noise = 0): void {
    const every = Math.ceil(items.length / 1000);
    const sample = items.filter((_, index) => index % every === 0);
    const values = Float64Array.from(sample, measure).sort();
    const high = values[Math.floor((values.length - 1) * (isCrowded ? 0.93 : 1))] ?? 0;
    if (high > Math.max(1.4 * this.value, noise)) this.value = roundUp(high / 1.2);
    else if (isCrowded && high < this.value / 3.5) this.value = roundUp(Math.max(high, this.highest / 20));
    this.highest = Math.max(this.highest, this.value);
  }
}
