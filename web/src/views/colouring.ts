import { isFixed, length } from "../bodies";
import { byId, part, setText } from "../dom";
import { quantity, roundUp } from "../format";
import type { Lab, State } from "../lab";
import { bodyColour, cssOf, rgbOf, theme } from "../theme";
import { label, type Pen, type Point } from "./canvas";
import { mostAnnotated } from "./framing";

/** From blue through purple to amber. It grows lighter all the way, and both ends show on either theme. */
const stops = [0x3350b5, 0x7a4cc0, 0xc8469b, 0xf26b4e, 0xf7b626];

const ramp = Array.from({ length: 65 }, (_, step) => {
  const [from = 0, to = from] = stops.slice(step >> 4);
  const share = (step & 15) / 16;
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
});

/** What the bodies' colours show, with its control and legend. */
export class Colouring {
  private readonly chooser = byId("colouring", HTMLSelectElement);
  private state: State | null = null;
  private measure: ((body: number) => number) | null = null;
  /** The value at the ramp's end, and the highest that it has been. */
  private top = 0;
  private highest = 0;

  constructor(private readonly lab: Lab) {
    part("legend-ramp").style.background = `linear-gradient(to right, ${stops.map(cssOf).join()})`;
    this.chooser.onchange = () => this.choose(this.choice);
    let ofScene = "material";
    lab.listen(({ setting }, news) => {
      if (news.start) this.top = this.highest = 0;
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
    this.top = this.highest = 0;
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

  get hasScale(): boolean {
    return this.measure !== null;
  }

  /** The legend, for a picture that leaves the page. */
  drawScale(pen: Pen, [left, middle]: Point): void {
    const heading = `${this.name}  0`;
    const start = left + pen.measureText(heading).width + 8;
    const gradient = pen.createLinearGradient(start, 0, start + 160, 0);
    stops.forEach((rgb, index) => gradient.addColorStop(index / (stops.length - 1), cssOf(rgb)));
    pen.fillStyle = gradient;
    pen.fillRect(start, middle - 5, 160, 10);
    label(pen, heading, [left, middle], "left", theme.ink);
    label(pen, this.topLabel, [start + 168, middle], "left", theme.ink);
  }

  /** As 0xRRGGBB. */
  rgbOf(body: number): number {
    if (!this.state) return 0;
    const { setting } = this.state;
    if (!this.measure || isFixed(setting, body)) return rgbOf(bodyColour(setting, body));
    return ramp[Math.round(Math.min(this.measure(body) / (this.top || 1), 1) * (ramp.length - 1))] ?? 0;
  }

  private get name(): string {
    return this.chooser.selectedOptions[0]?.text ?? "";
  }

  private get topLabel(): string {
    return `≥ ${quantity(this.top || 1, this.choice === "speed" ? "velocity" : "force")}`;
  }

  /** The speed or force below which there is only rounding, as between bodies that just touch. */
  private noiseIn({ bodies, setting, frame }: State): number {
    const stiffness = frame.summary.stiffness ?? bodies.mass(0) / setting.speed ** 2;
    return 1e-12 * bodies.radius(0) * (this.choice === "speed" ? 1 / setting.speed : stiffness);
  }

  /**
   * The scale is a round number that holds still for as long as it can. In a crowd it ignores the highest few, and
   * follows the rest down, though not into the trembling of a pile at rest.
   */
  private rescale(state: State, measure: (body: number) => number): void {
    const {
      bodies: { present, count },
      setting,
    } = state;
    const every = Math.ceil(present.length / 1000);
    const sample = present.filter((body, index) => index % every === 0 && !isFixed(setting, body));
    const values = Float64Array.from(sample, measure).sort();
    const isCrowded = count > mostAnnotated;
    const high = values[Math.floor((values.length - 1) * (isCrowded ? 0.93 : 1))] ?? 0;
    if (high > Math.max(1.4 * this.top, this.noiseIn(state))) this.top = roundUp(high / 1.2);
    else if (isCrowded && high < this.top / 3.5) this.top = roundUp(Math.max(high, this.highest / 20));
    this.highest = Math.max(this.highest, this.top);
  }
}
