import { element } from "../dom";
import { short } from "../format";
import type { Lab } from "../lab";
import { notify } from "../notice";

/** A text field for the number at a path. The engine reads what is typed, so 1/3 and 1e-4 will do. */
export class NumberField {
  readonly element: HTMLInputElement;
  private text = "";
  private widest = 0;

  constructor(
    private readonly lab: Lab,
    private readonly path: string,
    label = path,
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
    this.text = short(value);
    if (!this.isTyping) this.write();
  }

  private get isTyping(): boolean {
    return this.element.classList.contains("typing");
  }

  private async submit(): Promise<void> {
    if (!this.isTyping) return;
    this.element.classList.remove("typing");
    const refusal = await this.lab.attempt({ op: "set", path: this.path, value: this.element.value });
    if (refusal) notify(refusal.text);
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
