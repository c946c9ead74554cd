import { element, part, setText, swatch, throttled } from "../dom";
import { counted, denoised, quantity, short, shortVector, withUnit } from "../format";
import type { Lab, State } from "../lab";
import type { Summary } from "../protocol";
import { scalesOf } from "../scales";
import { say } from "../words";

type Line = [name: string, amount: string, kind?: "sum"];

function fill(id: string, caption: string, lines: Line[]): void {
  const rows = lines.map(([name, amount, kind]) =>
    element("tr", { class: kind ?? "" }, element("th", { scope: "row" }, name), element("td", {}, amount)),
  );
  part(id).replaceChildren(element("caption", {}, caption), element("tbody", {}, ...rows));
}

type Energy = Summary["energy"] & { translational: number };

const split = (energy: Summary["energy"]): Energy => ({
  ...energy,
  translational: Math.max(denoised(energy.kinetic - energy.rotational, energy.kinetic), 0),
});

function energyOf(state: State): Energy {
  const energy = split(state.frame.summary.energy);
  const scale = scalesOf(state).energy;
  const shown = { ...energy };
  for (const name of ["potential", "total", "initial", "dissipated", "work"] as const)
    shown[name] = denoised(energy[name], scale);
  // These go as the square of a speed or an overlap, and so does their rounding.
  for (const name of ["kinetic", "translational", "rotational", "contact"] as const)
    if (denoised(Math.sqrt(energy[name]), Math.sqrt(scale)) === 0) shown[name] = 0;
  return shown;
}

/** Returns its error, or null if it is not kept. */
function showAngularLedger(state: State): number | null {
  const { angular_momentum: ledger } = state.frame.summary;
  const error = ledger?.error ?? null;
  part("angular-ledger").hidden = error === null;
  if (!ledger || error === null) return null;
  const { momentum, length } = scalesOf(state);
  const amount = (value: number | number[] | null): string => {
    const components = [value ?? 0].flat().map((component) => denoised(component, momentum * length));
    return shortVector(components, components.length, components.length === 1 ? 6 : 4);
  };
  fill("angular-ledger", withUnit(say("Angular momentum about the origin"), "angularMomentum"), [
    [say("at the start"), amount(ledger.initial)],
    [say("+ from walls and other forces"), amount(ledger.external)],
    [say("now"), amount(ledger.total), "sum"],
  ]);
  return error;
}

function verdict({ energy: { error }, momentum: momenta, balanced }: Summary, angularError: number | null): string {
  if (!balanced) {
    const errors = { energy: short(error, 2), angular: short(angularError ?? 0, 2) };
    return angularError
      ? say(
          "The books do not balance: energy is out by {energy} of what is in play, and angular momentum by {angular}.",
          errors,
        )
      : say("The books do not balance: energy is out by {energy} of what is in play.", errors);
  }
  const closeness = (error: number): string =>
    error === 0 ? say("exactly") : say("to {error}", { error: short(error, 2) });
  const errors = {
    energy: closeness(error),
    momentum: closeness(momenta.error),
    angular: closeness(angularError ?? 0),
  };
  return angularError === null
    ? say("The books balance: energy {energy}, momentum {momentum}.", errors)
    : say("The books balance: energy {energy}, momentum {momentum}, angular momentum {angular}.", errors);
}

