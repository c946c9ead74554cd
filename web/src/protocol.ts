// What the page and the engine say to each other. web/engine is the other side.

export type Vec = [number, number, number];

/** Requests that change something. Each is answered with a frame. */
export type Action =
  | { op: "tick"; seconds: number; speed: number }
  | { op: "command" | "interrupt"; line: string; speed: number }
  | { op: "load"; text: string; source: string }
  | { op: "set"; path: string; value: string }
  | { op: "setVelocity"; body: number; velocity: number[] }
  | { op: "hold"; body: number; at: number[] }
  | { op: "release" | "add" }
  | { op: "remove"; body: number }
  | { op: "ghost"; on: boolean }
  | { op: "linkParts"; start: string; end: string };

/** Requests that change nothing, and their results. */
export interface Queries {
  collisions: Collision[];
  ticks: number[];
  explain: Explanation | null;
  completions: string[];
  sceneText: string;
  url: string;
  gallery: { name: string; title: string; about: string; text: string; dimensions: number }[];
}

export interface Refusal {
  text: string;
  line: number;
}

export interface Answer {
  error?: Refusal;
  result?: unknown;
  frame?: Frame;
}

/** What stays the same until the scene is edited. A null is infinite. */
export interface Setting {
  title: string;
  about: string;
  dimensions: number;
  min: (number | null)[];
  max: (number | null)[];
  period: Vec;
  walls: { point: Vec; normal: Vec }[];
  looks: { round: boolean; fixed: boolean; color: string }[];
  lookOf: number[];
  /** Of the first few bodies. */
  names: string[];
  /** How many bodies have a table of their own. */
  listed: number;
  slack: number;
  bisects: boolean;
  stepIsGiven: boolean;
  speed: number;
  graph: string[];
  controls: { path: string; value: number }[];
  /** The paths that can be graphed. The first is the time. */
  columns: string[];
}

/** As `carom run --json` prints it. */
export interface Summary {
  time: number;
  bodies: number;
  contacts: "hard" | "soft";
  step: number | null;
  steps: number;
  safe_step: number | null;
  stiffness: number | null;
  collisions: number;
  energy: Record<"kinetic" | "potential" | "contact" | "total" | "initial" | "dissipated" | "work" | "error", number>;
  momentum: { initial: number[]; total: number[]; external: number[]; error: number };
  balanced: boolean;
  walls: Record<string, { impulse: number[] }>;
  warnings: string[];
}

export interface Frame {
  /** Changes when the scene starts again. */
  start: number;
  earliest: number;
  latest: number;
  playing: boolean;
  busy: boolean;
  /** The share of the speed asked for that the last tick achieved. */
  pace: number;
  wantsGhost: boolean;
  hasGhost: boolean;
  summary: Summary;
  springs: [Vec, Vec][];
  centre: Vec;
  centreVelocity: Vec;
  /** A row of the graphs' columns. */
  present: (number | null)[];
  replies: { text: string; isError: boolean }[];
  setting?: Setting;
}

export interface Side {
  mass: number | null;
  before: Vec;
  after: Vec;
}

export interface Collision {
  number: number;
  time: number;
  a: string;
  b: string;
  sides: [Side, Side];
  impulse: number;
  loss: number;
  duration: number;
  overlap: number;
}

export interface Explanation {
  collision: Collision;
  before: [number, number];
  after: [number, number];
  vCm: number;
  reducedMass: number;
  restitution: number;
  momentum: [number, number];
  isolated: boolean;
  search: [time: number, gap: number][];
  force: [time: number, force: number][];
}
