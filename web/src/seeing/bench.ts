import { add, scale, subtract, zero } from "../bodies";
import { element, part } from "../dom";
import { roundUp, vectorQuantity } from "../format";
import type { State } from "../lab";
import { cornersOf } from "../outlines";
import type { Vec } from "../protocol";
import type { Pen, Point } from "../views/canvas";
import { mostAnnotated } from "../views/framing";
import { arrowKeys, isShortcut, type Grip } from "../views/gestures";
import type { Camera } from "../views/plane/camera";
import type { Labels } from "../views/plane/labels";
import type { Aim, Layer, Sight } from "../views/plane/layer";
import type { Stage } from "../views/plane/stage";
import { say } from "../words";
import { drawGate, drawProtractor, drawRuler, placesOf, stepOf } from "./dials";
import { instrumentAt, rounded, snapped, type Instrument, type InstrumentKind } from "./instruments";

/** One point of an instrument, or with no `point` the whole of it. */
interface Handle {
  instrument: Instrument;
  point?: number;
}

function distanceToLine([x, y]: Point, [x0, y0]: Point, [x1, y1]: Point): number {
  const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x - x0 - share * (x1 - x0), y - y0 - share * (y1 - y0));
}

/** The line of a ruler or a gate moves it whole. Each arm of a protractor swings by itself. */
function distanceToLineOf({ instrument, point }: Handle, { at, camera }: Aim): number {
  const places = placesOf(instrument, camera);
  const [from, to] = [places[0], places[point ?? 1]];
  const hasLine = (instrument.kind === "protractor") === (point !== undefined);
  return hasLine && from && to ? distanceToLine(at, from, to) : Infinity;
}

/** Where the first bodies started, and where they were at the latest jumps, which have a row on either side. */
function turningPointsIn({ history, setting, frame }: State): Vec[] {
  const rows: number[] = [];
  for (let row = history.rowsUntil(frame.summary.time) - 1; row > 0 && rows.length < 10; row--) {
    if (history.at(row, 0) - history.at(row - 1, 0) < 1e-9 * setting.speed) rows.push(row);
  }
  return history.columns.flatMap((path, x) => {
    if (!path.endsWith(".position.x")) return [];
    return [0, ...rows].map((row): Vec => [history.at(row, x), setting.dimensions > 1 ? history.at(row, x + 1) : 0, 0]);
  });
}

/** The highest point that each of the first bodies has reached. */
function summitsIn({ history, frame }: State): Vec[] {
  const rows = history.rowsUntil(frame.summary.time);
  return history.columns.flatMap((path, y): Vec[] => {
    if (!path.endsWith(".position.y")) return [];
    let top = 0;
    for (let row = 1; row < rows; row++) if (history.at(row, y) > history.at(top, y)) top = row;
    return [[history.at(top, y - 1), history.at(top, y), 0]];
  });
}

/** What the end of an instrument snaps to: bodies' centres and corners, the corners of walls and of paths, and pivots. */
function marksIn({ state, camera }: Sight): Vec[] {
  const { bodies, walls, joints, setting } = state;
  const ofBodies = (bodies.count > mostAnnotated ? [] : bodies.present).flatMap((body) => {
    const radius = bodies.radius(body);
    const corners: Vec[] = camera.onTrack
      ? [
          [-radius, 0, 0],
          [radius, 0, 0],
        ]
      : cornersOf(state, body);
    return [zero, ...(corners.length > 12 ? [] : corners)].map((corner) => add(bodies.position(body), corner));
  });
  const ofWalls = walls.flatMap((wall) => {
    const curve = setting.curves.find(({ name }) => name === wall.shape.name);
    return camera.onTrack ? [wall.point] : (curve?.points ?? wall.shape.corners).map((corner) => wall.place(corner));
  });
  return [...ofBodies, ...ofWalls, ...joints.pins, ...turningPointsIn(state), ...summitsIn(state)];
}

