import {
  Box3,
  Box3Helper,
  BufferGeometry,
  Color,
  DirectionalLight,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
  PerspectiveCamera,
  Plane,
  Points,
  PointsMaterial,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { add, length, scale, subtract, zero } from "../../bodies";
import type { Lab, State } from "../../lab";
import type { Setting, Vec } from "../../protocol";
import { seriesColour, theme } from "../../theme";
import { say } from "../../words";
import type { Point } from "../canvas";
import type { Colouring } from "../colouring";
import { mostAnnotated, shows, type Framing } from "../framing";
import { arrowKeys, isShortcut, listenForGestures, zoomKeys, type Grip } from "../gestures";
import { Bars, type Bar } from "./bars";
import type { Layer3d } from "./layer3d";
import { Spheres } from "./spheres";
import { Walls3d } from "./walls3d";

/** Each two `ends` are those of one bond. Its bar is wide enough to show between spheres that touch. */
const barsOfBonds = (ends: Vec[]): Bar[] =>
  ends.flatMap((from, index) => {
    const to = ends[index + 1];
    return to && index % 2 === 0 ? [{ from, to, radius: length(subtract(to, from)) / 4 }] : [];
  });

/** In a sheared box, a line across the side at the highest y shows where the next image's side has slid to. */
function slideOf({ min, max, period: [width], shearOffset }: Setting, { low, high, origin }: Framing): Vec[] {
  if (shearOffset === 0) return [];
  const x = (min[0] ?? 0) + shearOffset - width * Math.floor(shearOffset / width);
  return [min[2] ?? low[2] + origin[2], max[2] ?? high[2] + origin[2]].map((z) => [x, max[1] ?? 0, z]);
}

/** The Sim view in three dimensions, with z up. Its constructor throws if the browser has no WebGL. */
export class Stage3d {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(30);
  private readonly spheres = new Spheres(this.scene, new MeshLambertMaterial());
  private readonly ghosts = new Spheres(
    this.scene,
    new MeshLambertMaterial({ transparent: true, opacity: 0.25, color: "grey" }),
  );
  private readonly bonds = new Bars(this.scene);
  private readonly walls = new Walls3d();
  private readonly box = new Box3Helper(new Box3());
  private readonly centre = new Mesh(new OctahedronGeometry(), new MeshBasicMaterial({ depthTest: false }));
  private readonly lines = new LineSegments(new BufferGeometry(), new LineBasicMaterial());
  private readonly momenta = new LineSegments(new BufferGeometry(), new LineBasicMaterial());
  private readonly ropes = new LineSegments(new BufferGeometry(), new LineBasicMaterial());
  private readonly fastenings = new Points(
    new BufferGeometry(),
    new PointsMaterial({ size: 7, sizeAttenuation: false }),
  );
  /** The region that the camera is set for. It lags behind one that grows, or the picture would never hold still. */
  private framed = { centre: zero, diagonal: 0 };
  private nextLook = 0;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly lab: Lab,
    private readonly framing: Framing,
    private readonly colouring: Colouring,
    private readonly layers: Layer3d[],
  ) {
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context) throw new Error(say("This browser cannot draw in 3D (WebGL 2). The graphs and tables still work."));
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.localClippingEnabled = true;
    this.camera.up.set(0, 0, 1);
    const sun = new DirectionalLight("white", 1.7);
    sun.position.set(1, -2, 3);
    const sky = new HemisphereLight("white", "grey", 1.6);
    sky.position.set(0, 0, 1);
    this.scene.add(
      sun,
      sky,
      this.walls.group,
      this.box,
      this.centre,
      this.lines,
      this.momenta,
      this.ropes,
      this.fastenings,
      ...layers.map(({ group }) => group),
    );

    listenForGestures(canvas, {
      gripAt: (at, event) => this.gripAt(at, event.shiftKey),
      pan: (by, slides) => (slides ? this.slide(by) : this.turn(by)),
      zoom: (factor) => this.zoom(factor),
      takesWheel: true,
    });
    canvas.onkeydown = (event) => this.press(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
  }

  draw(): void {
    const { state } = this.lab;
    if (!state || this.canvas.clientWidth === 0) return;
    const { framing } = this;
    this.scene.background = new Color(theme.card);
    this.spheres.show(state.setting, state.bodies, framing.origin, state.setting.hasSpin);
    this.spheres.paint(this.colouring);
    this.ghosts.show(state.setting, state.ghost, framing.origin, false);
    const isFaded = this.layers.some((layer) => layer.fadesBodies);
    this.spheres.fade(isFaded);
    this.bonds.show(isFaded ? [] : barsOfBonds(state.joints.bonds), framing.origin, theme.ink);
    this.walls.show(state, framing);
    for (const layer of this.layers) {
      layer.group.visible = layer.isOn;
      if (layer.isOn) layer.show(state, framing);
    }

    const corner = (sides: (number | null)[], open: Vec): Vector3 =>
      new Vector3(
        ...open.map((value, axis) => (sides[axis] == null ? value : sides[axis] - (framing.origin[axis] ?? 0))),
      );
    this.box.box.set(corner(state.setting.min, framing.low), corner(state.setting.max, framing.high));
    // Without a box of the scene's own, this outlines the region in sight, unless walls do.
    const sides = [...state.setting.min, ...state.setting.max];
    this.box.visible = sides.some((side) => side !== null) || state.frame.poses.length === 0;
    (this.box.material as LineBasicMaterial).color.set(theme.wall);
    this.centre.visible = shows("centre") || shows("frame");
    this.centre.position.set(...subtract(state.frame.centre, framing.origin));
    this.centre.scale.setScalar(framing.size / 50);
    this.centre.material.color.set(theme.ink);
    this.drawLines(state);
    this.render();
  }

  /** For when only the camera has moved. A pinch does that several times for each refresh of the screen. */
  lookAgain(): void {
    cancelAnimationFrame(this.nextLook);
    this.nextLook = requestAnimationFrame(() => this.render());
  }

  /** Springs, joints, trails and arrows. */
  private drawLines({ bodies, frame, joints, setting }: State): void {
    const { origin, drift, trails, velocityScale, momentumScale } = this.framing;
    const seen = (points: Vec[]): Vec[] => points.map((point) => subtract(point, origin));
    const lines = seen([...frame.springs.flat(), ...joints.rods, ...slideOf(setting, this.framing)]);
    const momenta: Vec[] = [];
    for (const trail of Object.values(trails)) {
      trail.forEach((point, index) => {
        const before = trail[index - 1];
        if (point && before) lines.push(before, point);
      });
    }
    for (const body of bodies.count <= mostAnnotated ? bodies.present : []) {
      const [foot, velocity] = [subtract(bodies.position(body), origin), subtract(bodies.velocity(body), drift)];
      if (shows("velocity")) lines.push(foot, add(foot, scale(velocityScale, velocity)));
      if (shows("momentum")) momenta.push(foot, add(foot, scale(momentumScale * bodies.mass(body), velocity)));
    }
    for (const [segments, points, colour] of [
      [this.lines, lines, theme.ink],
      [this.momenta, momenta, seriesColour(5)],
      [this.ropes, seen(joints.ropes), theme.wall],
      [this.fastenings, seen([...joints.pins, ...joints.welds]), theme.ink],
    ] as const) {
      segments.geometry.dispose();
      segments.geometry = new BufferGeometry().setFromPoints(points.map((point) => new Vector3(...point)));
      segments.material.color.set(colour);
    }
  }

  private aimCamera(): void {
    const { low, high, size, viewpoint } = this.framing;
    const region = { centre: scale(0.5, add(low, high)), diagonal: length(subtract(high, low)) };
    const offCentre = length(subtract(region.centre, this.framed.centre));
    if (offCentre > 0.1 * size || Math.abs(region.diagonal / this.framed.diagonal - 1) > 0.1) this.framed = region;
    const { centre, diagonal } = this.framed;
    const { turn, tilt, zoom, shift } = viewpoint;
    const target = add(centre, scale(diagonal, shift));
    const outward: Vec = [Math.cos(tilt) * Math.cos(turn), Math.cos(tilt) * Math.sin(turn), Math.sin(tilt)];
    // From twice its diagonal, the region just fills the view.
    const distance = (2 * diagonal) / zoom;
    this.camera.position.set(...add(target, scale(distance, outward)));
    this.camera.lookAt(...target);
    [this.camera.near, this.camera.far] = [distance / 100, 100 * diagonal];
  }

  private render(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0) return;
    this.aimCamera();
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

  private rayAt([across, down]: Point): Raycaster {
    const caster = new Raycaster();
    const { clientWidth: width, clientHeight: height } = this.canvas;
    caster.setFromCamera(new Vector2((2 * across) / width - 1, 1 - (2 * down) / height), this.camera);
    return caster;
  }

  /** In a crowd a drag turns the camera, unless it `insists`. */
  private gripAt(at: Point, insists: boolean): Grip | null {
    const { mesh, owners } = this.spheres;
    const { state } = this.lab;
    if (!mesh || !state || (state.bodies.count > mostAnnotated && !insists)) return null;
    mesh.computeBoundingSphere();
    const [hit] = this.rayAt(at).intersectObject(mesh);
    const body = owners[hit?.instanceId ?? -1];
    if (!hit || body === undefined) return null;
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.camera.getWorldDirection(new Vector3()), hit.point);
    const offset = subtract(state.bodies.position(body), hit.point.toArray());
    return {
      moveTo: (to) => {
        this.framing.frozen = true;
        const point = this.rayAt(to).ray.intersectPlane(plane, new Vector3());
        if (point) this.lab.steer("drag", { op: "hold", body, at: add(point.toArray(), offset) });
      },
      letGo: () => {
        this.framing.frozen = false;
        this.lab.act({ op: "release" });
      },
    };
  }

  /** A drag as long as the picture is high makes one whole turn. */
  private turn([across, down]: Point): void {
    const { turn, tilt } = this.framing.viewpoint;
    const rate = (2 * Math.PI) / this.canvas.clientHeight;
    this.framing.look({ turn: turn - rate * across, tilt: tilt + rate * down });
  }

  /** What is in the middle of the picture keeps up with the pointer. */
  private slide([across, down]: Point): void {
    const { zoom, shift } = this.framing.viewpoint;
    const heightInSight = (4 / zoom) * Math.tan((this.camera.getEffectiveFOV() * Math.PI) / 360);
    const step = new Vector3(-across, down, 0).applyQuaternion(this.camera.quaternion).toArray();
    this.framing.look({ shift: add(shift, scale(heightInSight / this.canvas.clientHeight, step)) });
  }

  private zoom(factor: number): void {
    this.framing.look({ zoom: factor * this.framing.viewpoint.zoom });
  }

  private press(event: KeyboardEvent): void {
    const [way, factor] = [arrowKeys[event.key], zoomKeys[event.key]];
    if ((!way && !factor) || isShortcut(event)) return;
    event.preventDefault();
    const step = this.canvas.clientHeight / 40;
    if (way) this[event.shiftKey ? "slide" : "turn"]([-step * way[0], step * way[1]]);
    if (factor) this.zoom(factor);
  }
}
