import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import Papa from "papaparse";
import ts from "typescript";
import { build } from "vite";

// Finds the texts that the table of words must have.

const read = (file) => fs.readFileSync(file, "utf8");

function filesIn(folder, ending) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(file, ending) : file.endsWith(ending) ? [file] : [];
  });
}

export const readTable = () => Papa.parse(read("src/words/table.csv"), { header: true, skipEmptyLines: true });

/** A blank page whose global `module` has the exports of a source file. */
export async function pageWith(browser, entry, options = {}) {
  const lib = { entry, name: "module", formats: ["iife"] };
  const [{ output }] = await build({ configFile: false, logLevel: "warn", build: { lib, write: false } });
  const page = await browser.newPage(options);
  await page.addScriptTag({ content: output[0].code });
  return page;
}

function saidIn(file) {
  const said = [];
  const visit = (node) => {
    if (ts.isCallExpression(node) && node.expression.escapedText === "say") {
      assert.ok(ts.isStringLiteralLike(node.arguments[0]), `${file} calls say without a literal`);
      said.push(node.arguments[0].text);
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, read(file), ts.ScriptTarget.Latest));
  return said;
}

export async function pagePhrases(browser) {
  const page = await pageWith(browser, "src/words/markup.ts");
  const marked = await page.evaluate((html) => {
    const found = [];
    module.translateMarkup(new DOMParser().parseFromString(html, "text/html").body, (text) => (found.push(text), text));
    return found;
  }, read("index.html"));
  await page.close();
  return [...marked, ...filesIn("src", ".ts").flatMap(saidIn)];
}

/** The titles, sentences and questions of the built-in scenes. */
export const scenePhrases = () =>
  filesIn("../scenes", ".toml").flatMap((file) =>
    [...read(file).matchAll(/^(?:title|about|ask) = (".*")/gm)].map(([, quoted]) => JSON.parse(quoted)),
  );

/** Whether a built-in scene, the builder or the engine gives things such a name. */
export function isGivenName(noun) {
  const files = [...filesIn("../scenes", ".toml"), ...filesIn("src/building", ".ts"), "../docs/scenes.md"];
  return [...files, "../docs/scene-keys.md"].some((file) =>
    new RegExp(`["\`]${noun.replaceAll(" ", "_")}(\\d|_|["\`$])`).test(read(file)),
  );
}
