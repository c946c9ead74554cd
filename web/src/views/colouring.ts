import { isFixed, length } from "../bodies";
import { byId, part, setText } from "../dom";
import { quantity } from "../format";
import type { Lab, State } from "../lab";
import { bodyColour, rgbOf } from "../theme";
import { mostAnnotated } from "./framing";
import { rampAt, rampGradient, SteadyScale, type RampKey } from "./ramp";

/** What the bodies' colours show, with its control and legend. */
export class Colouring {
  private readonly chooser = byId("colouring", HTMLSelectElement);
  private state: State | null = null;
  private measure: ((body: number) => number) | null = null;
  private readonly scale = new SteadyScale();

  constructor(private readonly lab: Lab) {
    part("legend-ramp").style.background = rampGradient;
    this.chooser.onchange = () => this.choose(this.choice);
    let ofScene = "material";
    lab.listen(({ setting }, news) => {
      if (news.start) this.scale.forget();
      if ((news.scene || ofScene !== setting.color) && this.choice !== setting.color) this.choose(setting.color);
      ofScene = setting.color;
    });
  }

  get choice(): string {
    return this.chooser.value;
  }

  /** Ignores a word that is not on offer. The engine answers with a frame, which is drawn in the new colours. */
  choose(choice: string | null): void {
    if (![...this.chooser.options].some(({ value }) => value === choice)) return;
    this.chooser.value = choice ?? "";
    this.scale.forget();
    this.lab.act({ op: "loads", on: choice === "force" });
  }

  follow(state: State): void {
    const { bodies } = (this.state = state);
    this.measure = null;
    if (this.choice === "speed") this.measure = (body) => length(bodies.velocity(body));
    if (this.choice === "force" && bodies.hasLoads) this.measure = (body) => bodies.load(body);
    if (this.measure) this.rescale(state, this.measure);
    part("legend").toggleAttribute("hidden", !this.measure);
    setText(part("legend-name"), this.name);
    setText(part("legend-top"), this.topLabel);
  }

  get rampKey(): RampKey | null {
    return this.measure && { name: this.name, top: this.topLabel };
  }

  /** As 0xRRGGBB. */
  rgbOf(body: number): number {
    if (!this.state) return 0;
    const { setting } = this.state;
    if (!this.measure || isFixed(setting, body)) return rgbOf(bodyColour(setting, body));
    return rampAt(this.measure(body) / this.scale.top);
  }

  private get name(): string {
    return this.chooser.selectedOptions[0]?.text ?? "";
  }

  private get topLabel(): string {
    return `≥ ${quantity(this.scale.top, this.choice === "speed" ? "velocity" : "force")}`;
  }

  /** The speed or force below which there is only rounding, as between bodies that just touch. */
  private noiseIn({ bodies, setting, frame }: State): number {
    const stiffness = frame.summary.stiffness ?? bodies.mass(0) / setting.speed ** 2;
    return 1e-12 * bodies.radius(0) * (this.choice === "speed" ? 1 / setting.speed : stiffness);
  }

  private rescale(state: State, measure: (body: number) => number): void {
    const { bodies, setting } = state;
    const free = bodies.present.filter((body) => !isFixed(setting, body));
    this.scale.follow(free, measure, bodies.count > mostAnnotated, this.noiseIn(state));
  }
}
