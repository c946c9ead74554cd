import {
  Color,
  DataTexture,
  InstancedMesh,
  Matrix4,
  Quaternion,
  SphereGeometry,
  Vector3,
  type MeshLambertMaterial,
  type Scene,
} from "three";
import { add, lookOf, subtract, type Bodies } from "../../bodies";
import { spheresOf } from "../../clumps";
import type { Setting, Vec } from "../../protocol";
import type { Colouring } from "../colouring";

/** Light and dark octants, which show a turn about any axis. */
function chequer(): DataTexture {
  const shades = [255, 120, 255, 120, 120, 255, 120, 255];
  const texture = new DataTexture(Uint8Array.from(shades.flatMap((shade) => [shade, shade, shade, 255])), 4, 2);
  texture.needsUpdate = true;
  return texture;
}

function countSpheres(setting: Setting, bodies: Bodies): number {
  let count = 0;
  for (let body = 0; body < bodies.count; body++) count += Math.max(lookOf(setting, body)?.spheres.length ?? 0, 1);
  return count;
}

/** The spheres of the bodies that are present, drawn in one call. */
export class Spheres {
  mesh: InstancedMesh | null = null;
  /** The body of each instance. */
  owners: number[] = [];
  private readonly marks = chequer();

  constructor(
    private readonly scene: Scene,
    private readonly material: MeshLambertMaterial,
  ) {}

  show(setting: Setting, bodies: Bodies | null, origin: Vec, spins: boolean): void {
    const room = bodies ? countSpheres(setting, bodies) : undefined;
    if (this.mesh?.instanceMatrix.count !== room) this.makeRoomFor(room);
    // A clump shows its own turning.
    const showsSpin = spins && room === bodies?.count;
    if (showsSpin !== !!this.material.map) {
      this.material.map = showsSpin ? this.marks : null;
      this.material.needsUpdate = true;
    }
    const { mesh } = this;
    if (!mesh || !bodies) return;
    const [matrix, position, turn, size] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];
    this.owners = [];
    for (const body of bodies.present) {
      const middle = subtract(bodies.position(body), origin);
      if (showsSpin) turn.set(...bodies.orientation(body));
      for (const { centre, radius } of spheresOf({ setting, bodies }, body)) {
        position.set(...add(middle, centre));
        mesh.setMatrixAt(this.owners.length, matrix.compose(position, turn, size.setScalar(radius)));
        this.owners.push(body);
      }
    }
    mesh.count = this.owners.length;
    mesh.instanceMatrix.needsUpdate = true;
  }

  /** Lets what is inside the spheres show. In a crowd, many lie behind each other. */
  fade(isFaded: boolean): void {
    this.material.opacity = !isFaded ? 1 : this.owners.length > 100 ? 0.08 : 0.3;
    if (isFaded !== this.material.transparent)
      Object.assign(this.material, { transparent: isFaded, depthWrite: !isFaded, needsUpdate: true });
  }

  paint(colouring: Colouring): void {
    const colour = new Color();
    this.owners.forEach((body, instance) => this.mesh?.setColorAt(instance, colour.setHex(colouring.rgbOf(body))));
    if (this.mesh?.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  private makeRoomFor(count: number | undefined): void {
    this.mesh?.removeFromParent().dispose();
    this.mesh?.geometry.dispose();
    const detail = (count ?? 0) > 2000 ? 5 : (count ?? 0) > 100 ? 9 : 20;
    this.mesh =
      count === undefined ? null : new InstancedMesh(new SphereGeometry(1, 2 * detail, detail), this.material, count);
    if (this.mesh) this.scene.add(Object.assign(this.mesh, { frustumCulled: false }));
  }
}
