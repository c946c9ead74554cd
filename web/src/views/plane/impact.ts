import { subtract } from "../../bodies";
import type { State } from "../../lab";
import type { Collision, Explanation } from "../../protocol";
import { theme } from "../../theme";
import { arrow, dot, stroke, type Pen, type Point } from "../canvas";
import type { Camera } from "./camera";
import { tag } from "./labels";

/** Whether the clock stands at a collision, so that the bodies are where its working has them. */
function standsAt({ time, duration }: Collision, { frame }: State): boolean {
  const since = frame.summary.time - time;
  return !frame.playing && since >= 0 && since <= duration + 1e-12 * time;
}

/** The point of contact of a shape's collision, with its normal and its lever arms. */
export function drawImpact(pen: Pen, camera: Camera, state: State, { collision, axis, levers }: Explanation): void {
  if (!levers || !standsAt(collision, state)) return;
  const [x, y] = camera.place(levers.point);
  const line = (from: Point, to: Point, colour: string): void => {
    stroke(pen, [from, to], theme.card, 5);
    arrow(pen, from, to, colour);
  };
  levers.sides.forEach(({ arm, inertia }, side) => {
    if (inertia === 0) return;
    const [left, top] = camera.place(subtract(levers.point, arm));
    line([left, top], [x, y], theme.ink);
    dot(pen, [left, top], 3.5, theme.ink);
    const aside = 13 / (Math.hypot(x - left, y - top) || 1);
    tag(pen, side === 0 ? "r₁" : "r₂", [(left + x) / 2 + aside * (y - top), (top + y) / 2 - aside * (x - left)]);
  });
  const along = (pixels: number): Point => [x + pixels * axis[0], y - pixels * axis[1]];
  line([x, y], along(34), theme.accent);
  const [tipX, tipY] = along(28);
  tag(pen, "n", [tipX + 13 * axis[1], tipY + 13 * axis[0]]);
  dot(pen, [x, y], 5, theme.card);
  dot(pen, [x, y], 3.5, theme.accent);
}
