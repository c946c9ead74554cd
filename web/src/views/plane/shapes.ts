import { cornersOf, type Cast } from "../../outlines";
import { cssOf, theme } from "../../theme";
import type { Pen } from "../canvas";
import type { Camera } from "./camera";

export function traceShape(pen: Pen, camera: Camera, cast: Cast, body: number): void {
  const [x, y] = camera.place(cast.bodies.position(body));
  pen.beginPath();
  for (const [across, up] of cornersOf(cast, body)) pen.lineTo(x + across * camera.scale, y - up * camera.scale);
  pen.closePath();
}

/** A hairline parts faces that lie on each other. */
export function drawShape(pen: Pen, camera: Camera, cast: Cast, body: number, rgb: number): void {
  traceShape(pen, camera, cast, body);
  pen.fillStyle = cssOf(rgb);
  pen.fill();
  pen.strokeStyle = theme.ink;
  pen.lineWidth = Math.min(0.06 * cast.bodies.radius(body) * camera.scale, 0.8);
  pen.stroke();
}
