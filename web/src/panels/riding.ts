import { part, throttled } from "../dom";
import { marked, quantity } from "../format";
import type { Lab } from "../lab";
import type { Ride } from "../protocol";
import { say } from "../words";
import { factor, formula, paragraph, result, tex } from "./typeset";

// Newton's law across a curve, worked with one moment's numbers and set beside the engine's own normal force.

/** A ride's terms, with 0 for what is only rounding. */
interface Terms {
  cosine: number;
  /** g cos θ */
  pressing: number;
  /** v²/R, below 0 in a hollow. */
  turning: number;
  lift: number;
  /** By the formula, and by the engine. */
  worked: number;
  solved: number;
  agrees: boolean;
}

function termsOf({ mass, gravity, cosine, speed, curvature, lift, normalForce }: Ride): Terms {
  const turning = curvature * speed ** 2;
  const tolerance = 1e-7 * (mass * (gravity + Math.abs(turning)) + Math.abs(lift));
  const tidy = (force: number): number => (Math.abs(force) <= tolerance ? 0 : force);
  const worked = mass * (gravity * cosine - turning) - lift;
  const tidyCosine = Math.abs(cosine) < 1e-12 ? 0 : cosine;
  return {
    cosine: tidyCosine,
    pressing: gravity * tidyCosine,
    turning,
    lift: tidy(lift),
    worked: tidy(worked),
    solved: tidy(normalForce),
    agrees: Math.abs(worked - normalForce) <= tolerance,
  };
}

const isStraight = ({ curvature }: Ride): boolean => Math.abs(curvature) < 1e-12;

const turningOf = ({ speed, curvature }: Ride): string => `\\frac{${factor(speed)}^2}{${tex(1 / Math.abs(curvature))}}`;

function placeOf(ride: Ride): HTMLElement {
  const { body, wall, gravity, cosine, curvature } = ride;
  const degrees = (Math.acos(Math.min(Math.max(cosine, -1), 1)) * 180) / Math.PI;
  const holes = { body, wall, angle: `${marked(degrees.toFixed(1))}°` };
  const bend =
    curvature > 0 ? say("{body} is on a hump of {wall}.", holes) : say("{body} is in a hollow of {wall}.", holes);
  const slope = cosine < -1e-9 ? say("It is upside down at θ = {angle}.", holes) : say("It is at θ = {angle}.", holes);
  return paragraph(
    isStraight(ride) ? say("{body} is on a straight part of {wall}.", holes) : bend,
    gravity > 0 && slope,
  );
}

function present(ride: Ride): HTMLElement[] {
  const { cosine, lift, worked, solved, agrees } = termsOf(ride);
  const holes = { body: ride.body, force: quantity(solved, "force", 5) };
  if (!agrees) {
    return [
      paragraph(
        say(
          "{body} touches more than one smooth surface, so one formula is not enough. The normal forces on it add up to {force}.",
          holes,
        ),
      ),
    ];
  }
  const sign = ride.curvature > 0 ? "-" : "+";
  const [symbols, numbers] = isStraight(ride) ? ["", ""] : [`${sign} \\frac{v^2}{R}`, `${sign} ${turningOf(ride)}`];
  const weight = `${tex(ride.gravity)} \\cdot ${factor(cosine)}`;
  return [
    placeOf(ride),
    formula(`N = m \\left(g \\cos\\theta ${symbols}\\right) ${lift === 0 ? "" : "- F"}`),
    formula(
      `N = ${tex(ride.mass)} \\cdot \\left(${weight} ${numbers}\\right) ${lift === 0 ? "" : `- ${factor(lift)}`} = ${result(worked, "force")}`,
    ),
    paragraph(say("The engine does not use this formula. From the contact that it solves, it has N = {force}.", holes)),
  ];
}

function takeOff(ride: Ride): HTMLElement[] {
  const { cosine, pressing, turning, lift, solved, agrees } = termsOf(ride);
  const holes = {
    body: ride.body,
    wall: ride.wall,
    time: quantity(ride.time, "time", 6),
    force: quantity(solved, "force", 5),
  };
  if (solved > 0 || !agrees) {
    const left =
      solved > 0
        ? say("{body} left {wall} at time {time}, with N still {force}.", holes)
        : say("{body} left {wall} at time {time}.", holes);
    return [paragraph(left, say("That was sudden: the curve ended or bent away at once, or something struck."))];
  }
  // In a hollow both sides change sign, so that R stays a length.
  const way = ride.curvature < 0 && !isStraight(ride) ? -1 : 1;
  const [minus, lifted] = way < 0 ? ["-", "+"] : ["", "-"];
  const [symbols, numbers] =
    lift === 0 ? ["", ""] : [`${lifted} \\frac{F}{m}`, `${lifted} \\frac{${tex(lift)}}{${tex(ride.mass)}}`];
  const held = isStraight(ride) ? 0 : way * (pressing - lift / ride.mass);
  return [
    paragraph(say("{body} left {wall} at time {time}, where N had fallen to 0. There these two are equal:", holes)),
    formula(
      `\\frac{v^2}{R} = ${isStraight(ride) ? 0 : `${turningOf(ride)} = ${result(way * turning, "acceleration")}`}`,
    ),
    formula(
      `${minus}g \\cos\\theta ${symbols} = ${minus}${tex(ride.gravity)} \\cdot ${factor(cosine)} ${numbers} = ${result(held, "acceleration")}`,
    ),
  ];
}

export function setUpRiding(lab: Lab): void {
  const shown = new Map<string, string>();
  const show = (id: string, ride: Ride | null, work: (ride: Ride) => HTMLElement[], otherwise: string): void => {
    const content = JSON.stringify(ride ?? otherwise);
    if (shown.get(id) !== content) part(id).replaceChildren(...(ride ? work(ride) : [paragraph(otherwise)]));
    shown.set(id, content);
  };
  lab.listen(
    throttled(200, () => {
      const frame = lab.state?.frame;
      part("riding").toggleAttribute("hidden", !frame?.riding);
      if (!frame?.riding) return;
      const absence =
        frame.summary.contacts === "soft"
          ? say(
              "Soft bodies quiver on a curve, so the formula holds only on average. Choose hard contacts to see it worked.",
            )
          : say("Nothing is sliding or rolling on a still curve now. In flight N = 0.");
      show("ride-now", frame.riding.now, present, absence);
      show("ride-take-off", frame.riding.takeOff, takeOff, say("None so far, apart from any that an edit caused."));
    }),
  );
}
