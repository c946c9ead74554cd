import {
  BufferGeometry,
  DoubleSide,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Vector3,
  type Material,
} from "three";
import { add, subtract } from "../../bodies";
import type { State } from "../../lab";
import type { Shape, Vec } from "../../protocol";
import { theme } from "../../theme";
import type { Wall } from "../../walls";
import type { Framing } from "../framing";
import { geometryOf, periodicCuts } from "./layer3d";
import { beltPatch, cylinderPatch, planePatch, sinkPatch, type Patch } from "./patches";

/** Walls and sinks in 3D. They are translucent, so that the bodies show through. */
export class Walls3d {
  readonly group = new Group();
  private readonly glass = { transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true };
  private readonly surface = new MeshLambertMaterial({ ...this.glass, opacity: 0.13, flatShading: true });
  private readonly shade = new MeshBasicMaterial({ ...this.glass, opacity: 0.06 });
  private readonly edge = new LineBasicMaterial();
  private readonly mark = new MeshBasicMaterial({ side: DoubleSide });

  // What is endless is cut to the view afresh for each frame. A mesh is made once, and moved.
  private readonly faces = new Mesh(new BufferGeometry(), this.surface);
  private readonly edges = new LineSegments(new BufferGeometry(), this.edge);
  private readonly marks = new Mesh(new BufferGeometry(), this.mark);
  private readonly sinks = new Mesh(new BufferGeometry(), this.shade);
  private readonly meshes = new Map<Shape, Group>();

  constructor() {
    this.group.add(this.faces, this.edges, this.marks, this.sinks);
  }

  show({ setting, walls }: State, framing: Framing): void {
    const { low, high, origin, size } = framing;
    const view: [Vec, Vec] = [add(low, origin), add(high, origin)];
    const patches = walls.flatMap((wall): Patch[] => {
      if (wall.pose.isSide) return [];
      if (wall.shape.form === "facets") return [beltPatch(wall, setting, size / 40)];
      return [wall.shape.form === "plane" ? planePatch(wall, walls, view) : cylinderPatch(wall, view)];
    });
    for (const [object, points] of [
      [this.faces, patches.flatMap(({ faces }) => faces)],
      [this.edges, patches.flatMap(({ edges }) => edges)],
      [this.marks, patches.flatMap(({ marks }) => marks)],
      [this.sinks, setting.sinks.flatMap((sink) => sinkPatch(sink, view))],
    ] as const) {
      object.geometry.dispose();
      object.geometry = geometryOf(points.map((point) => subtract(point, origin)));
      object.visible = points.length > 0;
    }
    this.showMeshes(walls, origin);

    const cuts = periodicCuts(setting, framing);
    for (const material of [this.surface, this.edge] as Material[]) material.clippingPlanes = cuts;
    for (const { color } of [this.surface, this.edge]) color.set(theme.wall);
    for (const { color } of [this.shade, this.mark]) color.set(theme.accent);
  }

  private showMeshes(walls: Wall[], origin: Vec): void {
    for (const [shape, mesh] of this.meshes) {
      if (walls.some((wall) => wall.shape === shape)) continue;
      for (const child of mesh.removeFromParent().children) (child as Mesh).geometry.dispose();
      this.meshes.delete(shape);
    }
    for (const wall of walls) {
      const [anchor] = wall.shape.corners;
      if (!anchor) continue;
      const mesh = this.meshes.get(wall.shape) ?? this.makeMesh(wall, anchor);
      mesh.position.set(...subtract(wall.place(anchor), origin));
      mesh.quaternion.setFromAxisAngle(new Vector3(...wall.pose.axis), wall.pose.angle);
    }
  }

  /** Its corners are kept relative to one of them, since a graphics card has only seven digits. */
  private makeMesh({ shape, pose }: Wall, anchor: Vec): Group {
    const corners = shape.corners.map((corner) => subtract(corner, anchor));
    const reach = corners.reduce((most, corner) => Math.max(most, Math.hypot(...corner)), 0);
    // Corners are matched to a fixed number of decimals, so the mesh is brought to a size that suits that.
    const geometry = geometryOf(corners).scale(10 / reach, 10 / reach, 10 / reach);
    // Only sharp edges are drawn, unless the faint ones are needed to see a drum turn.
    const sharpest = pose.turns && corners.length < 6000 ? 2 : 25;
    const mesh = new Group().add(
      new Mesh(geometry, this.surface),
      new LineSegments(new EdgesGeometry(geometry, sharpest), this.edge),
    );
    mesh.scale.setScalar(reach / 10);
    this.meshes.set(shape, mesh);
    this.group.add(mesh);
    return mesh;
  }
}
