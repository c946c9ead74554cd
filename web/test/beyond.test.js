import assert from "node:assert/strict";
import fs from "node:fs";
import { choose } from "./steps.js";
import { fromAFile, inBothPlaces } from "./suite.js";
import { carom, eventually, near, write } from "./support.js";

const firstHit = Math.acos(0.05) / Math.sqrt(12);

inBothPlaces({
  async "gives the command line's numbers to the last digit, at any frame rate"(user) {
    for (const [scene, contacts, time] of [
      ["colliding-blocks", "hard", 50],
      ["molecule", "hard", 30],
      ["general-gravity", "hard", 40],
      ["spring-force", "soft", 120000],
    ]) {
      const { energy, momentum } = JSON.parse(
        carom(["run", scene, "--json", "--until", time, "--set", "contact.restitution=0.9", "--contacts", contacts]),
      );
      await user.type(`load ${scene}; contact.restitution = 0.9; resume`);
      await user.sees("#clock", /[1-9]/);
      const printed = await user.type(`pause; goto ${time}; energy.kinetic; momentum.total.x`);
      assert.deepEqual(printed.map(Number), [energy.kinetic, momentum.total[0]], scene);
    }
  },

  async "a link restores the scene, its settings and the view"(user, visit) {
    await user.tab("Time Graph");
    const [url] = await user.type('block2.mass = 7; title = "Ü <b>x</b>"; url');
    const friend = await visit(url);
    assert.equal(await friend.value("block2.mass"), 7);
    assert.equal(await friend.page.locator("h1").innerText(), "Ü <b>x</b>");
    assert.equal(await friend.page.getByRole("tab", { selected: true }).innerText(), "Time Graph");
    await friend.leave();
    await user.click("Link");
    await eventually(() => assert.equal(user.page.url(), url));
  },

  async "a link of format 1 opens for good"(user, visit) {
    const friend = await visit(user.page.url() + fs.readFileSync("test/link-format-1.txt", "utf8").trim());
    assert.deepEqual(await friend.type("cart.mass; cart.velocity"), ["3", "2"]);
    assert.equal(await friend.page.getByRole("tab", { selected: true }).innerText(), "Graph");
    await friend.leave();
  },

  async "saves and opens scenes, and saves a picture"(user) {
    await user.type("spring1.stiffness = 12");
    const file = write("saved.toml", await user.download("Save"));
    assert.equal(JSON.parse(carom(["run", file, "--json"])).energy.initial, 24);
    await user.type("load pi");
    await user.page.locator("#file").setInputFiles(file);
    await user.sees("h1", /Colliding blocks/);
    assert.equal(await user.value("energy.initial"), 24);
    const png = await user.download("PNG");
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    near(png.readUInt32BE(16), (await user.page.locator("#views").boundingBox()).width, 1);
  },
});

