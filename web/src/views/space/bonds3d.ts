import { CylinderGeometry, InstancedMesh, Matrix4, MeshLambertMaterial, Quaternion, Vector3, type Scene } from "three";
import { subtract } from "../../bodies";
import type { Vec } from "../../protocol";
import { theme } from "../../theme";

/** A bond's radius in the picture, over its length: wide enough to show between spheres that touch. */
const thickness = 0.25;

/** The bonds that hold, as bars from centre to centre, drawn in one call. */
export class Bonds3d {
  private mesh: InstancedMesh | null = null;
  private readonly bar = new CylinderGeometry(thickness, thickness, 1, 10, 1, true);
  private readonly material = new MeshLambertMaterial();

  constructor(private readonly scene: Scene) {}

  /** Each two `ends` are those of one bond. */
  show(ends: Vec[], origin: Vec): void {
    const count = ends.length / 2;
    if (count > (this.mesh?.instanceMatrix.count ?? 0)) {
      this.mesh?.removeFromParent().dispose();
      this.mesh = Object.assign(new InstancedMesh(this.bar, this.material, count), { frustumCulled: false });
      this.scene.add(this.mesh);
    }
    const { mesh } = this;
    if (!mesh) return;
    const [matrix, turn, size, up] = [new Matrix4(), new Quaternion(), new Vector3(), new Vector3(0, 1, 0)];
    const [middle, along] = [new Vector3(), new Vector3()];
    for (let bond = 0; bond < count; bond++) {
      const [from = origin, to = origin] = ends.slice(2 * bond, 2 * bond + 2);
      along.set(...subtract(to, from));
      middle.set(...subtract(from, origin)).addScaledVector(along, 0.5);
      size.setScalar(along.length());
      mesh.setMatrixAt(bond, matrix.compose(middle, turn.setFromUnitVectors(up, along.normalize()), size));
    }
    mesh.count = count;
    mesh.instanceMatrix.needsUpdate = true;
    this.material.color.set(theme.ink);
  }
}
