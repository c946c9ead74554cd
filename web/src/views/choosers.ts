import { button, element, swatch } from "../dom";
import { seriesColour, theme } from "../theme";
import { labelOf, say } from "../words";
import { dot, type Pen } from "./canvas";

const mostSeries = 6;

/** These tell of the solver rather than of the physics. */
const solverColumns = ["energy.error", "touching"];

/** The choices of a menu of columns, by their plain names. */
export const optionsFor = (columns: string[]): HTMLOptionElement[] =>
  columns.map((path) =>
    element("option", { value: path, ...(solverColumns.includes(path) && { class: "lab-only" }) }, labelOf(path)),
  );

/** The menus that say which columns a graph shows. They are its key too. */
export class Choosers {
  readonly element = element("div", { class: "bar choosers" });
  x = "time";
  ys: string[] = [];
  private columns: string[] = [];

  constructor(
    private readonly isAgainstTime: boolean,
    private readonly onChange: () => void,
  ) {}

  /** With x first, where that can be chosen. */
  get paths(): string[] {
    return this.isAgainstTime ? this.ys : [this.x, ...this.ys];
  }

  /** Takes those of `wanted` that can be graphed; with too few of them, something sensible. */
  choose(columns: string[], wanted: string[]): void {
    this.columns = columns;
    let paths = wanted
      .flatMap((path) => [path, `${path}.x`].filter((name) => columns.includes(name)))
      .slice(0, mostSeries);
    if (this.isAgainstTime) {
      const few = columns.filter((name) => name.endsWith(".velocity.x")).slice(0, 4);
      const usual =
        few.length < 4
          ? [...few, "energy.kinetic", "energy.potential"]
          : ["energy.kinetic", "energy.potential", "energy.total"];
      this.ys = paths.length > 0 ? paths : usual.slice(0, Math.max(3, few.length % 4));
    } else {
      if (paths.length === 1) paths = ["time", ...paths];
      if (paths.length === 0)
        paths =
          columns[2]?.includes(".") && !columns[1]?.startsWith("energy")
            ? columns.slice(1, 3)
            : ["time", "energy.kinetic"];
      [this.x = "time", ...this.ys] = paths;
    }
    this.makeMenus();
  }

  /** For a picture of the page, in its coordinates: each curve's colour and name, in the place of its menu. */
  drawKey(pen: Pen): void {
    this.ys.forEach((path, series) => {
      const { left, top, width, height } = this.element.children[series]?.getBoundingClientRect() ?? new DOMRect();
      if (width === 0) return;
      dot(pen, [left + 6, top + height / 2], 5, seriesColour(series));
      [pen.fillStyle, pen.textAlign, pen.textBaseline] = [theme.ink, "left", "middle"];
      pen.fillText(labelOf(path), left + 16, top + height / 2, width - 16);
    });
  }

  private menu(name: string, chosen: string, mark: Node | string, choose: (path: string) => void): HTMLElement {
    const isRemovable = typeof mark !== "string" && this.ys.length > 1;
    const select = element(
      "select",
      { "aria-label": name, autocomplete: "off" },
      ...optionsFor(this.columns),
      ...(isRemovable ? [new Option(say("(remove)"), "")] : []),
    );
    select.value = chosen;
    select.onchange = () => {
      choose(select.value);
      if (select.value === "") this.remakeMenus();
      this.onChange();
    };
    return element("label", {}, mark, select);
  }

  private menuName(number: number): string {
    if (this.isAgainstTime) return say("value {number}", { number });
    return number > 1 ? say("y axis {number}", { number }) : say("y axis");
  }

  private makeMenus(): void {
    const menus = this.ys.map((path, series) =>
      this.menu(this.menuName(series + 1), path, swatch(`var(--colour${series})`), (chosen) =>
        this.ys.splice(series, 1, ...(chosen ? [chosen] : [])),
      ),
    );
    if (!this.isAgainstTime)
      menus.push(this.menu(say("x axis"), this.x, say("against"), (chosen) => (this.x = chosen)));
    if (this.ys.length < mostSeries)
      menus.push(button(say("Add"), () => this.add(), { "aria-label": say("Add a value") }));
    this.element.replaceChildren(...menus);
  }

  /** The control that had the focus is gone, so the last curve's menu takes it. */
  private remakeMenus(): void {
    this.makeMenus();
    this.element.querySelectorAll("select")[this.ys.length - 1]?.focus();
  }

  private add(): void {
    const unused = this.columns.filter((path) => path !== "time" && !this.paths.includes(path));
    const ofAnotherBody = unused.find((path) => path.endsWith(this.ys[0]?.replace(/^[^.]*/, "") || path));
    this.ys.push(ofAnotherBody ?? unused[0] ?? "time");
    this.remakeMenus();
    this.onChange();
  }
}
