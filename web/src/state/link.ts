import { speeds, type Opening, type Snapshot } from "./snapshot";

// docs/lab.md gives the format.

/** Firefox opens no address much longer than this. */
export const longestLink = 1_000_000;

function write(parts: URLSearchParams, name: string, lengthName: string, text: string): void {
  let binary = "";
  for (const byte of new TextEncoder().encode(text)) binary += String.fromCharCode(byte);
  parts.set(lengthName, String(binary.length));
  parts.set(name, btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
}

function read(parts: URLSearchParams, name: string, lengthName: string): string {
  const binary = atob((parts.get(name) ?? "?").replaceAll("-", "+").replaceAll("_", "/"));
  if (binary.length !== Number(parts.get(lengthName))) throw new RangeError();
  return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(binary, (letter) => letter.charCodeAt(0)));
}

/** A page that is written into another, such as a notebook, has none. */
export const hasAddress = location.protocol !== "about:";

/** This page's address without a link; failing that, the usual one of `carom lab`. */
export const plainAddress = (): string => (hasAddress ? location.href.replace(/#.*/, "") : "http://127.0.0.1:8137/");

/** Null if it would be too long. */
export function linkTo({ work: { run, draft }, view }: Snapshot): string | null {
  if (run.text.length > longestLink) return null;
  const parts = new URLSearchParams({ format: "1" });
  write(parts, "scene", "bytes", run.text);
  if (draft) write(parts, "draft", "draft-bytes", draft.text);
  parts.set("speed", String(view.speed));
  if (view.ghost) parts.set("ghost", "on");
  const link = `${plainAddress()}#${parts.toString()}&${view.picture}`;
  return link.length <= longestLink ? link : null;
}

/** Null if the address holds no scene. Throws an Error that says what is wrong with a broken one. */
export function readLink(hash: string): Opening | null {
  if (hash.length <= 1) return null;
  const parts = new URLSearchParams(hash.slice(1));
  if (Number(parts.get("format")) > 1) throw new Error("This link was made by a newer version of Carom.");
  try {
    const text = read(parts, "scene", "bytes");
    const draft = parts.has("draft-bytes") ? { text: read(parts, "draft", "draft-bytes"), base: text } : null;
    const speed = speeds.find((factor) => factor === Number(parts.get("speed"))) ?? 1;
    return { text, draft, view: { speed, ghost: parts.has("ghost"), picture: parts.toString() } };
  } catch {
    throw new Error("This link is damaged or cut short, so its scene cannot be opened. Copy the whole of it again.");
  }
}
