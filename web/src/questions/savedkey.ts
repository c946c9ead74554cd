import { element, setText } from "../dom";
import type { State } from "../lab";
import type { Page } from "../page";
import type { Action } from "../protocol";
import { digest } from "../state/storage";
import { say } from "../words";
import { distinct } from "./givens";

const mostVersions = 200;

/** A key does not depend on the present values of the ranges. */
function sparesKey(action: Action, { setting: { ranges, dimensions } }: State): boolean {
  if (action.op !== "set") return action.op === "student";
  return ranges.some(({ path }) => distinct([path, action.path], dimensions).length === 1);
}

/** Warns a teacher for as long as the scene differs from the one whose answer key they saved. */
export class SavedKey {
  private readonly warning = element("p", { class: "fault", role: "status" });
  private readonly card = element("section", { id: "outdated-key", class: "card asking", hidden: "" }, this.warning);
  private readonly keep: (versions: string[]) => void;
  /** Digests of the texts that the key holds for. */
  private versions: string[] = [];
  private text = "";

  constructor(page: Page) {
    const { lab } = page;
    page.slots.lead.append(this.card);
    this.keep = page.keepData("own-key", (stored) => {
      this.versions = Array.isArray(stored) ? stored.map(String) : [];
      this.show(lab.state?.run.text ?? "");
    });
    lab.listen((state, { action }) => {
      const { text } = state.run;
      if (text === this.text) return;
      if (this.isCurrent && sparesKey(action, state)) this.take([...this.versions, digest(text)]);
      this.show(text);
    });
  }

  noteSaved(): void {
    this.take([digest(this.text)]);
    this.show(this.text);
  }

  private get isCurrent(): boolean {
    return this.versions.length > 0 && this.versions.includes(digest(this.text));
  }

  private take(versions: string[]): void {
    this.versions = [...new Set(versions)].filter((_, i, all) => i === 0 || i > all.length - mostVersions);
    this.keep(this.versions);
  }

  private show(text: string): void {
    this.text = text;
    this.card.hidden = this.versions.length === 0 || this.isCurrent;
    const warning = say(
      "The scene has changed since you saved its answer key. Undo the change, or save the key again.",
    );
    setText(this.warning, this.card.hidden ? "" : warning);
  }
}
