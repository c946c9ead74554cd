import { button, download, element, swatch } from "../dom";
import { csv } from "../format";
import type { State } from "../lab";
import { seriesColour, theme } from "../theme";
import { Axes, beginDrawing, dot, label, padded, type Point, type Range } from "./canvas";
import { isUsable, readGraphView, usualView, type GraphView } from "./graphview";

const mostSeries = 6;

/** Columns of the history against another, or against a time axis that scrolls. */
export class Graph {
  readonly canvas = element("canvas", { tabindex: "0", role: "application" });
  private x = "time";
  private ys: string[] = [];
  private columns: string[] = [];
  private state: State | null = null;
  private clearedAt = -Infinity;
  private axes: Axes | null = null;
  private current = usualView;

  private readonly choosers = element("div", { class: "bar" });
  private readonly autoscale = button("Autoscale", () =>
    this.setRanges(this.current.x || !this.axes ? null : [this.axes.x, this.axes.y]),
  );
  private readonly dots = button("Dots", () => this.change({ dots: !this.current.dots }));

  constructor(
    private readonly host: HTMLElement,
    private readonly scrolls: boolean,
    private readonly onChange: () => void,
  ) {
    this.canvas.ariaLabel = `${scrolls ? "Values against time" : "One value against another"}. The arrow keys pan; plus and minus zoom.`;
    this.dots.ariaPressed = "false";
    const clear = (): void => {
      this.clearedAt = this.state?.frame.summary.time ?? -Infinity;
      this.draw();
    };
    const tools = element(
      "div",
      { class: "bar" },
      this.autoscale,
      button("+", () => this.zoom(1 / 1.5), { "aria-label": "Zoom in" }),
      button("−", () => this.zoom(1.5), { "aria-label": "Zoom out" }),
      this.dots,
      button("Clear", clear),
      button("CSV", () => this.saveCsv()),
    );
    host.append(this.choosers, element("div", { class: "plot" }, this.canvas), tools);
    this.listenToPointerAndKeys();
  }

  /** The paths shown: x first, unless it scrolls. */
  get paths(): string[] {
    return this.scrolls ? this.ys : [this.x, ...this.ys];
  }

  get view(): GraphView {
    return this.current;
  }

  setView(view: unknown): void {
    this.current = readGraphView(view);
    this.autoscale.ariaPressed = String(!this.current.x && !this.current.y);
    this.dots.ariaPressed = String(this.current.dots);
    this.draw();
  }

