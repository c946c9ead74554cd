import { part } from "../dom";
import type { Page } from "../page";
import type { Setting } from "../protocol";
import type { Layer } from "../views/plane/layer";
import type { Layer3d } from "../views/space/layer3d";
import { say } from "../words";
import { Chains } from "./chains";
import "./engineering.css";
import { Probes } from "./probes";
import { WallLoad } from "./wallload";

/** A switch that is offered only for a scene that it `suits`. Returns whether it is offered and on. */
function addSwitch(
  { lab, viewer }: Page,
  [name, label]: [string, string],
  suits: (setting: Setting) => boolean,
  onToggle?: () => void,
): () => boolean {
  const box = viewer.switches.add(name, label, onToggle);
  lab.listen(({ setting }, news) => {
    if (news.setting) box.closest("label")?.toggleAttribute("hidden", !suits(setting));
  });
  return () => box.checked && !!lab.state && suits(lab.state.setting);
}

function addToPictures({ viewer }: Page, layer: Layer & Layer3d): void {
  viewer.stage.addLayer(layer);
  viewer.layers3d.push(layer);
}

function setUpChains(page: Page): void {
  const { lab, viewer } = page;
  let isSent = false;
  const ask = (): void => {
    if (isAsked() === isSent) return;
    chains.scale.forget();
    lab.act({ op: "chains", on: (isSent = !isSent) });
  };
  const isAsked = addSwitch(page, ["chains", say("force chains")], ({ dimensions }) => dimensions > 1, ask);
  const chains = new Chains(isAsked);
  addToPictures(page, chains);
  part("shown").append(chains.key);
  viewer.beforeDrawing((state, news) => {
    if (news.start) chains.scale.forget();
    chains.follow(state);
    ask();
  });
}

function setUpWallLoad(page: Page): void {
  const { lab, viewer } = page;
  let sent = "";
  const ask = (): void => {
    const quantity = isAsked() ? load.quantity : "";
    if (quantity !== sent) lab.act({ op: "wallLoad", quantity: (sent = quantity) });
  };
  const isAsked = addSwitch(page, ["load", say("wall load")], ({ hasFacets }) => hasFacets, ask);
  const load = new WallLoad(isAsked);
  addToPictures(page, load);
  viewer.ramps.push(load);
  part("shown").append(load.key);
  const noteChange = page.remember({
    save: (view) => load.quantity !== "pressure" && view.set("load", load.quantity),
    restore: (view) => {
      load.choose(view.get("load"));
      ask();
    },
  });
  load.chooser.onchange = () => {
    ask();
    noteChange();
  };
  viewer.beforeDrawing((state, news) => {
    // Frames that were already on their way still had the old quantity.
    if (news.start || news.action.op === "wallLoad") load.scale.forget();
    load.follow(state);
    ask();
  });
}

/** What shows how a bulk of grains bears its load, and where it is measured. */
export function setUpEngineering(page: Page): void {
  setUpChains(page);
  addToPictures(page, new Probes(addSwitch(page, ["probes", say("probes")], ({ probes }) => probes.length > 0)));
  setUpWallLoad(page);
}
