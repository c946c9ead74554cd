import { isFixed, lookOf } from "../../bodies";
import type { State } from "../../lab";
import type { Setting } from "../../protocol";
import { cssOf, theme } from "../../theme";
import { dot, type Pen, type Point } from "../canvas";

/** In a scene for the classroom, a block that can move along a track. */
export const isCart = (setting: Setting, body: number): boolean =>
  setting.isForClass && setting.dimensions === 1 && !lookOf(setting, body)?.round && !isFixed(setting, body);

/** It fills the width of its block, so it touches where that does. Its load is as tall as it is heavy. */
export function drawCart(pen: Pen, [x, y]: Point, half: number, state: State, body: number, rgb: number): void {
  const { setting, bodies } = state;
  const masses = bodies.present.filter((other) => isCart(setting, other)).map((other) => bodies.mass(other));
  const load = (0.6 * half * bodies.mass(body)) / Math.max(...masses);
  pen.beginPath();
  pen.roundRect(x - 0.62 * half, y - 0.4 * half - load, 1.24 * half, load + 0.2 * half, 0.06 * half);
  pen.fillStyle = theme.wall;
  pen.fill();
  pen.beginPath();
  pen.roundRect(x - half, y - 0.4 * half, 2 * half, 1.1 * half, 0.14 * half);
  pen.fillStyle = cssOf(rgb);
  pen.fill();

  const wheel = 0.27;
  const turn = bodies.position(body)[0] / (wheel * bodies.radius(body));
  for (const side of [-0.55, 0.55]) {
    const [across, down] = [x + side * half, y + (1 - wheel) * half];
    dot(pen, [across, down], wheel * half, theme.ink);
    dot(pen, [across, down], 0.6 * wheel * half, theme.line);
    const arm = 0.34 * wheel * half;
    dot(pen, [across + arm * Math.cos(turn), down + arm * Math.sin(turn)], 0.15 * wheel * half, theme.ink);
  }
}
