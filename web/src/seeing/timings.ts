import { scale } from "../bodies";
import { button, download, element, setText } from "../dom";
import { axisLetters, csv, figure, withUnit } from "../format";
import type { State } from "../lab";
import type { Vec } from "../protocol";
import { isVeiled } from "../questions/veil";
import { scalesOf } from "../scales";
import { mostAnnotated } from "../views/framing";
import { say } from "../words";
import type { Passage } from "./protocol";
import { bodyName, cleanedVector, polar } from "./wording";

interface Timing extends Passage {
  /** These two once it has left. The velocity is the mean while it blocked the beam. */
  duration?: number;
  velocity?: Vec;
}

function timingsIn({ frame }: State): Timing[] {
  return frame.passages
    .filter(({ isSpoilt }) => !isSpoilt)
    .map((passage) => {
      const { entered, left, travel } = passage;
      if (left === undefined || !travel) return passage;
      return { ...passage, duration: left - entered, velocity: scale(1 / (left - entered), travel) };
    });
}

const timeHeadings = (): string[] => [withUnit(say("Enters at"), "time"), withUnit(say("Blocks for"), "time")];

function csvOf(state: State): string {
  const { dimensions } = state.setting;
  const axes = isVeiled() ? [] : axisLetters(dimensions);
  const velocities = axes.map((axis) =>
    dimensions === 1 ? say("Mean velocity") : say("Mean velocity along {axis}", { axis }),
  );
  return csv([
    [say("Gate"), say("Body"), ...timeHeadings(), ...velocities.map((name) => withUnit(name, "velocity"))],
    ...timingsIn(state).map(({ gate, body, entered, duration, velocity }) => [
      ...[gate + 1, bodyName(state.setting, body), entered, duration ?? NaN],
      ...axes.map((_, axis) => velocity?.[axis] ?? NaN),
    ]),
  ]);
}

/** What the photogates have timed. While a question is open, the velocity is left for the student to work out. */
export class Timings {
  private readonly table = element("table", { id: "timings" });
  private readonly hint = element("p", { class: "quiet" });
  private readonly save = button(say("Save as CSV"), () => this.state && download("photogates.csv", csvOf(this.state)));
  private readonly list = element(
    "div",
    { class: "scroll", tabindex: "0", role: "group", "aria-label": say("Photogates") },
    this.table,
  );
  readonly section = element("div", { class: "timings" }, this.list, this.hint, this.save);
  private state: State | null = null;

  show(state: State): void {
    this.state = state;
    const { setting, bodies } = state;
    const { speed } = scalesOf(state);
    const rows = timingsIn(state).map(({ gate, body, entered, duration, velocity }) => [
      `${gate + 1}: ${bodyName(setting, body)}`,
      figure(entered, 4),
      duration === undefined ? "…" : figure(duration, 4),
      ...(isVeiled() ? [] : [velocity ? polar(cleanedVector(velocity, speed), setting.dimensions) : "…"]),
    ]);
    const hint =
      bodies.count > mostAnnotated
        ? say("Photogates work with up to {count} bodies.", { count: mostAnnotated })
        : say("Nothing has passed a gate yet.");
    setText(this.hint, hint);
    this.hint.hidden = rows.length > 0;
    this.list.hidden = this.save.hidden = rows.length === 0;

    const headings = [
      say("Gate"),
      ...timeHeadings(),
      ...(isVeiled() ? [] : [withUnit(say("Mean velocity"), "velocity")]),
    ];
    if ([headings, ...rows].flat().join("") === this.table.textContent) return;
    const lineOf = ([name = "", ...cells]: string[]): HTMLElement =>
      element("tr", {}, element("th", { scope: "row" }, name), ...cells.map((text) => element("td", {}, text)));
    const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
    this.table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...rows.map(lineOf)));
  }
}
