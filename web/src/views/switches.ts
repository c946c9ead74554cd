import { element, input, part } from "../dom";

/** The checkboxes that say what is drawn. Each is named in a link's `show`, and in a scene's. */
export class Switches {
  private readonly boxes = new Map<string, HTMLInputElement>();
  private readonly listeners = new Map<string, () => void>();
  /** Those that the present scene has turned on, which go off again with it. */
  private ofScene: string[] = [];

  constructor(private readonly onChange: (name: string) => void) {
    for (const name of ["sim", "velocity", "momentum", "centre", "trails", "frame"]) this.watch(name);
  }

  get shown(): string[] {
    return [...this.boxes].filter(([, box]) => box.checked).map(([name]) => name);
  }

  /** Adds one that is off at first. `onToggle` hears of each change, whether by the user, a link or a scene. */
  add(name: string, label: string, onToggle: () => void = () => undefined): HTMLInputElement {
    const box = element("input", { type: "checkbox", id: `show-${name}`, autocomplete: "off" });
    part("switches").append(element("label", {}, box, label));
    this.listeners.set(name, onToggle);
    this.watch(name);
    return box;
  }

  /** Turns these on, and the others off. */
  show(names: string[]): void {
    for (const [name, box] of this.boxes) {
      if (box.checked === names.includes(name)) continue;
      box.checked = !box.checked;
      this.listeners.get(name)?.();
    }
  }

  /** A scene has been opened that asks for these. `shown` is what its link says instead, if anything. */
  open(asked: string[], shown?: string[]): void {
    const kept = this.shown.filter((name) => !this.ofScene.includes(name));
    this.ofScene = asked.filter((name) => !this.boxes.get(name)?.defaultChecked);
    this.show(shown ?? [...kept, ...asked]);
  }

  private watch(name: string): void {
    const box = input(`show-${name}`);
    this.boxes.set(name, box);
    box.addEventListener("change", () => {
      this.listeners.get(name)?.();
      this.onChange(name);
    });
  }
}
