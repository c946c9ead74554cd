import path from "node:path";
import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { embedEngine } from "./embed-engine.js";
import { packScript } from "./pack-script.js";

const build = process.env.CAROM_BUILD ?? path.resolve("../build");

/** KaTeX offers twenty fonts in three formats. The page embeds the few that its formulas use, in one. */
const fewerFonts = {
  name: "fewer-fonts",
  enforce: "pre",
  transform(css, id) {
    if (!id.endsWith("katex.min.css")) return null;
    const used = /KaTeX_(Main-Regular|Math-Italic|Size[1-4]-Regular)\.woff2/;
    return css.replace(/@font-face\{[^}]*\}/g, (face) =>
      used.test(face) ? face.replace(/,url\([^)]*\.(woff|ttf)\) format\("[a-z]+"\)/g, "") : "",
    );
  },
};

export default defineConfig({
  plugins: [fewerFonts, embedEngine(path.join(build, "wasm")), packScript, viteSingleFile()],
  build: { outDir: path.join(build, "lab"), emptyOutDir: true, target: "es2022", modulePreload: false },
});
