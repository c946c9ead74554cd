import { element } from "../dom";
import { denoised, hasUnits, short } from "../format";
import type { Lab } from "../lab";
import { say } from "../words";
import { isMotion, prepareSetting, type Dial } from "./dial";
import { NumberField } from "./field";
import "./slider.css";
import { evenStops, nearest, roundStops, scaleFor, suits, type Scale } from "./stops";

/** A slider with a number field, for one path. It leaves its usual scale only while the value lies outside it. */
export class Slider {
  private static made = 0;
  readonly element: HTMLElement;
  private readonly range = element("input", { type: "range", id: `slider-${Slider.made++}`, autocomplete: "off" });
  private readonly field: NumberField;
  private scale: Scale;
  /** As they are shown. */
  private stops: number[] = [];
  private isGripped = false;

  /** Given the scene's `own` value, it stops only there and at round numbers. */
  constructor(
    private readonly lab: Lab,
    readonly dial: Dial,
    private usual: Scale,
    private readonly own?: number,
  ) {
    const { path, name, unit } = dial;
    this.scale = usual;
    this.layOut();
    this.field = new NumberField(lab, dial, say("{name}, value", { name }));
    this.range.oninput = () => lab.steer(path, prepareSetting(lab, dial, this.stops[this.range.valueAsNumber] ?? 0));
    this.range.onpointerdown = () => this.grip();
    this.element = element(
      "div",
      { class: unit || hasUnits() ? "slider with-unit" : "slider", "data-path": path },
      element("label", { for: this.range.id, title: path }, name),
      this.range,
      this.field.element,
      element("span", { class: "unit" }, unit),
    );
  }

  get path(): string {
    return this.dial.path;
  }

  setScale(usual: Scale): void {
    this.usual = usual;
  }

  focus(): void {
    this.range.focus();
  }

  show(exact: number): void {
    const value = isMotion(this.path) ? denoised(exact, this.usual.high) : exact;
    this.field.show(value);
    if (this.isGripped || this.lab.isSteering(this.path)) return;
    const scale = [this.usual, this.scale].find((scale) => suits(scale, value)) ?? this.scaleAround(value);
    if (this.scale !== (this.scale = scale)) this.layOut();
    const shown = value * this.dial.factor;
    const [notch, text] = [nearest(this.stops, shown), `${short(shown)} ${this.dial.unit}`.trimEnd()];
    if (this.range.valueAsNumber !== notch) this.range.valueAsNumber = notch;
    if (this.range.ariaValueText !== text) this.range.ariaValueText = text;
  }

  private layOut(): void {
    const { factor } = this.dial;
    const ends = [this.scale.low * factor, this.scale.high * factor];
    const shown = { ...this.scale, low: Math.min(...ends), high: Math.max(...ends) };
    this.stops = this.own === undefined ? evenStops(shown) : roundStops(shown, this.own * factor);
    this.range.max = String(this.stops.length - 1);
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
