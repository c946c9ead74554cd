// What the page and the engine say to each other. web/engine is the other side.

export type Vec = [number, number, number];

/** Requests that change something. Each is answered with a frame. */
export type Action =
  | { op: "tick"; seconds: number }
  | { op: "speed"; factor: number }
  | { op: "command" | "interrupt"; line: string }
  | { op: "load"; text: string; source: string }
  | { op: "restore"; run: Run; time: number; latest: number }
  | { op: "set"; path: string; value: string }
  | { op: "setVelocity"; body: number; velocity: number[] }
  /** Takes a `point` of the body, in its own axes, to `at`. */
  | { op: "hold"; body: number; at: number[]; point?: Vec }
  | { op: "nudge"; body: number; by: number[] }
  /** Each of `ways` is −1, 0 or 1: along the body's x, along its y, and anticlockwise. */
  | { op: "fire"; body: number; ways: Vec }
  | { op: "release" | "coast" | "add" | "play" }
  | { op: "remove"; body: number }
  | { op: "ghost" | "loads"; on: boolean }
  | Actions[keyof Actions];

/** A feature adds its own by declaring this interface again, as it may `Queries`, `Setting` and `Frame`. */
export interface Actions {
  /** Starts the scene again with one student's values. */
  student: { op: "student"; student: number };
  /** Starts it again with these in place of its own. */
  lesson: { op: "lesson"; questions?: Question[]; ranges?: Range[] };
}

/** Requests that change nothing, and their results. */
export interface Queries {
  /** All that are kept, as `carom run --events` lists them. */
  collisions: Collision[];
  /** The newest first, with contacts that have not ended, and with the rounds of one instant as one. */
  latestCollisions: Collision[];
  ticks: number[];
  explain: Explanation | null;
  completions: string[];
  names: string[];
  /** A text with the changes between two others made in it; null if it cannot be read. */
  merge: string | null;
  /** The built-in scenes. Before them comes the given one, with no name or text, if it is none of them. */
  gallery: {
    name?: string;
    text?: string;
    title: string;
    about: string;
    dimensions: number;
    topic: string;
    isForClass: boolean;
  }[];
  /** The value of each of some `paths` as the scene now starts, or as it would for a `student`. */
  givens: Record<string, number>;
  /** The paths that a student is told besides those of the ranges. */
  unrangedGivens: string[];
  /** One for each question, as the scene now starts or as it would for a `student`. It may be given other `questions`. */
  answers: (Solution | { error: string })[];
  /** One for each range: the values of a `student`. */
  studentValues: number[];
}

/** Labels of one consistent system. Each is empty unless the scene names it. */
export interface Units {
  length: string;
  mass: string;
  time: string;
}

/** docs/scene-keys.md explains these two. A null is a key left out. */
export interface Question {
  ask: string;
  answer: string;
  take: "value" | "change" | "rise" | "max" | "min";
  time: number | null;
  when: string | null;
  reaches: number;
  occurrence: number;
  measured_from: number;
  tolerance: number;
  margin: number;
  predict: boolean;
  hide: string[] | null;
}

export interface Range {
  path: string;
  min: number;
  max: number;
  step: number;
}

/** A reply is right if it is `within` so much of the `value`. */
export interface Solution {
  value: number;
  within: number;
  time: number;
}

export interface Edit {
  time: number;
  kind: "set" | "hold" | "release" | "fire" | "coast";
  /** A path, or the body to hold or fire. */
  target: string;
  value: string;
  /** By which the body is held, if not by its centre. */
  point?: Vec;
}

/** All that the engine needs to make a run again, to the last bit. A script leads to its text from the scene as loaded. */
export interface Run {
  /** The scene with every change written in, which Restart starts. */
  text: string;
  script: string;
  /** The scene that this run started from. */
  firstText: string;
  firstScript: string;
  edits: Edit[];
}

