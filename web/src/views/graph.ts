import { button, download, element, setText } from "../dom";
import { short } from "../format";
import type { State } from "../lab";
import { notify } from "../notice";
import { seriesColour } from "../theme";
import { Axes, beginDrawing, type Point, type Range } from "./canvas";
import { Choosers } from "./choosers";
import { Curves } from "./curves";
import { arrowKeys, isShortcut, listenForGestures, zoomKeys } from "./gestures";
import { isUsable, readGraphView, usualView, type GraphView } from "./graphview";

const spanOf = ([low, high]: Range): number => high - low;
const moved = ([low, high]: Range, by: number): Range => [low + by, high + by];
const magnified = (range: Range, factor: number, about: number): Range =>
  range.map((end) => about + (end - about) / factor) as Range;

/** Why a graph of these paths is blank for now, if it is for want of a pressure. */
function excuseFor(paths: string[], { setting, frame }: State): string {
  if (!paths.includes("pressure") || frame.present[setting.columns.indexOf("pressure")] !== null) return "";
  return setting.period.slice(0, setting.dimensions).includes(0)
    ? "There is a pressure only in a box that is periodic along every axis. Here, graph a wall's force."
    : `The pressure is an average that starts at run.warmup, so there is none until after time ${short(setting.warmup)}.`;
}

/** Columns of the history against another, or against a time axis that follows the clock. */
export class Graph {
  readonly choosers: Choosers;
  private readonly canvas = element("canvas", { tabindex: "0", role: "application" });
  private readonly excuse = element("p", { class: "excuse quiet" });
  private state: State | null = null;
  private axes: Axes | null = null;
  private current = usualView;
  private clearedAt = -Infinity;

  private readonly autoscale = button("Autoscale", () => this.toggleAutoscale());
  private readonly dots = button("Dots", () => this.change({ dots: !this.current.dots }));
  private readonly wholeRun = button("Whole run", () =>
    this.change({ ...usualView, dots: this.current.dots, wholeRun: !this.current.wholeRun }),
  );
  private readonly window = element("input", {
    class: "number",
    type: "number",
    step: "any",
    min: "0",
    autocomplete: "off",
  });
  private shownWindow = "";

  constructor(
    private readonly host: HTMLElement,
    private readonly isAgainstTime: boolean,
    private readonly onChange: () => void,
  ) {
    this.choosers = new Choosers(isAgainstTime, () => this.change(isAgainstTime ? { y: null } : { x: null, y: null }));
    const tools = element(
      "div",
      { class: "bar" },
      this.autoscale,
      button("+", () => this.zoom(1.5), { "aria-label": "Zoom in" }),
      button("−", () => this.zoom(1 / 1.5), { "aria-label": "Zoom out" }),
      ...(isAgainstTime ? [this.wholeRun, element("label", {}, "window", this.window)] : []),
      this.dots,
      button("Clear", () => this.clear()),
      button("CSV", () => this.saveCsv()),
    );
    host.append(this.choosers.element, element("div", { class: "plot" }, this.canvas, this.excuse), tools);
    this.window.onchange = () => this.setWindow(this.window.valueAsNumber);

    const subject = isAgainstTime ? "Values against time" : "One value against another";
    this.canvas.ariaLabel = `${subject}. The arrow keys pan, or with Shift zoom one axis; plus and minus zoom.`;
    this.canvas.ondblclick = () => this.fit();
    this.canvas.onkeydown = (event) => this.press(event);
    listenForGestures(this.canvas, {
      pan: (by, isSecondKind) => this.pan(by, !isSecondKind),
      zoom: (factor, about, stretch) => (stretch ? this.stretch(stretch, about) : this.zoom(factor, about)),
      takesWheel: true,
    });
  }

  get view(): GraphView {
    return this.current;
  }

  setView(view: unknown): void {
    const { x, y, dots, wholeRun } = (this.current = readGraphView(view));
    this.autoscale.ariaPressed = String(!x && !y);
    this.wholeRun.ariaPressed = String(wholeRun);
    this.dots.ariaPressed = String(dots);
    this.draw();
  }

  /** Shows those of `wanted` that can be graphed, and fits the axes to them. */
  choose(columns: string[], wanted: string[]): void {
    this.choosers.choose(columns, wanted);
    this.setView({ dots: this.current.dots });
  }

  show(state: State, restarted: boolean): void {
    this.state = state;
    if (restarted || this.now < this.clearedAt) this.clearedAt = -Infinity;
  }

  draw(): void {
    const surface = this.host.hidden ? null : beginDrawing(this.canvas);
    if (!surface || !this.state) return;
    const { x, ys } = this.choosers;
    const times = this.isAgainstTime ? this.timesInSight(this.state) : undefined;
    const curves = new Curves(this.state, this.clearedAt, times);
    const xRange = times ?? this.current.x ?? curves.rangeOf([x]);
    const yRange = this.current.y ?? curves.rangeOf(ys);
    const { thinnedUntil } = curves;
    const xTitle = times && thinnedUntil !== null ? `time (thinned to dots before ${short(thinnedUntil)})` : x;
    const axes = (this.axes = new Axes(surface, xRange, yRange, xTitle, ys.length === 1 ? ys.join() : ""));
    ys.forEach((y, series) => curves.draw(surface.pen, axes, [x, y], seriesColour(series), this.current.dots));
    surface.pen.restore();
    setText(this.excuse, excuseFor([x, ...ys], this.state));
    if (times) this.showWindow(short(spanOf(times)));
  }

