import assert from "node:assert/strict";
import { enter, has } from "./steps.js";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, exported, near, write } from "./support.js";

const units = 'units = {length = "m", mass = "kg", time = "s"}';

// They meet at time 0.8, and stick at 1/3 m/s.
const carts = `dimensions = 1
${units}
contact = {restitution = 0}
view = {class = true, controls = ["cart_A.mass", "cart_A.velocity", "contact.restitution"]}
body = [
  {name = "cart_A", width = 0.2, mass = 0.5, position = 0, velocity = 1},
  {name = "cart_B", width = 0.2, mass = 1, position = 1},
]`;

const plank = `dimensions = 2
${units}
world = {gravity = [0, -9.81], min = [-2, -1], max = [2, 4]}
shape.plank = {size = [1, 0.1]}
view = {class = true, controls = ["world.gravity.y", "plank.angle", "plank.position.y"]}
body = [{name = "plank", shape = "plank", position = [0, 0], angle = 0}]`;

const valueText = (slider, text) =>
  eventually(async () => assert.equal(await slider.getAttribute("aria-valuetext"), text));

const scenarios = {
  async "a class's slider has a plain name, a unit and round stops, and sets up the start"(user) {
    await user.open(carts);
    const mass = user.labelled("Mass of cart A");
    await valueText(mass, "0.5 kg");
    await user.sees('.slider[data-path="cart_A.mass"]', /^Mass of cart A\s+kg$/);
    for (const next of ["0.6", "0.7"]) {
      await mass.press("ArrowRight");
      await valueText(mass, `${next} kg`);
    }

    near(await user.value("run 1; cart_A.velocity"), 0.7 / 1.7, 1e-12);
    await has(user.labelled("Starting velocity of cart A, value"), "1");
    await user.labelled("Starting velocity of cart A").press("ArrowRight");
    await has(user.labelled("Starting velocity of cart A, value"), "1.1");
    assert.deepEqual(await user.type("time; cart_A.velocity; cart_A.position; cart_B.velocity"), [
      "0",
      "1.1",
      "0",
      "0",
    ]);

    await user.type("run 1");
    await enter(user, "Mass of cart A, value", "0,7 kg");
    assert.equal(await user.value("time"), 0);

    await enter(user, "Mass of cart A, value", "-2");
    await user.sees("#notice", /Mass of cart A must be a number above 0/);
    await enter(user, "Mass of cart A, value", "500 g");
    await user.sees("#notice", /“500 g” is not a clear number/);
    await has(user.labelled("Mass of cart A, value"), "0.7");
    assert.deepEqual(await user.seriousFindings(), []);
  },

  async "a German browser gets German words and decimal commas, in and out"(_, visit) {
    const user = await visit(exported(write("carts.toml", carts)).url, { locale: "de-DE" });
    assert.equal(await user.page.locator("html").getAttribute("lang"), "de");
    await has(user.labelled("Masse (Wagen A), Wert"), "0,5");
    await enter(user, "Masse (Wagen A), Wert", "0,25 kg");
    await valueText(user.labelled("Masse (Wagen A)"), "0,25 kg");
    await user.type("run 1");
    assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

    await user.click("Labor");
    await user.sees("#energy-ledger", /Energie \(J\)\s+am Anfang\s+0,125\s/);
    await user.sees("#collision-list", /Kraftstoß\s\(N·s\)/);
    await user.page.locator("#working").scrollIntoViewIfNeeded();
    await eventually(async () =>
      assert.match(
        await user.page.locator("#working annotation").first().textContent(),
        /= 0\{,\}2\\ \\mathrm\{m\/s\}$/,
      ),
    );
    const [heading, row] = String(await user.download("Stöße als CSV")).split("\n");
    assert.match(heading, /^\ufefftime \(s\);a;b;impulse \(N·s\);/);
    const [time, a, , impulse] = row.split(";");
    assert.equal(a, "cart_A");
    for (const [cell, expected] of [
      [time, 0.8],
      [impulse, 0.2],
    ]) {
      assert.match(cell, /^0,\d+$/);
      near(Number(cell.replace(",", ".")), expected, 1e-12);
    }
    await user.leave();
  },

  async "the menu changes the language by keyboard, says who translated, and loses nothing"(user) {
    await enter(user, "Mass of block 2, value", "2.5");
    await eventually(async () => assert.match(await user.address(), /#/));
    await user.click("Class view");
    await user.page.getByRole("button", { name: "More" }).press("Enter");
    assert.deepEqual(await user.seriousFindings(), []);
    await Promise.all([user.page.waitForEvent("load"), user.page.locator("#language").press("ArrowDown")]);
    await user.arrive();
    await user.sees("h1", /^Bloques que chocan$/);
    await has(user.labelled("Masa de bloque 2, valor"), "2,5");
    assert.match(await user.page.locator("#language :checked").textContent(), /traducido por IA/);
    // A sentence keeps the formulas that stand in it.
    assert.equal(await user.page.locator("p", { hasText: "Una pared en reposo" }).locator(".katex").count(), 2);
  },
};

fromAFile({
  ...scenarios,

  async "a class sets angles in degrees and gravity as a strength, and the full lab as the text has them"(user) {
    await user.open(plank);
    const gravity = user.labelled("Gravity");
    for (const [key, text] of [
      ["ArrowRight", "10 m/s²"],
      ["ArrowLeft", "9.81 m/s²"],
    ]) {
      await gravity.press(key);
      await valueText(gravity, text);
    }
    await user.labelled("Starting position of plank, y").fill("40"); // of 100, from the floor to the ceiling
    await valueText(user.labelled("Starting position of plank, y"), "1 m");
    await enter(user, "Gravity, value", "1.62");
    await enter(user, "Starting angle of plank, value", "30°");
    assert.equal(await user.value("world.gravity.y"), -1.62);
    near(await user.value("plank.angle"), Math.PI / 6, 1e-15);
    await user.fullLab();
    await valueText(user.labelled("Gravity, y"), "-1.62 m/s²");
    await valueText(user.labelled("Angle of plank"), "0.5236 rad");
  },
});
onAPhone(scenarios);
