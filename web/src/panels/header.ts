import { part, setText } from "../dom";
import type { Lab } from "../lab";
import { notify } from "../notice";
import type { Session } from "../state/session";
import type { Way } from "../state/steps";

/** Ctrl-Z, Ctrl-Shift-Z and Ctrl-Y, or the same with ⌘. */
function wayFor({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Way | null {
  if (!(ctrlKey || metaKey) || altKey) return null;
  if (key.toLowerCase() === "z") return shiftKey ? "future" : "past";
  return key === "y" && ctrlKey ? "future" : null;
}

function setUpUndo(session: Session): void {
  const travel = (way: Way): void => void session.travel(way).then((refusal) => refusal && notify(refusal.text));
  for (const [id, way] of [
    ["undo", "past"],
    ["redo", "future"],
  ] as const) {
    part(id).onclick = () => travel(way);
    // A button that was truly disabled would drop the focus.
    session.listen(() => part(id).setAttribute("aria-disabled", String(session.steps[way].length === 0)));
  }
  addEventListener("keydown", (event) => {
    const way = wayFor(event);
    // What is half typed in a field or at the prompt is the browser's to undo.
    if (!way || (event.target instanceof Element && event.target.matches(".typing, #line:not(:placeholder-shown)")))
      return;
    event.preventDefault();
    travel(way);
  });
}

/** The scene's title, and Undo and Redo. */
export function setUpHeader(lab: Lab, session: Session): void {
  lab.listen(({ setting }, news) => {
    if (!news.setting) return;
    setText(part("title"), setting.title || "Untitled scene");
    setText(part("about"), setting.about);
  });
  // After the browser's history has its new entry, or the old one would take the new title.
  session.listen(() => (document.title = `${session.snapshot.work.title || "Untitled scene"} · Carom`));
  setUpUndo(session);
}
