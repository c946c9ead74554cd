import { roundUp } from "../format";
import type { Vec } from "../protocol";
import type { Grip } from "../views/gestures";
import type { Aim, Sight } from "../views/plane/layer";
import type { Design } from "./design";
import type { Mark } from "./making";
import { isSamePlace, markAt, positionAt } from "./picking";
import { simplified, snapped, type Grid } from "./snapping";
import type { Tool } from "./tools";
import type { Planner, Workbench } from "./workbench";

/** One use of a tool: the taps or the drag that say where a new thing goes. */
export class Sketcher {
  /** Those of the taps so far, or of a stroke that is being drawn. */
  points: Vec[] = [];

  private first: Mark | null = null;

  constructor(
    readonly tool: Tool,
    private readonly bench: Workbench,
    private readonly gridAt: (sight: Sight) => Grid,
    /** Called once the thing has been made. */
    private readonly onDone: () => void,
  ) {}

  tap(design: Design, aim: Aim): void {
    const { taps } = this.tool;
    const mark = markAt(design, aim, this.gridAt(aim));
    const previous = this.points.at(-1);
    this.first ??= mark;
    this.points.push(mark.at);
    const isLast = taps === "many" ? !!previous && isSamePlace(previous, mark.at) : this.points.length === taps;
    if (isLast) this.finish(this.bench.change(this.planner(aim, this.first, mark, this.points)));
  }

  grip(design: Design, aim: Aim): Grip {
    const click = (): void => this.tap(design, aim);
    // A finger that slips while it adds to some taps has only tapped.
    if (this.first) return { moveTo: () => undefined, letGo: click, click };
    return { ...(this.tool.taps === "many" ? this.freehand(design, aim) : this.stretch(design, aim)), click };
  }

  /** The thing is made at once, and follows the pointer. */
  private stretch(design: Design, aim: Aim): Grip {
    const drag = this.bench.drag();
    const first = markAt(design, aim, this.gridAt(aim));
    return {
      moveTo: (at) => {
        const last = markAt(design, { ...aim, at }, this.gridAt(aim));
        drag.try(this.planner(aim, first, last, [first.at, last.at]));
      },
      letGo: () => this.finish(drag.end()),
    };
  }

  private freehand(design: Design, aim: Aim): Grip {
    const { camera } = aim;
    const first = markAt(design, aim, this.gridAt(aim));
    let end = aim.at;
    return {
      moveTo: (at) => this.points.push(positionAt(camera, (end = at))),
      letGo: () => {
        const grid = this.gridAt(aim);
        const last = markAt(design, { ...aim, at: end }, grid);
        // The grid would put kinks in it, so only its ends keep to that.
        const fine = { step: roundUp(1 / camera.scale), reach: 0 };
        const inner = simplified([first.at, ...this.points], 14 / camera.scale).slice(1, -1);
        const points = [first.at, ...inner.map((point) => snapped(point, fine)), last.at];
        this.finish(this.bench.change(this.planner(aim, first, last, points)));
      },
    };
  }

  private planner(sight: Sight, first: Mark, last: Mark, points: Vec[]): Planner {
    const { size, viewpoint } = sight.camera.framing;
    const sketch = { first, last, points, grid: this.gridAt(sight), usualSize: roundUp(size / viewpoint.zoom / 19) };
    return (design) => this.tool.plan({ ...sketch, design });
  }

  /** After a refusal the tool stays in hand, for another try. */
  private finish(outcome: Promise<boolean>): void {
    this.first = null;
    this.points = [];
    void outcome.then((isMade) => isMade && this.onDone());
  }
}
