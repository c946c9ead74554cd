import assert from "node:assert/strict";
import { choose, has } from "./steps.js";
import { fromAFile, onAPhone } from "./suite.js";
import { carom, eventually, near } from "./support.js";

const solverTerms = /\b(hard|soft|steps?|ledger|bisect\w*|ghost|terminal)\b|[a-z]\.(velocity|position|mass)/i;
const viewOf = (user) => user.page.locator("html").getAttribute("data-view");
const slider = (user, path) => user.page.locator(`[data-path="${path}"] input[type=range]`);

/** How much of the picture a canvas has been given, in pixels that are not clear. */
const inked = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    return data.filter((level, index) => index % 4 === 3 && level > 0).length;
  });

const atAnyWidth = {
  async "a school scene opens in the class view, at rest, with no solver terms and the full lab a click away"(
    _,
    visit,
  ) {
    const user = await visit(undefined, { reducedMotion: "no-preference" });
    await user.sees("#play", /Pause/);
    await choose(user, "two-carts");
    assert.equal(await viewOf(user), "class");
    await user.sees("#play", /Play/);
    assert.equal(await user.value("time"), 0);
    await user.tab("Graph");
    await user.click("Show");
    assert.doesNotMatch(await user.page.locator("body").innerText(), solverTerms);
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0);

    await user.click("Full lab");
    await user.sees("body", /ledger/i);
    await user.reload();
    assert.equal(await viewOf(user), "lab");
    await user.click("Class view");
    await choose(user, "pendulum");
    assert.equal(await viewOf(user), "class");
    await user.leave();
  },

  async "the class view and the gallery have no serious accessibility finding, light or dark"(user) {
    await choose(user, "two-carts");
    await user.click("Show");
    await user.click("More");
    assert.deepEqual(await user.seriousFindings(), []);
    await user.click("Dark");
    assert.deepEqual(await user.seriousFindings(), []);
    await user.click("Scenes");
    await user.page.locator("#gallery .scene").first().waitFor();
    assert.deepEqual(await user.seriousFindings(), []);
  },
};

fromAFile({
  ...atAnyWidth,

  async "a slider sets up the start, even after the carts have met"(user) {
    await choose(user, "two-carts");
    const start = await user.type("cart_A.position; cart_B.position; cart_B.velocity");
    const mass = await user.value("cart_A.mass");
    await user.type("next; run 0.1");
    await slider(user, "cart_A.mass").press("ArrowRight");
    await eventually(async () => assert.ok((await user.value("cart_A.mass")) > mass));
    assert.deepEqual(await user.type("cart_A.position; cart_B.position; cart_B.velocity"), start);
    assert.equal(await user.value("time"), 0);
  },

  async "the clock, the tabs, the tools and the menu work by keyboard"(user) {
    const { keyboard } = user.page;
    const focused = () => user.page.evaluate(() => document.activeElement.id);
    await user.page.locator("#switch-view").press("Enter");
    await user.page.locator("#moment").press("Enter");
    await user.sees("#clock", /^0\.05$/);
    await user.page.locator("#next").press("Enter");
    await eventually(async () => near(await user.value("time"), Math.acos(0.05) / Math.sqrt(12), 1e-9));

    await user.page.locator("#tab-sim").press("ArrowLeft");
    assert.equal(await focused(), "tab-time");

    await user.page.locator("#tool-show").press("Enter");
    await user.page.locator("#show-momentum").press("Space");
    await user.page.locator("#tool-measure").press("Enter");
    assert.equal(await user.page.locator("#panel-show").isVisible(), false);

    await user.page.locator("#show-more").press("Enter");
    await keyboard.press("Tab");
    assert.equal(await focused(), "open");
    await keyboard.press("Escape");
    assert.equal(await focused(), "show-more");
    await user.reload();
    assert.equal(await user.page.locator("#show-momentum").isChecked(), true);
  },

  async "the picture has room and Play is in sight on any screen, with a graph and figures on"(user) {
    await choose(user, "ramp");
    await user.tab("Graph");
    for (const [width, height] of [
      [1920, 1080],
      [1024, 768],
      [860, 720],
      [768, 1024],
      [740, 360],
    ]) {
      await user.page.setViewportSize({ width, height });
      await eventually(async () => {
        const [picture, play] = await Promise.all(["#stage", "#play"].map((id) => user.page.locator(id).boundingBox()));
        assert.ok(picture.width > 350 && picture.height > 140, `the picture at ${width} by ${height}`);
        assert.ok(play.y + play.height / 2 < height, `Play at ${width} by ${height}`);
        assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0);
      });
    }
  },

  async "the class view says plainly when the engine has a warning"(user) {
    await user.type("run.contacts = soft; run.step = 0.01");
    await user.sees("#status", /Warning: .*step/);
    await user.click("Class view");
    await user.sees("#status", /^The numbers of this run may not be true to life/);
  },

  async "the gallery has every scene under a topic, and draws them without disturbing the run"(user) {
    await user.type("block2.mass = 4; run 1");
    await user.click("Scenes");
    const cards = user.page.locator("#gallery-cards [data-name]");
    await cards.first().waitFor();
    const names = await cards.evaluateAll((all) => all.map(({ dataset }) => dataset.name));
    assert.deepEqual(
      names.sort(),
      carom(["scenes"])
        .match(/(?<=^ {2})\S+/gm)
        .sort(),
    );

    await user.page.locator("#topics").getByRole("button", { name: "Gases" }).press("Enter");
    const first = user.page.locator("#gallery-cards section:has(h3:text('Gases')) .scene:focus canvas");
    await eventually(async () => assert.ok((await inked(first)) > 1000));
    await user.page.keyboard.press("Escape");
    assert.deepEqual(await user.type("time; block2.mass"), ["1", "4"]);
    await has(user.page.locator('[data-path="block2.mass"] .number'), "4");
  },
});

onAPhone({
  ...atAnyWidth,

  async "the picture and Play stay in sight while the last slider moves, and each control suits a finger"(user) {
    await user.click("Class view");
    await user.tab("Graph");
    await user.click("Show");
    const last = user.page.locator("#sliders input[type=range]").last();
    await last.tap({ position: { x: 100, y: 22 } });
    await eventually(async () => assert.ok((await user.value("contact.restitution")) < 0.5));
    const [picture, play, moved] = await Promise.all(
      [user.page.locator("#stage"), user.page.locator("#play"), last].map((part) => part.boundingBox()),
    );
    assert.ok((await user.page.evaluate(() => scrollY)) > 740);
    assert.equal(picture.y, 0);
    assert.ok(picture.height > 150 && play.y >= picture.height && moved.y > play.y + play.height);

    const tooSmall = await user.page
      .locator("button:visible, select:visible")
      .evaluateAll((all) =>
        all.filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44).map((one) => one.outerHTML),
      );
    assert.deepEqual(tooSmall, []);
  },
});
