import assert from "node:assert/strict";
import { blue, colourOf, pixelsIn3d, red, ruledBy, watchTexts } from "./pictures.js";
import { fromAFile } from "./suite.js";
import { eventually, near, write } from "./support.js";

// A ball of weight 20 rests on one tile of a shelf, and a bond holds up one of weight 10. The gate comes later.
const plane = `dimensions = 2
run.contacts = "soft"
contact = {stiffness = 1e5, restitution = 0.1}
world = {min = [-4, -1], max = [4, 6], gravity = [0, -10], boundary = "open", drag = 20}
wall = [{name = "shelf", points = [[-4, 0], [0, 0]], refine = 2.5}, {name = "gate", points = [[0, 5], [0, 6]], stage = "shut"}]
body = [{position = [-1, 1], diameter = 2, mass = 2, color = "${red}"},
        {position = [3, 5], diameter = 1, fixed = true}, {position = [3, 4], diameter = 1, mass = 1, color = "${blue}"}]
bond = [{gap = 0.1, youngs_modulus = 1e4}]
probe = [{name = "corner", min = [-3, 3], max = [-1, 5]}]
stage = [{name = "rest", duration = 2, warmup = 1.5}, {name = "shut", duration = 1}]`;

const space = `dimensions = 3
run.contacts = "soft"
contact = {stiffness = 1e5, restitution = 0.1}
world.gravity = [0, 0, -10]
wall = [{triangles = [[[-2, -2, 0], [2, -2, 0], [0, 2, 0]]], map = true}]
body = [{position = [0, 0, 0.5], diameter = 1, mass = 2, color = "${blue}"}]
probe = [{name = "core", cylinder = {center = [0, 0, 0], axis = [0, 0, 1], radius = 1}}]`;

const tick = async (user, ...names) => {
  for (const name of names) await user.labelled(name).check();
};

fromAFile({
  async "draws force chains, probes and a wall's load in a plane, and keeps them in links"(user, visit) {
    await user.open(plane);
    await user.labelled("velocity").uncheck();
    await user.type("goto 1.9");
    const unwatched = await user.type("body1.position");
    const textsOn = await watchTexts(user);
    await tick(user, "force chains", "probes", "wall load");
    assert.deepEqual(await user.type("reset; goto 1.9; body1.position"), unwatched);

    const paleRed = "#ffa6a6";
    const colourAt = await ruledBy(user, [-1, 1], 2, paleRed);
    // A wall is only three pixels thick.
    const has = async (point, name) =>
      (await Promise.all([-2, 0, 2].map((out) => colourAt(point, [out, out])))).includes(await colourOf(user, name));
    const shows = (point, name) => eventually(async () => assert.ok(await has(point, name), `no ${name} at ${point}`));
    assert.ok(!(await has([0, 5.5], "--wall")));
    await shows([-1, 0.5], "--ink");
    await shows([3, 4.5], "--colour4");
    // The widest stands for 40, and is as wide as the mean radius, which is a third of the ball's diameter.
    await user.sees("#chains-key", /≥ 40$/);
    const [pull, ball] = [await user.find("#stage", "--colour4"), await user.find("#stage", paleRed)];
    near(pull.width, ball.width / 3 / 4, 2.5);
    assert.ok((await textsOn("#stage")).some(({ text }) => text === "corner"));
    await user.sees("#wall-legend", /≥ 10$/);
    assert.equal(await colourAt([-1.8, 0]), "#f7b626");
    await shows([-3, 0], "--wall");
    await user.type("goto 2.1");
    await shows([0, 5.5], "--wall");

    await user.labelled("Colour walls by").selectOption("wear");
    await shows([-1.8, 0], "--wall");
    await eventually(async () => assert.match(await user.address(), /load=wear/));
    const friend = await visit(await user.address());
    await friend.sees("#chains-key", /pulls/);
    assert.equal(await friend.labelled("Colour walls by").inputValue(), "wear");
    await friend.leave();
  },

  async "draws them in space"(user) {
    await user.open(space);
    await user.type("goto 1");
    await tick(user, "force chains", "probes", "wall load");
    const count = async (test) => (await pixelsIn3d(user, test)).count;
    await eventually(async () => assert.ok((await count((r, g) => r > g + 80)) > 5000));
    assert.ok((await count((r, g, b) => g > r + 50 && g > b + 15)) > 200);
    assert.ok((await count((r, g, b) => Math.max(r, g, b) < 110)) > 100);
  },

  async "draws a box at its present size, and refuses files that it cannot read"(user) {
    const box = `dimensions = 2
      run.contacts = "soft"
      world = {min = [-4, -4], max = [4, 4], boundary = "periodic", strain_rate = [-0.5, 0], shear_rate = 1e-3}
      probe = [{name = "middle", min = [-inf, -1], max = [inf, 1]}]
      view.show = ["probes"]
      body = [{position = [0, 0], diameter = 1, color = "${red}"}]`;
    await user.open(box);
    const before = await user.find("#stage", red);
    await user.type(`goto ${2 * Math.LN2}`);
    near((await user.find("#stage", red)).width, before.width, 1);
    // The marks of the shear are at the two sides, having barely slid.
    near((await user.find("#stage", "--accent")).width / before.width, 4, 0.2);
    near((await user.find("#stage", "--colour2")).width / before.width, 4, 0.2);

    for (const [line, message] of [
      ['run.from = "bed.carom"', /--final start\.toml/],
      ['wall = [{points = [[0, 0], [1, 0]], motion = "path.csv"}]', /a wall's motion.*carom lab/],
    ]) {
      await user.page.locator("#file").setInputFiles(write("files.toml", `${box}\n${line}`));
      await user.sees("body", message);
    }
  },
});
