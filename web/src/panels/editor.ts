import { byId, element, part, throttled } from "../dom";
import type { Lab } from "../lab";
import type { Refusal } from "../protocol";

/** The scene as text. It follows the running scene until the user types in it. */
export class Editor {
  private readonly source = byId("source", HTMLTextAreaElement);
  private typedIn = false;

  constructor(private readonly lab: Lab) {
    const follow = throttled(500, () => void this.follow());
    lab.listen((_, news) => news.setting && follow());
    this.source.oninput = () => {
      this.typedIn = true;
      this.numberLines(0);
    };
    this.source.onscroll = () => (part("line-numbers").scrollTop = this.source.scrollTop);
    part("apply").onclick = async () => {
      const text = this.source.value;
      const refusal = await lab.attempt({ op: "load", text, source: "scene" });
      this.show(text, refusal);
      if (refusal) this.source.focus();
      else part("viewer").scrollIntoView({ block: "nearest" });
    };
    part("revert").onclick = () => {
      this.typedIn = false;
      void this.follow();
    };
  }

  /** Shows a text, and if it was refused, why and where. */
  show(text: string, refusal?: Refusal): void {
    if (this.source.value !== text) this.source.value = text;
    this.typedIn = !!refusal;
    this.source.ariaInvalid = String(!!refusal);
    part("source-error").textContent = refusal?.text.replace(/^.*?:(\d+): /, "Line $1: ") ?? "";
    this.numberLines(refusal?.line ?? 0);
    if (!refusal?.line) return;
    const lines = this.source.value.split("\n").slice(0, refusal.line);
    const end = lines.join("\n").length;
    this.source.setSelectionRange(end - (lines.at(-1)?.length ?? 0), end);
    this.source.scrollTop = (this.source.scrollHeight * (refusal.line - 6)) / this.source.value.split("\n").length;
  }

  private async follow(): Promise<void> {
    const text = await this.lab.ask("sceneText");
    // A scene of thousands of listed bodies would make the whole page slow to lay out.
    if (!this.typedIn)
      this.show(text.length < 200_000 ? text : "# This scene is too long to edit here. Use Save and Open.\n");
  }

  private numberLines(marked: number): void {
    const count = this.source.value.split("\n").length;
    const numbers = (first: number, last: number): string =>
      Array.from({ length: last - first + 1 }, (_, index) => `${first + index}\n`).join("");
    const mark = marked > 0 ? [element("mark", {}, numbers(marked, marked))] : [];
    part("line-numbers").replaceChildren(numbers(1, marked - 1), ...mark, numbers(marked + 1, count));
    part("line-numbers").scrollTop = this.source.scrollTop;
  }
}
