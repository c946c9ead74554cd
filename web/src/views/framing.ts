import { length, subtract, zero } from "../bodies";
import { input } from "../dom";
import type { State } from "../lab";
import type { Vec } from "../protocol";

/** Beyond this many bodies, arrows and trails would hide the scene. */
export const mostAnnotated = 60;

export const shows = (what: "velocity" | "momentum" | "centre" | "trails" | "frame"): boolean =>
  input(`show-${what}`).checked;

/** What the 2D and the 3D view share: the frame of reference, the region in sight, the arrows' scales, and trails. */
export class Framing {
  low: Vec = [0, 0, 0];
  high: Vec = [1, 1, 1];
  /** Where the observer is, and how it moves. */
  origin = zero;
  drift = zero;
  /** Recent positions of each body, the newest last. A null is a jump. */
  trails: (Vec | null)[][] = [];
  /** Nothing rescales under a pointer. */
  frozen = false;

  private topSpeed = 0;
  private topMomentum = 0;
  private time = 0;
  private fresh = true;

  get size(): number {
    return Math.max(...subtract(this.high, this.low));
  }

  /** An arrow's length for each unit of velocity, and of momentum. */
  get velocityScale(): number {
    return (0.16 * this.size) / this.topSpeed;
  }

  get momentumScale(): number {
    return (0.16 * this.size) / (this.topMomentum || 1);
  }

  forget(): void {
    this.fresh = true;
    this.trails = [];
    this.topSpeed = this.topMomentum = 0;
  }

  follow(state: State): void {
    const { frame, bodies, setting } = state;
    if (!this.frozen) {
      this.origin = shows("frame") ? frame.centre : zero;
      this.drift = shows("frame") ? frame.centreVelocity : zero;
      this.widen(state);
      // The scale holds still, unless every arrow has shrunk to a dot.
      const speeds = Array.from({ length: Math.min(bodies.count, mostAnnotated) }, (_, body) =>
        length(bodies.velocity(body)),
      );
      if (Math.max(...speeds) < this.topSpeed / 30) this.topSpeed = this.topMomentum = 0;
      this.topSpeed = Math.max(this.topSpeed, (0.05 * this.size) / setting.speed);
      for (let body = 0; body < Math.min(bodies.count, mostAnnotated); body++) {
        const speed = length(subtract(bodies.velocity(body), this.drift));
        this.topSpeed = Math.max(this.topSpeed, speed);
        this.topMomentum = Math.max(this.topMomentum, bodies.mass(body) * speed);
      }
    }
    this.extendTrails(state);
  }

  /** The region holds the box, and where the box has no side, wherever the bodies have been. */
  private widen({ setting, bodies }: State): void {
    const [low, high]: [Vec, Vec] = [
      [Infinity, Infinity, Infinity],
      [-Infinity, -Infinity, -Infinity],
    ];
    const bounded = [...setting.min.slice(0, setting.dimensions), ...setting.max.slice(0, setting.dimensions)].every(
      (side) => side !== null,
    );
    for (let body = 0; body < bodies.count && !bounded; body++) {
      const position = subtract(bodies.position(body), this.origin);
      for (const axis of [0, 1, 2] as const) {
        low[axis] = Math.min(low[axis], position[axis] - 3 * bodies.radius(body));
        high[axis] = Math.max(high[axis], position[axis] + 3 * bodies.radius(body));
      }
    }
    for (const axis of [0, 1, 2] as const) {
      const side = (of: (number | null)[], otherwise: number): number => {
        const value = (of[axis] ?? NaN) - this.origin[axis];
        return axis >= setting.dimensions ? 0 : Number.isNaN(value) ? otherwise : value;
      };
      const from = side(setting.min, Number.isFinite(low[axis]) ? low[axis] : side(setting.max, 5) - 10);
      const to = side(setting.max, Number.isFinite(high[axis]) ? high[axis] : from + 10);
      const refits = this.fresh || (bounded && !shows("frame"));
      this.low[axis] = refits ? from : Math.min(this.low[axis], from);
      this.high[axis] = refits ? to : Math.max(this.high[axis], to);
    }
    this.fresh = false;
  }

  private extendTrails({ frame, bodies, setting }: State): void {
    const { time } = frame.summary;
    if (time < this.time || time - this.time > 11 * setting.speed || !shows("trails")) this.trails = [];
    if (time === this.time || !shows("trails")) {
      this.time = time;
      return;
    }
    this.time = time;
    const crowded = bodies.count > mostAnnotated;
    for (let body = 0; body < (crowded ? 5 : bodies.count); body++) {
      const trail = (this.trails[body] ??= []);
      const position = subtract(bodies.position(body), this.origin);
      const step = subtract(position, trail.at(-1) ?? position);
      if (setting.period.some((side, axis) => side > 0 && Math.abs(step[axis] ?? 0) > side / 2)) trail.push(null);
      trail.push(position);
      trail.splice(0, trail.length - 400);
    }
  }
}
