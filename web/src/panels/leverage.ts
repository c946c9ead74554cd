import { length } from "../bodies";
import { denoised, per, quantity, short } from "../format";
import type { Explanation, Levers, LeverSide, Vec } from "../protocol";
import { say } from "../words";
import { factor, formula, paragraph, result, tex, texPair, texUnit } from "./typeset";

// A shape's collision, worked through at its point of contact. Body 1 takes the impulses backward.

/** With 0 where there is only rounding. */
function tidied(levers: Levers, { collision: { impulse } }: Explanation): Levers {
  const size = Math.max(...levers.sides.map(({ arm }) => length(arm)));
  // An instant is found to fewer digits than a number has, and the place goes with it.
  const distance = (value: number): number => denoised(value, 1e3 * size);
  const place = ([x, y]: Vec): Vec => [distance(x), distance(y), 0];
  const side = (terms: LeverSide): LeverSide => {
    const blow = 1e3 * impulse * size;
    const spin = (value: number): number => denoised(value, blow / terms.inertia);
    return {
      inertia: terms.inertia,
      arm: place(terms.arm),
      spinBefore: spin(terms.spinBefore),
      spinAfter: spin(terms.spinAfter),
      lever: distance(terms.lever),
      frictionLever: distance(terms.frictionLever),
      otherAngular: denoised(terms.otherAngular, blow),
    };
  };
  return {
    ...levers,
    point: place(levers.point),
    sides: [side(levers.sides[0]), side(levers.sides[1])],
    friction: denoised(levers.friction, 1e3 * impulse),
    coupling: denoised(levers.coupling, 1e3 * levers.inverseMass),
    restitution: denoised(levers.restitution, 1e3),
  };
}

/** A body that the impulse can move. */
interface Mover extends LeverSide {
  side: 0 | 1;
  mass: number;
  sign: "-" | "+";
}

function moversOf({ collision }: Explanation, { sides }: Levers): Mover[] {
  return ([0, 1] as const).flatMap((side) => {
    const { mass } = collision.sides[side];
    return mass === null ? [] : [{ ...sides[side], side, mass, sign: side === 0 ? "-" : "+" }];
  });
}

function geometry({ collision, axis }: Explanation, { point, friction }: Levers, movers: Mover[]): HTMLElement[] {
  const { a, b, time, duration } = collision;
  return [
    paragraph(
      say("{a} (1) meets {b} (2) at time {time}, at the point p. The normal n leads from 1 toward 2.", {
        a,
        b,
        time: quantity(time, "time", 8),
      }),
      duration > 0
        ? say("The point is a mean over the whole contact, weighted by impulse.")
        : say("Where they touch in several places, the point is the mean, weighted by impulse."),
    ),
    formula(`p = ${texPair(point)}${texUnit("length")}, \\quad n = ${texPair(axis)}`),
    paragraph(
      say("A lever arm r leads from a centre of mass to p."),
      movers.length === 1 && say("{name} cannot be pushed, so it has no arm.", { name: movers[0]?.side === 0 ? b : a }),
      friction !== 0 && say("Friction acts along t, which is n turned a quarter anticlockwise."),
    ),
    ...movers.map(({ side, arm, lever, frictionLever }) => {
      const r = `r_${side + 1}`;
      const across = friction ? `, \\quad ${r} \\times t = ${result(frictionLever, "length")}` : "";
      return formula(
        `${r} = ${texPair(arm)}${texUnit("length")}, \\quad ${r} \\times n = ${result(lever, "length")}${across}`,
      );
    }),
  ];
}

function closing({ before }: Explanation, levers: Levers): HTMLElement[] {
  const [first, second] = ([0, 1] as const).map((side) => {
    const { inertia, spinBefore, lever } = levers.sides[side];
    return inertia > 0
      ? `(${tex(before[side])} + ${factor(spinBefore)} \\cdot ${factor(lever)})`
      : factor(before[side]);
  });
  return [
    paragraph(
      say("Each point moves along n at v + ω (r × n), where v is its centre's velocity along n. So they close at"),
    ),
    formula(`u = ${first} - ${second} = ${result(levers.closing, "velocity")}`),
  ];
}

