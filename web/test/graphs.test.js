import assert from "node:assert/strict";
import { pixelsOf, watchAxes } from "./pictures.js";
import { enter } from "./steps.js";
import { fromAFile, inEveryBrowser } from "./suite.js";
import { eventually, near } from "./support.js";

/** x = 3 - cos 2t. */
const swing = `dimensions = 1\nbody = [{name = "cart", width = 1, position = 2, mass = 1}]
  spring = [{from = 0, to = "cart", stiffness = 4, length = 3}]`;

inEveryBrowser({
  async "a time graph follows the clock at any zoom, until it is pulled back, and fits a whole run"(user) {
    const axes = await watchAxes(user, "#time-graph");
    const shows = (from, to) =>
      eventually(async () => {
        const { x } = await axes();
        const spacing = x[1] - x[0];
        assert.ok(from <= x[0] && x[0] <= from + spacing && to - spacing <= x.at(-1) && x.at(-1) <= to, `${x}`);
      });
    await user.tab("Time Graph");
    await user.type("run 30");
    await shows(20, 30);
    await user.click("Zoom out");
    await user.type("run 10");
    await shows(25, 40);
    await enter(user, "window", "2");
    await user.type("run 5");
    await shows(43, 45);

    await user.page.locator("#time-graph canvas").press("ArrowLeft");
    await user.type("run 5");
    await shows(42.7, 44.9);
    await user.click("Whole run");
    await user.type("run 10");
    await shows(0, 60);
    assert.equal(await user.labelled("window").inputValue(), "60");
    await enter(user, "window", "-1");
    await user.sees("#notice", /above 0/);
    await shows(0, 60);
  },
});

fromAFile({
  async "a graph's CSV runs from the start to the present, and says if it is thinned"(user) {
    await user.open(swing);
    await user.tab("Graph");
    await user.type("run 0.1234");
    assert.equal((await user.graphRows()).at(-1)[0], 0.1234);
    assert.equal(await user.page.locator("#notice").isVisible(), false);

    await user.tab("Sim");
    await user.type(Array(50).fill("run 8").join("; ")); // 120 rows for each unit of time
    await user.tab("Graph");
    const rows = await user.graphRows();
    assert.ok(rows.length <= 16385);
    assert.deepEqual([rows[0][0], rows.at(-1)[0]], [0, await user.value("time")]);
    rows.forEach(([time, position], row) => {
      near(position, 3 - Math.cos(2 * time), 1e-9);
      const gap = time - rows[row - 1]?.[0];
      if (row > 0) assert.ok(gap > 0 && gap < (time > 340 ? 0.01 : 0.15), `${gap} before ${time}`);
    });
    await user.sees("#notice", /before time 3\d\d[\d.]* are further apart/);
  },

  async "a graph draws rounding errors as 0, but a small true value to its own scale"(user) {
    const axes = await watchAxes(user, "#time-graph");
    await user.open(`dimensions = 1\nspring = [{from = "a", to = "b", stiffness = 3, length = 3}]
      body = [{name = "a", width = 1, position = 0, mass = 0.3}, {name = "b", width = 1, position = 3.7, mass = 0.7}]`);
    await user.tab("Time Graph");
    for (const menu of ["value 1", "value 2", "value 3"]) await user.labelled(menu).selectOption("momentum.total.x");
    await user.type("run 5");
    assert.ok((await user.graphRows()).some(([, momentum]) => momentum !== 0));
    assert.equal((await axes()).y.at(-1), 1);
    await user.type("reset; a.velocity = 1e-9; run 5");
    near((await axes()).y.at(-1), 3e-10, 0.4e-10);
  },

  async "a wall's force is graphed through hits and edits, before the warm-up too"(user) {
    await user.open(`dimensions = 1\nrun = {warmup = 50, duration = 100}\nworld = {min = 0, max = 4, gravity = -2}
      body = [{position = 0.5, width = 1, mass = 3}, {name = "ball", position = 3, width = 1}]
      view = {graph = ["walls.xmin.force"]}`);
    await user.tab("Graph");
    await user.type("run 0.503; ball.velocity = 0.1; run 0.5");
    const [first, ...rows] = await user.graphRows();
    assert.deepEqual(first, [0, NaN]);
    for (const [, force] of rows) near(force, -6, 1e-6);
    await user.type("run 3");
    assert.ok((await user.graphRows()).slice(1).every(([, force]) => force <= 0));
  },

  async "a link keeps the zoom and Dots, and one with nonsense for them opens as usual"(user, visit) {
    await user.tab("Multi Graph");
    await enter(user, "window", "3");
    await user.click("Dots", user.page.locator("#xy-graph"));
    const [url] = await user.type("url");
    const nonsense = `&camera={"zoom":1e999}&graph-view=[&series-view={"x":[2,2],"y":"a"}`;
    for (const [address, window, dots] of [
      [url, "3", 1],
      [url.replace(/&graph-view.*/, nonsense), "10", 0],
    ]) {
      const friend = await visit(address);
      assert.equal(await friend.labelled("window").inputValue(), window);
      assert.equal(await friend.page.getByRole("button", { name: "Dots", pressed: true }).count(), dots);
      await friend.leave();
    }
  },

  async "a picture has its key above the curves, and the scale of its colours"(user) {
    await user.tab("Time Graph");
    await user.labelled("Colour by").selectOption("speed");
    await user.type("pause");
    const plot = await user.page.locator("#time-graph canvas").boundingBox();
    const views = await user.page.locator("#views").boundingBox();
    const png = await user.download("PNG");
    // At time 0 the third curve is one dot, low in the plot.
    const key = await pixelsOf(user, png, (r, g, b) => r === 0x1f && g === 0x94 && b === 0x70);
    assert.ok(key.top < plot.y - views.y - 8);
    const amber = await pixelsOf(user, png, (r, g, b) => r > 240 && g > 160 && b < 60);
    assert.ok(amber.count > 50 && amber.top > views.height);
  },
});
