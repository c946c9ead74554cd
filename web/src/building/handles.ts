import { add, inner, length, scale, subtract, turned, zero } from "../bodies";
import { degrees, quantity, roundUp } from "../format";
import { rimAlong } from "../outlines";
import type { Vec } from "../protocol";
import type { Point } from "../views/canvas";
import { centreOf } from "../views/plane/figures";
import type { Aim, Sight } from "../views/plane/layer";
import {
  bodyCalled,
  isBody,
  isFastening,
  isOutline,
  isWall,
  set,
  sides,
  sidesOf,
  tidy,
  vec,
  written,
  type Body,
  type Change,
  type Design,
  type Link,
  type Thing,
  type Wall,
} from "./design";
import { apart, markAt, positionAt, spanOf } from "./picking";
import {
  bent,
  bodyTurned,
  boxResized,
  edgesOf,
  launched,
  pointMoved,
  pointsOf,
  refastened,
  resized,
  wallTurned,
  withPoints,
} from "./reshaping";
import { bearing, polar, rounded, snapped, snappedAngle, snappedSize, type Grid } from "./snapping";

/** Something by which the chosen thing is reshaped. */
export interface Handle {
  id: string;
  look: "point" | "insert" | "size" | "turn" | "launch";
  at: Point;
  /** Where it is drawn instead, to be clear of another. */
  aside?: Point;
  /** What it is set to, to be shown while it is held. */
  reading?: string;
  /** For a pointer that has taken it to a place. */
  changes(to: Aim, grid: Grid): Change[];
}

/** Handles stand so many pixels off a body, which would otherwise be hidden under them. */
const standOff = 14;
const mostPoints = 100;

const offsetFrom = ([x, y]: Point, [across, up]: Vec): Point => [x + across, y - up];
const armTo = ([x, y]: Point, [across, down]: Point): Vec => [across - x, y - down, 0];

/** Pixels for each unit of velocity: an arrow is as long as the way that its body goes in a fifth of a second. */
const velocityScale = ({ camera, state }: Sight): number => (camera.scale * state.setting.speed) / 5;

/** The foot and the tip of the arrow of a body's velocity, and the place of its handle beyond that. */
export function launchOf(sight: Sight, index: number, velocity: Vec): [Point, Point, Point] {
  const { camera, state } = sight;
  const direction = polar(1, bearing(velocity));
  const rim = rimAlong(state, index, direction) * camera.scale;
  const reach = Math.min(length(velocity) * velocityScale(sight), 0.35 * camera.width);
  const along = (pixels: number): Point =>
    offsetFrom(centreOf(camera, state.bodies, index), scale(rim + pixels, direction));
  return [along(0), along(reach), along(reach + 1.5 * standOff)];
}

function launchHandle(design: Design, body: Body, sight: Sight): Handle {
  const { camera, state } = sight;
  const index = design.body.indexOf(body);
  const velocity = vec(body.velocity);
  const speed = quantity(length(velocity), "velocity");
  return {
    id: "launch",
    look: "launch",
    at: launchOf(sight, index, velocity)[2],
    reading: camera.onTrack ? quantity(velocity[0], "velocity") : `${speed}  ${degrees(bearing(velocity))}`,
    changes: ({ at }, grid) => {
      const arm = armTo(centreOf(camera, state.bodies, index), at);
      if (camera.onTrack) arm[1] = 0;
      const direction = snappedAngle(bearing(arm), grid);
      const reach = length(arm) - rimAlong(state, index, polar(1, direction)) * camera.scale - 1.5 * standOff;
      const step = roundUp((grid.reach > 0 ? 4 : 0.5) / velocityScale(sight));
      return launched(design, body, rounded(Math.max(reach, 0) / velocityScale(sight), step), direction);
    },
  };
}

function bodyHandles(design: Design, body: Body, sight: Sight): Handle[] {
  const { camera, state } = sight;
  const centre = centreOf(camera, state.bodies, design.body.indexOf(body));
  const angle = body.angle ?? 0;
  const rectangle = sidesOf(design, body);
  const side = body.diameter * (camera.onTrack ? 1 : Math.SQRT1_2);
  const [width, height] = rectangle ?? [side, side];
  const beyond = (size: number): number => (size / 2) * camera.scale + standOff;
  const corner = (way: number): Vec => turned([way * beyond(width), beyond(height), 0], angle);
  const handles: Handle[] = [
    {
      id: "size",
      look: "size",
      at: offsetFrom(centre, corner(1)),
      reading: (rectangle ?? [body.diameter]).map((size) => quantity(size, "length")).join(" × "),
      changes: ({ at }, grid) => {
        const sizeAt = (pixels: number): number => (2 * (pixels - standOff)) / camera.scale;
        const [across, up] = turned(armTo(centre, at), -angle);
        if (rectangle)
          return boxResized(
            design,
            body,
            [sizeAt(across), sizeAt(up)].map((size) => snappedSize(size, grid)),
          );
        return resized(body, snappedSize((sizeAt((across + up) / 2) * body.diameter) / side, grid));
      },
    },
  ];
  if (isOutline(design, body)) {
    handles.push({
      id: "turn",
      look: "turn",
      at: offsetFrom(centre, corner(-1)),
      reading: degrees(angle),
      changes: ({ at }, grid) => {
        const turn = bearing(turned(armTo(centre, at), -bearing(corner(-1))));
        return bodyTurned(body, snappedAngle(angle + turn, grid));
      },
    });
  }
  if (body.fixed) return handles;
  const launch = launchHandle(design, body, sight);
  if (handles.some(({ at }) => apart(at, launch.at) < 2 * standOff))
    launch.aside = offsetFrom(launch.at, polar(2.5 * standOff, bearing(armTo(centre, launch.at))));
  return [...handles, launch];
}

