import { roundUp } from "../../format";
import type { State } from "../../lab";
import type { Region } from "../../protocol";
import { theme } from "../../theme";
import type { Wall } from "../../walls";
import type { Camera } from "./camera";
import { dot, stroke, type Pen, type Point } from "../canvas";

/** Of a one-sided wall, in pixels. It lies outside the surface that bodies touch. */
export const thickness = 6;

/** A plane on the canvas: `at(out, along)` is so many pixels off it, and along it from its own point. */
function placed(
  camera: Camera,
  { point, direction }: Wall,
): { at: (out: number, along: number) => Point; middle: number } {
  const [x, y] = camera.place(point);
  const [nx, ny] = [direction[0], -direction[1]];
  return {
    at: (out, along) => [x + out * nx - along * ny, y + out * ny + along * nx],
    middle: (camera.width / 2 - x) * -ny + (camera.height / 2 - y) * nx,
  };
}

/** Begins a path round all that is between `near` and `far` pixels from a plane. */
function traceStrip(pen: Pen, camera: Camera, plane: Wall, near: number, far: number): void {
  const { at, middle } = placed(camera, plane);
  const reach = camera.width + camera.height;
  pen.beginPath();
  pen.lineTo(...at(near, middle - reach));
  pen.lineTo(...at(near, middle + reach));
  pen.lineTo(...at(far, middle + reach));
  pen.lineTo(...at(far, middle - reach));
}

/** Dots that travel with a surface, or a belt and a drum would seem to stand still. */
const drawStud = (pen: Pen, at: Point): void => dot(pen, at, thickness / 3, theme.card);

function drawPlane(pen: Pen, camera: Camera, plane: Wall, others: Wall[]): void {
  const reach = camera.width + camera.height;
  pen.save();
  // A piston is cut off by its cylinder, and not the other way round.
  for (const other of others.filter(({ moves }) => plane.moves || !moves)) {
    traceStrip(pen, camera, other, -thickness, 1000 * reach);
    pen.clip();
  }
  traceStrip(pen, camera, plane, -thickness, 0);
  pen.fillStyle = theme.wall;
  pen.fill();
  if (plane.moves) {
    const { at, middle } = placed(camera, plane);
    const spacing = roundUp(25 / camera.scale) * camera.scale;
    const nearest = Math.round(middle / spacing);
    for (let stud = -Math.ceil(reach / spacing); stud * spacing < reach; stud++)
      drawStud(pen, at(-thickness / 2, (nearest + stud) * spacing));
  }
  pen.restore();
}

function drawCircle(pen: Pen, camera: Camera, { point, shape, pose }: Wall): void {
  const [x, y] = camera.place(point);
  const radius = shape.radius * camera.scale + thickness / 2;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.strokeStyle = theme.wall;
  pen.lineWidth = thickness;
  pen.stroke();
  if (!pose.turns) return;
  const angle = pose.angle * pose.axis[2];
  const onRim = (turn: number): Point => [x + radius * Math.cos(angle + turn), y - radius * Math.sin(angle + turn)];
  for (let stud = 1; stud < 24; stud++) drawStud(pen, onRim((stud * Math.PI) / 12));
  dot(pen, onRim(0), 0.8 * thickness, theme.accent);
}

/** Bodies touch both sides, so the line is thin. Its free ends are marked. */
function drawPolyline(pen: Pen, camera: Camera, wall: Wall): void {
  const { corners } = wall.shape;
  const points = corners.map((corner) => camera.place(wall.place(corner)));
  const meetings = new Map<string, Point[]>();
  pen.beginPath();
  points.forEach((point, index) => {
    if (index % 3 === 2) return;
    if (index % 3 === 0) pen.moveTo(...point);
    else pen.lineTo(...point);
    const key = String(corners[index]);
    meetings.set(key, [...(meetings.get(key) ?? []), point]);
  });
  pen.strokeStyle = theme.wall;
  pen.lineWidth = (thickness / 2) * camera.weight;
  pen.stroke();
  for (const [end, other] of meetings.values())
    if (end && !other) dot(pen, end, 0.45 * thickness * camera.weight, theme.wall);
}

export function drawWalls(pen: Pen, camera: Camera, walls: Wall[]): void {
  const planes = walls.filter(({ shape }) => shape.form === "plane");
  for (const wall of walls) {
    if (wall.shape.form === "plane") drawPlane(pen, camera, wall, planes);
    else if (wall.shape.form === "tube") drawCircle(pen, camera, wall);
    else drawPolyline(pen, camera, wall);
  }
}

/** Arrowheads along each polyline that is a belt. */
export function drawBelts(pen: Pen, camera: Camera, { setting, walls }: State): void {
  const size = thickness * camera.weight;
  for (const { name, arrows } of setting.belts) {
    const wall = walls.find(({ shape }) => shape.name === name);
    if (!wall) continue;
    for (const { at, heading } of arrows) {
      const [[x, y], [right, up]] = [camera.place(wall.place(at)), wall.turn(heading)];
      const barb = (side: number): Point => [x - size * (right + side * up), y + size * (up - side * right)];
      stroke(pen, [barb(1), [x, y], barb(-1)], theme.ink, 2 * camera.weight);
    }
  }
}

/** A faint patch. On a track, `span` gives its bottom and top on the canvas. */
export function drawSink(pen: Pen, camera: Camera, { min, max }: Region, span?: [number, number]): void {
  const corner = (sides: Region["min"], open: number): number[] =>
    camera.place([sides[0] ?? open, sides[1] ?? open, 0]).map((pixel) => Math.min(Math.max(pixel, -10), 1e4));
  const [[left = 0, low = 0], [right = 0, high = 0]] = [corner(min, -1e30), corner(max, 1e30)];
  const [bottom, top] = span ?? [low, high];
  pen.globalAlpha = 0.12;
  pen.fillStyle = theme.accent;
  pen.fillRect(left, top, right - left, bottom - top);
  pen.globalAlpha = 1;
}
