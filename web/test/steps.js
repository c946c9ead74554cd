import assert from "node:assert/strict";
import { eventually, near } from "./support.js";

// What a user does at the page's panels.

export const editor = (user) => user.labelled("Scene text");

export const has = (field, value) => eventually(async () => assert.equal(await field.inputValue(), value));

export async function enter(user, label, text) {
  await user.labelled(label).fill(text);
  await user.page.keyboard.press("Enter");
}

export async function typeInEditor(user, change) {
  await user.paste(editor(user), change(await editor(user).inputValue()));
}

/** Opens a built-in scene from the gallery. */
export async function choose(user, name) {
  await user.click("Scenes");
  const card = user.page.locator(`#gallery [data-name="${name}"]`);
  const title = await card.locator("b").innerText();
  await card.click();
  await eventually(async () => assert.equal(await user.page.locator("h1").innerText(), title));
}

/** Works out each side of each equation of the working that is all numbers, and returns how many there were. */
export async function checkEquations(user) {
  let checked = 0;
  for (const source of await user.page.locator("#working annotation").allTextContents()) {
    const sides = source
      .replaceAll(/\\times 10\^\{(.*?)\}/g, "e$1")
      .replaceAll(/\\frac\{(.*?)\}\{(.*?)\}/g, "($1)/($2)")
      .replaceAll("^", "**")
      .replaceAll(/\\cdot|\\,/g, "*")
      .split("=")
      .filter((side) => /^[-+*/().\de ]+$/.test(side));
    const [left, right] = await Promise.all(sides.map((side) => user.page.evaluate(side)));
    if (sides.length < 2) continue;
    const largest = Math.max(...source.match(/[\d.]+/g).map(Number));
    near(left, right, 2e-4 * largest);
    checked++;
  }
  return checked;
}
