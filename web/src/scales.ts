import { isFixed } from "./bodies";
import type { State } from "./lab";

/** How large each kind of quantity is in a scene. What is far smaller than that is rounding. */
export function scalesOf({
  frame,
  bodies,
  setting,
}: State): Record<"length" | "speed" | "momentum" | "energy", number> {
  const largest = (values: (number | null)[]): number => Math.max(0, ...values.map((value) => Math.abs(value ?? 0)));
  const { kinetic, potential, contact, initial, work, dissipated } = frame.summary.energy;
  const energy = largest([kinetic, potential, contact, initial, work, dissipated]);
  let [mass, length] = [0, largest([...setting.min, ...setting.max])];
  for (const body of bodies.present) {
    if (!isFixed(setting, body)) mass += bodies.mass(body);
    length = Math.max(length, 10 * bodies.radius(body));
  }
  const speed = mass > 0 ? Math.sqrt((2 * energy) / mass) : 0;
  const fromWalls = largest(Object.values(frame.summary.walls).map(({ impulse }) => largest(impulse)));
  return { length, speed, momentum: Math.max(mass * speed, fromWalls), energy };
}
