import type { Lab } from "../lab";
import { say } from "../words";
import { fromBase64Url, pack, strictText, toBase64Url, unpack } from "./packing";
import { forOthers, speeds, type Opening, type Snapshot, type View } from "./snapshot";
import { digest } from "./storage";

// docs/lab.md gives the formats.

/** Firefox opens no address much longer than this. */
export const longestLink = 1_000_000;

function write(parts: URLSearchParams, name: string, lengthName: string, text: string): void {
  const bytes = new TextEncoder().encode(text);
  parts.set(lengthName, String(bytes.length));
  parts.set(name, toBase64Url(bytes));
}

function read(parts: URLSearchParams, name: string, lengthName: string): string {
  const bytes = fromBase64Url(parts.get(name) ?? "?");
  if (bytes.length !== Number(parts.get(lengthName))) throw new RangeError();
  return strictText(bytes);
}

/** A page that is written into another, such as a notebook, has none. */
export const hasAddress = location.protocol !== "about:";

/** In a frame, the address bar and the history belong to the page around it. */
export const isFramed = window.parent !== window;

/** This page's address without a link; failing that, the usual one of `carom lab`. */
export const plainAddress = (): string => (hasAddress ? location.href.replace(/#.*/, "") : "http://127.0.0.1:8137/");

/** Of format 1, which is made at once and opens in every release. Null if it would be too long. */
export function linkTo({ work: { run, draft }, view }: Snapshot): string | null {
  if (run.text.length > longestLink) return null;
  const parts = new URLSearchParams({ format: "1" });
  write(parts, "scene", "bytes", run.text);
  if (draft) write(parts, "draft", "draft-bytes", draft.text);
  parts.set("speed", String(view.speed));
  if (view.ghost) parts.set("ghost", "on");
  const link = `${plainAddress()}#${parts.toString()}&${forOthers(view).picture}`;
  return link.length <= longestLink ? link : null;
}

/** What follows the `#` in a link of format 2, which is short enough for a QR code. */
export async function shortHash({ work: { run }, view }: Snapshot, lab: Lab): Promise<string> {
  const name = (await lab.ask("gallery", { given: "" })).find(({ text }) => text === run.text)?.name;
  const parts = new URLSearchParams({
    format: "2",
    ...(name ? { name, digest: digest(run.text) } : { packed: await pack(run.text) }),
  });
  if (view.speed !== 1) parts.set("speed", String(view.speed));
  if (view.ghost) parts.set("ghost", "on");
  return `${parts.toString()}&${forOthers(view).picture}`;
}

/** What a link opens, and what the user must be told about that. */
export type Linked = Opening & { warning?: string };

/** A printed code outlasts releases, and the scene of its name may have changed since. */
async function builtIn(name: string, made: string | null, lab: Lab): Promise<Linked> {
  const text = (await lab.ask("gallery", { given: "" })).find((scene) => scene.name === name)?.text;
  if (text === undefined)
    throw new Error(say("This copy of the lab has no scene “{name}”. Choose one under Scenes.", { name }));
  if (made === null || made === digest(text)) return { text };
  const warning = say("This link was made with another version of this scene, so its numbers and answers may differ.");
  return { text, warning };
}

/** Null if the address holds no scene. Throws an Error that says what is wrong with a broken one. */
export async function readLink(hash: string, lab: Lab): Promise<Linked | null> {
  if (hash.length <= 1) return null;
  const parts = new URLSearchParams(hash.slice(1));
  if (Number(parts.get("format")) > 2) throw new Error(say("This link was made by a newer version of Carom."));
  const speed = speeds.find((factor) => factor === Number(parts.get("speed"))) ?? 1;
  const view: View = { speed, ghost: parts.has("ghost"), picture: parts.toString() };
  const [name, packed] = [parts.get("name"), parts.get("packed")];
  if (name) return { ...(await builtIn(name, parts.get("digest"), lab)), view };
  try {
    const text = packed ? await unpack(packed) : read(parts, "scene", "bytes");
    const draft = parts.has("draft-bytes") ? { text: read(parts, "draft", "draft-bytes"), base: text } : null;
    return { text, draft, view };
  } catch {
    throw new Error(
      say("This link is damaged or cut short, so its scene cannot be opened. Copy the whole of it again."),
    );
  }
}
