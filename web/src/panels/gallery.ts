import { button, byId, element, part } from "../dom";
import type { Lab } from "../lab";
import { notify } from "../notice";
import type { Session } from "../state/session";
import type { Shelf } from "../state/shelf";
import type { Opening } from "../state/snapshot";

/** The scenes to choose from: those that the user has changed, the page's own, and the built-in ones. */
export function setUpGallery(lab: Lab, session: Session, shelf: Shelf, given: string): void {
  const gallery = byId("gallery", HTMLDialogElement);
  const card = (scene: Opening, title: string, about: string, footnote: string): HTMLElement => {
    const made = button("", () => {
      gallery.close();
      void session.open(scene, "scene").then((refusal) => refusal && notify(refusal.text));
    });
    made.append(
      element("b", {}, title || "Untitled scene"),
      element("span", {}, about),
      element("span", { class: "quiet" }, footnote),
    );
    return made;
  };

  const showShelf = (): void => {
    const cards = shelf.scenes.map((scene) => {
      const { key, title, changed, draft } = scene;
      const isOpen = key === shelf.keyOf(session.snapshot);
      const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const forget = (): void => {
        shelf.remove(key);
        showShelf();
        part("close-gallery").focus();
      };
      return element(
        "div",
        {},
        card(scene, title, draft ? "With text that has not been run." : "", isOpen ? "open now" : when),
        isOpen ? "" : button("×", forget, { "aria-label": `Forget ${title}`, title: "Forget it", class: "forget" }),
      );
    });
    part("shelf").hidden = cards.length === 0;
    part("shelf-cards").replaceChildren(...cards);
  };

  part("close-gallery").onclick = () => gallery.close();
  part("show-gallery").onclick = async () => {
    const cards = (await lab.ask("gallery", { given })).map(({ name, title, about, text = given, dimensions }) =>
      card({ text }, title, about, `${dimensions}D · ${name ?? "this page's own"}`),
    );
    part("gallery-cards").replaceChildren(...cards);
    showShelf();
    gallery.showModal();
  };
}
