import { element, input, part } from "../dom";
import type { Page } from "../page";
import { say } from "../words";
import "./classroom.css";
import "./phone.css";

/** A scene opens in the view that its link names. Without one, the class view lasts from scene to scene. */
function rememberView(page: Page): void {
  const isAskedFor = (): boolean => !!page.lab.state?.setting.isForClass;
  page.remember({
    save: (view) => {
      if (page.isClassView !== isAskedFor()) view.set("view", page.isClassView ? "class" : "lab");
    },
    restore: (view) => {
      const isFresh = view.toString() === "";
      page.setClassView(
        view.has("view") ? view.get("view") === "class" : isAskedFor() || (isFresh && page.isClassView),
      );
    },
  });
}

/** The class view folds away the switches, which the full lab has among its settings. The colours' key stays out. */
function foldSwitches(page: Page): void {
  const tool = page.tools.add("show", say("Show"));
  const switches = part("shown");
  const reason = say("Forces, values, energy bars and tables appear once the questions are answered.");
  tool.panel.append(element("p", { id: "why-veiled", class: "quiet" }, reason));
  const place = (): void => {
    (page.isClassView ? tool.panel : part("settings")).append(switches);
    part(page.isClassView ? "show-sim-label" : "colouring").after(part("legend"));
    tool.setOffered(page.isClassView);
  };
  page.onViewChange(place);
  place();
}

/** A class predicts and then watches: a scene waits at its start, and the sliders of a class's scene set that start up. */
function waitAtTheStart(page: Page): void {
  const { lab, session } = page;
  const rewind = (): void => {
    const frame = lab.state?.frame;
    if (frame && (frame.playing || frame.summary.time > 0)) lab.press("pause; reset");
  };
  session.listen((departure) => {
    if (departure?.isNew && page.isClassView && lab.state?.frame.playing) rewind();
  });
}

/** The view for a projector or a student's phone: the picture, the scene's own controls, and tools that unfold. */
export function setUpClassView(page: Page): void {
  rememberView(page);
  part("switch-view").onclick = () => page.setClassView(!page.isClassView);
  page.onViewChange(() => {
    if (!page.isClassView) return;
    // What has no control in this view must not stay on.
    if (page.session.snapshot.view.ghost) page.session.setView({ ghost: false });
    input("show-sim").checked = true;
    page.viewer.select(page.viewer.tab === "multi" ? "time" : page.viewer.tab);
  });
  page.lab.listen(({ setting }, news) => {
    if (news.setting) document.documentElement.dataset.dimensions = String(setting.dimensions);
  });
  foldSwitches(page);
  waitAtTheStart(page);
}
