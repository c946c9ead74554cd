import { roundUp, short } from "../format";
import { theme } from "../theme";

export type Point = [number, number];
export type Pen = CanvasRenderingContext2D;

export const font = `13px system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif`;

export const isClassView = (): boolean => document.documentElement.dataset.view === "class";

/** Clears a canvas to draw on it in CSS pixels. Null if it is not shown. */
export function beginDrawing(canvas: HTMLCanvasElement): { pen: Pen; width: number; height: number } | null {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const pen = canvas.getContext("2d", { alpha: false });
  if (!pen || width === 0 || height === 0) return null;
  const [columns, rows] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  pen.setTransform(columns / width, 0, 0, rows / height, 0, 0);
  pen.fillStyle = theme.card;
  pen.fillRect(0, 0, width, height);
  pen.font = font;
  pen.lineJoin = pen.lineCap = "round";
  return { pen, width, height };
}

export function stroke(pen: Pen, points: Point[], colour: string, width = 1): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

export function dot(pen: Pen, [x, y]: Point, radius: number, colour: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

export function label(
  pen: Pen,
  text: string,
  [x, y]: Point,
  align: CanvasTextAlign = "center",
  colour = theme.quiet,
): void {
  pen.textAlign = align;
  pen.textBaseline = "middle";
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

export function arrow(pen: Pen, from: Point, to: Point, colour: string, width = 2): void {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (length < 1) return;
  const head = Math.min(5 + 2 * width, length);
  const [x, y] = [((to[0] - from[0]) / length) * head, ((to[1] - from[1]) / length) * head];
  stroke(pen, [from, [to[0] - x, to[1] - y]], colour, width);
  pen.beginPath();
  pen.moveTo(...to);
  pen.lineTo(to[0] - x - y / 2, to[1] - y + x / 2);
  pen.lineTo(to[0] - x + y / 2, to[1] - y - x / 2);
  pen.fillStyle = colour;
  pen.fill();
}

/** Round numbers from `low` to `high`, with their labels: at most about `count`, but two or more, to give a scale. */
export function ticksFor(low: number, high: number, count: number): [number, string][] {
  let spacing = roundUp((high - low) / Math.max(count, 2));
  if (Math.floor(high / spacing) <= Math.ceil(low / spacing)) spacing = roundUp(spacing / 2.6);
  const ticks: [number, string][] = [];
  for (let index = Math.ceil(low / spacing); index * spacing <= high && ticks.length < 50; index++) {
    ticks.push([index * spacing, short(index * spacing, 13)]);
  }
  return ticks;
}

/** For an axis that lies across `width` pixels, where long labels need more room. */
export function ticksAcross(low: number, high: number, width: number): [number, string][] {
  const longest = Math.max(...ticksFor(low, high, width / 60).map(([, text]) => text.length));
  return ticksFor(low, high, width / Math.max(60, 8 * longest + 16));
}

export type Range = [low: number, high: number];

/** The smallest range that holds some values, with a margin, and never too narrow to tell its ends apart. */
export function padded(low: number, high: number, share = 0.06): Range {
  if (!(low <= high)) return [-1, 1];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const margin = high - low > 1e-9 * size ? share * (high - low) : size / 10 || 1;
  return [low - margin, high + margin];
}

/** A plotting area with its grid and labels drawn, and clipped to until `pen.restore()`. */
export class Axes {
  readonly left: number;
  readonly top = 8;
  /** Labels and lines grow with the page's own type, as on a projector. */
  readonly size: number;
  readonly width: number;
  readonly height: number;

  constructor(
    { pen, width, height }: { pen: Pen; width: number; height: number },
    readonly x: Range,
    readonly y: Range,
    xTitle: string,
    yTitle = "",
  ) {
    const size = (this.size = Math.max(parseFloat(getComputedStyle(pen.canvas).fontSize) / 15, 1));
    pen.font = font.replace("13px", `${13 * size}px`);
    this.height = height - this.top - 40 * size;
    const yTicks = ticksFor(...y, this.height / (32 * size));
    this.left = size * (Math.max(30, ...yTicks.map(([, text]) => 8 * text.length)) + (yTitle ? 28 : 8));
    this.width = width - this.left - 14;
    const bottom = this.top + this.height;
    for (const [value, text] of ticksAcross(...x, this.width / size)) {
      const [across] = this.place(value, 0);
      stroke(
        pen,
        [
          [across, this.top],
          [across, bottom],
        ],
        value === 0 ? theme.wall : theme.grid,
      );
      label(pen, text, [Math.min(across, width - pen.measureText(text).width / 2), bottom + 13 * size]);
    }
    for (const [value, text] of yTicks) {
      const [, down] = this.place(0, value);
      stroke(
        pen,
        [
          [this.left, down],
          [this.left + this.width, down],
        ],
        value === 0 ? theme.wall : theme.grid,
      );
      label(pen, text, [this.left - 6, down], "right");
    }
    label(pen, xTitle, [this.left + this.width / 2, height - 9 * size], "center", theme.ink);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(
      yTitle,
      -Math.max(this.top + this.height / 2, Math.min(pen.measureText(yTitle).width, height) / 2),
      9 * size,
      height,
    );
    pen.restore();

    pen.beginPath();
    pen.rect(this.left, this.top, this.width, this.height);
    pen.strokeStyle = theme.line;
    pen.stroke();
    pen.save();
    pen.clip();
  }

  place(x: number, y: number): Point {
    return [
      this.left + ((x - this.x[0]) / (this.x[1] - this.x[0])) * this.width,
      this.top + ((this.y[1] - y) / (this.y[1] - this.y[0])) * this.height,
    ];
  }

  /** The inverse of `place`. */
  valuesAt([across, down]: Point): Point {
    return [
      this.x[0] + ((across - this.left) / this.width) * (this.x[1] - this.x[0]),
      this.y[1] - ((down - this.top) / this.height) * (this.y[1] - this.y[0]),
    ];
  }
}
