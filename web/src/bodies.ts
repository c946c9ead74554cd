import type { Look, Setting, Vec } from "./protocol";

const none = new Float64Array();

/** The bodies of one frame, as the engine packs them. */
export class Bodies {
  static readonly stride = 11;
  private static readonly spinStride = 7;

  /** The numbers of the bodies that are in the scene now: neither waiting to be poured, nor gone down a sink. */
  readonly present: number[] = [];

  constructor(
    private readonly numbers: Float64Array,
    private readonly spins: Float64Array = none,
    private readonly loads: Float64Array = none,
  ) {
    for (let body = 0; body < this.count; body++) if (this.has(body)) this.present.push(body);
  }

  /** With the absent ones. */
  get count(): number {
    return this.numbers.length / Bodies.stride;
  }

  get hasLoads(): boolean {
    return this.loads.length > 0;
  }

  has(body: number): boolean {
    return this.at(body, 8) === 1;
  }

  position(body: number): Vec {
    return [this.at(body, 0), this.at(body, 1), this.at(body, 2)];
  }

  velocity(body: number): Vec {
    return [this.at(body, 3), this.at(body, 4), this.at(body, 5)];
  }

  momentum(body: number): Vec {
    return scale(this.mass(body), this.velocity(body));
  }

  /** A shape's is that of the disc with its area. */
  radius(body: number): number {
    return this.at(body, 6) / 2;
  }

  mass(body: number): number {
    return this.at(body, 7);
  }

  /** Anticlockwise and never wrapped. Only for a scene that has angles. */
  angle(body: number): number {
    return this.at(body, 9);
  }

  inertia(body: number): number {
    return this.at(body, 10);
  }

  /** About the origin, with its spin. */
  angularMomentum(body: number): Vec {
    return add(cross(this.position(body), this.momentum(body)), scale(this.inertia(body), this.spin(body)));
  }

  spin(body: number): Vec {
    return [this.spinAt(body, 0), this.spinAt(body, 1), this.spinAt(body, 2)];
  }

  /** A quaternion, with its scalar last. Only for a scene that has spin. */
  orientation(body: number): [number, number, number, number] {
    return [this.spinAt(body, 3), this.spinAt(body, 4), this.spinAt(body, 5), this.spinAt(body, 6)];
  }

  /** How far a disc has turned, by the sum of its spins from frame to frame. */
  summedAngle(body: number): number {
    return 2 * Math.atan2(this.spinAt(body, 5), this.spinAt(body, 6));
  }

  /** The summed sizes of the normal forces on it. */
  load(body: number): number {
    return this.loads[body] ?? 0;
  }

  private spinAt(body: number, offset: number): number {
    return this.spins[body * Bodies.spinStride + offset] ?? 0;
  }

  private at(body: number, offset: number): number {
    return this.numbers[body * Bodies.stride + offset] ?? 0;
  }
}

export const lookOf = (setting: Setting, body: number): Look | undefined => setting.looks[setting.lookOf[body] ?? 0];

export const isFixed = (setting: Setting, body: number): boolean => !!lookOf(setting, body)?.fixed;

/** The angle to draw a body at. */
export const headingOf = (setting: Setting, bodies: Bodies, body: number): number =>
  setting.hasAngles ? bodies.angle(body) : bodies.summedAngle(body);

export const zero: Vec = [0, 0, 0];
export const add = (a: Vec, b: Vec): Vec => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec, b: Vec): Vec => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (factor: number, a: Vec): Vec => [factor * a[0], factor * a[1], factor * a[2]];
export const inner = (a: Vec, b: Vec): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec, b: Vec): Vec => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const turned = ([x, y]: Vec, angle: number): Vec => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
  0,
];
export const length = (a: Vec): number => Math.hypot(...a);
