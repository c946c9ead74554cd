import assert from "node:assert/strict";
import { crash, graph, openGraphed, reads, toss } from "./graphsteps.js";
import { watchAxes, watchRings } from "./pictures.js";
import { enter, has } from "./steps.js";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, near, write } from "./support.js";

/** The toss, measured 3 cm too high and too low by turns. */
const rows = Array.from({ length: 8 }, (_, row) => {
  const time = row / 4;
  return [time, Number((10 * time - 5 * time ** 2 + 0.03 * (-1) ** row).toFixed(4))];
});
const lines = (line, ending = "\n") => rows.map((row) => line(...row) + ending).join("");
const comma = (number) => String(number).replace(".", ",");
const misfit = /^Misfit \(RMS\): 0\.03 m, at 8 of 8 points$/;

const files = {
  "tracker.txt": `mass_A\nt\tx\tv_{x}\n${lines((t, x) => `${t.toExponential(6)}\t${x.toExponential(6)}\t${t ? 1 : ""}`.toUpperCase())}`,
  "tracker-multi.txt": `#multi:\n,mass A,,mass B,,\nt,x,y,x,y,\n${lines((t, x) => `${t},${x},0,7,7,`)}`,
  "logger-pro.csv": `"Run 1: Time (s)","Run 1: Position (m)","Latest: Time (s)","Latest: Position (m)"\r\n${lines((t, x) => `${t},${x},${t / 2},${x}`, "\r\n")}`,
  "logger-pro.txt": `Vernier Format 2\ntoss.cmbl 1/2/2020 9:37:43 .\nRun 1\nTime\tPosition\nt\tx\ns\tm\n\n${lines((t, x) => `${t}\t${x}`)}
Vernier Format 2\ntoss.cmbl 1/2/2020 9:37:43 .\nLatest\nTime\tPosition\nt\tx\ns\tm\n\n0\t9\n1\t9\n`,
  "semicolons.csv": `\ufeffWurf;;\nMasse;0,5;\n;;\nNr.;Zeit in ms;Weg in cm\n${lines((t, x) => `1;${(1000 * t).toLocaleString("de")};${comma((100 * x).toFixed(2))}`)}`,
  "unicode.txt": Buffer.from(
    `\ufefft / s\tx / mm\r\n${lines((t, x) => `${comma(t)}\t${comma((1000 * x).toFixed(1))}`, "\r\n")}`,
    "utf16le",
  ),
  "formatted.csv": `time,position\n${lines((t, x) => `${t} s,${(100 * x).toFixed(2)} cm`)}`,
  "bare.dat": lines((t, x) => `  ${t}    ${x}`),
};

const openData = (user, name, content) => user.page.locator("#data-file").setInputFiles(write(name, content));

async function showsData(user, name, pattern = misfit) {
  await user.page.locator("#panel-compare").getByText(name, { exact: true }).waitFor();
  await user.sees(".misfit", pattern);
}

const press = (user, name) => user.page.getByRole("button", { name, exact: true }).press("Enter");

async function keepsAndCompares(user) {
  const axes = await watchAxes(user, "#xy-graph");
  await openGraphed(user, crash("soft"), 1);
  await press(user, "Compare");
  await press(user, "Keep this run");
  await user.type("reset; car.mass = 0.5");
  await user.type("run 1");
  await user.sees(".kept", /Run 1\s+Mass of car: 2 kg/);
  assert.ok((await axes()).y.at(-1) >= 100);
  await press(user, "Area and peak");
  const readsBoth = async () => {
    await reads(user, { Area: "3 N·s", Peak: "60 N at 0.539 s" }, 0);
    await reads(user, { Area: "12 N·s", Peak: "120 N at 0.579 s" }, 1);
  };
  await readsBoth();
  await openData(user, "force.csv", "Time (s),Force (N)\n0.1,3\n0.2,-3\n5,0");
  await showsData(user, "force.csv", /3 N, at 2 of 3 points/);
  await user.page.getByText("Adjust").press("Enter");
  assert.deepEqual(await user.seriousFindings(), []);
  assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await user.reload();
  await readsBoth();
  if (await user.page.locator("#panel-compare").isHidden()) await press(user, "Compare");
  await showsData(user, "force.csv", /3 N, at 2 of 3 points/);
  await press(user, "Remove Run 1");
  await eventually(async () => assert.equal(await user.page.locator(".reading").count(), 1));
}

