import { byId, input, notify, part } from "../dom";
import type { Lab } from "../lab";
import { readLink } from "../link";
import type { Viewer } from "../views/viewer";

/** Makes links, and follows the one in the address bar. */
export class Sharing {
  private readonly speed = byId("speed", HTMLSelectElement);

  constructor(
    private readonly lab: Lab,
    private readonly viewer: Viewer,
  ) {
    // The terminal's `url` is made by the engine, so that hears of the view before any command.
    part("prompt").addEventListener("submit", () => this.describeView(), { capture: true });
    part("copy-link").onclick = () => void this.copyLink();
    window.onhashchange = () => void this.followLink();
  }

  /** False if the address holds no link, or a broken one. */
  async followLink(): Promise<boolean> {
    try {
      const link = readLink(location.hash);
      if (!link) return false;
      const refusal = await this.lab.attempt({ op: "load", text: link.sceneText, source: "The link's scene" });
      if (refusal) throw new Error(refusal.text);
      this.viewer.restore(link.view);
      const speed = [...this.speed.options].find(({ value }) => value === link.view.get("speed"));
      this.lab.speedFactor = Number((this.speed.value = speed?.value ?? "1"));
      this.lab.act({ op: "ghost", on: link.view.has("ghost") });
      return true;
    } catch (error) {
      notify((error as Error).message);
      return false;
    }
  }

  private describeView(): void {
    const view = new URLSearchParams({ speed: this.speed.value });
    if (input("ghost").checked) view.set("ghost", "on");
    this.viewer.save(view);
    this.lab.act({ op: "linkParts", start: location.href.split("#")[0] ?? "", end: `&${view.toString()}` });
  }

  private async copyLink(): Promise<void> {
    this.describeView();
    const url = await this.lab.ask("url");
    history.replaceState(null, "", url);
    try {
      await navigator.clipboard.writeText(url);
      notify("A link to this scene and its settings is on the clipboard, and in the address bar.");
    } catch {
      notify("The address bar now holds a link to this scene and its settings.");
    }
  }
}
