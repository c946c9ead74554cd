import assert from "node:assert/strict";
import { fromAFile, onAPhone } from "./suite.js";
import { eventually, near, write } from "./support.js";

const g = 9.81;

/** Its one body tells where the picture has each place, and is then deleted. */
const sideView = `dimensions = 2  # in a plane
title = "Mine"
units = {length = "m", mass = "kg", time = "s"}

[world]
min = [0, 0]
max = [3, 2]
boundary = "open"
gravity = [0, -9.81]  # on Earth

[contact]
restitution = 0

[[wall]]
name = "floor"
point = [0, 0]
normal = [0, 1]

[[body]]
name = "gauge"
position = [1.5, 1]
diameter = 1.6
color = "#ff00ff"
fixed = true

[view]
class = true
controls = ["contact.restitution"]
`;

async function swipe(page, from, to) {
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: from.x, y: from.y });
  await touch("touchMove", to);
  await touch("touchEnd");
}

/** A user with the panel open. */
class Builder {
  constructor(user) {
    this.user = user;
    this.page = user.page;
    this.panel = user.page.locator("#panel-build");
  }

  static async inSideView(user) {
    await user.page.locator("#file").setInputFiles(write("side.toml", sideView));
    await user.sees("h1", /^Mine$/);
    const builder = new Builder(user);
    await user.click("Build");
    await builder.has("");
    const { x, y, width } = await user.find("#stage", "#ff00ff");
    const canvas = await builder.page.locator("#stage").boundingBox();
    builder.offsetOf = (across, up) => ({
      x: x - canvas.x + ((across - 1.5) * width) / 1.6,
      y: y - canvas.y - ((up - 1) * width) / 1.6,
    });
    await builder.choose("gauge");
    await builder.click("Delete");
    await builder.lacks("gauge");
    return builder;
  }

  static async inEmpty(user, title) {
    await user.click("Scenes");
    await user.page
      .getByRole("dialog")
      .getByRole("button", { name: new RegExp(`^${title}`) })
      .click();
    const builder = new Builder(user);
    await builder.has("");
    return builder;
  }

  get menu() {
    return this.panel.getByLabel("What to change");
  }

  click = (name) => this.user.click(name, this.panel);
  choose = (name) => this.menu.selectOption(name);
  has = (name) => this.menu.locator(`option[value="${name}"]`).waitFor({ state: "attached" });
  lacks = (name) => this.menu.locator(`option[value="${name}"]`).waitFor({ state: "detached" });
  text = () => this.page.locator("#source").inputValue();
  writes = (pattern) => eventually(async () => assert.match(await this.text(), pattern));
  field = (label) => this.panel.getByLabel(label, { exact: true });
  shows = (label, value) => eventually(async () => assert.equal(await this.field(label).inputValue(), value));

  /** A tool is put down once its thing has been made. */
  async made(name) {
    await this.panel.locator('[data-make=""][aria-pressed="true"]').waitFor();
    assert.equal(await this.menu.inputValue(), name);
  }

  async enter(label, value) {
    const before = await this.text();
    await this.field(label).fill(value);
    await this.field(label).press("Enter");
    await eventually(async () => assert.notEqual(await this.text(), before));
  }

  async placeOf(point, [across, down] = [0, 0]) {
    await this.page.locator("#stage").scrollIntoViewIfNeeded();
    const [canvas, { x, y }] = [await this.page.locator("#stage").boundingBox(), this.offsetOf(...point)];
    return { x: canvas.x + x + across, y: canvas.y + y + down };
  }

  async tap(point) {
    const { x, y } = await this.placeOf(point);
    await this.page.mouse.click(x, y);
  }

  drag = async (from, to) => this.user.drag(await this.placeOf(from), await this.placeOf(to));

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async takeByKeyboard(name) {
    await this.panel.getByRole("button", { name, exact: true }).press("Enter");
  }
}

