import { element, part } from "../dom";
import { useUnits } from "../format";
import type { Lab } from "../lab";
import { notify } from "../notice";
import { choose, language, languages } from "./language";
import { translateMarkup } from "./markup";
import { useScene } from "./paths";
import { say, translated } from "./say";

function setUpLanguageMenu(): void {
  const options = Object.entries(languages).map(([code, name]) => element("option", { value: code, lang: code }, name));
  const menu = element("select", { id: "language", autocomplete: "off" }, ...options);
  menu.value = language;
  menu.onchange = () => {
    if (choose(menu.value)) return location.reload();
    menu.value = language;
    notify(say("This browser cannot keep your choice. Set the language in its own settings."));
  };
  part("language-slot").append(element("label", {}, say("Language"), menu));
}

/** It must come before all else that listens, so that a new scene is never drawn in the old one's units. */
export function setUpWords(lab: Lab): void {
  document.documentElement.lang = language;
  if (language !== "en") translateMarkup(document.body, (text) => translated(text, "page"));
  setUpLanguageMenu();
  lab.listen(({ setting }) => {
    useUnits(setting.units);
    useScene(setting);
  });
}
