import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import { after, before, it } from "node:test";
import { carom, exported, launch, served, User, write } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

it("an exported file is under 3 MB, and holds its scene as text", async () => {
  const title = "</script><!-- $& \\\\ é";
  const lab = exported("pi", "--set", `title=${title}`);
  assert.ok(fs.statSync(lab.file).size < 3e6);
  const user = await User.visit(browser, lab.url);
  assert.equal(await user.page.locator("h1").innerText(), title);
  await user.sees("#collision-count", /3,141/);
  await user.leave();
});

it("the engine starts in a browser without Uint8Array.fromBase64", async () => {
  const lab = exported("pi");
  const page = fs.readFileSync(lab.file, "utf8");
  fs.writeFileSync(lab.file, page.replace(/<script id="worker-script"[^>]*>/, "$&delete Uint8Array.fromBase64;"));
  const user = await User.visit(browser, lab.url);
  await user.sees("#collision-count", /3,141/);
  await user.leave();
});

it("an exported file carries the bodies of an import", async () => {
  write("two.data", "t\n2 atoms\n0 9 xlo xhi\n0 9 ylo yhi\nAtoms\n1 1 1 6 2 2 0\n2 1 1 6 5 5 0\n");
  const user = await User.visit(
    browser,
    exported(write("two.toml", 'dimensions = 2\n[[import]]\nfile = "two.data"\n')).url,
  );
  assert.deepEqual(await user.type("body2.position; world.max; body1.mass"), ["[5, 5]", "[9, 9]", String(Math.PI)]);
  await user.leave();
});

it("the server is on loopback, keeps its port, and answers only to its own name", async () => {
  const lab = await served();
  try {
    const { hostname, port } = new URL(lab.url);
    assert.equal(hostname, "127.0.0.1");
    assert.throws(() => carom(["lab", "--no-open", "--port", port]), { status: 2, stderr: /in use/ });
    const response = await new Promise((resolve) =>
      http.get(lab.url, { headers: { Host: "elsewhere.example" } }, resolve),
    );
    response.resume();
    assert.equal(response.statusCode, 403);
  } finally {
    lab.stop();
  }
});

it("the server sends its page and nothing more, whatever range is asked for", async () => {
  const lab = await served();
  try {
    const page = Buffer.from(await (await fetch(lab.url)).arrayBuffer());
    const end = page.length;
    const past = end + 999;
    for (const range of [`0-${past}`, `${end}-${past}`, `${past}-`, `-${past}`, `0-9,${end}-${past}`]) {
      const headers = { Range: `bytes=${range}` };
      const response = await fetch(lab.url, { headers });
      assert.equal(response.status, 200, range);
      assert.ok(page.equals(Buffer.from(await response.arrayBuffer())), range);
      assert.equal((await fetch(`${lab.url}missing`, { headers })).status, 404, range);
    }
  } finally {
    lab.stop();
  }
});
