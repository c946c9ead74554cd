import { headingOf, isFixed } from "../../bodies";
import { element } from "../../dom";
import type { State } from "../../lab";
import { isShape } from "../../outlines";
import { markOn } from "../../theme";
import type { Camera } from "./camera";
import type { Pen } from "../canvas";
import type { Colouring } from "../colouring";
import { drawShape } from "./shapes";

const layer = element("canvas");
const layerPen = layer.getContext("2d", { willReadFrequently: true });
let image = new ImageData(1, 1);

/** In pixels of radius. On a smaller disc, the mark of its spin would hide its colour. */
const leastMarked = 3.5;
/** A smaller shape cannot be told from a disc. */
const leastOutlined = 1.5;

/** A colour as the low three bytes of a pixel. */
const pixelOf = (rgb: number): number => (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16);

/** `share` of the way from one colour to another, in each of the low three bytes. */
function blend(from: number, to: number, share: number): number {
  const mixed = (mask: number): number => ((from & mask) * (1 - share) + (to & mask) * share) & mask;
  return mixed(0xff) | mixed(0xff00) | mixed(0xff0000);
}

/** A pixel on the rim is as opaque as it is covered. A mark is mixed into the disc under it. */
function paintDisc(pixels: Uint32Array, x: number, y: number, radius: number, colour: number, isMark: boolean): void {
  const { width, height } = image;
  const edge = Math.max(radius, 0.7) + 0.5;
  const [left, right] = [Math.max(Math.ceil(x - edge), 0), Math.min(x + edge, width - 1)];
  for (let row = Math.max(Math.ceil(y - edge), 0); row <= y + edge && row < height; row++) {
    for (let column = left; column <= right; column++) {
      const cover = Math.min(edge - Math.sqrt((column - x) ** 2 + (row - y) ** 2), 1);
      if (cover <= 0) continue;
      const at = row * width + column;
      const under = pixels[at] ?? 0;
      if (isMark) pixels[at] = blend(under, colour, 0.8 * cover) | (under & 0xff000000);
      else if (255 * cover > under >>> 24) pixels[at] = colour | ((255 * cover) << 24);
    }
  }
}

/** Sets the pixels of thousands of discs directly. Without a graphics card, paths take ten times as long. */
export function drawCrowd(pen: Pen, camera: Camera, state: State, colouring: Colouring): void {
  const { setting, bodies } = state;
  if (!layerPen) return;
  const { width, height } = pen.canvas;
  if (image.width !== width || image.height !== height) {
    image = new ImageData((layer.width = width), (layer.height = height));
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const ratio = width / camera.width;

  for (const body of bodies.present) {
    const rgb = colouring.rgbOf(body);
    if (isShape(setting, body) && camera.scale * bodies.radius(body) >= leastOutlined) {
      drawShape(pen, camera, state, body, rgb);
      continue;
    }
    const [across, down] = camera.place(bodies.position(body));
    const [x, y] = [ratio * across - 0.5, ratio * down - 0.5];
    const radius = ratio * camera.scale * bodies.radius(body);
    paintDisc(pixels, x, y, radius, pixelOf(rgb), false);
    if (!setting.hasSpin || radius < leastMarked * ratio || isFixed(setting, body)) continue;
    const [angle, arm] = [headingOf(setting, bodies, body), 0.58 * radius];
    paintDisc(pixels, x + arm * Math.cos(angle), y - arm * Math.sin(angle), 0.2 * radius, pixelOf(markOn(rgb)), true);
  }
  layerPen.putImageData(image, 0, 0);
  pen.save();
  pen.resetTransform();
  pen.drawImage(layer, 0, 0);
  pen.restore();
}
