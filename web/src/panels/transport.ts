import { byId, element, input, part, setText, throttled } from "../dom";
import { marked, quantity, roundUp, short, unitOf } from "../format";
import type { Lab, State } from "../lab";
import type { Page } from "../page";
import { speeds } from "../state/snapshot";
import { theme } from "../theme";
import { beginDrawing } from "../views/canvas";
import { say } from "../words";

/** Names each stage under its stretch of the timeline. */
function showStages({ frame: { stages, earliest, latest, summary } }: State): void {
  const band = part("stages");
  band.hidden = stages.length === 0;
  while (band.children.length > stages.length) band.lastElementChild?.remove();
  while (band.children.length < stages.length) band.append(element("span"));
  const percent = (time: number): number => (100 * Math.max(time - earliest, 0)) / (latest - earliest || 1);
  const present = stages.filter(({ from }) => from <= summary.time).length - 1;
  stages.forEach(({ name, from, to }, index) => {
    const label = band.children[index];
    if (!(label instanceof HTMLElement)) return;
    setText(label, name);
    label.title = name;
    label.style.left = `${percent(from)}%`;
    label.style.width = `${latest > earliest ? percent(to) - percent(from) : index === present ? 100 : 0}%`;
    label.setAttribute("aria-current", index === present ? "step" : "false");
  });
}

function setUpTimeline(lab: Lab): void {
  const scrub = input("scrub");
  scrub.oninput = () => {
    if (!lab.state) return;
    const { earliest, latest } = lab.state.frame;
    const time = scrub.valueAsNumber === 1000 ? latest : earliest + (scrub.valueAsNumber / 1000) * (latest - earliest);
    lab.steer("scrub", { op: "interrupt", line: `pause; goto ${time}` });
  };
  const drawTicks = throttled(150, () => {
    void lab.ask("ticks").then((ticks) => {
      const surface = beginDrawing(byId("ticks", HTMLCanvasElement));
      if (!surface) return;
      surface.pen.fillStyle = theme.quiet;
      for (const tick of ticks)
        surface.pen.fillRect(Math.round((tick / 1000) * (surface.width - 2)), 0, 2, surface.height);
    });
  });
  lab.listen(({ frame }) => {
    const { earliest, latest, summary } = frame;
    const share = latest > earliest ? (summary.time - earliest) / (latest - earliest) : 0;
    if (!lab.isSteering("scrub") && frame.goal === null) scrub.valueAsNumber = 1000 * share;
    if (!frame.playing) scrub.ariaValueText = say("time {time}", { time: quantity(summary.time, "time", 4) });
    drawTicks();
  });
  lab.listen(showStages);
}

/** The engine's warnings are in its own terms, so the class view only says that there are some. */
function warningsOf({ frame: { summary } }: State, isClassView: boolean): string[] {
  if (!isClassView) return summary.warnings.map((warning) => say("Warning: {warning}", { warning }));
  const isSound = summary.warnings.length === 0 && summary.balanced;
  return isSound ? [] : [say("The numbers of this run may not be true to life. The full lab says why.")];
}

/** Says when the scene is too heavy for the speed asked for, and passes on the engine's warnings. */
function setUpStatus(page: Page): void {
  const { lab, session } = page;
  let pace = 1;
  const show = throttled(400, () => {
    if (!lab.state) return;
    const lines = warningsOf(lab.state, page.isClassView);
    if (session.isReplaying) {
      const time = quantity(session.snapshot.clock.latest, "time", 4);
      lines.unshift(say("Running again to time {time}, where it was. Pause stops it here.", { time }));
    } else if (lab.state.frame.playing && pace < 0.85) {
      const share = short(100 * pace, 1);
      lines.unshift(
        say("This scene is too heavy for real time, so it has slowed down to {share}% of the speed asked for.", {
          share,
        }),
      );
    }
    setText(part("status"), lines.join("\n"));
  });
  lab.listen(({ frame }, news) => {
    pace = news.start ? 1 : pace + (frame.pace - pace) / 10;
    show();
  });
  page.onViewChange(show);
}

/** With as many decimals as change at a pace that can be read. */
function clockText({ frame: { summary } }: State, speed: number, isClassView: boolean): string {
  const decimals = Math.ceil((isClassView ? 2 : 2.5) - Math.log10(speed));
  const digits =
    decimals > 9 || decimals < -6 ? summary.time.toExponential(4) : summary.time.toFixed(Math.max(decimals, 0));
  return `${marked(digits)} ${unitOf("time")}`.trim();
}

export function setUpTransport(page: Page): void {
  const { lab, session } = page;
  const isMoving = (): boolean => !!lab.state && (lab.state.frame.playing || lab.state.frame.busy);
  part("play").onclick = () => lab.press(isMoving() ? "pause" : "resume");
  part("restart").onclick = () => lab.press(page.isClassView ? "pause; reset" : "reset");
  part("moment").onclick = () => lab.press(`pause; run ${roundUp(lab.speed / 20)}`);
  for (const command of ["step", "next", "back"]) part(command).onclick = () => lab.press(command);
  const speed = byId("speed", HTMLSelectElement);
  speed.append(...speeds.map((factor) => new Option(factor < 1 ? `1/${1 / factor}` : `${factor}`, `${factor}`)));
  speed.onchange = () => session.setView({ speed: Number(speed.value) });
  session.listen(() => (speed.value = String(session.snapshot.view.speed)));
  const showClock = (): void => {
    if (!lab.state) return;
    const [icon, word] = isMoving() ? ["pause", say("Pause")] : ["play", say("Play")];
    if (part("play").dataset.icon !== icon) part("play").dataset.icon = icon;
    setText(part("play"), word);
    setText(part("clock"), clockText(lab.state, lab.speed, page.isClassView));
  };
  lab.listen(showClock);
  page.onViewChange(showClock);
  setUpTimeline(lab);
  setUpStatus(page);
}
