import type { Vec } from "../protocol";

// web/engine/seeing is the other side.

export type ForceKind =
  "weight" | "normal" | "friction" | "spring" | "tension" | "joint" | "drag" | "applied" | "attraction";

/** See include/carom/body_force.hpp. */
export interface BodyForce {
  kind: ForceKind;
  body: number;
  force: Vec;
  byBody?: number;
  byWall?: string;
}

/** One body's spell in the beam of one photogate. */
export interface Passage {
  gate: number;
  body: number;
  entered: number;
  /** These two once it has left. */
  left?: number;
  travel?: Vec;
  /** It began in the beam, or was moved by hand. */
  isSpoilt: boolean;
}

declare module "../protocol" {
  interface Actions {
    forces: { op: "forces"; on: boolean };
    photogates: { op: "photogates"; beams: Vec[][] };
  }
  interface Queries {
    /** About the largest force to come. */
    foreseenForce: number;
  }
  interface Frame {
    /** The springs' part of the potential energy. */
    springEnergy: number;
    /** Null unless they were asked for, and in a crowd. */
    forces: BodyForce[] | null;
    /** The latest, with the oldest first. */
    passages: Passage[];
  }
}
