import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { choose, editor, enter, has, typeInEditor } from "./steps.js";
import { fromAFile, inEveryBrowser } from "./suite.js";
import { carom, eventually, exported, near, User, write } from "./support.js";

const blocks = carom(["scenes", "colliding-blocks"]);
const heavier = blocks.replace("mass = 1.5", "mass = 4");

inEveryBrowser({
  async "a reload keeps the settings, what was typed, the view, the run and Undo"(user) {
    await enter(user, "Mass of block 2, value", "4");
    await has(editor(user), heavier);
    await user.click("Link");
    await user.type("resume; goto 1; hold block1 [2]; release; pause; goto 2");
    const before = await user.type("time; block1.position; block2.velocity");
    await typeInEditor(user, (text) => `${text}# not run [`);
    await user.page.getByLabel("Speed").selectOption("1/10");
    await user.tab("Time Graph");
    await user.click("Dark");

    await user.reload();
    await has(editor(user), `${heavier}# not run [`);
    await has(user.labelled("Mass of block 2, value"), "4");
    await has(user.page.getByLabel("Speed"), "0.1");
    assert.equal(await user.page.locator("#tab-time").getAttribute("aria-selected"), "true");
    assert.equal(await user.page.locator("html").getAttribute("data-theme"), "dark");
    assert.deepEqual(await user.type("time; block1.position; block2.velocity"), before);
    for (let step = 0; step < 3; step++) await user.click("Undo");
    await has(editor(user), blocks);
  },

  async "a reload keeps the work even if the browser has forgotten its entry, and has an older address"(user) {
    await user.click("Link");
    await eventually(async () => assert.match(await user.address(), /#format=/));
    const older = await user.address();
    await enter(user, "Mass of block 2, value", "4");
    await has(editor(user), heavier);
    await user.page.evaluate((address) => history.replaceState(null, "", address), older);
    await user.reload();
    await has(editor(user), heavier);
  },

  async "Back and Forward lead to each scene as it was left, and to the page from elsewhere"(user) {
    await enter(user, "Mass of block 2, value", "4");
    await user.page.getByLabel("Speed").selectOption("1/100");
    await choose(user, "pi");
    await user.labelled("Mass of small, value").waitFor();
    await user.page.getByLabel("Speed").selectOption("2");
    await enter(user, "Mass of small, value", "3");
    await eventually(async () => assert.match(await editor(user).inputValue(), /mass = 3\b/));
    await user.back();
    await has(editor(user), heavier);
    await has(user.page.getByLabel("Speed"), "0.01");
    await user.forward();
    await has(user.labelled("Mass of small, value"), "3");
    await has(user.page.getByLabel("Speed"), "2");

    await user.page.getByLabel("Speed").selectOption("1/100");
    await user.page.goto("about:blank");
    await user.back();
    await has(user.labelled("Mass of small, value"), "3");
    await has(user.page.getByLabel("Speed"), "0.01");
    await user.sees("#clock", /^0\.00000$/);
  },

  async "Undo and Redo cover a field, a drag, typing, a new body and a change of scene"(user) {
    const state = async () => [
      await editor(user).inputValue(),
      ...(await user.type("title; bodies; time; energy.total; momentum.total")),
    ];
    await user.type("goto 1");
    const states = [await state()];
    for (const change of [
      () => enter(user, "Mass of block 2, value", "4"),
      async () => {
        const block = await user.find("#stage", "--colour1");
        await user.drag(block, { x: block.x - 60, y: block.y });
      },
      () => typeInEditor(user, (text) => `# mine\n${text}`),
      () => user.click("Add a body"),
      () => choose(user, "pi"),
    ]) {
      await change();
      await user.type("time");
      await eventually(async () => assert.notEqual(await editor(user).inputValue(), states.at(-1)[0]));
      states.push(await state());
    }
    const reaches = (wanted) => eventually(async () => assert.deepEqual(await state(), wanted));
    for (const earlier of states.slice(0, -1).reverse()) {
      await user.click("Undo");
      await reaches(earlier);
    }
    assert.equal(await user.page.locator("#undo").getAttribute("aria-disabled"), "true");
    for (const later of states.slice(1)) {
      await user.page.keyboard.press("Control+y");
      await reaches(later);
    }
  },

  async "a scene that is chosen while a fast one plays starts at 0"(user) {
    await choose(user, "spring-force");
    await user.click("Play");
    await user.sees("#clock", /[1-9]/);
    // A frame moves the clock by a tenth of a second at most.
    await user.page.evaluate(() => {
      window.times = [];
      const [title, clock] = [document.querySelector("h1"), document.getElementById("clock")];
      const note = () => /blocks/.test(title.textContent) && window.times.push(Number(clock.textContent));
      new MutationObserver(note).observe(clock, { childList: true });
    });
    await choose(user, "colliding-blocks");
    const times = await eventually(async () => {
      const seen = await user.page.evaluate(() => window.times);
      assert.ok(seen.length > 3);
      return seen;
    });
    times.forEach((time, frame) => assert.ok(time <= 0.1001 * frame, `${times}`));
  },
});

fromAFile({
  async "a slider changes the user's text in place, run or not, and Save and Link have all of it"(user, visit) {
    await typeInEditor(user, (text) => text.replace("stiffness = 6", "stiffness = 12 # doubled"));
    await enter(user, "Mass of block 2, value", "4");
    const both = heavier.replace("stiffness = 6", "stiffness = 12 # doubled");
    await has(editor(user), both);
    assert.equal(await user.value("spring1.stiffness"), 6);
    assert.equal(String(await user.download("Save")), both);
    assert.equal(await user.value("energy.initial"), 24);

    // A text that cannot be read takes the change once it can.
    await typeInEditor(user, (text) => `${text}[`);
    await enter(user, "Restitution, value", "0,5");
    await user.click("Link");
    await user.sees("#notice", /only on this computer[^]*does not run yet/);
    const friend = await visit(await user.address());
    await has(editor(friend), `${both}[`);
    await friend.leave();
    await typeInEditor(user, (text) => text.slice(0, -1));
    await user.click("Run this scene");
    await has(editor(user), both.replace("restitution = 1      #", "restitution = 0.5    #"));
  },

  async "a setting and a set-up outlast Previous and Restart, and an arrow key keeps the velocity"(user) {
    await user.type("goto 3; goto 1");
    const [position, velocity] = (await user.type("block2.position; block2.velocity")).map(Number);
    await user.page.locator("#stage").focus();
    await user.page.keyboard.press("Space");
    await user.page.keyboard.press("ArrowRight");
    assert.equal(await user.value("block2.velocity"), velocity);
    await user.click("Undo");
    await eventually(async () => assert.equal(await user.labelled("Timeline").inputValue(), "333"));
    await user.click("Redo");
    await enter(user, "Mass of block 2, value", "4");
    await user.click("Previous collision");
    await user.click("Restart");
    await user.sees("#clock", /^0\.000$/);
    assert.deepEqual((await user.type("block2.mass; block2.velocity")).map(Number), [4, velocity]);
    near(await user.value("block2.position"), position + 0.1, 1e-12);
  },

  async "a pasted link can be undone, and a bad file replaces nothing"(user) {
    await typeInEditor(user, (text) => `# mine\n${text}`);
    await user.page.locator("#file").setInputFiles(write("bad.toml", "dimensions = 1\n[world]\ndarg = 1\n"));
    await user.sees("#notice", /bad.toml:3/);
    await has(editor(user), `# mine\n${blocks}`);
    await user.click("Mend it here");
    await user.sees("#source-error", /^Line 3/);
    await user.click("Undo");
    await user.sees("#source-error", /^$/);

    const link = fs.readFileSync("test/link-format-1.txt", "utf8").trim();
    await user.page.goto((await user.address()).split("#")[0] + link);
    await has(user.labelled("Mass of cart, value"), "3");
    await user.click("Undo");
    await has(editor(user), `# mine\n${blocks}`);
  },

  async "two tabs keep their own work, and a later one finds both"(user) {
    const address = await user.address();
    const context = await user.page.context().browser().newContext({ reducedMotion: "reduce" });
    const tabs = [await User.visit(context, address), await User.visit(context, address)];
    for (const [index, tab] of tabs.entries()) await tab.type(`title = "Tab ${index}"; block2.mass = ${7 + index}`);
    for (const [index, tab] of tabs.entries()) {
      await tab.reload();
      await has(tab.labelled("Mass of block 2, value"), `${7 + index}`);
    }
    for (const tab of tabs) await tab.leave();

    const later = await User.visit(context, address);
    await later.sees("#notice", /Your changes to “Tab 1” are kept/);
    await later.click("Scenes");
    await later.click("Forget Tab 1");
    await later.page.getByRole("button", { name: /^Tab 0/ }).click();
    await has(later.labelled("Mass of block 2, value"), "7");
    await later.leave();
    await context.close();
  },

  async "storage that is full or blocked is owned up to, and the address still has the work"(user) {
    for (const spoil of [
      () => (Storage.prototype.setItem = () => JSON.parse("full")),
      () => ["localStorage", "sessionStorage"].map((name) => Object.defineProperty(window, name, { get: JSON.parse })),
    ]) {
      await user.page.addInitScript(spoil);
      await user.reload();
      const mass = `${2 + Number(await user.labelled("Mass of block 2, value").inputValue())}`;
      await enter(user, "Mass of block 2, value", mass);
      await user.page.getByText("cannot keep your changes").waitFor();
      const asked = user.page.waitForEvent("dialog").then((dialog) => dialog.accept());
      await Promise.all([asked, user.reload()]);
      await has(user.labelled("Mass of block 2, value"), mass);
    }
    await enter(user, "Mass of block 2, value", "9");
    await user.page.getByText("cannot keep your changes").waitFor();
    await user.download("Save");
    await user.page.getByText("cannot keep your changes").waitFor({ state: "hidden" });
  },

  async "a page's own scene is in its gallery, and a reload shows it if it has changed"(_, visit) {
    const lab = exported("pi", "--set", "title=Mine");
    const user = await visit(lab.url);
    assert.match(await editor(user).inputValue(), /^# /);
    await choose(user, "gas");
    await user.click("Scenes");
    await user.page.getByRole("button", { name: /^Mine/ }).click();
    await enter(user, "Mass of small, value", "3");
    await has(user.labelled("small.mass"), "3");
    carom(["lab", "molecule", "--export", lab.file]);
    await user.reload();
    await user.sees("h1", /olecule/);
    await user.click("Undo");
    await has(user.labelled("Mass of small, value"), "3");
    await user.leave();
  },

  async "pages in frames, as in a notebook, each keep their own work and leave the history alone"(user) {
    const frame = (...args) => {
      const page = fs.readFileSync(exported(...args).file, "utf8");
      return `<iframe width="1200" height="400" srcdoc="${page.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"></iframe>`;
    };
    await user.page.goto(pathToFileURL(write("notebook.html", `<meta charset="utf-8">${frame()}${frame("pi")}`)).href);
    const [one, other] = [0, 1].map((index) => user.page.frameLocator("iframe").nth(index));
    const entries = await user.page.evaluate(() => history.length);
    await one.getByRole("button", { name: "Scenes" }).click();
    await one.getByRole("button", { name: /· molecule$/ }).click();
    await other.getByLabel("Mass of small, value").fill("3");
    await other.getByRole("button", { name: "Link" }).click();
    await other.getByText("no address of its own").waitFor();
    assert.equal(await user.page.evaluate(() => history.length), entries);
    await user.page.reload();
    await one.getByRole("heading", { name: "Molecule" }).waitFor();
    await has(other.getByLabel("Mass of small, value"), "3");
  },

  async "a link of format 1 opens with a draft and a camera too"(user, visit) {
    const friend = await visit((await user.address()) + fs.readFileSync("test/link-format-1-view.txt", "utf8").trim());
    assert.equal(await friend.value("ball.mass"), 3);
    assert.match(await editor(friend).inputValue(), /# not run$/);
    assert.equal(await friend.labelled("ghost of the other").isChecked(), true);
    const view = new URLSearchParams((await friend.type("url"))[0].split("#")[1]);
    assert.equal(JSON.parse(view.get("camera")).zoom, 2);
    assert.equal(JSON.parse(view.get("series-view")).dots, true);
    await friend.leave();
  },
});
