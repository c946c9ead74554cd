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
import { subtract, type Bodies } from "../../bodies";
import type { Vec } from "../../protocol";
import type { Colouring } from "../colouring";

/** Light and dark octants, which show a turn about any axis. */
function chequer(): DataTexture {
  const shades = [255, 120, 255, 120, 120, 255, 120, 255];
  const texture = new DataTexture(Uint8Array.from(shades.flatMap((shade) => [shade, shade, shade, 255])), 4, 2);
  texture.needsUpdate = true;
  return texture;
}

/** The bodies that are present, drawn in one call. The instances are in the order of `Bodies.present`. */
export class Spheres {
  mesh: InstancedMesh | null = null;
  private present: number[] = [];
  private readonly marks = chequer();

  constructor(
    private readonly scene: Scene,
    private readonly material: MeshLambertMaterial,
  ) {}

  show(bodies: Bodies | null, origin: Vec, showsSpin: boolean): void {
    if (this.mesh?.instanceMatrix.count !== bodies?.count) this.makeRoomFor(bodies);
    if (showsSpin !== !!this.material.map) {
      this.material.map = showsSpin ? this.marks : null;
      this.material.needsUpdate = true;
    }
    const { mesh } = this;
    if (!mesh || !bodies) return;
    const [matrix, position, turn, size] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];
    this.present = bodies.present;
    mesh.count = this.present.length;
    this.present.forEach((body, instance) => {
      position.set(...subtract(bodies.position(body), origin));
      if (showsSpin) turn.set(...bodies.orientation(body));
      mesh.setMatrixAt(instance, matrix.compose(position, turn, size.setScalar(bodies.radius(body))));
    });
    mesh.instanceMatrix.needsUpdate = true;
  }

  paint(colouring: Colouring): void {
    const colour = new Color();
    this.present.forEach((body, instance) => this.mesh?.setColorAt(instance, colour.setHex(colouring.rgbOf(body))));
    if (this.mesh?.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  private makeRoomFor(bodies: Bodies | null): void {
    this.mesh?.removeFromParent().dispose();
    this.mesh?.geometry.dispose();
    const detail = (bodies?.count ?? 0) > 2000 ? 5 : (bodies?.count ?? 0) > 100 ? 9 : 20;
    this.mesh = bodies && new InstancedMesh(new SphereGeometry(1, 2 * detail, detail), this.material, bodies.count);
    if (this.mesh) this.scene.add(Object.assign(this.mesh, { frustumCulled: false }));
  }
}
