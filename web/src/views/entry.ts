import { element, setText } from "../dom";
import { readNumber, short, unitOf, type Dimension } from "../format";
import { notify } from "../notice";
import { say } from "../words";

/** A labelled field, with its unit, for a number that belongs to the page and not to the scene. */
export class Entry {
  readonly element: HTMLElement;
  private readonly input = element("input", { class: "number", autocomplete: "off" });
  private readonly unit = element("span");
  private dimension: Dimension = "number";
  private text = "";

  constructor(label: string, onEnter: (value: number) => void) {
    this.element = element("span", { class: "entry" }, element("label", {}, label, this.input), this.unit);
    this.input.onchange = () => {
      const typed = this.input.value;
      const value = readNumber(typed, this.dimension);
      this.input.value = this.text;
      if (value === null)
        notify(say("“{typed}” is not a number. Type one such as {example}.", { typed, example: short(0.25) }));
      else onEnter(value);
    };
  }

  /** A frame must not wipe out what is being typed. */
  show(value: number, dimension: Dimension, digits = 7): void {
    const isTyping = this.input.matches(":focus") && this.input.value !== this.text;
    [this.text, this.dimension] = [short(value, digits), dimension];
    if (!isTyping && this.input.value !== this.text) this.input.value = this.text;
    setText(this.unit, unitOf(dimension));
  }
}
