import { element } from "../dom";
import type { Lab } from "../lab";
import { nameOf } from "../words";

const usualMost = 6;

/** The control for the path `bodies`. It is a menu, since each change starts the scene again. */
export class BodyCount {
  readonly path = "bodies";
  private readonly menu = element("select", { id: "body-number", autocomplete: "off" });
  readonly element = element(
    "div",
    { class: "count" },
    element("label", { for: this.menu.id, title: this.path }, nameOf(this.path)),
    this.menu,
  );

  constructor(private readonly lab: Lab) {
    this.menu.onchange = () => lab.steer(this.path, { op: "set", path: this.path, value: this.menu.value });
  }

  focus(): void {
    this.menu.focus();
  }

  show(count: number): void {
    if (this.lab.isSteering(this.path) || this.menu.value === String(count)) return;
    const counts = new Set([...Array.from({ length: usualMost }, (_, index) => index + 1), count]);
    this.menu.replaceChildren(...[...counts].map((option) => new Option(String(option))));
    this.menu.value = String(count);
  }
}
