import { add, isFixed, length, scale, subtract } from "../bodies";
import type { Lab, State } from "../lab";
import type { Vec } from "../protocol";
import { bodyColour, seriesColour, theme } from "../theme";
import { Camera } from "./camera";
import { arrow, beginDrawing, label, stroke, type Pen, type Point } from "./canvas";
import type { Colouring } from "./colouring";
import { centreOf, drawBodies, drawOutline } from "./figures";
import { mostAnnotated, shows, type Framing } from "./framing";
import { drawCentre, drawScenery, drawSpring } from "./scenery";

/** The gap between a body and the foot of its velocity arrow, in pixels. */
const standOff = 12;

interface Grip {
  body: number;
  /** From the pointer to the body's centre; null for the tip of its arrow. */
  offset: Vec | null;
}

/** The Sim view in one and two dimensions. */
export class Stage {
  private camera: Camera | null = null;
  private grip: Grip | null = null;
  private chosen = 0;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly lab: Lab,
    private readonly framing: Framing,
    private readonly colouring: Colouring,
  ) {
    canvas.onpointerdown = (event) => this.take(event);
    canvas.onpointermove = (event) => this.drag(event);
    canvas.onlostpointercapture = () => this.letGo();
    canvas.onkeydown = (event) => this.press(event);
    canvas.onfocus = canvas.onblur = () => this.draw();
  }

  draw(): void {
    const surface = beginDrawing(this.canvas);
    const { state } = this.lab;
    if (!surface || !state) return;
    const { pen, width, height } = surface;
    const { setting, bodies, frame, ghost } = state;
    let largest = bodies.count > 0 ? 0 : this.framing.size / 20;
    for (let body = 0; body < bodies.count; body++) largest = Math.max(largest, bodies.radius(body));
    const camera = (this.camera = new Camera(this.framing, width, height, setting.dimensions === 1, largest));

    drawScenery(pen, camera, state);
    const isCrowded = bodies.count > mostAnnotated;
    if (!isCrowded) this.drawTrails(pen, camera, state);
    let smallest = largest;
    for (let body = 0; body < setting.listed; body++) smallest = Math.min(smallest, bodies.radius(body));
    const drop = camera.onTrack ? (largest - smallest) * camera.scale : 0;
    for (const ends of frame.springs) {
      const [[x0, y0], [x1, y1]] = [camera.place(ends[0]), camera.place(ends[1])];
      drawSpring(pen, [x0, y0 + drop], [x1, y1 + drop], Math.max(0.45 * smallest * camera.scale, 4));
    }
    drawBodies(pen, camera, state, this.colouring);
    if (isCrowded) this.drawTrails(pen, camera, state);
    pen.strokeStyle = theme.ink;
    pen.lineWidth = 1.5;
    if (ghost) {
      pen.setLineDash(ghost.count <= mostAnnotated ? [5, 5] : []);
      for (const body of ghost.present) drawOutline(pen, camera, setting, ghost, body);
      pen.setLineDash([]);
      label(pen, `outlines: ${frame.summary.contacts === "hard" ? "soft" : "hard"} contacts`, [width - 8, 9], "right");
    }
    if (this.canvas.matches(":focus-visible") && bodies.has(this.chosen))
      drawOutline(pen, camera, setting, bodies, this.chosen, 4);
    for (const body of isCrowded ? [] : bodies.present) this.drawArrows(pen, camera, state, body);
    if (shows("frame")) label(pen, "seen from the centre of mass; the tables keep the walls' frame", [8, 9], "left");
    if (shows("centre") || shows("frame")) drawCentre(pen, camera.place(frame.centre));
  }

  /** On a track the past rises off the bodies, as in a space-time diagram. */
  private drawTrails(pen: Pen, camera: Camera, { setting, bodies }: State): void {
    const isCrowded = bodies.count > mostAnnotated;
    pen.globalAlpha = isCrowded ? 0.85 : 0.55;
    this.framing.trails.forEach((trail, body) => {
      let piece: Point[] = [];
      for (const [index, position] of [...trail, null].entries()) {
        if (position) {
          const [x, y] = camera.seen(position);
          piece.push([x, camera.onTrack ? y - (trail.length - index) * 0.7 : y]);
        } else {
          stroke(pen, piece, isCrowded ? theme.ink : bodyColour(setting, body), isCrowded ? 1.5 : 2);
          piece = [];
        }
      }
    });
    pen.globalAlpha = 1;
  }

  /** The foot and the tip of a velocity arrow. It stands clear of the body, so that either can be grabbed. */
  private velocityArrow(camera: Camera, { bodies }: State, body: number): [Point, Point] {
    const [x, y] = centreOf(camera, bodies, body);
    const clear = bodies.radius(body) * camera.scale + standOff;
    const shown = scale(this.framing.velocityScale * camera.scale, subtract(bodies.velocity(body), this.framing.drift));
    const size = length(shown);
    const foot: Point =
      camera.onTrack || size === 0 ? [x, y - clear] : [x + (clear * shown[0]) / size, y - (clear * shown[1]) / size];
    return [foot, [foot[0] + shown[0], foot[1] - shown[1]]];
  }

  private drawArrows(pen: Pen, camera: Camera, state: State, body: number): void {
    const { bodies, setting } = state;
    if (isFixed(setting, body)) return;
    if (shows("momentum")) {
      const [x, middle] = centreOf(camera, bodies, body);
      const y = camera.onTrack ? middle - bodies.radius(body) * camera.scale - 2.6 * standOff : middle;
      const momentum = scale(bodies.mass(body), subtract(bodies.velocity(body), this.framing.drift));
      const [across, up] = scale(this.framing.momentumScale * camera.scale, momentum);
      arrow(pen, [x, y], [x + across, y - up], seriesColour(5), 4);
    }
    if (shows("velocity")) {
      const [foot, tip] = this.velocityArrow(camera, state, body);
      pen.beginPath();
      // Among many bodies, large handles would look like more of them.
      pen.arc(...tip, bodies.count > 8 ? 3 : 8, 0, 2 * Math.PI);
      pen.strokeStyle = theme.wall;
      pen.lineWidth = 1;
      pen.stroke();
      arrow(pen, foot, tip, theme.ink);
    }
  }

  private gripAt(event: PointerEvent): Grip | null {
    const { camera } = this;
    const { state } = this.lab;
    if (!camera || !state) return null;
    const { bodies, setting } = state;
    const pointer: Point = [event.offsetX, event.offsetY];
    const leeway = event.pointerType === "touch" ? 12 : 3;
    const distanceTo = ([x, y]: Point): number => Math.hypot(x - pointer[0], y - pointer[1]);
    let best: Grip | null = null;
    let nearest = leeway;
    const consider = (distance: number, grip: Grip): void => {
      if (distance < nearest) [best, nearest] = [grip, distance];
    };
    for (const body of bodies.present) {
      const corner = camera.onTrack ? 1.2 : 1;
      const offset = subtract(bodies.position(body), camera.positionAt(pointer));
      consider(distanceTo(centreOf(camera, bodies, body)) - corner * bodies.radius(body) * camera.scale, {
        body,
        offset,
      });
      if (shows("velocity") && bodies.count <= mostAnnotated && !isFixed(setting, body)) {
        consider(distanceTo(this.velocityArrow(camera, state, body)[1]) - 9, { body, offset: null });
      }
    }
    return best;
  }

  private take(event: PointerEvent): void {
    if (this.grip || event.button !== 0) return;
    this.grip = this.gripAt(event);
    if (!this.grip) return;
    this.framing.frozen = true;
    this.canvas.setPointerCapture(event.pointerId);
    if (this.grip.offset) this.drag(event);
    else this.lab.press("pause"); // an arrow cannot be aimed while its body runs away
  }

  private drag(event: PointerEvent): void {
    const { camera, grip } = this;
    const { state } = this.lab;
    if (!grip) this.canvas.style.cursor = this.gripAt(event) ? "grab" : "";
    if (!camera || !state || !grip || !this.canvas.hasPointerCapture(event.pointerId)) return;
    const { dimensions } = state.setting;
    const pointer = camera.positionAt([event.offsetX, event.offsetY]);
    if (grip.offset) {
      this.lab.steer("drag", { op: "hold", body: grip.body, at: add(pointer, grip.offset).slice(0, dimensions) });
      return;
    }
    let reach = subtract(pointer, state.bodies.position(grip.body));
    const clear = state.bodies.radius(grip.body) + standOff / camera.scale;
    if (!camera.onTrack) reach = scale(Math.max(1 - clear / length(reach), 0), reach);
    const velocity = add(scale(1 / this.framing.velocityScale, reach), this.framing.drift);
    this.lab.steer("drag", { op: "setVelocity", body: grip.body, velocity: velocity.slice(0, dimensions) });
  }

  private letGo(): void {
    if (this.grip?.offset) this.lab.act({ op: "release" });
    this.grip = null;
    this.framing.frozen = false;
  }

  private press(event: KeyboardEvent): void {
    const { state } = this.lab;
    const way = (
      { ArrowLeft: [-1, 0, 0], ArrowRight: [1, 0, 0], ArrowUp: [0, 1, 0], ArrowDown: [0, -1, 0] } as Record<string, Vec>
    )[event.key];
    if (!state || state.bodies.present.length === 0 || (!way && event.key !== " ")) return;
    event.preventDefault();
    const { present } = state.bodies;
    this.chosen = present.find((body) => body >= this.chosen + (way ? 0 : 1)) ?? present[0] ?? 0;
    if (way) {
      const at = add(state.bodies.position(this.chosen), scale(this.framing.size / 70, way));
      this.lab.act({ op: "hold", body: this.chosen, at: at.slice(0, state.setting.dimensions) });
      this.lab.act({ op: "release" });
    }
    this.draw();
  }
}
