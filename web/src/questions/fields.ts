import { element } from "../dom";
import { counted, readNumber, short } from "../format";
import { classDial } from "../panels/dial";
import { dimensionOf, say } from "../words";

/** Why a form cannot be taken, in words for the user. */
export class Fault extends Error {}

/** A labelled field for a value at some path, which the user reads and types as a school book has it. */
export class ValueField {
  readonly input = element("input", { class: "number", autocomplete: "off", spellcheck: "false" });
  readonly element: HTMLElement;
  private readonly unit = element("span", { class: "unit" });
  private path = "";
  private factor = 1;

  constructor(label: string, path = "", unit?: string) {
    this.element = element("label", { class: "value" }, element("span", {}, label), this.input, this.unit);
    this.standFor(path, unit);
  }

  standFor(path: string, unit?: string): void {
    const dial = classDial(path, 0);
    [this.path, this.factor] = [path, dial.factor];
    this.unit.textContent = unit ?? dial.unit;
  }

  write(value: number): void {
    this.input.value = short(value * this.factor, 10);
  }

  /** Throws a Fault, and takes the focus, if it holds no number. */
  read(): number {
    const typed = this.input.value;
    const value = readNumber(
      typed.replace(/[°%]\s*$/, ""),
      Math.abs(this.factor) === 1 ? dimensionOf(this.path) : "number",
    );
    if (value !== null) return value / this.factor;
    this.input.focus();
    throw new Fault(say("Type a number, such as {example}, in the unit that is shown.", { example: short(1.5) }));
  }

  /** Throws a Fault unless it holds a whole number from 1 to `most`. */
  readCount(most: number): number {
    const count = this.read();
    if (Number.isInteger(count) && count >= 1 && count <= most) return count;
    this.input.focus();
    throw new Fault(say("Type a whole number from 1 to {most}.", { most: counted(most) }));
  }
}

export const labelled = (label: string, control: HTMLElement): HTMLElement =>
  element("label", { class: "stacked" }, element("span", {}, label), control);

export function menu(choices: [value: string, label: string][], chosen: string): HTMLSelectElement {
  const options = choices.map(([value, label]) => new Option(label, value, false, value === chosen));
  return element("select", { autocomplete: "off" }, ...options);
}

/** A form that says under itself why `submit` failed. */
export function form(submit: () => Promise<void>, ...children: HTMLElement[]): HTMLFormElement {
  const fault = element("p", { class: "fault", role: "alert" });
  const made = element("form", {}, ...children, fault);
  made.onsubmit = (event) => {
    event.preventDefault();
    fault.textContent = "";
    submit().catch((error: Error) => (fault.textContent = error.message));
  };
  return made;
}
