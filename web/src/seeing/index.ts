import type { Page } from "../page";
import { say } from "../words";
import { ForceArrows } from "./arrows";
import { BeforeAndAfter } from "./beforeafter";
import { FreeBodyDiagram } from "./diagram";
import { EnergyBars } from "./energy";
import { Measure } from "./measure";
import "./seeing.css";
import { setUpValues } from "./values";

/** The arrows in the picture and the free-body diagram, which share the engine's forces and the chosen body. */
function setUpForces(page: Page): HTMLInputElement[] {
  const { lab, viewer } = page;
  const pick = (body: number): void => {
    if (body === diagram.picked || !(arrowsBox.checked || diagramBox.checked)) return;
    diagram.picked = body;
    noteChange();
    refresh();
    viewer.stage.draw();
  };
  const diagram = new FreeBodyDiagram(pick);
  let isAsked = false;
  const refresh = (): void => {
    if (!lab.state) return;
    const isFlat = lab.state.setting.dimensions < 3;
    const on = isFlat && (arrowsBox.checked || diagramBox.checked);
    if (on !== isAsked) lab.act({ op: "forces", on: (isAsked = on) });
    diagram.figure.hidden = !isFlat || !diagramBox.checked;
    diagram.show(lab.state);
  };
  const arrowsBox = viewer.switches.add("forces", say("forces"), refresh);
  const diagramBox = viewer.switches.add("diagram", say("free-body diagram"), refresh);
  const noteChange = page.remember({
    save: (view) => diagram.picked && view.set("body", String(diagram.picked)),
    restore: (view) => {
      diagram.picked = Number(view.get("body"));
      refresh();
    },
  });
  viewer.stage.addLayer(new ForceArrows(lab, viewer.stage, arrowsBox, (state) => diagram.chosenIn(state)));
  viewer.stage.onPick = pick;
  page.slots.beside.append(diagram.figure);
  lab.listen(refresh);
  return [arrowsBox, diagramBox];
}

function setUpEnergy({ lab, viewer, slots }: Page): void {
  const bars = new EnergyBars();
  const box = viewer.switches.add("energy", say("energy bars"), () => {
    bars.figure.hidden = !box.checked;
    if (lab.state) bars.show(lab.state);
  });
  slots.beside.append(bars.figure);
  lab.listen((state, news) => {
    bars.hear(news);
    bars.show(state);
  });
}

function setUpTable({ lab, viewer, slots }: Page): void {
  const table = new BeforeAndAfter(lab);
  const box = viewer.switches.add("collisions", say("before and after"), () => {
    table.card.hidden = !box.checked;
    table.refreshSoon();
  });
  slots.cards.append(table.card);
}

/** What shows why bodies move as they do, and what measures how. */
export function setUpSeeing(page: Page): void {
  new Measure(page);
  const onlyFlat = [...setUpForces(page), setUpValues(page)];
  setUpEnergy(page);
  setUpTable(page);
  page.lab.listen(({ setting }, news) => {
    for (const box of news.setting ? onlyFlat : [])
      box.closest("label")?.toggleAttribute("hidden", setting.dimensions === 3);
  });
}
