// A gesture is one thing that the user does: a click, a whole drag, or a key for as long as it is held.

let count = 0;
let isKeyDown = false;

/** The number of the gesture in hand, or of the last. */
export const gesture = (): number => count;

export function countGestures(): void {
  const on = <Name extends keyof WindowEventMap>(name: Name, handle: (event: WindowEventMap[Name]) => unknown): void =>
    addEventListener(name, handle, { capture: true });
  on("pointerdown", () => count++);
  on("keydown", ({ repeat }) => {
    if (!repeat) count++;
    isKeyDown = true;
  });
  on("popstate", () => count++);
  on("keyup", () => (isKeyDown = false));
  // A screen reader or a voice moves a control with neither pointer nor key.
  on("change", () => isKeyDown || count++);
}
