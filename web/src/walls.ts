import { add, cross, inner, scale, subtract } from "./bodies";
import type { Pose, Shape, Vec } from "./protocol";

/** A wall where it is now. */
export class Wall {
  /** On a plane, or on a tube's axis. */
  readonly point: Vec;
  /** A plane's normal, or a tube's axis. */
  readonly direction: Vec;

  constructor(
    readonly shape: Shape,
    readonly pose: Pose,
  ) {
    this.point = this.place(add(shape.point, pose.travel));
    this.direction = this.turn(shape.direction);
  }

  get moves(): boolean {
    return this.pose.slides || this.pose.turns || this.pose.shakes;
  }

  /** Rodrigues' formula, for a direction of the wall at rest. */
  turn(vector: Vec, angle = this.pose.angle): Vec {
    const { axis } = this.pose;
    if (angle === 0) return vector;
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    const along = scale((1 - cosine) * inner(axis, vector), axis);
    return add(add(scale(cosine, vector), scale(sine, cross(axis, vector))), along);
  }

  /** Where a point of the wall at rest has gone. */
  place(point: Vec): Vec {
    const { pivot, angle, shift } = this.pose;
    return add(angle === 0 ? point : add(pivot, this.turn(subtract(point, pivot))), shift);
  }

  /** The inverse of `place`. */
  atRest(position: Vec): Vec {
    const { pivot, angle, shift } = this.pose;
    return add(pivot, this.turn(subtract(subtract(position, shift), pivot), -angle));
  }
}
