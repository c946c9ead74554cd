import { gzipSync } from "node:zlib";

/** Runs in the page. The element that it adds is gone before its script starts, so a saved copy of the page has none. */
async function unpack(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const text = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
  const { document } = globalThis;
  document.head.appendChild(Object.assign(document.createElement("script"), { type: "module", text })).remove();
}

/** A Vite plugin that stores the page's script gzipped, which saves about 0.7 MB. It must come before the inlining. */
export const packScript = {
  name: "pack-script",
  enforce: "post",
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      for (const chunk of Object.values(bundle).filter(({ isEntry }) => isEntry))
        chunk.code = `(${unpack})("${gzipSync(chunk.code, { level: 9 }).toString("base64")}");`;
    },
  },
};
