import { part, throttled } from "../dom";
import { short } from "../format";
import type { Lab } from "../lab";
import type { Ride } from "../protocol";
import { factor, formula, say, tex } from "./typeset";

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

function placeOf(ride: Ride): string {
  const { body, wall, gravity, cosine, curvature } = ride;
  const bend = isStraight(ride) ? "on a straight part" : curvature > 0 ? "on a hump" : "in a hollow";
  const degrees = (Math.acos(Math.min(Math.max(cosine, -1), 1)) * 180) / Math.PI;
  const slope = gravity > 0 ? `, ${cosine < -1e-9 ? "upside down " : ""}at θ = ${degrees.toFixed(1)}°` : "";
  return `${body} is ${bend} of ${wall}${slope}.`;
}

function present(ride: Ride): HTMLElement[] {
  const { cosine, lift, worked, solved, agrees } = termsOf(ride);
  if (!agrees) {
    return [
      say(
        `${ride.body} touches more than one smooth surface, so one formula is not enough. ` +
          `The normal forces on it add up to ${short(solved, 5)}.`,
      ),
    ];
  }
  const sign = ride.curvature > 0 ? "-" : "+";
  const [symbols, numbers] = isStraight(ride) ? ["", ""] : [`${sign} \\frac{v^2}{R}`, `${sign} ${turningOf(ride)}`];
  const weight = `${tex(ride.gravity)} \\cdot ${factor(cosine)}`;
  return [
    say(placeOf(ride)),
    formula(`N = m \\left(g \\cos\\theta ${symbols}\\right) ${lift === 0 ? "" : "- F"}`),
    formula(
      `N = ${tex(ride.mass)} \\cdot \\left(${weight} ${numbers}\\right) ${lift === 0 ? "" : `- ${factor(lift)}`} = ${tex(worked)}`,
    ),
    say(`The engine does not use this formula. From the contact that it solves, it has N = ${short(solved, 5)}.`),
  ];
}

function takeOff(ride: Ride): HTMLElement[] {
  const { cosine, pressing, turning, lift, solved, agrees } = termsOf(ride);
  const left = `${ride.body} left ${ride.wall} at time ${short(ride.time, 6)}`;
  if (solved > 0 || !agrees) {
    const force = solved > 0 ? `, with N still ${short(solved, 5)}` : "";
    return [say(`${left}${force}. That was sudden: the curve ended or bent away at once, or something struck.`)];
  }
  // In a hollow both sides change sign, so that R stays a length.
  const way = ride.curvature < 0 && !isStraight(ride) ? -1 : 1;
  const [minus, lifted] = way < 0 ? ["-", "+"] : ["", "-"];
  const [symbols, numbers] =
    lift === 0 ? ["", ""] : [`${lifted} \\frac{F}{m}`, `${lifted} \\frac{${tex(lift)}}{${tex(ride.mass)}}`];
  const held = isStraight(ride) ? 0 : way * (pressing - lift / ride.mass);
  return [
    say(`${left}, where N had fallen to 0. There these two are equal:`),
    formula(`\\frac{v^2}{R} = ${isStraight(ride) ? 0 : `${turningOf(ride)} = ${tex(way * turning)}`}`),
    formula(
      `${minus}g \\cos\\theta ${symbols} = ${minus}${tex(ride.gravity)} \\cdot ${factor(cosine)} ${numbers} = ${tex(held)}`,
    ),
  ];
}

export function setUpRiding(lab: Lab): void {
  const shown = new Map<string, string>();
  const show = (id: string, ride: Ride | null, work: (ride: Ride) => HTMLElement[], otherwise: string): void => {
    const content = JSON.stringify(ride ?? otherwise);
    if (shown.get(id) !== content) part(id).replaceChildren(...(ride ? work(ride) : [say(otherwise)]));
    shown.set(id, content);
  };
  lab.listen(
    throttled(200, () => {
      const frame = lab.state?.frame;
      part("riding").toggleAttribute("hidden", !frame?.riding);
      if (!frame?.riding) return;
      const absence =
        frame.summary.contacts === "soft"
          ? "Soft bodies quiver on a curve, so the formula holds only on average. Choose hard contacts to see it worked."
          : "Nothing is sliding or rolling on a still curve now. In flight N = 0.";
      show("ride-now", frame.riding.now, present, absence);
      show("ride-take-off", frame.riding.takeOff, takeOff, "None so far, apart from any that an edit caused.");
    }),
  );
}
