import { part } from "../dom";
import type { Page } from "../page";
import { say } from "../words";
import "./building.css";
import { Easel } from "./easel";
import { Inspector } from "./inspector/inspector";
import { palette } from "./palette";
import { Workbench } from "./workbench";

/** Every change starts the scene again, which must be quick enough to follow a pointer. */
const mostBodies = 500;

export function setUpBuilding({ lab, session, viewer, tools }: Page): void {
  const { stage } = viewer;
  const bench = new Workbench(lab);
  const easel = new Easel(lab, stage, bench);
  const tool = tools.add("build", say("Build"), (isOpen) => {
    bench.setOpen(isOpen);
    easel.take(null);
    if (!isOpen) return;
    easel.rewind();
    if (!part("sim").hidden) return;
    viewer.select("sim");
    viewer.onChange();
  });
  tool.panel.append(...palette(easel, bench), new Inspector(lab, bench).element);
  stage.addLayer(easel);
  bench.listen(() => stage.draw());

  lab.listen(({ setting, bodies, frame }, { start, action }) => {
    if (frame.playing && easel.tool) easel.take(null);
    if (start && action.op !== "build") tool.setOffered(setting.dimensions < 3 && bodies.count <= mostBodies);
  });
  // Another scene is opened to be looked at, unless there is nothing in it yet.
  session.listen((departure) => {
    if (departure && lab.state) tool.setOpen(lab.state.bodies.count === 0 && lab.state.setting.dimensions < 3);
  });
}
