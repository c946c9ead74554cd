import { quantity, roundUp } from "../format";
import { length } from "../bodies";
import type { Lab, State } from "../lab";
import { isVeiled } from "../questions/veil";
import { theme } from "../theme";
import { arrow, dot, type Pen } from "../views/canvas";
import { Peak } from "../views/peak";
import { centreOf } from "../views/plane/figures";
import type { Labels } from "../views/plane/labels";
import type { Layer, Sight } from "../views/plane/layer";
import type { Stage } from "../views/plane/stage";
import { arrowsFrom, colourOfForce, drawForce, forcesOn, largestOf, nameOfForce } from "./forces";

/** With more arrows than this, only those of the chosen body are labelled. */
const mostLabelled = 4;

/** The force whose arrow has the usual length. It keeps still if it can, so that a longer arrow means a larger force. */
class ForceScale {
  private readonly peak = new Peak();
  private foreseen = 0;
  private isAsking = false;
  private isStale = true;

  constructor(
    private readonly lab: Lab,
    private readonly onChange: () => void,
  ) {
    lab.listen((_, news) => {
      if (news.action.op === "load") this.foreseen = 0;
      if (news.start) this.peak.value = 0;
      if (news.setting) this.peak.loosen();
      this.isStale ||= news.setting;
    });
  }

  follow(state: State): number {
    if (this.isStale && !this.isAsking && !this.lab.isSteering("drag")) void this.foresee();
    this.peak.follow(largestOf(state.frame.forces ?? []), state);
    return Math.max(this.foreseen, this.peak.value / 1.4);
  }

  private async foresee(): Promise<void> {
    [this.isAsking, this.isStale] = [true, false];
    const force = await this.lab.ask("foreseenForce").catch(() => 0);
    if (force > 1.4 * this.foreseen || force < 0.35 * this.foreseen) this.foreseen = force;
    this.isAsking = false;
    this.onChange();
  }
}

/** An arrow for each force, from the centre of its body, all to one scale. */
export class ForceArrows implements Layer {
  private readonly scale: ForceScale;

  constructor(
    lab: Lab,
    private readonly stage: Stage,
    private readonly box: HTMLInputElement,
    private readonly chosenIn: (state: State) => number | undefined,
  ) {
    this.scale = new ForceScale(lab, () => stage.draw());
  }

  get marksCentres(): boolean {
    return this.box.checked && !isVeiled() && !this.stage.isTakenOver;
  }

  draw(pen: Pen, { camera, state }: Sight, labels: Labels): void {
    const { forces } = state.frame;
    if (!forces || !this.marksCentres) return;
    const usual = this.scale.follow(state);
    if (usual === 0) return;
    const pixelsPerForce = Math.min(0.2 * camera.width, camera.onTrack ? Infinity : 0.3 * camera.height) / usual;
    const width = 3 * camera.weight;
    const unit = roundUp((22 * camera.weight) / pixelsPerForce);
    const [right, top] = labels.note(quantity(unit, "force"));
    arrow(pen, [right - unit * pixelsPerForce, top], [right, top], theme.quiet, width);

    const drawn = state.bodies.present.flatMap((body) => {
      const [own, centre] = [forcesOn(state, body), centreOf(camera, state.bodies, body)];
      const arrows = arrowsFrom(centre, own, pixelsPerForce, width);
      return own.map((force, index) => ({ ...force, centre, ends: arrows[index] ?? [centre, centre] }));
    });
    for (const { ends, kind } of drawn) drawForce(pen, ends, colourOfForce(kind), width);
    for (const { ends, centre } of drawn) {
      dot(pen, centre, 0.9 * width, theme.ink);
      labels.avoidLine(...ends);
    }
    const chosen = this.chosenIn(state);
    for (const { ends, kind, force, body } of drawn) {
      if (drawn.length > mostLabelled && body !== chosen) continue;
      const text = `${nameOfForce(kind)} ${quantity(length(force), "force")}`;
      labels.putBeside([text], ends[1], [force[0], -force[1]], 2, colourOfForce(kind));
    }
  }
}
