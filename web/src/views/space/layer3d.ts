import { BufferGeometry, Float32BufferAttribute, Plane, Vector3, type Group } from "three";
import type { State } from "../../lab";
import type { Setting, Vec } from "../../protocol";
import type { Framing } from "../framing";

/** What a feature adds to the 3D view. */
export interface Layer3d {
  readonly group: Group;
  /** While this is false, its group is hidden and `show` is not called. */
  readonly isOn: boolean;
  /** While this holds, the bodies are translucent. */
  readonly fadesBodies?: boolean;
  /** Brings the group up to date. Its coordinates start from the framing's origin. */
  show(state: State, framing: Framing): void;
}

export const geometryOf = (points: Vec[]): BufferGeometry =>
  new BufferGeometry().setAttribute("position", new Float32BufferAttribute(points.flat(), 3));

/** A mesh is repeated past each periodic side, where no body is ever drawn. These planes cut that off. */
export function periodicCuts({ period }: Setting, { low, high, size }: Framing): Plane[] {
  return ([0, 1, 2] as const).flatMap((axis) => {
    const inward = new Vector3().setComponent(axis, 1);
    const [from, to] = [low[axis] - size / 1000, high[axis] + size / 1000];
    return period[axis] > 0 ? [new Plane(inward, -from), new Plane(inward.clone().negate(), to)] : [];
  });
}
