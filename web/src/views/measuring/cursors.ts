import { button, element, swatch } from "../../dom";
import { roundUp } from "../../format";
import type { State } from "../../lab";
import { recordingOf, type KeptRun } from "../../recording";
import { seriesColour } from "../../theme";
import { nameOf, say } from "../../words";
import type { Axes, Pen, Point, Range } from "../canvas";
import { Entry } from "../entry";
import { arrowKeys, type Grip } from "../gestures";
import { drawCursor, drawReading, placeOn } from "./marks";
import { readAt, readBetween, type Curve, type Reading } from "./readings";

/** A graph as it was last drawn. */
interface Drawn {
  state: State;
  axes: Axes;
  x: string;
  ys: string[];
  kept: KeptRun[];
}

interface Line extends Reading {
  name: string;
  series: number;
}

const snapped = (time: number, step: number): number =>
  Math.max(Number((Math.round(time / step) * step).toPrecision(12)), 0);

function lineFor({ name, series, facts }: Line): HTMLElement {
  const terms = facts.map(([term, value]) => element("div", {}, element("dt", {}, term), element("dd", {}, value)));
  const heading = element("span", {}, swatch(`var(--colour${series})`), name);
  return element("div", { class: "reading" }, heading, element("dl", {}, ...terms));
}

/** One time on a graph, with the value and slope there; or two, with the area and peak between. */
export class Cursors {
  readonly buttons = [button(say("Slope"), () => this.toggle(1)), button(say("Area and peak"), () => this.toggle(2))];
  private readonly fields = element("div", { class: "bar" });
  private readonly lines = element("div", {
    class: "readings",
    role: "group",
    tabindex: "0",
    "aria-label": say("Readings"),
  });
  readonly element = element("div", { class: "measures", hidden: "" }, this.fields, this.lines);

  private entries: Entry[] = [];
  private times: number[] = [];
  /** Which of two the arrow keys move. */
  private active = 0;
  private drawn: Drawn | null = null;
  private shown = "";

  constructor(private readonly onChange: (times: number[]) => void) {}

  place(times: number[]): void {
    this.times = times;
    this.active = Math.min(this.active, Math.max(times.length - 1, 0));
    this.element.hidden = times.length === 0;
    this.buttons.forEach((button, index) => (button.ariaPressed = String(times.length === index + 1)));
    if (this.entries.length === times.length) return;
    const labels = [[], [say("At")], [say("From"), say("Until")]][times.length] ?? [];
    this.entries = labels.map((label, cursor) => new Entry(label, (time) => this.move(cursor, time)));
    this.fields.replaceChildren(...this.entries.map((entry) => entry.element));
  }

  draw(pen: Pen, drawn: Drawn): void {
    const { state, axes, x, ys, kept } = (this.drawn = drawn);
    const [from, to] = this.times;
    if (from === undefined) return;
    const read = (curve: Curve): Reading => (to === undefined ? readAt(curve, from) : readBetween(curve, from, to));
    const lines = ys.flatMap((y, series): Line[] => {
      const curve = { state, recording: recordingOf(state), x, y };
      const reading = read(curve);
      drawReading(pen, axes, curve, this.times, reading, seriesColour(series));
      const earlier = kept
        .filter(({ recording }) => recording.columns.includes(x) && recording.columns.includes(y))
        .map(({ name, recording }) => ({ ...read({ ...curve, recording }), name, series }));
      return [{ ...reading, name: nameOf(y), series }, ...earlier];
    });
    if (x === "time")
      this.times.forEach((time, index) => drawCursor(pen, axes, time, to !== undefined && index === this.active));
    this.entries.forEach((entry, index) => entry.show(this.times[index] ?? 0, "time"));
    this.lines.ariaLive = state.frame.playing ? "off" : "polite";
    this.write(lines);
  }

