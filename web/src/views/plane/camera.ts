import { add, scale, subtract, zero } from "../../bodies";
import type { Vec } from "../../protocol";
import type { Point } from "../canvas";
import type { Framing } from "../framing";
import { clamp, closest } from "../viewpoint";

/** Maps the observer's coordinates to the canvas, with the same scale along both axes. */
export class Camera {
  readonly scale: number;
  readonly margins: [left: number, right: number, top: number, bottom: number];
  private readonly middle: Point;
  private readonly centre: Point;

  constructor(
    readonly framing: Framing,
    readonly width: number,
    readonly height: number,
    readonly onTrack: boolean,
    /** Half the height of the tallest block on a track. */
    readonly halfHeight: number,
    /** How many times as large as in the full lab type and lines are drawn. */
    readonly weight = 1,
  ) {
    const { low, high, size, viewpoint } = framing;
    const margins = onTrack ? [26, 26, 0, 0] : [58, 18, 18, 40];
    this.margins = margins.map((margin) => margin * weight) as typeof this.margins;
    const [left, right, top, bottom] = this.margins;
    const tall = onTrack ? 5 * halfHeight : high[1] - low[1];
    const [across, down] = [Math.max(width - left - right, 1), Math.max(height - top - bottom, 1)];
    this.scale = viewpoint.zoom * Math.min(across / (high[0] - low[0]), down / tall);
    const [x, y] = viewpoint.shift;
    this.middle = [(low[0] + high[0]) / 2 + size * x, (low[1] + high[1]) / 2 + (onTrack ? 0 : size * y)];
    this.centre = [(left + width - right) / 2, onTrack ? 0.6 * height : (top + height - bottom) / 2];
  }

  /** The size of type, in pixels. */
  get em(): number {
    return 13 * this.weight;
  }

  /** How far down the canvas a track is. */
  get floor(): number {
    return this.centre[1] + this.halfHeight * this.scale;
  }

  /** Moves the picture by so many pixels. */
  pan([across, down]: Point): void {
    const { size, viewpoint } = this.framing;
    const step = scale(1 / (this.scale * size), [-across, this.onTrack ? 0 : down, 0]);
    this.framing.look({ shift: add(viewpoint.shift, step) });
  }

  /** Magnifies the picture about a point of the canvas. */
  zoom(factor: number, [across, down]: Point): void {
    const { size, viewpoint } = this.framing;
    const zoom = clamp(factor * viewpoint.zoom, 1, closest);
    const arm: Vec = [across - this.centre[0], this.onTrack ? 0 : this.centre[1] - down, 0];
    const step = scale((1 - viewpoint.zoom / zoom) / (this.scale * size), arm);
    this.framing.look({ zoom, shift: zoom === 1 ? zero : add(viewpoint.shift, step) });
  }

  /** Where a point in the observer's coordinates is on the canvas. */
  seen([x, y]: Vec): Point {
    return [this.centre[0] + (x - this.middle[0]) * this.scale, this.centre[1] - (y - this.middle[1]) * this.scale];
  }

  place(position: Vec): Point {
    return this.seen(subtract(position, this.framing.origin));
  }

  /** The inverse of `place`. */
  positionAt([across, down]: Point): Vec {
    const [x, y] = this.framing.origin;
    return [
      x + this.middle[0] + (across - this.centre[0]) / this.scale,
      y + this.middle[1] - (down - this.centre[1]) / this.scale,
      0,
    ];
  }
}
