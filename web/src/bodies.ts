import type { Vec } from "./protocol";

/** The bodies of one frame, as the engine packs them. */
export class Bodies {
  static readonly stride = 8;

  constructor(private readonly numbers: Float64Array) {}

  get count(): number {
    return this.numbers.length / Bodies.stride;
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

  radius(body: number): number {
    return this.at(body, 6) / 2;
  }

  mass(body: number): number {
    return this.at(body, 7);
  }

  private at(body: number, offset: number): number {
    return this.numbers[body * Bodies.stride + offset] ?? 0;
  }
}

export const zero: Vec = [0, 0, 0];
export const add = (a: Vec, b: Vec): Vec => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec, b: Vec): Vec => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (factor: number, a: Vec): Vec => [factor * a[0], factor * a[1], factor * a[2]];
export const length = (a: Vec): number => Math.hypot(...a);
