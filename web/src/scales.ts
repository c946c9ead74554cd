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

/** How large values like a column's are in the scene. 0 for the rest, such as `energy.error`, which is read closely. */
export function scaleOf(path: string, state: State): number {
  const { length, speed, momentum, energy } = scalesOf(state);
  const rowsInUnitTime = 120 / state.setting.speed;
  const kinds: [RegExp, number][] = [
    [/\.position\.[xyz]$/, length],
    [/\.(velocity\.[xyz]|speed)$/, speed],
    [/\.spin(\.[xyz])?$/, speed / state.bodies.radius(0)],
    [/\.angle$/, 1],
    [/^angular_momentum\./, momentum * length],
    [/(\.momentum|\.impulse|^momentum\.\w+)\.[xyz]$/, momentum],
    [/\.(force(\.[xyz])?|normal_force|tension)$/, momentum * rowsInUnitTime],
    [/^energy\.(?!error)\w+$|\.kinetic_energy$/, energy],
  ];
  return kinds.find(([pattern]) => pattern.test(path))?.[1] ?? 0;
}
