import assert from "node:assert/strict";
import { eventually } from "./support.js";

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
  const card = user.page.getByRole("button", { name: new RegExp(`· ${name}$`) });
  const title = await card.locator("b").innerText();
  await card.click();
  await eventually(async () => assert.equal(await user.page.locator("h1").innerText(), title));
}
