import {
  Box3,
  Box3Helper,
  BufferGeometry,
  Color,
  DirectionalLight,
  HemisphereLight,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
  PerspectiveCamera,
  Plane,
  Raycaster,
  Scene,
  SphereGeometry,
  Vector2,
  Vector3,
  WebGLRenderer,
  type Material,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { add, scale, subtract, type Bodies } from "../bodies";
import type { Lab, State } from "../lab";
import type { Vec } from "../protocol";
import { bodyColour, seriesColour, theme } from "../theme";
import { mostAnnotated, shows, type Framing } from "./framing";

/** Spheres drawn in one call. */
class Spheres {
  mesh: InstancedMesh | null = null;

  constructor(
    private readonly scene: Scene,
    private readonly material: Material,
  ) {}

  show(bodies: Bodies | null, origin: Vec): void {
    if (this.mesh?.count !== bodies?.count) {
      this.mesh?.removeFromParent().dispose();
      this.mesh?.geometry.dispose();
      const detail = (bodies?.count ?? 0) > 2000 ? 5 : (bodies?.count ?? 0) > 100 ? 9 : 20;
      this.mesh = bodies && new InstancedMesh(new SphereGeometry(1, 2 * detail, detail), this.material, bodies.count);
      if (this.mesh) this.scene.add(Object.assign(this.mesh, { frustumCulled: false }));
    }
    if (!this.mesh || !bodies) return;
    const matrix = new Matrix4();
    for (let body = 0; body < bodies.count; body++) {
      const radius = bodies.radius(body);
      this.mesh.setMatrixAt(
        body,
        matrix.makeScale(radius, radius, radius).setPosition(...subtract(bodies.position(body), origin)),
      );
    }
    this.mesh.instanceMatrix.needsUpdate = true;
  }
}

/** The Sim view in three dimensions, with z up. Its constructor throws if the browser has no WebGL. */
export class Stage3d {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(30);
  private readonly orbit: OrbitControls;
  private readonly spheres = new Spheres(this.scene, new MeshLambertMaterial());
  private readonly ghosts = new Spheres(
    this.scene,
    new MeshLambertMaterial({ transparent: true, opacity: 0.25, color: "grey" }),
  );
  private readonly box = new Box3Helper(new Box3());
  private readonly centre = new Mesh(new OctahedronGeometry(), new MeshBasicMaterial({ depthTest: false }));
  private readonly lines = new LineSegments(new BufferGeometry(), new LineBasicMaterial());
  private readonly momenta = new LineSegments(new BufferGeometry(), new LineBasicMaterial());
  private framedSize = 0;
  private grip: { body: number; plane: Plane; offset: Vec } | null = null;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly lab: Lab,
    private readonly framing: Framing,
  ) {
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context) throw new Error("This browser cannot draw in 3D (WebGL 2). The graphs and tables still work.");
    this.renderer = new WebGLRenderer({ canvas, context });
    this.camera.up.set(0, 0, 1);
    const sun = new DirectionalLight("white", 1.7);
    sun.position.set(1, -2, 3);
    const sky = new HemisphereLight("white", "grey", 1.6);
    sky.position.set(0, 0, 1);
    this.scene.add(sun, sky, this.box, this.centre, this.lines, this.momenta);

    // These come before the orbit's own listeners, so that a body can take the pointer first.
    canvas.addEventListener("pointerdown", (event) => this.take(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("lostpointercapture", () => this.letGo());
    canvas.addEventListener("keydown", (event) => this.turn(event));
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.addEventListener("change", () => this.render());
  }

  draw(): void {
    const { state } = this.lab;
    if (!state || this.canvas.clientWidth === 0) return;
    const { framing } = this;
    if (Math.abs(framing.size / this.framedSize - 1) > 0.3) this.lookAtAll();
    this.scene.background = new Color(theme.card);
    this.spheres.show(state.bodies, framing.origin);
    this.ghosts.show(state.ghost, framing.origin);
    this.paint(state);

    const corner = (sides: (number | null)[], open: Vec): Vector3 =>
      new Vector3(
        ...open.map((value, axis) => (sides[axis] == null ? value : sides[axis] - (framing.origin[axis] ?? 0))),
      );
    this.box.box.set(corner(state.setting.min, framing.low), corner(state.setting.max, framing.high));
    (this.box.material as LineBasicMaterial).color.set(theme.wall);
    this.centre.visible = shows("centre") || shows("frame");
    this.centre.position.set(...subtract(state.frame.centre, framing.origin));
    this.centre.scale.setScalar(framing.size / 50);
    this.centre.material.color.set(theme.ink);
    this.drawLines(state);
    this.render();
  }

  private paint({ bodies, setting }: State): void {
    const { mesh } = this.spheres;
    const colour = new Color();
    for (let body = 0, look = -1; body < bodies.count; body++) {
      if (look !== (look = setting.lookOf[body] ?? 0)) colour.set(bodyColour(setting, body));
      mesh?.setColorAt(body, colour);
    }
    if (mesh?.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  /** Springs, trails, arrows, and a square of each plane wall. */
  private drawLines({ bodies, frame, setting }: State): void {
    const { origin, drift, trails, velocityScale, momentumScale, size, low, high } = this.framing;
    const lines: Vec[] = frame.springs.flat().map((end) => subtract(end, origin));
    const momenta: Vec[] = [];
    for (const trail of trails) {
      trail.forEach((point, index) => {
        const before = trail[index - 1];
        if (point && before) lines.push(before, point);
      });
    }
    for (let body = 0; body < bodies.count && bodies.count <= mostAnnotated; body++) {
      const [foot, velocity] = [subtract(bodies.position(body), origin), subtract(bodies.velocity(body), drift)];
      if (shows("velocity")) lines.push(foot, add(foot, scale(velocityScale, velocity)));
      if (shows("momentum")) momenta.push(foot, add(foot, scale(momentumScale * bodies.mass(body), velocity)));
    }
    for (const { point, normal } of setting.walls) {
      const plane = new Plane().setFromNormalAndCoplanarPoint(
        new Vector3(...normal),
        new Vector3(...subtract(point, origin)),
      );
      const isSideOfBox = normal.some(
        (component, axis) => Math.abs(component) === 1 && [setting.min[axis], setting.max[axis]].includes(point[axis]),
      );
      if (isSideOfBox) continue;
      const middle = plane.projectPoint(new Vector3(...scale(0.5, add(low, high))), new Vector3());
      const spoke = new Vector3(0.3, 0.5, 0.8).cross(plane.normal).setLength(0.7 * size);
      for (const quarter of [0, 1, 1, 2, 2, 3, 3, 0]) {
        lines.push(
          spoke
            .clone()
            .applyAxisAngle(plane.normal, (quarter * Math.PI) / 2)
            .add(middle)
            .toArray(),
        );
      }
    }
    for (const [segments, points, colour] of [
      [this.lines, lines, theme.ink],
      [this.momenta, momenta, seriesColour(5)],
    ] as const) {
      segments.geometry.dispose();
      segments.geometry = new BufferGeometry().setFromPoints(points.map((point) => new Vector3(...point)));
      segments.material.color.set(colour);
    }
  }

  private lookAtAll(): void {
    const { size, low, high } = this.framing;
    this.framedSize = size;
    this.orbit.target.set(...scale(0.5, add(low, high)));
    this.camera.position.set(1.7, -2.7, 1.4).multiplyScalar(size).add(this.orbit.target);
    [this.camera.near, this.camera.far] = [size / 100, size * 100];
    this.orbit.update();
  }

  private render(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (
      this.canvas.width !== Math.floor(width * devicePixelRatio) ||
      this.canvas.height !== Math.floor(height * devicePixelRatio)
    ) {
      this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    }
    this.camera.aspect = width / height;
    this.camera.zoom = Math.min(1, this.camera.aspect);
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }

  private rayAt(event: PointerEvent): Raycaster {
    const caster = new Raycaster();
    const pointer = new Vector2(
      (2 * event.offsetX) / this.canvas.clientWidth - 1,
      1 - (2 * event.offsetY) / this.canvas.clientHeight,
    );
    caster.setFromCamera(pointer, this.camera);
    return caster;
  }

  /** In a crowd a drag turns the camera, unless Shift is down. */
  private take(event: PointerEvent): void {
    const { mesh } = this.spheres;
    const { state } = this.lab;
    if (!mesh || !state || event.button !== 0 || (mesh.count > mostAnnotated && !event.shiftKey)) return;
    mesh.computeBoundingSphere();
    const [hit] = this.rayAt(event).intersectObject(mesh);
    if (hit?.instanceId === undefined) return;
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.camera.getWorldDirection(new Vector3()), hit.point);
    this.grip = {
      body: hit.instanceId,
      plane,
      offset: subtract(state.bodies.position(hit.instanceId), hit.point.toArray()),
    };
    this.orbit.enabled = false;
    this.framing.frozen = true;
    this.canvas.setPointerCapture(event.pointerId);
    this.drag(event);
  }

  private drag(event: PointerEvent): void {
    const point = this.grip && this.rayAt(event).ray.intersectPlane(this.grip.plane, new Vector3());
    if (this.grip && point)
      this.lab.steer("drag", { op: "hold", body: this.grip.body, at: add(point.toArray(), this.grip.offset) });
  }

  private letGo(): void {
    if (this.grip) this.lab.act({ op: "release" });
    this.grip = null;
    this.orbit.enabled = true;
    this.framing.frozen = false;
  }

  private turn(event: KeyboardEvent): void {
    const turn = (
      { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] } as Record<
        string,
        [number, number]
      >
    )[event.key];
    if (!turn) return;
    event.preventDefault();
    const arm = this.camera.position.sub(this.orbit.target).applyAxisAngle(this.camera.up, 0.15 * turn[0]);
    const distance = arm.length();
    arm
      .addScaledVector(this.camera.up, 0.15 * turn[1] * distance)
      .setLength(distance)
      .add(this.orbit.target);
    this.orbit.update();
  }
}
