import { BufferGeometry, Color, DoubleSide, Float32BufferAttribute, Group, Mesh, MeshBasicMaterial } from "three";
import { subtract } from "../bodies";
import { element, setText } from "../dom";
import { quantity } from "../format";
import type { State } from "../lab";
import { isVeiled } from "../questions/veil";
import { cssOf } from "../theme";
import { per, type Dimension } from "../units";
import { stroke, type Pen } from "../views/canvas";
import { mostAnnotated, type Framing } from "../views/framing";
import type { Layer, Sight } from "../views/plane/layer";
import { rampAt, rampGradient, SteadyScale, type RampKey } from "../views/ramp";
import { geometryOf, periodicCuts, type Layer3d } from "../views/space/layer3d";
import { say } from "../words";
import { tilesIn, type Tile, type WallQuantity } from "./protocol";

/** Each one's name, and what it is before it is spread over an area. */
const quantities: Record<WallQuantity, [name: string, total: Dimension]> = {
  pressure: [say("pressure"), "force"],
  shear: [say("shear"), "force"],
  impact: [say("impact energy"), "energy"],
  wear: [say("wear"), [0, 3, 0, 0]],
};

/** Colours the facets of meshes and polylines by what the bodies have done to them. */
export class WallLoad implements Layer, Layer3d {
  readonly chooser = element(
    "select",
    { id: "wall-quantity", autocomplete: "off" },
    ...Object.entries(quantities).map(([value, [name]]) => new Option(name, value)),
  );
  private readonly topLabel = element("span");
  private readonly ramp = element("span", { class: "ramp" });
  private readonly legend = element("div", { id: "wall-legend", class: "quiet" }, "0", this.ramp, this.topLabel);
  private readonly advice = element(
    "p",
    { class: "quiet" },
    say("No wall keeps its load. Under soft contacts, give a mesh or a polyline map = true, or refine = a length."),
  );
  readonly key = element(
    "div",
    { id: "wall-key", class: "bar gives-away", hidden: "" },
    element("label", { for: "wall-quantity" }, say("Colour walls by")),
    this.chooser,
    this.legend,
    this.advice,
  );
  readonly scale = new SteadyScale();

  // It is pulled forward, or it would flicker against the wall's own faces.
  private readonly mesh = new Mesh(
    new BufferGeometry(),
    new MeshBasicMaterial({ vertexColors: true, side: DoubleSide, polygonOffset: true, polygonOffsetFactor: -1 }),
  );
  readonly group = new Group().add(this.mesh);
  private tiles: Tile[] = [];

  constructor(private readonly isAsked: () => boolean) {
    this.ramp.style.background = rampGradient;
  }

  get isOn(): boolean {
    return this.isAsked() && !isVeiled();
  }

  get quantity(): WallQuantity {
    return this.chooser.value as WallQuantity;
  }

  /** Pressure stands for a word that is not on offer. */
  choose(word: string | null): void {
    this.chooser.value = word !== null && Object.hasOwn(quantities, word) ? word : "pressure";
  }

  get rampKey(): RampKey | null {
    const isShown = this.isOn && !this.legend.hidden;
    return isShown ? { name: quantities[this.quantity][0], top: this.topLabel.textContent } : null;
  }

  follow({ wallLoad, setting }: State): void {
    this.key.hidden = !this.isAsked();
    this.tiles = tilesIn(wallLoad);
    if (!this.isAsked()) return;
    if (this.tiles.length > 0) this.scale.follow(this.tiles, ({ load }) => load, this.tiles.length > mostAnnotated);
    this.advice.hidden = setting.hasMaps;
    this.legend.hidden = !setting.hasMaps;
    const dimension = per(quantities[this.quantity][1], [0, setting.dimensions - 1, 0, 0]);
    setText(this.topLabel, `≥ ${quantity(this.scale.top, dimension)}`);
  }

  drawBehind(pen: Pen, { camera }: Sight): void {
    pen.lineCap = "butt";
    for (const { corners, load } of this.isOn ? this.tiles : []) {
      const ends = [camera.place(corners[0]), camera.place(corners[1])];
      stroke(pen, ends, cssOf(rampAt(load / this.scale.top)), 9 * camera.weight);
    }
  }

  show({ setting }: State, framing: Framing): void {
    const { mesh, tiles } = this;
    const [colour, colours] = [new Color(), new Float32Array(9 * tiles.length)];
    tiles.forEach(({ load }, tile) => {
      colour.setHex(rampAt(load / this.scale.top));
      for (const corner of [0, 1, 2]) colour.toArray(colours, 9 * tile + 3 * corner);
    });
    mesh.geometry.dispose();
    mesh.geometry = geometryOf(tiles.flatMap(({ corners }) => corners.map((at) => subtract(at, framing.origin))));
    mesh.geometry.setAttribute("color", new Float32BufferAttribute(colours, 3));
    mesh.material.clippingPlanes = periodicCuts(setting, framing);
  }
}
