import { add, inner, isFixed, length, scale, subtract, zero } from "../bodies";
import { element } from "../dom";
import { axisLetters, figure, withUnit, type Dimension } from "../format";
import type { State } from "../lab";
import type { Collision, Vec } from "../protocol";
import { called, say } from "../words";
import { cleaned, cleanedVector, polar } from "./wording";

interface Motion {
  velocity: Vec;
  momentum: Vec;
}

/** One body at two moments. */
export interface Party {
  name: string;
  motions: [before: Motion, after: Motion];
}

export function partiesTo({ a, b, sides }: Collision): Party[] {
  return sides.flatMap(({ mass, before, after }, side) => {
    if (mass === null) return [];
    const motionAt = (velocity: Vec): Motion => ({ velocity, momentum: scale(mass, velocity) });
    return [{ name: called(side === 0 ? a : b), motions: [motionAt(before), motionAt(after)] }];
  });
}

/** Every body that can move, at the start and now. Empty if there are more than the graphs keep. */
export function partiesSinceStart({ setting, bodies, history }: State): Party[] {
  const parties = bodies.present
    .filter((body) => !isFixed(setting, body))
    .slice(0, 13)
    .map((body): Party => {
      const name = setting.names[body] ?? "";
      const atStart = (key: string): Vec =>
        axisLetters(3).map((axis, index) => {
          const column = history.columns.indexOf(`${name}.${key}.${axis}`);
          return index >= setting.dimensions ? 0 : column < 0 ? NaN : history.at(0, column);
        }) as Vec;
      const now = { velocity: bodies.velocity(body), momentum: bodies.momentum(body) };
      return { name: called(name), motions: [{ velocity: atStart("velocity"), momentum: atStart("momentum") }, now] };
    });
  return parties.some(({ motions }) => Number.isNaN(motions[0].velocity[0])) ? [] : parties;
}

const largest = (parties: Party[], key: keyof Motion): number =>
  Math.max(0, ...parties.flatMap(({ motions }) => motions.map((motion) => length(motion[key]))));

/** Whether something other than these bodies gave them an impulse that three figures would show. */
export function isPushed(parties: Party[]): boolean {
  const gains = parties.map(({ motions: [before, after] }) => subtract(after.momentum, before.momentum));
  return length(gains.reduce(add, zero)) > 1e-4 * largest(parties, "momentum");
}

/** Of several rows, the last is their total. */
function tableOf(key: string, caption: string, headings: string[], rows: string[][]): HTMLElement {
  const head = element("tr", {}, element("td"), ...headings.map((text) => element("th", { scope: "col" }, text)));
  const lines = rows.map(([name = "", ...cells], index) =>
    element(
      "tr",
      index > 0 && index === rows.length - 1 ? { class: "sum" } : {},
      element("th", { scope: "row" }, name),
      ...cells.map((text) => element("td", {}, text)),
    ),
  );
  const parts = [element("caption", {}, caption), element("thead", {}, head), element("tbody", {}, ...lines)];
  return element("table", { "data-key": key }, ...parts);
}

/** Velocity, momentum along each axis, and kinetic energy. `moments` heads their columns. */
export function tablesOf(parties: Party[], dimensions: number, moments: [string, string]): HTMLElement[] {
  const summed = (
    key: string,
    name: string,
    dimension: Dimension,
    size: number,
    of: (motion: Motion) => number,
  ): HTMLElement => {
    const amounts = parties.map(({ name, motions }) => ({ name, before: of(motions[0]), after: of(motions[1]) }));
    const total = (moment: "before" | "after"): number => amounts.reduce((sum, one) => sum + one[moment], 0);
    if (parties.length > 1) amounts.push({ name: say("Total"), before: total("before"), after: total("after") });
    const rows = amounts.map(({ name, before, after }) => [
      name,
      ...[before, after, after - before].map((amount) => figure(cleaned(amount, size))),
    ]);
    return tableOf(key, withUnit(name, dimension), [...moments, say("change")], rows);
  };
  const [speed, momentum] = [largest(parties, "velocity"), largest(parties, "momentum")];
  const velocities = parties.map(({ name, motions }) => [
    name,
    ...motions.map(({ velocity }) => polar(cleanedVector(velocity, speed), dimensions)),
  ]);
  if (parties.length > 1) velocities.push([say("Total"), "", ""]);
  const energyOf = (motion: Motion): number => inner(motion.momentum, motion.velocity) / 2;
  const energy = Math.max(...parties.flatMap(({ motions }) => motions.map(energyOf)));
  return [
    tableOf("velocity", withUnit(dimensions === 3 ? say("Speed") : say("Velocity"), "velocity"), moments, velocities),
    ...axisLetters(dimensions).map((axis, index) => {
      const name = dimensions === 1 ? say("Momentum") : `${say("Momentum")}, ${axis}`;
      return summed(`momentum.${axis}`, name, "momentum", momentum, (motion) => motion.momentum[index] ?? 0);
    }),
    summed("energy", say("Kinetic energy"), "energy", energy, energyOf),
  ];
}
