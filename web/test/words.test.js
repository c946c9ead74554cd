import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { isGivenName, pagePhrases, pageWith, readTable, scenePhrases } from "./phrases.js";
import { launch } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

describe("the table of words", () => {
  const { data: rows, errors, meta } = readTable();
  const english = (kind) => rows.filter((row) => row.kind === kind).map((row) => row.en);

  function assertCovers(kind, phrases) {
    const [has, needs] = [new Set(english(kind)), new Set(phrases)];
    const [missing, unused] = [
      [...needs].filter((text) => !has.has(text)),
      [...has].filter((text) => !needs.has(text)),
    ];
    assert.deepEqual({ missing, unused }, { missing: [], unused: [] });
  }

  it("has each text of the page, and no other", async () => assertCovers("page", await pagePhrases(browser)));

  it("has each text of the built-in scenes, and no other", () => assertCovers("scene", scenePhrases()));

  it("has only names that things are given", () => {
    assert.deepEqual(
      english("name").filter((noun) => !isGivenName(noun)),
      [],
    );
  });

  it("has each row once, in every language, with the same holes", () => {
    assert.deepEqual(errors, []);
    assert.equal(
      new Set(["page", "scene", "name"].flatMap((kind) => english(kind).map((en) => kind + en))).size,
      rows.length,
    );
    const holes = (text) => text.match(/\{.*?\}/g)?.sort();
    for (const row of rows) {
      for (const language of meta.fields.slice(2)) {
        assert.ok(row[language], row.en);
        assert.deepEqual(holes(row[language]), holes(row.en), row.en);
      }
    }
  });
});

describe("numbers", () => {
  const pages = {};
  before(async () => {
    for (const locale of ["en-GB", "de-DE", "fr-FR", "es-MX"])
      pages[locale] = await pageWith(browser, "src/format.ts", { locale });
  });

  /** Each case is the arguments of a function of format.ts, and then its result. */
  async function check(locale, name, cases, units = ["kg", "m", "s"]) {
    const results = await pages[locale].evaluate(
      ([name, calls, [mass, length, time]]) => {
        module.useUnits({ mass, length, time });
        return calls.map((given) => [...given, module[name](...given)]);
      },
      [name, cases.map((row) => row.slice(0, -1)), units],
    );
    assert.deepEqual(results, cases);
  }

  it("carry SI's own names, and sensible figures", () =>
    check("en-GB", "quantity", [
      [2 / 3, "velocity", "0.667 m/s"],
      [-9.81, "acceleration", "-9.81 m/s²"],
      [1234.4, "mass", "1234 kg"],
      [999.96, "force", "1000 N"],
      [-123456.7, "force", "-123\u202f457 N"],
      [0, "energy", "0 J"],
      [-0, "energy", "0 J"],
      [2e-5, "impulse", "2×10⁻⁵ N·s"],
      [5.972e24, "momentum", "5.97×10²⁴ kg·m/s"],
      [0.5, "number", "0.5"],
    ]));

  it("carry other units as products, and none that the scene does not name", async () => {
    await check(
      "en-GB",
      "unitOf",
      [
        ["force", "g·cm/s²"],
        ["pressure", "g/(cm·s²)"],
        ["frequency", "1/s"],
      ],
      ["g", "cm", "s"],
    );
    await check(
      "en-GB",
      "unitOf",
      [
        ["velocity", "m/s"],
        ["energy", ""],
      ],
      ["", "m", "s"],
    );
    await check(
      "en-GB",
      "unitOf",
      [
        ["length", ""],
        ["angle", ""],
      ],
      ["", "", ""],
    );
  });

  it("of a slope or an area have the dimension that physics gives them", async () => {
    await check("en-GB", "times", [
      ["force", "time", "impulse"],
      ["force", "length", "energy"],
      ["velocity", "time", "length"],
    ]);
    await check("en-GB", "per", [
      ["momentum", "time", "force"],
      ["force", "length", "stiffness"],
      ["angle", "time", "spin"],
    ]);
  });

  it("at a path have the dimension of its key", async () => {
    const page = await pageWith(browser, "src/words/dimensions.ts");
    const expected = {
      "shape.crate.size": "length",
      "world.max": "length",
      "angular_momentum.initial": "angularMomentum",
      "drum.rotate.rate": "spin",
      "walls.xmin.force": "force",
      "mass.velocity": "velocity",
      "energy.work": "energy",
      "energy.error": "number",
      "view.speed": "number",
      "pair1.friction": "number",
      pressure: "pressure",
    };
    const found = await page.evaluate(
      (paths) => paths.map((path) => [path, module.dimensionOfKey(path, 3)]),
      Object.keys(expected),
    );
    assert.deepEqual(Object.fromEntries(found), expected);
  });

  it("have the decimal mark of the browser's country, whatever the language of the words", async () => {
    await check("de-DE", "vectorQuantity", [[[1.5, -0.25, 0], 2, "velocity", "(1,5; -0,25) m/s"]]);
    await check("fr-FR", "degrees", [[Math.atan2(3, 4), "36,9°"]]);
    await check("es-MX", "vectorQuantity", [[[1.5, -0.25, 0], 2, "velocity", "(1.5, -0.25) m/s"]]);
  });

  it("are read with either mark, as they are shown, and with their unit", async () => {
    for (const locale of ["en-GB", "de-DE"]) {
      await check(locale, "readNumber", [
        ["0,5", 0.5],
        [" .5 ", 0.5],
        ["0,125", 0.125],
        ["0.125", 0.125],
        ["−3/4", -0.75],
        ["2e-4", 2e-4],
        ["1 250\u202f000,5", 1250000.5],
        ["2,5×10⁻⁵", 2.5e-5],
        ["3 x 10^8", 3e8],
        ["1,5 m/s", "velocity", 1.5],
        ["9.8m/s^2", "acceleration", 9.8],
        ["6 kg m/s", "momentum", 6],
        ["2 N·s", "impulse", 2],
        ["-1.2 N·s", "momentum", -1.2],
        ["2 kg·m/s", "impulse", 2],
        ["3 Nm", "energy", 3],
      ]);
    }
  });

  it("are refused if they could be misread", async () => {
    await check("en-GB", "readNumber", [
      ["1,500", null],
      ["1.500", 1.5],
    ]);
    await check("de-DE", "readNumber", [
      ["1.500", null],
      ["1,500", 1.5],
    ]);
    const nonsense = ["", "x", "1/0", "1/2/3", "1 2", "1.2.3", "0x10", "1e999", "2²", "1½", "10⁻³"];
    await check("en-GB", "readNumber", [
      ...nonsense.map((typed) => [typed, null]),
      ["500 g", "mass", null],
      ["2 N", "momentum", null],
      ["2 ms", "velocity", null],
    ]);
  });

  it("keep every digit in CSV, where texts stay texts", async () => {
    const rows = [
      ["=A1", "a;b", "c,d"],
      [-1 / 3, NaN, 1e-9],
    ];
    await check("en-GB", "csv", [
      [rows, `'=A1,a;b,"c,d"\n-0.3333333333333333,,1e-9\n`],
      [[["m/s²"]], "\ufeffm/s²\n"],
    ]);
    await check("de-DE", "csv", [[rows, `'=A1;"a;b";c,d\n-0,3333333333333333;;1e-9\n`]]);
  });
});
