import { emptyScenes } from "../building/empty";
import { button, byId, element, part } from "../dom";
import { notify } from "../notice";
import type { Page } from "../page";
import { titleOf } from "../panels/header";
import type { Queries } from "../protocol";
import type { Shelf } from "../state/shelf";
import type { Opening } from "../state/snapshot";
import { say, translated } from "../words";
import { language } from "../words/language";
import "./gallery.css";
import { Thumbnails } from "./thumbnails";

type Entry = Queries["gallery"][number];

/** The school scenes come first, the simplest leading. The rest keep their order. */
const rankOf = ({ isForClass, dimensions }: Entry): number => (isForClass ? dimensions : 4);

/** The scenes to choose from, by topic, after the page's own and those that the user has changed. */
export class Gallery {
  private readonly dialog = byId("gallery", HTMLDialogElement);
  private readonly thumbnails = new Thumbnails();

  constructor(
    private readonly page: Page,
    private readonly shelf: Shelf,
    private readonly given: Opening,
  ) {
    part("close-gallery").onclick = () => this.dialog.close();
    part("show-gallery").onclick = () => void this.open();
    this.dialog.onclose = () => this.thumbnails.stop();
  }

  private async open(): Promise<void> {
    const sections = this.sections(await this.page.lab.ask("gallery", { given: this.given.text }))
      .filter(([, cards]) => cards.length > 0)
      .map(([heading, cards]) => ({
        heading,
        section: element("section", {}, element("h3", {}, heading), element("div", { class: "scenes" }, ...cards)),
      }));
    const leadTo = (section: HTMLElement): void => {
      section.scrollIntoView();
      section.querySelector("button")?.focus({ preventScroll: true });
    };
    part("topics").replaceChildren(...sections.map(({ heading, section }) => button(heading, () => leadTo(section))));
    part("gallery-cards").replaceChildren(...sections.map(({ section }) => section));
    this.showShelf();
    this.dialog.showModal();
  }

  private sections(scenes: Entry[]): [heading: string, cards: HTMLElement[]][] {
    const cardOf = ({ name, text, title, about, dimensions }: Entry): HTMLElement => {
      const card = this.card(text === undefined ? this.given : { text }, title, translated(about));
      if (!name) return card;
      card.dataset.name = name;
      card.append(element("span", { class: "quiet lab-only" }, `${dimensions}D · ${name}`));
      return card;
    };
    const onTopic = (wanted: string): HTMLElement[] =>
      scenes
        .filter(({ name, topic }) => name && topic === wanted)
        .sort((a, b) => rankOf(a) - rankOf(b))
        .map(cardOf);
    return [
      [say("This page's own"), scenes.filter(({ name }) => !name).map(cardOf)],
      [say("Momentum"), onTopic("momentum")],
      [say("Forces and energy"), onTopic("energy")],
      [say("Lessons with questions"), onTopic("lessons")],
      [say("Build your own"), emptyScenes.map(({ title, about, text }) => this.card({ text }, title, about))],
      [say("Springs, swings and orbits"), onTopic("oscillations")],
      [say("Tumbling shapes"), onTopic("shapes")],
      [say("Gases"), onTopic("gases")],
      [say("Grains"), onTopic("grains")],
    ];
  }

  private card(scene: Opening, title: string, about: string): HTMLElement {
    const choose = (): void => {
      this.dialog.close();
      const { session } = this.page;
      void session
        .open(scene, "scene", session.dataLeftWith(scene.text))
        .then((refusal) => refusal && notify(refusal.text));
    };
    const card = button("", choose, { class: "scene" });
    card.append(this.thumbnails.of(scene.text), element("b", {}, titleOf(title)), element("span", {}, about));
    return card;
  }

  private showShelf(): void {
    const { shelf } = this;
    const cards = shelf.scenes.map((scene) => {
      const { key, title, changed, draft } = scene;
      const isOpen = key === shelf.keyOf(this.page.session.snapshot);
      const when = new Date(changed).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
      const card = this.card(scene, title, draft ? say("With text that has not been run.") : "");
      card.append(element("span", {}, isOpen ? say("open now") : when));
      const forget = (): void => {
        shelf.remove(key);
        this.showShelf();
        part("close-gallery").focus();
      };
      const attributes = { "aria-label": say("Forget {title}", { title: titleOf(title) }), title: say("Forget it") };
      return element("div", {}, card, isOpen ? "" : button("×", forget, { ...attributes, class: "forget" }));
    });
    part("shelf").hidden = cards.length === 0;
    part("shelf-cards").replaceChildren(...cards);
  }
}
