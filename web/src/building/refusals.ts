import { called, say } from "../words";

/** A change that the page itself will not make. Its message is for the user. */
export class Refused extends Error {}

type Rewording = [pattern: RegExp, plainly: (name: string, other: string) => string];

const rewordings: Rewording[] = [
  [
    /^(.+?) and (.+?) (?:overlap by|have the same centre)/,
    (a, b) => say("That would make {a} and {b} overlap. Leave them more room.", { a, b }),
  ],
  [
    /^(?:the centre of )?(.+?) (?:is on the wall|reaches \S+ into the wall|leaves no room|is on the wrong side)/,
    (name) => say("That would put {name} into a wall. Leave it more room.", { name }),
  ],
  [
    /^(.+?) would move nothing/,
    (name) => say("One end of {name} must be on a body, and the other elsewhere.", { name }),
  ],
  [
    /^the ends of (.+?) are in one place|^these points are all/,
    () => say("Its two ends are in one place. Draw it longer."),
  ],
  [
    /^(.+?) (?:could not be met|cannot be met|contradicts|and .+ contradict)/,
    (name) => say("That is more than {name} can follow. Make a smaller change.", { name }),
  ],
  [/^the name (.+) is already in use/, (name) => say("Something else is already called {name}.", { name })],
];

/** The engine's reason, in the words of someone who has not seen the scene's text. */
export function plainly(refusal: string): string {
  const reason = refusal.replace(/^(scene(:\d+)?|[a-z]+ \d+): /, "");
  for (const [pattern, reword] of rewordings) {
    const [match, name = "", other = ""] = pattern.exec(reason) ?? [];
    if (match) return reword(called(name), called(other));
  }
  return say("That cannot be built: {reason}", { reason });
}
