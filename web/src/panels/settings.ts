import { byId, input, part, setText, throttled } from "../dom";
import { counted, short } from "../format";
import type { Lab, State } from "../lab";
import type { Page } from "../page";
import type { Frame } from "../protocol";
import { say } from "../words";
import { BodyCount } from "./count";
import { classDial, plainDial } from "./dial";
import { Slider } from "./slider";
import { classScaleFor, scaleFor } from "./stops";

function setUpSliders(page: Page): void {
  const { lab } = page;
  let sliders: (Slider | BodyCount)[] = [];
  let madeFor = "";
  const make = ({ path, value, start }: Frame["controls"][number], state: State): Slider | BodyCount => {
    if (path === "bodies") return new BodyCount(lab);
    if (!page.isClassView) return new Slider(lab, plainDial(path), scaleFor(path, value, state));
    const dial = classDial(path, start);
    dial.isOfStart ||= state.setting.isForClass; // each of its runs is a whole experiment
    return new Slider(lab, dial, classScaleFor(path, start, state), start);
  };
  const show = (isNewScene: boolean): void => {
    const { state } = lab;
    if (!state) return;
    const { controls } = state.frame;
    const { units, pairs, isForClass } = state.setting;
    const wanted = JSON.stringify([page.isClassView, isForClass, units, pairs, controls.map(({ path }) => path)]);
    if (madeFor !== (madeFor = wanted) || isNewScene) {
      const focused = sliders.find(({ element }) => element.contains(document.activeElement))?.path;
      sliders = controls.map((control) => make(control, state));
      part("sliders").replaceChildren(...sliders.map(({ element }) => element));
      sliders.find(({ path }) => path === focused)?.focus();
    }
    controls.forEach(({ value, start }, index) => {
      const slider = sliders[index];
      slider?.show(slider instanceof Slider && slider.dial.isOfStart ? start : value);
    });
  };
  lab.listen((_, news) => show(news.scene));
  page.onViewChange(() => show(false));
}

/** Steps a second: those computed, and those that a safe step would take at this speed. */
function setUpModelRate(lab: Lab): void {
  let last = { steps: 0, at: 0 };
  const rate = (perSecond: number): string =>
    perSecond < 1e7 ? counted(Number(perSecond.toPrecision(3))) : short(perSecond, 3);
  lab.listen(
    throttled(500, () => {
      const frame = lab.state?.frame;
      if (!frame?.summary.safe_step) return;
      const now = { steps: frame.summary.steps, at: performance.now() };
      const achieved = frame.playing ? (1000 * Math.max(now.steps - last.steps, 0)) / (now.at - last.at) : 0;
      const needed = rate(lab.speed / frame.summary.safe_step);
      setText(part("rate"), say("{achieved} achieved, {needed} needed", { achieved: rate(achieved), needed }));
      last = now;
    }),
  );
}

function setUpSoftSliders(lab: Lab): void {
  part("safe-step").onclick = () => lab.act({ op: "set", path: "run.step", value: "auto" });
  let stiffness: Slider, step: Slider;
  let [madeFor, isRanged] = ["", false];
  lab.listen(({ frame: { summary }, setting }, news) => {
    if (madeFor !== (madeFor = JSON.stringify(setting.units))) {
      stiffness = new Slider(lab, plainDial("contact.stiffness"), scaleFor("contact.stiffness", 1, null));
      step = new Slider(lab, plainDial("run.step"), { low: 1, high: 2 });
      part("soft-sliders").replaceChildren(stiffness.element, step.element);
      isRanged = false;
    }
    if (news.scene) isRanged = false;
    stiffness.element.hidden = part("squash").hidden = !summary.stiffness; // Hertz's law has none
    if (summary.stiffness) {
      if (!isRanged) stiffness.setScale(scaleFor(stiffness.path, summary.stiffness, null));
      isRanged = true;
      stiffness.show(summary.stiffness);
    }
    if (summary.step && summary.safe_step) {
      // It reaches well past the longest step that can work, to show what goes wrong.
      step.setScale({ low: summary.safe_step / 10, high: 100 * summary.safe_step, logarithmic: true });
      step.show(summary.step);
    }
  });
}

function setUpContacts(lab: Lab): void {
  const set = (path: string, value: string): void => lab.steer(path, { op: "set", path, value });
  for (const model of ["hard", "soft"]) input(model).onchange = () => set("run.contacts", model);
  const locate = byId("locate", HTMLSelectElement);
  locate.onchange = () => set("run.locate", locate.value);
  lab.listen(({ frame: { summary }, setting }) => {
    const method = setting.bisects ? "bisect" : "predict";
    if (!lab.isSteering("run.contacts")) input(summary.contacts).checked = true;
    if (!lab.isSteering("run.locate") && locate.value !== method) locate.value = method;
    part("locate-label").toggleAttribute("hidden", summary.contacts === "soft");
    part("soft-settings").toggleAttribute("hidden", summary.contacts === "hard");
  });
}

export function setUpSettings(page: Page): void {
  const { lab, session } = page;
  input("ghost").onchange = () => session.setView({ ghost: input("ghost").checked });
  session.listen(() => (input("ghost").checked = session.snapshot.view.ghost));
  setUpContacts(lab);
  setUpSliders(page);
  setUpSoftSliders(lab);
  setUpModelRate(lab);
}
