import assert from "node:assert/strict";
import { crash, facts, graph, openGraphed, placeOf, reads, toss } from "./graphsteps.js";
import { watchTexts } from "./pictures.js";
import { enter, has } from "./steps.js";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, near } from "./support.js";

async function between(user, from, until) {
  await enter(user, "Until", until);
  await enter(user, "From", from);
}

fromAFile({
  async "axes, menus and the CSV have plain names and units"(user) {
    const textsOn = await watchTexts(user);
    await openGraphed(user, toss, 2);
    const texts = (await textsOn("#xy-graph canvas")).map(({ text }) => text);
    assert.deepEqual(texts.slice(-2), ["Time (s)", "Position of ball (m)"]);
    assert.equal(await user.labelled("y axis").locator(":checked").innerText(), "Position of ball (m)");
    assert.match(String(await user.download("CSV")), /^Time \(s\),Position of ball \(m\)\n0,0\n/);
  },

  async "the cursor reads a value and a slope between rows, by pointer and keys, and outlasts a reload"(user) {
    const textsOn = await watchTexts(user);
    await openGraphed(user, toss, 2);
    await user.click("Slope");
    await enter(user, "At", "0.3217");
    await reads(user, { Value: "2.7 m", Slope: "6.78 m/s" });

    const { x, y } = await placeOf(user, textsOn, 1.5);
    await user.page.mouse.click(x, y);
    near(Number(await user.labelled("At").inputValue()), 1.5, 0.011);
    await enter(user, "At", "0.9");
    await graph(user).press("ArrowRight");
    await has(user.labelled("At"), "0.95");
    await reads(user, { Value: "4.99 m", Slope: "0.5 m/s" });
    await graph(user).press("ArrowRight");
    await reads(user, { Value: "5 m", Slope: "0 m/s" });

    await enter(user, "At", "3");
    await user.sees("#xy-graph .readings", /^The run has not come this far\.$/);
    await enter(user, "At", "soon");
    await user.sees("#notice", /“soon” is not a number/);
    await enter(user, "At", "1.75");
    await user.reload();
    await reads(user, { Value: "2.19 m", Slope: "-7.5 m/s" });
  },

  async "a drag sweeps out an area, and on a graph without time it is taken along the curve"(user) {
    const textsOn = await watchTexts(user);
    await openGraphed(user, toss, 2);
    await user.click("Area and peak");
    await user.drag(await placeOf(user, textsOn, 1.5), await placeOf(user, textsOn, 0.5));
    near(Number(await user.labelled("From").inputValue()), 0.5, 0.011);
    near(Number(await user.labelled("Until").inputValue()), 1.5, 0.011);
    await between(user, "0.3", "1.5");
    await reads(user, { Area: "5.22 m·s", Peak: "5 m at 1 s", Change: "1.2 m", "Mean slope": "1 m/s" });
    await graph(user).press("Space");
    await graph(user).press("ArrowLeft");
    await has(user.labelled("Until"), "1.45");

    // ∫ v dx is ∫ v² dt, and dv/dx is a/v.
    await user.labelled("y axis").selectOption("ball.velocity.x");
    await user.labelled("x axis").selectOption("ball.position.x");
    await between(user, "0", "1");
    await reads(user, { Area: "33.3 m²/s", Change: "-10 m/s" });
    await user.click("Slope");
    await enter(user, "At", "0.5");
    await reads(user, { "Position of ball": "3.75 m", Value: "5 m/s", Slope: "-2 1/s" });
  },

  async "a soft crash has the impulse 2mv and the peak v√(km), however short it is"(user) {
    await openGraphed(user, crash("soft"), 1);
    await user.click("Area and peak");
    await reads(user, { Area: "12 N·s", Peak: "120 N at 0.579 s" });
    await user.type("reset; contact.stiffness = 8e6; run 1");
    await reads(user, { Area: "12 N·s" });
    await eventually(async () => near(parseFloat((await facts(user)).Peak.replace("\u202f", "")), 12_000, 30));
  },

  async "an area over a hard hit has its impulse, or says that it has not"(user) {
    await openGraphed(user, crash("hard"), 1);
    await user.click("Area and peak");
    await reads(user, { "Area without hits": "0 N·s", Area: undefined });
    await user.sees("#xy-graph .readings", /gave this body an impulse of 12 N·s/);
    await user.labelled("y axis").selectOption("walls.xmax.force.x");
    await reads(user, { Area: "12 N·s", Peak: "—" });
    await user.labelled("y axis").selectOption("car.velocity.x");
    await between(user, "0.4987", "0.9");
    await reads(user, { Area: "-1.2 m", Change: "-6 m/s" });
    await user.labelled("y axis").selectOption("car.position.x");
    await reads(user, { Peak: "3.5 m at 0.5 s" });

    await user.open(`dimensions = 1\njoint = [{name = "rope", kind = "rope", from = "a", to = "b", length = 3}]
      body = [{name = "a", position = 0, width = 1}, {name = "b", position = 2, width = 1, velocity = 2.1}]
      view = {graph = ["joints.rope.tension"]}`);
    await user.type("run 1");
    await user.click("Area and peak");
    await reads(user, { "Area without hits": "0" });
  },

  async "too few rows give fewer figures, and no false ones"(user) {
    // x = 3 - cos 60t has about twelve rows to a period.
    await openGraphed(
      user,
      `dimensions = 1\nbody = [{name = "cart", width = 1, position = 2, mass = 1}]
      spring = [{from = 0, to = "cart", stiffness = 3600, length = 3}]\nview = {graph = ["cart.position"]}`,
      1,
    );
    await user.click("Slope");
    for (const time of [0.1337, 0.2311, 0.4444, 0.8591]) {
      await enter(user, "At", String(time));
      await has(user.labelled("At"), String(time));
      const [, slope, zeros] = /^≈ (-?\d*?(0*))$/.exec((await facts(user)).Slope);
      near(Number(slope), 60 * Math.sin(60 * time), 10 ** zeros.length);
    }
  },
});

onAPhone({
  async "a tap moves the cursor, and the readings fit"(user) {
    const textsOn = await watchTexts(user);
    await openGraphed(user, toss, 2);
    await user.click("Slope");
    const { x, y } = await placeOf(user, textsOn, 0.5);
    await user.page.touchscreen.tap(x, y);
    await eventually(async () => {
      const time = Number(await user.labelled("At").inputValue());
      near(time, 0.5, 0.03);
      near(parseFloat((await facts(user)).Slope), 10 - 10 * time, 0.006);
    });
    await user.click("Area and peak");
    await reads(user, { Peak: "5 m at 1 s" });
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },

  async "in the class view, both bumpers of the crash test give one impulse, with peaks of v√(km)"(user) {
    await user.type("load crash-test");
    await user.tab("Graph");
    await user.type("run 0.5");
    await user.click("Area and peak");
    await between(user, "0", "0.5");
    await reads(user, { Area: "20\u202f000 N·s", Peak: "100\u202f000 N at 0.257 s" }, 0);
    await reads(user, { Area: "20\u202f000 N·s", Peak: "300\u202f000 N at 0.152 s" }, 1);
    assert.deepEqual(await user.seriousFindings(), []);
  },
});