onAPhone({ "a kept run and data lie under the next run, and outlast a reload": keepsAndCompares });

fromAFile({
  "a kept run and data lie under the next run, and outlast a reload": keepsAndCompares,

  async "data are read as Tracker, Logger Pro and spreadsheets save them"(user) {
    await openGraphed(user, toss, 2);
    await user.click("Compare");
    for (const [name, content] of Object.entries(files)) {
      await openData(user, name, content);
      await showsData(user, name);
      assert.ok(await user.page.locator("#notice").isHidden(), name);
    }
    await openData(user, "logger-pro.csv", files["logger-pro.csv"]);
    await showsData(user, "logger-pro.csv");
    await user.labelled("Measured").selectOption("Latest: Position (m)");
    assert.equal(await user.labelled("Times").locator(":checked").textContent(), "Latest: Time (s)");
  },

  async "a file that could be misread is refused with the reason, and what was there stays"(user) {
    await openGraphed(user, toss, 2);
    await user.click("Compare");
    await openData(user, "gap.csv", `t,<b>x</b>\n#N/A,1\n${lines((t, x) => `${t},${x}`)}`);
    await user.sees("#notice", /left out.* line 2\./);
    assert.equal(await user.labelled("Measured").locator(":checked").textContent(), "<b>x</b>");
    for (const [content, reason] of [
      [`t,x\n${lines((t, x) => `${comma(t)},${comma(x)}`)}`, /Line 2 has more numbers than there are headings/],
      ["t;x\n0;0,5\n1;0.7", /Line 3 has 0\.7 and line 2 has 0,5/],
      ["t\tx\n1\t1,500\n2\t2,250", /line 2, the comma in 1,500/],
      ['<?xml version="1.0"?>\n<object/>', /export the data as CSV/],
      ["", /no two columns of numbers/],
      ["0,1\n".repeat(50_001), /at most 100,000 cells/],
    ]) {
      await openData(user, "bad.csv", content);
      await user.sees("#notice", reason);
      await showsData(user, "gap.csv");
    }
  },

  async "dropped data are drawn, and can be reversed, shifted and lined up in time"(user) {
    await openGraphed(user, toss, 2);
    const ringsOn = await watchRings(user);
    // A sensor 6 m up looks down, and its clock is 0.37 s ahead.
    const text = `t (s),Position (m)\n${lines((t) => `${t + 0.47},${6 - 10 * (t + 0.1) + 5 * (t + 0.1) ** 2}`)}`;
    const dataTransfer = await user.page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "sensor.csv"));
      return transfer;
    }, text);
    await graph(user).dispatchEvent("drop", { dataTransfer });
    await showsData(user, "sensor.csv", /at 7 of 8 points/);
    await eventually(async () => {
      const rings = await ringsOn("#xy-graph canvas");
      assert.equal(rings.length, 8);
      // The readings are 1 + 5 (t - 0.9)², so the rings lie on that parabola, to the scale of the first two.
      const fall = (row) => (row / 4 - 0.9) ** 2 - 0.9 ** 2;
      rings.forEach(({ x, y }, row) => {
        near((x - rings[0].x) / (rings[1].x - rings[0].x), row, 1e-6);
        near((y - rings[0].y) / (rings[1].y - rings[0].y), fall(row) / fall(1), 1e-6);
      });
    });
    await user.page.getByText("Adjust").click();
    await user.labelled("Reverse the sign").check();
    await enter(user, "Add to each value", "6");
    await user.click("Line up");
    await has(user.labelled("Time offset"), "-0.37");
    // Late by d, each point misses by v d - 5 d².
    await enter(user, "Time offset", "-0.27");
    const squares = rows.map(([t]) => ((10 - 10 * (t + 0.1)) * 0.1 - 0.05) ** 2);
    const shown = /: ([\d.]+) m/.exec(await user.page.locator(".misfit").innerText())[1];
    near(Number(shown), Math.sqrt(squares.reduce((a, b) => a + b) / 8), 0.005);
    await user.click("Remove data");
    assert.equal(await user.page.locator(".misfit").count(), 0);
  },
});
