import { button, download, element, notify, part, setText, throttled } from "../dom";
import { axisLetters, counted, csv, short, shortVector } from "../format";
import type { Lab } from "../lab";
import type { Collision } from "../protocol";
import { showWorking } from "./working";

const rowsShown = 40;

function tableOf(collisions: Collision[], dimensions: number): (string | number)[][] {
  const moments = ["before", "after"] as const;
  const velocities = ["a", "b"].flatMap((side) =>
    moments.flatMap((moment) => axisLetters(dimensions).map((axis) => `${side}.v${axis}.${moment}`)),
  );
  return [
    ["time", "a", "b", "impulse", "duration", "overlap", "energy_lost", ...velocities],
    ...collisions.map(({ time, a, b, impulse, duration, overlap, loss, sides }) => [
      ...[time, a, b, impulse, duration, overlap, loss],
      ...sides.flatMap((side) => moments.flatMap((moment) => side[moment].slice(0, dimensions))),
    ]),
  ];
}

/** The table of collisions, the newest first. Until a row is chosen, the working follows the newest. */
export class CollisionTable {
  private rows = new Map<string, HTMLElement>();
  private chosen: number | null = null;
  private explained = "";
  private inSight = false;

  constructor(private readonly lab: Lab) {
    const refresh = throttled(300, () => void this.refresh());
    new IntersectionObserver(([entry]) => {
      this.inSight = !!entry?.isIntersecting;
      refresh();
    }).observe(part("lower"));
    lab.listen(({ frame }, news) => {
      if (news.start) this.chosen = null;
      if (this.inSight || frame.summary.bodies <= 60 || !frame.playing) refresh();
    });
    part("collisions-csv").onclick = async () => {
      const collisions = await lab.ask("collisions", { count: 1e9 });
      download("collisions.csv", csv(tableOf(collisions, this.dimensions)));
      if ((collisions[0]?.number ?? 1) > 1)
        notify(`The lab keeps the last ${counted(collisions.length)} collisions. For all, use carom run --events.`);
    };
    showWorking(null, 1);
  }

  /** Draws the working again, as after a change of colours. */
  repaint(): void {
    this.explained = "";
  }

  private get dimensions(): number {
    return this.lab.state?.setting.dimensions ?? 1;
  }

  private async refresh(): Promise<void> {
    const collisions = (await this.lab.ask("collisions", { count: rowsShown })).reverse();
    if (!this.lab.state) return;
    const { summary, playing } = this.lab.state.frame;
    setText(part("collision-count"), `${counted(summary.collisions)} so far`);

    // Rows that stay are left in place, so that they keep the focus.
    const keyOf = ({ number, time, impulse }: Collision): string => `${number} ${time} ${impulse}`;
    const rows = new Map(
      collisions.map((collision) => [keyOf(collision), this.rows.get(keyOf(collision)) ?? this.rowFor(collision)]),
    );
    for (const [key, row] of this.rows) if (!rows.has(key)) row.remove();
    const body = part("collision-rows");
    [...rows.values()].forEach(
      (row, index) => body.children[index] === row || body.insertBefore(row, body.children[index] ?? null),
    );
    this.rows = rows;

    const [newest] = collisions;
    const key = newest ? keyOf(newest) : "none";
    if (this.chosen !== null || key === this.explained || (playing && summary.bodies > 8 && newest)) return;
    this.explained = key;
    await this.explain(newest?.number ?? 0);
  }

  private async explain(number: number): Promise<void> {
    try {
      showWorking(await this.lab.ask("explain", { number }), this.dimensions);
    } catch {
      showWorking(null, 1); // the run blows up within that contact
    }
  }

  private rowFor(collision: Collision): HTMLElement {
    const movers = collision.sides.filter(({ mass }) => mass !== null);
    const velocities = (moment: "before" | "after"): string =>
      movers.map((side) => shortVector(side[moment], this.dimensions, this.dimensions > 1 ? 3 : 4)).join("\n");
    const choose = button(String(collision.number), () => undefined, {
      "aria-label": `Work through collision ${collision.number}`,
      "aria-pressed": "false",
    });
    const cells = [
      short(collision.time, 6),
      `${collision.a}\n${collision.b}`,
      velocities("before"),
      velocities("after"),
      short(collision.impulse),
      short(collision.loss),
    ];
    const row = element(
      "tr",
      {},
      element("td", {}, choose),
      ...cells.map((text, index) => element("td", index === 1 ? { class: "words" } : {}, text)),
    );
    row.onclick = () => {
      this.chosen = this.chosen === collision.number ? null : collision.number;
      for (const other of part("collision-rows").querySelectorAll("button"))
        other.ariaPressed = String(other === choose && this.chosen !== null);
      this.explained = "";
      void this.explain(collision.number);
    };
    return row;
  }
}