fromAFile({
  async "a box on a ramp that was drawn slides at g (sin θ − μ cos θ)"(user) {
    const builder = await Builder.inSideView(user);
    await builder.click("Wall");
    await builder.drag([0.5, 1.5], [2.5, 0]);
    await builder.made("wall1");
    await builder.writes(/points = \[\[0.5, 1.5\], \[2.5, 0\]\]/);
    await builder.click("Box");
    await builder.tap([1, 1.125]);
    await builder.made("box_A");
    await builder.enter("Friction", "0,2");
    await builder.click("Slider: Friction");
    await user.page.locator('.slider[data-path="pair1.friction"]').waitFor();
    await builder.choose("wall1");
    await builder.enter("Slope", "30°");
    await builder.shows("Length", "2.5");
    await builder.writes(/# in a plane[^]*# on Earth/);
    assert.deepEqual(await user.seriousFindings(), []);

    near(await user.value("box_A.angle"), -Math.PI / 6, 1e-12);
    await user.type("goto 0.5");
    near(await user.value("box_A.speed"), g * (0.5 - 0.1 * Math.sqrt(3)) * 0.5, 1e-6);
    assert.equal(await user.value("contact.friction"), 0);

    await builder.choose("box_A");
    await builder.field("Against").selectOption("floor");
    await builder.shows("Friction", "");
    await builder.enter("Friction", "0.7");
    await builder.click("Slider: Friction");
    await builder.writes(/"pair2.friction"/);
    await builder.choose("wall1");
    await builder.click("Delete");
    await builder.lacks("wall1");
    await builder.writes(/"pair1.friction"\]/);
    assert.equal(await user.value("pair1.friction"), 0.7);
    await builder.choose("box_A");
    await builder.click("Delete");
    await builder.lacks("box_A");
    assert.doesNotMatch(await builder.text(), /box|pair/);
    await user.click("Undo");
    await builder.has("box_A");
  },

  async "a pendulum takes one stroke, and keeps its length as it is drawn aside"(user) {
    const builder = await Builder.inSideView(user);
    await builder.click("Rope");
    await builder.drag([1.5, 1.8], [1.5, 0.8]);
    await builder.made("rope1");
    await builder.shows("Length", "1");
    await builder.tap([2.8, 1.8]);
    await builder.drag([1.5, 0.8], [1.5 + Math.sin(Math.PI / 3), 1.3]);
    await builder.shows("Angle of swing", "60");
    await builder.choose("rope1");
    await builder.enter("Length", "1.2");
    near(await user.value("ball_A.position.y"), 1.8 - 0.6, 1e-9);
    await user.type("goto 0.4");
    const fall = 1.2 - (await user.value("ball_A.position.y"));
    assert.ok(fall > 0.3);
    near(await user.value("ball_A.speed"), Math.sqrt(2 * g * fall), 1e-6);

    await user.click("Undo");
    await user.click("Undo");
    await builder.choose("ball_A");
    await builder.shows("Angle of swing", "0");
  },

  async "handles turn and resize a box, which then lies on the floor; a refusal loses nothing"(user) {
    const builder = await Builder.inSideView(user);
    await builder.click("Box");
    await builder.drag([1, 0.8], [1.6, 1.2]);
    await builder.made("box_A");
    await builder.writes(/size = \[0.6, 0.4\]/);
    await user.drag(await builder.placeOf([1.6, 1.2], [14, -14]), await builder.placeOf([1.7, 1.3], [14, -14]));
    await builder.shows("Width", "0.8");
    await builder.shows("Height", "0.6");
    await user.drag(await builder.placeOf([0.9, 1.3], [-14, -14]), await builder.placeOf([1, 0.6], [-14, 14]));
    await builder.shows("Angle", "90");
    await builder.drag([1.3, 1], [2, 0.3]);
    await builder.writes(/position = \[2, 0.4\]/);

    const text = await builder.text();
    await builder.field("Mass").fill("-1");
    await builder.field("Mass").press("Enter");
    await user.sees("#notice", /Mass must be a number above 0/);
    await builder.shows("Mass", "1");
    await builder.click("Pin");
    await builder.tap([0.3, 1.7]);
    await user.sees("#notice", /There is no body there/);
    assert.equal(await builder.text(), text);
    await builder.keys("Escape", "Escape");
    await builder.field("Walls all round").check();
    await builder.writes(/boundary = \["wall", "wall"\]/);
    await builder.field("Height").fill("0.3");
    await builder.field("Height").press("Enter");
    await user.sees("#notice", /put box A into a wall/);
    await builder.shows("Height", "2");
  },

  async "handles throw a ball, bend an arc and move the end of a spring"(user) {
    const builder = await Builder.inSideView(user);
    await builder.click("Ball");
    await builder.tap([0.5, 0.05]);
    await builder.made("ball_A");
    // The handle is 21 pixels beyond the arrow, which is as long as the way that the ball goes in 0.2 s.
    const reach = (0.1 + 0.2 * 4) * Math.SQRT1_2;
    await user.drag(
      await builder.placeOf([0.6, 0.1], [21, 0]),
      await builder.placeOf([0.5 + reach, 0.1 + reach], [15, -15]),
    );
    await builder.shows("Direction", "45");
    await builder.shows("Speed", "4");
    await user.type(`goto ${(4 * Math.SQRT1_2) / g}`);
    near(await user.value("ball_A.position.y"), 0.1 + 4 / g, 1e-9);

    await builder.click("Arc");
    await user.sees(".clock", /= 0(\.0+)? s/);
    await builder.drag([1.8, 1.6], [2.8, 1.6]);
    await builder.made("arc1");
    await builder.drag([2.3, 1.1], [2.3, 1.6 + 0.267]);
    await builder.writes(/radii = \[?-0\.6\b/); // which stands 0.6 − √(0.6² − 0.5²) off its chord

    await builder.click("Spring");
    await builder.drag([0.5, 1.1], [0.5, 0.1]);
    await builder.made("spring1");
    await builder.drag([0.5, 1.1], [0.5, 1.4]);
    await builder.shows("Stretched by", "0.3");
  },

  async "a bead on a curve that was tapped out keeps its energy"(user) {
    const builder = await Builder.inSideView(user);
    await builder.click("Curve");
    for (const [x, y] of [
      [0.5, 1.6],
      [1.5, 0.5],
      [2.5, 1.8],
      [2.5, 1.8],
    ])
      await builder.tap([x, y]);
    await builder.made("curve1");
    await builder.click("Bead");
    await builder.tap([0.5, 1.6]);
    await builder.made("bead_A");
    const start = await user.value("bead_A.position.y");
    await user.type("goto 0.5");
    const fall = start - (await user.value("bead_A.position.y"));
    assert.ok(fall > 0.5);
    near(await user.value("bead_A.speed"), Math.sqrt(2 * g * fall), 1e-6);
  },

  async "two carts that stick are built by keyboard alone"(user) {
    const builder = await Builder.inEmpty(user, "Track");
    await builder.takeByKeyboard("Cart");
    await builder.keys("Enter");
    await builder.made("cart_A");
    await builder.keys("Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft");
    await builder.takeByKeyboard("Cart");
    await builder.keys("Enter");
    await builder.made("cart_B");
    await builder.enter("Mass", "3");
    await builder.enter("Name", "heavy cart");
    await builder.has("heavy_cart");
    await user.page.locator("#stage").press("Space");
    await builder.shows("Name", "cart A");
    await builder.enter("Velocity", "2");
    await builder.field("Stick together").press("Space");
    await builder.writes(/stick = true/);
    await user.type("goto 0.6");
    near(await user.value("heavy_cart.velocity"), 2 / 4, 1e-12);

    await user.page.locator("#stage").press("Delete");
    await builder.lacks("cart_A");
    await user.reload();
    assert.equal(await user.value("bodies"), 1);
  },
});

onAPhone({
  async "a mass on a spring is built by touch, and swings with the period 2π √(m/k)"(user) {
    const builder = await Builder.inEmpty(user, "Side view");
    const stage = user.page.locator("#stage");
    const { width, height } = await stage.boundingBox();
    await builder.panel.getByRole("button", { name: "Spring", exact: true }).tap();
    for (const share of [0.15, 0.4]) await stage.tap({ position: { x: width / 2, y: share * height } });
    await builder.made("spring1");
    await builder.enter("Stiffness", "100");
    const picture = await stage.boundingBox();
    const place = async () => /position = .*/.exec(await builder.text())[0];
    await builder.choose("");
    const [before, ball] = [await place(), await user.find("#stage", "--colour0")];
    await swipe(user.page, ball, { x: ball.x, y: ball.y + 30 });
    await eventually(async () => assert.notEqual(await place(), before));
    await user.click("Undo");
    await eventually(async () => assert.equal(await place(), before));
    assert.ok(picture.y >= 0 && picture.y + picture.height <= 740);
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.deepEqual(await user.seriousFindings(), []);

    const start = await user.value("ball_A.position.y");
    await user.type(`goto ${Math.PI / 10}`);
    near(await user.value("ball_A.position.y"), start - (2 * g) / 100, 1e-6);
  },
});
