import { download, element, part } from "../dom";
import { theme } from "../theme";
import { font } from "./canvas";
import type { Graph } from "./graph";
import { drawRamp, type RampKey } from "./ramp";

const rampHeight = 32;

/** Saves the canvases in sight as they are laid out, with the keys and the colour scales that the page has beside them. */
export function savePicture(graphs: Graph[], ramps: RampKey[]): void {
  const area = part("views").getBoundingClientRect();
  const foot = rampHeight * ramps.length;
  const picture = element("canvas");
  [picture.width, picture.height] = [area.width * devicePixelRatio, (area.height + foot) * devicePixelRatio];
  const pen = picture.getContext("2d");
  if (!pen) return;
  pen.fillStyle = theme.card;
  pen.fillRect(0, 0, picture.width, picture.height);
  pen.font = font;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(-area.left, -area.top);
  for (const canvas of part("views").querySelectorAll("canvas")) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (width > 0) pen.drawImage(canvas, left, top, width, height);
  }
  for (const graph of graphs) graph.choosers.drawKey(pen);
  ramps.forEach((ramp, row) => drawRamp(pen, [area.left + 8, area.bottom + (row + 0.5) * rampHeight], ramp));
  picture.toBlob((blob) => blob && download("carom.png", blob));
}
