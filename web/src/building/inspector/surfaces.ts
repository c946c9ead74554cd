import { short } from "../../format";
import { called, say } from "../../words";
import {
  isBody,
  numbered,
  set,
  type Body,
  type Change,
  type Design,
  type Pair,
  type Surface,
  type Value,
  type Wall,
} from "../design";
import { numberAt, type Row } from "./rows";

// Friction and restitution belong to a pair of things. The engine knows pairs of materials, so each is given its own.

type Solid = Body | Wall;

const solidsIn = ({ body, wall }: Design): Solid[] => [...body, ...wall];

/** Those that a thing can hit: a wall hits no wall. */
const partnersOf = (design: Design, thing: Solid): Solid[] =>
  (isBody(thing) ? solidsIn(design) : design.body).filter((other) => other !== thing);

const indexOfPair = (pairs: Pair[], one: string, other: string): number =>
  pairs.findIndex(({ between: [a, b] }) => (a === one && b === other) || (a === other && b === one));

const hasOwnMaterial = (design: Design, { material }: Solid): boolean =>
  material !== "default" &&
  material !== "wall" &&
  [...solidsIn(design), ...design.fill].filter((table) => table.material === material).length === 1;

/** The changes that give two things a pair of their own and alter nothing else, and that pair's name. */
function pairOfTheirOwn(design: Design, things: Solid[]): [Change[], string] {
  const changes: Change[] = [];
  const [materials, pairs] = [[...design.material], [...design.pair]];
  const [one = "", other = ""] = things.map((thing) => {
    if (hasOwnMaterial(design, thing)) return thing.material;
    // Its new material is like the old in every way.
    const name = numbered("surface", materials);
    const keys = { ...materials.find(({ name }) => name === thing.material), name };
    materials.push(keys);
    changes.push({ add: "material", keys }, set(thing, "material", name));
    for (const pair of pairs.filter(({ between }) => between.includes(thing.material))) {
      const [a, b] = pair.between;
      const twin: Pair = { ...pair, between: [name, a === thing.material ? b : a] };
      pairs.push(twin);
      changes.push({ add: "pair", keys: twin });
    }
    return name;
  });
  const index = indexOfPair(pairs, one, other);
  if (index < 0) changes.push({ add: "pair", keys: { between: [one, other] } });
  return [changes, `pair${(index < 0 ? pairs.length : index) + 1}`];
}

/** For one thing against a partner, who is chosen from a menu. */
export function pairRows(design: Design, thing: Solid, wanted: string, choose: (partner: string) => void): Row[] {
  const partners = partnersOf(design, thing);
  const touches = (other: Solid): boolean =>
    (isBody(thing) && thing.support === other.name) || (isBody(other) && other.support === thing.name);
  const partner = partners.find(({ name }) => name === wanted) ?? partners.find(touches) ?? partners[0];
  if (!partner) return [];
  const [pair, usual] = [design.pair[indexOfPair(design.pair, thing.material, partner.material)], design.contact];
  const [making, owner] = pairOfTheirOwn(design, [thing, partner]);
  const change = (key: keyof Surface) => (value: Value) => [...making, set(owner, key, value)];
  const number = (key: "restitution" | "friction", label: string): Row =>
    numberAt(`${owner}.${key}`, label, pair?.[key] ?? null, {
      limit: key === "friction" ? "notNegative" : "share",
      blank: short(usual[key]),
      change: change(key),
      clear: () => change(key)(null),
      provide: change(key)(pair?.[key] ?? usual[key]),
    });
  return [
    {
      kind: "menu",
      label: say("Against"),
      value: partner.name,
      options: partners.map(({ name }) => [name, called(name)]),
      change: (name) => {
        choose(name);
        return [];
      },
    },
    number("restitution", say("Restitution")),
    ...(design.dimensions > 1 ? [number("friction", say("Friction"))] : []),
    { kind: "check", label: say("Stick together"), value: pair?.stick ?? usual.stick, change: change("stick") },
  ];
}
