import { button, element, part } from "../dom";
import { denoised, quantity, short, shortVector, withUnit } from "../format";
import type { Collision, Explanation } from "../protocol";
import { seriesColour, theme } from "../theme";
import { Axes, beginDrawing, dot, label, padded, stroke, type Point } from "../views/canvas";
import { say } from "../words";
import { heading } from "./heading";
import { leverage } from "./leverage";
import { factor, formula, paragraph, result, tex } from "./typeset";

// One collision, worked through with its own numbers. All of them come from the engine.

/** The largest component of any of its velocities. */
export const speedScaleOf = ({ sides }: Collision): number =>
  Math.max(...sides.flatMap(({ before, after }) => [...before, ...after].map(Math.abs)));

/** With 0 where there is only rounding. */
function tidied(explanation: Explanation): Explanation {
  const { collision, before, after, other, momentum, vCm, restitution, axis } = explanation;
  const speed = speedScaleOf(collision);
  const mass = Math.max(...collision.sides.map((side) => side.mass ?? 0));
  const pair = ([a, b]: [number, number], scale: number): [number, number] => [denoised(a, scale), denoised(b, scale)];
  return {
    ...explanation,
    axis: [denoised(axis[0], 1), denoised(axis[1], 1), denoised(axis[2], 1)],
    before: pair(before, speed),
    after: pair(after, speed),
    other: pair(other, mass * speed),
    momentum: pair(momentum, mass * speed),
    vCm: denoised(vCm, speed),
    restitution: denoised(restitution, 1),
  };
}

const moversOf = ({ sides }: Collision): (0 | 1)[] => ([0, 1] as const).filter((side) => sides[side].mass !== null);

function introduction({ collision: { a, b, time }, axis, hasFriction }: Explanation, dimensions: number): HTMLElement {
  const direction = shortVector(axis, dimensions, 3);
  return paragraph(
    say("{a} (1) meets {b} (2) at time {time}.", { a, b, time: quantity(time, "time", 8) }),
    dimensions > 1 &&
      say("Velocities and momenta are components along {direction}, the line of contact from 1 toward 2.", {
        direction,
      }),
    dimensions > 1 && hasFriction && say("Any friction acts across it, and changes the spins too."),
  );
}

/** Where the two were not alone. */
function impulses({ collision, before, after, push, other }: Explanation): HTMLElement[] {
  return [
    paragraph(
      collision.duration > 0
        ? say(
            "While they touched, something else acted too: a spring, a force, another contact, or the turning of this one.",
          )
        : say("Another contact or a joint took part at the same instant."),
      say("So the two-body formula is not enough."),
      say("Each takes the impulse J of this contact, and I of the rest:"),
    ),
    formula("v' = v + \\frac{J + I}{m}"),
    ...moversOf(collision).map((side) =>
      formula(
        `v_${side + 1}' = ${tex(before[side])} + \\frac{${tex(push[side])} + ${factor(other[side])}}{${tex(collision.sides[side].mass ?? 0)}} = ${result(after[side], "velocity")}`,
      ),
    ),
  ];
}

function reflection({ collision, before, after, vCm, restitution, momentum, push }: Explanation): HTMLElement[] {
  const [{ mass: m1 }, { mass: m2 }] = collision.sides;
  const reflected = [
    paragraph(say("Each velocity is reflected about it, with restitution {e}:", { e: short(restitution, 5) })),
    ...moversOf(collision).map((side) =>
      formula(
        `v_${side + 1}' = ${tex(vCm)} - ${factor(restitution)}\\,(${tex(before[side])} - ${factor(vCm)}) = ${result(after[side], "velocity")}`,
      ),
    ),
  ];
  if (m1 === null || m2 === null) {
    const name = m1 === null ? collision.a : collision.b;
    return [
      paragraph(
        vCm === 0
          ? say("{name} cannot move, so the centre of mass is at rest.", { name })
          : say("{name} cannot be pushed, so the centre of mass moves with it.", { name }),
      ),
      ...reflected,
      paragraph(say("The momentum changes by the impulse, which comes from outside:")),
      formula(
        `p' = p + J = ${tex(momentum[0])} + ${factor(push[m1 === null ? 1 : 0])} = ${result(momentum[1], "momentum")}`,
      ),
    ];
  }
  const sum = (velocities: [number, number]): string =>
    `${tex(m1)} \\cdot ${factor(velocities[0])} + ${tex(m2)} \\cdot ${factor(velocities[1])}`;
  return [
    paragraph(say("The centre of mass moves at")),
    formula(`v_{\\mathrm{cm}} = \\frac{${sum(before)}}{${tex(m1)} + ${tex(m2)}} = ${result(vCm, "velocity")}`),
    ...reflected,
    paragraph(say("The momentum is the same before and after:")),
    formula(`p = ${sum(before)} = ${result(momentum[0], "momentum")}`),
    formula(`p' = ${sum(after)} = ${result(momentum[1], "momentum")}`),
  ];
}

