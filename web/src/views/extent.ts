import { add, inner, length, scale, subtract } from "../bodies";
import type { State } from "../lab";
import type { Shape, Vec } from "../protocol";
import type { Wall } from "../walls";

// How much room a scene's walls and pendulums take, for the view to frame.

const axes = [0, 1, 2] as const;
const unlimited = (): [Vec, Vec] => [
  [-Infinity, -Infinity, -Infinity],
  [Infinity, Infinity, Infinity],
];

/** A box that grows to hold what it is shown. */
export class Bounds {
  readonly low: Vec = [Infinity, Infinity, Infinity];
  readonly high: Vec = [-Infinity, -Infinity, -Infinity];

  include(point: Vec, margin = 0): void {
    for (const axis of axes) this.includeAlong(axis, point[axis], margin);
  }

  includeAlong(axis: 0 | 1 | 2, value: number, margin = 0): void {
    this.low[axis] = Math.min(this.low[axis], value - margin);
    this.high[axis] = Math.max(this.high[axis], value + margin);
  }
}

export interface Extent {
  /** The low and the high limit that the view need not pass. Infinite where there is none. */
  sides: [Vec, Vec];
  /** What the view should hold where there is no such limit. */
  content: Bounds;
  /** Whether there are walls other than planes, or pendulums. */
  hasMachine: boolean;
}

/** The box round all that a polyline or mesh covers as it turns, before it is shifted. */
function sweptBy({ shape, pose: { turns, pivot, axis } }: Wall): Bounds {
  const swept = new Bounds();
  for (const corner of shape.corners) {
    const hub = turns ? add(pivot, scale(inner(subtract(corner, pivot), axis), axis)) : corner;
    const radius = length(subtract(corner, hub));
    for (const along of axes) swept.includeAlong(along, hub[along], radius * Math.sqrt(Math.abs(1 - axis[along] ** 2)));
  }
  return swept;
}

/** A mesh is too large to go through for each frame. */
const sweeps = new WeakMap<Shape, { motion: string; swept: Bounds }>();

function includeFacets(content: Bounds, wall: Wall): void {
  const { turns, pivot, axis, shift } = wall.pose;
  const motion = [turns, pivot, axis].join();
  let known = sweeps.get(wall.shape);
  if (known?.motion !== motion) sweeps.set(wall.shape, (known = { motion, swept: sweptBy(wall) }));
  content.include(add(known.swept.low, shift));
  content.include(add(known.swept.high, shift));
}

/** A plane or a tube that lies along the axes closes the scene off, as a side of the box does. */
function closeOff([low, high]: [Vec, Vec], { shape, pose, point, direction }: Wall): void {
  const isPlane = shape.form === "plane";
  for (const axis of isPlane && pose.turns ? [] : axes) {
    if (isPlane ? direction[axis] === 1 : direction[axis] === 0)
      low[axis] = Math.max(low[axis], point[axis] - shape.radius);
    if (isPlane ? direction[axis] === -1 : direction[axis] === 0)
      high[axis] = Math.min(high[axis], point[axis] + shape.radius);
  }
}

export function extentOf({ setting, walls }: State): Extent {
  const content = new Bounds();
  const sides = unlimited();
  const swings = setting.swings.length > 0;
  for (const wall of walls) {
    if (wall.shape.form === "facets") {
      includeFacets(content, wall);
      continue;
    }
    // A wall that moves is followed, and the view does not shrink after it.
    const limits = wall.moves ? unlimited() : sides;
    closeOff(limits, wall);
    for (const axis of axes)
      for (const limit of limits) if (Number.isFinite(limit[axis])) content.includeAlong(axis, limit[axis]);
  }
  for (const axis of axes) {
    for (const { min, max } of [...setting.inlets, ...setting.swings])
      for (const side of [min[axis], max[axis]]) if (side != null) content.includeAlong(axis, side);
    // An open box is the view that the scene asks for, but a pendulum that is made longer must not swing out of it.
    const isOpen =
      setting.period[axis] === 0 && !walls.some(({ pose, direction }) => pose.isSide && direction[axis] !== 0);
    const isUsed = axis < setting.dimensions;
    if (isUsed && isOpen && swings) {
      for (const side of [setting.min[axis], setting.max[axis]]) if (side != null) content.includeAlong(axis, side);
      continue;
    }
    sides[0][axis] = isUsed ? (setting.min[axis] ?? sides[0][axis]) : 0;
    sides[1][axis] = isUsed ? (setting.max[axis] ?? sides[1][axis]) : 0;
  }
  return { sides, content, hasMachine: swings || walls.some(({ shape }) => shape.form !== "plane") };
}
