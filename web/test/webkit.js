// Playwright cannot drive Debian's WebKit. This gives the part of its interface that the main tests use, over WebDriver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { eventually } from "./patience.js";

const keyCodes = {
  ...{ Backspace: "\uE003", Tab: "\uE004", Enter: "\uE007", Shift: "\uE008", Control: "\uE009", Escape: "\uE00C" },
  ...{ Space: " ", End: "\uE010", Home: "\uE011" },
  ...{ ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015" },
};

/** Runs in the page. Each step narrows the search by a selector, and perhaps by a name or a place in the list. */
function search(steps) {
  const nameOf = (element) => {
    const label = element.labels?.[0]?.cloneNode(true);
    label?.querySelector("select")?.remove();
    return (element.ariaLabel ?? (label ?? element).textContent).trim();
  };
  let found = [document];
  for (const { css, name, index, isRole } of steps) {
    if (css) found = found.flatMap((scope) => [...scope.querySelectorAll(css)]);
    if (name) found = found.filter((element) => new RegExp(...name).test(nameOf(element)));
    if (isRole) found = found.filter((element) => element.checkVisibility());
    if (index !== undefined) found = found.slice(index).slice(0, 1);
  }
  return found;
}

function patternFor(name, exact) {
  if (typeof name !== "string") return name && [name.source, name.flags];
  const literal = name.replace(/[^\w ]/g, "\\$&");
  return exact ? [`^${literal}$`] : [literal, "i"];
}

class Scope {
  constructor(send, steps = []) {
    Object.assign(this, { send, steps });
  }

  narrowed = (step) => new Locator(this.send, [...this.steps, step]);
  locator = (css) => this.narrowed({ css });
  getByRole = (role, { name, exact } = {}) =>
    this.narrowed({ css: `${role}:not([role]), [role=${role}]`, name: patternFor(name, exact), isRole: true });
  getByLabel = (name, { exact } = {}) =>
    this.narrowed({ css: "input, select, textarea, [aria-label]", name: patternFor(name, exact) });

  run = (work, ...args) => this.send("execute/sync", { script: `return (${work})(...arguments)`, args });
  act = (type, actions) => this.send("actions", { actions: [{ type, id: type, actions }] });

  /** Such as "Control+z". */
  pressKeys(chord) {
    const keys = chord.split(/\+(?=.)/).map((key) => keyCodes[key] ?? key);
    const strokes = (type, values) => values.map((value) => ({ type, value }));
    return this.act("key", [...strokes("keyDown", keys), ...strokes("keyUp", keys.reverse())]);
  }
}

class Locator extends Scope {
  evaluateAll = (work, detail) =>
    this.run(`(steps, detail) => (${work})((${search})(steps), detail)`, this.steps, detail);

  async evaluate(work, detail) {
    await this.waitFor();
    return this.evaluateAll(`([element], detail) => (${work})(element, detail)`, detail);
  }

  waitFor = () => eventually(async () => assert.equal(await this.count(), 1, JSON.stringify(this.steps)));
  first = () => this.narrowed({ index: 0 });
  count = () => this.evaluateAll((all) => all.length);
  allTextContents = () => this.evaluateAll((all) => all.map((element) => element.textContent));
  isVisible = () => this.evaluateAll(([element]) => !!element?.checkVisibility());
  innerText = () => this.evaluate((element) => element.innerText);
  inputValue = () => this.evaluate((element) => element.value);
  isChecked = () => this.evaluate((element) => element.checked);
  isDisabled = () => this.evaluate((element) => element.disabled);
  getAttribute = (name) => this.evaluate((element, name) => element.getAttribute(name), name);
  boundingBox = () => this.evaluate((element) => element.getBoundingClientRect().toJSON());
  scrollIntoViewIfNeeded = () => this.evaluate((element) => element.scrollIntoViewIfNeeded());
  focus = () => this.evaluate((element) => element.focus());
  check = async () => (await this.isChecked()) || this.click();
  uncheck = async () => (await this.isChecked()) && this.click();

  async command(name, details = {}) {
    const [id] = Object.values(await this.evaluate((element) => element));
    return this.send(`element/${id}/${name}`, details);
  }

  setInputFiles = (file) => this.command("value", { text: file });

  click = () =>
    eventually(async () => {
      assert.ok(!(await this.isDisabled()));
      await this.command("click");
    });

  async press(chord) {
    await this.focus();
    await this.pressKeys(chord);
  }

  fill = (text) =>
    this.evaluate((element, text) => {
      element.focus();
      element.select();
      if (element.type !== "range") return document.execCommand("insertText", false, text);
      element.value = text;
      for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    }, text);

  selectOption = (wanted) =>
    this.evaluate((select, wanted) => {
      select.value = [...select.options].find(({ value, label }) => [value, label].includes(wanted)).value;
      for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
    }, wanted);
}

class Page extends Scope {
  evaluate = this.run;
  goto = (url) => this.load("url", { url });
  reload = () => this.load("refresh", {});
  keyboard = { press: (chord) => this.pressKeys(chord) };
  mouse = {
    move: (x, y) => this.act("pointer", [{ type: "pointerMove", x: Math.round(x), y: Math.round(y) }]),
    down: () => this.act("pointer", [{ type: "pointerDown", button: 0 }]),
    up: () => this.act("pointer", [{ type: "pointerUp", button: 0 }]),
  };

  on = (event, listener) => event === "pageerror" && (this.onError = listener);
  setDefaultTimeout() {}

  /** WebDriver has no events, so a page keeps its errors until it is left. */
  async load(route, details) {
    await this.takeErrors();
    await this.send(route, details);
    await this.run(() => {
      window.errors = [];
      window.onerror = window.onunhandledrejection = (error) => void window.errors.push(String(error.reason ?? error));
    });
  }

  async takeErrors() {
    for (const message of await this.run(() => window.errors ?? [])) this.onError({ message });
  }

  async close() {
    await this.takeErrors();
    await this.send("", undefined, "DELETE");
  }
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A driver with one session. `stop` ends it and its browser. */
async function startSession(folder) {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], {
    stdio: "ignore",
    detached: true,
    env: { ...process.env, XDG_CONFIG_HOME: folder },
  });
  const stop = () => driver.exitCode === null && process.kill(-driver.pid, "SIGKILL");
  const request = async (route, details, method = "POST", signal = undefined) => {
    const response = await fetch(`http://127.0.0.1:${port}/${route}`, {
      method,
      signal,
      body: JSON.stringify(details),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await eventually(() => request("status", undefined, "GET"));
    const { sessionId } = await request("session", { capabilities: {} }, "POST", AbortSignal.timeout(20_000));
    return { send: (route, ...rest) => request(path.posix.join("session", sessionId, route), ...rest), stop };
  } catch (error) {
    stop();
    throw error;
  }
}

/** A browser with one page at a time, which prefers reduced motion. Its settings go in `folder`. */
export function launchWebKit(folder) {
  fs.mkdirSync(path.join(folder, "gtk-3.0"), { recursive: true });
  fs.writeFileSync(path.join(folder, "gtk-3.0/settings.ini"), "[Settings]\ngtk-enable-animations = false\n");
  let session;
  const close = () => {
    session?.stop();
    session = undefined;
  };
  return {
    async newPage({ viewport }) {
      close();
      // The driver waits for ever on a browser that has failed to start, so another is tried.
      session = await eventually(() => startSession(folder));
      await session.send("window/rect", viewport);
      return new Page(session.send);
    },
    close,
  };
}
