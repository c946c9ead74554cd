import { button, download, element, part, setText, throttled } from "../dom";
import { axisLetters, counted, csv, denoised, short, shortVector, withUnit } from "../format";
import type { Lab } from "../lab";
import { notify } from "../notice";
import type { Collision } from "../protocol";
import type { Viewer } from "../views/viewer";
import { say } from "../words";
import { heading } from "./heading";
import { showWorking, speedScaleOf } from "./working";

const rowsShown = 40;

function tableOf(collisions: Collision[], dimensions: number): (string | number)[][] {
  const moments = ["before", "after"] as const;
  const velocities = ["a", "b"].flatMap((side) =>
    moments.flatMap((moment) =>
      axisLetters(dimensions).map((axis) => withUnit(`${side}.v${axis}.${moment}`, "velocity")),
    ),
  );
  return [
    [
      ...[withUnit("time", "time"), "a", "b", withUnit("impulse", "impulse"), withUnit("duration", "time")],
      ...[withUnit("overlap", "length"), withUnit("energy_lost", "energy"), ...velocities],
    ],
    ...collisions.map(({ time, a, b, impulse, duration, overlap, loss, sides }) => [
      ...[time, a, b, impulse, duration, overlap, loss],
      ...sides.flatMap((side) => moments.flatMap((moment) => side[moment].slice(0, dimensions))),
    ]),
  ];
}

/** The same number may stand for another collision, once an edit has ended the future. */
const keyOf = ({ number, time, impulse, isOpen }: Collision): string => `${number} ${time} ${impulse} ${isOpen}`;

function cellsOf(collision: Collision, dimensions: number): HTMLElement[] {
  const { time, a, b, sides, impulse, loss, rounds, isOpen } = collision;
  const scale = speedScaleOf(collision);
  const velocities = (moment: "before" | "after"): string =>
    sides
      .filter(({ mass }) => mass !== null)
      .map((side) => side[moment].map((component) => denoised(component, scale)))
      .map((velocity) => shortVector(velocity, dimensions, dimensions > 1 ? 3 : 4))
      .join("\n");
  const outcome = isOpen
    ? [say("still touching"), "", ""]
    : [velocities("after"), short(impulse), short(denoised(loss, impulse * scale))];
  return [
    element("td", {}, short(time, 6) + (rounds > 1 ? `\n${say("{count} rounds", { count: counted(rounds) })}` : "")),
    element("td", { class: "words" }, `${a}\n${b}`),
    ...[velocities("before"), ...outcome].map((text) => element("td", {}, text)),
  ];
}

function showHeading(): void {
  const headings = [
    heading(say("no.")),
    heading(say("time"), "time"),
    element("th", { class: "words" }, say("bodies")),
    heading(say("velocity before"), "velocity"),
    heading(say("after"), "velocity"),
    heading(say("impulse"), "impulse"),
    heading(say("energy lost"), "energy"),
  ];
  part("collision-list")
    .querySelector("thead tr")
    ?.replaceChildren(...headings);
}

/** The table of collisions, the newest first. Until a row is chosen, the working follows the newest. */
export class CollisionTable {
  private rows = new Map<string, HTMLElement>();
  private chosen: Collision | null = null;
  /** The collision that the working shows, and whether it has been shown under the present settings. */
  private explained: Collision | null = null;
  private isCurrent = false;
  private inSight = false;
  private readonly refreshSoon = throttled(300, () => void this.refresh());

