import { isFixed } from "../../bodies";
import { quantity, roundUp } from "../../format";
import type { State } from "../../lab";
import type { Vec } from "../../protocol";
import { bodyColour, theme } from "../../theme";
import { say } from "../../words";
import { dot, stroke, type Pen, type Point } from "../canvas";
import { mostAnnotated, shows } from "../framing";
import type { Camera } from "./camera";
import type { Labels } from "./labels";

/** In seconds of play. */
const longestTrail = 8;
/** On a track the past rises off the bodies, as in a space-time diagram, by so many pixels for each second of play. */
const rise = 42;

type Moment = [time: number, position: Vec];

/** From the graphs' rows, which have each collision and outlast a jump in time. Null for a body that has none. */
function pastOf({ history, setting, frame, bodies }: State, body: number): Moment[] | null {
  const [x = -1, y = -1] = ["x", "y"].map((axis) => history.columns.indexOf(`${setting.names[body]}.position.${axis}`));
  if (x < 0) return null;
  const { time } = frame.summary;
  const past: Moment[] = [];
  const first = Math.max(history.rowsUntil(time - longestTrail * setting.speed), history.thinned);
  for (let row = first, end = history.rowsUntil(time); row < end; row++)
    past.push([history.at(row, 0), [history.at(row, x), y < 0 ? 0 : history.at(row, y), 0]]);
  return [...past, [time, bodies.position(body)]];
}

/** A line, with a dot at each whole multiple of `interval`, as under a strobe light. */
function drawStrobed(pen: Pen, camera: Camera, state: State, past: Moment[], interval: number, colour: string): void {
  const { period, speed } = state.setting;
  const placeOf = ([time, position]: Moment): Point => {
    const [x, y] = camera.place(position);
    return [x, camera.onTrack ? y - (rise * camera.weight * (state.frame.summary.time - time)) / speed : y];
  };
  const line = new Path2D();
  past.forEach((to, index) => {
    const from = past[index - 1] ?? to;
    const [[x0, y0], [x1, y1]] = [placeOf(from), placeOf(to)];
    const wraps = period.some(
      (side, axis) => side > 0 && Math.abs((to[1][axis] ?? 0) - (from[1][axis] ?? 0)) > side / 2,
    );
    if (wraps || Number.isNaN(x0)) return line.moveTo(x1, y1);
    line.lineTo(x1, y1);
    for (let flash = Math.ceil(from[0] / interval); flash * interval < to[0]; flash++) {
      const share = (flash * interval - from[0]) / (to[0] - from[0]);
      dot(pen, [x0 + share * (x1 - x0), y0 + share * (y1 - y0)], 2.6 * camera.weight, colour);
    }
  });
  [pen.strokeStyle, pen.lineWidth] = [colour, 1.5 * camera.weight];
  pen.stroke(line);
}

/** Through the places of the latest frames. */
function drawSketched(pen: Pen, camera: Camera, trail: (Vec | null)[], colour: string, width: number): void {
  let piece: Point[] = [];
  for (const [index, position] of [...trail, null].entries()) {
    if (position) {
      const [x, y] = camera.seen(position);
      piece.push([x, camera.onTrack ? y - ((trail.length - index) * rise) / 60 : y]);
    } else {
      stroke(pen, piece, colour, width);
      piece = [];
    }
  }
}

export function drawTrails(pen: Pen, camera: Camera, state: State, labels: Labels): void {
  if (!shows("trails")) return;
  const { setting, bodies } = state;
  const isCrowded = bodies.count > mostAnnotated;
  const interval = roundUp(0.099 * setting.speed);
  let isStrobed = false;
  pen.globalAlpha = isCrowded ? 0.85 : 0.55;
  for (const body of isCrowded ? Object.keys(camera.framing.trails).map(Number) : bodies.present) {
    if (isFixed(setting, body)) continue;
    const past = isCrowded || shows("frame") ? null : pastOf(state, body);
    const colour = isCrowded ? theme.ink : bodyColour(setting, body);
    if (past) drawStrobed(pen, camera, state, past, interval, colour);
    else drawSketched(pen, camera, camera.framing.trails[body] ?? [], colour, isCrowded ? 1.5 : 2);
    isStrobed ||= !!past;
  }
  pen.globalAlpha = 1;
  if (isStrobed) labels.note(say("a dot every {time}", { time: quantity(interval, "time") }));
}
