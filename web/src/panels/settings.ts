import { byId, input, part, setText, throttled } from "../dom";
import { counted, short } from "../format";
import type { Lab } from "../lab";
import { scaleFor, Slider } from "./slider";

function setUpSliders(lab: Lab): void {
  let sliders: Slider[] = [];
  lab.listen(({ setting: { controls } }, news) => {
    if (!news.setting && !news.refusal) return;
    if (news.scene || sliders.map(({ path }) => path).join() !== controls.map(({ path }) => path).join()) {
      sliders = controls.map(({ path, value }) => new Slider(lab, path, scaleFor(path, value, lab.state)));
      part("sliders").replaceChildren(...sliders.map(({ element }) => element));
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
  lab.listen(({ frame: { summary } }, news) => {
    if (!news.setting || !summary.stiffness || !summary.step || !summary.safe_step) return;
    if (news.scene) stiffness.scale = scaleFor("contact.stiffness", summary.stiffness, null);
    stiffness.show(summary.stiffness);
    // It reaches well past the longest step that can work, to show what goes wrong.
    step.scale = {
      low: Math.min(summary.safe_step / 10, summary.step),
      high: Math.max(100 * summary.safe_step, summary.step),
      logarithmic: true,
    };
    step.show(summary.step);
  });
}

export function setUpSettings(lab: Lab): void {
  for (const model of ["hard", "soft"])
    input(model).onchange = () => lab.act({ op: "set", path: "run.contacts", value: model });
  input("ghost").addEventListener("change", () => lab.act({ op: "ghost", on: input("ghost").checked }));
  const locate = byId("locate", HTMLSelectElement);
  locate.onchange = () => lab.act({ op: "set", path: "run.locate", value: locate.value });

  // Frames that were on their way must not undo a click, so the controls follow only changes and refusals.
  let wantedGhost = false;
  const show = (): void => {
    if (!lab.state) return;
    const { frame, setting } = lab.state;
    input(frame.summary.contacts).checked = true;
    locate.value = setting.bisects ? "bisect" : "predict";
    part("locate-label").hidden = frame.summary.contacts === "soft";
    part("soft-settings").hidden = frame.summary.contacts === "hard";
  };
  lab.listen(({ frame }, news) => {
    if (news.setting || news.refusal) show();
    if (news.refusal || frame.wantsGhost !== wantedGhost) input("ghost").checked = wantedGhost = frame.wantsGhost;
  });
  setUpSliders(lab);
  setUpSoftSliders(lab);
  setUpModelRate(lab);
}