fromAFile({
  async "jumps from collision to collision, and scrubs"(user) {
    await user.click("Next collision");
    await user.sees("#clock", /^0\.439$/);
    near(await user.value("time"), firstHit, 1e-14);
    await user.click("Next collision");
    await user.sees("#clock", /^1\.508$/);
    await user.click("Previous collision");
    await user.sees("#clock", /^0\.439$/);
    await user.type("goto 4");
    const { x, width } = await user.page.locator("#ticks").boundingBox();
    await eventually(async () => {
      const ticks = await user.find("#ticks", "--quiet");
      near((ticks.x - ticks.width / 2 - x) / width, firstHit / 4, 0.005);
    });
    await user.labelled("Timeline").fill("100");
    await user.sees("#clock", /^0\.400$/);
    near(await user.value("block1.position"), 2.5 - 2 * Math.cos(Math.sqrt(12) * 0.4), 1e-13);
  },

  async "works a collision through with its own numbers, and each probe of the search"(user) {
    await user.page.getByLabel("Find each instant by").selectOption("bisection");
    await user.type("run.step = 0.01; run 2");
    await user.click("Work through collision 1");
    // v_cm = sqrt(12 x 3.99) / 4
    await user.sees(
      "#working",
      /block1 \(1\) meets block2 \(2\)[^]*1\.7299[^]*a step to time 0\.44 found an overlap of 0\.0068\d*\. It backed up to 0\.43,/,
    );
    assert.ok((await user.page.locator("#working tbody tr").count()) > 40);
    const [, first] = String(await user.download("Collisions CSV")).split("\n");
    near(Number(first.split(",")[3]), 0.75 * Math.sqrt(12 * 3.99), 1e-12);
  },

  async "switches to soft, with a ghost, the squash, the force and the model rate"(user) {
    const { width } = await user.find("#stage", "--colour1");
    await user.labelled("soft").check();
    await user.type("contact.stiffness = 200; next");
    assert.ok((await user.find("#stage", "--colour1")).width < 0.9 * width);
    const alone = await user.picture("#stage");
    await user.labelled("ghost of the other").check();
    await eventually(async () => assert.notEqual(await user.picture("#stage"), alone));
    await user.type("run 0.5");
    await user.sees("#working", /The shaded area is the impulse/);
    await eventually(async () => assert.ok(await user.find("#working canvas", "--colour0")));
    await user.click("Play");
    await user.sees("#rate", /[1-9][\d,]* achieved, [1-9][\d,]* needed/);
  },

  async "shows a step that is too long going wrong, and recovers"(user) {
    await user.labelled("soft").check();
    await user.labelled("Time step").fill("170");
    await user.sees("#status", /too long to follow/);
    await user.click("Play");
    await user.sees("#verdict", /do not balance/);
    await user.click("Safe step");
    await user.click("Restart");
    await user.sees("#verdict", /The books balance/);
  },

  async "a broken link or file gives a message and keeps the scene"(user) {
    const [url] = await user.type("block2.mass = 7; url");
    await user.page.goto(url.slice(0, 400));
    await user.sees("#notice", /cut short/);
    await user.page.locator("#file").setInputFiles(write("bad.toml", "dimensions = 1\n[world]\ndarg = 1\n"));
    await user.sees("#notice", /bad.toml:3:.*Did you mean drag/);
    assert.equal(await user.value("block2.mass"), 7);
  },

  async "the editor marks an error at its line, and runs what is right"(user) {
    const scene = (mass) =>
      `dimensions = 2\n[[body]]\nname = "<img src=x onerror=alert(1)>"\nposition = [0, 0]\ndiameter = 1\nmass = ${mass}\n`;
    await user.labelled("Scene text").fill(scene(0));
    await user.click("Run this scene");
    await user.sees("#source-error", /^Line 6: mass/);
    await user.sees("#line-numbers mark", /6/);
    await user.labelled("Scene text").fill(scene(2));
    await user.click("Run this scene");
    await user.sees("#bodies", /<img src=x/);
    assert.equal(await user.page.locator("img").count(), 0);
  },

  async "the gallery opens every scene, and 3D has an orbit camera"(user) {
    for (const name of carom(["scenes"]).match(/(?<=^ {2})\S+/gm)) {
      await user.click("Scenes");
      await user.page.locator(`#gallery [data-name="${name}"]`).click();
      await user.sees("h1", new RegExp(/title = "(.*)"/.exec(carom(["scenes", name]))[1]));
    }
    await choose(user, "hard-spheres");
    const view = user.page.locator("#stage-3d");
    const before = await view.screenshot();
    const { x, y } = await view.boundingBox();
    await user.drag({ x: x + 20, y: y + 20 }, { x: x + 120, y: y + 40 });
    await eventually(async () => assert.notDeepEqual(await view.screenshot(), before));
  },

  async "a heavy scene slows down and says so, and a long command can be stopped"(user) {
    await user.type("run.contacts = soft; contact.stiffness = 1e16; resume");
    await user.sees("#status", /too heavy for real time/);
    await user.type("pause");
    await user.page.getByLabel("command").fill("run 1000");
    await user.page.keyboard.press("Enter");
    await user.click("Pause");
    assert.ok((await user.value("time")) < 1);
  },

  async "has no serious accessibility finding, light or dark"(user) {
    await user.tab("Multi Graph");
    await user.type("run.locate = bisect; run 3");
    await user.click("Work through collision 1");
    assert.deepEqual(await user.seriousFindings(), []);
    await user.click("Dark");
    await user.labelled("soft").check();
    await user.labelled("Colour by").selectOption("force");
    await user.type("run.step = 0.01");
    assert.deepEqual(await user.seriousFindings(), []);
  },
});
