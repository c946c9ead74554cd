import { add, isFixed, zero } from "../bodies";
import { byId, element, part } from "../dom";
import type { Lab, State } from "../lab";
import type { Vec } from "../protocol";
import { isShortcut } from "../views/gestures";
import type { Viewer } from "../views/viewer";
import { called, say } from "../words";

/** Keys go by their places, so that they lie the same on any keyboard. */
const jets: { code: string; name: string; sign: string; ways: Vec }[] = [
  { code: "KeyQ", name: say("Turn left"), sign: "↺", ways: [0, 0, 1] },
  { code: "KeyA", name: say("Thrust left"), sign: "←", ways: [-1, 0, 0] },
  { code: "KeyW", name: say("Thrust forward"), sign: "↑", ways: [0, 1, 0] },
  { code: "KeyS", name: say("Thrust back"), sign: "↓", ways: [0, -1, 0] },
  { code: "KeyD", name: say("Thrust right"), sign: "→", ways: [1, 0, 0] },
  { code: "KeyE", name: say("Turn right"), sign: "↻", ways: [0, 0, -1] },
];

type Jet = (typeof jets)[number];

/** Only a body with a table of its own can take a thrust. In a scene for a class, a stray key must not spoil the run. */
function flyable({ setting }: State): number[] {
  const named = setting.names.slice(0, setting.hasAngles && !setting.isForClass ? setting.listed : 0);
  return [...named.keys()].filter((body) => !isFixed(setting, body));
}

const takesLetters = (target: EventTarget | null): boolean =>
  target instanceof Element &&
  target.matches("textarea, dialog *, select:not(#flown), input:not([type=range], [type=checkbox], [type=radio])");

/** The buttons and keys that fire one body's thrusters for as long as they are held. */
export class Thrusters {
  private readonly chooser = byId("flown", HTMLSelectElement);
  private readonly buttons = new Map(jets.map((jet) => [jet, this.buttonFor(jet)]));
  /** What each key or finger holds down. */
  private readonly held = new Map<string | number, Jet>();
  private offered = "";

  constructor(
    private readonly lab: Lab,
    private readonly viewer: Viewer,
  ) {
    part("jets").append(...this.buttons.values());
    addEventListener("keydown", (event) => {
      const jet = jets.find(({ code }) => code === event.code);
      // While ⌘ is down, a Mac does not tell of other keys going up.
      if (isShortcut(event)) this.letGoOfAll();
      else if (jet && this.body !== null && !takesLetters(event.target)) this.press(event, jet);
    });
    addEventListener("keyup", ({ code }) => this.letGo(code));
    for (const ending of ["pointerup", "pointercancel"] as const)
      addEventListener(ending, ({ pointerId }) => this.letGo(pointerId));
    for (const ending of ["blur", "contextmenu", "pagehide"]) addEventListener(ending, () => this.letGoOfAll());
    document.addEventListener("visibilitychange", () => this.letGoOfAll());
    this.chooser.onchange = () => {
      this.letGoOfAll();
      viewer.markFlown(this.body);
    };
    lab.listen((state, news) => {
      if (news.start) this.letGoOfAll();
      if (news.setting) this.offer(state, news.scene);
    });
  }

  private get body(): number | null {
    return this.chooser.value === "" ? null : Number(this.chooser.value);
  }

  private offer(state: State, isNewScene: boolean): void {
    const options = flyable(state).map((body) => [called(state.setting.names[body] ?? ""), String(body)] as const);
    if (this.offered === (this.offered = JSON.stringify(options))) return;
    const chosen = isNewScene ? null : this.chooser.selectedOptions[0]?.text;
    this.chooser.replaceChildren(...options.map(([name, body]) => new Option(name, body, false, name === chosen)));
    part("thrusters").hidden = options.length === 0;
    this.viewer.markFlown(this.body);
  }

  private buttonFor(jet: Jet): HTMLElement {
    const key = jet.code.slice(-1);
    const label = `${jet.name} (${key})`;
    const attributes = { "aria-label": label, title: label, "aria-pressed": "false", "data-sign": jet.sign };
    const made = element("button", attributes, element("kbd", {}, key));
    made.onpointerdown = ({ pointerId, button }) => {
      if (button !== 0) return;
      made.setPointerCapture(pointerId);
      this.hold(pointerId, jet);
    };
    made.onkeydown = (event) => {
      if (event.key === " " || event.key === "Enter") this.press(event, jet);
    };
    // A long touch is a long burn, and opens no menu.
    made.oncontextmenu = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    return made;
  }

  private press(event: KeyboardEvent, jet: Jet): void {
    event.preventDefault();
    if (!event.repeat) this.hold(event.code, jet);
  }

  private hold(holder: string | number, jet: Jet): void {
    this.held.set(holder, jet);
    this.tell();
  }

  private letGo(holder: string | number): void {
    if (this.held.delete(holder)) this.tell();
  }

  private letGoOfAll(): void {
    if (this.held.size === 0) return;
    this.held.clear();
    this.tell();
  }

  private tell(): void {
    const firing = new Set(this.held.values());
    for (const [jet, button] of this.buttons) button.ariaPressed = String(firing.has(jet));
    const { body } = this;
    const ways = [...firing].map((jet) => jet.ways).reduce(add, zero);
    this.lab.act(firing.size > 0 && body !== null ? { op: "fire", body, ways } : { op: "coast" });
  }
}
