import { button, download, element, setText } from "../dom";
import { csv, hasUnits, quantity } from "../format";
import type { State } from "../lab";
import { notify } from "../notice";
import { recordingOf } from "../recording";
import { labelOf, say } from "../words";
import { Axes, beginDrawing, type Point, type Range } from "./canvas";
import { Choosers } from "./choosers";
import { Curves } from "./curves";
import { Entry } from "./entry";
import { arrowKeys, isShortcut, listenForGestures, zoomKeys } from "./gestures";
import { isUsable, readGraphView, usualView, type GraphView } from "./graphview";
import { Cursors } from "./measuring/cursors";
import { endOf, Plot, roomFor, type Comparisons } from "./plot";
import "./graph.css";

const spanOf = ([low, high]: Range): number => high - low;
const moved = ([low, high]: Range, by: number): Range => [low + by, high + by];
const magnified = (range: Range, factor: number, about: number): Range =>
  range.map((end) => about + (end - about) / factor) as Range;

/** Why a graph of these paths is blank for now, if it is for want of a pressure. */
function excuseFor(paths: string[], { setting, frame }: State): string {
  if (!paths.includes("pressure") || frame.present[setting.columns.indexOf("pressure")] !== null) return "";
  return setting.period.slice(0, setting.dimensions).includes(0)
    ? say("There is a pressure only in a box that is periodic along every axis. Here, graph a wall's force.")
    : say("The pressure is an average that starts at run.warmup, so there is none until after time {time}.", {
        time: quantity(setting.warmup, "time", 4),
      });
}

/** What a class sees against time at first. Values of one kind, since they share an axis. */
function motionsIn({ dimensions, columns }: State["setting"]): string[] {
  return columns.filter((path) => path.endsWith(dimensions === 1 ? ".velocity.x" : ".speed")).slice(0, 3);
}

/** Columns of the history against another, or against a time axis that follows the clock. */
export class Graph {
  readonly choosers: Choosers;
  comparisons: Comparisons = { runs: [], pointsOf: () => [] };
  private readonly canvas = element("canvas", { tabindex: "0", role: "application" });
  private readonly excuse = element("p", { class: "excuse quiet" });
  private state: State | null = null;
  private axes: Axes | null = null;
  private current = usualView;
  private clearedAt = -Infinity;

  private readonly autoscale = button(say("Autoscale"), () => this.toggleAutoscale());
  private readonly dots = button(say("Dots"), () => this.change({ dots: !this.current.dots }), { class: "lab-only" });
  private readonly wholeRun = button(say("Whole run"), () =>
    this.change({ x: null, y: null, follows: true, setAt: null, wholeRun: !this.current.wholeRun }),
  );
  private readonly window = new Entry(say("window"), (span) => this.setWindow(span));
  private readonly cursors = new Cursors((cursors) => this.change({ cursors }));

  constructor(
    private readonly host: HTMLElement,
    readonly isAgainstTime: boolean,
    private readonly onChange: () => void,
  ) {
    this.choosers = new Choosers(isAgainstTime, () => this.change(isAgainstTime ? { y: null } : { x: null, y: null }));
    const tools = element(
      "div",
      { class: "bar" },
      ...this.cursors.buttons,
      this.autoscale,
      button("+", () => this.zoom(1.5), { "aria-label": say("Zoom in"), class: "zoom" }),
      button("−", () => this.zoom(1 / 1.5), { "aria-label": say("Zoom out"), class: "zoom" }),
      ...(isAgainstTime ? [this.wholeRun, this.window.element] : []),
      this.dots,
      button(say("Clear"), () => this.clear(), { class: "lab-only" }),
      button("CSV", () => this.saveCsv()),
    );
    host.append(
      this.choosers.element,
      element("div", { class: "plot" }, this.canvas, this.excuse),
      tools,
      this.cursors.element,
    );
    host.classList.add("graph", "gives-away");
    this.window.element.classList.add("lab-only");
    this.autoscale.classList.add("end");

    this.canvas.ariaLabel = isAgainstTime
      ? say("Values against time. The arrow keys pan, or with Shift zoom one axis; plus and minus zoom.")
      : say("One value against another. The arrow keys pan, or with Shift zoom one axis; plus and minus zoom.");
    this.canvas.ondblclick = () => this.fit();
    this.canvas.onkeydown = (event) => this.press(event);
    listenForGestures(this.canvas, {
      gripAt: (at, event) => this.cursors.gripAt(at, event),
      pan: (by, isSecondKind) => this.pan(by, !isSecondKind),
      zoom: (factor, about, stretch) => (stretch ? this.stretch(stretch, about) : this.zoom(factor, about)),
      takesWheel: true,
    });
  }

  get view(): GraphView {
    return this.current;
  }

