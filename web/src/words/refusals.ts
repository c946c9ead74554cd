import { called } from "./paths";
import { say } from "./say";

/** The engine's usual reasons for refusing a value of this `name`, in plain words. Any other is left as it is. */
export function plainRefusal(text: string, name: string): string {
  if (text.endsWith("must be a number above 0.")) return say("{name} must be a number above 0.", { name });
  if (text.endsWith("must be a number from 0 to 1.")) return say("{name} must be a number from 0 to 1.", { name });
  if (text.endsWith("must be a number, 0 or more.")) return say("{name} must be a number, 0 or more.", { name });
  const [, a, b] = /(\S+) and (\S+) overlap by /.exec(text) ?? [];
  if (a && b) return say("That would make {a} and {b} overlap. Leave them more room.", { a: called(a), b: called(b) });
  const [, body] = /(\S+) (?:reaches \S+ into|is on the wrong side of) the wall /.exec(text) ?? [];
  if (body) return say("That would put {name} into a wall. Leave it more room.", { name: called(body) });
  return text;
}
