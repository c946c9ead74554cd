import { add, cross, inner, length, scale, subtract } from "../../bodies";
import { roundUp } from "../../format";
import type { Region, Setting, Vec } from "../../protocol";
import type { Wall } from "../../walls";

// The pieces of planes, cylinders and sinks that lie in the 3D view, as triangles and lines.

/** The low and the high corner of the region in sight. */
type View = [Vec, Vec];

export interface Patch {
  /** Three corners for each triangle. */
  faces: Vec[];
  /** Two ends for each line. */
  edges: Vec[];
  /** Triangles that show a wall turning. */
  marks: Vec[];
}

const axes = [0, 1, 2] as const;
const rimPoints = 48;

/** Each corner of a polygon with the next. */
export const sidesOf = (polygon: Vec[]): [Vec, Vec][] =>
  polygon.map((corner, index) => [corner, polygon[(index + 1) % polygon.length] ?? corner]);

const fan = (polygon: Vec[]): Vec[] =>
  sidesOf(polygon)
    .slice(1, -1)
    .flatMap((side) => [polygon[0] ?? side[0], ...side]);

/** Two unit vectors across a wall's direction, which turn with it. */
function across(wall: Wall): [Vec, Vec] {
  const { direction } = wall.shape;
  const shift = add(wall.pose.shift, wall.pose.travel);
  // On a belt the first runs across the travel.
  const hint = [shift, [0, 0, 1] as Vec, [0, 1, 0] as Vec]
    .map((other) => cross(direction, other))
    .find((product, index) => length(product) > (index === 0 ? 1e-6 * length(shift) : 0.1)) ?? [1, 0, 0];
  const first = wall.turn(scale(1 / length(hint), hint));
  return [first, cross(wall.direction, first)];
}

export function ring(centre: Vec, [first, second]: [Vec, Vec], radius: number, count: number): Vec[] {
  return Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * index) / count;
    return add(centre, add(scale(radius * Math.cos(angle), first), scale(radius * Math.sin(angle), second)));
  });
}

/** The part of a convex polygon on the inner side of a plane (Sutherland and Hodgman). */
export function cut(polygon: Vec[], point: Vec, inward: Vec, leeway: number): Vec[] {
  const depth = (corner: Vec): number => inner(subtract(corner, point), inward) + leeway;
  return sidesOf(polygon).flatMap(([from, to]) => {
    const kept = depth(from) >= 0 ? [from] : [];
    if (depth(from) >= 0 === depth(to) >= 0) return kept;
    return [...kept, add(from, scale(depth(from) / (depth(from) - depth(to)), subtract(to, from)))];
  });
}

/** A plane is cut off by the view and the other planes. At the end of a cylinder it is a disc. */
export function planePatch(plane: Wall, walls: Wall[], [low, high]: View): Patch {
  const size = length(subtract(high, low));
  const onPlane = (point: Vec): Vec =>
    subtract(point, scale(inner(subtract(point, plane.point), plane.direction), plane.direction));
  const tube = walls.find(
    ({ shape, direction }) => shape.form === "tube" && Math.abs(inner(direction, plane.direction)) > 0.999,
  );
  const centre = onPlane(tube?.point ?? scale(0.5, add(low, high)));
  const [sideways, forward] = across(plane);
  let polygon = ring(centre, [sideways, forward], tube?.shape.radius ?? size, tube ? rimPoints : 4);
  for (const axis of axes) {
    const inward: Vec = [0, 0, 0];
    inward[axis] = 1;
    polygon = cut(cut(polygon, low, inward, size / 1e4), high, scale(-1, inward), size / 1e4);
  }
  for (const { shape, point, direction } of walls)
    if (shape.form === "plane") polygon = cut(polygon, point, direction, size / 1e4);

  // Lines that travel with the surface, or a belt would seem to stand still.
  const edges = sidesOf(polygon).flat();
  const spacing = roundUp(size / 16);
  const nearest = Math.round(inner(subtract(centre, plane.point), forward) / spacing);
  for (let line = -16; line <= 16 && plane.moves; line++) {
    const through = add(plane.point, scale((nearest + line) * spacing, forward));
    const ends = cut(polygon, through, forward, 0).filter(
      (end) => Math.abs(inner(subtract(end, through), forward)) < size / 1e9,
    );
    if (ends.length === 2) edges.push(...ends);
  }
  return { faces: fan(polygon), edges, marks: [] };
}

/** A cylinder is as long as the view. One that turns has ribs, and one stripe. */
export function cylinderPatch(tube: Wall, [low, high]: View): Patch {
  const { point, direction, shape, pose } = tube;
  const middle = inner(subtract(scale(0.5, add(low, high)), point), direction);
  const half = axes.reduce<number>((sum, axis) => sum + Math.abs(direction[axis]) * (high[axis] - low[axis]), 0) / 2;
  const near = ring(add(point, scale(middle - half, direction)), across(tube), shape.radius, rimPoints);
  const far = (corner: Vec): Vec => add(corner, scale(2 * half, direction));
  const staves = sidesOf(near).map(([from, to]) => fan([from, to, far(to), far(from)]));
  const ribs = pose.turns ? near.filter((_, index) => index % 4 === 0).flatMap((end) => [end, far(end)]) : [];
  return {
    faces: staves.flat(),
    edges: [...sidesOf(near).flat(), ...sidesOf(near.map(far)).flat(), ...ribs],
    marks: pose.turns ? (staves[0] ?? []) : [],
  };
}

/** A mesh is drawn whole, so its patch has only a belt's arrowheads. They are on both faces, and a little off them. */
export function beltPatch(wall: Wall, { belts }: Setting, size: number): Patch {
  const { arrows = [] } = belts.find(({ name }) => name === wall.shape.name) ?? {};
  const edges = arrows.flatMap(({ at, heading, normal }) =>
    [1, -1].flatMap((face) => {
      const [tip, aside] = [add(at, scale(0.05 * face * size, normal)), scale(size / 2, cross(normal, heading))];
      const foot = add(tip, scale(-size, heading));
      return [add(foot, aside), tip, tip, subtract(foot, aside)].map((end) => wall.place(end));
    }),
  );
  return { faces: [], edges, marks: [] };
}

/** The triangles of a sink's box, as far as it is in the view or just outside. */
export function sinkPatch({ min, max }: Region, [low, high]: View): Vec[] {
  const margin = length(subtract(high, low)) / 50;
  const from = low.map((side, axis) => Math.max(min[axis] ?? -Infinity, side - margin)) as Vec;
  const to = high.map((side, axis) => Math.min(max[axis] ?? Infinity, side + margin)) as Vec;
  if (axes.some((axis) => from[axis] > to[axis])) return [];
  const corner = (bits: number): Vec => axes.map((axis) => ((bits >> axis) & 1 ? to : from)[axis]) as Vec;
  const faces = [
    [0, 1, 3, 2],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 3, 7, 6],
    [0, 2, 6, 4],
    [1, 3, 7, 5],
  ];
  return faces.flatMap((face) => fan(face.map(corner)));
}
