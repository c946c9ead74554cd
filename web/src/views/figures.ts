import { length, subtract, type Bodies } from "../bodies";
import type { Setting, Vec } from "../protocol";
import { bodyColour, theme } from "../theme";
import { label, type Pen, type Point } from "./canvas";
import { drawCrowd } from "./crowd";
import { mostAnnotated } from "./framing";
import type { Camera } from "./scenery";

const isRound = (setting: Setting, body: number): boolean => setting.looks[setting.lookOf[body] ?? 0]?.round ?? true;

/** On a track every body stands on the floor. */
export function centreOf(camera: Camera, bodies: Bodies, body: number): Point {
  const [x, y] = camera.place(bodies.position(body));
  return [x, camera.onTrack ? y + (camera.halfHeight - bodies.radius(body)) * camera.scale : y];
}

function outline(pen: Pen, [x, y]: Point, radius: number, round: boolean): void {
  pen.beginPath();
  if (round) pen.arc(x, y, radius, 0, 2 * Math.PI);
  else pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 8);
}

/** Where a body is pressed flat: the direction of each thing that it overlaps, and how far it reaches that way. */
function flatsOf(setting: Setting, bodies: Bodies, body: number): [Vec, number][] {
  const [position, radius] = [bodies.position(body), bodies.radius(body)];
  const flats: [Vec, number][] = setting.walls.map(({ point, normal }) => {
    const [x, y] = subtract(position, point);
    return [[-normal[0], -normal[1], 0], x * normal[0] + y * normal[1]];
  });
  for (let other = 0; other < bodies.count && bodies.count <= mostAnnotated; other++) {
    const apart = subtract(bodies.position(other), position);
    const distance = length(apart);
    if (distance > 0)
      flats.push([[apart[0] / distance, apart[1] / distance, 0], (distance + radius - bodies.radius(other)) / 2]);
  }
  return flats.filter(([, reach]) => reach < radius * 0.999 && reach > 0);
}

function drawOne(pen: Pen, camera: Camera, setting: Setting, bodies: Bodies, body: number): void {
  const [x, y] = centreOf(camera, bodies, body);
  const radius = Math.max(bodies.radius(body) * camera.scale, 1.5);
  pen.save();
  for (const [[nx, ny], reach] of flatsOf(setting, bodies, body)) {
    const [near, far] = [reach * camera.scale - 0.5, 2 * radius];
    pen.beginPath();
    for (const [out, side] of [
      [near, -far],
      [near, far],
      [-far, far],
      [-far, -far],
    ] as const) {
      pen.lineTo(x + out * nx + side * ny, y - out * ny + side * nx);
    }
    pen.clip();
  }
  outline(pen, [x, y], radius, isRound(setting, body));
  pen.fillStyle = bodyColour(setting, body);
  pen.fill();
  pen.restore();
  const name = body < setting.listed ? (setting.names[body] ?? "") : "";
  if (name && pen.measureText(name).width < 1.85 * radius) label(pen, name, [x, y], "center", theme.card);
}

/** Few bodies are drawn with their names and their squash; many are drawn quickly. */
export function drawBodies(pen: Pen, camera: Camera, setting: Setting, bodies: Bodies): void {
  if (bodies.count > mostAnnotated && !camera.onTrack) {
    drawCrowd(pen, camera, setting, bodies);
    return;
  }
  for (let body = 0; body < bodies.count; body++) drawOne(pen, camera, setting, bodies, body);
}

export function drawOutline(pen: Pen, camera: Camera, setting: Setting, bodies: Bodies, body: number, gap = 0): void {
  outline(pen, centreOf(camera, bodies, body), bodies.radius(body) * camera.scale + gap, isRound(setting, body));
  pen.stroke();
}