/** Of a wall that is one arc. Its middle goes from the chord out to half a circle, on either side. */
function bendHandle(design: Design, wall: Wall, [from, to]: [Vec, Vec], radius: number, { camera }: Sight): Handle {
  const half = length(subtract(to, from)) / 2;
  const middle = scale(0.5, add(from, to));
  const right = polar(1, bearing(subtract(to, from)) - Math.PI / 2);
  const depth = radius - Math.sign(radius) * Math.sqrt(Math.max(radius ** 2 - half ** 2, 0));
  return {
    id: "bend",
    look: "size",
    at: camera.place(add(middle, scale(depth, right))),
    reading: quantity(Math.abs(radius), "length"),
    changes: ({ at }, grid) => {
      const wanted = inner(subtract(camera.positionAt(at), middle), right);
      const bulge = Math.min(Math.max(Math.abs(wanted), grid.step), half);
      const size = Math.max(rounded((half ** 2 + bulge ** 2) / (2 * bulge), grid.step), half);
      return bent(design, wall, [tidy(wanted < 0 ? -size : size)]);
    },
  };
}

/** On a stalk at right angles to a direction, which it turns. */
function turnHandle(about: Vec, direction: number, { camera }: Sight, turnBy: (angle: number) => Change[]): Handle {
  const stalk = direction + (Math.cos(direction) < 0 ? -1 : 1) * (Math.PI / 2);
  return {
    id: "turn",
    look: "turn",
    at: offsetFrom(camera.place(about), polar(4 * standOff, stalk)),
    reading: degrees(Math.atan(Math.tan(direction))),
    changes: ({ at }, grid) =>
      turnBy(snappedAngle(direction + bearing(armTo(camera.place(about), at)) - stalk, grid) - direction),
  };
}

function wallHandles(design: Design, wall: Wall, sight: Sight): Handle[] {
  const { camera } = sight;
  const points = pointsOf(wall);
  const [first = zero, last = zero] = [points[0], points.at(-1)];
  if (camera.onTrack || wall.center || points.length > mostPoints) return [];
  if (!wall.points) {
    const turn = (angle: number): Change[] => [set(wall, "normal", written(design, turned(vec(wall.normal), angle)))];
    return [turnHandle(vec(wall.point), bearing(vec(wall.normal)) - Math.PI / 2, sight, turn)];
  }
  const chord = subtract(last, first);
  const measure = `${quantity(length(chord), "length")}  ${degrees(Math.atan(chord[1] / chord[0]))}`;
  const handles = points.map((point, index): Handle => ({
    id: `point ${index}`,
    look: "point",
    at: camera.place(point),
    reading: points.length === 2 ? measure : undefined,
    changes: (aim, grid) => pointMoved(design, wall, index, markAt(design, aim, grid).at),
  }));
  const inserts = edgesOf(points).map(([from, to], edge): Handle => ({
    id: `insert ${edge}`,
    look: "insert",
    // Off the middle, which is where a wall is taken to be moved.
    at: offsetFrom(
      camera.place(scale(0.5, add(from, to))),
      polar(-1.5 * standOff, Math.atan((to[1] - from[1]) / (to[0] - from[0])) + Math.PI / 2),
    ),
    changes: (aim, grid) =>
      withPoints(design, wall, [...points.slice(0, edge + 1), markAt(design, aim, grid).at, ...points.slice(edge + 1)]),
  }));
  const [radius] = wall.radii ?? [];
  if (radius === undefined) handles.push(...inserts);
  else if (points.length === 2) handles.push(bendHandle(design, wall, [first, last], radius, sight));
  const middle = scale(0.5, add(first, last));
  if (length(chord) > 0)
    handles.push(turnHandle(middle, bearing(chord), sight, (angle) => wallTurned(design, wall, middle, angle)));
  return handles;
}

/** An end goes to a body's centre, unless it is moved within the body that it is on. */
function linkHandles(design: Design, link: Link, { camera }: Sight): Handle[] {
  const [from, to] = spanOf(design, link, camera);
  return sides.map((side) => ({
    id: side,
    look: "point",
    at: camera.place(side === "from" ? from : to),
    reading: quantity(length(subtract(to, from)), "length"),
    changes: (aim, grid) => {
      const { at, bodies } = markAt(design, aim, grid, link.name);
      const body = bodyCalled(design, bodies[0]);
      if (!body) return refastened(design, link, side, at);
      const centre = vec(body.position);
      const arm = snapped(subtract(positionAt(camera, aim.at), centre), grid, [zero]);
      return refastened(design, link, side, body.name === link[side] ? add(centre, arm) : centre, body);
    },
  }));
}

export function handlesOf(design: Design, thing: Thing, sight: Sight): Handle[] {
  if (isBody(thing)) return bodyHandles(design, thing, sight);
  if (isWall(thing)) return wallHandles(design, thing, sight);
  return isFastening(thing) ? [] : linkHandles(design, thing, sight);
}
