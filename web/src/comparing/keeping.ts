import { button, element } from "../dom";
import { quantity } from "../format";
import type { State } from "../lab";
import { notify } from "../notice";
import type { Page } from "../page";
import { recordingOf, type KeptRun } from "../recording";
import { dimensionOf, nameOf, say } from "../words";
import { graphsOf, showAGraph } from "./graphs";
import { columnsToStore, frozen, readRun, type StoredRun } from "./keptruns";

/** One for each run that can be kept at once, with a likeness in text. */
const patterns = [
  { dashes: [8, 6], sample: "– – –" },
  { dashes: [0.5, 5], sample: "· · · ·" },
  { dashes: [12, 5, 0.5, 5], sample: "— · —" },
] as const;

type Kept = KeptRun & { stored: StoredRun; sample: string };

function dressed({ stored, recording }: Pick<Kept, "stored" | "recording">): Kept {
  const { dashes, sample } = patterns[(stored.number - 1) % patterns.length] ?? patterns[0];
  return { stored, recording, sample, dashes: [...dashes], name: say("Run {number}", { number: stored.number }) };
}

/** Earlier runs, which the graphs draw faintly under the present one. */
export class Keeping {
  runs: Kept[] = [];
  private readonly keepButton = button(say("Keep this run"), () => this.keep(), { class: "primary" });
  private readonly list = element("ul", { class: "kept" });
  readonly element = element(
    "div",
    { class: "comparing" },
    element("h2", {}, say("Earlier runs")),
    element("div", { class: "bar" }, this.keepButton),
    element("p", { class: "quiet" }, say("Play, and keep the run. Then change something and play again.")),
    this.list,
  );

  /** The sliders at the start of the present run, unless an edit had changed them before the page saw it. */
  private start: { timeline: number; controls: StoredRun["controls"] } = { timeline: NaN, controls: [] };
  private readonly store: (value: unknown) => void;

  constructor(private readonly page: Page) {
    this.store = page.keepData("runs", (value) => {
      const runs = Array.isArray(value) ? value.slice(0, patterns.length).map(readRun) : [];
      this.runs = runs.flatMap((run) => (run ? [dressed(run)] : []));
      this.show();
    });
    page.lab.listen((state) => this.follow(state));
  }

  private follow({ frame: { timeline, controls }, run }: State): void {
    if (timeline === this.start.timeline) return;
    const starts = controls.map(({ path, start }) => ({ path, value: start }));
    this.start = { timeline, controls: run.edits.length === 0 ? starts : [] };
    this.writeList();
  }

  private keep(): void {
    const { state } = this.page.lab;
    if (!state?.frame.summary.time) return notify(say("There is nothing to keep yet. Play the scene first."));
    if (this.runs.length === patterns.length) return notify(say("Three runs are kept already. Remove one first."));
    showAGraph(this.page);
    const recording = frozen(recordingOf(state));
    const shown = graphsOf(this.page).flatMap(({ choosers }) => choosers.paths);
    const number = [1, 2, 3].find((free) => this.runs.every(({ stored }) => stored.number !== free)) ?? 1;
    const { thinned, instant } = recording;
    const stored = {
      number,
      controls: this.start.controls,
      thinned,
      instant,
      columns: columnsToStore(recording, shown),
    };
    this.change([...this.runs, dressed({ stored, recording })]);
  }

  private remove(run: Kept): void {
    this.change(this.runs.filter((other) => other !== run));
    this.keepButton.focus();
  }

  private change(runs: Kept[]): void {
    this.runs = runs;
    this.store(runs.map(({ stored }) => stored));
    this.show();
  }

  private show(): void {
    this.writeList();
    for (const graph of graphsOf(this.page)) graph.draw();
  }

  /** Each run is named by the sliders that are not the same in all. */
  private writeList(): void {
    const all = [...this.start.controls, ...this.runs.flatMap(({ stored }) => stored.controls)];
    const items = this.runs.map((run) => {
      const differences = run.stored.controls
        .filter(({ path, value }) => all.some((other) => other.path === path && other.value !== value))
        .map(({ path, value }) =>
          element("div", { class: "quiet" }, `${nameOf(path)}: ${quantity(value, dimensionOf(path), 4)}`),
        );
      return element(
        "li",
        {},
        element("span", { class: "sample", "aria-hidden": "true" }, run.sample),
        element("div", {}, run.name, ...differences),
        button(say("Remove"), () => this.remove(run), { "aria-label": say("Remove {name}", { name: run.name }) }),
      );
    });
    this.list.replaceChildren(...items);
    this.list.hidden = items.length === 0;
  }
}