/** Draws points of (time, value) on axes that count time from `start`. */
function chart(
  description: string,
  points: Point[],
  start: number,
  titles: [string, string],
  draw: (pen: CanvasRenderingContext2D, places: Point[], axes: Axes) => void,
): HTMLElement {
  const canvas = element("canvas", { role: "img", "aria-label": description });
  const rangeOf = (values: number[]): [number, number] => padded(Math.min(0, ...values), Math.max(0, ...values), 0.15);
  const observer = new ResizeObserver(() => {
    if (!canvas.isConnected) observer.disconnect();
    const surface = beginDrawing(canvas);
    if (!surface) return;
    const axes = new Axes(
      surface,
      rangeOf(points.map(([time]) => time - start)),
      rangeOf(points.map(([, value]) => value)),
      ...titles,
    );
    draw(
      surface.pen,
      points.map(([time, value]) => axes.place(time - start, value)),
      axes,
    );
    surface.pen.restore();
  });
  observer.observe(canvas);
  return canvas;
}

function forceAgainstTime({ collision, force }: Explanation): HTMLElement[] {
  return [
    paragraph(
      say("The contact lasted {duration} and squashed by {overlap}. The shaded area is the impulse, {impulse}.", {
        duration: quantity(collision.duration, "time", 4),
        overlap: quantity(collision.overlap, "length", 4),
        impulse: quantity(collision.impulse, "impulse", 5),
      }),
    ),
    chart(
      say("Force against time, with the impulse shaded"),
      force,
      collision.time,
      [withUnit(say("time since first touch"), "time"), withUnit(say("force"), "force")],
      (pen, places, axes) => {
        const [, floor] = axes.place(0, 0);
        pen.beginPath();
        for (const [x, y] of [[places[0]?.[0] ?? 0, floor], ...places, [places.at(-1)?.[0] ?? 0, floor]] as Point[])
          pen.lineTo(x, y);
        pen.globalAlpha = 0.25;
        pen.fillStyle = seriesColour(0);
        pen.fill();
        pen.globalAlpha = 1;
        stroke(pen, places, seriesColour(0), 2);
      },
    ),
  ];
}

function search({ collision, search: probes }: Explanation): HTMLElement[] {
  const overshoot = Math.max(
    probes.findIndex(([, gap]) => gap <= 0),
    1,
  );
  const [[open] = [0], [tooFar, overlap] = [0, 0]] = [probes[overshoot - 1], probes[overshoot]];
  const outcome = (gap: number, index: number): string => {
    if (index < overshoot) return say("step: still apart");
    if (index === overshoot) return say("step: overlap, so back up");
    return gap > 0 ? say("apart: look later") : say("overlap: look earlier");
  };
  const headings = [
    heading(say("probe")),
    heading(say("time"), "time"),
    heading(say("gap"), "length"),
    heading(say("so")),
  ];
  const rows = probes.map(([time, gap], index) =>
    element(
      "tr",
      {},
      ...[index > overshoot ? String(index - overshoot) : "", short(time, 15), short(gap), outcome(gap, index)].map(
        (text) => element("td", {}, text),
      ),
    ),
  );
  return [
    paragraph(
      say(
        "The search: a step to time {late} found an overlap of {overlap}. It backed up to {early}, and halved the interval {count} times.",
        {
          late: quantity(tooFar, "time", 8),
          overlap: quantity(-overlap, "length", 4),
          early: quantity(open, "time", 8),
          count: probes.length - overshoot - 1,
        },
      ),
    ),
    chart(
      say("The gap at each probe of the search"),
      probes,
      collision.time,
      [withUnit(say("time from the instant of contact"), "time"), withUnit(say("gap"), "length")],
      (pen, places) => {
        places.forEach((place, index) => {
          dot(pen, place, 4, seriesColour((probes[index]?.[1] ?? 0) > 0 ? 0 : 1));
          const name =
            index === overshoot ? say("step") : index === overshoot - 1 ? say("back") : String(index - overshoot);
          if (index <= overshoot + 3) label(pen, name, [place[0] + 7, place[1] - 8], "left", theme.ink);
        });
      },
    ),
    element(
      "div",
      { class: "scroll", tabindex: "0", role: "group", "aria-label": say("Probes") },
      element("table", {}, element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...rows)),
    ),
  ];
}

/** `visit` takes the picture to the collision. */
export function showWorking(explanation: Explanation | null, dimensions: number, visit: () => void): void {
  if (!explanation) {
    part("working").replaceChildren(
      element(
        "p",
        { class: "quiet" },
        say("Choose a row of the collision table to see the sums with its own numbers."),
      ),
    );
    return;
  }
  const shown = tidied(explanation);
  part("working").replaceChildren(
    ...(shown.levers
      ? leverage(shown, shown.levers, button(say("Show it in the picture"), visit))
      : [introduction(shown, dimensions), ...(shown.isolated ? reflection(shown) : impulses(shown))]),
    ...(explanation.force.length > 0 ? forceAgainstTime(explanation) : []),
    ...(explanation.search.length > 1 ? search(explanation) : []),
  );
}
