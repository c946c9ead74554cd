import { byId, input, part, setText, throttled } from "../dom";
import { short } from "../format";
import type { Lab, State } from "../lab";
import type { Session } from "../state/session";
import { speeds } from "../state/snapshot";
import { theme } from "../theme";
import { beginDrawing } from "../views/canvas";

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
    if (!frame.playing) scrub.ariaValueText = `time ${summary.time.toPrecision(4)}`;
    drawTicks();
  });
}

/** Says when the scene is too heavy for the speed asked for, and passes on the engine's warnings. */
function setUpStatus(lab: Lab, session: Session): void {
  let pace = 1;
  const show = throttled(400, () => {
    if (!lab.state) return;
    const { playing, summary } = lab.state.frame;
    const lines = summary.warnings.map((warning) => `Warning: ${warning}`);
    if (session.isReplaying) {
      lines.unshift(
        `Running again to time ${short(session.snapshot.clock.latest)}, where it was. Pause stops it here.`,
      );
    } else if (playing && pace < 0.85) {
      lines.unshift(
        `This scene is too heavy for real time, so it has slowed down to ${Number((100 * pace).toPrecision(1))}% of the speed asked for.`,
      );
    }
    setText(part("status"), lines.join("\n"));
  });
  lab.listen(({ frame }, news) => {
    pace = news.start ? 1 : pace + (frame.pace - pace) / 10;
    show();
  });
}

function clockText({ frame }: State, speed: number): string {
  const decimals = Math.ceil(2.5 - Math.log10(speed));
  return decimals > 9 || decimals < -6
    ? frame.summary.time.toExponential(4)
    : frame.summary.time.toFixed(Math.max(decimals, 0));
}

export function setUpTransport(lab: Lab, session: Session): void {
  const isMoving = (): boolean => !!lab.state && (lab.state.frame.playing || lab.state.frame.busy);
  part("play").onclick = () => lab.press(isMoving() ? "pause" : "resume");
  part("restart").onclick = () => lab.press("reset");
  for (const command of ["step", "next", "back"]) part(command).onclick = () => lab.press(command);
  const speed = byId("speed", HTMLSelectElement);
  speed.append(...speeds.map((factor) => new Option(factor < 1 ? `1/${1 / factor}` : `${factor}`, `${factor}`)));
  speed.onchange = () => session.setView({ speed: Number(speed.value) });
  session.listen(() => (speed.value = String(session.snapshot.view.speed)));
  lab.listen((state) => {
    setText(part("play"), isMoving() ? "Pause" : "Play");
    setText(part("clock"), clockText(state, lab.speed));
  });
  setUpTimeline(lab);
  setUpStatus(lab, session);
}
