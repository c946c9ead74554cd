import type { Region, Vec } from "../protocol";

// web/engine/drawing/loads.cpp is the other side.

export type WallQuantity = "pressure" | "shear" | "impact" | "wear";

/** The part of a box that is in a cylinder, or all of it if the radius is 0. */
export interface Probe extends Region {
  name: string;
  centre: Vec;
  axis: Vec;
  radius: number;
}

/** From centre to centre, or to a wall. Its normal force is below 0 where it pulls. */
export interface Link {
  from: Vec;
  to: Vec;
  force: number;
}

/** A facet of a wall where it is now, with its load for each unit of area. A segment's last two corners are the same. */
export interface Tile {
  corners: [Vec, Vec, Vec];
  load: number;
}

declare module "../protocol" {
  interface Actions {
    chains: { op: "chains"; on: boolean };
    wallLoad: { op: "wallLoad"; quantity: WallQuantity | "" };
  }
  interface Setting {
    probes: Probe[];
    /** Some wall has facets, and some wall keeps the load on each. */
    hasFacets: boolean;
    hasMaps: boolean;
  }
}

function unpack<Item>(numbers: Float64Array, stride: number, make: (row: Float64Array) => Item): Item[] {
  return Array.from({ length: numbers.length / stride }, (_, row) =>
    make(numbers.subarray(row * stride, (row + 1) * stride)),
  );
}

const pointIn = (row: Float64Array, at: number): Vec => [row[at] ?? 0, row[at + 1] ?? 0, row[at + 2] ?? 0];

export const linksIn = (numbers: Float64Array): Link[] =>
  unpack(numbers, 7, (row) => ({ from: pointIn(row, 0), to: pointIn(row, 3), force: row[6] ?? 0 }));

export const tilesIn = (numbers: Float64Array): Tile[] =>
  unpack(numbers, 10, (row) => ({ corners: [pointIn(row, 0), pointIn(row, 3), pointIn(row, 6)], load: row[9] ?? 0 }));