function showLedger(state: State): void {
  const { momentum, walls, balanced } = state.frame.summary;
  const { dimensions } = state.setting;
  const energy = energyOf(state);
  const amount = (value: number): string => short(value, 6);
  fill("energy-ledger", withUnit(say("Energy"), "energy"), [
    [say("at the start"), amount(energy.initial)],
    [say("+ work done on it"), amount(energy.work)],
    [say("− dissipated"), amount(energy.dissipated)],
    [say("now"), amount(energy.total), "sum"],
    [say("as kinetic"), amount(energy.kinetic)],
    [say("as potential"), amount(energy.potential)],
    [say("in contacts"), amount(energy.contact)],
    ...(state.setting.hasSpin ? [[say("of the kinetic, in rotation"), amount(energy.rotational)] satisfies Line] : []),
  ]);

  const scale = scalesOf(state).momentum;
  const vector = (components: number[]): string =>
    shortVector(
      components.map((component) => denoised(component, scale)),
      dimensions,
      dimensions === 1 ? 6 : 4,
    );
  const fromWalls = Object.entries(walls)
    .slice(0, 12)
    .map(([name, { impulse }]) => [name, impulse.map((given) => -given)] as const);
  const rest = momentum.external.map((total, axis) =>
    fromWalls.reduce((left, [, impulse]) => left - (impulse[axis] ?? 0), total),
  );
  fill("momentum-ledger", withUnit(say("Momentum"), "momentum"), [
    [say("at the start"), vector(momentum.initial)],
    ...fromWalls.map(([name, impulse]): Line => [say("+ from {name}", { name }), vector(impulse)]),
    [say("+ from other forces"), vector(rest)],
    [say("now"), vector(momentum.total), "sum"],
  ]);

  part("verdict").classList.toggle("bad", !balanced);
  setText(part("verdict"), verdict(state.frame.summary, showAngularLedger(state)));
}

/** The parts of the energy, side by side. A potential is drawn from the lowest that it has been, if that is negative. */
function setUpEnergyBar(lab: Lab): void {
  const parts = (
    [
      ["translational", "--colour2"],
      ["rotational", "--colour5"],
      ["potential", "--colour3"],
      ["contact", "--colour4"],
      ["dissipated", "--wall"],
    ] as const
  ).map(([name, colour]) => {
    const [piece, text] = [element("div"), element("span")];
    piece.style.background = `var(${colour})`;
    part("energy-bar").append(piece);
    const key = part("energy-key").appendChild(element("span", {}, swatch(`var(${colour})`), text));
    return { name, piece, text, key };
  });
  const count = part("energy-key").appendChild(element("b", { class: "end" }));
  let floor = 0;
  const showKey = throttled(150, () => {
    if (!lab.state) return;
    const energy = energyOf(lab.state);
    // Where nothing can spin, all of the kinetic energy is translation.
    const { hasSpin } = lab.state.setting;
    const words = {
      translational: hasSpin ? say("translation") : say("kinetic"),
      rotational: hasSpin ? say("rotation") : "",
      potential: say("potential"),
      contact: say("contact"),
      dissipated: say("dissipated"),
    };
    const isShifted = denoised(floor, energy.total + energy.dissipated) < 0;
    for (const { name, text, key } of parts) {
      key.hidden = words[name] === "";
      const amount = quantity(energy[name], "energy");
      setText(
        text,
        name === "potential" && isShifted
          ? say("potential {amount}, drawn from {floor}", { amount, floor: quantity(floor, "energy") })
          : `${words[name]} ${amount}`,
      );
    }
    const { collisions } = lab.state.frame.summary;
    setText(count, collisions === 1 ? say("1 collision") : say("{count} collisions", { count: counted(collisions) }));
    const shown = parts.filter(({ key }) => !key.hidden).map(({ text }) => text.textContent);
    part("energy-bar").ariaLabel = say("Energy bar: {parts}", { parts: shown.join(", ") });
  });
  lab.listen(({ frame }, news) => {
    const energy = split(frame.summary.energy);
    floor = Math.min(news.setting ? 0 : floor, energy.potential);
    const whole = energy.total + energy.dissipated - floor;
    for (const { name, piece } of parts) {
      const share = whole > 0 ? (energy[name] - (name === "potential" ? floor : 0)) / whole : 0;
      piece.style.width = `${(100 * share).toFixed(1)}%`;
    }
    showKey();
  });
}

export function setUpLedger(lab: Lab): void {
  lab.listen(throttled(200, () => lab.state && showLedger(lab.state)));
  setUpEnergyBar(lab);
}
