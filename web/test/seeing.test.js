import assert from "node:assert/strict";
import { watchTexts } from "./pictures.js";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, near } from "./support.js";

const units = `units = {length = "m", mass = "kg", time = "s"}\n`;

/** They meet at 1 s. A then goes back at 0.2, and B on at 0.4. */
const carts = (view) => `dimensions = 1\n${units}world = {min = 0, max = 2}\nview = {class = true, ${view}}
  body = [{name = "cart_A", width = 0.2, mass = 0.5, position = 0.3, velocity = 0.6},
          {name = "cart_B", width = 0.2, mass = 1, position = 1.1}]`;

/** The slope is 3 in 5, so that 20 N of weight has 12 N along it and 16 N into it. */
const ramp = (view) => `dimensions = 2\n${units}world.gravity = [0, -10]\nview = {class = true, ${view}}
  contact = {friction = 0.25, restitution = 0.1}\nshape.crate = {size = [1, 0.5]}
  wall = [{name = "ramp", points = [[0, 6], [8, 0]]}]
  body = [{name = "box", shape = "crate", mass = 2, position = [0.95, 5.6], angle = ${-Math.atan(0.75)}}]`;

const cellsOf = (user, rows) =>
  user.page.locator(rows).evaluateAll((all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent)));

const showsRows = (user, rows, expected) =>
  eventually(async () => assert.deepEqual(await cellsOf(user, rows), expected));

const handle = (user, name) => user.page.getByRole("button", { name });

async function middleOf(user, name) {
  await user.page.locator("#stage").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await handle(user, name).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function timings(user) {
  const [, ...lines] = String(await user.download("Save as CSV"))
    .trim()
    .split("\n");
  return lines.map((line) => line.split(",").map((cell) => (/^[-\d]/.test(cell) ? Number(cell) : cell)));
}

function areNear(rows, expected, tolerance) {
  assert.equal(rows.length, expected.length);
  expected.flat().forEach((value, index) => {
    if (typeof value === "string") assert.equal(rows.flat()[index], value);
    else near(rows.flat()[index], value, tolerance);
  });
}

const onBoth = {
  async "a box on a ramp has its forces, its acceleration and its energy"(user) {
    const textsOn = await watchTexts(user);
    await user.open(ramp(`show = ["forces", "diagram", "energy"]`));
    await user.type("run 1");
    await showsRows(user, "#diagram tr", [
      ["Weight", "20 N", "-90°"],
      ["Normal force", "16 N", "53.1°"],
      ["Friction force", "4 N", "143.1°"],
      ["Net force", "8 N", "-36.9°"],
      ["a = F/m", "4 m/s²", "-36.9°"],
    ]);
    const texts = (await textsOn("#stage")).map(({ text }) => text);
    for (const text of ["Weight 20 N", "Normal force 16 N", "Friction force 4 N"])
      assert.ok(texts.includes(text), text);

    // It has slid 2 m, and so dropped by 1.2 m.
    const energies = { kinetic: 16, potential: 88, thermal: 8, total: 112 };
    const bars = await user.page
      .locator("#energy-bars .bars > :visible")
      .evaluateAll((all) => all.map((bar) => [bar.dataset.key, bar.getBoundingClientRect().height]));
    assert.deepEqual(
      bars.map(([key]) => key),
      Object.keys(energies),
    );
    for (const [key, height] of bars) {
      near(height / bars.at(-1)[1], energies[key] / 112, 0.005);
      await user.sees(`#energy-bars tr[data-key=${key}] td`, new RegExp(`^${energies[key]} J$`));
    }
    assert.deepEqual(await user.seriousFindings(), []);
  },

  async "carts have their values, and their collision its accounts"(user) {
    await user.open(carts(`show = ["values", "collisions"]`));
    await user.type("run 1.5");
    await user.sees("#values-heard", /cart A: m = 0.5 kg; v = -0.2 m\/s\. cart B: m = 1 kg; v = 0.4 m\/s/);
    await showsRows(user, "#before-after [data-key='momentum.x'] tbody tr", [
      ["cart A", "0.3", "-0.1", "-0.4"],
      ["cart B", "0", "0.4", "0.4"],
      ["Total", "0.3", "0.3", "0"],
    ]);
    await showsRows(user, "#before-after [data-key=energy] .sum", [["Total", "0.09", "0.09", "0"]]);
    assert.deepEqual(await user.seriousFindings(), []);

    await user.type("run 2"); // B has come back off the end
    await user.page.locator("#before-after-which").selectOption("start");
    await showsRows(user, "#before-after [data-key='momentum.x'] .sum", [["Total", "0.3", "-0.5", "-0.8"]]);
    await user.sees("#before-after p", /force from outside/);

    await user.type("reset; contact.restitution = 0; run 1.5");
    await showsRows(user, "#before-after [data-key=energy] .sum", [["Total", "0.09", "0.03", "-0.06"]]);
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth > innerWidth), false);
  },

  async "photogates time carts exactly, through going back and through edits"(user) {
    await user.open(carts("photogates = [0.6, 1.5]"));
    await user.click("Measure");
    await user.type("run 3");
    const first = [1, "cart A", 1 / 3, 1 / 3, 0.6];
    const all = [first, [2, "cart B", 1.75, 0.5, 0.4], [1, "cart A", 2, "", ""]];
    await user.type("goto 2.5");
    await user.sees("#timings", /2: cart B\s+1.75\s+0.5\s+0.4\s+1: cart A\s+2\s+…/);
    areNear(await timings(user), all, 1e-12);
    assert.deepEqual(await user.seriousFindings(), []);

    await user.type("goto 1.2; cart_B.velocity = 1; run 0.6"); // from 1.18
    await user.sees("#timings", /2: cart B\s+1.42\s+0.2\s+1$/);
    areNear(await timings(user), [first, [2, "cart B", 1.42, 0.2, 1]], 1e-12);
  },
};

