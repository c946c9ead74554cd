import type { Joints } from "../../joints";
import type { Vec } from "../../protocol";
import { theme } from "../../theme";
import { dot, type Pen, type Point } from "../canvas";

type Place = (position: Vec) => Point;

/** Rods and ropes, which go behind the bodies. */
export function drawTies(pen: Pen, place: Place, { rods, ropes }: Joints, weight = 1): void {
  pen.strokeStyle = theme.quiet;
  for (const [ends, width] of [
    [rods, 4],
    [ropes, 1.5],
  ] as const) {
    pen.beginPath();
    ends.forEach((end, index) => pen[index % 2 === 0 ? "moveTo" : "lineTo"](...place(end)));
    pen.lineWidth = width * weight;
    pen.stroke();
  }
}

/** A ring for each pin, fixed point and bead, and a square for each weld. They go in front, and shrink with the bodies. */
export function drawFastenings(pen: Pen, place: Place, { pins, welds }: Joints, bodyRadius: number): void {
  const size = Math.min(Math.max(0.4 * bodyRadius, 1.5), 5);
  for (const pin of pins) {
    dot(pen, place(pin), size, theme.ink);
    dot(pen, place(pin), 0.45 * size, theme.card);
  }
  pen.fillStyle = theme.ink;
  for (const [x, y] of welds.map(place)) pen.fillRect(x - 0.8 * size, y - 0.8 * size, 1.6 * size, 1.6 * size);
}
