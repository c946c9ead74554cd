import { isFixed, length, scale, subtract } from "../bodies";
import { element, part, setText } from "../dom";
import { quantity } from "../format";
import { reachOf } from "../outlines";
import type { Page } from "../page";
import { isVeiled } from "../questions/veil";
import { scalesOf } from "../scales";
import { bodyColour, theme } from "../theme";
import { shows } from "../views/framing";
import { centreOf } from "../views/plane/figures";
import { spread, type Labels } from "../views/plane/labels";
import type { Sight } from "../views/plane/layer";
import { say } from "../words";
import { bodyName, cleanedVector, polar } from "./wording";

/** More would hide the scene. */
const mostValued = 12;

interface Values {
  body: number;
  lines: string[];
}

/** As the observer sees them, like the arrows. */
function valuesIn({ camera, state }: Sight): Values[] {
  const { setting, bodies } = state;
  const { speed } = scalesOf(state);
  const free = bodies.present.filter((body) => !isFixed(setting, body));
  return (free.length > mostValued ? free.filter((body) => body < setting.listed) : free)
    .slice(0, mostValued)
    .map((body) => {
      const velocity = cleanedVector(subtract(bodies.velocity(body), camera.framing.drift), speed);
      const lines = [
        `m = ${quantity(bodies.mass(body), "mass")}`,
        `v = ${polar(velocity, setting.dimensions, "velocity")}`,
      ];
      if (shows("momentum"))
        lines.push(`p = ${polar(scale(bodies.mass(body), velocity), setting.dimensions, "momentum")}`);
      return { body, lines };
    });
}

const colourOf = ({ state }: Sight, body: number): string => {
  const colour = bodyColour(state.setting, body);
  return theme.series.includes(colour) ? colour : theme.ink;
};

/** In one row over the arrows, in the bodies' own order. */
function putOverTrack(sight: Sight, labels: Labels, all: Values[]): void {
  const { camera, state } = sight;
  const across = ({ body }: Values): number => camera.place(state.bodies.position(body))[0];
  const seen = all
    .filter((one) => across(one) >= 0 && across(one) <= camera.width)
    .sort((a, b) => across(a) - across(b));
  const widths = seen.map(({ lines }) => labels.widthOf(lines) + 0.4 * camera.em);
  if (widths.reduce((sum, width) => sum + width, 0) > camera.width) return putAround(sight, labels, seen);
  const top = camera.floor - 2 * camera.halfHeight * camera.scale - (shows("momentum") ? 42 : 24) * camera.weight;
  const centres = spread(seen.map(across), widths, camera.width);
  seen.forEach(({ body, lines }, index) => {
    const half = (lines.length * labels.lineHeight) / 2;
    labels.putAt(lines, [centres[index] ?? 0, Math.max(top - half, half)], colourOf(sight, body));
  });
}

function putAround(sight: Sight, labels: Labels, all: Values[]): void {
  const { camera, state } = sight;
  for (const { body, lines } of all) {
    const velocity = state.bodies.velocity(body);
    const isRising = velocity[1] > 0.3 * length(velocity);
    const clearance = Math.min(reachOf(state, body), 1.2 * state.bodies.radius(body)) * camera.scale + 4;
    labels.putBeside(
      lines,
      centreOf(camera, state.bodies, body),
      [0, isRising ? 1 : -1],
      clearance,
      colourOf(sight, body),
    );
  }
}

/** Each body's mass and velocity beside it, and the same for a screen reader. */
export function setUpValues({ viewer }: Page): HTMLInputElement {
  const heard = element("p", { id: "values-heard", class: "unseen" });
  part("sim").append(heard);
  const box = viewer.switches.add("values", say("values"));
  viewer.stage.addLayer({
    draw: (_, sight, labels) => {
      const all = box.checked && !isVeiled() && !viewer.stage.isTakenOver ? valuesIn(sight) : [];
      (sight.camera.onTrack ? putOverTrack : putAround)(sight, labels, all);
      const told = sight.state.frame.playing ? [] : all;
      setText(
        heard,
        told.map(({ body, lines }) => `${bodyName(sight.state.setting, body)}: ${lines.join("; ")}.`).join(" "),
      );
    },
  });
  return box;
}
