import type { Page } from "../page";
import { say } from "../words";
import "./building.css";
import { Easel } from "./easel";
import { Inspector } from "./inspector/inspector";
import { palette } from "./palette";
import { Workbench } from "./workbench";

/** Every change starts the scene again, which must be quick enough to follow a pointer. */
const mostBodies = 500;

export function setUpBuilding({ lab, viewer, tools }: Page): void {
  const { stage } = viewer;
  const bench = new Workbench(lab);
  const easel = new Easel(lab, stage, bench);
  const tool = tools.add("build", say("Build"), (isOpen) => {
    bench.setOpen(isOpen);
    easel.take(null);
    if (isOpen) easel.rewind();
  });
  tool.panel.append(...palette(easel, bench), new Inspector(lab, bench).element);
  stage.addLayer(easel);
  bench.listen(() => stage.draw());

  lab.listen(({ setting, bodies, frame }, { scene, action }) => {
    if (frame.playing && easel.tool) easel.take(null);
    if (action.op === "build" || !(scene || frame.run?.isFresh)) return;
    const isOffered = setting.dimensions < 3 && bodies.count <= mostBodies;
    tool.setOffered(isOffered);
    const isEmpty = bodies.count === 0;
    if (isOffered && (isEmpty || frame.run?.isFresh)) tool.setOpen(isEmpty);
  });
}
