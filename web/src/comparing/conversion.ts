// The units that a school's instruments write.

/** Its size in SI, and its powers of length, mass and time. */
type Unit = [size: number, length: number, mass: number, time: number];

const spellings: [RegExp, Unit][] = [
  [/^(m|met(er|re)s?)$/, [1, 1, 0, 0]],
  [/^(cm|centimet(er|re)s?)$/, [0.01, 1, 0, 0]],
  [/^(mm|millimet(er|re)s?)$/, [0.001, 1, 0, 0]],
  [/^km$/, [1000, 1, 0, 0]],
  [/^(in|inch(es)?)$/, [0.0254, 1, 0, 0]],
  [/^(ft|feet)$/, [0.3048, 1, 0, 0]],
  [/^kg$/, [1, 0, 1, 0]],
  [/^g$/, [0.001, 0, 1, 0]],
  [/^(s|secs?|seconds?)$/, [1, 0, 0, 1]],
  [/^(ms|milliseconds?)$/, [0.001, 0, 0, 1]],
  [/^[µμu]s$/, [1e-6, 0, 0, 1]],
  [/^(min|minutes?)$/, [60, 0, 0, 1]],
  [/^h$/, [3600, 0, 0, 1]],
  [/^(N|[Nn]ewtons?)$/, [1, 1, 1, -2]],
  [/^mN$/, [0.001, 1, 1, -2]],
  [/^kN$/, [1000, 1, 1, -2]],
  [/^Ns$/, [1, 1, 1, -1]],
  [/^(J|Nm|[Jj]oules?)$/, [1, 2, 1, -2]],
  [/^mJ$/, [0.001, 2, 1, -2]],
  [/^kJ$/, [1000, 2, 1, -2]],
  [/^(1|rad|radians?)$/, [1, 0, 0, 0]],
  [/^(°|deg|degrees?)$/, [Math.PI / 180, 0, 0, 0]],
];

/** Such as cm/s, kg·m/s or m s^-2. Null if any part is unknown. */
export function readUnit(label: string): Unit | null {
  let unit: Unit = [1, 0, 0, 0];
  // NFKC turns raised digits into plain ones.
  const sides = label.normalize("NFKC").replaceAll("−", "-").replace(/[()]/g, "").split("/");
  for (const [side, factors] of sides.entries()) {
    for (const factor of factors.trim().split(/[\s·⋅*]+|-(?!\d)/)) {
      const [, name = "", exponent = "1"] = /^(.+?)\^?(-?\d)?$/.exec(factor) ?? [];
      const known = spellings.find(([spelling]) => spelling.test(name))?.[1];
      if (!known) return null;
      const power = Number(exponent) * (side > 0 ? -1 : 1);
      unit = unit.map((part, k) => (k === 0 ? part * known[0] ** power : part + (known[k] ?? 0) * power)) as Unit;
    }
  }
  return unit;
}

/** What a number in one unit is multiplied by, to be in another. Null if either is unknown, or they measure unlike things. */
export function factorBetween(from: string, to: string): number | null {
  if (from === to) return 1;
  const [a, b] = [readUnit(from), readUnit(to)];
  return a && b && a.every((power, k) => k === 0 || power === b[k]) ? a[0] / b[0] : null;
}
