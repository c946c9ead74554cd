import {
  CylinderGeometry,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  Quaternion,
  Vector3,
  type Object3D,
} from "three";
import { subtract } from "../../bodies";
import type { Vec } from "../../protocol";

export interface Bar {
  from: Vec;
  to: Vec;
  radius: number;
}

/** Round bars of one colour, drawn in one call. */
export class Bars {
  private mesh: InstancedMesh | null = null;
  private readonly bar = new CylinderGeometry(1, 1, 1, 10, 1, true);
  private readonly material = new MeshLambertMaterial();

  constructor(private readonly parent: Object3D) {}

  show(bars: Bar[], origin: Vec, colour: string): void {
    if (bars.length > (this.mesh?.instanceMatrix.count ?? 0)) {
      this.mesh?.removeFromParent().dispose();
      this.mesh = Object.assign(new InstancedMesh(this.bar, this.material, bars.length), { frustumCulled: false });
      this.parent.add(this.mesh);
    }
    const { mesh } = this;
    if (!mesh) return;
    const [matrix, turn, size, up] = [new Matrix4(), new Quaternion(), new Vector3(), new Vector3(0, 1, 0)];
    const [middle, along] = [new Vector3(), new Vector3()];
    bars.forEach(({ from, to, radius }, index) => {
      along.set(...subtract(to, from));
      middle.set(...subtract(from, origin)).addScaledVector(along, 0.5);
      size.set(radius, along.length(), radius);
      mesh.setMatrixAt(index, matrix.compose(middle, turn.setFromUnitVectors(up, along.normalize()), size));
    });
    mesh.count = bars.length;
    mesh.instanceMatrix.needsUpdate = true;
    this.material.color.set(colour);
  }
}
