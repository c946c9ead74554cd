import { add, isFixed, length, scale, subtract, zero } from "../bodies";
import { input } from "../dom";
import type { State } from "../lab";
import { reachOf } from "../outlines";
import type { Vec } from "../protocol";
import { Bounds, extentOf } from "./extent";
import { Peak } from "./peak";
import { home, limited, type Viewpoint } from "./viewpoint";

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
  viewpoint = home;

  private readonly topSpeed = new Peak();
  private readonly topMomentum = new Peak();
  private time = 0;
  private fresh = true;
  private hasMachine = false;
  private flights = new Bounds();
  private machine = { centre: zero, reach: 0 };

  constructor(private readonly onLook: () => void) {}

  get size(): number {
    return Math.max(...subtract(this.high, this.low));
  }

  /** An arrow's length for each unit of velocity, and of momentum. */
  get velocityScale(): number {
    return (0.16 * this.size) / this.topSpeed.value;
  }

  get momentumScale(): number {
    return (0.16 * this.size) / (this.topMomentum.value || 1);
  }

  /** Moves the camera for the user. */
  look(change: Partial<Viewpoint>): void {
    this.viewpoint = limited({ ...this.viewpoint, ...change });
    this.onLook();
  }

  forget(): void {
    this.fresh = true;
    this.flights = new Bounds();
    this.trails = [];
    this.topSpeed.value = this.topMomentum.value = 0;
  }

  noteEdit(): void {
    if (!this.frozen) for (const peak of [this.topSpeed, this.topMomentum]) peak.loosen();
  }

  follow(state: State): void {
    const { frame } = state;
    if (!this.frozen) {
      this.origin = shows("frame") ? frame.centre : zero;
      this.drift = shows("frame") ? frame.centreVelocity : zero;
      this.widen(state);
      this.scaleArrows(state);
    }
    this.extendTrails(state);
  }

  /** A body that barely moves has a short arrow, even if no other is faster. */
  private scaleArrows(state: State): void {
    const { bodies, setting } = state;
    const slow = (0.05 * this.size) / setting.speed;
    const free = bodies.present.slice(0, mostAnnotated).filter((body) => !isFixed(setting, body));
    const speedOf = (body: number): number => length(subtract(bodies.velocity(body), this.drift));
    const lightest = free.length > 0 ? Math.min(...free.map((body) => bodies.mass(body))) : 0;
    this.topSpeed.follow(Math.max(slow, ...free.map(speedOf)), state);
    this.topMomentum.follow(Math.max(lightest * slow, ...free.map((body) => bodies.mass(body) * speedOf(body))), state);
  }

  /** A class must see a throw land, even beyond an open box. What only rolls away or falls for ever is let go. */
  private followFlights({ bodies, setting, frame }: State, [low, high]: [Vec, Vec]): void {
    const hasGravity = frame.summary.energy.potential !== frame.springEnergy;
    if (!setting.isForClass || setting.dimensions !== 2 || !hasGravity) return;
    const slow = (1e-3 * (high[1] - low[1])) / setting.speed;
    for (const body of bodies.present) {
      const [x, y] = bodies.position(body);
      const isBeyond = x < low[0] || x > high[0] || y > high[1];
      if (isBeyond && y > low[1] && Math.abs(bodies.velocity(body)[1]) > slow)
        this.flights.include([x, y, 0], 2 * bodies.radius(body));
    }
  }

  /** The region holds the box, and where that has no side, the walls and wherever the bodies have been. */
  private widen(state: State): void {
    const { sides, content, hasMachine } = extentOf(state);
    this.hasMachine = hasMachine || (this.hasMachine && !this.fresh); // or the view would jump when a wall goes
    const isClosed = sides.flat().every(Number.isFinite);
    const { bodies, setting } = state;
    const { low, high } = content;
    for (const body of isClosed ? [] : bodies.present) {
      const position = bodies.position(body);
      // What falls off a machine must not shrink the machine to a dot.
      if (this.hasMachine && !this.fresh && length(subtract(position, this.machine.centre)) > this.machine.reach)
        continue;
      content.include(position, reachOf(state, body) + (this.hasMachine ? 0 : 2) * bodies.radius(body));
    }
    if (this.fresh) for (const end of [...state.frame.springs.flat(), ...state.joints.pins]) content.include(end);
    if (isClosed) this.followFlights(state, sides);
    // If the view kept to a box that shrinks, the bodies would seem to grow.
    const refits = this.fresh || (isClosed && !shows("frame") && !state.frame.box);
    const firstFinite = (...values: number[]): number => values.find(Number.isFinite) ?? -5;
    for (const axis of ([0, 1, 2] as const).slice(0, setting.dimensions)) {
      const [min, max] = [sides[0][axis], sides[1][axis]];
      let from = firstFinite(min, low[axis], max - 10);
      let to = firstFinite(max, high[axis], from + 10);
      if (!(from < to)) [from, to] = Number.isFinite(min) ? [from, from + 10] : [to - 10, to];
      if (axis === 0) from = Math.min(from, this.flights.low[0]);
      to = Math.max(to, this.flights.high[axis]);
      [from, to] = [from - this.origin[axis], to - this.origin[axis]];
      this.low[axis] = refits ? from : Math.min(this.low[axis], from);
      this.high[axis] = refits ? to : Math.max(this.high[axis], to);
    }
    for (const axis of ([0, 1, 2] as const).slice(setting.dimensions)) this.low[axis] = this.high[axis] = 0;
    if (this.fresh)
      this.machine = { centre: add(this.origin, scale(0.5, add(this.low, this.high))), reach: 1.5 * this.size };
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
    // In a crowd, the bodies that the scene singles out are followed, and for longer.
    const free = bodies.present.filter((body) => !isFixed(setting, body));
    const singled = crowded ? free.filter((body) => body < setting.listed) : [];
    const followed = crowded ? (singled.length > 0 ? singled : free).slice(0, 5) : free;
    const old = this.trails;
    this.trails = [];
    for (const body of followed) {
      const trail = (this.trails[body] = old[body] ?? []);
      const position = subtract(bodies.position(body), this.origin);
      const step = subtract(position, trail.at(-1) ?? position);
      if (setting.period.some((side, axis) => side > 0 && Math.abs(step[axis] ?? 0) > side / 2)) trail.push(null);
      trail.push(position);
      trail.splice(0, trail.length - (singled.length > 0 ? 3000 : 400));
    }
  }
}
