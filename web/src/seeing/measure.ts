import { button, element, setText } from "../dom";
import type { State } from "../lab";
import type { Page } from "../page";
import type { Tool } from "../classroom/toolbox";
import type { Camera } from "../views/plane/camera";
import { say } from "../words";
import { Bench } from "./bench";
import { componentsOf, readingOf } from "./dials";
import { gatesOf, mostGates, read, written, type Instrument } from "./instruments";
import { Timings } from "./timings";

type Single = "ruler" | "protractor";

/** The Measure tool: a ruler, a protractor and photogates. They are the scene's own until the user changes any. */
export class Measure {
  private readonly bench: Bench;
  private readonly tool: Tool;
  private readonly noteChange: () => void;
  private readonly timings = new Timings();
  private readonly singles = [this.rowFor("ruler", say("Ruler")), this.rowFor("protractor", say("Protractor"))];
  private readonly components = element("p", { id: "ruler-components", class: "quiet" });
  private readonly addGate = button(say("Add a photogate"), () => this.add("gate"));
  private readonly removeGate = button(say("Remove the last"), () => this.removeLast("gate"));

  private isUsers = false;
  /** Those that the scene asks for, which wait for a picture to be laid on. */
  private awaited: Single[] = [];
  private sceneGates = "";
  private sentBeams = "[]";

  constructor(private readonly page: Page) {
    const { lab, viewer } = page;
    this.bench = new Bench(viewer.stage, () => this.changed());
    this.tool = page.tools.add("measure", say("Measure"), (isOpen) => {
      if (isOpen && viewer.stage.canvas.offsetWidth === 0) viewer.select("sim");
      this.refresh();
    });
    const hint = say("Drag them in the picture, or Tab to them and use the arrow keys.");
    this.tool.panel.append(
      ...this.singles.flatMap(({ kind, row }) => (kind === "ruler" ? [row, this.components] : [row])),
      element("div", { class: "bar" }, this.addGate, this.removeGate),
      element("p", { id: "instrument-hint", class: "quiet" }, hint),
      this.timings.section,
    );
    viewer.stage.addLayer({ drawBehind: (_, { camera }) => this.layAwaited(camera), draw: () => this.showPanel() });
    viewer.stage.addLayer(this.bench);
    this.noteChange = page.remember({
      save: (view) => this.isUsers && view.set("measure", written(this.bench.all)),
      restore: (view) => this.restore(view.get("measure")),
    });
    lab.listen((state, news) => {
      if (news.setting) this.followScene(state);
      this.showPanel();
    });
  }

  private rowFor(
    kind: Single,
    name: string,
  ): { kind: Single; row: HTMLElement; box: HTMLInputElement; reading: HTMLElement } {
    const box = element("input", { type: "checkbox", id: `use-${kind}`, autocomplete: "off" });
    box.onchange = () => (box.checked ? this.add(kind) : this.removeLast(kind));
    const reading = element("output", { id: `${kind}-reading`, class: "end" });
    return { kind, box, reading, row: element("div", { class: "bar" }, element("label", {}, box, name), reading) };
  }

  private restore(text: string | null): void {
    const setting = this.page.lab.state?.setting;
    if (!setting) return;
    const suits = (kind: Instrument["kind"]): boolean =>
      setting.dimensions === 2 || (setting.dimensions === 1 && kind !== "protractor");
    this.isUsers = text !== null;
    this.awaited = this.singles
      .map(({ kind }) => kind)
      .filter((kind) => !this.isUsers && suits(kind) && setting.show.includes(kind));
    const instruments = (text === null ? gatesOf(setting) : read(text)).filter(({ kind }) => suits(kind));
    for (const gate of instruments.filter(({ kind }) => kind === "gate" && setting.dimensions === 1))
      gate.points = gate.points.map(() => [gate.points[0]?.[0] ?? 0, 0, 0]);
    this.bench.replace(instruments);
    this.refresh();
  }

  /** Gates that are written into the scene take the place of the user's. */
  private followScene({ setting }: State): void {
    this.tool.setOffered(setting.dimensions < 3);
    const gates = written(gatesOf(setting));
    if (gates === this.sceneGates) return;
    this.sceneGates = gates;
    this.bench.replace([...this.bench.all.filter(({ kind }) => kind !== "gate"), ...gatesOf(setting)]);
    this.refresh();
  }

  private layAwaited(camera: Camera): void {
    for (const kind of this.awaited.splice(0)) this.bench.replace([...this.bench.all, this.bench.make(kind, camera)]);
  }

  private add(kind: Instrument["kind"]): void {
    const { camera } = this.page.viewer.stage;
    if (!camera) return;
    const byKeyboard = document.activeElement?.matches(":focus-visible");
    const instrument = this.bench.make(kind, camera);
    this.bench.replace([...this.bench.all, instrument]);
    this.changed();
    if (byKeyboard) this.bench.focus(instrument);
  }

  private removeLast(kind: Instrument["kind"]): void {
    const last = this.bench.ofKind(kind).at(-1);
    if (last) this.bench.remove(last);
    if (kind === "gate" && this.removeGate.hidden) this.addGate.focus();
  }

  private changed(): void {
    this.isUsers = true;
    this.refresh();
    this.noteChange();
  }

  private refresh(): void {
    const beams = this.bench.ofKind("gate").map(({ points }) => points);
    if (JSON.stringify(beams) !== this.sentBeams) this.page.lab.steer("photogates", { op: "photogates", beams });
    this.sentBeams = JSON.stringify(beams);
    this.page.viewer.stage.draw();
    this.showPanel();
  }

  private showPanel(): void {
    const { state } = this.page.lab;
    const { camera } = this.page.viewer.stage;
    if (!state || !this.tool.isOpen) return;
    for (const { kind, row, box, reading } of this.singles) {
      const [instrument] = this.bench.ofKind(kind);
      row.hidden = kind === "protractor" && state.setting.dimensions === 1;
      box.checked = !!instrument;
      setText(reading, instrument && camera ? readingOf(instrument, camera) : "");
    }
    const [ruler] = this.bench.ofKind("ruler");
    this.components.hidden = !ruler || state.setting.dimensions === 1;
    if (ruler && camera) setText(this.components, componentsOf(ruler, camera).join("\u2003"));
    const gates = this.bench.ofKind("gate").length;
    this.addGate.disabled = gates >= mostGates;
    this.removeGate.hidden = this.timings.section.hidden = gates === 0;
    if (gates > 0) this.timings.show(state);
  }
}
