import { Toolbox } from "./classroom/toolbox";
import { part } from "./dom";
import type { Lab } from "./lab";
import type { Session } from "./state/session";
import type { Remembered } from "./state/memory";
import type { Viewer } from "./views/viewer";

/** What a feature of the page is given: the engine, the state, places for its elements, and ways to keep its own. */
export class Page {
  readonly tools = new Toolbox();
  readonly slots = {
    /** For cards that come before all controls, such as a question. */
    lead: part("lead"),
    /** For small figures that are watched together with the picture. */
    beside: part("beside"),
    /** For wide cards under the picture. */
    cards: part("cards"),
  };

  private readonly viewListeners: (() => void)[] = [];

  constructor(
    readonly lab: Lab,
    readonly session: Session,
    readonly viewer: Viewer,
  ) {}

  get isClassView(): boolean {
    return document.documentElement.dataset.view === "class";
  }

  setClassView(isOn: boolean): void {
    if (isOn === this.isClassView) return;
    document.documentElement.dataset.view = isOn ? "class" : "lab";
    for (const listener of this.viewListeners) listener();
    this.viewer.draw();
    this.session.noteView();
  }

  /** Hears of each change between the class view and the full lab. */
  onViewChange(listener: () => void): void {
    this.viewListeners.push(listener);
  }

  /** Keeps something small in links and over a reload. Call what it returns whenever the user changes that. */
  remember(remembered: Remembered): () => void {
    this.session.memory.add(remembered);
    return () => this.session.noteView();
  }

  /**
   * Keeps JSON that is too large for a link over a reload, and in an offline page. Give each new value to what it
   * returns. `restore` is called whenever a scene is opened, with an untrusted value, or undefined if there is none.
   */
  keepData(name: string, restore: (value: unknown) => void): (value: unknown) => void {
    this.session.memory.add({ save: () => undefined, restore: (_, data) => restore(data[name]) });
    return (value) => this.session.setView({ data: { ...this.session.snapshot.view.data, [name]: value } });
  }
}