/** What has changed in the run: `edits` follow the first `kept` of the old ones. */
export interface RunChange extends Partial<Run> {
  kept: number;
  edits: Edit[];
  /** A scene has been loaded. */
  isFresh: boolean;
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

/** A wall at rest. */
export interface Shape {
  name: string;
  /** A tube is a circle or a cylinder; facets make a polyline or a mesh. */
  form: "plane" | "tube" | "facets";
  /** On a plane, or on a tube's axis. */
  point: Vec;
  /** A plane's normal, or a tube's axis. */
  direction: Vec;
  radius: number;
  /** Three for each facet. A segment's last two are the same. */
  corners: Vec[];
}

/** A wall is turned by `angle` about the line through `pivot` along `axis`, and then moved by `shift`. */
export interface Pose {
  isPresent: boolean;
  /** Of the box. */
  isSide: boolean;
  slides: boolean;
  turns: boolean;
  shakes: boolean;
  pivot: Vec;
  axis: Vec;
  angle: number;
  shift: Vec;
  /** How far the surface of a plane that is a belt has run, before it is turned. */
  travel: Vec;
}

/** A null is infinite. */
export interface Region {
  min: (number | null)[];
  max: (number | null)[];
}

export interface Look {
  /** It is no block of a track. */
  round: boolean;
  fixed: boolean;
  color: string;
  /** A shape's boundary, in diameters about its centre of mass. Empty for a disc. */
  outline: [number, number][];
  /** A clump's, measured likewise. Empty for any other body. */
  spheres: { centre: Vec; radius: number }[];
}

export interface Box extends Region {
  period: Vec;
  /** How far along x the periodic image above has slid. */
  shearOffset: number;
}

/** What stays the same until the scene is edited or a stage begins, but for a box that moves. */
export interface Setting extends Box {
  title: string;
  about: string;
  dimensions: number;
  sinks: Region[];
  /** Where bodies are poured in. */
  inlets: Region[];
  /** Where bodies that hang from something fixed can swing. */
  swings: Region[];
  /** The walls of arcs or splines, with their control points at rest. */
  curves: { name: string; points: Vec[] }[];
  /** The meshes and polylines that are belts, with arrows on them at rest. A polyline's `normal` is zero. */
  belts: { name: string; arrows: { at: Vec; heading: Vec; normal: Vec }[] }[];
  warmup: number;
  hasSpin: boolean;
  /** The engine follows every body's angle. */
  hasAngles: boolean;
  looks: Look[];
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
  color: "material" | "speed" | "force";
  units: Units;
  /** The scene asks for the class view. */
  isForClass: boolean;
  topic: string;
  /** The switches that are on at first. */
  show: string[];
  /** The two ends of each beam. On a track they are the same. */
  photogates: [Vec, Vec][];
  duration: number | null;
  questions: Question[];
  ranges: Range[];
  /** The paths that can be graphed. The first is the time. */
  columns: string[];
}

/** As `carom run --json` prints it. */
export interface Summary {
  time: number;
  /** Those that are present. */
  bodies: number;
  contacts: "hard" | "soft";
  step: number | null;
  steps: number;
  safe_step: number | null;
  stiffness: number | null;
  collisions: number;
  /** `kinetic` includes `rotational`. */
  energy: Record<
    "kinetic" | "rotational" | "potential" | "contact" | "total" | "initial" | "dissipated" | "work" | "error",
    number
  >;
  momentum: { initial: number[]; total: number[]; external: number[]; error: number };
  /** About the origin: in 2D one number. Null where it means nothing, as in a periodic box. */
  angular_momentum?: Record<"initial" | "total" | "external", number | number[] | null> & { error: number | null };
  balanced: boolean;
  walls: Record<string, { impulse: number[] }>;
  warnings: string[];
}

/** A body in lasting contact with a still wall. include/carom/ride.hpp explains each term. */
export interface Ride {
  time: number;
  body: string;
  wall: string;
  mass: number;
  gravity: number;
  cosine: number;
  speed: number;
  curvature: number;
  lift: number;
  normalForce: number;
}

export interface Frame {
  /** Changes when the scene starts again. */
  start: number;
  /** Changes then too, and at an edit at time 0. */
  timeline: number;
  earliest: number;
  latest: number;
  playing: boolean;
  busy: boolean;
  /** The time that a command is on its way to. */
  goal: number | null;
  /** The share of the speed asked for that the last tick achieved. */
  pace: number;
  wantsGhost: boolean;
  hasGhost: boolean;
  summary: Summary;
  /** Those that have begun by `latest`. */
  stages: { name: string; from: number; to: number }[];
  /** Where each part of the frame's numbers ends. New rows for the graphs follow the last. */
  ends: Record<
    "bodies" | "spins" | "loads" | "ghost" | "rods" | "ropes" | "bonds" | "pins" | "welds" | "chains" | "wallLoad",
    number
  >;
  /** The sliders' values now, and in the scene that Restart starts. */
  controls: { path: string; value: number; start: number }[];
  /** One for each shape. */
  poses: Pose[];
  springs: [Vec, Vec][];
  /** Those that act now, in each body's axes. */
  thrusts: { body: number; thrust: Vec; torque: number }[];
  /** Null unless this is a small 2D scene with a still curve. `takeOff` is the last moment of contact before the latest. */
  riding: { now: Ride | null; takeOff: Ride | null } | null;
  centre: Vec;
  centreVelocity: Vec;
  /** A row of the graphs' columns. */
  present: (number | null)[];
  /** The terminal's. A link is left to the page, which knows the address and the view. */
  replies: { text: string; isError: boolean; isLink: boolean }[];
  run?: RunChange;
  setting?: Setting;
  /** Only while it moves. */
  box?: Box;
  /** Only when they have changed. */
  shapes?: Shape[];
}

export interface Side {
  mass: number | null;
  before: Vec;
  after: Vec;
}

export interface Collision {
  number: number;
  /** How many impacts of this pair at this instant it stands for. */
  rounds: number;
  /** A soft contact that has not ended. */
  isOpen: boolean;
  time: number;
  a: string;
  b: string;
  sides: [Side, Side];
  impulse: number;
  loss: number;
  duration: number;
  overlap: number;
}

/** A wall's or a fixed body's are all 0. */
export interface LeverSide {
  inertia: number;
  arm: Vec;
  spinBefore: number;
  spinAfter: number;
  lever: number;
  frictionLever: number;
  otherAngular: number;
}

/** A collision of a shape. `Leverage` in include/carom/explain.hpp explains the terms. */
export interface Levers {
  point: Vec;
  friction: number;
  sides: [LeverSide, LeverSide];
  closing: number;
  restitution: number;
  inverseMass: number;
  coupling: number;
  impulse: number;
  isolated: boolean;
}

/** Velocities and impulses are components along `axis`. Pairs are for a, then b. */
export interface Explanation {
  collision: Collision;
  axis: Vec;
  before: [number, number];
  after: [number, number];
  /** The impulse on each from this contact, and from all else. */
  push: [number, number];
  other: [number, number];
  vCm: number;
  restitution: number;
  momentum: [number, number];
  isolated: boolean;
  hasFriction: boolean;
  /** Null unless a shape took part. */
  levers: Levers | null;
  search: [time: number, gap: number][];
  force: [time: number, force: number][];
}
