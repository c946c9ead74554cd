// A text as it stands in a link.

/** No scene file is longer, and a short link must not unpack into more than a page can hold. */
export const mostSceneBytes = 16 * 2 ** 20;

export function toBase64Url(bytes: Uint8Array): string {
  let binary = "";
  for (const byte of bytes) binary += String.fromCharCode(byte);
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export const fromBase64Url = (letters: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(letters.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

export const strictText = (bytes: BufferSource): string => new TextDecoder("utf-8", { fatal: true }).decode(bytes);

const through = (content: BodyInit, filter: GenericTransformStream): ReadableStream<Uint8Array> | undefined =>
  new Response(content).body?.pipeThrough<Uint8Array>(filter);

/** In zlib's format, whose checksum shows up a link that was damaged. */
export async function pack(text: string): Promise<string> {
  return toBase64Url(new Uint8Array(await new Response(through(text, new CompressionStream("deflate"))).arrayBuffer()));
}

export async function unpack(letters: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > mostSceneBytes) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  const bytes = through(fromBase64Url(letters), new DecompressionStream("deflate"))?.pipeThrough(limit);
  return strictText(await new Response(bytes).arrayBuffer());
}
