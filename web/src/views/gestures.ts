import type { Point } from "./canvas";

/** Something in a picture that a pointer can drag. A click calls only `click`. */
export interface Grip {
  moveTo(at: Point): void;
  letGo(): void;
  click?(): void;
}

/** What a canvas does about its mouse and fingers. Places are in its own CSS pixels. */
export interface Gestures {
  /** What is under a pointer that has just gone down. */
  gripAt?(at: Point, event: PointerEvent): Grip | null;
  /** A drag that holds nothing. The second kind is made with two fingers, the right button or Ctrl. */
  pan(by: Point, isSecondKind: boolean): void;
  /** `stretch` is how much a pinch grew along each axis, for a picture that can scale them apart. */
  zoom(factor: number, about: Point, stretch?: Point): void;
  /** Whether a plain wheel zooms. If not it scrolls the page, and zooms with Ctrl. */
  takesWheel: boolean;
}

export const placeOf = (event: MouseEvent): Point => [event.offsetX, event.offsetY];

export const arrowKeys: Partial<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export const zoomKeys: Partial<Record<string, number>> = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/** With these a key is the browser's. */
export const isShortcut = (event: KeyboardEvent): boolean => event.ctrlKey || event.metaKey || event.altKey;

const between = (from: Point, to: Point): Point => [to[0] - from[0], to[1] - from[1]];

/** One finger has gone from `from` to `to`, while the other stayed. */
function pinch(gestures: Gestures, other: Point, from: Point, to: Point): void {
  const [before, after, moved] = [between(other, from), between(other, to), between(from, to)];
  // Fingers that are nearly level say nothing of the other axis.
  const along = (axis: 0 | 1): number =>
    Math.min(Math.abs(before[axis]), Math.abs(after[axis])) < 30 ? 1 : Math.abs(after[axis] / before[axis]);
  const factor = Math.max(Math.hypot(...after), 1) / Math.max(Math.hypot(...before), 1);
  gestures.zoom(factor, [other[0] + before[0] / 2, other[1] + before[1] / 2], [along(0), along(1)]);
  gestures.pan([moved[0] / 2, moved[1] / 2], true);
}

/** Tells clicks, drags and pinches apart. A swipe up or down is left to scroll the page, unless it holds something. */
export function listenForGestures(canvas: HTMLCanvasElement, gestures: Gestures): void {
  const pointers = new Map<number, Point>();
  let grip: Grip | null = null;
  let isDragging = false;

  const letGo = (): void => {
    if (isDragging) grip?.letGo();
    grip = null;
    isDragging = false;
  };
  canvas.addEventListener("pointerdown", (event) => {
    letGo();
    if (pointers.size === 0 && event.button === 0) grip = gestures.gripAt?.(placeOf(event), event) ?? null;
    pointers.set(event.pointerId, placeOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return;
    const tremor = event.pointerType === "mouse" ? 4 : 10;
    const [across, down] = between(from, to);
    const isSwipe = event.pointerType === "touch" && !grip && Math.abs(down) > Math.abs(across);
    isDragging ||= pointers.size > 1 || (Math.hypot(across, down) > tremor && !isSwipe);
    if (!isDragging) return;
    pointers.set(event.pointerId, to);
    const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
    if (other) pinch(gestures, other, from, to);
    else if (grip) grip.moveTo(to);
    else gestures.pan([across, down], event.buttons > 1 || event.ctrlKey || event.metaKey);
  });
  for (const ending of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(ending, ({ pointerId }) => {
      if (!pointers.delete(pointerId)) return;
      if (ending === "pointerup" && !isDragging) grip?.click?.();
      letGo();
    });
  }
  canvas.addEventListener("touchstart", (event) => (grip || pointers.size > 1) && event.preventDefault(), {
    passive: false,
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!gestures.takesWheel && !event.ctrlKey) return;
      event.preventDefault();
      // A wheel's notch is large; a trackpad sends many small ones.
      gestures.zoom(1.2 ** -Math.max(Math.min(event.deltaY / 20, 1), -1), placeOf(event));
    },
    { passive: false },
  );
}
