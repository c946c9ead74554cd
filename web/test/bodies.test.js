import assert from "node:assert/strict";
import { isReddish, pixelsIn3d, red, ruledBy } from "./pictures.js";
import { fromAFile } from "./suite.js";
import { eventually, near } from "./support.js";

// Along the legend.
const [lowest, oneFifth, halfway, threeFifths, highest] = ["#3350b5", "#6d4dbe", "#c8469b", "#d8547e", "#f7b626"];
const crowd = "fill = [{count = 70, diameter = 0.1, min = [-3, 2.3], max = [3, 3]}]";

fromAFile({
  async "marks a disc's turning, alone and in a crowd"(user) {
    for (const others of ["", crowd]) {
      await user.open(`dimensions = 2\nworld = {min = [-3, -3], max = [3, 3]}\n${others}
        body = [{position = [0, 0], diameter = 4, spin = ${Math.PI / 2}, color = "${red}"}]`);
      const at = await ruledBy(user, [0, 0], 4);
      const marked = async () => {
        const around = [await at([1.3, 0]), await at([0, 1.3]), await at([-1.3, 0]), await at([0, -1.3])];
        return around.map((colour) => colour !== red);
      };
      assert.deepEqual(await marked(), [true, false, false, false]);
      await user.type("run 1");
      assert.deepEqual(await marked(), [false, true, false, false]);
      await user.type("reset");
      assert.deepEqual(await marked(), [true, false, false, false]);
    }
  },

  async "marks a sphere's turning"(user) {
    await user.open(`dimensions = 3
      body = [{position = [0, 0, 0], diameter = 1, spin = [0, 0, ${Math.PI / 2}], color = "${red}"}]`);
    const bright = async () => (await pixelsIn3d(user, (r, g, b) => isReddish(r, g, b) && r > 200)).x;
    const atFirst = await bright();
    await user.type("goto 1");
    assert.ok(Math.abs((await bright()) - atFirst) > 3);
    await user.type("goto 4");
    near(await bright(), atFirst, 0.5);
  },

  async "friction from the slider makes a sliding disc roll, in the table and the graph"(user) {
    await user.open(`dimensions = 2\nworld = {min = [0, 0], max = [40, 4], gravity = [0, -10]}
      body = [{name = "disc", position = [2, 1], diameter = 2, velocity = [3, 0]}]`);
    assert.equal(await user.labelled("disc.spin").count(), 0);
    await user.labelled("Friction").fill("100");
    assert.equal(await user.value("contact.friction"), 0.5);
    await user.type("run 2");
    // A disc ends up rolling at two thirds of its speed.
    await eventually(async () => assert.equal(await user.labelled("disc.spin").inputValue(), "-2"));
    await user.tab("Graph");
    await user.labelled("y axis").selectOption("disc.spin");
    const lastRow = String(await user.download("CSV"))
      .trim()
      .split("\n")
      .at(-1);
    near(Number(lastRow.split(",").at(-1)), -2, 1e-12);
    await user.labelled("disc.spin").fill("5");
    await user.page.keyboard.press("Enter");
    assert.equal(await user.value("disc.spin"), 5);
  },

  async "colours by speed as the scene asks, with a legend, and a link keeps another choice"(user, visit) {
    const disc = (x, speed) => `{position = [${x}, 0], diameter = 1, velocity = [0, ${speed}], color = "${red}"}`;
    await user.open(`dimensions = 2\nview = {color = "speed"}\nbody = [${disc(0, 0)}, ${disc(2, 2.5)}, ${disc(4, 5)}]`);
    await user.sees("#legend", /^0\s+≥ 5$/);
    const [left, middle, right] = await Promise.all([lowest, halfway, highest].map((one) => user.find("#stage", one)));
    assert.ok(left.x < middle.x && middle.x < right.x);
    await user.labelled("Colour by").selectOption("material");
    await eventually(async () => assert.ok(await user.find("#stage", red)));
    assert.equal(await user.page.locator("#legend").isVisible(), false);

    const friend = await visit((await user.type("url"))[0]);
    assert.equal(await friend.labelled("Colour by").inputValue(), "material");
    await friend.leave();
  },

  async "colours by force under hard contacts too"(user) {
    await user.open(`dimensions = 1\nview = {color = "force"}\nworld = {min = 0, max = 4, gravity = -1}
      body = [{position = 0.5, width = 1, mass = 5}, {position = 3, width = 1}]`);
    await user.type("run 0.1");
    await user.sees("#legend", /^0\s+≥ 5$/);
    const [resting, falling] = await Promise.all([highest, lowest].map((one) => user.find("#stage", one)));
    assert.ok(resting.x < falling.x);
  },

  async "colours a stack by the forces on each body"(user) {
    // Each weighs 1, so the lower bears 1 from above and 2 from below, and the upper 1.
    await user.open(`dimensions = 1\nrun = {contacts = "soft"}\nview = {color = "force"}
      world = {min = 0, max = 4, gravity = -1}\ncontact = {stiffness = 100}
      body = [{position = 0.48, width = 1, mass = 1}, {position = 1.47, width = 1, mass = 1}, {position = 3, width = 1}]`);
    await user.sees("#legend", /≥ 5$/);
    const [lower, upper, free] = await Promise.all(
      [threeFifths, oneFifth, lowest].map((one) => user.find("#stage", one)),
    );
    assert.ok(lower.x < upper.x && upper.x < free.x);
  },

  async "neither draws nor lists a body before it is poured, or after it has gone down a sink"(user) {
    await user.open(`dimensions = 2\nrun = {contacts = "soft"}\nworld = {min = [0, 0], max = [4, 6]}
      fill = [{count = 2, rate = 0.1, diameter = 1, velocity = [0, -1], min = [0, 4], max = [4, 6], color = "${red}"}]
      sink = [{min = [0, 0], max = [4, 1]}]`);
    for (const [time, names] of [
      [7, ["body1"]],
      [12, []],
      [17, ["body2"]],
      [2, []],
    ]) {
      await user.type(`goto ${time}`);
      await user.sees("#body-rows", new RegExp(names.length > 0 ? `^\\W*${names}\\W[^b]*$` : "^$"));
      const drawn = await user.find("#stage", red);
      assert.equal(!!drawn, names.length > 0);
      if (drawn) near(drawn.width, drawn.height, 2);
    }
  },
});
