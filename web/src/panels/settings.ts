import { byId, input, part, setText, throttled } from "../dom";
import { counted, short } from "../format";
import type { Lab } from "../lab";
import type { Session } from "../state/session";
import { BodyCount } from "./count";
import { scaleFor, Slider } from "./slider";

function setUpSliders(lab: Lab): void {
  let sliders: (Slider | BodyCount)[] = [];
  lab.listen((state, news) => {
    const { controls } = state.frame;
    if (news.scene || sliders.map(({ path }) => path).join() !== controls.map(({ path }) => path).join()) {
      const focused = sliders.find(({ element }) => element.contains(document.activeElement))?.path;
      sliders = controls.map(({ path, value }) =>
        path === "bodies" ? new BodyCount(lab) : new Slider(lab, path, scaleFor(path, value, state)),
      );
      part("sliders").replaceChildren(...sliders.map(({ element }) => element));
      sliders.find(({ path }) => path === focused)?.focus();
    }
    controls.forEach(({ value }, index) => sliders[index]?.show(value));
  });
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
      setText(part("rate"), `${rate(achieved)} achieved, ${rate(lab.speed / frame.summary.safe_step)} needed`);
      last = now;
    }),
  );
}

function setUpSoftSliders(lab: Lab): void {
  const stiffness = new Slider(lab, "contact.stiffness", scaleFor("contact.stiffness", 1, null), "contact stiffness");
  const step = new Slider(lab, "run.step", { low: 1, high: 2 }, "time step");
  part("soft-sliders").append(stiffness.element, step.element);
  part("safe-step").onclick = () => lab.act({ op: "set", path: "run.step", value: "auto" });
  let isRanged = false;
  lab.listen(({ frame: { summary } }, news) => {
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

export function setUpSettings(lab: Lab, session: Session): void {
  input("ghost").onchange = () => session.setView({ ghost: input("ghost").checked });
  session.listen(() => (input("ghost").checked = session.snapshot.view.ghost));
  setUpContacts(lab);
  setUpSliders(lab);
  setUpSoftSliders(lab);
  setUpModelRate(lab);
}
