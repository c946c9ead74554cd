import { part, setText } from "../dom";
import type { Lab } from "../lab";
import { notify } from "../notice";
import type { Session } from "../state/session";
import type { Way } from "../state/steps";
import { say, translated } from "../words";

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

/** In the class view the rarer buttons are folded into a menu. */
function setUpMenu(): void {
  const opener = part("show-more");
  const isOpen = (): boolean => opener.getAttribute("aria-expanded") === "true";
  const setOpen = (isToOpen: boolean): void => {
    if (!isToOpen && isOpen() && part("more").contains(document.activeElement)) opener.focus();
    opener.setAttribute("aria-expanded", String(isToOpen));
  };
  addEventListener("click", ({ target }) => {
    if (target === opener) setOpen(!isOpen());
    else if (!part("language-slot").contains(target as Node)) setOpen(false);
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
  part("full-screen").hidden = !document.fullscreenEnabled;
  part("full-screen").onclick = () =>
    void (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
}

/** A scene's title as the user reads it. */
export const titleOf = (title: string): string => translated(title) || say("Untitled scene");

/** The scene's title, Undo and Redo, and the menu. */
export function setUpHeader(lab: Lab, session: Session): void {
  lab.listen(({ setting }, news) => {
    if (!news.setting) return;
    setText(part("title"), titleOf(setting.title));
    setText(part("about"), translated(setting.about));
  });
  // After the browser's history has its new entry, or the old one would take the new title.
  session.listen(() => (document.title = `${titleOf(session.snapshot.work.title)} · Carom`));
  setUpUndo(session);
  setUpMenu();
}
