import { axisLetters, roundUp } from "../format";
import type { State } from "../lab";
import { classDial } from "../panels/dial";
import type { Range } from "../protocol";
import { say } from "../words";
import { Fault, labelled, menu, ValueField } from "./fields";
import { distinct } from "./givens";
import type { Givens } from "./quiz";

/** The paths that could be given a range: the sliders first. Those that have one are left out, but for `own`. */
export function rangeablePaths({ setting, frame }: State, own?: Range): string[] {
  const { dimensions, names, listed, looks, lookOf, columns, ranges } = setting;
  const bodies = names.slice(0, Math.min(listed, 12)).filter((_, i) => !looks[lookOf[i] ?? 0]?.fixed);
  const keys = [
    "mass",
    ...["velocity", "position"].flatMap((key) => axisLetters(dimensions).map((a) => `${key}.${a}`)),
  ];
  const springs = columns.flatMap((path) => /^(?!walls\.|joints\.)(.*)\.force$/.exec(path)?.[1] ?? []);
  const paths = [
    ...(own ? [own.path] : []),
    ...frame.controls.map(({ path }) => path).filter((path) => path !== "bodies"),
    ...bodies.flatMap((name) => keys.map((key) => `${name}.${key}`)),
    ...springs.map((name) => `${name}.stiffness`),
    "contact.restitution",
    ...(dimensions === 2 ? ["contact.friction", "world.gravity.y"] : []),
  ];
  const others = ranges.filter(({ path }) => path !== own?.path).map(({ path }) => path);
  return distinct(paths, dimensions).filter((path) => !distinct(others, dimensions).includes(path));
}

/** About ten round values, from half of the present one to half as much again. */
function rangeAround(path: string, value: number): Range {
  if (value === 0 || path.endsWith("restitution")) return { path, min: 0, max: 1, step: 0.1 };
  const { factor } = classDial(path, value);
  const step = roundUp(Math.abs(value * factor) / 10) / Math.abs(factor);
  const [a = 0, b = 0] = [0.5, 1.5].map((share) => step * Math.round((share * value) / step));
  return { path, min: Math.min(a, b), max: Math.max(a, b), step };
}

/** The fields in which a teacher says how one value differs from student to student. */
export class RangeForm {
  readonly fields: HTMLElement[];
  private readonly path: HTMLSelectElement;
  private readonly from = new ValueField(say("From"));
  private readonly to = new ValueField(say("To"));
  private readonly step = new ValueField(say("Spacing"));

  /** `values` has the present value of each of the `paths`. */
  constructor(paths: string[], values: Givens, range?: Range) {
    const choices = paths.map((path): [string, string] => [path, classDial(path, 0).name]);
    this.path = menu(choices, paths[0] ?? "");
    this.fields = [labelled(say("Quantity"), this.path), this.from.element, this.to.element, this.step.element];
    const suggest = (): void => this.fill(rangeAround(this.path.value, values[this.path.value] ?? 0));
    this.path.onchange = suggest;
    if (range) this.fill(range);
    else suggest();
  }

  /** Throws a Fault if a field will not do. */
  read(): Range {
    const [from, to, step] = [this.from.read(), this.to.read(), Math.abs(this.step.read())];
    if (step === 0) throw new Fault(say("{name} must be a number above 0.", { name: say("Spacing") }));
    return { path: this.path.value, min: Math.min(from, to), max: Math.max(from, to), step };
  }

  private fill({ path, min, max, step }: Range): void {
    const sign = Math.sign(classDial(path, 0).factor);
    for (const field of [this.from, this.to, this.step]) field.standFor(path);
    this.from.write(sign > 0 ? min : max);
    this.to.write(sign > 0 ? max : min);
    this.step.write(sign * step);
  }
}