  /** A drag takes the cursor that it starts on, or else sweeps out two new ones. A click moves the nearer. */
  gripAt(at: Point, event: PointerEvent): Grip | null {
    const { drawn, times } = this;
    if (!drawn || times.length === 0 || event.ctrlKey || event.metaKey) return null;
    if (at[0] < drawn.axes.left || at[1] > drawn.axes.top + drawn.axes.height) return null;
    const distances = times.map((time) => this.distance(drawn, time, at));
    const nearer = distances.indexOf(Math.min(...distances));
    const isOnIt = Math.min(...distances) < (event.pointerType === "touch" ? 22 : 10);
    const other = isOnIt ? times[1 - nearer] : this.timeAt(drawn, at);
    return {
      click: () => this.move(nearer, this.timeAt(drawn, at)),
      moveTo: (to) => this.set(this.timeAt(this.drawn ?? drawn, to), times.length > 1 ? other : undefined),
      letGo: () => undefined,
    };
  }

  /** Left and right move a cursor, and Space takes the other. False for a key that should pan or zoom as usual. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const [way = 0] = arrowKeys[key] ?? [];
    const time = this.times[this.active];
    if (time === undefined || !this.drawn || shiftKey || (way === 0 && key !== " ")) return false;
    const [low, high] = this.timesInSight(this.drawn);
    const step = roundUp((high - low) / 100);
    if (way === 0) {
      this.active = this.times.length - 1 - this.active;
      this.onChange(this.times);
      return true;
    }
    const next = snapped(time + way * step, step);
    this.move(this.active, next);
    return this.drawn.x !== "time" || (way > 0 ? next <= high : next >= low);
  }

  private write(lines: Line[]): void {
    const notes = [...new Set(lines.flatMap(({ notes }) => notes))];
    const text = JSON.stringify([lines.map(({ name, facts }) => [name, facts]), notes]);
    if (text === this.shown) return;
    this.shown = text;
    this.lines.replaceChildren(
      ...lines.filter(({ facts }) => facts.length > 0).map(lineFor),
      ...notes.map((note) => element("p", { class: "quiet" }, note)),
    );
  }

  private toggle(count: number): void {
    if (count === this.times.length || !this.drawn) return this.onChange([]);
    const [low, high] = this.timesInSight(this.drawn);
    const end = this.drawn.state.frame.summary.time;
    const span = (end > low ? Math.min(end, high) : high) - low;
    const shares = count === 1 ? [0.5] : [0.1, 0.9];
    this.onChange(shares.map((share) => snapped(low + share * span, roundUp(span / 50))));
  }

  private move(cursor: number, time: number): void {
    this.set(time, this.times[1 - cursor]);
  }

  private set(time: number, other?: number): void {
    this.active = other !== undefined && time > other ? 1 : 0;
    this.onChange(other === undefined ? [time] : [time, other]);
  }

  private timesInSight({ state, axes, x }: Drawn): Range {
    return x === "time" ? [Math.max(axes.x[0], 0), Math.max(axes.x[1], 1e-9)] : [0, state.frame.summary.time || 1];
  }

  /** In pixels, to the cursor's line, or else to its place on the first curve. */
  private distance({ state, axes, x, ys: [y = x] }: Drawn, time: number, [across, down]: Point): number {
    if (x === "time") return Math.abs(axes.place(time, 0)[0] - across);
    const place = placeOn({ state, recording: recordingOf(state), x, y }, axes, time);
    const distance = Math.hypot(place[0] - across, place[1] - down);
    return Number.isNaN(distance) ? Infinity : distance;
  }

  /** A round time, so that the one shown is the one measured at. Without a time axis, that of the nearest point. */
  private timeAt(drawn: Drawn, at: Point): number {
    const { state, axes, x } = drawn;
    if (x === "time") return snapped(axes.valuesAt(at)[0], roundUp((axes.x[1] - axes.x[0]) / axes.width));
    const { times } = recordingOf(state).time;
    const distances = times.map((time) => this.distance(drawn, time, at));
    const least = distances.reduce((a, b) => Math.min(a, b));
    return Number(times[distances.indexOf(least)]?.toPrecision(4));
  }
}
