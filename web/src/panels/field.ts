import { element } from "../dom";
import { grouped, readNumber, short } from "../format";
import type { Lab } from "../lab";
import { notify } from "../notice";
import type { Action } from "../protocol";
import { dimensionOf, say } from "../words";
import { plainRefusal } from "../words/refusals";
import { prepareSetting, type Dial } from "./dial";

/** A text field for the number at a path. It takes 1/3, 0,5 and 1e-4, with or without the unit, and also `auto`. */
export class NumberField {
  readonly element: HTMLInputElement;
  private text = "";
  private widest = 0;

  constructor(
    private readonly lab: Lab,
    private readonly dial: Dial,
    label = dial.path,
  ) {
    this.element = element("input", { class: "number", "aria-label": label, autocomplete: "off" });
    this.element.oninput = () => this.element.classList.add("typing");
    this.element.onchange = this.element.onblur = () => void this.submit();
    this.element.onkeydown = ({ key }) => {
      if (key === "Enter") void this.submit();
      if (key === "Escape") this.giveUpTyping();
    };
  }

  /** It shows the value at once, unless the user is in the middle of typing another. */
  show(value: number): void {
    const text = short(value * this.dial.factor);
    this.text = this.dial.unit ? grouped(text) : text;
    if (!this.isTyping) this.write();
  }

  private get isTyping(): boolean {
    return this.element.classList.contains("typing");
  }

  private async submit(): Promise<void> {
    if (!this.isTyping) return;
    this.element.classList.remove("typing");
    const typed = this.element.value;
    const action = this.actionFor(typed);
    if (action) {
      const refusal = await this.lab.attempt(action);
      if (refusal) notify(plainRefusal(refusal.text, this.dial.name));
    } else {
      this.write();
      notify(
        say("“{typed}” is not a clear number. Type one such as {example} or 1500.", { typed, example: short(1.5) }),
      );
    }
  }

  private actionFor(typed: string): Action | null {
    const { path, unit } = this.dial;
    if (typed.trim() === "auto") return { op: "set", path, value: "auto" };
    const value = unit === "°" ? readNumber(typed.replace(/°\s*$/, "")) : readNumber(typed, dimensionOf(path));
    return value === null ? null : prepareSetting(this.lab, this.dial, value);
  }

  private giveUpTyping(): void {
    this.element.classList.remove("typing");
    this.write();
  }

  private write(): void {
    const { element, text } = this;
    if (element.value === text) return;
    // What was selected to be typed over stays selected.
    const isSelected = document.activeElement === element && element.selectionStart !== element.selectionEnd;
    element.value = text;
    if (isSelected) element.select();
    // It only grows, or a table would tremble.
    if (text.length > this.widest) element.style.setProperty("--digits", String((this.widest = text.length)));
  }
}
