import { part } from "./dom";
import { gesture } from "./gesture";
import type { Lab } from "./lab";

/** A button beside a notice. */
interface Offer {
  label: string;
  take: () => void;
}

let raisedIn = 0;

/** Tells the user something, until they do something else that succeeds. */
export function notify(text: string, offer?: Offer): void {
  raisedIn = gesture();
  part("notice").hidden = false;
  part("notice-text").textContent = text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  part("offer").hidden = !offer;
  part("offer").textContent = offer?.label ?? "";
  part("offer").onclick = () => {
    dismissNotice();
    offer?.take();
  };
}

function dismissNotice(): void {
  part("notice").hidden = true;
}

export function setUpNotices(lab: Lab): void {
  lab.onRefusal = ({ text }) => notify(text);
  part("dismiss").onclick = dismissNotice;
  lab.listen((_, { action: { op }, gesture, refusal }) => {
    // A click both ends the typing in a field and presses a button, and must not hide the field's refusal.
    const supersedes = gesture > raisedIn || op === "set";
    if (supersedes && !refusal && op !== "tick") dismissNotice();
  });
}
