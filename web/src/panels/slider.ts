import { element } from "../dom";
import { denoised, roundUp, short } from "../format";
import type { Lab, State } from "../lab";
import { NumberField } from "./field";

const notches = 200;

export interface Scale {
  low: number;
  high: number;
  logarithmic?: boolean;
}

/** How far a slider that starts at 0 should go: far enough to matter within a second, to the first body. */
function reachFromZero(path: string, state: State | null): number {
  const time = state?.setting.speed ?? 1;
  const [mass, radius] = [state?.bodies.mass(0) || 1, state?.bodies.radius(0) || 1];
  if (/\.(drag|damping)$/.test(path)) return (4 * mass) / time;
  if (path.endsWith(".stiffness")) return (40 * mass) / time ** 2;
  return (20 * radius) / time ** (path.includes(".gravity") ? 2 : path.includes(".velocity") ? 1 : 0);
}

/** A range that suits a value of this kind and size. */
export function scaleFor(path: string, value: number, state: State | null): Scale {
  if (path.endsWith("restitution")) return { low: 0, high: 1 };
  if (path.endsWith(".angle") && Math.abs(value) <= Math.PI) return { low: -Math.PI, high: Math.PI };
  if (path.endsWith("rolling_friction")) return { low: 0, high: value > 0.2 ? roundUp(value) : 0.2 };
  if (path.endsWith("friction")) return { low: 0, high: value > 1 ? roundUp(value) : 1 };
  if (/\.(mass|density)$|^contact\.stiffness$/.test(path))
    return { low: value / 100, high: value * 100, logarithmic: true };
  if (/\.(diameter|width|radius)$/.test(path)) return { low: value / 4, high: value * 4, logarithmic: true };
  // A spring may have no length, but a rod or a rope may not.
  if (state?.setting.columns.includes(`joints.${path.replace(/\.length$/, ".tension")}`))
    return { low: value / 4, high: value * 4, logarithmic: true };
  const high = roundUp(value !== 0 ? 3 * Math.abs(value) : reachFromZero(path, state));
  return { low: /\.(gravity|position|velocity|spin|angle|force|thrust|torque|rotate)\b/.test(path) ? -high : 0, high };
}

/** Whether a scale holds a value, and can tell it from 0. */
function suits({ low, high, logarithmic }: Scale, value: number): boolean {
  const margin = 0.01 * Math.abs(value); // a slider's values are rounded
  const isVisible = logarithmic || value === 0 || Math.abs(value) + margin >= (high - low) / notches / 10;
  return value + margin >= low && value - margin <= high && isVisible;
}

/** Drag is what most books call damping. */
const nameOf = (path: string): string =>
  path === "world.drag"
    ? "damping (drag)"
    : path.replace(/^(world|contact|run)\./, "").replace(/\.|_(?=friction$|restitution$)/g, " ");

/** A slider with a number field, for one path. It leaves its usual scale only while the value lies outside it. */
export class Slider {
  private static made = 0;
  readonly element: HTMLElement;
  private readonly range = element("input", { type: "range", max: `${notches}`, id: `slider-${Slider.made++}` });
  private readonly field: NumberField;
  private scale: Scale;
  private isGripped = false;

  constructor(
    private readonly lab: Lab,
    readonly path: string,
    private usual: Scale,
    name = nameOf(path),
  ) {
    this.scale = usual;
    this.field = new NumberField(lab, path, `${name} value`);
    this.range.autocomplete = "off";
    this.range.oninput = () => {
      const { low, high, logarithmic } = this.scale;
      const share = this.range.valueAsNumber / notches;
      const value = logarithmic ? low * (high / low) ** share : denoised(low + (high - low) * share, high);
      lab.steer(path, { op: "set", path, value: value.toPrecision(3) });
    };
    this.range.onpointerdown = () => this.grip();
    this.element = element(
      "div",
      { class: "slider" },
      element("label", { for: this.range.id, title: path }, name),
      this.range,
      this.field.element,
    );
  }

  setScale(usual: Scale): void {
    this.usual = usual;
  }

  focus(): void {
    this.range.focus();
  }

  show(exact: number): void {
    // Of all values, only a body's motion is worked out, and so has rounding.
    const value = /\.(position|velocity|spin|angle)\b/.test(this.path) ? denoised(exact, this.usual.high) : exact;
    this.field.show(value);
    if (this.isGripped || this.lab.isSteering(this.path)) return;
    if (suits(this.usual, value)) this.scale = this.usual;
    else if (!suits(this.scale, value)) this.scale = this.scaleAround(value);
    const { low, high, logarithmic } = this.scale;
    const share = logarithmic ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
    const notch = Math.round(notches * share);
    if (this.range.valueAsNumber !== notch) this.range.valueAsNumber = notch;
    if (this.range.ariaValueText !== short(value)) this.range.ariaValueText = short(value);
  }

  /** The scale holds still under a pointer. */
  private grip(): void {
    const held = new AbortController();
    const letGo = (): void => {
      held.abort();
      this.isGripped = false;
      void this.lab.refresh();
    };
    this.isGripped = true;
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, letGo, { signal: held.signal });
  }

  private scaleAround(value: number): Scale {
    const { low, high, logarithmic } = this.usual;
    if (!logarithmic) return scaleFor(this.path, value, this.lab.state);
    const reach = Math.sqrt(high / low);
    return { low: value / reach, high: value * reach, logarithmic };
  }
}
