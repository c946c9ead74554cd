// What the cursors find on one curve, in words.

import { per, quantity, times, type Dimension } from "../../format";
import type { State } from "../../lab";
import type { Recording } from "../../recording";
import { scaleOf, scalesOf } from "../../scales";
import { dimensionOf, nameOf, say } from "../../words";
import { areaUnder, changeOf, over, peakOf } from "./calculus";
import { hitsIn, impulseOfHits, impulseOnWall, isForce } from "./impulses";
import type { Estimate } from "./signal";

/** One column of a run against another. */
export interface Curve {
  state: State;
  recording: Recording;
  x: string;
  y: string;
}

export interface Reading {
  facts: [term: string, value: string][];
  notes: string[];
  /** Of the tangent. */
  slope?: number;
  /** When the curve peaks. */
  peak?: number;
}

const figures = 3;

/** With only the figures that are sure, and marked if those are few. What is under `noise` is rounding. */
export function told({ value, error }: Estimate, dimension: Dimension, noise = 0): string {
  if (!Number.isFinite(value + error)) return "—";
  if (Math.abs(value) + error <= noise) return quantity(0, dimension);
  const lastPlace = Math.ceil(Math.log10(2 * error));
  const sure = Math.floor(Math.log10(Math.abs(value))) - lastPlace + 1;
  if (sure >= figures) return quantity(Number(value.toPrecision(figures)), dimension, figures);
  return `≈ ${quantity(Math.round(value / 10 ** lastPlace) * 10 ** lastPlace, dimension, figures)}`;
}

/** Interpolation magnifies the rounding in a column. */
const noiseIn = (path: string, state: State): number => 1e-12 * scaleOf(path, state);

const atTime = (time: number): string => quantity(time, "time", 4);

/** Why nothing can be measured from this time on, if so. */
function excuseFor({ recording }: Curve, from: number): Reading | null {
  if (from > recording.end) return { facts: [], notes: [say("The run has not come this far.")] };
  if (recording.thinned === 0 || from >= recording.wholeFrom) return null;
  const time = atTime(recording.wholeFrom);
  return { facts: [], notes: [say("Before {time} too few points are kept to measure by.", { time })] };
}

const spreadNote = (): string =>
  say("An instant hit has no true peak: it is drawn spread over a short time. Its area is right.");

export function readAt(curve: Curve, time: number): Reading {
  const { state, recording, x, y } = curve;
  const excuse = excuseFor(curve, time);
  if (excuse) return excuse;
  const [across, up] = [recording.signal(x), recording.signal(y)];
  const run = across.slopeAt(time);
  const slope = over(up.slopeAt(time), run);
  const row = Math.min(up.rowAt(time), recording.length - 2);
  const slopeNoise =
    noiseIn(y, state) / Math.abs(run.value) / Math.max(up.time(row + 1) - up.time(row), 1e-4 * state.setting.speed);
  const facts: Reading["facts"] = [
    [say("Value"), told(up.at(time), dimensionOf(y), noiseIn(y, state))],
    [say("Slope"), told(slope, per(dimensionOf(y), dimensionOf(x)), slopeNoise)],
  ];
  if (x !== "time") facts.unshift([nameOf(x), told(across.at(time), dimensionOf(x), noiseIn(x, state))]);
  const isSpread =
    impulseOnWall(recording, y) &&
    hitsIn(recording, [up.time(row - 2), up.time(row + 2)], scalesOf(state).speed).length > 0;
  return { facts, notes: isSpread ? [spreadNote()] : [], slope: slope.value };
}

/** What a graph of a force cannot show of these hits. */
function notesOnHits({ recording, y }: Curve, hits: number[]): string[] {
  const body = /^(.*)\.normal_force$/.exec(y)?.[1];
  const impulse = body ? impulseOfHits(recording, body, hits) : null;
  return [
    say("An instant hit or jerk has no height on this graph, so the area and the peak leave it out."),
    ...(impulse
      ? [say("The hits gave this body an impulse of {impulse}.", { impulse: quantity(impulse, "impulse") })]
      : []),
  ];
}

export function readBetween(curve: Curve, from: number, until: number): Reading {
  const { state, recording, x, y } = curve;
  const excuse = excuseFor(curve, from);
  if (excuse) return excuse;
  const to = Math.min(until, recording.end);
  const [across, up] = [recording.signal(x), recording.signal(y)];
  const [rise, run] = [changeOf(up, from, to), changeOf(across, from, to)];
  const exactSum = x === "time" ? impulseOnWall(recording, y) : null;
  const area = exactSum ? changeOf(exactSum, from, to) : areaUnder(across, up, from, to);
  const hits = isForce(y) ? hitsIn(recording, [from, to], scalesOf(state).speed) : [];
  const peak = exactSum && hits.length > 0 ? undefined : peakOf(up, from, to);

  const [dimension, noise] = [dimensionOf(y), noiseIn(y, state)];
  const areaText = told(area, times(dimension, dimensionOf(x)), noise * Math.abs(run.value));
  const peakText =
    peak && say("{value} at {time}", { value: told(peak.height, dimension, noise), time: told(peak.time, "time") });
  const leavesOutHits = hits.length > 0 && !exactSum;
  const notes = leavesOutHits ? notesOnHits(curve, hits) : hits.length > 0 ? [spreadNote()] : [];
  if (to < until) notes.push(say("Measured as far as the run has come: {time}.", { time: atTime(to) }));
  const facts: Reading["facts"] = [
    [leavesOutHits ? say("Area without hits") : say("Area"), areaText],
    [leavesOutHits ? say("Peak without hits") : say("Peak"), peakText ?? "—"],
  ];
  // Of a force against time, only the impulse and the peak mean much.
  if (dimension !== "force" || x !== "time") {
    facts.push(
      [say("Change"), told(rise, dimension, noise)],
      [say("Mean slope"), told(over(rise, run), per(dimension, dimensionOf(x)), noise / Math.abs(run.value))],
    );
  }
  return { facts, notes, peak: peak?.time.value };
}