function impulse(levers: Levers, movers: Mover[]): HTMLElement[] {
  const { inverseMass, restitution, closing: speed, friction, coupling } = levers;
  const gives = movers.map(
    ({ mass, lever, inertia }) => `\\frac{1}{${tex(mass)}} + \\frac{${factor(lever)}^2}{${tex(inertia)}}`,
  );
  const turns = movers.map(
    ({ lever, frictionLever, inertia }) => `\\frac{${factor(lever)} \\cdot ${factor(frictionLever)}}{${tex(inertia)}}`,
  );
  // Short fractions, between which a line can break.
  const bounce = `\\frac{(1 + ${factor(restitution)}) \\cdot ${factor(speed)}}{${tex(inverseMass)}}`;
  const [rubbing, rubbed] = friction
    ? [" - \\frac{C P}{K}", ` - \\frac{${tex(coupling)} \\cdot ${factor(friction)}}{${tex(inverseMass)}}`]
    : ["", ""];
  const e = short(restitution, 5);
  const perMass = per("number", "mass");
  return [
    paragraph(say("A unit impulse along n slows that by the sum of 1/m + (r × n)²/I:")),
    formula(`K = ${gives.join(" + ")} = ${result(inverseMass, perMass)}`),
    ...(friction
      ? [
          paragraph(
            say(
              "Friction gave the impulse P = {friction}. Each unit of it slows the closing by the sum of (r × n)(r × t)/I:",
              { friction: quantity(friction, "impulse", 5) },
            ),
          ),
          formula(`C = ${turns.join(" + ")} = ${result(coupling, perMass)}`),
        ]
      : []),
    paragraph(
      friction
        ? say(
            "They part at e = {e} times the speed at which they closed. With friction, that need not be the scene's restitution. The impulse is",
            { e },
          )
        : say("They part at e = {e} times the speed at which they closed, so the impulse is", { e }),
    ),
    formula(`J = \\frac{(1 + e)\\,u}{K}${rubbing} = ${bounce}${rubbed} = ${result(levers.impulse, "impulse")}`),
  ];
}

/** What the impulses do to each body. If they were not alone, the rest is given beside them. */
function outcome({ collision, before, after, other }: Explanation, levers: Levers, movers: Mover[]): HTMLElement[] {
  const { friction, isolated } = levers;
  return movers.flatMap(({ side, sign, mass, inertia, lever, frictionLever, spinBefore, spinAfter, otherAngular }) => {
    const rest = (amount: number, over: number): string => (isolated ? "" : ` + \\frac{${tex(amount)}}{${tex(over)}}`);
    const push = `\\frac{${tex(collision.impulse)}}{${tex(mass)}}`;
    const turn = (blow: number, arm: number): string => `\\frac{${tex(blow)} \\cdot ${factor(arm)}}{${tex(inertia)}}`;
    const twist = turn(collision.impulse, lever) + (friction ? ` ${sign} ${turn(friction, frictionLever)}` : "");
    return [
      formula(
        `v_${side + 1}' = ${tex(before[side])} ${sign} ${push}${rest(other[side], mass)} = ${result(after[side], "velocity")}`,
      ),
      formula(
        `\\omega_${side + 1}' = ${tex(spinBefore)} ${sign} ${twist}${rest(otherAngular, inertia)} = ${result(spinAfter, "spin")}`,
      ),
    ];
  });
}

function notAlone({ collision: { duration, impulse: given } }: Explanation, { friction }: Levers): HTMLElement {
  const impulses = { impulse: quantity(given, "impulse", 5), friction: quantity(friction, "impulse", 5) };
  return paragraph(
    duration > 0
      ? say(
          "While they touched, something else acted too: a spring, a force, another contact, or the turning of this one.",
        )
      : say("Another contact or a joint took part at the same instant."),
    say("So the two-body formula is not enough."),
    friction
      ? say(
          "This contact gave J = {impulse} and friction P = {friction}, and the last term of each sum is the rest:",
          impulses,
        )
      : say("This contact gave J = {impulse}, and the last term of each sum is the rest:", impulses),
  );
}

/** `visitor` is a control that shows the collision in the picture. */
export function leverage(explanation: Explanation, exact: Levers, visitor: HTMLElement): HTMLElement[] {
  const levers = tidied(exact, explanation);
  const movers = moversOf(explanation, levers);
  const turning = levers.friction ? "(J (r × n) + P (r × t))/I" : "J (r × n)/I";
  return [
    ...geometry(explanation, levers, movers),
    visitor,
    ...closing(explanation, levers),
    ...(levers.isolated
      ? [
          ...impulse(levers, movers),
          paragraph(say("It changes each v by J/m and each spin by {turning}, backward for body 1:", { turning })),
        ]
      : [notAlone(explanation, levers)]),
    ...outcome(explanation, levers, movers),
  ];
}
