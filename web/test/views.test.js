import assert from "node:assert/strict";
import { blue, isGreyish, isReddish, pixelsIn3d, red } from "./pictures.js";
import { fromAFile, inEveryBrowser } from "./suite.js";
import { exported, near } from "./support.js";

const ball = `dimensions = 3\nbody = [{position = [0, 0, 0], diameter = 1, color = "${red}"}]`;

const cameraOf = async (user) => JSON.parse(new URLSearchParams((await user.type("url"))[0]).get("camera"));

async function dragIn3d(user, across, down) {
  await user.page.locator("#stage-3d").scrollIntoViewIfNeeded();
  const { x, y } = await user.page.locator("#stage-3d").boundingBox();
  await user.drag({ x: x + 20, y: y + 20 }, { x: x + 20 + across, y: y + 20 + down });
}

inEveryBrowser({
  async "a click on a block is no edit, a key keeps its velocity, and a drag moves it"(user) {
    await user.type("run 2; goto 1");
    const script = await user.type("script");
    const [position, velocity] = [await user.value("block2.position"), await user.value("block2.velocity")];
    assert.ok(velocity > 1);
    const block = await user.find("#stage", "--colour1");
    await user.drag(block, { x: block.x + 2, y: block.y });
    await user.page.keyboard.press("ArrowRight");
    assert.deepEqual(await user.type("script"), script);
    assert.equal(await user.labelled("Timeline").inputValue(), "500");

    await user.page.locator("#png").press("Tab");
    for (const key of ["Space", "ArrowUp", "ArrowRight"]) await user.page.keyboard.press(key);
    near(await user.value("block2.position"), position + 0.1, 1e-12);
    assert.equal(await user.value("block2.velocity"), velocity);

    const moved = await user.find("#stage", "--colour1");
    await user.drag(moved, { x: moved.x + moved.width, y: moved.y });
    near(await user.value("block2.position"), position + 0.1 + 0.6, 0.05);
  },

  async "in 3D a drag turns the camera, which outlasts a reload, and Reset view brings it back"(user) {
    await user.open(ball);
    await dragIn3d(user, 100, 30);
    const { turn, tilt } = await cameraOf(user);
    assert.ok(turn < -1.5 && tilt > 0.5);
    await user.reload();
    near((await cameraOf(user)).turn, turn, 1e-12);
    await user.click("Reset view");
    assert.equal(await cameraOf(user), null);
  },
});

fromAFile({
  // One careless :has() is enough to do that, and it halves the frames of a crowd.
  async "a frame does not restyle the whole page"(user) {
    await user.type("run 1");
    const browser = user.page.context().browser();
    await browser.startTracing(user.page, { categories: ["devtools.timeline"] });
    await user.page.locator("#play").click();
    await user.page.waitForFunction(() => Number(document.getElementById("clock").textContent) > 2);
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const counts = traceEvents.flatMap(({ name, args }) => (name === "UpdateLayoutTree" && args.elementCount) || []);
    const all = await user.page.evaluate(() => document.querySelectorAll("*").length);
    const usual = counts.sort((a, b) => a - b)[Math.floor(0.75 * counts.length)];
    assert.ok(usual < all / 4, `${usual} of ${all} elements`);
  },

  async "a turned camera holds while an open scene grows, and goes into a link"(user, visit) {
    const flier = (way, colour) =>
      `{position = [${way}, 0, 0], velocity = [${way}, 0, 0], diameter = 1, color = "${colour}"}`;
    await user.open(`dimensions = 3\nbody = [${flier(1, red)}, ${flier(-1, blue)}]`);
    const { width, height } = await user.page.locator("#stage-3d").boundingBox();
    const sideOfRed = async (viewer) => Math.sign((await pixelsIn3d(viewer, isReddish)).x - width / 2);
    assert.equal(await sideOfRed(user), 1);
    await dragIn3d(user, height / 2, 0);
    await user.type("run 10");
    assert.equal(await sideOfRed(user), -1);
    const friend = await visit((await user.type("url"))[0]);
    assert.equal(await sideOfRed(friend), -1);
    await friend.leave();
  },

  async "a panned camera keeps up with the pointer, and can be reset"(user) {
    await user.open(ball);
    const before = await pixelsIn3d(user, isReddish);
    await user.page.keyboard.down("Control");
    await dragIn3d(user, 120, 40);
    await user.page.keyboard.up("Control");
    const after = await pixelsIn3d(user, isReddish);
    near(Math.hypot(after.x - before.x - 120, after.y - before.y - 40), 0, 3);
    await user.click("Reset view");
    assert.deepEqual(await pixelsIn3d(user, isReddish), before);
  },

  async "frames the silo, and not the wide box that its fill's cylinder narrows"(_, visit) {
    const user = await visit(exported(`${process.cwd()}/../examples/silo/silo.toml`).url);
    const { top, bottom } = await pixelsIn3d(user, isGreyish);
    assert.ok(bottom - top > 0.6 * (await user.page.locator("#stage-3d").boundingBox()).height);
    await user.leave();
  },

  async "frames the circle that bodies are poured in, with or without a box round it"(user) {
    for (const box of ["", "min = [-50, -50], max = [50, 50],"]) {
      await user.open(`dimensions = 2\nrun = {contacts = "soft"}\nwall = [{points = [[-1, 0], [1, 0]]}]
        fill = [{count = 1, rate = 1, diameter = 0.2, ${box} cylinder = {center = [0, 7], radius = 1}}]`);
      const { height } = await user.page.locator("#stage").boundingBox();
      near((await user.find("#stage", "--wall")).width / (height - 58), 2 / 8, 0.03);
    }
  },

  async "the momentum diagram shows z, and it and the arrows grow back when the momenta shrink"(user) {
    await user.open(`dimensions = 3
      body = [{position = [0, 0, 0], diameter = 1, mass = 1000, velocity = [0, 0, 2], color = "${red}"}]`);
    await user.labelled("momentum").check();
    const arrow = await user.find("#momentum-sum", red);
    assert.ok(arrow.height > 60 && arrow.width < 15);
    await user.type("run 0.1; body1.mass = 1");
    near((await user.find("#momentum-sum", red)).height, arrow.height, 1);

    await user.open(`dimensions = 1\nworld = {min = 0, max = 20}\ncontact = {restitution = 0.01}
      body = [{position = 19, width = 1, mass = 1, velocity = 20}]`);
    const { width } = await user.find("#momentum-sum", "--colour0");
    await user.type("run 4");
    near((await user.find("#momentum-sum", "--colour0")).width, width, 2);
    assert.ok((await user.find("#stage", "--colour5")).width > 15);
  },

  async "rounding does not set the scale of the colours"(user) {
    await user.open(`dimensions = 1\nrun = {contacts = "soft"}\nview = {color = "force"}
      body = [{position = 0.2, width = 0.1}, {position = 0.3, width = 0.1}]`);
    await user.sees("#legend", /≥ 1$/);
  },
});
