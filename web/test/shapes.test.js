import assert from "node:assert/strict";
import { red, watchTexts } from "./pictures.js";
import { checkEquations, choose, editor, has } from "./steps.js";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, near } from "./support.js";

const plank = `dimensions = 2\nworld = {min = [-6, -4], max = [6, 4]}\nshape.plank = {size = [4, 1]}
  body = [{name = "plank", shape = "plank", mass = 2, position = [0, 0], color = "${red}"}]`;

/** The disc hits the bar, whose inertia is 5, at (-1, 1) from its centre. */
const discAndBar = `dimensions = 2\nworld = {min = [-6, -4], max = [6, 4]}\ncontact = {restitution = 0.5}
  shape.bar = {size = [2, 4]}
  body = [{diameter = 1, mass = 1, position = [-2.5, 0], velocity = [2, 2]}, {shape = "bar", mass = 3, position = [0, 0]}]`;

const flameShows = (user, shows) =>
  eventually(async () => assert.equal((await user.find("#stage", "#ffd75e")) !== null, shows));

const movesOn = async (user) => {
  const time = () => user.page.locator("#clock").innerText();
  const from = await time();
  await eventually(async () => assert.notEqual(await time(), from));
};

fromAFile({
  async "a shape is drawn at its angle, in a crowd too, and is dragged by the point that was grabbed"(user) {
    await user.open(plank);
    await user.labelled("velocity").uncheck();
    const { x, y, width, height } = await user.find("#stage", red);
    near(width / height, 4, 0.4);
    const unit = (width + 2) / 4;
    await user.drag({ x, y: y - unit }, { x: x + unit, y: y - 2 * unit }); // within its reach, but beside it
    assert.deepEqual(await user.type("plank.position"), ["[0, 0]"]);

    const level = (await user.find("#stage", red)).y; // typing may have scrolled the page
    await user.drag({ x: x + 1.8 * unit, y: level }, { x: x + 1.8 * unit, y: level - 2 * unit });
    const [across, up, angle] = (await user.type("plank.position.x; plank.position.y; plank.angle")).map(Number);
    assert.ok(angle > 0.3);
    near(Math.hypot(across + 1.8 * Math.cos(angle) - 1.8, up + 1.8 * Math.sin(angle) - 2), 0, 0.1);

    await user.open(`${plank}\nfill = [{count = 70, shape = "plank", diameter = 0.2, min = [3, -4]}]`);
    await user.type(`plank.angle = ${Math.PI / 2}`);
    await has(user.labelled("plank.angle"), "1.571");
    const upright = await user.find("#stage", red);
    near(upright.height / upright.width, 4, 0.4);
  },

  async "a shape's collision is worked through with its lever arms, which the picture shows"(user) {
    const textsOn = await watchTexts(user);
    await user.open(discAndBar);
    await user.type("run 0.8");
    await user.sees("#working", /lever arm[^]*1\.9565/); // 1.5 x 2 / (1 + 1/3 + 1/5)
    assert.equal(await checkEquations(user), 7);
    await user.sees("#energy-key", /rotation 0\.383/); // J^2 / 2 I
    await user.sees("#angular-ledger", /now\s+-5$/);
    await user.click("Show it in the picture");
    await eventually(async () => assert.ok((await textsOn("#stage")).some(({ text }) => text === "r₂")));

    await user.type("reset; contact.friction = 0.1; run 0.8");
    await user.sees("#working", /Friction gave[^]*1\.9313/);
    assert.equal(await checkEquations(user), 8);
    await user.type("reset; run.contacts = soft; world.gravity.y = -1; run 0.8");
    await user.sees("#working", /something else acted too/);
    assert.equal(await checkEquations(user), 5);
  },

  async "a thruster fires while its key is held, is never left on, and leaves the text alone"(user) {
    await user.open(plank.replace("[-6, -4], max = [6, 4]}", '[-6, -4], max = [6, 4], boundary = "periodic"}'));
    const text = await editor(user).inputValue();
    const { keyboard } = user.page;
    await user.labelled("command").press("w");
    assert.deepEqual(await user.type("time"), ["0"]);

    for (const end of [
      () => keyboard.up("w"),
      () => user.page.evaluate(() => dispatchEvent(new Event("blur"))),
      () => user.reload(),
    ]) {
      await user.page.locator("h1").click();
      await keyboard.down("w");
      await movesOn(user);
      await user.sees("#energy-ledger", /work done on it\s+(?!0\s)\d/);
      await flameShows(user, true);
      await end();
      assert.deepEqual(await user.type("run 0.1; plank.thrust"), ["[0, 0]"]);
      await keyboard.up("w");
    }
    assert.ok((await user.value("plank.velocity.y")) > 0);
    await has(editor(user), text);
    await user.click("Undo");
    await has(user.labelled("plank.velocity.y"), "0");
  },
});

onAPhone({
  async "there are one to six boxes, and two fingers fire two thrusters"(user) {
    await choose(user, "rigid-body-collisions");
    for (const count of [6, 1]) {
      await user.labelled("Number of bodies").selectOption(`${count}`);
      await eventually(async () => assert.equal(await user.page.locator("#flown option").count(), count));
    }
    await user.page.locator("#jets").scrollIntoViewIfNeeded();
    const touchPoints = [];
    for (const name of ["Thrust forward (W)", "Turn left (Q)"]) {
      const { x, y } = await user.labelled(name).boundingBox();
      touchPoints.push({ id: touchPoints.length, x: x + 10, y: y + 10 });
    }
    const session = await user.page.context().newCDPSession(user.page);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await eventually(async () => assert.ok(Number(await user.labelled("body1.spin").inputValue()) > 0.5));
    await flameShows(user, true);
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.deepEqual(await user.type("pause; body1.thrust; body1.torque"), ["[0, 0]", "0"]);
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
});
