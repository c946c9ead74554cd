import { button, element, setText, throttled } from "../dom";
import { counted } from "../format";
import { notify } from "../notice";
import type { Page } from "../page";
import { decode } from "../panels/files";
import { recordingOf } from "../recording";
import { Entry } from "../views/entry";
import { fieldsOf } from "../views/untrusted";
import { say } from "../words";
import { bringIntoView, graphsOf, showAGraph } from "./graphs";
import { Measurements, readDataFile } from "./measurements";
import { bestOffset } from "./misfit";
import { firstPairs, mostPairs, nextPair, readPairing, type Pair, type Pairing } from "./pairing";
import { PairRow } from "./pairrow";
import { readTable } from "./table";

const mostBytes = 4e6;
const mostCells = 100_000;
const mostReplaced = 5;

/** Null for what is damaged. */
function measurementsOf(file: unknown, pairing: unknown): Measurements | null {
  const read = readDataFile(file);
  return read && new Measurements(read, readPairing(pairing, read.columns));
}

/** Measured data: opening them, pairing their columns with the run's, and their misfit. */
export class DataPanel {
  measurements: Measurements | null = null;

  private readonly picker = element("input", {
    id: "data-file",
    type: "file",
    accept: ".csv,.tsv,.txt,.dat",
    "aria-label": say("Measured data"),
    hidden: "",
  });
  private readonly opener = button(say("Open data"), () => this.picker.click());
  private readonly remover = button(say("Remove data"), () => this.close(), { hidden: "" });
  private readonly restorer = button("", () => this.goBack(), { id: "earlier-data", hidden: "" });
  private readonly caption = element("p", { class: "quiet" });
  private readonly pairList = element("div", { class: "comparing" });
  private readonly offset = new Entry(say("Time offset"), (offset) => this.change({ offset }));
  private readonly adder = button(say("Compare another column"), () => this.addPair());
  private readonly controls = element(
    "div",
    { class: "comparing gives-away", hidden: "" },
    this.pairList,
    element(
      "div",
      { class: "bar" },
      this.offset.element,
      button(say("Line up"), () => this.lineUp()),
      this.adder,
    ),
  );
  readonly element = element(
    "div",
    { class: "comparing" },
    element("h2", {}, say("Measured data")),
    element("div", { class: "bar" }, this.opener, this.remover, this.picker),
    this.caption,
    this.restorer,
    this.controls,
  );

  private rows: PairRow[] = [];
  /** Those that others have taken the place of, the latest first. */
  private replaced: Measurements[] = [];
  private readonly storeReplaced: (value: unknown) => void;
  private readonly storeFile: (value: unknown) => void;
  private readonly storePairing: (value: unknown) => void;

  constructor(private readonly page: Page) {
    this.storeReplaced = page.keepData("own-replaced", (value) => {
      const stored = Array.isArray(value) ? value.slice(0, mostReplaced).map(fieldsOf) : [];
      this.replaced = stored.flatMap(({ file, pairing }) => measurementsOf(file, pairing) ?? []);
    });
    let storedFile: unknown;
    this.storeFile = page.keepData("measured", (value) => (storedFile = value));
    this.storePairing = page.keepData("pairing", (value) => {
      this.measurements = measurementsOf(storedFile, value);
      this.rebuild();
    });
    this.picker.onchange = async () => {
      if (this.picker.files?.[0]) await this.open(this.picker.files[0]);
      this.picker.value = "";
    };
    const followRun = throttled(200, () => this.showMisfits());
    page.lab.listen((_, news) => {
      if (!this.measurements) return;
      if (news.scene) this.rebuild();
      else if (news.setting) this.takeUnits(this.measurements);
      else followRun();
    });
  }

  /** What was there stays if the file is refused. False then. */
  async open(source: File): Promise<boolean> {
    const refuse = (reason: string): boolean => (notify(`${source.name}: ${reason}`), false);
    const tooMany = say("Measured data may have at most {count} cells. Export fewer rows or columns.", {
      count: counted(mostCells),
    });
    if (source.size > mostBytes) return refuse(tooMany);
    try {
      const { columns, skippedLines } = readTable(decode(new Uint8Array(await source.arrayBuffer())));
      if (columns.reduce((sum, { values }) => sum + values.length, 0) > mostCells) return refuse(tooMany);
      const pairs = firstPairs(columns, showAGraph(this.page).choosers.paths, this.paths);
      if (this.measurements) this.setAside([this.measurements, ...this.replaced]);
      this.measurements = new Measurements({ name: source.name, columns }, { pairs, offset: 0 });
      this.storeFile(this.measurements.file);
      this.changePairs(pairs, pairs[0]);
      this.rebuild();
      const holes = { count: counted(skippedLines.length), line: skippedLines[0] ?? 0 };
      if (holes.line)
        notify(
          say(
            "Cells that are not numbers were left out. Lines that have them: {count}, the first being line {line}.",
            holes,
          ),
        );
      return true;
    } catch (error) {
      return refuse((error as Error).message);
    }
  }

