import { Group } from "three";
import { element, setText } from "../dom";
import { quantity } from "../format";
import type { State } from "../lab";
import { isVeiled } from "../questions/veil";
import { seriesColour, theme } from "../theme";
import type { Pen } from "../views/canvas";
import { mostAnnotated, type Framing } from "../views/framing";
import type { Layer, Sight } from "../views/plane/layer";
import { SteadyScale } from "../views/ramp";
import { Bars, type Bar } from "../views/space/bars";
import type { Layer3d } from "../views/space/layer3d";
import { say } from "../words";
import { linksIn } from "./protocol";

/** The width of a link at the top of the scale, over the bodies' mean radius. It may grow to twice that. */
const fullWidth = 0.5;
/** Links are drawn in so many widths, since a path for each would be slow. */
const widths = 48;

const pullColour = (): string => seriesColour(4);

/** The network of contacts, as lines whose widths go with their normal forces. */
export class Chains implements Layer, Layer3d {
  readonly group = new Group();
  private readonly topLabel = element("span");
  readonly key = element(
    "div",
    { id: "chains-key", class: "bar quiet gives-away", hidden: "" },
    element("span", { class: "link push" }, say("pushes")),
    element("span", { class: "link pull" }, say("pulls")),
    this.topLabel,
  );
  readonly scale = new SteadyScale();

  private pushes: Bar[] = [];
  private pulls: Bar[] = [];
  private widest = 0;
  private readonly bars = [new Bars(this.group), new Bars(this.group)] as const;

  constructor(private readonly isAsked: () => boolean) {}

  get isOn(): boolean {
    return this.isAsked() && !isVeiled();
  }

  get fadesBodies(): boolean {
    return this.isOn;
  }

  follow({ chains, bodies, frame, setting }: State): void {
    this.key.hidden = !this.isAsked();
    [this.pushes, this.pulls] = [[], []];
    if (!this.isAsked()) return;
    const radius = bodies.present.reduce((sum, body) => sum + bodies.radius(body), 0) / bodies.present.length;
    const noise = 1e-12 * radius * (frame.summary.stiffness ?? bodies.mass(0) / setting.speed ** 2);
    const links = linksIn(chains).filter(({ force }) => Math.abs(force) > noise);
    if (links.length > 0) this.scale.follow(links, ({ force }) => Math.abs(force), links.length > mostAnnotated);
    this.widest = 2 * fullWidth * radius;
    for (const { from, to, force } of links) {
      const width = Math.min((fullWidth * radius * Math.abs(force)) / this.scale.top, this.widest);
      (force > 0 ? this.pushes : this.pulls).push({ from, to, radius: width / 2 });
    }
    setText(this.topLabel, say("one radius wide: ≥ {force}", { force: quantity(2 * this.scale.top, "force") }));
  }

  draw(pen: Pen, { camera }: Sight): void {
    if (!this.isOn) return;
    for (const [links, colour] of [
      [this.pushes, theme.ink],
      [this.pulls, pullColour()],
    ] as const) {
      const paths: Path2D[] = [];
      for (const { from, to, radius } of links) {
        const path = (paths[Math.ceil((widths * 2 * radius) / this.widest)] ??= new Path2D());
        path.moveTo(...camera.place(from));
        path.lineTo(...camera.place(to));
      }
      pen.strokeStyle = colour;
      paths.forEach((path, step) => {
        pen.lineWidth = (step / widths) * this.widest * camera.scale;
        pen.stroke(path);
      });
    }
  }

  show(_: State, { origin }: Framing): void {
    this.bars[0].show(this.pushes, origin, theme.quiet);
    this.bars[1].show(this.pulls, origin, pullColour());
  }
}
