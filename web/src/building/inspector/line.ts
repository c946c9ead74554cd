import { button, element, setText } from "../../dom";
import { unitOf } from "../../format";
import { say } from "../../words";
import { icon } from "../icon";
import { textOf } from "./entries";
import type { MenuRow, Row } from "./rows";

export interface LineEvents {
  /** Resolves once the entry has been taken or refused. */
  enter(entry: string | boolean): Promise<unknown>;
  toggleSlider(): void;
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function controlFor({ kind }: Row): Control {
  if (kind === "menu") return element("select");
  if (kind === "sentence") return element("textarea", { rows: "2" });
  const type = kind === "check" ? "checkbox" : kind === "colour" ? "color" : "text";
  return element("input", { type, autocomplete: "off", class: kind === "number" ? "number" : "" });
}

let lines = 0;

/** One row of the inspector on the page. */
export class Line {
  readonly element: HTMLElement;

  private readonly control: Control;
  private readonly unit = element("span", { class: "unit quiet" });
  private readonly slider: HTMLButtonElement;
  private isTyping = false;
  private entriesOnTheirWay = 0;

  constructor(
    private row: Row,
    private readonly events: LineEvents,
  ) {
    const { label, kind } = row;
    const control = (this.control = controlFor(row));
    control.id = `built-${++lines}`;
    const title = say("Slider: {name}", { name: label });
    this.slider = button("", () => events.toggleSlider(), { "aria-label": title, title, class: "offer" });
    this.slider.append(icon("M3 12h8M17 12h4M11 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0"));
    this.element = element("div", { class: `line is-${kind}` }, element("label", { for: control.id }, label), control);
    if (kind === "number") {
      this.unit.id = `${control.id}-unit`;
      control.setAttribute("aria-describedby", this.unit.id);
      this.element.append(this.unit, this.slider);
      control.onfocus = () => (control as HTMLInputElement).select();
    }

    control.oninput = () => (this.isTyping = true);
    control.onchange = control.onblur = () => void this.submit();
    control.onkeydown = (event) => {
      if (event.key === "Escape") this.giveUpTyping();
      if (event.key !== "Enter" || kind === "menu") return;
      event.preventDefault();
      void this.submit();
    };
  }

  /** `sliders` are the paths that have one now. */
  show(row: Row, sliders: string[]): void {
    this.row = row;
    if (row.kind === "number") {
      setText(this.unit, row.dimension === "angle" ? "°" : unitOf(row.dimension));
      this.control.setAttribute("placeholder", row.blank ?? "");
      this.slider.hidden = !row.path || (row.value === null && !row.provide);
      this.slider.ariaPressed = String(sliders.includes(row.path ?? ""));
    }
    if (row.kind === "menu") this.offer(row);
    this.write();
  }

  /** Hands on what has been typed. */
  async submit(): Promise<void> {
    const { control } = this;
    if (!this.isTyping) return;
    this.isTyping = false;
    this.entriesOnTheirWay++;
    await this.events.enter(this.row.kind === "check" ? (control as HTMLInputElement).checked : control.value);
    this.entriesOnTheirWay--;
    this.write();
  }

  private offer({ options }: MenuRow): void {
    const listed = JSON.stringify(options);
    if (this.control.dataset.options === listed) return;
    this.control.dataset.options = listed;
    this.control.replaceChildren(...options.map(([value, label]) => element("option", { value }, label)));
  }

  private giveUpTyping(): void {
    this.isTyping = false;
    this.write();
  }

  private write(): void {
    const { row } = this;
    const control = this.control as HTMLInputElement;
    if (this.isTyping || this.entriesOnTheirWay > 0) return;
    if (row.kind === "check") {
      control.checked = row.value;
      return;
    }
    const text = row.kind === "number" ? textOf(row) : row.value;
    if (control.value === text) return;
    control.value = text;
    if (row.kind === "number" && document.activeElement === control) control.select();
  }
}
