import assert from "node:assert/strict";
import { fromAFile, onAPhone } from "./suite.js";
import { carom, eventually, near, write } from "./support.js";

async function openScene(user, text) {
  await user.page.locator("#file").setInputFiles(write("lesson.toml", text));
  await user.sees("h1", new RegExp(/title = "(.*)"/.exec(text)[1]));
}

const openLesson = (user, name) => openScene(user, carom(["scenes", name]));

const spring = `title = "Spring"
dimensions = 1
run.duration = 4
units = {length = "m", mass = "kg", time = "s"}
world = {min = 0, max = 2}
view.class = true
body = [{name = "cart", width = 0.1, mass = 0.5, position = 0.95}]
spring = [{from = 0, to = "cart", stiffness = 8, length = 0.7}]
`;

const item = (number) => `#quiz li:nth-child(${number})`;

async function answer(user, number, typed) {
  const field = user.page.locator(`${item(number)} input`);
  await field.fill(String(typed));
  await field.press("Enter");
}

async function enrol(user, number) {
  await user.labelled("Student number").fill(String(number));
  await user.labelled("Student number").press("Enter");
}

const isShown = (user, selector, wanted) =>
  eventually(async () => assert.equal(await user.page.locator(selector).first().isVisible(), wanted));

const hasFocus = (user, selector) => user.page.locator(`${selector}:focus`).waitFor();

const table = (text) =>
  String(text)
    .trim()
    .split("\n")
    .map((line) => line.split(","));