/** The instruments on the picture. A pointer drags them, and each handle has an unseen button for the keyboard. */
export class Bench implements Layer {
  private instruments: Instrument[] = [];
  private readonly buttons = element("div", { id: "instrument-handles" });
  private handles: Handle[] = [];

  constructor(
    private readonly stage: Stage,
    /** Called when the user has changed any. */
    private readonly onChange: () => void,
  ) {
    part("sim").append(this.buttons);
  }

  get all(): Instrument[] {
    return this.instruments;
  }

  ofKind(kind: InstrumentKind): Instrument[] {
    return this.instruments.filter((one) => one.kind === kind);
  }

  replace(instruments: Instrument[]): void {
    this.instruments = instruments;
    this.buttons.replaceChildren();
    this.handles = [];
  }

  /** A new one, in sight and clear of the others. */
  make(kind: InstrumentKind, camera: Camera): Instrument {
    const { width, height, onTrack } = camera;
    const gates = this.ofKind("gate").length;
    const byTrack = height - camera.floor > 6 * camera.em ? camera.floor + 3.9 * camera.em : camera.em;
    const places: Record<InstrumentKind, Point> = {
      ruler: [width / 2, onTrack ? byTrack : 0.72 * height],
      protractor: [0.55 * width, 0.4 * height],
      gate: [(0.3 + ((0.4 * gates) % 0.55)) * width, height / 2],
    };
    const size = roundUp((0.18 * (onTrack ? width : Math.min(width, 1.3 * height))) / camera.scale);
    const [x, y] = camera.positionAt(places[kind]);
    const centre: Vec = onTrack
      ? [rounded([x, 0, 0], size / 10)[0], kind === "gate" ? 0 : y, 0]
      : rounded([x, y, 0], size / 10);
    const { points } = instrumentAt(kind, centre, size, onTrack);
    return { kind, points: points.map((point) => rounded(point, size / 1000)) };
  }

  remove(instrument: Instrument): void {
    this.replace(this.instruments.filter((other) => other !== instrument));
    this.onChange();
  }

  /** Gives the keyboard to an instrument that has been drawn. */
  focus(instrument: Instrument): void {
    const button = this.buttons.children[this.handles.findIndex((handle) => handle.instrument === instrument)];
    if (button instanceof HTMLElement) button.focus();
  }

  draw(pen: Pen, { camera, state }: Sight, labels: Labels): void {
    this.ofKind("gate").forEach((gate, index) => drawGate(pen, camera, labels, gate, index, state.frame));
    for (const ruler of this.ofKind("ruler")) drawRuler(pen, camera, labels, ruler);
    for (const protractor of this.ofKind("protractor")) drawProtractor(pen, camera, labels, protractor);
    this.placeButtons(camera);
  }

  cursorAt(aim: Aim): string | null {
    return this.handleAt(aim) && "move";
  }

  gripAt(aim: Aim): Grip | null {
    const handle = this.handleAt(aim);
    if (!handle) return null;
    const { instrument, point } = handle;
    const isArm = instrument.kind === "protractor" && point !== undefined;
    const offset = isArm ? zero : subtract(instrument.points[point ?? 0] ?? zero, aim.camera.positionAt(aim.at));
    const marks = point === undefined && instrument.kind !== "protractor" ? [] : marksIn(aim);
    return {
      moveTo: (at) => {
        const camera = this.stage.camera ?? aim.camera;
        const [x, y] = add(camera.positionAt(at), offset);
        const reach = Math.max(7, aim.leeway) / camera.scale;
        const target = snapped([x, camera.onTrack ? 0 : y, 0], marks, reach, stepOf(instrument, camera));
        this.move(handle, camera.onTrack ? [target[0], y, 0] : target, camera);
      },
      letGo: () => undefined,
    };
  }

  /** On a track a ruler stays level, and a gate on the floor. */
  private move({ instrument, point }: Handle, target: Vec, { onTrack }: Camera): void {
    const old = instrument.points[point ?? 0] ?? zero;
    const to: Vec = onTrack && (instrument.kind === "gate" || point !== undefined) ? [target[0], old[1], 0] : target;
    instrument.points = instrument.points.map((one, index) =>
      index === (point ?? 0) ? to : point === undefined ? add(to, subtract(one, old)) : one,
    );
    this.onChange();
  }

