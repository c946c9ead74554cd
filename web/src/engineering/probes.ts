import {
  BufferGeometry,
  CanvasTexture,
  Group,
  LineBasicMaterial,
  LineSegments,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
} from "three";
import { add, cross, inner, length, scale, subtract } from "../bodies";
import { element } from "../dom";
import type { State } from "../lab";
import type { Box, Vec } from "../protocol";
import { seriesColour, theme } from "../theme";
import { font, type Pen, type Point } from "../views/canvas";
import type { Framing } from "../views/framing";
import type { Camera } from "../views/plane/camera";
import { tag, type Labels } from "../views/plane/labels";
import type { Layer, Sight } from "../views/plane/layer";
import { geometryOf, type Layer3d } from "../views/space/layer3d";
import { cut, ring, sidesOf } from "../views/space/patches";
import { called } from "../words";
import type { Probe } from "./protocol";

const axes = [0, 1, 2] as const;
const rimPoints = 96;

const colour = (): string => seriesColour(2);

/** The corners of the part of a probe's box that is in sight, and within the periodic sides as they are now. */
function boxOf({ min, max }: Probe, box: Box, { low, high, origin }: Framing): [Vec, Vec] {
  const side = (sides: Box["min"], axis: 0 | 1 | 2): number | null =>
    (box.period[axis] > 0 ? sides[axis] : null) ?? null;
  return [
    axes.map((axis) => Math.max(min[axis] ?? -Infinity, side(box.min, axis) ?? low[axis] + origin[axis])) as Vec,
    axes.map((axis) => Math.min(max[axis] ?? Infinity, side(box.max, axis) ?? high[axis] + origin[axis])) as Vec,
  ];
}

/** The part of a convex polygon that is in a box. */
function within(polygon: Vec[], [low, high]: [Vec, Vec], dimensions: number): Vec[] {
  const leeway = 1e-9 * length(subtract(high, low));
  return axes.slice(0, dimensions).reduce((kept, axis) => {
    const inward: Vec = [0, 0, 0];
    inward[axis] = 1;
    return cut(cut(kept, low, inward, leeway), high, scale(-1, inward), leeway);
  }, polygon);
}

/** The circle of a probe's cylinder, so far along its axis. */
function rimOf({ centre, axis, radius }: Probe, along: number): Vec[] {
  const aside = cross(axis, Math.abs(axis[2]) < 0.9 ? [0, 0, 1] : [0, 1, 0]);
  const first = scale(1 / length(aside), aside);
  return ring(add(centre, scale(along, axis)), [first, cross(axis, first)], radius, rimPoints);
}

/** In one or two dimensions. */
function outlineOf(probe: Probe, box: Box, camera: Camera): Point[] {
  const [low, high] = boxOf(probe, box, camera.framing);
  if (camera.onTrack) [low[1], high[1]] = [-camera.halfHeight, 2 * camera.halfHeight];
  if (low[0] > high[0] || low[1] > high[1]) return [];
  const polygon: Vec[] =
    probe.radius > 0
      ? within(rimOf(probe, 0), [low, high], 2)
      : [low, [high[0], low[1], 0], high, [low[0], high[1], 0]];
  return polygon.map((corner) => camera.place(corner));
}

/** In space: the two ends of its box or its cylinder, and lines that join them. */
function edgesOf(probe: Probe, world: Box, framing: Framing): Vec[] {
  const box = boxOf(probe, world, framing);
  if (axes.some((axis) => box[0][axis] > box[1][axis])) return [];
  const corners = [0, 1, 3, 2, 4, 5, 7, 6].map((bits) => axes.map((axis) => box[(bits >> axis) & 1]?.[axis]) as Vec);
  if (probe.radius === 0) {
    const [bottom, top] = [corners.slice(0, 4), corners.slice(4)];
    return [...sidesOf(bottom), ...sidesOf(top), ...bottom.map((at, index) => [at, top[index] ?? at])].flat();
  }
  const depths = corners.map((corner) => inner(subtract(corner, probe.centre), probe.axis));
  const [near, far] = [rimOf(probe, Math.min(...depths)), rimOf(probe, Math.max(...depths))];
  const ribs = near.flatMap((end, index) => (index % 12 === 0 ? [[end, far[index] ?? end]] : []));
  return [near, far, ...ribs].flatMap((polygon) => sidesOf(within(polygon, box, 3)).flat());
}

/** A text that faces the camera, keeps its size, and shows through what is in front of it. */
function signOf(text: string): Sprite {
  const canvas = element("canvas", { width: String(30 * text.length + 30), height: "60" });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.scale(3, 3);
    [pen.font, pen.lineJoin] = [font, "round"];
    tag(pen, text, [canvas.width / 6, 10], colour());
  }
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
  const sign = new Sprite(new SpriteMaterial({ map, sizeAttenuation: false, depthTest: false }));
  sign.scale.set(canvas.width / canvas.height, 1, 1).multiplyScalar(0.026);
  sign.renderOrder = 1;
  return sign;
}

/** The regions of the scene's probes, with their names. */
export class Probes implements Layer, Layer3d {
  private readonly edges = new LineSegments(new BufferGeometry(), new LineBasicMaterial());
  readonly group = new Group().add(this.edges);
  private signs: Sprite[] = [];
  /** What the signs were made for. */
  private signed = "";

  constructor(private readonly isAsked: () => boolean) {}

  get isOn(): boolean {
    return this.isAsked();
  }

  draw(pen: Pen, { camera, state }: Sight, labels: Labels): void {
    [pen.strokeStyle, pen.lineWidth] = [colour(), 2 * camera.weight];
    pen.setLineDash([8, 5]);
    for (const probe of this.isOn ? state.setting.probes : []) {
      const outline = outlineOf(probe, state.setting, camera);
      if (outline.length === 0) continue;
      pen.beginPath();
      for (const corner of outline) pen.lineTo(...corner);
      pen.closePath();
      pen.stroke();
      const [across, down] = [outline.map(([x]) => x), outline.map(([, y]) => y)];
      const top: Point = [(Math.min(...across) + Math.max(...across)) / 2, Math.min(...down)];
      labels.putBeside([called(probe.name)], top, [0, -1], 2, colour());
    }
  }

  show({ setting }: State, framing: Framing): void {
    const { probes } = setting;
    this.makeSigns(probes.map(({ name }) => called(name)));
    const figures = probes.map((probe) => edgesOf(probe, setting, framing).map((end) => subtract(end, framing.origin)));
    this.signs.forEach((sign, index) => {
      const ends = figures[index] ?? [];
      sign.visible = ends.length > 0;
      const along = (axis: 0 | 1 | 2): number[] => ends.map((end) => end[axis]);
      const middle = (axis: 0 | 1): number => (Math.min(...along(axis)) + Math.max(...along(axis))) / 2;
      if (sign.visible) sign.position.set(middle(0), middle(1), Math.max(...along(2)));
    });
    this.edges.geometry.dispose();
    this.edges.geometry = geometryOf(figures.flat());
    this.edges.material.color.set(colour());
  }

  private makeSigns(names: string[]): void {
    const wanted = JSON.stringify([names, theme.card]);
    if (wanted === this.signed) return;
    this.signed = wanted;
    for (const sign of this.signs) {
      sign.removeFromParent().material.map?.dispose();
      sign.material.dispose();
    }
    this.signs = names.map(signOf);
    for (const sign of this.signs) this.group.add(sign);
  }
}
