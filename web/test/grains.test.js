import assert from "node:assert/strict";
import { isReddish, pixelsIn3d, red } from "./pictures.js";
import { fromAFile } from "./suite.js";
import { eventually } from "./support.js";

const space = `dimensions = 3
run.contacts = "soft"
contact.stiffness = 1e4
world = {min = [-4, -4, -4], max = [4, 4, 4]}`;

fromAFile({
  async "draws a clump as its spheres, as the engine has turned it"(user) {
    await user.open(`${space}
      shape.rod.spheres = [${[-2, -1, 0, 1, 2].map((x) => `[${x}, 0, 0, 0.5]`).join()}]
      body = [{shape = "rod", position = [0, 0, 0], spin = [0, ${Math.PI / 2}, 0], color = "${red}"}]`);
    const height = async () => {
      const { top, bottom } = await pixelsIn3d(user, isReddish);
      return bottom - top;
    };
    const lying = await eventually(async () => (await height()) || assert.fail("nothing is drawn"));
    // It stands upright after a quarter turn, though no frame was drawn on the way.
    await user.type("goto 5");
    await eventually(async () => assert.ok((await height()) > 1.5 * lying));
  },

  async "draws a bond until it breaks"(user) {
    await user.open(`${space}
      bond = [{gap = 5, youngs_modulus = 1e4, tensile_strength = 1}]
      body = [{position = [0, 0, -2], diameter = 0.5, fixed = true}, {position = [0, 0, 2], diameter = 0.5, force = [0, 0, 1]}]`);
    const dark = async () => (await pixelsIn3d(user, (r, g, b) => Math.max(r, g, b) < 60)).count;
    await eventually(async () => assert.ok((await dark()) > 1000));
    const bonded = await dark();
    await user.type("goto 0.1");
    assert.equal(await user.value("broken_bonds"), 1);
    await eventually(async () => assert.ok((await dark()) < bonded - 1000));
  },
});
