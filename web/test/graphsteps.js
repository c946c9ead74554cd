import assert from "node:assert/strict";
import { eventually } from "./support.js";

// Scenes with closed forms, and what a user does at their graphs.

const inSI = `dimensions = 1\nunits = {length = "m", mass = "kg", time = "s"}`;

/** x = 10t - 5t². */
export const toss = `${inSI}\nworld = {gravity = -10}
  body = [{name = "ball", width = 0.2, mass = 1, position = 0, velocity = 10}]\nview = {graph = ["ball.position"]}`;

/** 2 kg at 3 m/s meet a wall at 0.5 s. The soft contact lasts π/20 s. */
export const crash = (contacts) => `${inSI}\nrun = {contacts = "${contacts}"}\ncontact = {stiffness = 800}
  world = {min = 0, max = 4}\nbody = [{name = "car", mass = 2, width = 1, position = 2, velocity = 3}]
  view = {graph = ["car.normal_force"], controls = ["car.mass"]}`;

export const graph = (user) => user.page.locator("#xy-graph canvas");

export async function openGraphed(user, scene, time) {
  await user.open(scene);
  await user.tab("Graph");
  await user.type(`run ${time}`);
}

/** What the cursors read on one curve, by its terms. */
export const facts = (user, curve = 0) =>
  user.page
    .locator("#xy-graph .reading")
    .nth(curve)
    .evaluate((line) =>
      Object.fromEntries([...line.querySelectorAll("dt")].map((dt) => [dt.innerText, dt.nextSibling.innerText])),
    );

export const reads = (user, expected, curve) =>
  eventually(async () => {
    const found = await facts(user, curve);
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((term) => [term, found[term]])), expected);
  });

/** A place on the page above a time of the graph, found from the numbers on its axis. */
export async function placeOf(user, textsOn, time) {
  await graph(user).evaluate((canvas) => canvas.scrollIntoView({ block: "end" }));
  const box = await graph(user).boundingBox();
  const texts = await textsOn("#xy-graph canvas");
  const [zero, one] = ["0", "1"].map((tick) => texts.find(({ text, align }) => text === tick && align === "center").x);
  return { x: box.x + zero + time * (one - zero), y: box.y + box.height - 70 };
}
