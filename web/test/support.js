import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import playwright from "playwright-core";
import { eventually } from "./patience.js";
import { launchWebKit } from "./webkit.js";

export { eventually };

export const program = process.env.CAROM_PROGRAM ?? path.resolve("../build/carom");
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "carom-lab-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

export const carom = (args, input) =>
  execFileSync(program, args, { input, encoding: "utf8", cwd: folder, stdio: "pipe" });

export function write(name, content) {
  fs.writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

const located = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

/** Debian's browsers. Firefox has WebGL only on a display, and WebKit needs one, so `npm test` runs under Xvfb. */
const browsers = {
  Chromium: () =>
    playwright.chromium.launch({
      executablePath: process.env.CHROMIUM ?? located("chromium"),
      args: ["--disable-background-networking", "--disable-quic", "--enable-unsafe-swiftshader"],
    }),
  Firefox: () =>
    playwright._bidiFirefox.launch({
      executablePath: located("firefox-esr"),
      headless: false,
      firefoxUserPrefs: { "ui.prefersReducedMotion": 1, "webgl.force-enabled": true },
    }),
  WebKit: () => launchWebKit(folder),
};

export const browserNames = process.env.BROWSERS?.split(",") ?? Object.keys(browsers);

export const launch = (name = "Chromium") => browsers[name]();

/** The lab as a file. */
export function exported(...args) {
  const file = path.join(fs.mkdtempSync(path.join(folder, "export-")), "lab.html");
  carom(["lab", ...args, "--export", file]);
  return { url: pathToFileURL(file).href, file, stop() {} };
}

/** The lab from its server. */
export async function served(...args) {
  const server = spawn(program, ["lab", ...args, "--port", "0", "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(server.stdout, "data");
  return { url: /http:\S+/.exec(line)[0], stop: () => server.kill() };
}

export const near = (value, expected, tolerance) =>
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not within ${tolerance} of ${expected}`);

/** A user at one page. */
export class User {
  static opened = 0;
  faults = [];

  static async visit(browser, url, options = {}) {
    const user = new User();
    const page = (user.page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options }));
    page.setDefaultTimeout(45_000);
    page.on("console", (message) => message.type() === "error" && user.faults.push(message.text()));
    page.on("pageerror", (error) => user.faults.push(error.message));
    page.on("request", (request) => {
      if (!/^(data|blob):/.test(request.url()) && !request.isNavigationRequest()) user.faults.push(request.url());
    });
    await page.goto(url);
    await user.arrive();
    return user;
  }

  /** The formulas are set once the first frame is on the screen. */
  arrive = () => this.page.locator("#mathematics .katex").first().waitFor({ state: "attached" });

  async reload() {
    await this.page.reload();
    await this.arrive();
  }

  /** These do not wait, so check what follows with `sees` or `eventually`. */
  back = () => this.page.evaluate(() => void setTimeout(() => history.back()));
  forward = () => this.page.evaluate(() => void setTimeout(() => history.forward()));
  address = () => this.page.evaluate(() => location.href);

  async leave() {
    await this.page.close();
    assert.deepEqual(this.faults, []);
  }

  click = (name, scope = this.page) => scope.getByRole("button", { name, exact: true }).click();
  tab = (name) => this.page.getByRole("tab", { name, exact: true }).click();
  labelled = (name) => this.page.getByLabel(name, { exact: true });
  sees = (selector, pattern) =>
    eventually(async () => assert.match(await this.page.locator(selector).innerText(), pattern));

  /** Replaces a field's text at one stroke. In Firefox `fill` types it key by key, which is too slow for a scene. */
  paste = (field, text) =>
    field.evaluate((element, text) => {
      element.focus();
      element.select();
      document.execCommand("insertText", false, text);
    }, text);

  /** Types a line into the terminal, and returns what it prints. */
  async type(line, { fails = false } = {}) {
    const input = this.page.locator("#line");
    const lines = this.page.locator("#log div");
    const before = await lines.count();
    const typed = `${line}; ranks`; // which prints 1 when all before it is done
    if (await this.page.locator("#show-terminal").isVisible()) {
      if (!(await input.isVisible())) await this.click("terminal");
      await this.paste(input, typed);
      await input.press("Enter");
    } else {
      // The class view has no terminal, yet a test must move its clock exactly.
      await input.evaluate((element, typed) => {
        element.closest("#console").hidden = false;
        element.value = typed;
        element.form.requestSubmit();
      }, typed);
    }
    return eventually(async () => {
      const printed = (await lines.allTextContents()).slice(before + 1);
      if (fails) {
        assert.ok(printed.length > 0);
        return printed;
      }
      assert.equal(printed.at(-1), "1");
      return printed.slice(0, -1);
    });
  }

  async fullLab() {
    if (await this.page.locator("[data-view=class]").count()) await this.click("Full lab");
  }

  /** What axe-core finds serious on the page as it stands. */
  async seriousFindings() {
    await this.page.evaluate(fs.readFileSync("node_modules/axe-core/axe.min.js", "utf8"));
    const { violations } = await this.page.evaluate(() => window.axe.run({ preload: false }));
    return violations
      .filter(({ impact }) => ["serious", "critical"].includes(impact))
      .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  }

  value = async (path) => Number((await this.type(path))[0]);

  async download(name, scope) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name, scope)]);
    return fs.readFileSync(await download.path());
  }

  /** A graph's CSV below its heading, with NaN for an empty cell. */
  async graphRows() {
    const [, ...lines] = String(await this.download("CSV"))
      .trim()
      .split("\n");
    return lines.map((line) => line.split(",").map(parseFloat));
  }

  /** Opens a scene file with this text. The terminal is opened first, since that changes the picture's size. */
  async open(text) {
    await this.type("pause");
    const title = `Scene ${++User.opened}`;
    await this.page.locator("#file").setInputFiles(write("opened.toml", `title = "${title}"\n${text}`));
    await this.sees("h1", new RegExp(`^${title}$`));
  }

  /** After a change of layout, a canvas is drawn anew only in the next frame. This waits for that. */
  drawn = (canvas) =>
    eventually(async () => {
      const isSettled = await this.page.locator(canvas).evaluate(async (element) => {
        const nextBox = () =>
          new Promise((resolve) =>
            requestAnimationFrame(() => resolve(JSON.stringify(element.getBoundingClientRect()))),
          );
        const fits = (pixels, size) => size === 0 || pixels === Math.round(size * devicePixelRatio);
        return (
          (await nextBox()) === (await nextBox()) &&
          fits(element.width, element.clientWidth) &&
          fits(element.height, element.clientHeight)
        );
      });
      assert.ok(isSettled, `${canvas} is not yet drawn at its size`);
    });

  /** The box on the page that a colour, of the theme or as #rrggbb, fills within a canvas; or null. */
  async find(canvas, colour) {
    await this.page.locator(canvas).scrollIntoViewIfNeeded();
    await this.drawn(canvas);
    return this.page.locator(canvas).evaluate((element, name) => {
      const wanted = (getComputedStyle(element).getPropertyValue(name) || name)
        .match(/\w\w/g)
        .map((pair) => parseInt(pair, 16));
      const { data, width } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
      let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
      for (let i = 0; i < data.length; i += 4) {
        if (wanted.some((level, channel) => data[i + channel] !== level)) continue;
        const [x, y] = [(i / 4) % width, Math.floor(i / 4 / width)];
        [left, top, right, bottom] = [
          Math.min(left, x),
          Math.min(top, y),
          Math.max(right, x + 1),
          Math.max(bottom, y + 1),
        ];
      }
      const { x, y } = element.getBoundingClientRect();
      return right < 0
        ? null
        : { x: x + (left + right) / 2, y: y + (top + bottom) / 2, width: right - left, height: bottom - top };
    }, colour);
  }

  picture = (canvas) => this.page.locator(canvas).evaluate((element) => element.toDataURL());

  async drag(from, to) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 6 });
    await this.page.mouse.up();
  }
}
