import assert from "node:assert/strict";
import { colourOf, pixelsIn3d, red, ruledBy } from "./pictures.js";
import { choose, editor, enter, has } from "./steps.js";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, near } from "./support.js";

const g = 9.81;
const falling = `dimensions = 2\nworld = {gravity = [0, -${g}]}\n`;

/** A ball of radius 0.5 that starts at the top of a dome of radius 1.5, so its centre turns on a radius of 2. */
const dome = `${falling}wall = [{name = "dome", points = [[-1.5, 0], [1.5, 0]], radii = [-1.5]}]
  body = [{name = "ball", radius = 0.5, mass = 2, position = [0, 2], velocity = [1, 0]}]`;

const valley = `${falling}wall = [{name = "track", smooth = true, points = [[-4, 3], [-2, 0], [2, 0], [4, 3]]}]
  body = [{name = "ball", diameter = 1, position = [0, 2], color = "${red}"}]`;

/** Checks the arithmetic of each formula that has any, and returns their results. */
async function resultsIn(user, part) {
  const results = [];
  for (const source of await user.page.locator(`${part} annotation`).allTextContents()) {
    const sides = source
      .replaceAll(/\\times 10\^\{(.*?)\}/g, "e$1")
      .replaceAll(/\\frac\{(.*?)\}\{(.*?)\}/g, "($1)/($2)")
      .replaceAll(/\\left|\\right/g, "")
      .replaceAll("\\cdot", "*")
      .replaceAll("^", "**")
      .split("=")
      .filter((side) => /^[-+*/().\de ]+$/.test(side));
    if (sides.length < 2) continue;
    const [worked, result] = await Promise.all(sides.map((side) => user.page.evaluate(side)));
    near(worked, result, 2e-4 * (Math.abs(result) + g));
    results.push(result);
  }
  return results;
}

async function expectNormalForce(user, force, place) {
  await eventually(async () => {
    const results = await resultsIn(user, "#ride-now");
    assert.equal(results.length, 1);
    near(results[0], force, 1e-4 * force);
  });
  const text = await user.page.locator("#ride-now").innerText();
  near(Number(/has N = ([\d.]+\d)/.exec(text)[1]), force, 1e-4 * force);
  assert.match(text, place);
}

/** Gives a function for where a point of `valley` is on the page. */
async function placesIn(user) {
  const { x, y, width } = await user.find("#stage", red);
  return (across, up) => ({ x: x + across * (width + 1), y: y - (up - 2) * (width + 1) });
}

const pointsOf = async (user) => JSON.parse(/points = (\[.*?\]\])/s.exec(await editor(user).inputValue())[1]);

