// Measures the lab's figures in docs/performance.md: npm run bench
import fs from "node:fs";
import { exported, launch, User, write } from "./test/support.js";

const browser = await launch();
const plain = exported();
console.log(`page: ${(fs.statSync(plain.file).size / 1e6).toFixed(2)} MB`);

const starts = [];
for (let visit = 0; visit < 7; visit++) {
  const user = await User.visit(browser, plain.url);
  starts.push(await user.page.evaluate(() => Math.round(performance.getEntriesByName("first frame")[0].startTime)));
  await user.leave();
}
console.log(`first frame: ${starts.join(", ")} ms`);

const discs = (contacts) => {
  const settings = ["fill1.count=2000", "world.max=[80,80]", `run.contacts=${contacts}`, "view.speed=1"];
  return exported("gas", ...settings.flatMap((setting) => ["--set", setting]));
};

// They cover a fifth of the box, and each moves by about its own size in a second.
const polygons = `dimensions = 2
  world = {min = [0, 0], max = [20, 20]}
  shape.triangle = {points = [[0, 0], [1, 0], [0.5, 0.866]]}
  shape.box = {size = [2, 1]}
  shape.hexagon = {points = [[2, 0], [1, 1.732], [-1, 1.732], [-2, 0], [-1, -1.732], [1, -1.732]]}
  shape.ell = {points = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}
  fill = [${["triangle", "box", "hexagon", "ell"].map(
    (shape) => `{count = 25, shape = "${shape}", diameter = 1, mass = 1, temperature = 1}`,
  )}]`;

for (const [name, { url }] of [
  ["2,000 hard discs", discs("hard")],
  ["2,000 soft discs", discs("soft")],
  ["100 tumbling hard polygons", exported(write("polygons.toml", polygons))],
]) {
  const user = await User.visit(browser, url);
  // A frame counts only if it shows a new time.
  const { frames, time } = await user.page.evaluate(async () => {
    const wait = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    await wait(1);
    const clock = document.getElementById("clock");
    const [from, count] = [Number(clock.textContent), { frames: 0 }];
    new MutationObserver(() => count.frames++).observe(clock, { childList: true });
    await wait(5);
    return { frames: count.frames / 5, time: (Number(clock.textContent) - from) / 5 };
  });
  console.log(`${name}: ${frames.toFixed(0)} frames a second, at ${time.toFixed(2)} of real time`);
  await user.leave();
}

// The pile of bench/parts/lasting.py, until it has settled: as fast as it goes, and then as a user would watch it.
const rough = fs.readFileSync(new URL("../bench/scenes/rough.toml", import.meta.url), "utf8");
const pile = write("pile.toml", `${rough}\n[[fill]]\ncount = 200\ndiameter = [0.8, 1.2]\nmass = 1\n`);
for (const speed of ["100", "1"]) {
  const user = await User.visit(browser, exported(pile, "--set", "world.max=[16,24]").url, { reducedMotion: "reduce" });
  await user.page.getByLabel("Speed").selectOption(speed);
  const settling = 16;
  const { seconds, frames, longest } = await user.page.evaluate(
    (settling) =>
      new Promise((resolve) => {
        const clock = document.getElementById("clock");
        const times = [performance.now()];
        new MutationObserver(() => {
          times.push(performance.now());
          if (Number(clock.textContent) < settling) return;
          const longest = Math.max(...times.slice(1).map((time, frame) => time - times[frame]));
          resolve({ seconds: (times.at(-1) - times[0]) / 1000, frames: times.length - 1, longest });
        }).observe(clock, { childList: true });
        document.getElementById("play").click();
      }),
    settling,
  );
  console.log(
    `200 rough hard discs settle, at speed ${speed}: ${(settling / seconds).toFixed(2)} times real time, ` +
      `${(frames / seconds).toFixed(0)} frames a second, the longest ${longest.toFixed(0)} ms`,
  );
  await user.leave();
}

// Hours of the gas, sped up a hundredfold. The page's process takes in its Worker.
const user = await User.visit(browser, exported("gas", "--set", "fill1.count=50", "--set", "view.speed=1").url);
await user.tab("Multi Graph");
await user.page.getByLabel("Speed").selectOption("100");
const session = await browser.newBrowserCDPSession();
for (const hours of [1, 2, 3]) {
  await user.page.waitForFunction((time) => Number(document.getElementById("clock").textContent) > time, 3600 * hours, {
    timeout: 0,
    polling: 500,
  });
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const kilobytes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(/RssAnon:\s*(\d+)/.exec(fs.readFileSync(`/proc/${id}/status`, "utf8"))[1]));
  console.log(`after ${hours} simulated h: ${Math.round(Math.max(...kilobytes) / 1000)} MB`);
}
await browser.close();
