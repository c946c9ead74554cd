import { add, scale, subtract } from "../bodies";
import { degrees, vectorQuantity } from "../format";
import type { Lab } from "../lab";
import type { Vec } from "../protocol";
import type { Pen, Point } from "../views/canvas";
import { mostAnnotated } from "../views/framing";
import { arrowKeys, isShortcut, type Grip } from "../views/gestures";
import type { Aim, Layer, Sight } from "../views/plane/layer";
import type { Stage } from "../views/plane/stage";
import { thingCalled, thingsIn, vec, type Design, type Thing } from "./design";
import { handlesOf, type Handle } from "./handles";
import { drawGrid, drawHalo, drawHandle, drawLaunches, drawReading, drawSketch } from "./overlay";
import { apart, gridFor, isInBody, margin, markAt, positionAt, thingAt } from "./picking";
import { anchorOf, moved, nudged, swingOf, turnedBy } from "./reshaping";
import { Sketcher } from "./sketcher";
import { degree, snapped, type Grid } from "./snapping";
import type { Tool } from "./tools";
import type { Planner, Workbench } from "./workbench";

/** A pendulum's angle, or any other thing's place. */
function whereIs(design: Design, thing: Thing): string {
  const swing = swingOf(design, thing);
  return swing ? degrees(swing.angle) : vectorQuantity(anchorOf(design, thing), design.dimensions, "length");
}

/** Building in the picture, by pointer and by keyboard. */
export class Easel implements Layer {
  /** Called when the tool changes, or the cursor is moved by keyboard. */
  onChange: () => void = () => undefined;
  /** Where a tool's next tap would go. */
  cursor: Vec | null = null;
  isByKeyboard = false;

  private snaps = true;
  private sketcher: Sketcher | null = null;
  /** The handle that is being dragged, or "" for the thing itself. */
  private held: { id: string; at: Point } | null = null;

  constructor(
    private readonly lab: Lab,
    private readonly stage: Stage,
    private readonly bench: Workbench,
  ) {}

  get tool(): Tool | null {
    return this.sketcher?.tool ?? null;
  }

  /** Null is for choosing and moving. */
  take(tool: Tool | null): void {
    const sketcher: Sketcher | null =
      tool && new Sketcher(tool, this.bench, this.gridAt, () => this.sketcher === sketcher && this.take(null));
    this.sketcher = sketcher;
    this.cursor = null;
    if (tool) this.rewind();
    this.onChange();
    this.stage.draw();
  }

  setSnapping(snaps: boolean): void {
    this.snaps = snaps;
    this.stage.draw();
  }

  /** Puts the cursor in the middle of the picture, for the arrow keys to move. */
  startCursor(): void {
    const { camera, canvas } = this.stage;
    if (camera) this.cursor = snapped(positionAt(camera, [camera.width / 2, camera.height / 2]), gridFor(camera, true));
    this.isByKeyboard = true;
    canvas.focus();
    this.onChange();
    this.stage.draw();
  }

  /** What is built is the start, so the clock is taken back there. */
  rewind(): void {
    if (!this.isAtStart) this.lab.press("pause; reset");
  }

  get takesOver(): boolean {
    return !!this.design;
  }

  drawBehind(pen: Pen, sight: Sight): void {
    const { design } = this;
    if (design && this.snaps && !sight.camera.onTrack) drawGrid(pen, sight, this.gridAt(sight));
  }

  draw(pen: Pen, sight: Sight): void {
    const { design, held, sketcher } = this;
    const { chosen } = this.bench;
    if (!design) return;
    if (design.body.length <= mostAnnotated) drawLaunches(pen, sight, design);
    if (sketcher) return drawSketch(pen, sight, sketcher.points, this.cursor);
    if (chosen) drawHalo(pen, sight, design, chosen);
    const handles = chosen ? handlesOf(design, chosen, sight) : [];
    for (const handle of handles) if (!held || handle.id === held.id) drawHandle(pen, handle);
    const reading = held?.id ? handles.find(({ id }) => id === held.id)?.reading : chosen && whereIs(design, chosen);
    if (held && reading) drawReading(pen, sight, reading, held.at);
  }

  cursorAt(aim: Aim): string | null {
    const { design } = this;
    if (!design) return null;
    if (!this.tool) return this.handleAt(design, aim) ? "grab" : thingAt(design, aim) ? "move" : "default";
    this.isByKeyboard = false;
    this.cursor = markAt(design, aim, this.gridAt(aim)).at;
    this.stage.draw();
    return "crosshair";
  }

  gripAt(aim: Aim): Grip | null {
    const { bench, design, sketcher } = this;
    if (!bench.design) return null;
    this.stage.canvas.focus({ preventScroll: true }); // which also ends any typing in the inspector
    if (!design) {
      // The run has moved on. A press takes it back, and chooses what was pressed.
      bench.choose(thingAt(bench.design, aim));
      this.rewind();
      return { moveTo: () => undefined, letGo: () => undefined };
    }
    this.cursor = null;
    if (sketcher) return this.steadied(sketcher.grip(design, aim));
    const handle = this.handleAt(design, aim);
    if (!handle) bench.choose(thingAt(design, aim));
    return bench.chosen ? this.steadied(this.gripOn(bench.chosen.name, handle, aim)) : null;
  }