fromAFile({
  ...onBoth,

  async "arrows have one scale, and soft contacts give the same forces"(user) {
    // The labels have the arrows' colours.
    await user.page.evaluate(() => void (CanvasRenderingContext2D.prototype.fillText = () => undefined));
    await user.open(`dimensions = 2\nworld = {min = [-4, -4], max = [4, 4], gravity = [0, -10]}\nview.show = ["forces"]
      body = [{position = [0, 0], diameter = 0.1, mass = 1, force = [5, 0], color = "#000000"}]`);
    await eventually(async () => {
      const [weight, applied] = [await user.find("#stage", "--colour3"), await user.find("#stage", "--colour1")];
      const [down, right] = [weight.y + weight.height / 2 - applied.y, applied.x + applied.width / 2 - weight.x];
      near(down / right, 2, 0.1);
    });

    await user.open(`run.contacts = "soft"\n${ramp(`show = ["diagram"]`)}`);
    await user.type("run 1");
    await eventually(async () => {
      const sizes = (await cellsOf(user, "#diagram tr")).map(([, size]) => [parseFloat(size)]);
      areNear(sizes, [[20], [16], [4], [8], [4]], 0.11);
    });
  },

  async "the diagram is of the body that is clicked, and a link keeps that"(user, visit) {
    await user.open(`dimensions = 1\n${units}view.show = ["diagram"]
      body = [{name = "near", mass = 1, width = 1, position = 0, force = 8},
              {name = "far", mass = 3, width = 1, position = 1, color = "#ff0000"}]`);
    const far = await user.find("#stage", "#ff0000");
    await user.page.mouse.click(far.x, far.y);
    const rows = [
      ["Normal force", "6 N"],
      ["Net force", "6 N"],
      ["a = F/m", "2 m/s²"],
    ];
    await showsRows(user, "#diagram tr", rows);
    const other = await visit((await user.type("url"))[0]);
    await showsRows(other, "#diagram tr", rows);
    await other.page.locator("#diagram-body").press("ArrowUp");
    await showsRows(other, "#diagram tr[data-key=applied]", [["Applied force", "8 N"]]);
    await other.leave();
  },

  async "a ruler and a protractor snap to corners, move by keys, and outlast a reload"(user) {
    await user.open(`dimensions = 2\n${units}world = {min = [-1, -1], max = [9, 7]}\nview.class = true
      wall = [{points = [[0.013, 6.013], [8.013, 0.013], [0.013, 0.013]]}]
      body = [{position = [8.013, 6.013], diameter = 0.5, color = "#ff0000"},
              {position = [4.013, 6.013], diameter = 0.5, color = "#00ff00"}]`);
    await user.click("Measure");
    const [corner, middle] = [await user.find("#stage", "#ff0000"), await user.find("#stage", "#00ff00")];
    const at = (x, y) => {
      const scale = (corner.x - middle.x) / 4;
      return { x: corner.x + (x - 8) * scale, y: corner.y - (y - 6) * scale };
    };
    await user.labelled("Ruler").check();
    await user.drag(await middleOf(user, /^Ruler, end 1/), at(0, 6));
    await user.drag(await middleOf(user, /^Ruler, end 2/), at(8, 0));
    await user.sees("#ruler-reading", /^10\.0+ m at -36\.9°$/);
    await user.reload();
    await handle(user, "Ruler, end 2, at (8.013, 0.013) m").press("Delete");

    await user.click("Measure");
    await user.labelled("Protractor").press("Space");
    await user.sees("#protractor-reading", /^45°$/);
    await user.page.keyboard.press("Tab");
    await user.page.keyboard.press("Shift+ArrowUp");
    await eventually(async () =>
      assert.ok(parseFloat(await user.page.locator("#protractor-reading").innerText()) < 40),
    );
    await user.drag(await middleOf(user, /^Protractor, at/), at(0, 6));
    await user.drag(await middleOf(user, /^Protractor, end 1/), at(8, 6));
    await user.drag(at(0.5, 6.5), at(8, 0)); // by its arm, whose end is out of sight
    await user.sees("#protractor-reading", /^36\.9°$/);
    assert.equal(await user.labelled("Ruler").isChecked(), false);
    assert.deepEqual(await user.seriousFindings(), []);
  },

  async "a beam in the plane times a falling disc and a box, and a damaged link does no harm"(user, visit) {
    await user.open(`dimensions = 2\nworld = {min = [-3, -9], max = [3, 1], gravity = [0, -2]}\nshape.slab = {size = [1, 0.5]}
      view.photogates = [[[-2, -4], [2, -4]]]
      body = [{name = "disc", position = [-1, 0], diameter = 1}, {name = "slab", shape = "slab", position = [1, 0]}]`);
    await user.click("Measure");
    await user.type("run 2.5");
    const falling = (name, half) => {
      const [enters, leaves] = [Math.sqrt(4 - half), Math.sqrt(4 + half)];
      return [1, name, enters, leaves - enters, 0, -(enters + leaves)];
    };
    await user.sees("#timings tbody", /disc[^…]+slab[^…]+$/);
    areNear(await timings(user), [falling("disc", 0.5), falling("slab", 0.25)], 1e-12);

    const other = await visit(
      `${(await user.type("url"))[0]}&measure=rNaN_1_2_3*p1_2*x*g1e999_0_0_0*r0_0_3_-4&body=-3`,
    );
    await other.click("Measure");
    await other.sees("#ruler-reading", /^5\.0+ at -53\.1°$/);
    assert.equal(await other.page.locator("#instrument-handles button").count(), 3);
    await other.page.evaluate(() => void (location.hash = "format=2&name=two-carts&measure=r0_0_1e-120_0"));
    await other.sees("#ruler-reading", /^1×10⁻¹²⁰ m$/);
    await other.leave();
  },

  async "a trail has the whole of a jump in time"(user) {
    await user.open(`dimensions = 2\nworld = {min = [0, 0], max = [10, 10]}\nview.show = ["trails"]
      body = [{position = [1, 5], velocity = [2, 0], diameter = 1, color = "#ff0000"}]`);
    const start = await user.find("#stage", "#ff0000");
    const box = await user.page.locator("#stage").boundingBox();
    await user.type("run 4");
    await eventually(async () => {
      const [red, green] = await user.page
        .locator("#stage")
        .evaluate(
          (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data],
          [start.x - box.x, start.y - box.y],
        );
      assert.ok(red > green + 60);
    });
  },
});

onAPhone({
  ...onBoth,

  async "a finger moves a photogate, which then reads the run that has been"(user) {
    await user.open(carts("photogates = [0.8, 1.8]"));
    await user.type("run 0.9");
    await user.click("Measure");
    const [from, other] = [await middleOf(user, /^Photogate 1/), await middleOf(user, /^Photogate 2/)];
    const session = await user.page.context().newCDPSession(user.page);
    const to = { x: from.x - 0.2 * (other.x - from.x), y: from.y };
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await handle(user, "Photogate 1, at 0.6 m").waitFor();
    await showsRows(user, "#timings tbody tr", [["1: cart A", "0.3333", "0.3333", "0.6"]]);
  },
});
