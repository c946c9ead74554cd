import { theme } from "../../theme";
import { label, type Pen, type Point } from "../canvas";
import type { Camera } from "./camera";

/** A rectangle on the canvas. */
interface Box {
  centre: Point;
  half: Point;
}

const sharedAlong = (a: Box, b: Box, axis: 0 | 1): number =>
  Math.max(Math.min(a.half[axis] + b.half[axis] - Math.abs(a.centre[axis] - b.centre[axis]), 2 * a.half[axis]), 0);

/** With a rim, to be read over lines and bodies of any colour. */
export function tag(pen: Pen, text: string, at: Point, colour = theme.ink): void {
  [pen.textAlign, pen.textBaseline, pen.strokeStyle, pen.lineWidth] = ["center", "middle", theme.card, 4];
  pen.strokeText(text, ...at);
  label(pen, text, at, "center", colour);
}

/** Centres for things of some widths in a row, as near as can be to the sorted `wanted`, from 0 to `room`. */
export function spread(wanted: number[], widths: number[], room: number): number[] {
  // Neighbours that overlap are pooled, and a pool stands at the mean of its members' wishes.
  const pools: { count: number; width: number; left: number }[] = [];
  wanted.forEach((centre, index) => {
    const width = widths[index] ?? 0;
    let pool = { count: 1, width, left: centre - width / 2 };
    for (let last = pools.at(-1); ; last = pools.at(-1)) {
      pool.left = Math.max(Math.min(pool.left, room - pool.width), 0);
      if (!last || last.left + last.width <= pool.left) break;
      const count = last.count + pool.count;
      const left = (last.count * last.left + pool.count * (pool.left - last.width)) / count;
      pool = { count, width: last.width + pool.width, left };
      pools.pop();
    }
    pools.push(pool);
  });
  const left = [...widths];
  return pools.flatMap((pool) => {
    let edge = pool.left;
    return left.splice(0, pool.count).map((width) => (edge += width) - width / 2);
  });
}

/** The texts of one drawing, which keep clear of each other and of the bodies, and are written last. */
export class Labels {
  readonly lineHeight: number;
  private readonly taken: Box[] = [];
  private readonly texts: [text: string, at: Point, colour: string][] = [];
  private notes = 0;

  constructor(
    private readonly pen: Pen,
    private readonly camera: Camera,
  ) {
    this.lineHeight = 1.2 * camera.em;
  }

  widthOf(lines: string[]): number {
    return Math.max(...lines.map((line) => this.pen.measureText(line).width)) + 0.5 * this.camera.em;
  }

  avoid(centre: Point, half: Point): void {
    this.taken.push({ centre, half });
  }

  /** For a line, such as an arrow. */
  avoidLine(from: Point, to: Point): void {
    const steps = Math.min(Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / this.lineHeight), 20);
    for (let step = 0; step < steps; step++) {
      const share = (step + 0.5) / steps;
      this.avoid([from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])], [4, 4]);
    }
  }

  /** Centred on a point. */
  putAt(lines: string[], centre: Point, colour = theme.ink): void {
    this.avoid(centre, [this.widthOf(lines) / 2, (lines.length * this.lineHeight) / 2]);
    lines.forEach((line, index) => {
      this.texts.push([line, [centre[0], centre[1] + (index - (lines.length - 1) / 2) * this.lineHeight], colour]);
    });
  }

  /** Beyond `clearance` pixels from a point, as near to the `way` from it as there is room for. */
  putBeside(lines: string[], [x, y]: Point, way: Point, clearance: number, colour = theme.ink): void {
    const { width, height } = this.camera;
    const half: Point = [this.widthOf(lines) / 2, (lines.length * this.lineHeight) / 2];
    let [best, least]: [Point, number] = [[x, y], Infinity];
    for (const farther of [0, this.lineHeight, 2 * this.lineHeight]) {
      for (const eighths of [0, 1, -1, 2, -2, 3, -3, 4]) {
        const angle = Math.atan2(way[1], way[0]) + (eighths * Math.PI) / 4;
        const [across, down] = [Math.cos(angle), Math.sin(angle)];
        const edge = Math.max(Math.abs(across), Math.abs(down));
        const centre: Point = [
          Math.min(Math.max(x + across * (clearance + farther + half[0] / edge), half[0]), width - half[0]),
          Math.min(Math.max(y + down * (clearance + farther + half[1] / edge), half[1]), height - half[1]),
        ];
        const box = { centre, half };
        const hidden = this.taken.reduce((sum, one) => sum + sharedAlong(one, box, 0) * sharedAlong(one, box, 1), 0);
        const cost = hidden + 3 * farther + this.lineHeight * eighths ** 2;
        if (cost < least) [best, least] = [centre, cost];
      }
    }
    if (x > -clearance && x < width + clearance && y > -clearance && y < height + clearance)
      this.putAt(lines, best, colour);
  }

  /** A line of the key in the top right corner, broken in two if it is too long. Returns where it begins. */
  note(text: string): Point {
    const gap = text.indexOf(" ", text.length / 2 - 3);
    if (gap > 0 && this.widthOf([text]) > this.camera.width) {
      this.note(text.slice(0, gap));
      return this.note(text.slice(gap + 1));
    }
    const [width, down] = [this.widthOf([text]), (0.55 + this.notes++) * this.lineHeight];
    this.putAt([text], [this.camera.width - width / 2, down], theme.quiet);
    return [this.camera.width - width, down];
  }

  write(): void {
    const { pen, lineHeight } = this;
    // A wall would strike through the gaps between words.
    [pen.globalAlpha, pen.fillStyle] = [0.75, theme.card];
    for (const [text, [x, y]] of this.texts) {
      const { width } = pen.measureText(text);
      pen.fillRect(x - width / 2, y - lineHeight / 2, width, lineHeight);
    }
    pen.globalAlpha = 1;
    for (const [text, at, colour] of this.texts) tag(pen, text, at, colour);
  }
}
