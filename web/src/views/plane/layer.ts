import type { State } from "../../lab";
import type { Pen, Point } from "../canvas";
import type { Grip } from "../gestures";
import type { Camera } from "./camera";
import type { Labels } from "./labels";

/** The picture as it stands. */
export interface Sight {
  camera: Camera;
  state: State;
}

/** A pointer on the picture. It hits what is within `leeway` pixels, which is more for a finger. */
export interface Aim extends Sight {
  at: Point;
  leeway: number;
}

/** What a feature adds to the Stage. The last one added is on top, and is the first to be offered input. */
export interface Layer {
  /** While this holds, the Stage has no velocity arrows, handles, dragging or keys of its own, but still zooms. */
  readonly takesOver?: boolean;
  /** While this holds, names keep off the bodies' centres, and velocity arrows say what they are. */
  readonly marksCentres?: boolean;
  /** While this holds, the bodies are pale. */
  readonly fadesBodies?: boolean;
  /** Over the walls and under the bodies. */
  drawBehind?(pen: Pen, sight: Sight, labels: Labels): void;
  draw?(pen: Pen, sight: Sight, labels: Labels): void;
  /** Takes a pointer that has just gone down, or leaves it to those below. */
  gripAt?(aim: Aim): Grip | null;
  /** The CSS cursor for a mouse that holds nothing. */
  cursorAt?(aim: Aim): string | null;
  /** Whether it took a key that was pressed on the picture. */
  press?(event: KeyboardEvent, sight: Sight): boolean;
}
