import { add, isFixed, length, scale, zero } from "../bodies";
import { element, setText } from "../dom";
import { quantity, type Dimension } from "../format";
import type { State } from "../lab";
import type { Vec } from "../protocol";
import { theme } from "../theme";
import { arrow, beginDrawing, dot, type Point } from "../views/canvas";
import { mostAnnotated } from "../views/framing";
import { called, say } from "../words";
import { arrowsFrom, colourOfForce, drawForce, forcesOn, largestOf, nameOfForce } from "./forces";
import { Legend } from "./legend";
import type { BodyForce } from "./protocol";
import { bodyName, cleanedVector, directionOf } from "./wording";

const freeIn = ({ bodies, setting }: State): number[] =>
  bodies.count > mostAnnotated ? [] : bodies.present.filter((body) => !isFixed(setting, body));

/** Where two are of one kind, each is named with what exerts it. */
function nameAmong(forces: BodyForce[], { kind, byBody, byWall }: BodyForce, { setting }: State): string {
  const force = nameOfForce(kind);
  const name = byBody === undefined ? byWall && called(byWall) : bodyName(setting, byBody);
  const isAlike = forces.some((one) => one.kind === kind && (one.byBody !== byBody || one.byWall !== byWall));
  return name && isAlike ? say("{force} from {name}", { force, name }) : force;
}

/** The forces on one body, their sum, and the acceleration that this gives. */
export class FreeBodyDiagram {
  private readonly canvas = element("canvas", { "aria-hidden": "true" });
  private readonly menu = element("select", { id: "diagram-body", autocomplete: "off" });
  private readonly legend = new Legend();
  private readonly excuse = element("p", { class: "quiet" });
  readonly figure = element(
    "figure",
    { id: "diagram", class: "watched gives-away", "aria-label": say("Free-body diagram"), hidden: "" },
    element("figcaption", {}, element("label", {}, say("Forces on"), this.menu)),
    element("div", { class: "drawing" }, this.canvas),
    this.legend.table,
    this.excuse,
  );

  /** The body that the user has picked. */
  picked: number | null = null;
  private state: State | null = null;

  constructor(onPick: (body: number) => void) {
    this.menu.onchange = () => onPick(Number(this.menu.value));
    new ResizeObserver(() => this.state && this.show(this.state)).observe(this.canvas);
  }

  chosenIn(state: State): number | undefined {
    const free = freeIn(state);
    return free.find((body) => body === this.picked) ?? free[0];
  }

  show(state: State): void {
    this.state = state;
    if (this.figure.hidden) return;
    const { setting, bodies } = state;
    const body = this.chosenIn(state);
    this.offer(state, body);
    const isCrowded = bodies.count > mostAnnotated;
    setText(this.excuse, isCrowded ? say("Forces are shown for up to {count} bodies.", { count: mostAnnotated }) : "");
    const forces = body === undefined ? [] : forcesOn(state, body);
    const net = cleanedVector(forces.map(({ force }) => force).reduce(add, zero), largestOf(forces));
    this.draw(forces, net);
    if (body === undefined || !state.frame.forces) return this.legend.show([]);

    const valuesOf = (vector: Vec, dimension: Dimension): string[] =>
      setting.dimensions === 1
        ? [quantity(vector[0], dimension)]
        : [quantity(length(vector), dimension), length(vector) > 0 ? directionOf(vector) : ""];
    const acceleration = scale(1 / bodies.mass(body), net);
    this.legend.show([
      ...forces.map((one) => ({
        key: one.kind,
        colour: colourOfForce(one.kind),
        name: nameAmong(forces, one, state),
        values: valuesOf(one.force, "force"),
      })),
      { key: "net", colour: theme.ink, name: say("Net force"), values: valuesOf(net, "force"), isSum: true },
      { key: "acceleration", colour: "transparent", name: "a = F/m", values: valuesOf(acceleration, "acceleration") },
    ]);
  }

  private offer(state: State, chosen?: number): void {
    const options = freeIn(state).map((body) => new Option(bodyName(state.setting, body), String(body)));
    const listed = (all: Iterable<HTMLOptionElement>): string =>
      JSON.stringify([...all].map((one) => [one.value, one.text]));
    if (listed(options) !== listed(this.menu.options)) this.menu.replaceChildren(...options);
    if (this.menu.value !== String(chosen)) this.menu.value = String(chosen);
    this.menu.disabled = options.length === 0;
  }

  /** The longest arrow fills the figure. The sum is a thin arrow on top. */
  private draw(forces: BodyForce[], net: Vec): void {
    const surface = beginDrawing(this.canvas);
    if (!surface) return;
    const { pen, width, height } = surface;
    const centre: Point = [width / 2, height / 2];
    const pixelsPerForce = (Math.min(width, height) / 2 - 3) / (Math.max(largestOf(forces), length(net)) || 1);
    const thickness = Math.min(Math.max(Math.min(width, height) / 40, 3), 6);
    arrowsFrom(centre, forces, pixelsPerForce, thickness).forEach((ends, index) => {
      drawForce(pen, ends, colourOfForce(forces[index]?.kind ?? "weight"), thickness);
    });
    if (forces.length > 1) {
      pen.setLineDash([1, 4]);
      arrow(pen, centre, [centre[0] + pixelsPerForce * net[0], centre[1] - pixelsPerForce * net[1]], theme.ink, 2);
      pen.setLineDash([]);
    }
    dot(pen, centre, 1.3 * thickness, theme.ink);
  }
}
