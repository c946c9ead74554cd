import { subtract } from "../bodies";
import type { Vec } from "../protocol";
import type { Point } from "./canvas";
import type { Framing } from "./framing";

/** Maps the observer's coordinates to the canvas, with the same scale along both axes. */
export class Camera {
  readonly scale: number;
  private readonly middle: Point;
  private readonly centre: Point;

  constructor(
    readonly framing: Framing,
    readonly width: number,
    readonly height: number,
    readonly onTrack: boolean,
    /** Half the height of the tallest block on a track. */
    readonly halfHeight: number,
  ) {
    const { low, high } = framing;
    const [left, right, top, bottom] = onTrack ? [26, 26, 0, 0] : [58, 18, 18, 40];
    const tall = onTrack ? 5 * halfHeight : high[1] - low[1];
    this.scale = Math.min((width - left - right) / (high[0] - low[0]), (height - top - bottom) / tall);
    this.middle = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
    this.centre = [(left + width - right) / 2, onTrack ? 0.6 * height : (top + height - bottom) / 2];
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
