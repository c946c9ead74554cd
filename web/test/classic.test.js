import assert from "node:assert/strict";
import { fromAFile } from "./suite.js";
import { eventually, near } from "./support.js";

// In the default scene x = 2.5 - 2 cos(sqrt(12) t) until it reaches 2.4.
const firstHit = Math.acos(0.05) / Math.sqrt(12);
const speedAtHit = Math.sqrt(12 * 3.99);

fromAFile({
  async "plays, pauses, steps, slows down and restarts"(user) {
    await user.click("Step");
    await user.sees("#clock", /^0\.025$/);
    await user.click("Play");
    await eventually(async () => assert.ok(Number(await user.page.getByRole("timer").innerText()) > 0.6));
    await user.click("Pause");
    await user.sees("#play", /Play/);
    await user.click("Restart");
    await user.sees("#clock", /^0\.000$/);
    await user.sees("#energy-key", /potential 12/);
    await user.page.getByLabel("Speed").selectOption("1/100");
    await user.click("Play");
    await user.sees("#clock", /^0\.00[1-9]\d\d$/);
  },

  async "has four tabs, which keys reach too, and a show sim switch"(user) {
    const shown = () => user.page.locator(".view:visible").evaluateAll((views) => views.map(({ id }) => id).join());
    assert.deepEqual(await user.page.getByRole("tab").allInnerTexts(), ["Sim", "Graph", "Time Graph", "Multi Graph"]);
    await user.tab("Graph");
    assert.equal(await shown(), "sim,xy-graph");
    await user.page.keyboard.press("ArrowRight");
    assert.equal(await shown(), "sim,time-graph");
    await user.tab("Multi Graph");
    await user.page.getByRole("switch", { name: "show sim" }).uncheck();
    assert.equal(await shown(), "xy-graph,time-graph");
  },

  async "graphs a jump of velocity at its true instant"(user) {
    await user.tab("Time Graph");
    await user.type("run 1");
    const [heading, ...rows] = String(await user.download("CSV"))
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    assert.deepEqual(heading, ["time", "block1.velocity.x", "block2.velocity.x", "energy.kinetic"]);
    const jump = rows.findIndex((row) => Number(row[2]) > 0);
    near(Number(rows[jump - 1][0]), firstHit, 1e-14);
    near(Number(rows[jump][0]), firstHit, 1e-14);
    near(Number(rows[jump][2]), speedAtHit / 2, 1e-12);
    await user.click("Add a value");
    assert.equal(await user.page.locator("#time-graph select").count(), 4);
  },

  async "graphs any value against any other, and pans, zooms, dots and clears"(user) {
    await user.tab("Graph");
    await user.type("run 3");
    await user.labelled("x axis").selectOption("energy.potential");
    await user.labelled("y axis").selectOption("energy.kinetic");
    for (const line of String(await user.download("CSV"))
      .trim()
      .split("\n")
      .slice(1)) {
      const [, potential, kinetic] = line.split(",").map(Number);
      near(potential + kinetic, 12, 1e-12);
    }
    const curve = () => user.find("#xy-graph canvas", "--colour0");
    const whole = await curve();
    await user.click("Zoom out");
    near((await curve()).width / whole.width, 1 / 1.5, 0.05);
    await user.drag(whole, { x: whole.x + 30, y: whole.y });
    near((await curve()).x, whole.x + 30, 14);
    await user.click("Autoscale");
    near((await curve()).width, whole.width, 1);
    const lines = await user.picture("#xy-graph canvas");
    await user.click("Dots");
    assert.notEqual(await user.picture("#xy-graph canvas"), lines);
    await user.click("Clear");
    assert.ok((await curve()).width < 12);
  },

  async "drags a block, which pushes the other to the wall, and makes that the start"(user) {
    const block = await user.find("#stage", "--colour0");
    const other = await user.find("#stage", "--colour1");
    near((other.x - block.x) / block.width, 2.5 / 0.6, 0.15);
    await user.drag(block, { x: 1300, y: block.y });
    near(await user.value("block1.position"), 6.1, 1e-6);
    near(await user.value("block2.position"), 6.7, 1e-6);
    near(await user.value("energy.initial"), 3 * 3.6 ** 2, 1e-4);
  },

  async "holds a block under a finger while the scene runs"(_, visit) {
    const user = await visit(undefined, { hasTouch: true, viewport: { width: 390, height: 800 } });
    await user.page.getByLabel("Speed").selectOption("1/100");
    await user.click("Play");
    const block = await user.find("#stage", "--colour1");
    const session = await user.page.context().newCDPSession(user.page);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: block.x, y: block.y }] });
    await session.send("Input.dispatchTouchEvent", {
      type: "touchMove",
      touchPoints: [{ x: block.x + 100, y: block.y }],
    });
    await eventually(async () => near((await user.find("#stage", "--colour1")).x, block.x + 100, 3));
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await user.sees("#play", /Pause/);
    assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await user.leave();
  },

  async "moves a body by keyboard"(user) {
    await user.page.locator("#stage").focus();
    await user.page.keyboard.press("Space");
    await user.page.keyboard.press("ArrowRight");
    near(await user.value("block2.position"), 3.1, 1e-12);
  },

  async "sliders and their fields apply at once, as work"(user) {
    await user.type("run 0.1");
    await user.labelled("Stiffness of spring 1, value").fill("24/2");
    await user.page.keyboard.press("Enter");
    near(await user.value("energy.work"), 12 * Math.cos(Math.sqrt(12) * 0.1) ** 2, 1e-12);
    await user.labelled("Restitution").press("Home");
    assert.equal(await user.value("contact.restitution"), 0);
    await user.labelled("Mass of block 1, value").fill("-1");
    await user.page.keyboard.press("Enter");
    await user.sees("#notice", /above 0/);
    await eventually(async () => assert.equal(await user.labelled("Mass of block 1, value").inputValue(), "0.5"));
    await user.sees("#verdict", /The books balance/);
  },

  async "the terminal has history and completion, and refuses with a reason"(user) {
    assert.deepEqual(await user.type("block2.mass = 1/4; block2.mass"), ["0.25"]);
    assert.match((await user.type("block2.mass = alert(1)", { fails: true }))[0], /must be a number above 0/);
    const line = user.page.getByLabel("command");
    await line.press("ArrowUp");
    await line.press("ArrowUp");
    assert.match(await line.inputValue(), /^block2.mass = 1\/4/);
    await line.fill("run 1; energy.kin");
    await line.press("Tab");
    await eventually(async () => assert.equal(await line.inputValue(), "run 1; energy.kinetic"));
    assert.equal(await user.value("block2.mass"), 0.25);
  },

  async "typesets the mathematics"(user) {
    assert.ok((await user.page.locator("#mathematics .katex-display").count()) >= 7);
    assert.ok(
      await user.page.evaluate(() => document.fonts.load("italic 1em KaTeX_Math").then(({ length }) => length > 0)),
    );
  },

  async "adds and removes bodies, and edits their values in the table"(user) {
    await user.click("Add a body");
    await user.labelled("body1.velocity.x").fill("2");
    await user.page.keyboard.press("Enter");
    assert.equal(await user.value("momentum.total.x"), 3);
    await user.click("Remove block1");
    await eventually(async () => assert.equal(await user.page.locator("#bodies tbody tr").count(), 2));
    assert.equal(await user.value("energy.total"), 3);
  },

  async "drags a velocity arrow, and shows momentum, trails and the centre of mass"(user) {
    const block = await user.find("#stage", "--colour1");
    const tip = { x: block.x, y: block.y - block.height / 2 - 12 };
    await user.drag(tip, { x: tip.x - 60, y: tip.y });
    assert.ok((await user.value("block2.velocity")) < 0);
    await user.labelled("momentum").check();
    assert.ok(await user.find("#stage", "--colour5"));
    await eventually(async () => assert.ok(await user.find("#momentum-sum", "--colour1")));
    await user.labelled("trails").check();
    await user.type("run 0.1");
    await user.type("run 0.1");
    for (const name of ["trails", "centre of mass", "centre-of-mass frame"]) {
      const before = await user.picture("#stage");
      await user.labelled(name).click();
      assert.notEqual(await user.picture("#stage"), before, name);
    }
  },
});
