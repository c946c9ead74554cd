import { add, isFixed, length, scale, subtract, turned, zero } from "../../bodies";
import { denoised } from "../../format";
import type { Lab, State } from "../../lab";
import { distanceFrom, isShape, rimAlong } from "../../outlines";
import type { Explanation, Vec } from "../../protocol";
import { seriesColour, theme } from "../../theme";
import { say } from "../../words";
import { Camera } from "./camera";
import { arrow, beginDrawing, font, isClassView, stroke, type Pen, type Point } from "../canvas";
import type { Colouring } from "../colouring";
import { ControlPoints, handleSize, type ControlPoint } from "./controlpoints";
import { centreOf, drawBodies, drawChosen, drawOutline } from "./figures";
import { mostAnnotated, shows, type Framing } from "../framing";
import { arrowKeys, isShortcut, listenForGestures, placeOf, zoomKeys, type Grip } from "../gestures";
import { drawImpact } from "./impact";
import { drawFastenings, drawTies } from "./joints2d";
import { Labels } from "./labels";
import type { Aim, Layer } from "./layer";
import { drawCentre, drawScenery, drawSpring } from "./scenery";
import { drawNose, drawThrusts } from "./thrust";
import { drawTrails } from "./trails";
import { drawBelts } from "./walls2d";

/** The gap between a body and the foot of its velocity arrow, in pixels. */
const standOff = 12;

/** A body, the tip of its velocity arrow, or a point of a curve. */
export type Handle = { body: number; isTip: boolean } | ControlPoint;

/** The Sim view in one and two dimensions. */
export class Stage {
  /** The collision that is being worked through. */
  impact: Explanation | null = null;
  /** The body that the thrusters' keys fly. */
  flown: number | null = null;
  /** That of the last drawing. */
  camera: Camera | null = null;
  /** Called when the user clicks a body, drags it, or goes to it by keyboard. */
  onPick: (body: number) => void = () => undefined;

