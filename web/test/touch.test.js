import assert from "node:assert/strict";
import { isReddish, pixelsIn3d, red, watchAxes, watchTexts } from "./pictures.js";
import { onAPhone } from "./suite.js";
import { eventually, near } from "./support.js";

const ball = `dimensions = 3\nworld = {min = [-3, -3, -3], max = [3, 3, 3]}
  body = [{position = [0, 0, 0], diameter = 2, color = "${red}"}]`;

/** Puts down a finger at the first point of each stroke, moves them together to the second, and lifts them. */
async function touch(user, ...strokes) {
  const session = await user.page.context().newCDPSession(user.page);
  const pointsAt = (share) =>
    strokes.map(([from, to], id) => ({ id, x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) }));
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: pointsAt(0) });
  for (const share of [0.25, 0.5, 0.75, 1])
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: pointsAt(share) });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

const shifted = ({ x, y }, across, down = 0) => ({ x: x + across, y: y + down });
const swipe = (user, from, across, down) => touch(user, [from, shifted(from, across, down)]);

/** Doubles the distance between two level fingers. */
const spread = (user, middle) =>
  touch(user, ...[-40, 40].map((arm) => [shifted(middle, arm), shifted(middle, 2 * arm)]));

async function middleOf(user, selector) {
  await user.page.locator(selector).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await user.page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

const scrolled = (user) => user.page.evaluate(() => scrollY);

async function swipeScrolls(user, selector) {
  const from = shifted(await middleOf(user, selector), 130, -70);
  const before = await scrolled(user);
  await swipe(user, from, 0, -100);
  await eventually(async () => assert.ok((await scrolled(user)) > before + 50));
}

onAPhone({
  "a swipe over the picture scrolls the page": (user) => swipeScrolls(user, "#stage"),

  async "a swipe over a graph scrolls the page"(user) {
    await user.tab("Time Graph");
    await swipeScrolls(user, "#time-graph canvas");
    assert.equal(await user.page.getByRole("button", { name: "Autoscale", pressed: true }).count(), 1);
  },

  async "a finger drags a body upward without scrolling, a tap changes nothing, and a pinch magnifies"(user) {
    await user.open(`dimensions = 2\nworld = {min = [-6, -4], max = [6, 4]}
      body = [{name = "disc", position = [0, 0], diameter = 2, velocity = [-1, 0], color = "${red}"}]`);
    const disc = await user.find("#stage", red);
    await swipe(user, disc, 4, 3);
    assert.deepEqual(await user.type("disc.position; disc.velocity"), ["[0, 0]", "[-1, 0]"]);

    const [start, top] = [await user.find("#stage", red), await scrolled(user)];
    await swipe(user, start, 0, -disc.width);
    assert.equal(await scrolled(user), top);
    near(await user.value("disc.position.y"), 2, 0.15);

    const before = await user.find("#stage", red);
    await spread(user, before);
    await eventually(async () => {
      const after = await user.find("#stage", red);
      near(after.width / before.width, 2, 0.1);
      near(Math.hypot(after.x - before.x, after.y - before.y), 0, 2);
    });
    await user.click("Reset view");
    assert.equal((await user.find("#stage", red)).width, before.width);
  },

  async "a level pinch narrows a time graph's window alone"(user) {
    const axes = await watchAxes(user, "#time-graph");
    await user.tab("Time Graph");
    await user.type("run 30");
    await spread(user, await middleOf(user, "#time-graph canvas"));
    await eventually(async () => assert.equal(await user.labelled("window").inputValue(), "5"));
    await user.type("run 30");
    assert.equal((await axes()).x.at(-1), 60);
    assert.equal(await user.page.evaluate(() => visualViewport.scale), 1);
  },

  async "in 3D a pinch comes closer, and a swipe scrolls the page"(user) {
    await user.open(ball);
    const before = await pixelsIn3d(user, isReddish);
    await spread(user, await middleOf(user, "#stage-3d"));
    await eventually(async () => near((await pixelsIn3d(user, isReddish)).count / before.count, 4, 0.3));
    await swipeScrolls(user, "#stage-3d");
  },

  async "tabs, names, axes, exponents and remove buttons all fit"(user) {
    const textsOn = await watchTexts(user);
    const isWithin = async (inner, outer) => {
      const [a, b] = [await inner.boundingBox(), await user.page.locator(outer).boundingBox()];
      assert.ok(a.x >= b.x && a.x + a.width <= b.x + b.width + 0.5);
    };
    await user.tab("Multi Graph");
    await user.type("run 3");
    await isWithin(user.page.getByRole("tablist"), "#views");
    const written = (await textsOn("#stage")).map(({ text }) => text);
    assert.ok(written.includes("block 1") && written.includes("block 2"));
    for (const graph of ["#xy-graph", "#time-graph"])
      assert.ok((await textsOn(`${graph} canvas`)).filter(({ align }) => align === "right").length >= 3);

    await user.open(ball);
    await user.type("body1.mass = 1.234e-17; world.gravity.z = -8.888e-48");
    for (const name of ["body1.mass", "Gravity, z, value"]) {
      const field = user.labelled(name);
      await eventually(async () => assert.match(await field.inputValue(), /e-/));
      assert.ok(await field.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth), name);
    }
    await isWithin(user.labelled("Remove body1"), "#views");
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
});
