import assert from "node:assert/strict";
import { fromAFile } from "./suite.js";
import { eventually, near } from "./support.js";

// The ball falls by 5 in one unit of time, and then coasts.
const falling = `dimensions = 2
world = {min = [-5, -20], max = [5, 12], gravity = [0, -10]}
body = [{name = "ball", diameter = 1, position = [0, 10]}]
fill = [{count = 3, diameter = 1, min = [1, 0], max = [5, 4], stage = "coast"}]
view = {speed = 2}
stage = [{name = "fall", duration = 10, until = "ball.position.y < 5"},
         {name = "coast", duration = 0.25, set = {world.gravity = [0, 0]}}]`;

fromAFile({
  async "plays through the stages, stops at their end, and names them under the timeline"(user) {
    await user.open(falling);
    await user.type("reset; resume");
    await eventually(async () => near(await user.value("time"), 1.25, 1e-12));
    await user.sees("#play", /Play/);
    near(await user.value("ball.position.y"), 2.5, 1e-9);
    assert.equal(await user.value("bodies"), 4);

    const labels = user.page.locator("#stages span");
    assert.deepEqual(await labels.allTextContents(), ["fall", "coast"]);
    const [fall, coast] = [await labels.first().boundingBox(), await labels.last().boundingBox()];
    near(fall.width / coast.width, 4, 0.1);
    await user.sees('#stages [aria-current="step"]', /coast/);
  },

  async "goes back into an earlier stage, and starts again as the scene is written"(user) {
    await user.open(falling);
    await user.type("pause; goto 1.2; goto 0.5");
    await user.sees('#stages [aria-current="step"]', /fall/);
    assert.equal(await user.value("bodies"), 1);
    assert.equal(await user.page.locator("#stages span").count(), 2);

    await user.type("goto 1.2; contact.restitution = 0.5; reset");
    assert.equal(await user.value("world.gravity.y"), -10);
    await eventually(async () => assert.equal(await user.page.locator("#stages span").count(), 1));
  },

  async "keeps an edit in a later stage through Undo and a reload, and its link starts at the first"(user, visit) {
    await user.open(falling);
    await user.type("goto 1.1; ball.mass = 2");
    await user.type("goto 1.2; ball.mass = 3");
    await user.click("Undo");
    await eventually(async () => assert.equal(await user.value("ball.mass"), 2));
    await user.type("goto 0.5");
    await user.reload();
    await eventually(async () => assert.equal(await user.value("time"), 0.5));
    assert.deepEqual(await user.page.locator("#stages span").allTextContents(), ["fall", "coast"]);
    await user.type("goto 1.25");
    near(await user.value("ball.position.y"), 2.5, 1e-9);
    assert.deepEqual([await user.value("ball.mass"), await user.value("bodies")], [2, 4]);

    const friend = await visit(await user.address());
    assert.deepEqual([await friend.value("world.gravity.y"), await friend.value("bodies")], [-10, 1]);
    await friend.leave();
  },
});
