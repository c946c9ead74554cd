import { add, cross, inner, length, lookOf, scale, subtract, turned, type Bodies } from "./bodies";
import type { Setting, Vec } from "./protocol";

// Where a body's boundary is in the plane, whether it is a shape or a disc.

/** Some bodies with what they look like: the run's, or the ghost's. */
export interface Cast {
  setting: Setting;
  bodies: Bodies;
}

export const isShape = (setting: Setting, body: number): boolean => !!lookOf(setting, body)?.outline.length;

/** From a shape's centre of mass to each of its corners, as it is turned now. Empty for a disc. */
export function cornersOf({ setting, bodies }: Cast, body: number): Vec[] {
  const [along, across] = turned([2 * bodies.radius(body), 0, 0], bodies.angle(body));
  return (lookOf(setting, body)?.outline ?? []).map(([x, y]) => [along * x - across * y, across * x + along * y, 0]);
}

/** The distance of its farthest point from its centre. */
export const reachOf = (cast: Cast, body: number): number =>
  isShape(cast.setting, body) ? Math.max(...cornersOf(cast, body).map(length)) : cast.bodies.radius(body);

/** How far from its centre a line along a unit vector leaves it for good. */
export function rimAlong(cast: Cast, body: number, direction: Vec): number {
  const corners = cornersOf(cast, body);
  const exits = corners.map((to, index) => {
    const from = corners.at(index - 1) ?? to;
    const [right, left] = [cross(from, direction)[2], cross(direction, to)[2]];
    return right >= 0 && left > 0 ? cross(from, to)[2] / (right + left) : 0;
  });
  return corners.length > 0 ? Math.max(...exits) : cast.bodies.radius(body);
}

/** How far a point is from its boundary: below 0 inside. */
export function distanceFrom(cast: Cast, body: number, point: Vec): number {
  const offset = subtract(point, cast.bodies.position(body));
  const corners = cornersOf(cast, body).map((corner) => subtract(corner, offset));
  if (corners.length === 0) return length(offset) - cast.bodies.radius(body);
  let [nearest, side] = [Infinity, 1];
  corners.forEach((to, index) => {
    const from = corners.at(index - 1) ?? to;
    const edge = subtract(to, from);
    const share = Math.min(Math.max(-inner(from, edge) / inner(edge, edge), 0), 1);
    nearest = Math.min(nearest, length(add(from, scale(share, edge))));
    // From inside, a ray along x crosses an odd number of edges.
    if (from[1] > 0 !== to[1] > 0 && from[0] > (from[1] * edge[0]) / edge[1]) side = -side;
  });
  return side * nearest;
}