  press(event: KeyboardEvent, sight: Sight): boolean {
    const { design } = this.bench;
    if (!design || isShortcut(event)) return false;
    const way = arrowKeys[event.key];
    const grid = gridFor(sight.camera, this.snaps);
    const stride = way && scale((event.shiftKey ? 5 : 1) * grid.step, [way[0], sight.camera.onTrack ? 0 : way[1], 0]);
    if (event.key === "Escape") {
      if (this.tool) this.take(null);
      else this.bench.choose(null);
      return true;
    }
    return this.sketcher
      ? this.steerCursor(event, design, sight, stride)
      : this.actOnChosen(event, design, grid, stride);
  }

  private get isAtStart(): boolean {
    const frame = this.lab.state?.frame;
    return frame?.summary.time === 0 && !frame.playing;
  }

  /** Null unless it is what the picture shows. */
  private get design(): Design | null {
    return this.isAtStart ? this.bench.design : null;
  }

  private readonly gridAt = ({ camera }: Sight): Grid => gridFor(camera, this.snaps);

  /** Inside a body only a handle that is hit squarely counts, or a small one could not be moved. */
  private handleAt(design: Design, aim: Aim): Handle | undefined {
    const { chosen } = this.bench;
    const reach = isInBody(design, aim) ? margin : margin + 2 + aim.leeway;
    const distanceTo = ({ at, aside }: Handle): number => apart(aside ?? at, aim.at);
    return (chosen ? handlesOf(design, chosen, aim) : [])
      .filter((handle) => distanceTo(handle) <= reach)
      .sort((a, b) => distanceTo(a) - distanceTo(b))[0];
  }

  private gripOn(name: string, handle: Handle | undefined, aim: Aim): Grip {
    const drag = this.bench.drag();
    const planner =
      (at: Point): Planner =>
      (design) => {
        const thing = thingCalled(design, name);
        const [across, down] = [at[0] - aim.at[0], at[1] - aim.at[1]];
        const by = subtract(positionAt(aim.camera, at), positionAt(aim.camera, aim.at));
        if (!thing || !handle) return thing ? moved(design, thing, by, this.gridAt(aim)) : [];
        const same = handlesOf(design, thing, aim).find(({ id }) => id === handle.id) ?? handle;
        return same.changes({ ...aim, at: [handle.at[0] + across, handle.at[1] + down] }, this.gridAt(aim));
      };
    return {
      moveTo: (at) => {
        this.held = { id: handle?.id ?? "", at };
        drag.try(planner(at));
      },
      letGo: () => {
        this.held = null;
        void drag.end();
      },
      click: () => handle?.look === "insert" && void this.bench.change(planner(aim.at)),
    };
  }

  /** Keeps the view from being fitted anew under the pointer. */
  private steadied(grip: Grip): Grip {
    const then = (isFrozen: boolean): void => {
      this.stage.framing.frozen = isFrozen;
      this.stage.draw();
    };
    return {
      moveTo: (at) => {
        grip.moveTo(at);
        then(true);
      },
      letGo: () => {
        grip.letGo();
        then(false);
      },
      click: () => {
        grip.click?.();
        then(false);
      },
    };
  }

  private steerCursor({ key }: KeyboardEvent, design: Design, sight: Sight, stride?: Vec): boolean {
    if (!stride && key !== " " && key !== "Enter") return false;
    if (!this.cursor) this.startCursor();
    this.isByKeyboard = true;
    const from = this.cursor ?? [0, 0, 0];
    if (stride) {
      this.cursor = snapped(add(from, stride), this.gridAt(sight));
    } else if (key === " ") {
      const centres = design.body.map(({ position }) => vec(position));
      this.cursor =
        centres[(centres.findIndex((centre) => String(centre) === String(from)) + 1) % centres.length] ?? from;
    } else {
      const [across, down] = sight.camera.place(from);
      // On a track a small cart stands below the line that the cursor is on.
      const drop = sight.camera.onTrack ? sight.camera.halfHeight * sight.camera.scale - 1 : 0;
      this.sketcher?.tap(design, { ...sight, at: [across, down + drop], leeway: 3 });
    }
    this.onChange();
    this.stage.draw();
    return true;
  }

  private actOnChosen({ key, shiftKey }: KeyboardEvent, design: Design, grid: Grid, stride?: Vec): boolean {
    const { bench } = this;
    if (key === " ") {
      const things = thingsIn(design);
      const index = things.findIndex((thing) => thing === bench.chosen);
      bench.choose(things.at(shiftKey ? Math.max(index, 0) - 1 : (index + 1) % things.length)?.name ?? null);
    } else if (!bench.chosen) {
      return false;
    } else if (stride) {
      bench.changeChosen((design, thing) => nudged(design, thing, stride, grid));
    } else if (key === "Delete" || key === "Backspace") {
      void bench.removeChosen();
    } else if (key.toLowerCase() === "r") {
      bench.changeChosen((design, thing) => turnedBy(design, thing, (shiftKey ? -5 : 5) * degree));
    } else {
      return false;
    }
    return true;
  }
}
