import assert from "node:assert/strict";
import { checkEquations, choose, editor, enter, has } from "./steps.js";
import { fromAFile } from "./suite.js";
import { eventually } from "./support.js";

fromAFile({
  async "the working follows an edit in the past, and its equations hold under any contacts"(user) {
    await user.type("run 2");
    await user.click("Work through collision 1");
    await user.sees("#working", /1\.7299/);
    assert.equal(await checkEquations(user), 5);
    await user.type("goto 0.1; block2.mass = 0.5; run 0.4");
    await user.sees("#working", /3\.4598/); // equal masses: v_cm = sqrt(12 x 3.99) / 2

    await user.page.getByLabel("Find each instant by").selectOption("bisection");
    await user.sees("#working", /halved the interval/);

    await user.type("reset; run.contacts = soft; contact.stiffness = 200");
    await user.click("Next collision");
    await user.sees("#collision-count", /^1 so far/);
    await user.sees("#working", /something else acted too[^]*The shaded area/);
    assert.equal(await checkEquations(user), 2);

    await user.open(`dimensions = 2\nworld = {min = [0, 0], max = [9, 4]}\ncontact = {restitution = 0.8}
      body = [{position = [2, 2], diameter = 1, velocity = [3, 0]}, {position = [4, 2.5], diameter = 1}]`);
    await user.type("next");
    await user.sees("#working", /along \(0\.866, 0\.5\)/);
    assert.equal(await checkEquations(user), 5);
    await user.type("next");
    await user.sees("#working", /ymax cannot move/);
    assert.equal(await checkEquations(user), 2);
  },

  async "an inelastic hit on a block at the wall is one row for each contact"(user) {
    await user.open(`dimensions = 1\nworld = {min = 0, max = 5}\ncontact = {restitution = 0}
      body = [{position = 1, width = 1, mass = 1, velocity = 2}, {position = 4.5, width = 1, mass = 3}]`);
    await user.type("run 2");
    await user.sees("#collision-count", /^2 so far/);
    await user.sees("#collision-rows", /xmax/);
    assert.doesNotMatch(await user.page.locator("#collision-rows").innerText(), /rounds/);
    const impulses = await user.page.locator("#collision-rows td:nth-child(6)").allInnerTexts();
    assert.deepEqual(impulses, ["2", "2"]);
  },

  async "a field follows the engine while it has the focus, and a refusal goes once it is mended"(user) {
    const position = user.labelled("block1.position.x");
    await position.selectText();
    await user.page.evaluate(() => document.getElementById("next").click());
    await has(position, "2.4");
    await enter(user, "Mass of block 1, value", "-1");
    await user.sees("#notice", /above 0/);
    await enter(user, "Mass of block 1, value", "1.23456e-17");
    await user.page.locator("#notice").waitFor({ state: "hidden" });
    const mass = user.labelled("block1.mass");
    await has(mass, "1.235e-17");
    assert.ok(await mass.evaluate((field) => field.scrollWidth <= field.clientWidth));
  },

  async "shows 0 where there is only rounding, and counts a set-up at time 0 as the start"(user) {
    await user.open(`dimensions = 1\ncontact = {restitution = 0}
      body = [{position = 0, width = 1, mass = 3, velocity = 0.1}, {position = 2, width = 1, mass = 1}]`);
    await enter(user, "body2.velocity.x", "-0.3");
    await user.sees("#energy-ledger", /at the start\s+0\.06\s+\+ work done on it\s+0\s/);
    await user.type("run 5");
    assert.notEqual(await user.value("momentum.initial"), 0);
    await user.sees("#energy-ledger", /as kinetic\s+0\s/);
    await has(user.labelled("body1.velocity.x"), "0");
    await user.sees("#working", /moves at/);
    for (const panel of ["#momentum-ledger", "#collision-rows", "#energy-key", "#bodies", "#working"])
      assert.doesNotMatch(await user.page.locator(panel).innerText(), /e-1\d|−1\d/, panel);
  },

  async "the ghost goes back with the run"(user) {
    await user.type("contact.stiffness = 100");
    await user.labelled("ghost of the other").check();
    await user.labelled("velocity").uncheck();
    const pictureAt = async (time) => {
      await user.type(`goto ${time}`);
      await user.sees("#play", /Play/);
      return user.picture("#stage");
    };
    const first = await pictureAt(1);
    await pictureAt(2);
    assert.ok((await pictureAt(1)) === first);
  },

  async "the stiffness is the one in force"(user) {
    await user.type("run.contacts = soft; contact.stiffness = 300; run 0.1; contact.stiffness = 500; goto 0.05");
    await has(user.labelled("Contact stiffness, value"), "300");
    await user.open(`dimensions = 3\nrun = {contacts = "soft"}\nmaterial.default = {youngs_modulus = 1e5}
      body = [{position = [0, 0, 0], diameter = 1}]`);
    assert.equal(await user.labelled("Contact stiffness, value").isVisible(), false);
  },

  async "a scene that is too long can be neither run from the editor nor linked"(user) {
    await user.open(`dimensions = 1\n${"# padding\n".repeat(80_000)}body = [{position = 0, width = 1}]`);
    assert.equal(await user.page.locator("#apply").isDisabled(), true);
    await has(editor(user), "");
    await user.click("Link");
    await user.sees("#notice", /too long for a link/);
    assert.doesNotMatch(await user.address(), /#/);
  },

  async "a slider gets its range back after a large value, and loses no step of a held key"(user) {
    const drag = user.labelled("Damping (drag)");
    await drag.fill("100");
    const middle = await user.value("world.drag");
    await enter(user, "Damping (drag), value", "1e6");
    await enter(user, "Damping (drag), value", `${middle}`);
    await has(drag, "100");
    await drag.focus();
    for (let repeat = 0; repeat < 50; repeat++) await user.page.keyboard.down("ArrowRight");
    await user.page.keyboard.up("ArrowRight");
    assert.equal(await user.value("world.drag"), 1.5 * middle);
    await user.click("Undo");
    await has(drag, "100");
  },

  async "every body has a row, with Remove in sight, and the focus stays in the table"(user) {
    await choose(user, "billiards");
    await user.click("Add a body");
    await eventually(async () => assert.equal(await user.page.locator("#bodies tbody tr").count(), 17));
    const focused = () =>
      user.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.innerText);
    assert.equal(await focused(), "Add a body");
    await user.page.setViewportSize({ width: 360, height: 800 });
    const remove = user.page.getByRole("button", { name: /^Remove/ }).first();
    assert.ok((await remove.boundingBox()).x < 330);
    await remove.press("Enter");
    await eventually(async () => assert.equal(await user.page.locator("#bodies tbody tr").count(), 16));
    assert.match(await focused(), /^Remove/);

    await choose(user, "gas");
    await user.click("Later bodies");
    await user.sees("#body-count", /^21 to 40 of 500$/);
    await user.labelled("body21.mass").waitFor();
  },
});