  /** The topmost first. */
  private readonly layers: Layer[] = [];
  /** The body or the point that the arrow keys move, which is marked. */
  private chosen: number | ControlPoint | null = null;
  private readonly controlPoints: ControlPoints;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly lab: Lab,
    readonly framing: Framing,
    private readonly colouring: Colouring,
  ) {
    this.controlPoints = new ControlPoints(lab);
    listenForGestures(canvas, {
      gripAt: (at, event) => {
        const aim = this.aimAt(at, event.pointerType === "mouse" ? 3 : 12);
        return aim && (this.askLayers((layer) => layer.gripAt?.(aim)) ?? this.gripAt(at, aim.leeway));
      },
      pan: (by) => framing.viewpoint.zoom > 1 && this.camera?.pan(by),
      zoom: (factor, about) => this.camera?.zoom(factor, about),
      takesWheel: false,
    });
    canvas.onpointermove = (event) => {
      const aim = event.buttons === 0 && this.aimAt(placeOf(event), 3);
      if (aim)
        canvas.style.cursor =
          this.askLayers((layer) => layer.cursorAt?.(aim)) ?? (this.handleAt(aim.at, 3) ? "grab" : "");
    };
    canvas.onpointerenter = canvas.onpointerleave = () => isClassView() && this.draw();
    canvas.onkeydown = (event) => this.press(event);
    // After a click the arrow keys still scroll the page.
    canvas.onfocus = () => this.choose(canvas.matches(":focus-visible") ? lab.state?.bodies.present[0] : undefined);
    canvas.onblur = canvas.onpointerdown = () => this.choose(undefined);
  }

  get isTakenOver(): boolean {
    return this.layers.some((layer) => layer.takesOver);
  }

  addLayer(layer: Layer): void {
    this.layers.unshift(layer);
  }

  draw(): void {
    const surface = beginDrawing(this.canvas);
    const { state } = this.lab;
    if (!surface || !state) return;
    const { pen, width, height } = surface;
    const { setting, bodies, frame, ghost, joints } = state;
    const { chosen, flown } = this;
    let largest = bodies.count > 0 ? 0 : this.framing.size / 20;
    for (let body = 0; body < bodies.count; body++) largest = Math.max(largest, bodies.radius(body));
    const weight = isClassView() ? parseFloat(getComputedStyle(this.canvas).fontSize) / 13 : 1;
    const camera = (this.camera = new Camera(this.framing, width, height, setting.dimensions === 1, largest, weight));
    pen.font = font.replace("13px", `${camera.em}px`);
    const labels = new Labels(pen, camera);
    if (shows("frame")) labels.note(say("seen from the centre of mass; the tables keep the walls' frame"));

    const drawLayers = (part: "drawBehind" | "draw"): void => {
      for (const layer of [...this.layers].reverse()) {
        pen.save();
        layer[part]?.(pen, { camera, state }, labels);
        pen.restore();
      }
    };

    drawScenery(pen, camera, state);
    drawLayers("drawBehind");
    drawBelts(pen, camera, state);
    const isCrowded = bodies.count > mostAnnotated;
    if (!isCrowded) drawTrails(pen, camera, state, labels);
    let smallest = largest;
    for (let body = 0; body < setting.listed; body++) smallest = Math.min(smallest, bodies.radius(body));
    const drop = camera.onTrack ? (largest - smallest) * camera.scale : 0;
    for (const ends of frame.springs) {
      const [[x0, y0], [x1, y1]] = [camera.place(ends[0]), camera.place(ends[1])];
      drawSpring(
        pen,
        [x0, y0 + drop],
        [x1, y1 + drop],
        Math.min(Math.max(0.45 * smallest * camera.scale, 4), isClassView() ? 13 * weight : Infinity),
        weight,
      );
    }
    const place = (position: Vec): Point => {
      const [x, y] = camera.place(position);
      return [x, camera.onTrack ? Math.min(y + drop, camera.floor - 1) : y];
    };
    drawTies(pen, place, joints, weight);
    if (!this.isTakenOver) this.controlPoints.draw(pen, camera, typeof chosen === "number" ? null : chosen);
    if (this.layers.some((layer) => layer.fadesBodies)) pen.globalAlpha = 0.35;
    drawBodies(pen, camera, state, this.colouring, labels, this.hasMarkedCentres);
    pen.globalAlpha = 1;
    drawThrusts(pen, camera, state);
    if (flown !== null && bodies.has(flown)) drawNose(pen, camera, state, flown, this.colouring.rgbOf(flown));
    drawFastenings(pen, place, joints, largest * camera.scale);
    if (isCrowded) drawTrails(pen, camera, state, labels);
    pen.strokeStyle = theme.ink;
    pen.lineWidth = 1.5;
    if (ghost) {
      pen.setLineDash(ghost.count <= mostAnnotated ? [5, 5] : []);
      for (const body of ghost.present) drawOutline(pen, camera, { setting, bodies: ghost }, body);
      pen.setLineDash([]);
      const isHard = frame.summary.contacts === "hard";
      labels.note(isHard ? say("outlines: soft contacts") : say("outlines: hard contacts"));
    }
    if (typeof chosen === "number" && bodies.has(chosen) && !this.isTakenOver) drawChosen(pen, camera, state, chosen);
    for (const body of isCrowded || this.isTakenOver ? [] : bodies.present)
      this.drawArrows(pen, camera, state, body, labels);
    if (this.impact) drawImpact(pen, camera, state, this.impact);
    if (shows("centre") || shows("frame")) drawCentre(pen, camera.place(frame.centre));
    drawLayers("draw");
    labels.write();
  }

  /** The body or the handle of the Stage's own that a pointer is on. */
  handleUnder({ at, leeway }: Aim): Handle | null {
    return this.handleAt(at, leeway);
  }

  private get hasMarkedCentres(): boolean {
    return this.layers.some((layer) => layer.marksCentres);
  }

  private aimAt(at: Point, leeway: number): Aim | null {
    const { camera } = this;
    const { state } = this.lab;
    return camera && state && { camera, state, at, leeway };
  }

  /** The answer of the topmost layer that has one. */
  private askLayers<Answer>(question: (layer: Layer) => Answer | null | undefined): Answer | null {
    for (const layer of this.layers) {
      const answer = question(layer);
      if (answer) return answer;
    }
    return null;
  }

  /** The foot and the tip of a velocity arrow. It stands clear of the body, so that either can be grabbed. */
  private velocityArrow(camera: Camera, state: State, body: number): [Point, Point] {
    const { bodies } = state;
    const [x, y] = centreOf(camera, bodies, body);
    const shown = scale(this.framing.velocityScale * camera.scale, subtract(bodies.velocity(body), this.framing.drift));
    const size = denoised(length(shown), 1e6); // rounding must not send the handle round a body at rest
    const clear =
      rimAlong(state, body, size > 0 ? scale(1 / size, shown) : [0, 1, 0]) * camera.scale + standOff * camera.weight;
    const foot: Point =
      camera.onTrack || size === 0 ? [x, y - clear] : [x + (clear * shown[0]) / size, y - (clear * shown[1]) / size];
    return [foot, [foot[0] + shown[0], foot[1] - shown[1]]];
  }

  private drawArrows(pen: Pen, camera: Camera, state: State, body: number, labels: Labels): void {
    const { bodies, setting } = state;
    if (isFixed(setting, body)) return;
    if (shows("momentum")) {
      const [x, middle] = centreOf(camera, bodies, body);
      const y = camera.onTrack ? middle - bodies.radius(body) * camera.scale - 2.6 * standOff * camera.weight : middle;
      const momentum = scale(bodies.mass(body), subtract(bodies.velocity(body), this.framing.drift));
      const [across, up] = scale(this.framing.momentumScale * camera.scale, momentum);
      arrow(pen, [x, y], [x + across, y - up], seriesColour(5), 4 * camera.weight);
      labels.avoidLine([x, y], [x + across, y - up]);
    }
    if (shows("velocity")) {
      const [foot, tip] = this.velocityArrow(camera, state, body);
      pen.beginPath();
      // Among many bodies, large handles would look like more of them.
      pen.arc(...tip, (bodies.count > 8 ? 3 : 8) * camera.weight, 0, 2 * Math.PI);
      pen.strokeStyle = theme.wall;
      pen.lineWidth = 1;
      // On a projector a ring would be taken for a ball.
      if (!isClassView() || this.canvas.matches(":hover, :focus")) pen.stroke();
      // A band keeps it apart from the coils of a spring that it lies along.
      if (state.frame.springs.length > 0 && !camera.onTrack) stroke(pen, [foot, tip], theme.card, 9 * camera.weight);
      arrow(pen, foot, tip, theme.ink, 2 * camera.weight);
      labels.avoidLine(foot, tip);
      labels.avoid(tip, [8 * camera.weight, 8 * camera.weight]);
      const way: Point = [tip[0] - foot[0], tip[1] - foot[1]];
      if (this.hasMarkedCentres && !camera.onTrack && bodies.count <= 8 && Math.hypot(...way) > camera.em)
        labels.putBeside(["v"], tip, way, 8 * camera.weight);
    }
  }

  /** The nearest that is within `leeway` pixels. */
  private handleAt(pointer: Point, leeway: number): Handle | null {
    const { camera } = this;
    const { state } = this.lab;
    if (!camera || !state || this.isTakenOver) return null;
    const { bodies, setting } = state;
    const distanceTo = ([x, y]: Point): number => Math.hypot(x - pointer[0], y - pointer[1]);
    let best: Handle | null = null;
    let nearest = leeway;
    const consider = (distance: number, handle: Handle): void => {
      if (distance < nearest) [best, nearest] = [handle, distance];
    };
    for (const body of bodies.present) {
      const reach = (camera.onTrack ? 1.2 : 1) * bodies.radius(body) * camera.scale;
      const distance = isShape(setting, body)
        ? distanceFrom(state, body, camera.positionAt(pointer)) * camera.scale
        : distanceTo(centreOf(camera, bodies, body)) - reach;
      consider(distance, { body, isTip: false });
      if (shows("velocity") && bodies.count <= mostAnnotated && !isFixed(setting, body))
        consider(distanceTo(this.velocityArrow(camera, state, body)[1]) - 9 * camera.weight, { body, isTip: true });
    }
    for (const point of this.controlPoints.all) {
      const position = this.controlPoints.positionOf(point);
      if (position) consider(distanceTo(camera.place(position)) - 2 * handleSize, point);
    }
    return best;
  }

  private gripAt(pointer: Point, leeway: number): Grip | null {
    const { camera, framing, lab } = this;
    const handle = this.handleAt(pointer, leeway);
    if (!handle || !camera || !lab.state) return null;
    if ("wall" in handle) return this.gripOn(handle, camera, pointer);
    const { body, isTip } = handle;
    this.onPick(body);
    const { setting, bodies } = lab.state;
    const { dimensions } = setting;
    const arm = subtract(camera.positionAt(pointer), bodies.position(body));
    // A shape hangs from the point that was grabbed. A round body only keeps its distance from it.
    const point = isShape(setting, body) ? turned(arm, -bodies.angle(body)) : undefined;
    const offset = point ? zero : scale(-1, arm);
    return {
      moveTo: (to) => {
        if (isTip && !framing.frozen) lab.press("pause"); // an arrow cannot be aimed while its body runs away
        framing.frozen = true;
        const at = (this.camera ?? camera).positionAt(to);
        if (isTip)
          lab.steer("drag", { op: "setVelocity", body, velocity: this.velocityTo(at, body).slice(0, dimensions) });
        else lab.steer("drag", { op: "hold", body, at: add(at, offset).slice(0, dimensions), point });
      },
      letGo: () => {
        framing.frozen = false;
        if (!isTip) lab.act({ op: "release" });
      },
    };
  }

  private gripOn(point: ControlPoint, camera: Camera, pointer: Point): Grip {
    const offset = subtract(this.controlPoints.positionOf(point) ?? zero, camera.positionAt(pointer));
    return {
      moveTo: (to) => {
        this.framing.frozen = true;
        this.controlPoints.moveTo(point, add((this.camera ?? camera).positionAt(to), offset), 1 / camera.scale);
      },
      letGo: () => {
        this.framing.frozen = false;
        void this.lab.refresh();
      },
    };
  }

  /** The velocity whose arrow ends at a position. */
  private velocityTo(tip: Vec, body: number): Vec {
    const { camera } = this;
    const { state } = this.lab;
    if (!camera || !state) return zero;
    let reach = subtract(tip, state.bodies.position(body));
    const clear =
      rimAlong(state, body, scale(1 / (length(reach) || 1), reach)) + (standOff * camera.weight) / camera.scale;
    if (!camera.onTrack) reach = scale(Math.max(1 - clear / length(reach), 0), reach);
    return add(scale(1 / this.framing.velocityScale, reach), this.framing.drift);
  }

  private choose(chosen: number | ControlPoint | undefined): void {
    this.chosen = chosen ?? null;
    if (typeof chosen === "number") this.onPick(chosen);
    this.draw();
  }

  /** Goes round the bodies and then the curves' points, either way. */
  private chooseNext({ bodies }: State, step: 1 | -1): void {
    const { chosen } = this;
    const all = [...bodies.present, ...this.controlPoints.all];
    const at = all.findIndex((one) =>
      typeof one === "number" || typeof chosen === "number"
        ? one === chosen
        : one.wall === chosen?.wall && one.index === chosen.index,
    );
    this.choose(all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length));
  }

  private press(event: KeyboardEvent): void {
    const { camera, chosen } = this;
    const { state } = this.lab;
    if (!camera || !state) return;
    if (this.askLayers((layer) => layer.press?.(event, { camera, state }))) return event.preventDefault();
    if (isShortcut(event) || (this.isTakenOver && !zoomKeys[event.key])) return;
    const { bodies, setting } = state;
    const [way, factor] = [arrowKeys[event.key], zoomKeys[event.key]];
    const body = typeof chosen === "number" && bodies.has(chosen) ? chosen : null;
    const point = typeof chosen === "number" ? null : chosen;
    const stride = this.framing.size / (70 * this.framing.viewpoint.zoom);
    if (event.key === " ") {
      this.chooseNext(state, event.shiftKey ? -1 : 1);
    } else if (factor) {
      const position = point && this.controlPoints.positionOf(point);
      const about: Point = position ? camera.place(position) : [camera.width / 2, camera.height / 2];
      camera.zoom(factor, body === null ? about : centreOf(camera, bodies, body));
    } else if (way && point) {
      this.controlPoints.moveBy(point, scale(stride, [...way, 0]), 1 / camera.scale);
    } else if (way && body !== null && !(camera.onTrack && way[0] === 0)) {
      this.lab.act({ op: "nudge", body, by: way.map((along) => along * stride).slice(0, setting.dimensions) });
    } else {
      return;
    }
    event.preventDefault();
  }
}
