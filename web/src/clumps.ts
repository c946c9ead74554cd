import { add, cross, lookOf, scale } from "./bodies";
import type { Cast } from "./outlines";
import type { Look, Vec } from "./protocol";

/** A body's spheres as it is turned now, from its centre of mass. A round body is its own. */
export function spheresOf({ setting, bodies }: Cast, body: number): Look["spheres"] {
  const [spheres, diameter] = [lookOf(setting, body)?.spheres, 2 * bodies.radius(body)];
  if (!spheres?.length) return [{ centre: [0, 0, 0], radius: diameter / 2 }];
  const [x, y, z, w] = bodies.orientation(body);
  const axis: Vec = [x, y, z];
  return spheres.map(({ centre, radius }) => {
    const twice = scale(2, cross(axis, centre));
    return {
      centre: scale(diameter, add(add(centre, scale(w, twice)), cross(axis, twice))),
      radius: diameter * radius,
    };
  });
}