  constructor(
    private readonly lab: Lab,
    private readonly viewer: Viewer,
  ) {
    new IntersectionObserver(([entry]) => {
      this.inSight = !!entry?.isIntersecting;
      this.refreshSoon();
    }).observe(part("lower"));
    lab.listen(({ frame }, news) => {
      if (news.start) this.forget();
      if (news.setting) {
        this.isCurrent = false;
        showHeading();
      }
      if (this.inSight || frame.summary.bodies <= 60 || !frame.playing) this.refreshSoon();
    });
    part("collisions-csv").onclick = async () => {
      const collisions = await lab.ask("collisions");
      download("collisions.csv", csv(tableOf(collisions, this.dimensions)));
      if ((collisions[0]?.number ?? 1) > 1)
        notify(
          say("The lab keeps the last {count} collisions. For all, use carom run --events.", {
            count: counted(collisions.length),
          }),
        );
    };
    showWorking(null, 1, () => undefined);
  }

  /** Draws the working again, as after a change of colours. */
  repaint(): void {
    this.isCurrent = false;
  }

  private get dimensions(): number {
    return this.lab.state?.setting.dimensions ?? 1;
  }

  private forget(): void {
    this.chosen = this.explained = null;
    this.viewer.markImpact(null);
    this.rows.clear();
    part("collision-rows").replaceChildren();
  }

  private async refresh(): Promise<void> {
    const collisions = await this.lab.ask("latestCollisions", { count: rowsShown });
    if (!this.lab.state) return;
    const { summary, playing } = this.lab.state.frame;
    setText(part("collision-count"), say("{count} so far", { count: counted(summary.collisions) }));

    // Rows that stay are left in place, so that they keep the focus.
    const rows = new Map(
      collisions.map((collision) => [keyOf(collision), this.rows.get(keyOf(collision)) ?? this.rowFor(collision)]),
    );
    for (const [key, row] of this.rows) if (!rows.has(key)) row.remove();
    const body = part("collision-rows");
    [...rows.values()].forEach(
      (row, index) => body.children[index] === row || body.insertBefore(row, body.children[index] ?? null),
    );
    this.rows = rows;

    // One that has only dropped off the end of the table still stands.
    const oldest = collisions.at(-1)?.time ?? -Infinity;
    const stands = (collision: Collision | null): collision is Collision =>
      !!collision && (rows.has(keyOf(collision)) || collision.time < oldest);
    if (!stands(this.chosen)) this.choose(null);
    // In a crowd the newest changes too fast to be read.
    const newest = playing && summary.bodies > 8 ? this.explained : collisions.find(({ isOpen }) => !isOpen);
    await this.explain(this.chosen ?? (newest && stands(newest) ? newest : null));
  }

  private choose(collision: Collision | null): void {
    this.chosen = collision;
    for (const [key, row] of this.rows)
      row.querySelector("button")?.setAttribute("aria-pressed", String(!!collision && key === keyOf(collision)));
  }

  private async explain(collision: Collision | null): Promise<void> {
    if (this.isCurrent && (collision && keyOf(collision)) === (this.explained && keyOf(this.explained))) return;
    [this.explained, this.isCurrent] = [collision, true];
    // It fails if the run blows up within that contact.
    const explanation = await this.lab.ask("explain", { number: collision?.number ?? 0 }).catch(() => null);
    showWorking(explanation, this.dimensions, () => collision && this.visit(collision));
    this.viewer.markImpact(explanation);
  }

  /** Stops the clock just after a hard collision, or in the middle of a soft one. */
  private visit(collision: Collision): void {
    const { time, duration } = collision;
    this.choose(collision);
    this.lab.press(`pause; goto ${time * (1 + Number.EPSILON) + duration / 2}`);
    part("views").scrollIntoView({ block: "nearest" });
  }

  private rowFor(collision: Collision): HTMLElement {
    const { number, isOpen } = collision;
    const name = button(String(number), () => undefined, {
      "aria-label": say("Work through collision {number}", { number }),
      "aria-pressed": "false",
    });
    const row = element("tr", {}, element("td", {}, isOpen ? "" : name), ...cellsOf(collision, this.dimensions));
    if (isOpen) return row;
    row.onclick = () => {
      this.choose(this.chosen?.number === number ? null : collision);
      void this.explain(collision);
    };
    return row;
  }
}
