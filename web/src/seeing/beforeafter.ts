import { element, setText, throttled } from "../dom";
import { quantity } from "../format";
import type { Lab, State } from "../lab";
import type { Collision } from "../protocol";
import { called, say } from "../words";
import { isPushed, partiesSinceStart, partiesTo, tablesOf, type Party } from "./accounts";

const collisionsOffered = 40;

const keyOf = ({ time, a, b }: Collision): string => JSON.stringify([time, a, b]);

function titleOf(collision: Collision): string {
  const [time, [first, second]] = [quantity(collision.time, "time"), partiesTo(collision)];
  const a = first?.name ?? called(collision.a);
  return second
    ? say("At {time}: {a} and {b}", { time, a, b: second.name })
    : say("At {time}: {a} and something fixed", { time, a });
}

function remarksOn(parties: Party[], { setting }: State, collision?: Collision): string[] {
  if (parties.length === 0) return [say("Nothing has collided yet.")];
  return [
    collision?.isOpen ? say("They are still touching.") : "",
    isPushed(parties) ? say("A force from outside has changed the momentum.") : "",
    setting.hasSpin ? say("The kinetic energy here is ½mv², without spin.") : "",
  ].filter(Boolean);
}

/** Momentum and kinetic energy before and after a collision, or at the start and now. */
export class BeforeAndAfter {
  private readonly menu = element("select", {
    id: "before-after-which",
    "aria-label": say("Collision"),
    autocomplete: "off",
  });
  private readonly tables = element("div", { class: "accounts" });
  private readonly remarks = element("p", { class: "quiet" });
  readonly card = element(
    "section",
    { id: "before-after", class: "card gives-away", "aria-label": say("Before and after"), hidden: "" },
    element("div", { class: "bar" }, element("h2", {}, say("Before and after")), this.menu, this.remarks),
    this.tables,
  );
  readonly refreshSoon = throttled(120, () => void this.refresh());

  /** The key of the user's choice. Until there is one, the table follows the latest collision of two bodies. */
  private choice: string | null = null;

  constructor(private readonly lab: Lab) {
    this.menu.onchange = () => {
      this.choice = this.menu.value;
      this.refreshSoon();
    };
    addEventListener("resize", () => {
      this.tables.classList.remove("crowded");
      this.refreshSoon();
    });
    lab.listen((_, news) => {
      if (news.scene) this.tables.classList.remove("crowded");
      if (news.start) this.choice = null;
      this.refreshSoon();
    });
  }

  private async refresh(): Promise<void> {
    if (this.card.hidden || !this.lab.state) return;
    const collisions = await this.lab.ask("latestCollisions", { count: collisionsOffered });
    const { state } = this.lab;
    const sinceStart = partiesSinceStart(state);
    const options = collisions.map((collision) => new Option(titleOf(collision), keyOf(collision)));
    if (sinceStart.length > 0) options.push(new Option(say("From the start until now"), "start"));
    const listed = (all: Iterable<HTMLOptionElement>): string => [...all].map((one) => one.value + one.text).join();
    if (listed(options) !== listed(this.menu.options)) this.menu.replaceChildren(...options);
    this.menu.hidden = options.length === 0;

    const usual =
      collisions.find((collision) => partiesTo(collision).length > 1) ?? collisions.find(({ isOpen }) => !isOpen);
    const chosen = collisions.find((collision) => keyOf(collision) === this.choice);
    const collision = this.choice === "start" ? undefined : (chosen ?? usual);
    const key = collision ? keyOf(collision) : "start";
    if (this.menu.value !== key) this.menu.value = key;

    const parties = collision ? partiesTo(collision) : sinceStart;
    const moments: [string, string] = collision ? [say("before"), say("after")] : [say("start"), say("now")];
    const tables = parties.length > 0 ? tablesOf(parties, state.setting.dimensions, moments) : [];
    // Replacing them would end a selection that is about to be copied.
    if (tables.map((table) => table.textContent).join("") !== this.tables.textContent)
      this.tables.replaceChildren(...tables);
    // To count them with :has() would restyle the whole page whenever any text in it changes.
    this.tables.classList.toggle("over-three", tables.length > 3);
    this.tables.classList.toggle("over-four", tables.length > 4);
    // Once they have wrapped they stay so, or the page would jump as the numbers change.
    if (this.tables.scrollWidth > this.tables.clientWidth + 1) this.tables.classList.add("crowded");
    setText(this.remarks, remarksOn(parties, state, collision).join(" "));
  }
}
