import { button, element, setText } from "../dom";
import { counted, quantity, unitOf } from "../format";
import type { State } from "../lab";
import { recordingOf } from "../recording";
import { optionsFor } from "../views/choosers";
import { Entry } from "../views/entry";
import { dimensionOf, say } from "../words";
import { readUnit } from "./conversion";
import type { Measurements } from "./measurements";
import { misfitOf } from "./misfit";
import { clockFor, factorFor, isClock, type Pair } from "./pairing";
import type { Column } from "./table";

/** What is done about a unit that differs from the scene's. */
function noteOn(column: Column | undefined, path: string): string[] {
  const factor = column && factorFor(column, path);
  if (!column || factor === 1) return [];
  const holes = { name: column.name, unit: column.unit, wanted: unitOf(dimensionOf(path)) };
  if (factor !== null) return [say("{name} is converted from {unit}.", holes)];
  if (!holes.wanted && readUnit(column.unit)?.[0] === 1) return []; // a scene without units can be read as SI
  return holes.wanted
    ? [say("{name} is in {unit}, which cannot be converted to {wanted}. Its numbers are used as they are.", holes)]
    : [say("{name} is in {unit}, but the scene has no unit for it. Its numbers are used as they are.", holes)];
}

/** The controls of one pair of a measured column and a column of the run, and its misfit. */
export class PairRow {
  readonly element: HTMLElement;
  private readonly menus: Record<"column" | "clock" | "path", HTMLSelectElement>;
  private readonly reversal = element("input", { type: "checkbox", autocomplete: "off" });
  private readonly shift: Entry;
  private readonly misfit = element("p", { class: "misfit" });
  private readonly notes = element("p", { class: "quiet" });

  constructor(
    number: number,
    columns: Column[],
    paths: string[],
    change: (change: Partial<Pair>) => void,
    remove: () => void,
  ) {
    const menu = (options: HTMLOptionElement[], choose: (value: string) => Partial<Pair>): HTMLSelectElement => {
      const select = element("select", { autocomplete: "off" }, ...options);
      select.onchange = () => change(choose(select.value));
      return select;
    };
    const measured = (): HTMLOptionElement[] =>
      columns.map(({ name, unit }, index) => new Option(unit ? `${name} (${unit})` : name, String(index)));
    this.menus = {
      column: menu(measured(), (value) => ({ column: Number(value), clock: clockFor(columns, Number(value)) })),
      clock: menu(measured(), (value) => ({ clock: Number(value) })),
      path: menu(optionsFor(paths.slice(1)), (path) => ({ path, shift: 0 })),
    };
    this.reversal.onchange = () => change({ isReversed: this.reversal.checked });
    this.shift = new Entry(say("Add to each value"), (shift) => change({ shift }));
    const row = (label: string, select: HTMLSelectElement): HTMLElement[] => {
      select.id = `pair-${number}-${Object.values(this.menus).indexOf(select)}`;
      return [element("label", { for: select.id }, label), select];
    };
    this.element = element(
      "div",
      { class: "pair", role: "group", "aria-label": say("Comparison {number}", { number }) },
      element(
        "div",
        { class: "menus" },
        ...row(say("Measured"), this.menus.column),
        ...row(say("Simulated"), this.menus.path),
      ),
      this.misfit,
      this.notes,
      element(
        "details",
        {},
        element("summary", {}, say("Adjust")),
        element("div", { class: "menus" }, ...row(say("Times"), this.menus.clock)),
        element(
          "div",
          { class: "bar" },
          element("label", {}, this.reversal, say("Reverse the sign")),
          this.shift.element,
          button(say("Remove"), remove),
        ),
      ),
    );
  }

  showPair({ file: { columns } }: Measurements, pair: Pair): void {
    for (const key of ["column", "clock", "path"] as const) this.menus[key].value = String(pair[key]);
    this.reversal.checked = pair.isReversed;
    this.shift.show(pair.shift, dimensionOf(pair.path));
    const clock = columns[pair.clock];
    const guess = clock && !isClock(clock) ? [say("The times are taken from {name}.", { name: clock.name })] : [];
    setText(this.notes, [...guess, ...noteOn(columns[pair.column], pair.path), ...noteOn(clock, "time")].join(" "));
  }

  showMisfit(measurements: Measurements, pair: Pair, state: State): void {
    const [all, { offset }, recording] = [measurements.samplesOf(pair), measurements.pairing, recordingOf(state)];
    const judged = all.filter(([time]) => time + offset >= recording.wholeFrom);
    const { count, rms } = misfitOf(judged, recording.signal(pair.path), offset);
    const holes = {
      misfit: quantity(Number(rms.toPrecision(2)), dimensionOf(pair.path), 2),
      count: counted(count),
      all: counted(all.length),
    };
    setText(
      this.misfit,
      count > 0
        ? say("Misfit (RMS): {misfit}, at {count} of {all} points", holes)
        : say("No measured point lies within the run yet."),
    );
  }
}
