import { add, zero } from "../bodies";
import { byId, part } from "../dom";
import type { State } from "../lab";
import type { Vec } from "../protocol";
import { bodyColour, theme } from "../theme";
import { say } from "../words";
import { arrow, beginDrawing, label, stroke, type Pen, type Point } from "./canvas";
import { shows } from "./framing";
import { Peak } from "./peak";

/** Across and up. In 3D z is up, and y leads into the page. */
const projected = ([x, y, z]: Vec, dimensions: number): Point =>
  dimensions < 3 ? [x, y] : [x + 0.5 * y, z + 0.35 * y];

function drawTripod(pen: Pen, [left, bottom]: Point): void {
  for (const [axis, letter] of ["x", "y", "z"].entries()) {
    const [across, up] = projected(zero.with(axis, 1) as Vec, 3);
    const along = (reach: number): Point => [left + reach * across, bottom - reach * up];
    stroke(pen, [along(0), along(30)], theme.wall);
    label(pen, letter, along(30 + 8 / Math.hypot(across, up)));
  }
}

/** The diagram of the bodies' momenta, added tip to tail. */
export class MomentumSum {
  /** The momentum for each pixel. */
  readonly scale = new Peak();

  draw(state: State): void {
    part("sum-figure").hidden = !shows("momentum");
    const surface = shows("momentum") ? beginDrawing(byId("momentum-sum", HTMLCanvasElement)) : null;
    if (!surface) return;
    const { pen, width, height } = surface;
    const { bodies, setting } = state;
    const count = bodies.present.length;

    const corners: Point[] = [[0, 0]];
    let [sum, needed] = [zero, Number.MIN_VALUE];
    for (const body of bodies.present) {
      sum = add(sum, bodies.momentum(body));
      const [x, y] = projected(sum, setting.dimensions);
      const noise = (1e-9 * bodies.mass(body) * bodies.radius(body)) / setting.speed;
      needed = Math.max(needed, noise, Math.abs(x) / (width / 2 - 40), Math.abs(y) / (height / 2 - 8));
      corners.push([x, y]);
    }
    this.scale.follow(needed, state);

    // On a track the arrows are set on lines of their own, or they would hide each other.
    const place = (corner: number, line: number): Point => {
      const [x, y] = corners[corner] ?? [0, 0];
      const down = setting.dimensions === 1 ? ((line + 1) * height) / (count + 2) : height / 2 - y / this.scale.value;
      return [width / 2 + x / this.scale.value, down];
    };
    if (setting.dimensions === 3) drawTripod(pen, [10, height - 10]);
    const [foot, tip] = [place(0, count), place(count, count)];
    arrow(pen, foot, tip, theme.ink, 4);
    for (const [line, body] of bodies.present.entries())
      arrow(pen, place(line, line), place(line + 1, line), bodyColour(setting, body), count > 20 ? 1 : 3);
    const [x, y] = [(foot[0] + tip[0]) / 2, (foot[1] + tip[1]) / 2];
    const isUpright = Math.abs(tip[1] - foot[1]) > Math.abs(tip[0] - foot[0]);
    label(pen, say("sum"), isUpright ? [x + 26, y] : [x, y + 14], "center", theme.ink);
  }
}
