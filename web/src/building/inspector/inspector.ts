import { button, element } from "../../dom";
import type { Lab } from "../../lab";
import { bodyColour, cssOf, rgbOf } from "../../theme";
import { called, say } from "../../words";
import { isBody, isWall, set, thingCalled, thingsIn, type Change, type Design } from "../design";
import { isCopyable, newCopy } from "../making";
import type { Workbench } from "../workbench";
import { planFor } from "./entries";
import { Line } from "./line";
import type { NumberRow, Row } from "./rows";
import { sceneRows } from "./scene";
import { pairRows } from "./surfaces";
import { thingRows } from "./things";

/** Puts some elements in a parent, without disturbing those that are there, which may have the focus. */
function arrange(parent: HTMLElement, children: HTMLElement[]): void {
  for (const child of [...parent.children]) if (!children.includes(child as HTMLElement)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

const keyOf = ({ kind, label }: Row): string => `${kind} ${label}`;

/** The values of the chosen thing, or of the scene. */
export class Inspector {
  readonly element: HTMLElement;

  private readonly menu = element("select", { "aria-label": say("What to change") });
  private readonly copy = button(say("Copy"), () => this.bench.changeChosen(newCopy));
  private readonly remove = button(say("Delete"), () => this.removeChosen());
  private readonly main = element("div", { class: "lines" });
  private readonly more = element("div", { class: "lines" });
  private readonly fold = element("details", {}, element("summary", {}, say("More values")), this.more);
  private lines = new Map<string, Line>();
  /** The name of the thing that the lines show. */
  private shown: string | null = null;
  private partner = "";

  constructor(
    private readonly lab: Lab,
    private readonly bench: Workbench,
  ) {
    const bar = element("div", { class: "chosen" }, this.menu, this.copy, this.remove);
    this.element = element("div", { class: "inspector gives-away" }, bar, this.main, this.fold);
    this.menu.onchange = () => bench.choose(this.menu.value || null);
    bench.listen(() => this.show());
  }

  private get sliders(): string[] {
    return this.bench.design?.view.controls ?? this.lab.state?.frame.controls.map(({ path }) => path) ?? [];
  }

  private rowsOf(design: Design, name: string | null): Row[] {
    if (name === null) return sceneRows(design);
    const thing = thingCalled(design, name);
    const setting = this.lab.state?.setting;
    if (!thing || !setting) return [];
    const colour = isBody(thing) ? cssOf(rgbOf(bodyColour(setting, design.body.indexOf(thing)))) : "";
    const choose = (partner: string): void => void (this.partner = partner);
    const against = isBody(thing) || isWall(thing) ? pairRows(design, thing, this.partner, choose) : [];
    return [...thingRows(design, thing, colour), ...against];
  }

  private show(): void {
    const { design, chosen } = this.bench;
    if (!design) return;
    const name = chosen?.name ?? null;
    if (name !== this.shown) {
      for (const line of this.lines.values()) void line.submit();
      this.shown = name;
      this.partner = "";
    }
    this.list(design);
    this.copy.hidden = !chosen || !isCopyable(chosen);
    this.remove.hidden = !chosen;

    const rows = this.rowsOf(design, name);
    const old = this.lines;
    this.lines = new Map(rows.map((row) => [keyOf(row), old.get(keyOf(row)) ?? this.newLine(row)]));
    const elementsOf = (some: Row[]): HTMLElement[] =>
      some.flatMap((row) => {
        const line = this.lines.get(keyOf(row));
        line?.show(row, this.sliders);
        return line?.element ?? [];
      });
    arrange(this.main, elementsOf(rows.filter(({ isMinor }) => !isMinor)));
    arrange(this.more, elementsOf(rows.filter(({ isMinor }) => isMinor)));
    this.fold.hidden = this.more.childElementCount === 0;
  }

  private list(design: Design): void {
    const names = ["", ...thingsIn(design).map(({ name }) => name)];
    if (names.join() !== [...this.menu.options].map(({ value }) => value).join() || this.menu.length === 0)
      this.menu.replaceChildren(
        ...names.map((value) => element("option", { value }, called(value) || say("The scene"))),
      );
    this.menu.value = this.shown ?? "";
  }

  /** Its row is looked up when its turn comes, since an entry before it may still be on its way. */
  private newLine(first: Row): Line {
    const change = (plan: (row: Row) => ReturnType<typeof planFor>): Promise<boolean> => {
      const name = this.shown;
      return this.bench.change((design) => {
        const isRenamed = name !== null && !thingCalled(design, name);
        const row = this.rowsOf(design, isRenamed ? (this.shown ?? name) : name).find(
          (row) => keyOf(row) === keyOf(first),
        );
        return row ? plan(row) : [];
      });
    };
    return new Line(first, {
      enter: (entry) => change((row) => planFor(row, entry)),
      toggleSlider: () => void change((row) => (row.kind === "number" ? this.toggled(row) : [])),
    });
  }

  private toggled({ path = "", provide = [] }: NumberRow): Change[] {
    const { sliders } = this;
    const others = sliders.filter((other) => other !== path);
    return [...provide, set("view", "controls", others.length < sliders.length ? others : [...sliders, path])];
  }

  /** The button hides itself, so the menu takes its focus. */
  private removeChosen(): void {
    this.menu.focus();
    void this.bench.removeChosen();
  }
}