  private get paths(): string[] {
    return this.page.lab.state?.setting.columns ?? [];
  }

  private get pairs(): Pair[] {
    return this.measurements?.pairing.pairs ?? [];
  }

  private setAside(all: Measurements[]): void {
    this.replaced = all.slice(0, mostReplaced);
    this.storeReplaced(this.replaced.map(({ file, pairing }) => ({ file, pairing })));
  }

  /** The present data go to the end of the line, so the button leads round them all. */
  private goBack(): void {
    const [earlier, ...rest] = this.replaced;
    if (!earlier) return;
    this.setAside(this.measurements ? [...rest, this.measurements] : rest);
    this.measurements = earlier;
    this.storeFile(earlier.file);
    this.changePairs(this.pairs, this.pairs[0]);
    this.rebuild();
    if (this.restorer.hidden) this.opener.focus();
  }

  private close(): void {
    this.measurements = null;
    this.storeFile(undefined);
    this.storePairing(undefined);
    this.rebuild();
    this.opener.focus();
  }

  /** An edit may have changed them. */
  private takeUnits({ file, pairing }: Measurements): void {
    this.measurements = new Measurements(file, pairing);
    this.show();
  }

  private change(change: Partial<Pairing>): void {
    if (!this.measurements) return;
    this.measurements = new Measurements(this.measurements.file, { ...this.measurements.pairing, ...change });
    this.storePairing(this.measurements.pairing);
    if (this.rows.length === this.pairs.length) this.show();
    else this.rebuild();
  }

  private changePairs(pairs: Pair[], toShow?: Pair): void {
    this.change({ pairs });
    if (toShow)
      bringIntoView(
        this.page,
        toShow.path,
        pairs.map(({ path }) => path),
      );
  }

  private addPair(): void {
    const columns = this.measurements?.file.columns ?? [];
    const pair = nextPair(columns, this.pairs, showAGraph(this.page).choosers.paths, this.paths);
    this.changePairs([...this.pairs, pair], pair);
    this.rows.at(-1)?.element.querySelector("select")?.focus();
  }

  private lineUp(): void {
    const { measurements, page } = this;
    if (!measurements || !page.lab.state) return;
    const recording = recordingOf(page.lab.state);
    const offset = bestOffset(
      this.pairs.map((pair) => ({ samples: measurements.samplesOf(pair), run: recording.signal(pair.path) })),
    );
    if (offset === null) return notify(say("There is too little to line up. Play the scene first."));
    this.change({
      offset: Number(offset.toFixed(Math.min(Math.max(4 - Math.floor(Math.log10(recording.end)), 0), 20))),
    });
  }

  private rebuild(): void {
    const file = this.measurements?.file;
    this.rows = this.pairs.map((_, index) => {
      const change = (change: Partial<Pair>): void => {
        const pairs = this.pairs.map((pair, other) => (other === index ? { ...pair, ...change } : pair));
        this.changePairs(pairs, change.path ? pairs[index] : undefined);
      };
      const remove = (): void => {
        this.changePairs(this.pairs.filter((_, other) => other !== index));
        this.adder.focus();
      };
      return new PairRow(index + 1, file?.columns ?? [], this.paths, change, remove);
    });
    this.pairList.replaceChildren(...this.rows.map((row) => row.element));
    this.controls.hidden = this.remover.hidden = !file;
    this.restorer.hidden = this.replaced.length === 0;
    setText(this.restorer, say("Back to {name}", { name: this.replaced[0]?.file.name ?? "" }));
    this.adder.disabled = this.rows.length >= mostPairs;
    setText(
      this.caption,
      file?.name ?? say("Open a file from Tracker, Logger Pro or a spreadsheet, or drop it on the graph."),
    );
    this.show();
  }

  private show(): void {
    const { measurements } = this;
    if (measurements) this.pairs.forEach((pair, index) => this.rows[index]?.showPair(measurements, pair));
    this.offset.show(measurements?.pairing.offset ?? 0, "time");
    this.showMisfits();
    for (const graph of graphsOf(this.page)) graph.draw();
  }

  private showMisfits(): void {
    const [{ measurements }, { state }] = [this, this.page.lab];
    if (measurements && state)
      this.pairs.forEach((pair, index) => this.rows[index]?.showMisfit(measurements, pair, state));
  }
}
