import assert from "node:assert/strict";
import { choose, editor, enter, typeInEditor } from "./steps.js";
import { fromAFile } from "./suite.js";
import { carom, eventually, near, write } from "./support.js";

// WALK_SEEDS=1,2,3 takes other walks.
const seeds = (process.env.WALK_SEEDS ?? "1,2").split(",").map(Number);

/** Park and Miller's generator. */
function randomFrom(seed) {
  let state = 48271 * seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function movesOf(user, random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const labelAmong = async (selector) =>
    pick(await user.page.locator(selector).evaluateAll((all) => all.map((one) => one.ariaLabel)));
  const press = (name) => () => user.page.getByRole("button", { name, exact: true }).click({ force: true });
  const moves = {
    slide: async () => pick(await user.page.locator("#sliders [type=range]").all()).fill(`${pick([60, 90, 110, 140])}`),
    set: async () => enter(user, await labelAmong("#sliders .number"), pick(["0,5", "2/3", "-1", "0.9", "x"])),
    setUp: async () => enter(user, await labelAmong("#bodies .number"), pick(["0.4", "1", "2.5"])),
    model: () => user.labelled(pick(["hard", "soft"])).click(),
    speed: () => user.page.getByLabel("Speed").selectOption(pick(["1/10", "1", "2"])),
    ghost: () => user.labelled("ghost of the other").click(),
    scrub: () => user.labelled("Timeline").fill(`${Math.floor(1000 * random())}`),
    run: () => user.type(`run ${random().toFixed(2)}`),
    scene: () => choose(user, pick(["colliding-blocks", "molecule", "newtons-cradle", "bouncing-ball"])),
    type: () => typeInEditor(user, (text) => `# note\n${text}`),
    reload: () => user.reload(),
  };
  for (const name of [
    "Undo",
    "Redo",
    "Restart",
    "Step",
    "Next collision",
    "Previous collision",
    "Add a body",
    "Run this scene",
  ])
    moves[name] = press(name);
  const names = [...Object.keys(moves), "run", "run", "slide", "set", "Undo", "Undo"];
  return () => {
    const name = pick(names);
    return [name, moves[name]];
  };
}

/** What the page shows, as text for each path. */
const shownBy = (user) =>
  user.page.evaluate(() => {
    const shown = [["time", document.getElementById("clock").textContent]];
    for (const slider of document.querySelectorAll(".slider")) {
      const [label, range, field] = slider.children;
      if (slider.checkVisibility()) shown.push([label.title, field.value], [label.title, range.ariaValueText]);
    }
    for (const field of document.querySelectorAll("#bodies input")) shown.push([field.ariaLabel, field.value]);
    const amounts = document.querySelectorAll("#energy-ledger td");
    ["initial", "work", "dissipated", "total", "kinetic", "potential", "contact"].forEach((name, row) =>
      shown.push([`energy.${name}`, amounts[row].textContent]),
    );
    shown.push(["collisions", document.getElementById("collision-count").textContent.replace(/\D/g, "")]);
    shown.push(["bodies", `${document.querySelectorAll("#bodies tbody tr").length}`]);
    shown.push(["contacts", document.querySelector("[name=contacts]:checked").id]);
    shown.push(["title", document.querySelector("h1").textContent]);
    return shown;
  });

async function compareWithEngine(user) {
  const shown = await shownBy(user);
  const printed = await user.type(shown.map(([path]) => path).join("; "));
  shown.forEach(([path, text], index) => {
    const value = Number(printed[index]);
    if (Number.isNaN(value)) return assert.equal(text, printed[index], path);
    const tolerance = path === "time" ? 0.006 : 5.001e-4 * Math.abs(value) + 1e-10;
    assert.ok(Math.abs(Number(text) - value) <= tolerance, `${path} is ${value}, and shown as ${text}`);
  });
}

const walk = (seed) => async (user) => {
  const nextMove = movesOf(user, randomFrom(seed));
  const taken = [];
  for (let step = 1; step <= 36; step++) {
    const [name, move] = nextMove();
    taken.push(name);
    await move();
    await user.type("time");
    if (step % 4 === 0)
      await eventually(() => compareWithEngine(user)).catch((error) => assert.fail(`${taken}: ${error}`));
  }

  // The editor, the address and the command line agree with what Restart starts.
  const saved = String(await user.download("Save"));
  assert.equal(saved, await editor(user).inputValue());
  await user.click("Link");
  await user.sees("#notice", /link/);
  const link = new URLSearchParams((await user.address()).split("#")[1]);
  assert.equal(Buffer.from(link.get("scene"), "base64url").toString(), saved);
  assert.equal(link.get("speed"), await user.page.getByLabel("Speed").inputValue());
  await user.click("Restart");
  const expected = carom(["console", write("walked.toml", saved)], "run 0.5; energy.kinetic");
  near(await user.value("run 0.5; energy.kinetic"), Number(expected), 0);
};

fromAFile(
  Object.fromEntries(seeds.map((seed) => [`after random walk ${seed}, all that is shown is the engine's`, walk(seed)])),
);
