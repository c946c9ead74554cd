import { isFixed } from "../bodies";
import { button, element, part, setText, swatch, throttled } from "../dom";
import { axisLetters, counted, denoised, short, shortVector } from "../format";
import type { Lab, State } from "../lab";
import type { Setting } from "../protocol";
import { scalesOf } from "../scales";
import { bodyColour } from "../theme";
import { say } from "../words";
import { plainDial } from "./dial";
import { NumberField } from "./field";
import { heading } from "./heading";

const rowsToAPage = 20;

/** One body's values, all of which can be typed over. */
class Row {
  readonly element: HTMLElement;
  readonly remover: HTMLButtonElement;
  private readonly fields: Record<"mass" | "position" | "velocity" | "angle" | "spin", NumberField[]>;
  private readonly momentum = element("td");
  private readonly angularMomentum = element("td");
  private readonly mark = swatch("");

  constructor(
    lab: Lab,
    name: string,
    readonly body: number,
    { dimensions, hasSpin, hasAngles }: Setting,
  ) {
    const fields = (...keys: string[]): NumberField[] =>
      keys.map((key) => new NumberField(lab, plainDial(`${name}.${key}`)));
    const vector = (key: string): NumberField[] => fields(...axisLetters(dimensions).map((axis) => `${key}.${axis}`));
    const spin = !hasSpin ? [] : dimensions === 2 ? fields("spin") : vector("spin");
    const angle = hasAngles ? fields("angle") : [];
    this.fields = { mass: fields("mass"), position: vector("position"), velocity: vector("velocity"), angle, spin };
    const label = say("Remove {name}", { name });
    this.remover = button("×", () => lab.act({ op: "remove", body }), { "aria-label": label, title: label });
    this.element = element(
      "tr",
      {},
      element("th", { scope: "row" }, this.mark, ` ${name}`),
      ...Object.values(this.fields)
        .filter((group) => group.length > 0)
        .map((group) => element("td", {}, ...group.map((field) => field.element))),
      this.momentum,
      hasAngles ? this.angularMomentum : "",
      element("td", {}, this.remover),
    );
  }

  show({ bodies, setting }: State, { length, speed }: ReturnType<typeof scalesOf>): void {
    const { body, fields } = this;
    const show = (group: NumberField[], values: number[], scale: number): void =>
      group.forEach((field, axis) => field.show(denoised(values[axis] ?? 0, scale)));
    this.mark.style.background = bodyColour(setting, body);
    show(fields.mass, [bodies.mass(body)], 0);
    show(fields.position, bodies.position(body), length);
    show(fields.velocity, bodies.velocity(body), speed);
    show(fields.angle, [bodies.angle(body)], 1);
    show(fields.spin, bodies.spin(body).slice(setting.dimensions === 2 ? 2 : 0), speed / bodies.radius(body));
    const momentum = bodies.velocity(body).map((component) => bodies.mass(body) * denoised(component, speed));
    setText(this.momentum, shortVector(momentum, setting.dimensions, 3));
    setText(
      this.angularMomentum,
      short(denoised(bodies.angularMomentum(body)[2], bodies.mass(body) * speed * length), 3),
    );
  }
}

/** The bodies that are present. Where they need several pages, fixed ones come last. */
function listed({ bodies: { present }, setting }: State): number[] {
  if (present.length <= rowsToAPage) return present;
  return [false, true].flatMap((fixed) => present.filter((body) => isFixed(setting, body) === fixed));
}

/** The table of bodies, a page at a time. */
export class BodyTable {
  private rows = new Map<string, Row>();
  private columns = "";
  private page = 0;
  /** A body that has just been added, and is to be brought into sight. */
  private newcomer: number | null = null;

  constructor(private readonly lab: Lab) {
    const refreshSoon = throttled(200, () => void this.refresh());
    const turn = (by: number): void => {
      this.page += by;
      void this.refresh();
    };
    part("earlier-bodies").onclick = () => turn(-1);
    part("later-bodies").onclick = () => turn(1);
    part("add").onclick = () => lab.act({ op: "add" });
    lab.listen(({ setting }, { action, refusal, scene, start }) => {
      if (action.op === "add" && !refusal) this.newcomer = setting.listed - 1;
      else if (scene && action.op !== "remove") this.page = 0;
      if (start || action.op === "set") void this.refresh();
      else refreshSoon();
    });
  }

  private async refresh(): Promise<void> {
    const asked = this.lab.state;
    if (!asked) return;
    const all = listed(asked);
    if (this.newcomer !== null) this.page = Math.floor(all.indexOf(this.newcomer) / rowsToAPage);
    this.page = Math.max(Math.min(this.page, Math.ceil(all.length / rowsToAPage) - 1), 0);
    const first = this.page * rowsToAPage;
    const bodies = all.slice(first, first + rowsToAPage);
    const names = await this.lab.ask("names", { bodies });
    const { state } = this.lab;
    if (state?.frame.start !== asked.frame.start) return; // the numbers are another scene's

    this.makeRows(bodies, names, state.setting);
    const scales = scalesOf(state);
    for (const row of this.rows.values()) row.show(state, scales);
    const isPaged = all.length > rowsToAPage;
    part("earlier-bodies").hidden = part("later-bodies").hidden = !isPaged;
    const range = say("{first} to {last} of {count}", {
      first: counted(first + 1),
      last: counted(first + bodies.length),
      count: counted(all.length),
    });
    setText(part("body-count"), isPaged ? range : "");
  }

  /** Rows that stay are left in place, so that they keep the focus and what is being typed. */
  private makeRows(bodies: number[], names: string[], setting: Setting): void {
    const focused = [...this.rows.values()].findIndex((row) => row.remover === document.activeElement);
    const { dimensions, hasSpin, hasAngles, units } = setting;
    if (this.columns !== (this.columns = JSON.stringify([dimensions, hasSpin, hasAngles, units])))
      this.makeHeading(setting);
    const rows = new Map(
      bodies.map((body, index) => {
        const key = `${body} ${names[index]}`;
        return [key, this.rows.get(key) ?? new Row(this.lab, names[index] ?? "", body, setting)];
      }),
    );
    for (const [key, row] of this.rows) if (!rows.has(key)) row.element.remove();
    this.rows = rows;
    const inOrder = [...rows.values()];
    const host = part("body-rows");
    inOrder.forEach(
      ({ element }, index) =>
        host.children[index] === element || host.insertBefore(element, host.children[index] ?? null),
    );

    if (focused >= 0 && document.activeElement === document.body)
      ((inOrder[focused] ?? inOrder.at(-1))?.remover ?? part("add")).focus({ preventScroll: true });
    const added = inOrder.find(({ body }) => body === this.newcomer);
    if (!added) return;
    part("body-list").scrollTop = added.element.offsetTop;
    this.newcomer = null;
  }

  private makeHeading({ hasSpin, hasAngles }: Setting): void {
    part("body-heading").replaceChildren(
      element("th", { class: "words" }, say("body")),
      heading(say("mass"), "mass"),
      heading(say("position"), "length"),
      heading(say("velocity"), "velocity"),
      hasAngles ? heading(say("angle"), "angle") : "",
      hasSpin ? heading(say("spin"), "spin") : "",
      heading(say("momentum"), "momentum"),
      hasAngles ? heading(say("angular momentum").replace(" ", "\n"), "angularMomentum") : "",
      heading(say("remove")),
    );
    part("lower").classList.toggle("wide", hasAngles);
    part("body-rows").replaceChildren();
    this.rows.clear();
  }
}