  private handlesOf(instrument: Instrument, { onTrack }: Camera): Handle[] {
    const ends =
      onTrack && instrument.kind === "gate" ? [] : instrument.points.map((_, point) => ({ instrument, point }));
    // A protractor's vertex carries its arms with it.
    return [{ instrument }, ...ends.slice(instrument.kind === "protractor" ? 1 : 0)];
  }

  /** An end comes before the line that it is on. The Stage's own handles come before any line. */
  private handleAt(aim: Aim): Handle | null {
    const { camera, at, leeway } = aim;
    let best: Handle | null = null;
    let nearest = leeway + 9 * camera.weight;
    const isOverBody = this.stage.handleUnder({ ...aim, leeway: 0 }) !== null;
    for (const handle of this.instruments.flatMap((instrument) => this.handlesOf(instrument, camera))) {
      const [x, y] = this.placeOf(handle, camera);
      const toLine = isOverBody ? Infinity : distanceToLineOf(handle, aim) + 6 * camera.weight;
      const distance = Math.min(Math.hypot(x - at[0], y - at[1]), toLine);
      if (distance < nearest) [best, nearest] = [handle, distance];
    }
    return best;
  }

  private placeOf({ instrument, point }: Handle, camera: Camera): Point {
    const places = placesOf(instrument, camera);
    const [first = [0, 0], second = first] = places;
    if (point !== undefined || instrument.kind === "protractor") return places[point ?? 0] ?? first;
    return camera.onTrack && instrument.kind === "gate"
      ? second
      : [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2];
  }

  private nameOf({ instrument, point }: Handle, dimensions: number): string {
    const names = {
      ruler: say("Ruler"),
      protractor: say("Protractor"),
      gate: say("Photogate {number}", { number: this.ofKind("gate").indexOf(instrument) + 1 }),
    };
    const [name, place] = [
      names[instrument.kind],
      vectorQuantity(instrument.points[point ?? 0] ?? zero, dimensions, "length", 6),
    ];
    if (point === undefined) return say("{name}, at {place}", { name, place });
    const number = instrument.kind === "protractor" ? point : point + 1;
    return say("{name}, end {number}, at {place}", { name, number, place });
  }

  private placeButtons(camera: Camera): void {
    if (this.handles.length === 0) {
      this.handles = this.instruments.flatMap((instrument) => this.handlesOf(instrument, camera));
      for (const handle of this.handles) {
        const button = this.buttons.appendChild(element("button", { "aria-describedby": "instrument-hint" }));
        button.onkeydown = (event) => this.pressOn(handle, event);
      }
    }
    this.buttons.querySelectorAll("button").forEach((button, index) => {
      const handle = this.handles[index];
      if (!handle) return;
      const [x, y] = this.placeOf(handle, camera);
      const name = this.nameOf(handle, camera.onTrack ? 1 : 2);
      if (button.getAttribute("aria-label") !== name) button.setAttribute("aria-label", name);
      button.style.translate = `${Math.min(Math.max(x, 0), camera.width)}px ${Math.min(Math.max(y, 0), camera.height)}px`;
    });
  }

  private pressOn(handle: Handle, event: KeyboardEvent): void {
    const { camera } = this.stage;
    const way = arrowKeys[event.key];
    if (!camera || isShortcut(event)) return;
    if (way) {
      const from = handle.instrument.points[handle.point ?? 0] ?? zero;
      const step = stepOf(handle.instrument, camera);
      const target = rounded(add(from, scale(step * (event.shiftKey ? 10 : 1), [...way, 0])), step);
      this.move(handle, way[0] === 0 ? [from[0], target[1], 0] : [target[0], from[1], 0], camera);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.stage.canvas.focus();
      this.remove(handle.instrument);
    } else {
      return;
    }
    event.preventDefault();
  }
}
