import type { Bodies } from "../bodies";
import { element } from "../dom";
import type { Setting } from "../protocol";
import { bodyColour } from "../theme";
import type { Pen } from "./canvas";
import type { Camera } from "./scenery";

const layer = element("canvas");
const layerPen = layer.getContext("2d", { willReadFrequently: true });
let image = new ImageData(1, 1);

/** A colour as the low three bytes of a pixel. */
function pixelOf(pen: Pen, colour: string): number {
  pen.fillStyle = colour;
  const rgb = parseInt(pen.fillStyle.slice(1), 16) || 0;
  return (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16);
}

/** Sets the pixels of thousands of discs directly. Without a graphics card, paths take ten times as long. */
export function drawCrowd(pen: Pen, camera: Camera, setting: Setting, bodies: Bodies): void {
  if (!layerPen) return;
  const { width, height } = pen.canvas;
  if (image.width !== width || image.height !== height) {
    image = new ImageData((layer.width = width), (layer.height = height));
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const ratio = width / camera.width;

  let [look, colour] = [-1, 0];
  for (let body = 0; body < bodies.count; body++) {
    if (look !== (look = setting.lookOf[body] ?? 0)) colour = pixelOf(layerPen, bodyColour(setting, body));
    const [across, down] = camera.place(bodies.position(body));
    const [x, y] = [ratio * across - 0.5, ratio * down - 0.5];
    const edge = Math.max(ratio * camera.scale * bodies.radius(body), 0.7) + 0.5;
    const [left, right] = [Math.max(Math.ceil(x - edge), 0), Math.min(x + edge, width - 1)];
    for (let row = Math.max(Math.ceil(y - edge), 0); row <= y + edge && row < height; row++) {
      for (let column = left; column <= right; column++) {
        // A pixel on the rim is as opaque as it is covered.
        const cover = Math.min(edge - Math.sqrt((column - x) ** 2 + (row - y) ** 2), 1);
        const at = row * width + column;
        if (255 * cover > (pixels[at] ?? 0) >>> 24) pixels[at] = colour | ((255 * cover) << 24);
      }
    }
  }
  layerPen.putImageData(image, 0, 0);
  pen.save();
  pen.resetTransform();
  pen.drawImage(layer, 0, 0);
  pen.restore();
}
