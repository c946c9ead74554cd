import { unitOf } from "../format";
import type { Lab } from "../lab";
import type { Action } from "../protocol";
import { dimensionOf, nameOf } from "../words";
import { isVerticalGravity, startNameOf } from "../words/paths";

/** How the value at a path is put before the user. */
export interface Dial {
  path: string;
  name: string;
  unit: string;
  /** What is shown, over the engine's value. */
  factor: number;
  /** It stands for the value at time 0, whatever the time is. */
  isOfStart: boolean;
}

/** Of all values only these are worked out, and so change by themselves. */
export const isMotion = (path: string): boolean => /\.(position|velocity|spin|angle)(\.[xyz])?$/.test(path);

/** As the scene's text has it. */
export const plainDial = (path: string): Dial => ({
  path,
  name: nameOf(path),
  unit: unitOf(dimensionOf(path)),
  factor: 1,
  isOfStart: false,
});

/** As a school book has it: angles in degrees, gravity as a strength, and motion as it is at the start. */
export function classDial(path: string, value: number): Dial {
  const start = startNameOf(path);
  // A mass that changed on the way would break the conservation laws that a class has come to see.
  const dial = { ...plainDial(path), isOfStart: !!start || path.endsWith(".mass") };
  if (start) dial.name = start;
  if (isVerticalGravity(path) && value <= 0) return { ...dial, name: nameOf("world.gravity"), factor: -1 };
  return dimensionOf(path) === "angle" ? { ...dial, unit: "°", factor: 180 / Math.PI } : dial;
}

/** The action that sets a dial to what is `shown`. For a value of the start, the clock is first sent back there. */
export function prepareSetting(lab: Lab, { path, factor, isOfStart }: Dial, shown: number): Action {
  const { playing, latest } = lab.state?.frame ?? {};
  if (isOfStart && (playing || latest)) lab.press("pause; reset");
  return { op: "set", path, value: String(shown / factor) };
}
