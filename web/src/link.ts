/** What a shared link holds. The engine writes the scene's part; docs/lab.md gives the format. */
export interface Link {
  sceneText: string;
  view: URLSearchParams;
}

/** Null if the address holds no scene. Throws an Error that says what is wrong with a broken one. */
export function readLink(hash: string): Link | null {
  if (hash.length <= 1) return null;
  const parts = new URLSearchParams(hash.slice(1));
  if (Number(parts.get("format")) > 1) throw new Error("This link was made by a newer version of Carom.");
  try {
    const binary = atob((parts.get("scene") ?? "?").replaceAll("-", "+").replaceAll("_", "/"));
    if (binary.length !== Number(parts.get("bytes"))) throw new RangeError();
    const bytes = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
    return { sceneText: new TextDecoder("utf-8", { fatal: true }).decode(bytes), view: parts };
  } catch {
    throw new Error("This link is damaged or cut short, so its scene cannot be opened. Copy the whole of it again.");
  }
}
