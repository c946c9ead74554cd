import jsQR from "jsqr";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { choose } from "./steps.js";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, write } from "./support.js";

/** Only ever written into links. No test opens it. */
const site = "https://school.example/physics/lab.html";

async function handOut(user) {
  await user.page.locator("#show-handout").press("Enter");
  await user.page.locator("#lab-address").fill(site);
}

/** What a phone would read off the screen. */
async function scan(user) {
  const png = await user.page.locator("#qr-code").screenshot();
  const { levels, width, height } = await user.page.evaluate(async (png) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const { width, height } = image;
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    return { width, height, levels: btoa(Array.from(data, (level) => String.fromCharCode(level)).join("")) };
  }, png.toString("base64"));
  return jsQR(new Uint8ClampedArray(Buffer.from(levels, "base64")), width, height)?.data;
}

const ownCopy = async (user) => (await user.address()).replace(/#.*/, "");

const atAnyWidth = {
  async "the QR code of a built-in scene is short, and opens it with the view"(user, visit) {
    await choose(user, "two-carts");
    await user.tab("Time Graph");
    await user.click("Hand out");
    await user.sees("#no-code", /only on this computer/);
    await user.page.locator("#lab-address").fill(site);
    assert.deepEqual(await user.seriousFindings(), []);
    const link = await scan(user);
    assert.equal(link, await user.labelled("Link to this scene").inputValue());
    assert.ok(link.startsWith(`${site}#format=2&name=two-carts&digest=`) && link.length < 200, link);

    const student = await visit(link.replace(site, await ownCopy(user)));
    await student.sees("h1", /Two carts/);
    await student.sees("[role=tab][aria-selected=true]", /Time Graph/);
    await student.sees("#switch-view", /Full lab/);
    assert.equal(await student.page.locator("#notice").isVisible(), false);
    await student.leave();
  },

  async "a saved page opens with the scene and the view, keeps its text as text, and can be saved again"(user, visit) {
    const title = "</script><img src=x> $& Größe";
    await user.type(`title = "${title}"; block2.mass = 7`);
    await user.click("Class view");
    await user.tab("Graph");
    await handOut(user);
    const saved = await user.download("Save the page");

    const student = await visit(pathToFileURL(write("handed-out.html", saved)).href);
    assert.equal(await student.page.locator("h1").innerText(), title);
    assert.equal(await student.page.locator("img").count(), 0);
    await student.sees("[role=tab][aria-selected=true]", /^Graph/);
    await student.sees("#switch-view", /Full lab/);
    assert.deepEqual(await student.type("block2.mass; time"), ["7", "0"]);
    await handOut(student);
    assert.ok(saved.equals(await student.download("Save the page")));
    await student.leave();
  },
};

onAPhone(atAnyWidth);

fromAFile({
  ...atAnyWidth,

  async "a changed scene is packed into its QR code, unless it is too long"(user, visit) {
    await user.type("block2.mass = 7");
    await handOut(user);
    await user.click("Enlarge");
    const student = await visit((await scan(user)).replace(site, await ownCopy(user)));
    assert.equal(await student.value("block2.mass"), 7);

    const noise = Array.from({ length: 100 }, (_, line) => createHash("sha256").update(`${line}`).digest("hex"));
    await student.open(`dimensions = 1\nbody = [{width = 1, position = 0}]\n# ${noise.join("")}`);
    await handOut(student);
    await student.sees("#no-code", /too long for a QR code/);
    assert.match(await student.labelled("Link to this scene").inputValue(), /packed=/);
    await student.leave();
  },

  async "a link of format 2 opens for good, and a broken one says so and loses nothing"(user) {
    const follow = (hash) => user.page.evaluate((hash) => void (location.hash = hash), hash);
    const hash = fs.readFileSync("test/link-format-2.txt", "utf8").trim();
    await follow(hash);
    await user.sees("h1", /^Größe$/);
    await user.sees("#switch-view", /Full lab/);
    const huge = deflateSync("#".repeat(17 * 2 ** 20)).toString("base64url");
    for (const [broken, reason] of [
      [hash.slice(0, 80), /cut short/],
      ["format=2&name=no-such-scene", /no scene “no-such-scene”/],
      [`format=2&packed=${huge}`, /damaged/],
      ["format=3&name=pi", /newer version/],
    ]) {
      await follow(broken);
      await user.sees("#notice", reason);
    }
    assert.deepEqual(await user.type("cart.mass; cart.velocity"), ["3", "2"]);

    await follow("format=2&name=lesson-ramp&digest=1-1");
    await user.sees("h1", /^Lesson/);
    await user.sees("#notice", /another version of this scene/);
  },

  async "data that have no room in storage are owned up to, and the smaller ones are kept"(user) {
    await user.page.addInitScript(() => {
      const { setItem } = Storage.prototype;
      Storage.prototype.setItem = function (key, value) {
        if (value.length > 200_000) throw new DOMException("full", "QuotaExceededError");
        setItem.call(this, key, value);
      };
    });
    await user.reload();
    await user.type("run 0.2");
    await user.click("Compare");
    await user.click("Keep this run");
    await user.page.locator(".kept li").waitFor();
    const rows = Array.from({ length: 20_000 }, (_, row) => `${row / 1000},${Math.sin(row)}\n`);
    await user.page.locator("#data-file").setInputFiles(write("long.csv", `time,position\n${rows.join("")}`));
    await user.sees("#unkept:visible", /no room for all your measured data/);
    await Promise.all([user.page.waitForEvent("dialog").then((dialog) => dialog.accept()), user.reload()]);
    await user.page.locator(".kept li").waitFor({ state: "attached" });
  },

  async "two frames of one lab in a course page keep their own work, and leave its history alone"(user) {
    const [lab, codes] = [await ownCopy(user), []];
    for (const name of ["two-carts", "sticky-carts"]) {
      await choose(user, name);
      await handOut(user);
      codes.push((await user.labelled("HTML for a course page").inputValue()).replace(site, lab));
      await user.click("Close");
    }
    await user.page.goto(pathToFileURL(write("course.html", `<meta charset="utf-8">${codes.join("")}`)).href);
    const [one, other] = [0, 1].map((index) => user.page.frameLocator("iframe").nth(index));
    const mass = other.locator('[data-path="cart_A.mass"] .number');
    await one.getByRole("heading", { name: "Two carts" }).waitFor();
    const entries = await user.page.evaluate(() => history.length);
    await one.getByRole("button", { name: "Scenes" }).click();
    await one.locator('[data-name="explosion"]').click();
    await mass.fill("3");
    await mass.press("Enter");
    await other.locator("#undo[aria-disabled=false]").waitFor();
    await one.getByRole("heading", { name: /explosion/i }).waitFor();
    assert.equal(await user.page.evaluate(() => history.length), entries);

    await user.page.reload();
    await one.getByRole("heading", { name: /explosion/i }).waitFor();
    await eventually(async () => assert.equal(await mass.inputValue(), "3"));
  },
});