  get isShown(): boolean {
    return !this.host.hidden;
  }

  setView(view: unknown): void {
    const { x, y, dots, wholeRun, cursors } = (this.current = readGraphView(view));
    this.cursors.place(cursors);
    this.canvas.ariaDescription =
      cursors.length > 0 ? say("Left and right move the cursor, and Space takes the other.") : null;
    this.autoscale.ariaPressed = String(!x && !y);
    this.wholeRun.ariaPressed = String(wholeRun);
    this.dots.ariaPressed = String(dots);
    this.draw();
  }

  /** Shows those of `wanted` that can be graphed, and fits the axes to them. */
  choose(columns: string[], wanted: string[]): void {
    const setting = this.state?.setting;
    const takesMotions = this.isAgainstTime && wanted.length === 0 && setting?.isForClass;
    this.choosers.choose(columns, takesMotions ? motionsIn(setting) : wanted);
    this.setView({ dots: this.current.dots });
  }

  show(state: State, restarted: boolean): void {
    this.state = state;
    if (restarted || this.now < this.clearedAt) this.clearedAt = -Infinity;
  }

  draw(): void {
    const { state } = this;
    const surface = this.isShown ? beginDrawing(this.canvas) : null;
    if (!surface || !state) return;
    const { pen } = surface;
    const { x, ys } = this.choosers;
    const times = this.isAgainstTime ? this.timesInSight(state) : undefined;
    const plot = new Plot(state, this.choosers, this.comparisons, this.clearedAt, times);
    const [xRange, yRange] = [times ?? this.current.x ?? plot.fitX(), this.current.y ?? plot.fitY()];
    const axes = (this.axes = new Axes(surface, xRange, yRange, ...plot.titles));
    plot.draw(pen, axes, this.current.dots);
    this.cursors.draw(pen, { state, axes, x, ys, kept: this.comparisons.runs });
    pen.restore();
    setText(this.excuse, excuseFor([x, ...ys], state));
    if (times) this.window.show(spanOf(times), "time", 4);
  }

  private get now(): number {
    return this.state?.frame.summary.time ?? 0;
  }

  private timesInSight(state: State): Range {
    const { setting } = state;
    const { x, follows, setAt, wholeRun } = this.current;
    const end = endOf(state, this.comparisons);
    const run: Range = [Math.max(this.clearedAt, 0), end];
    if (wholeRun && isUsable(run)) return run;
    if (x && (!follows || this.now === setAt)) return x;
    const usual = Math.min(10 * setting.speed, setting.isForClass ? roomFor(end, setting) : Infinity);
    return this.latest(Math.max(x ? spanOf(x) : usual, 1e-10 * this.now));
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
    if (span > 0 && isUsable(x)) this.change({ x, follows: true });
    else notify(say("A graph's window must be a length of time above 0, and long enough to tell its ends apart."));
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
    else if (this.choosers.x === "time" || (about && about[1] > top + height)) this.stretch([factor, 1], about);
    else this.stretch([factor, factor], about);
  }

  /** Without a point on the canvas to keep still, that is the cursors or the present if in sight, or the middle. */
  private stretch([across, up]: Point, about?: Point): void {
    if (!this.axes) return;
    const { x, y } = this.axes;
    const [from = NaN, to = from] = this.choosers.x === "time" ? this.current.cursors : [];
    const focus = [(from + to) / 2, this.isAgainstTime ? this.now : NaN].find((time) => x[0] <= time && time <= x[1]);
    const still = about ? this.axes.valuesAt(about) : ([focus ?? (x[0] + x[1]) / 2, (y[0] + y[1]) / 2] as const);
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
    if (!isShortcut(event) && this.cursors.press(event)) return event.preventDefault();
    const [way, factor] = [arrowKeys[event.key], zoomKeys[event.key]];
    if ((!way && !factor) || isShortcut(event) || !this.axes) return;
    event.preventDefault();
    if (!way) this.zoom(factor ?? 1);
    else if (event.shiftKey) this.stretch([1.5 ** way[0], 1.5 ** way[1]]);
    else this.pan([(-way[0] * this.axes.width) / 10, (way[1] * this.axes.height) / 10], true);
  }

  private saveCsv(): void {
    if (!this.state) return;
    const curves = new Curves(recordingOf(this.state), this.clearedAt);
    const paths = [...new Set(["time", ...this.choosers.paths])];
    download("graph.csv", csv([hasUnits() ? paths.map(labelOf) : paths, ...curves.rows(paths)]));
    if (curves.thinnedUntil === null) return;
    const time = quantity(curves.thinnedUntil, "time", 4);
    notify(
      say(
        "This run is too long to keep every row, so those before time {time} are further apart. For all of them, save the scene and give it to carom run with --series.",
        { time },
      ),
    );
  }
}