const scenarios = {
  async "a prediction holds the clock and veils the results, until all are answered by keyboard"(user) {
    await openLesson(user, "lesson-sticky-carts");
    await user.sees("#quiz", /Cart A, of 0\.5\skg, runs at 0\.6\sm\/s into cart B, of 1\skg/);
    await isShown(user, "#sliders", false);
    assert.equal(await user.page.locator(".gives-away:visible").count(), 0);
    assert.deepEqual(await user.seriousFindings(), []);
    await user.page.locator("#play").click();
    await user.sees("#notice", /prediction first/);
    await hasFocus(user, `${item(1)} input`);
    assert.equal(await user.value("time"), 0);
    await answer(user, 1, 0.2);
    await user.sees("#quiz", /student number first/);
    await user.click("I have no number");
    await hasFocus(user, `${item(1)} input`);

    const reply = async (typed, remark) => {
      await user.page.keyboard.press("Control+A");
      await user.page.keyboard.type(`${typed}\n`);
      await user.sees("#quiz", remark);
    };
    await reply("20 cm/s", /Type a number/);
    await reply("0.205", /too high/);
    await reply("-0.2", /look at the sign/);
    await reply("0,203 m/s", /Right\. The experiment gives 0\.2\sm\/s/);
    await hasFocus(user, `${item(2)} input`);
    await isShown(user, "#sliders", false);
    await reply("0.01", /too low/);
    await isShown(user, "#sliders", true);
    await user.click("Show the answer");
    await user.sees(item(2), /The experiment gives 0\.06\sJ/); // a third of ½ m v² is left
    assert.deepEqual(await user.seriousFindings(), []);

    await user.click("Go to that moment", user.page.locator(item(1)));
    await user.sees("#clock", /^1\.00 s$/); // a gap of 0.6 at 0.6

    // A scene for the class stops by itself at its duration.
    await user.type("goto 1.99");
    await user.page.locator("#play").click();
    await user.sees("#clock", /^2\.00 s$/);
    await user.sees("#play", /Play/);
    assert.equal(await user.value("time"), 2);
  },

  async "a teacher writes a question and a range, and saves a key that the command agrees with"(user) {
    await openLesson(user, "two-carts");
    await user.page.locator("#tool-ask").press("Enter");
    await user.page.getByRole("button", { name: "Add a question" }).press("Enter");
    await hasFocus(user, "#panel-ask textarea");
    await user.page.keyboard.type('How fast is <b>"B"</b>?');
    const panel = user.page.locator("#panel-ask");
    await panel.getByRole("combobox", { name: "Quantity", exact: true }).selectOption("cart_B.speed");
    await panel.getByRole("combobox", { name: "Moment", exact: true }).selectOption("reaching");
    await panel.getByRole("combobox", { name: "What reaches it", exact: true }).selectOption("cart_A.position.x");
    await panel.getByRole("textbox", { name: /^Value/ }).fill("9");
    await user.click("Keep", panel);
    await user.sees("#panel-ask", /That moment never comes/);
    assert.deepEqual(await user.seriousFindings(), []);
    await panel.getByRole("combobox", { name: "Moment", exact: true }).selectOption("collision");
    await user.click("Keep", panel);
    await user.sees("#panel-ask", /How fast is <b>"B"<\/b>\?[^]*the answer is 0\.4\sm\/s/);

    await user.click("Vary a value");
    await panel.getByRole("combobox", { name: "Quantity", exact: true }).selectOption("cart_B.mass");
    await panel.getByRole("textbox", { name: /^From/ }).fill("0");
    await user.click("Keep", panel);
    await user.sees("#panel-ask", /Mass of cart B must be a number above 0/);
    await panel.getByRole("textbox", { name: /^From/ }).fill("1");
    await user.click("Keep", panel);
    await user.sees("#ranges", /Mass of cart B: 1\skg to 1\.5\skg/);
    assert.deepEqual(await user.seriousFindings(), []);

    await panel.getByLabel("Students").fill("6");
    const [headings, ...rows] = table(await user.download("Answer key"));
    assert.deepEqual(headings.slice(0, 3), ["Student", "Mass of cart B (kg)", "Answer 1 (m/s)"]);
    assert.equal(new Set(rows.map(([, mass]) => mass)).size, 6);
    for (const [, mass, speed] of rows) near(Number(speed), (2 * 0.5 * 0.6) / (0.5 + Number(mass)), 1e-6);
    const text = await user.page.locator("#source").inputValue();
    assert.deepEqual(table(carom(["answers", write("own.toml", text), "--students", "6"])).slice(1), rows);
    assert.equal(rows[0][headings.indexOf("Mass of cart A (kg)")], "0.5");
    assert.match(rows[0][headings.indexOf("Question 1")], /How fast is/);

    const mass = user.page.getByRole("textbox", { name: /^Mass of cart B/ });
    await mass.fill("1.2");
    await mass.press("Enter");
    await eventually(async () => assert.match(await user.page.locator("#source").inputValue(), /mass = 1\.2/));
    await isShown(user, "#outdated-key", false);
    await user.type("cart_A.mass = 2");
    await user.sees("#outdated-key", /changed since you saved/);
    await user.click("Undo");
    await isShown(user, "#outdated-key", false);

    await user.click("Ask now");
    await enrol(user, 4);
    await user.sees("#quiz dl", new RegExp(`Mass of cart B\\s+${rows[3][1]}\\skg`));
    await answer(user, 1, rows[3][2]);
    await user.sees("#quiz", /Right/);
  },
};

onAPhone(scenarios);

