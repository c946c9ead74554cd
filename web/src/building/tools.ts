import { say } from "../words";
import { newArc, newBall, newBead, newBox, newCart, newCurve, newFastening, newStop, newTie, newWall } from "./making";
import type { Plan, Sketch } from "./making";

/** A way to add one kind of thing. Any of them also takes a drag in place of its taps. */
export interface Tool {
  id: string;
  label: string;
  hint: string;
  /** An SVG path in a square of 24. */
  icon: string;
  taps: 1 | 2 | "many";
  plan(sketch: Sketch): Plan;
}

const ring = (x: number, y: number, radius: number): string =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

const tieHint = say("Drag from one end to the other, or tap each. An end on a body is fastened to it.");

const ties: Tool[] = [
  {
    id: "spring",
    label: say("Spring"),
    hint: tieHint,
    icon: "M2 12h3l2-5 3 10 4-10 3 10 2-5h3",
    taps: 2,
    plan: (sketch) => newTie(sketch, "spring"),
  },
  {
    id: "rod",
    label: say("Rod"),
    hint: tieHint,
    icon: `M7 7l10 10${ring(5, 5, 2.5)}${ring(19, 19, 2.5)}`,
    taps: 2,
    plan: (sketch) => newTie(sketch, "rod"),
  },
  {
    id: "rope",
    label: say("Rope"),
    hint: tieHint,
    icon: `M3 3h8M7 3c0 6 2 9 7 11.5${ring(17.5, 17.5, 4)}`,
    taps: 2,
    plan: (sketch) => newTie(sketch, "rope"),
  },
];

const weld: Tool = {
  id: "weld",
  label: say("Weld"),
  hint: say("Drag from one body to another, or tap each, to make them move as one."),
  icon: "M3 7h9v10H3zM12 7h9v10h-9zM9 12h6",
  taps: 2,
  plan: (sketch) => newFastening(sketch, "weld"),
};

const onTrack: Tool[] = [
  {
    id: "cart",
    label: say("Cart"),
    hint: say("Tap the track, or drag along it to give the length."),
    icon: `M3 7h18v8H3z${ring(7.5, 17.5, 2)}${ring(16.5, 17.5, 2)}`,
    taps: 1,
    plan: newCart,
  },
  {
    id: "wall",
    label: say("Wall"),
    hint: say("Tap where the track is to end."),
    icon: "M9 3v18M9 7l5-3M9 12l5-3M9 17l5-3M3 21h18",
    taps: 1,
    plan: newStop,
  },
  ...ties,
  weld,
];

const sizeHint = say("Tap where it goes, or drag to give its size.");
const lineHint = say("Drag from one end to the other, or tap each.");

const inPlane: Tool[] = [
  { id: "ball", label: say("Ball"), hint: sizeHint, icon: ring(12, 12, 8), taps: 1, plan: newBall },
  { id: "box", label: say("Box"), hint: sizeHint, icon: "M3 6h18v12H3z", taps: 1, plan: newBox },
  {
    id: "wall",
    label: say("Wall"),
    hint: lineHint,
    icon: "M3 6l18 12M6 8l-2 4M12 12l-2 4M18 16l-2 4",
    taps: 2,
    plan: newWall,
  },
  {
    id: "curve",
    label: say("Curve"),
    hint: say("Draw it in one stroke. Or tap its points, and the last one twice."),
    icon: "M2 4c4 0 3 15 8 15s4-9 7-9 3 4 5 4",
    taps: "many",
    plan: newCurve,
  },
  { id: "arc", label: say("Arc"), hint: lineHint, icon: "M3 8a9 9 0 0 0 18 0", taps: 2, plan: newArc },
  ...ties,
  {
    id: "pin",
    label: say("Pin"),
    hint: say("Tap a body where it is to turn. To hinge two, drag from one to the other."),
    icon: `M2 8h20v8H2z${ring(12, 12, 1.5)}`,
    taps: 1,
    plan: (sketch) => newFastening(sketch, "pin"),
  },
  weld,
  {
    id: "bead",
    label: say("Bead"),
    hint: say("Tap a wall or a curve to thread a bead on it."),
    icon: `M2 7l20 10${ring(12, 12, 4.5)}`,
    taps: 1,
    plan: newBead,
  },
];

export const toolsFor = (dimensions: number): Tool[] => (dimensions === 1 ? onTrack : inPlane);
