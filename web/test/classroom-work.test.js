import assert from "node:assert/strict";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, near, write } from "./support.js";

const scene = (rest) => `dimensions = 2\nunits = {length = "m", mass = "kg", time = "s"}
  view = {class = true, show = ["trails", "energy"]}
  world = {min = [0, 0], max = [3, 2], boundary = "open", gravity = [0, -10]}\n${rest}`;

const thrown = (velocity) =>
  scene(`wall = [{point = [0, 0], normal = [0, 1]}]
    body = [{name = "ball", position = [0.5, 0.5], velocity = [${velocity}], diameter = 0.2, color = "#ff0000"}]`);

const openData = (user, name) => user.page.locator("#data-file").setInputFiles(write(name, "t,x\n0,1\n1,2\n"));
const hasData = (user, name) => user.page.locator("#panel-compare").getByText(name, { exact: true }).waitFor();

async function choose(user, card, title) {
  await user.click("Scenes");
  await user.page.locator(card).click();
  await user.sees("h1", title);
}

async function measuresARise(user) {
  await user.open(
    scene(`body = [{position = [0.513, 0.513], velocity = [2, 4], diameter = 0.1},
      {position = [0.513, 1.8], diameter = 0.2, fixed = true, color = "#00ff00"},
      {position = [2.513, 1.8], diameter = 0.2, fixed = true, color = "#0000ff"}]`),
  );
  await user.type("run 0.8");
  await user.click("Measure");
  await user.labelled("Ruler").check();
  const [left, right] = [await user.find("#stage", "#00ff00"), await user.find("#stage", "#0000ff")];
  const scale = (right.x - left.x) / 2;
  // The ball started at the first point, and peaked at the second. Each is missed by a few pixels.
  for (const [end, x, y, miss] of [
    [1, 0, 0.513, -3],
    [2, 0.8, 1.313, 3],
  ]) {
    const box = await user.page.getByRole("button", { name: `Ruler, end ${end}` }).boundingBox();
    const to = { x: left.x + x * scale + miss, y: left.y + (1.8 - y) * scale + miss };
    await user.drag({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, to);
  }
  await user.sees("#ruler-components", /^Δx = 0\.[78]\d+ m\sΔy = 0\.80+ m$/);

  const before = await user.page.getByRole("button", { name: /^Ruler, end 2/ }).boundingBox();
  await user.page.getByRole("button", { name: /^Ruler, end 2/ }).press("Shift+ArrowUp");
  const after = await user.page.getByRole("button", { name: /^Ruler, end 2/ }).boundingBox();
  near((before.y - after.y) / 10, 0.9, 0.5);
}

async function wrapsWideTables(user) {
  await choose(user, "[data-name=two-pucks]", /Two pucks/);
  await user.page.addStyleTag({ content: ".accounts { letter-spacing: 0.2em }" }); // as wide as a wordier language
  await user.type("run 2");
  await user.sees("#before-after", /0\.433/);
  assert.ok(await user.page.locator(".accounts").evaluate((row) => row.scrollWidth <= row.clientWidth + 1));
}

onAPhone({ "a ruler snaps to the top of a throw, and steps by about a pixel": measuresARise });

fromAFile({
  "tables that are too wide for one row wrap": wrapsWideTables,

  async "a throw stays in sight beyond an open box, and no energy has no bar"(user) {
    await user.open(thrown("6, 4"));
    await user.type("run 0.8");
    await eventually(async () => assert.ok(await user.find("#stage", "#ff0000")));
    await user.sees("#energy-bars table", /Kinetic[^]*Gravitational/);
    assert.equal(await user.page.locator("#energy-bars .bars [data-key=thermal]").isVisible(), false);
  },

  async "measured data outlast other data, a reload and a visit to another scene"(user) {
    await choose(user, "[data-name=two-carts]", /Two carts/);
    await user.click("Compare");
    await openData(user, "first.csv");
    await hasData(user, "first.csv");
    await openData(user, "second.csv");
    await hasData(user, "second.csv");
    await user.reload();
    if (await user.page.locator("#panel-compare").isHidden()) await user.click("Compare");
    await user.click("Back to first.csv");
    await hasData(user, "first.csv");
    await choose(user, "[data-name=crash-test]", /Crash test/);
    await choose(user, "[data-name=two-carts]", /Two carts/);
    if (await user.page.locator("#panel-compare").isHidden()) await user.click("Compare");
    await hasData(user, "first.csv");
    await user.click("Back to second.csv");
    await hasData(user, "second.csv");
  },

  async "deleting says what else went, and a built scene stays ahead of a later tweak"(user) {
    await user.open(
      scene(`body = [{name = "bob", position = [1, 1], diameter = 0.2, color = "#ff0000"}]
        spring = [{name = "coil", from = [1, 1.8], to = "bob", stiffness = 20, length = 0.5}]`),
    );
    await user.click("Build");
    await user.page.locator("#panel-build .chosen select").selectOption({ label: "bob" });
    await user.click("Delete");
    await user.sees("#notice", /Deleted with it: coil\. Undo/);
    await choose(user, "[data-name=two-carts]", /Two carts/);
    await user.type("cart_A.mass = 0.7");
    await choose(user, "[data-name=crash-test]", /Crash test/);
    await user.click("Scenes");
    await user.sees("#shelf-cards", /^Scene \d+[^]*Two carts/);
  },
});