fromAFile({
  ...scenarios,

  async "a student's number and replies survive a reload, and stay out of links"(user, visit) {
    await openLesson(user, "lesson-bumper");
    await enrol(user, 0);
    await user.sees("#quiz", /whole number from 1/);
    await user.page.evaluate(() => {
      const post = window.engineWorker.postMessage.bind(window.engineWorker);
      window.enrolments = 0;
      window.engineWorker.postMessage = (text) => {
        if (JSON.parse(text).op === "student") window.enrolments++;
        post(text);
      };
    });
    await enrol(user, 17);
    const [, mass, speed] = table(carom(["answers", "lesson-bumper", "--student", "17"]))[1];
    await user.sees("#quiz", new RegExp(`cart of ${mass}\\skg runs at ${speed}\\sm/s`));
    assert.equal(await user.page.evaluate(() => window.enrolments), 1);
    await answer(user, 1, `${-2 * mass * speed} N·s`);
    await user.sees("#quiz", /Question 2 of 2[^]*Right/i);
    await user.reload();
    await user.sees("#quiz", /Question 2 of 2[^]*Right/i);
    await eventually(async () => assert.equal(await user.labelled("Student number").inputValue(), "17"));

    await user.click("Undo");
    await user.sees("#quiz", /Question 1 of 2/i);
    await user.click("Redo");
    await user.sees("#quiz", /Question 2 of 2[^]*Right/i);
    assert.deepEqual(await user.page.evaluate(() => Object.keys(localStorage).filter((key) => /scene/.test(key))), []);

    await isShown(user, "#tool-ask", false);
    await user.click("Skip");
    await user.click("Teacher");
    await user.sees("#panel-ask", /This is for teachers/);
    await isShown(user, "#questions", false);
    await user.click("I am the teacher");
    await isShown(user, "#questions", true);
    await user.click("Go on answering");
    await user.sees("#quiz", /Question 2 of 2[^]*Right/i);

    const [link] = await user.type("url");
    const other = await visit(link);
    await other.sees("#quiz", /Question 1 of 2/i);
    assert.equal(await other.labelled("Student number").inputValue(), "");
    await other.leave();

    await user.click("Skip");
    await isShown(user, "#sliders", true);
    await user.type("cart.mass = 3");
    await user.sees("#quiz", /The scene has changed/);
    await user.click("Ask again");
    await user.sees("#quiz", /cart of 3\skg/);
    assert.equal(await user.labelled("Student number").inputValue(), "");
  },

  async "a period can be asked for, and a half-written question survives a reload"(user) {
    await openScene(user, spring);
    await user.click("Teacher");
    await user.click("Add a question");
    const panel = user.page.locator("#panel-ask");
    const choose = (name, value) => panel.getByRole("combobox", { name, exact: true }).selectOption(value);
    await panel.locator("textarea").fill("How long do two swings take?");
    await choose("Quantity", "time");
    await choose("Moment", "reaching");
    await choose("What reaches it", "cart.position.x");
    await panel.getByRole("textbox", { name: /^Value/ }).fill("0.95");
    await panel.getByRole("textbox", { name: /^Which time/ }).fill("2");
    await user.reload();
    await user.click("Keep", panel);
    await user.sees("#panel-ask", /two swings take[^]*the answer is 3\.142\ss/); // 4π √(m/k)

    await user.click("Ask now");
    await user.sees("#quiz dl", /Stiffness/);
    assert.doesNotMatch(await user.page.locator("#quiz dl").innerText(), /Restitution|Damping/);
  },

  async "a photogate gives only times while a question is open"(user) {
    await openScene(
      user,
      `${spring}view.photogates = [0.7]\nquestion = [{ask = "?", answer = "cart.speed", time = 1, predict = false}]`,
    );
    await user.click("Measure");
    await user.type("goto 1");
    await user.sees("#timings", /Blocks for[^]*cart/);
    assert.doesNotMatch(await user.page.locator("#timings").innerText(), /velocity/);
    await user.click("Skip");
    await user.sees("#timings", /Mean velocity/);
  },

  async "a question to be measured lets the clock run, hides what it asks for, and locks the scene"(user) {
    await openLesson(user, "lesson-bullet");
    await user.sees("#quiz", /You may play the scene/);
    assert.doesNotMatch(await user.page.locator("#quiz").innerText(), /velocity/);
    await user.page.locator("#moment").click();
    await eventually(async () => assert.ok((await user.value("time")) > 0));
    const block = await user.find("#stage", "--colour0");
    await user.drag(block, { x: block.x + 40, y: block.y - 10 });
    await user.sees("#notice", /The scene stays as it is/);
    await user.sees("#quiz dl", /Gravity\s+9\.81/);
    await user.click("I have no number");
    const rise = ((0.1 * 40) / 2) ** 2 / (2 * 9.81);
    await answer(user, 1, 1.05 * rise);
    await user.sees(item(1), /Right/);
    await answer(user, 2, 20 * Math.sqrt(2 * 9.81 * rise));
    await user.sees(item(2), /Right\. The experiment gives 40\sm\/s/);
  },
});
