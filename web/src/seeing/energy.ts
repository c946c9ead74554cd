import { element } from "../dom";
import { quantity } from "../format";
import type { News, State } from "../lab";
import { say } from "../words";
import { Legend } from "./legend";
import { cleaned } from "./wording";

/** Each kind's name and colour. The first five add up to the total, which only work from outside can change. */
const kinds = {
  kinetic: [say("Kinetic"), "var(--colour2)"],
  rotational: [say("Rotation"), "var(--colour0)"],
  potential: [say("Gravitational"), "var(--colour3)"],
  elastic: [say("Elastic"), "var(--colour5)"],
  thermal: [say("Thermal"), "var(--colour4)"],
  total: [say("Total"), "var(--wall)"],
  work: [say("Work from outside"), "var(--colour1)"],
} as const;
type Kind = keyof typeof kinds;

function amountsIn({ frame }: State): Record<Kind, number> {
  const { kinetic, rotational, potential, contact, total, dissipated, work } = frame.summary.energy;
  return {
    kinetic: kinetic - rotational,
    rotational,
    potential: potential - frame.springEnergy,
    elastic: frame.springEnergy + contact,
    thermal: dissipated,
    total: total + dissipated,
    work,
  };
}

/** An upright bar for each kind of energy that the run has had. Their scale only widens until the next start. */
export class EnergyBars {
  private readonly chart = element("div", { class: "drawing bars", "aria-hidden": "true" });
  private readonly legend = new Legend();
  readonly figure = element(
    "figure",
    { id: "energy-bars", class: "watched gives-away", hidden: "" },
    element("figcaption", {}, say("Energy")),
    this.chart,
    this.legend.table,
  );

  private readonly bars = new Map<Kind, HTMLElement>();
  private readonly met = new Set<Kind>();
  private low = 0;
  private high = 0;

  constructor() {
    for (const [kind, [, colour]] of Object.entries(kinds)) {
      const bar = this.chart.appendChild(element("div", { "data-key": kind }));
      bar.style.setProperty("--swatch", colour);
      this.bars.set(kind as Kind, bar);
    }
  }

  hear(news: News): void {
    if (news.start || news.setting) this.low = this.high = 0;
    if (news.scene) this.met.clear();
  }

  show(state: State): void {
    if (this.figure.hidden) return;
    const amounts = amountsIn(state);
    this.low = Math.min(this.low, ...Object.values(amounts));
    this.high = Math.max(this.high, ...Object.values(amounts));
    const span = this.high - this.low;
    for (const kind of ["kinetic", "thermal", "total"] as const) this.met.add(kind);
    if (state.frame.springs.length > 0) this.met.add("elastic");

    this.chart.style.setProperty("--zero", String(-this.low / (span || 1)));
    for (const [kind, bar] of this.bars) {
      amounts[kind] = cleaned(amounts[kind], span);
      if (amounts[kind] !== 0) this.met.add(kind);
      bar.hidden = !this.met.has(kind);
      bar.style.setProperty("--share", String(amounts[kind] / (span || 1)));
    }
    const shown = [...this.bars.keys()].filter((kind) => this.met.has(kind));
    this.legend.show(
      shown.map((key) => {
        const [usualName, colour] = kinds[key];
        // "Kinetic" would include the rotation.
        const name = key === "kinetic" && this.met.has("rotational") ? say("Translation") : usualName;
        return { key, name, colour, values: [quantity(amounts[key], "energy")], isSum: key === "total" };
      }),
    );
  }
}
