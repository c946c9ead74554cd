import { add, length, scale, subtract, zero } from "../../bodies";
import { axisLetters, quantity, type Dimension } from "../../format";
import type { Vec } from "../../protocol";
import { called, say } from "../../words";
import {
  endOf,
  fixedSideOf,
  isBody,
  isFastening,
  isJoint,
  isOutline,
  isWall,
  placeOfFastening,
  set,
  sidesOf,
  thingCalled,
  tidy,
  vec,
  written,
  type Body,
  type Change,
  type Design,
  type Joint,
  type Link,
  type Spring,
  type Thing,
  type Wall,
} from "../design";
import { Refused } from "../refusals";
import {
  bent,
  bodyPlaced,
  bodyTurned,
  boxResized,
  isClosed,
  launched,
  pointMoved,
  pointsOf,
  refastened,
  repinned,
  resized,
  swingOf,
  swung,
  wallTurned,
  withPoints,
} from "../reshaping";
import { checkAt, derived, minor, numberAt, type NumberRow, type Row } from "./rows";
import { bearing, polar } from "../snapping";

/** A line with more points than this is reshaped in the picture alone. */
const mostListed = 12;

function nameRow(design: Design, thing: Thing): Row {
  return {
    kind: "text",
    label: say("Name"),
    value: called(thing.name),
    change: (typed) => {
      const name = typed.trim().replace(/\s+/g, "_");
      if (name === thing.name) return [];
      if (!/^[^."{}]+$/.test(name))
        throw new Refused(say("A name needs a letter or more, and no full stop, quote or brace."));
      if (thingCalled(design, name))
        throw new Refused(say("Something else is already called {name}.", { name: called(name) }));
      return { changes: [set(thing, "name", name)], chosen: name };
    },
  };
}

/** One for each axis. With a `path` they may have sliders. */
function vectorRows(
  { dimensions }: Design,
  label: string,
  vector: Vec,
  dimension: Dimension,
  change: (vector: Vec) => Change[],
  path?: string,
): NumberRow[] {
  return axisLetters(dimensions).map((letter, axis) => ({
    ...derived(dimensions > 1 ? `${label}, ${letter}` : label, vector[axis] ?? 0, dimension, (value) =>
      change(vector.map((old, other) => (other === axis ? value : old)) as Vec),
    ),
    path: path && (dimensions > 1 ? `${path}.${letter}` : path),
  }));
}

function keyRows(design: Design, body: Body, key: "velocity" | "force", label: string): Row[] {
  const change = (vector: Vec): Change[] => [set(body, key, written(design, vector))];
  return vectorRows(design, label, vec(body[key]), key, change, `${body.name}.${key}`);
}

function motionRows(design: Design, body: Body): Row[] {
  const components = keyRows(design, body, "velocity", say("Velocity"));
  const push = keyRows(design, body, "force", say("Steady force"));
  if (design.dimensions === 1) return [...components, ...minor(...push)];
  const [speed, direction] = [tidy(length(vec(body.velocity))), bearing(vec(body.velocity))];
  // Along an axis, the slider of that component serves for the speed.
  const [x, y] = vec(body.velocity);
  const path = y === 0 ? `${body.name}.velocity.x` : x === 0 ? `${body.name}.velocity.y` : undefined;
  return [
    {
      ...derived(say("Speed"), speed, "velocity", (value) => launched(design, body, value, direction), "notNegative"),
      path,
    },
    derived(say("Direction"), direction, "angle", (value) => {
      if (speed === 0) throw new Refused(say("A body at rest has no direction. Give it a speed first."));
      return launched(design, body, speed, value);
    }),
    ...minor(...components, numberAt(`${body.name}.spin`, say("Spin"), body.spin, { dimension: "spin" }), ...push),
  ];
}

function sizeRows(design: Design, body: Body): Row[] {
  const size = (label: string, value: number, change: (value: number) => Change[]): Row =>
    derived(label, value, "length", change, "positive");
  const [width, height] = sidesOf(design, body) ?? [];
  if (width && height) {
    return [
      size(say("Width"), width, (value) => boxResized(design, body, [value, height])),
      size(say("Height"), height, (value) => boxResized(design, body, [width, value])),
    ];
  }
  const label = design.dimensions === 1 ? say("Length") : isOutline(design, body) ? say("Size") : say("Diameter");
  return [size(label, body.diameter, (value) => resized(body, value))];
}

function bodyRows(design: Design, body: Body, colour: string): Row[] {
  const still = [set(body, "velocity", null), set(body, "spin", null)];
  const swing = swingOf(design, body);
  const place = (at: Vec): Change[] => bodyPlaced(design, body, at, 0);
  const position = vectorRows(design, say("Position"), vec(body.position), "length", place, `${body.name}.position`);
  const angle = derived(say("Angle"), body.angle ?? 0, "angle", (value) => bodyTurned(body, value));
  return [
    numberAt(`${body.name}.mass`, say("Mass"), body.mass, { dimension: "mass", limit: "positive" }),
    ...(swing ? [derived(say("Angle of swing"), swing.angle, "angle", (value) => swung(design, swing, value))] : []),
    ...(body.fixed ? [] : motionRows(design, body)),
    ...sizeRows(design, body),
    ...(design.dimensions === 1 ? position : minor(...position)),
    ...(isOutline(design, body) ? minor(angle) : []),
    {
      kind: "check",
      label: say("Fixed in place"),
      value: body.fixed,
      change: (isFixed) => [...still, set(body, "fixed", isFixed)],
    },
    {
      kind: "colour",
      label: say("Colour"),
      value: colour,
      isMinor: true,
      change: (value) => [set(body, "color", value)],
    },
  ];
}

/** Of a straight wall. Its lower end stays where it is. */
function slopeRows(design: Design, wall: Wall, from: Vec, to: Vec): Row[] {
  const [foot, top] = to[1] < from[1] ? [to, from] : [from, to];
  const span = subtract(top, foot);
  const slope = Math.atan2(span[1], Math.abs(span[0]));
  const tilt = (value: number): Change[] => wallTurned(design, wall, foot, (span[0] < 0 ? -1 : 1) * (value - slope));
  const stretch = (value: number): Change[] => wallTurned(design, wall, foot, 0, value / length(span));
  return [
    derived(say("Length"), length(span), "length", stretch, "positive"),
    derived(say("Slope"), slope, "angle", tilt),
  ];
}

/** Of one arc, or of the circle that two make. */
function arcRows(design: Design, wall: Wall, from: Vec, to: Vec, radius: number): Row[] {
  const [middle, half] = [scale(0.5, add(from, to)), tidy(length(subtract(to, from)) / 2)];
  const isCircle = isClosed(wall);
  const change = (value: number): Change[] => {
    if (isCircle) return wallTurned(design, wall, middle, 0, value / Math.abs(radius));
    // Half a circle is the most that fits between its ends, so those must come closer.
    if (value < half)
      return [...wallTurned(design, wall, middle, 0, value / half), ...bent(design, wall, [Math.sign(radius) * value])];
    return bent(design, wall, [Math.sign(radius) * value]);
  };
  const close = (closes: boolean): Change[] => [
    ...withPoints(design, wall, closes ? [from, to, from] : [from, to]),
    ...bent(design, wall, new Array<number>(closes ? 2 : 1).fill(Math.sign(radius) * half)),
  ];
  return [
    derived(say("Radius"), Math.abs(radius), "length", change, "positive"),
    { kind: "check", label: say("Full circle"), value: isCircle, change: close },
  ];
}

function lineRows(design: Design, wall: Wall): Row[] {
  const points = pointsOf(wall);
  const [from = zero, to = zero] = points;
  const [radius, second] = wall.radii ?? [];
  const listed = (points.length > mostListed ? [] : points).flatMap((point, index) =>
    vectorRows(design, say("Point {number}", { number: index + 1 }), point, "length", (at) =>
      pointMoved(design, wall, index, at),
    ),
  );
  const isArc = points.length === 2 || (points.length === 3 && isClosed(wall) && radius === second);
  return [
    ...(points.length === 2 && !radius ? slopeRows(design, wall, from, to) : []),
    ...(radius && isArc ? arcRows(design, wall, from, to, radius) : []),
    ...(points.length > 2 && !wall.radii ? [checkAt(`${wall.name}.smooth`, say("Smooth"), wall.smooth)] : []),
    ...minor(...listed),
  ];
}

function wallRows(design: Design, wall: Wall): Row[] {
  if (wall.points) return lineRows(design, wall);
  const key = wall.center ? "center" : "point";
  const position = vectorRows(design, say("Position"), vec(wall.center ?? wall.point), "length", (at) => [
    set(wall, key, written(design, at)),
  ]);
  if (design.dimensions === 1) return position;
  const tilt = (value: number): Change[] => [set(wall, "normal", written(design, polar(1, value + Math.PI / 2)))];
  return [
    wall.center
      ? numberAt(`${wall.name}.radius`, say("Radius"), wall.radius, { dimension: "length", limit: "positive" })
      : derived(say("Slope"), tidy(bearing(vec(wall.normal)) - Math.PI / 2, 1), "angle", tilt),
    ...minor(...position),
  ];
}

function springRows(design: Design, spring: Spring): Row[] {
  const { name } = spring;
  const span = tidy(length(subtract(endOf(design, spring, "to"), endOf(design, spring, "from"))));
  const stretch = (value: number): Change[] => {
    if (value > span)
      throw new Refused(
        say("It cannot be stretched by more than its length of {length}.", { length: quantity(span, "length") }),
      );
    return [set(spring, "length", tidy(span - value, span))];
  };
  return [
    numberAt(`${name}.stiffness`, say("Stiffness"), spring.stiffness, { dimension: "stiffness", limit: "notNegative" }),
    numberAt(`${name}.length`, say("Length at rest"), spring.length, { dimension: "length", limit: "notNegative" }),
    derived(say("Stretched by"), tidy(span - spring.length, 100 * span), "length", stretch),
    numberAt(`${name}.damping`, say("Damping"), spring.damping, { dimension: "damping", limit: "notNegative" }),
    {
      kind: "check",
      label: say("Only pushes"),
      value: !spring.pulls,
      change: (value) => [set(spring, "pulls", !value)],
    },
  ];
}

function jointRows(design: Design, joint: Joint): Row[] {
  const { name } = joint;
  const until = numberAt(`${name}.until`, say("Let go at"), joint.until, {
    dimension: "time",
    limit: "notNegative",
    blank: say("never"),
  });
  if (isFastening(joint)) {
    const place = (at: Vec): Change[] => repinned(design, joint, at);
    return [until, ...minor(...vectorRows(design, say("Position"), placeOfFastening(design, joint), "length", place))];
  }
  const span = length(subtract(endOf(design, joint, "to"), endOf(design, joint, "from")));
  const stretch = (value: number): Change[] => [{ stretch: name, length: value }];
  return [
    numberAt(`${name}.length`, say("Length"), joint.length ?? span, {
      dimension: "length",
      limit: "positive",
      change: stretch,
    }),
    until,
  ];
}

function fixedEndRows(design: Design, link: Link): Row[] {
  const side = fixedSideOf(link);
  if (!side || isFastening(link)) return [];
  const move = (at: Vec): Change[] => refastened(design, link, side, at);
  return minor(...vectorRows(design, say("Fixed end"), endOf(design, link, side), "length", move));
}

/** `colour` is the one that a body is drawn in. */
export function thingRows(design: Design, thing: Thing, colour: string): Row[] {
  const name = nameRow(design, thing);
  if (isBody(thing)) return [name, ...bodyRows(design, thing, colour)];
  if (isWall(thing)) return [name, ...wallRows(design, thing)];
  return [
    name,
    ...(isJoint(thing) ? jointRows(design, thing) : springRows(design, thing)),
    ...fixedEndRows(design, thing),
  ];
}
