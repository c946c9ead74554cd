import { part } from "../dom";
import type { Lab } from "../lab";
import { forOthers, type Opening, type Snapshot } from "../state/snapshot";

/** The page as it came, before any script has changed it. So this module must be the first to be imported. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;

/** The scene that the page was made with, or else the first built-in one. `carom lab` gives a text alone. */
export async function givenScene(lab: Lab): Promise<Opening> {
  const given = JSON.parse(part("given-scene").textContent ?? "null") as Opening | string | null;
  if (given !== null && typeof given === "object") return given;
  return { text: (given ?? (await lab.ask("gallery", { given: "" }))[0]?.text ?? "").replace(/\r\n?/g, "\n") };
}

/** The whole lab as one file, which opens with this scene and this view. */
export function offlinePage({ work, view }: Snapshot): Blob {
  const page = pristine.cloneNode(true) as HTMLElement;
  const given: Opening = { text: work.run.text, view: forOthers(view) };
  // A "<" could end the script's element, and a user's text must stay text.
  page.querySelector("#given-scene")?.replaceChildren(JSON.stringify(given).replaceAll("<", "\\u003C"));
  return new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" });
}