fromAFile({
  async "works out the normal force on a dome, and the take-off where energy says that it is"(user) {
    await user.open(dome);
    await user.type("run 0.3");
    const cosine = (await user.value("ball.position.y")) / 2;
    await expectNormalForce(user, 2 * (g * (3 * cosine - 2) - 1 / 2), /on a hump/);
    await user.type("run 0.8");
    await user.sees("#ride-take-off", /N had fallen to 0/);
    const sides = await resultsIn(user, "#ride-take-off");
    assert.equal(sides.length, 2);
    for (const side of sides) near(side, (2 * g + 1 / 2) / 3, 1e-4);
    await user.type("goto 0.1");
    await user.sees("#ride-take-off", /None/);

    // A spring to the dome's centre does no work, and holds the ball on with 2 for each unit of mass.
    await user.open(`${dome}\nspring = [{from = [0, 0], to = "ball", stiffness = 4, length = 1}]`);
    await user.type("run 1.2");
    await user.sees("#ride-take-off", /N had fallen to 0/);
    const held = await resultsIn(user, "#ride-take-off");
    assert.equal(held.length, 2);
    for (const side of held) near(side, (2 * g + 1 / 2 - 2) / 3 + 2, 1e-4);
  },

  async "works it out upside down in a loop, and with a spring"(user) {
    await user.open(`${falling}wall = [{center = [0, 0], radius = 1.1}]
      body = [{name = "ball", radius = 0.1, mass = 2, position = [0, 1], velocity = [5, 0]}]
      spring = [{name = "spring", from = "ball", to = [0, 0], stiffness = 0, length = 0.5}]`);
    await expectNormalForce(user, 2 * (25 - g), /hollow.*upside down/);
    await user.type("spring.stiffness = 8");
    await expectNormalForce(user, 2 * (25 - g) - 4, /hollow/);
  },

  async "graphs the jump in the normal force where a straight meets an arc"(user) {
    await choose(user, "loop-the-loop");
    await user.tab("Graph");
    await has(user.labelled("y axis"), "ball.normal_force");
    await user.type("run 1.4");
    const rows = await user.graphRows();
    // At the bottom v² = 2 g 2.7, and the loop's radius is 1.
    const entry = rows.findIndex(([, force], row) => force > 6 * g && Math.abs(rows[row - 1][1] - g) < 1e-6);
    assert.ok(entry > 0);
    near(rows[entry][0], rows[entry - 1][0], 1e-9);
    near(rows[entry][1], g + 2 * g * 2.7, 1e-5);
  },

  async "graphs a rod's tension, and keeps a pendulum in sight when it is made longer"(user) {
    await choose(user, "pendulum");
    await user.tab("Graph");
    await user.labelled("y axis").selectOption("joints.rod.tension");
    await user.type("run 1");
    const tensions = (await user.graphRows()).map(([, tension]) => tension);
    near(tensions[0], 0.6 * g, 1e-9);
    near(Math.max(...tensions), (3 - 2 * 0.6) * g, 0.01);
    await user.tab("Sim");
    await enter(user, "Length of rod, value", "4");
    await user.type("run 1");
    near(Math.hypot(await user.value("bob.position.x"), await user.value("bob.position.y")), 4, 1e-9);
    assert.ok(await user.find("#stage", "--colour0"));
  },

  async "draws a rod, and a slack rope that hangs"(user) {
    await user.labelled("velocity").uncheck();
    await user.open(`${falling}body = [{name = "ball", diameter = 1, position = [0, 0], color = "${red}"}]
      joint = [{kind = "rod", from = [-2, 0], to = "ball"}, {kind = "rope", from = [2, 0], to = "ball", length = 3}]`);
    const colourAt = await ruledBy(user, [0, 0], 1);
    const tie = await colourOf(user, "--quiet");
    assert.equal(await colourAt([-1.2, 0]), tie);
    // A parabola of length 3 over a span of 2 sags by 1.02.
    const isDark = (colour) => parseInt(colour.slice(1, 3), 16) < 190;
    const crosses = async (place) =>
      (await Promise.all([-3, -2, -1, 0, 1, 2, 3].map((up) => colourAt(place, [0, up])))).some(isDark);
    assert.deepEqual([await crosses([1, 0]), await crosses([1, -1.02])], [false, true]);
  },

  async "draws a rod in 3D until it is cut"(user) {
    await user.labelled("velocity").uncheck();
    await user.open(`dimensions = 3\nbody = [{name = "ball", diameter = 0.3, position = [1, 0, -1], color = "${red}"}]
      joint = [{kind = "rod", from = [0, 0, 0], to = "ball", until = 1}]`);
    const ink = async () => (await pixelsIn3d(user, (r, g, b) => r < 130 && g > 20 && b < 140 && b > r)).count;
    const before = await ink();
    await user.type("run 2");
    await eventually(async () => assert.ok((await ink()) < before - 40));
  },

  async "a curve's point is dragged as one step, by mouse or by keys, and the text follows"(user) {
    await user.open(valley);
    const start = await pointsOf(user);
    const place = await placesIn(user);
    await user.type("contact.restitution = 0; run 1.5");
    await user.drag(place(2, 0), place(2.5, 1));
    await eventually(async () => {
      const [x, y] = (await pointsOf(user))[2];
      near(Math.hypot(x - 2.5, y - 1), 0, 0.06);
    });
    assert.equal(await user.value("time"), 1.5);
    await user.click("Undo");
    await eventually(async () => assert.deepEqual(await pointsOf(user), start));

    await user.page.locator("#stage").focus();
    for (const key of ["Shift+Space", "Shift+Space"]) await user.page.keyboard.press(key);
    await user.page.keyboard.press("ArrowUp");
    await eventually(async () => {
      const risen = (await pointsOf(user)).filter(([, y], point) => y > start[point][1]);
      assert.equal(risen.length, 1);
    });
  },

  async "a jointed body is dragged along its joint, and a run in contact is gone back over"(user) {
    await choose(user, "pendulum");
    await user.type("run 0.3");
    const bob = await user.find("#stage", "--colour0");
    await user.drag(bob, { x: bob.x - 200, y: bob.y - 40 });
    const [x, y] = [await user.value("bob.position.x"), await user.value("bob.position.y")];
    assert.ok(x < 0);
    near(Math.hypot(x, y), 1, 1e-9);

    await choose(user, "roller-coaster");
    const riding = await user.type("run 0.5; ball.normal_force");
    assert.ok(Number(riding.at(-1)) > 0);
    await user.click("Next collision");
    await user.sees("#collision-count", /^1 so far/);
    await user.click("Previous collision");
    assert.equal((await user.type("goto 0.5; ball.normal_force")).at(-1), riding.at(-1));
  },

  async "says why the pressure is blank"(user) {
    await user.open(`dimensions = 2\nrun = {warmup = 2}\nview = {graph = ["pressure"]}
      world = {min = [0, 0], max = [5, 5], boundary = "periodic"}\nfill = [{count = 4, diameter = 1, temperature = 1}]`);
    await user.tab("Graph");
    await user.sees("#xy-graph .excuse", /none until after time 2/);
    await user.type("run 3");
    await user.sees("#xy-graph .excuse", /^$/);
  },
});

onAPhone({
  async "a finger drags a curve's point"(user) {
    await user.open(valley);
    const place = await placesIn(user);
    const session = await user.page.context().newCDPSession(user.page);
    const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", place(-2, 0));
    for (const up of [0.5, 1]) await touch("touchMove", place(-2, up));
    await touch("touchEnd");
    await eventually(async () => near((await pointsOf(user))[1][1], 1, 0.15));
  },
});