  /** A frame must not wipe out what is being typed. */
  private showWindow(span: string): void {
    const isTyping = this.window.matches(":focus") && this.window.value !== this.shownWindow;
    if (!isTyping && this.window.value !== span) this.window.value = this.shownWindow = span;
  }

  private get now(): number {
    return this.state?.frame.summary.time ?? 0;
  }

  private timesInSight({ setting }: State): Range {
    const { x, follows, setAt, wholeRun } = this.current;
    const run: Range = [Math.max(this.clearedAt, 0), this.now];
    if (wholeRun && isUsable(run)) return run;
    if (x && (!follows || this.now === setAt)) return x;
    return this.latest(Math.max(x ? spanOf(x) : 10 * setting.speed, 1e-10 * this.now));
  }

  private latest(span: number): Range {
    return [Math.max(this.now - span, 0), Math.max(this.now, span)];
  }

  /** Ignores a change that would leave an axis too narrow or too wide to draw. */
  private change(change: Partial<GraphView>): void {
    if ([change.x, change.y].some((range) => range && !isUsable(range))) return;
    this.setView({ ...this.current, ...(change.x && { wholeRun: false, setAt: this.now }), ...change });
    this.onChange();
  }

  private fit(): void {
    this.change({ x: null, y: null, follows: true, setAt: null });
  }

  private toggleAutoscale(): void {
    if (this.current.x || this.current.y || !this.axes) this.fit();
    else this.change({ x: this.isAgainstTime ? null : this.axes.x, y: this.axes.y });
  }

  private setWindow(span: number): void {
    const x = this.latest(span);
    this.window.value = this.shownWindow;
    if (span > 0 && isUsable(x)) this.change({ x, follows: true });
    else notify("A graph's window must be a length of time above 0, and long enough to tell its ends apart.");
  }

  private clear(): void {
    this.clearedAt = this.now;
    this.draw();
  }

  /** Beside an axis only that one is scaled. A time graph otherwise scales its time, and goes on fitting its values. */
  private zoom(factor: number, about?: Point): void {
    if (!this.axes) return;
    const { left, top, height } = this.axes;
    if (about && about[0] < left) this.stretch([1, factor], about);
    else if (this.isAgainstTime || (about && about[1] > top + height)) this.stretch([factor, 1], about);
    else this.stretch([factor, factor], about);
  }

  /** Without a point on the canvas to keep still, that is the middle, or the present if it is in sight. */
  private stretch([across, up]: Point, about?: Point): void {
    if (!this.axes) return;
    const { x, y } = this.axes;
    const showsNow = this.isAgainstTime && x[0] <= this.now && this.now <= x[1];
    const still = about
      ? this.axes.valuesAt(about)
      : ([showsNow ? this.now : (x[0] + x[1]) / 2, (y[0] + y[1]) / 2] as const);
    if (across !== 1) this.change({ x: this.afterStart(magnified(x, across, still[0])) });
    if (up !== 1) this.change({ y: magnified(y, up, still[1]) });
  }

  /** If it `mayLeave` the present, a time axis that is pulled back from that stops following the clock. */
  private pan([across, down]: Point, mayLeave: boolean): void {
    if (!this.axes) return;
    const { width, height } = this.axes;
    const x = this.afterStart(moved(this.axes.x, (-across / width) * spanOf(this.axes.x)));
    const y = moved(this.axes.y, (down / height) * spanOf(this.axes.y));
    if (!this.isAgainstTime) this.change({ x, y });
    else this.change({ x, y: this.current.y && y, follows: mayLeave ? x[1] >= this.now : this.current.follows });
  }

  private afterStart(x: Range): Range {
    return this.isAgainstTime && x[0] < 0 ? moved(x, -x[0]) : x;
  }

  private press(event: KeyboardEvent): void {
    const [way, factor] = [arrowKeys[event.key], zoomKeys[event.key]];
    if ((!way && !factor) || isShortcut(event) || !this.axes) return;
    event.preventDefault();
    if (!way) this.zoom(factor ?? 1);
    else if (event.shiftKey) this.stretch([1.5 ** way[0], 1.5 ** way[1]]);
    else this.pan([(-way[0] * this.axes.width) / 10, (way[1] * this.axes.height) / 10], true);
  }

  private saveCsv(): void {
    if (!this.state) return;
    const curves = new Curves(this.state, this.clearedAt);
    download("graph.csv", curves.csv([...new Set(["time", ...this.choosers.paths])]));
    if (curves.thinnedUntil === null) return;
    notify(
      `This run is too long to keep every row, so those before time ${short(curves.thinnedUntil)} are further apart. ` +
        "For all of them, save the scene and give it to carom run with --series.",
    );
  }
}
