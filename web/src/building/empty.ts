import { say } from "../words";

/** The text of a scene with nothing in it yet. */
function emptyScene(title: string, about: string, dimensions: number, tables: string, controls: string[]): EmptyScene {
  const text = `dimensions = ${dimensions}
title = ${JSON.stringify(title)}

[units]
length = "m"
mass = "kg"
time = "s"

[run]
duration = 5

${tables}

[view]
class = true
${dimensions === 2 ? 'show = ["trails"]\n' : ""}controls = ${JSON.stringify(controls).replaceAll(",", ", ")}
`;
  return { title, about, text };
}

export interface EmptyScene {
  title: string;
  about: string;
  text: string;
}

const sideView = `[world]
min = [0, 0]
max = [3, 2]
boundary = "open"
gravity = [0, -9.81]

[contact]
restitution = 0.5

[[wall]]
name = "floor"
point = [0, 0]
normal = [0, 1]`;

/** What a lesson is built in. */
export const emptyScenes: EmptyScene[] = [
  emptyScene(say("Track"), say("An empty track for carts and springs."), 1, "[world]\nmin = 0\nmax = 2", [
    "contact.restitution",
  ]),
  emptyScene(say("Side view"), say("A floor and gravity, for ramps, pendulums and throws."), 2, sideView, [
    "contact.restitution",
    "contact.friction",
  ]),
  emptyScene(say("Air table"), say("Seen from above, for pucks."), 2, "[world]\nmin = [0, 0]\nmax = [3, 2]", [
    "contact.restitution",
  ]),
];
