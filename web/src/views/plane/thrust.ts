import { add, length, scale, turned } from "../../bodies";
import type { State } from "../../lab";
import { distanceFrom, reachOf, rimAlong } from "../../outlines";
import type { Vec } from "../../protocol";
import { cssOf, markOn } from "../../theme";
import { arrow, stroke, type Pen, type Point } from "../canvas";
import type { Camera } from "./camera";

const [fire, core] = ["#f2762e", "#ffd75e"];

const rimOf = (state: State, body: number, direction: Vec): Vec =>
  add(state.bodies.position(body), scale(rimAlong(state, body, direction), direction));

/** The exhaust leaves against the thrust. */
function drawFlame(pen: Pen, camera: Camera, state: State, body: number, thrust: Vec): void {
  const aft = turned(scale(-1 / length(thrust), thrust), state.bodies.angle(body));
  const size = Math.min(Math.max(0.9 * state.bodies.radius(body) * camera.scale, 16), 44);
  pen.save();
  pen.translate(...camera.place(rimOf(state, body, aft)));
  pen.rotate(-Math.atan2(aft[1], aft[0]));
  for (const [share, colour] of [
    [size, fire],
    [0.55 * size, core],
  ] as const) {
    pen.beginPath();
    pen.moveTo(0, -0.16 * share);
    pen.quadraticCurveTo(0.3 * share, -0.36 * share, share, 0);
    pen.quadraticCurveTo(0.3 * share, 0.36 * share, 0, 0.16 * share);
    pen.fillStyle = colour;
    pen.fill();
  }
  pen.restore();
}

/** Two curved arrows, which turn with the body. */
function drawCouple(pen: Pen, camera: Camera, state: State, body: number, way: number): void {
  const [x, y] = camera.place(state.bodies.position(body));
  const radius = reachOf(state, body) * camera.scale + 7;
  const sweep = way * Math.min(44 / radius, 1.2);
  for (const eighth of [1, 5]) {
    const at = (share: number): Point => {
      const angle = state.bodies.angle(body) + (eighth * Math.PI) / 4 + (share - 0.5) * sweep;
      return [x + radius * Math.cos(angle), y - radius * Math.sin(angle)];
    };
    stroke(pen, [0, 0.15, 0.3, 0.45, 0.6, 0.75].map(at), fire, 3);
    arrow(pen, at(0.75), at(1), fire, 3);
  }
}

export function drawThrusts(pen: Pen, camera: Camera, state: State): void {
  for (const { body, thrust, torque } of state.frame.thrusts) {
    if (length(thrust) > 0) drawFlame(pen, camera, state, body, thrust);
    if (torque !== 0) drawCouple(pen, camera, state, body, Math.sign(torque));
  }
}

/** A chevron inside a body of the colour `rgb`, which points along its own y: forward, for its thrusters. */
export function drawNose(pen: Pen, camera: Camera, state: State, body: number, rgb: number): void {
  const angle = state.bodies.angle(body);
  const [rim, centre] = [rimOf(state, body, turned([0, 1, 0], angle)), state.bodies.position(body)];
  const size = Math.min(-0.5 * distanceFrom(state, body, centre), 7 / camera.scale);
  const at = (across: number, back: number): Point =>
    camera.place(add(rim, turned([across * size, -back * size, 0], angle)));
  if (size * camera.scale > 1.5) stroke(pen, [at(-1, 1.9), at(0, 0.9), at(1, 1.9)], cssOf(markOn(rgb)), 2);
}
