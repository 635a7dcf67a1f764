// The page attached to a running sandbox.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { Bench, selected } from "./support.js";

/** @import { Page } from "playwright-core" */
/** @import { Frame } from "../../crates/ai-cli/src/viewer/web/types" */

const TOKEN = "a-token-for-this-test";
const bench = new Bench();
after(() => bench.close());

/**
 * @param {string} address
 * @param {string[]} more
 */
function startVillage(address, more) {
  return bench.start(["run", "village", "--duration", "600", "--listen", address, "--token", TOKEN, ...more]);
}

/** @param {string[]} more */
async function attach(more) {
  const game = await startVillage("127.0.0.1:0", more);
  const { url } = await bench.start(["view", "--attach", game.address, "--token", TOKEN]);
  return { game, url };
}

/**
 * The first frame that the page is given at or after a tick.
 * @param {Page} page
 * @param {number} tick
 * @returns {Promise<Frame>}
 */
async function frameFrom(page, tick) {
  for (;;) {
    const frame = await (await page.waitForResponse(/api\/frame/)).json();
    if (frame.at.tick >= tick) return frame;
  }
}

/**
 * The agents that moved during the next ten ticks.
 * @param {Page} page
 */
async function movers(page) {
  const early = await frameFrom(page, 0);
  const late = await frameFrom(page, early.at.tick + 10);
  const places = new Map(early.ground.dots.map(([id, x, y]) => [id, `${x} ${y}`]));
  const moved = late.ground.dots.filter(([id, x, y]) => places.get(id) !== `${x} ${y}`).map(([id]) => id);
  return { count: moved.length, hasSelected: moved.includes(late.snapshot?.agent.id ?? "") };
}

test("a breakpoint holds one agent while the others move, until it is resumed", async () => {
  const { game, url } = await attach(["--allow-control"]);
  await bench.visit(`${url}#agent=miller`, async (page) => {
    await selected(page, "miller");
    await page.click(".card[data-label=miller] .kind");
    await page.locator("#held .held").getByText("miller").waitFor();
    await page.locator("#status").getByText("held").waitFor();
    assert.equal(await page.locator("#held .held").count(), 1);
    assert.equal(await page.locator(".option.trapped").count(), 2);
    const whileHeld = await movers(page);
    assert.ok(whileHeld.count > 50 && !whileHeld.hasSelected, JSON.stringify(whileHeld));

    await page.click(".card[data-label=miller] .kind");
    await page.locator("#held .breakpoint").waitFor({ state: "detached" });
    assert.equal(await page.locator("#held .held").count(), 1);
    await page.getByLabel("Resume miller").click();
    await page.locator("#held .held").waitFor({ state: "detached" });
    await page.locator("#action").waitFor();
    await page.locator(".lane.selected .run").nth(2).waitFor();
    assert.equal(await page.locator(".lane.selected .note[title^='held at']").count(), 1);

    await page.getByRole("tab", { name: "Data" }).click();
    const edit = async (/** @type {string} */ value) => {
      await page.getByLabel("Edit mill", { exact: true }).click();
      await page.locator("#tables input").fill(value);
      await page.keyboard.press("Enter");
    };
    await edit("far away");
    await page.getByRole("alert").getByText("takes [x, y, z]").waitFor();
    await edit("[-25, 0, 22]");
    await page.locator("#tables").getByText("[-25, 0, 22]").waitFor();
    assert.ok((await movers(page)).hasSelected);
  });
  game.child.kill();
});

test("without control nothing can be changed, and a lost connection is shown and retried", async () => {
  const { game, url } = await attach([]);
  await bench.visit(`${url}#agent=miller`, async (page) => {
    await selected(page, "miller");
    await page.getByText("The game has not granted control.").waitFor();
    await page.getByRole("tab", { name: "Data" }).click();
    await page.locator("[data-section=data] tr").first().waitFor();
    assert.equal(await page.locator("#tables .edit").count(), 0);
    const refusal = await fetch(`${url}api/resume`, { method: "POST" });
    assert.equal(await refusal.text(), "the host has not granted control");

    game.child.kill();
    await once(game.child, "exit");
    await page.getByRole("alert").getByText("Connection lost").waitFor();
    await startVillage(game.address, []);
    await page.locator("#link").getByText("live").waitFor();
    assert.ok((await movers(page)).count > 50);
    await selected(page, "miller");
    assert.equal(await page.getByRole("alert").textContent(), "");
  });
  bench.run(["view", "--attach", game.address, "--token", "another"], 2);
});