  /** Shows those of `wanted` that can be graphed; with too few of them, something sensible. */
  choose(columns: string[], wanted: string[]): void {
    this.columns = columns;
    const known = (paths: string[]): string[] =>
      paths.flatMap((path) => [path, `${path}.x`].filter((name) => columns.includes(name))).slice(0, mostSeries);
    let paths = known(wanted);
    if (this.scrolls) {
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
    this.makeChoosers();
    this.setView({ dots: this.current.dots });
  }

  show(state: State, restarted: boolean): void {
    this.state = state;
    if (restarted || state.frame.summary.time < this.clearedAt) this.clearedAt = -Infinity;
  }

  draw(): void {
    const surface = this.host.hidden ? null : beginDrawing(this.canvas);
    if (!surface || !this.state) return;
    const { pen } = surface;
    const { history, frame, setting } = this.state;
    const now = frame.summary.time;
    const span = 10 * setting.speed;
    const timeWindow: Range = [Math.max(now - span, 0), Math.max(now, span)];
    const [first, end] = this.rows(this.scrolls ? (this.current.x ?? timeWindow)[0] : -Infinity);
    // The last point is the present, which is not in the history.
    const value = (row: number, column: number): number =>
      row < end ? history.at(row, column) : (frame.present[column] ?? NaN);
    const rangeOf = (columns: number[]): Range => {
      let [low, high] = [Infinity, -Infinity];
      for (const column of columns) {
        for (let row = first; row <= end; row++) {
          const number = value(row, column);
          if (number < low) low = number;
          if (number > high) high = number;
        }
      }
      return padded(low, high);
    };

    const x = history.columns.indexOf(this.x);
    const ys = this.ys.map((path) => history.columns.indexOf(path));
    const xRange = this.current.x ?? (this.scrolls ? timeWindow : rangeOf([x]));
    const yRange = this.current.y ?? rangeOf(ys);
    const axes = (this.axes = new Axes(surface, xRange, yRange, this.x, ys.length === 1 ? this.ys.join() : ""));
    const asDots = this.current.dots;
    ys.forEach((y, series) => {
      pen.strokeStyle = pen.fillStyle = seriesColour(series);
      pen.lineWidth = 1.8;
      pen.beginPath();
      for (let row = first; row <= end; row++) {
        const [across, down] = axes.place(value(row, x), value(row, y));
        if (asDots) pen.fillRect(across - 1.2, down - 1.2, 2.4, 2.4);
        else pen.lineTo(across, down);
      }
      pen.stroke();
      dot(pen, axes.place(value(end, x), value(end, y)), 4.5, seriesColour(series));
    });
    pen.restore();
  }

  /** Adds the key that the choosers give on the page, for a picture that leaves it. */
  drawKey(): void {
    const pen = this.canvas.getContext("2d");
    const left = (this.axes?.left ?? 0) + 14;
    if (!pen || this.ys.length < 2) return;
    this.ys.forEach((path, series) => {
      dot(pen, [left, 22 + 18 * series], 5, seriesColour(series));
      label(pen, path, [left + 10, 22 + 18 * series], "left", theme.ink);
    });
  }

  /** The rows of the history from just before `from` to the present. */
  private rows(from: number): [number, number] {
    if (!this.state) return [0, 0];
    const { history, frame } = this.state;
    const end = history.rowsUntil(frame.summary.time);
    return [Math.min(Math.max(history.rowsUntil(from) - 1, history.rowsUntil(this.clearedAt)), end), end];
  }

  private saveCsv(): void {
    if (!this.state) return;
    const { history } = this.state;
    const paths = [...new Set(["time", this.x, ...this.ys])];
    const columns = paths.map((path) => history.columns.indexOf(path));
    const [first, end] = this.rows(-Infinity);
    const rows = Array.from({ length: end - first }, (_, row) =>
      columns.map((column) => history.at(first + row, column)),
    );
    download("graph.csv", csv([paths, ...rows]));
  }

  private makeChoosers(): void {
    const chooser = (
      name: string,
      chosen: string,
      mark: Node | string,
      choose: (path: string) => void,
    ): HTMLElement => {
      const removable = name !== "x axis" && this.ys.length > 1;
      const select = element(
        "select",
        { "aria-label": name },
        ...this.columns.map((path) => new Option(path)),
        ...(removable ? [new Option("(remove)", "")] : []),
      );
      select.value = chosen;
      select.onchange = () => {
        choose(select.value);
        if (select.value === "") this.makeChoosers();
        this.setRanges(null);
      };
      return element("label", {}, mark, select);
    };
    const another = (): void => {
      this.ys.push(this.columns.find((path) => path !== "time" && !this.paths.includes(path)) ?? "time");
      this.makeChoosers();
      this.setRanges(null);
    };
    this.choosers.replaceChildren(
      ...this.ys.map((path, series) =>
        chooser(
          this.scrolls ? `value ${series + 1}` : `y axis${series > 0 ? ` ${series + 1}` : ""}`,
          path,
          swatch(`var(--colour${series})`),
          (chosen) => this.ys.splice(series, 1, ...(chosen ? [chosen] : [])),
        ),
      ),
      ...(this.scrolls ? [] : [chooser("x axis", this.x, "against", (chosen) => (this.x = chosen))]),
      ...(this.scrolls && this.ys.length < mostSeries ? [button("Add", another, { "aria-label": "Add a value" })] : []),
    );
  }

  private change(change: Partial<GraphView>): void {
    this.setView({ ...this.current, ...change });
    this.onChange();
  }

  private setRanges(ranges: [Range, Range] | null): void {
    if (ranges?.every(isUsable) ?? true) this.change({ x: ranges?.[0] ?? null, y: ranges?.[1] ?? null });
  }

  /** Scales about a point of the plot, given as shares of its width and height, and shifts by such shares. */
  private transform(factor: number, about: Point, shift: Point): void {
    if (!this.axes) return;
    const along = ([low, high]: Range, axis: 0 | 1): Range => {
      const start = low + (high - low) * (about[axis] * (1 - factor) + shift[axis]);
      return [start, start + factor * (high - low)];
    };
    this.setRanges([along(this.axes.x, 0), along(this.axes.y, 1)]);
  }

  private zoom(factor: number, about: Point = [0.5, 0.5]): void {
    this.transform(factor, about, [0, 0]);
  }

  private listenToPointerAndKeys(): void {
    const { canvas } = this;
    let last: Point = [0, 0];
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = [event.clientX, event.clientY];
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId) || !this.axes) return;
      const shift: Point = [(last[0] - event.clientX) / this.axes.width, (event.clientY - last[1]) / this.axes.height];
      last = [event.clientX, event.clientY];
      this.transform(1, [0, 0], shift);
    };
    canvas.onwheel = (event) => {
      if (!this.axes) return;
      event.preventDefault();
      const { left, top, width, height } = this.axes;
      this.zoom(1.2 ** Math.sign(event.deltaY), [(event.offsetX - left) / width, 1 - (event.offsetY - top) / height]);
    };
    canvas.ondblclick = () => this.setRanges(null);
    canvas.onkeydown = (event) => {
      const shift = (
        { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1] } as Record<string, Point>
      )[event.key];
      const factor = ({ "+": 1 / 1.5, "-": 1.5 } as Record<string, number>)[event.key];
      if ((!shift && !factor) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.transform(factor ?? 1, [0.5, 0.5], shift ?? [0, 0]);
    };
  }
}
