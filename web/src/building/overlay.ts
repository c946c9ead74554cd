import { length } from "../bodies";
import type { Vec } from "../protocol";
import { theme } from "../theme";
import { arrow, dot, label, stroke, type Pen, type Point } from "../views/canvas";
import { drawOutline } from "../views/plane/figures";
import type { Sight } from "../views/plane/layer";
import { isBody, isWall, vec, type Design, type Thing } from "./design";
import { launchOf, type Handle } from "./handles";
import { isSamePlace, piecesOf, spanOf } from "./picking";
import type { Grid } from "./snapping";

// What building adds to the picture.

export function drawGrid(pen: Pen, { camera }: Sight, { step }: Grid): void {
  const { low, high } = camera.framing;
  const [[left, bottom], [right, top]] = [camera.positionAt([0, camera.height]), camera.positionAt([camera.width, 0])];
  const lines = (from: number, to: number): number[] => {
    const first = Math.ceil(from / step);
    return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, line) => (first + line) * step);
  };
  pen.beginPath();
  for (const y of lines(Math.max(bottom, low[1]), Math.min(top, high[1]))) {
    for (const x of lines(Math.max(left, low[0]), Math.min(right, high[0]))) {
      const [across, down] = camera.place([x, y, 0]);
      pen.rect(across - 0.75, down - 0.75, 1.5, 1.5);
    }
  }
  pen.fillStyle = theme.line;
  pen.fill();
}

export function drawLaunches(pen: Pen, sight: Sight, design: Design): void {
  design.body.forEach(({ velocity }, index) => {
    const [foot, tip] = launchOf(sight, index, vec(velocity));
    if (length(vec(velocity)) > 0) arrow(pen, foot, tip, theme.ink, 3);
  });
}

export function drawHalo(pen: Pen, { camera, state }: Sight, design: Design, thing: Thing): void {
  pen.globalAlpha = 0.45;
  pen.strokeStyle = theme.accent;
  pen.lineWidth = isBody(thing) ? 6 : 10;
  if (isBody(thing)) {
    drawOutline(pen, camera, state, design.body.indexOf(thing));
  } else {
    const walls = state.walls.filter(({ shape }) => shape.name === thing.name);
    const pieces = isWall(thing) ? walls.flatMap((wall) => piecesOf(wall, camera)) : [spanOf(design, thing, camera)];
    pen.beginPath();
    for (const [from, to] of pieces) {
      const [x, y] = camera.place(from);
      pen.moveTo(x, y);
      if (isSamePlace(from, to)) pen.arc(x, y, 12, 0, 2 * Math.PI);
      else pen.lineTo(...camera.place(to));
    }
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

const signs: Record<Handle["look"], Path2D> = {
  point: new Path2D("M-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0"),
  insert: new Path2D("M-4 0h8M0-4v8"),
  size: new Path2D("M-4 4l8-8M0-4h4v4M0 4h-4v-4"),
  turn: new Path2D("M4.5 1.5a4.7 4.7 0 1 1-.7-4.5M4.5-6v3.5h-3.5"),
  launch: new Path2D("M-3.5-3.5L0 4l3.5-7.5"),
};

export function drawHandle(pen: Pen, { look, at: place, aside }: Handle): void {
  const at = aside ?? place;
  const radius = look === "insert" || look === "point" ? 7.5 : 10;
  dot(pen, at, radius, theme.card);
  pen.strokeStyle = theme.accent;
  pen.lineWidth = 1.75;
  pen.stroke();
  pen.save();
  pen.translate(...at);
  pen.stroke(signs[look]);
  pen.restore();
}

/** Well above the place, where a finger does not hide it. */
export function drawReading(pen: Pen, { camera }: Sight, text: string, [x, y]: Point): void {
  const half = pen.measureText(text).width / 2 + 8;
  const [across, down] = [Math.min(Math.max(x, half), camera.width - half), y < 60 ? y + 44 : y - 44];
  pen.beginPath();
  pen.roundRect(across - half, down - 13, 2 * half, 26, 6);
  pen.fillStyle = theme.ink;
  pen.fill();
  label(pen, text, [across, down], "center", theme.card);
}

/** The points that have been tapped so far, and a cross where the next would go. */
export function drawSketch(pen: Pen, { camera }: Sight, points: Vec[], next: Vec | null): void {
  const line = [...points, ...(next ? [next] : [])].map((point) => camera.place(point));
  pen.setLineDash([6, 6]);
  stroke(pen, line, theme.accent, 2);
  pen.setLineDash([]);
  for (const point of points.length < 30 ? points : []) dot(pen, camera.place(point), 4, theme.accent);
  if (!next) return;
  const [x, y] = camera.place(next);
  pen.stroke(new Path2D(`M${x - 10} ${y}h20M${x} ${y - 10}v20`));
}
