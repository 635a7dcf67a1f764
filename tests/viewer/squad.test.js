// The page over a squad that claims turns and points.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, selected, shown } from "./support.js";

const bench = new Bench();
let url = "";

before(async () => {
  bench.run(["run", join(import.meta.dirname, "scenes/squad.yaml"), "--record", "run.wlog"]);
  ({ url } = await bench.start(["view", "run.wlog"]));
});
after(() => bench.close());

test("a node shows its let and its claim, with what it has for each", () =>
  bench.visit(`${url}#agent=ann&tick=5`, async (page) => {
    await selected(page, "ann");
    await shown(page, 5);
    const text = await page.locator(".card[data-label=shoot]").innerText();
    assert.match(text, /let mark: enemy_at\s+mark = \[0, 0, 0\][^]*claim attacker\s+attacker: held/);
  }));

test("a refused claim names its holders, and candidates are points", () =>
  bench.visit(`${url}#agent=cy&tick=5`, async (page) => {
    await selected(page, "cy");
    await shown(page, 5);
    assert.match(await page.locator("#tables").innerText(), /places free: held by ann; held by bob/);
    assert.match(
      await page.locator(".option.active").innerText(),
      /^\d\s+hide \[point 0\][^]*at \[10, 0, 0\]/,
    );
  }));

test("the map has every candidate in view, each with its score or what rules it out", async () => {
  const page = await bench.newPage();
  await page.goto(`${url}#agent=ann&tick=25`);
  await selected(page, "ann");
  await page.keyboard.press("m");
  await page.locator(".large-map canvas[data-written*='hide [point 4]: vetoed by near']").waitFor();
  await shown(page, 25);
  const written = (await page.locator("canvas").getAttribute("data-written")) ?? "";
  assert.equal(new Set(written.match(/point \d/g)).size, 8);
  assert.match(written, /hide \[point \d\]: 0\.\d+\ncover: held by ann/);
  assert.match(written, /hide \[point \d\]: held by bob\ncover: held by bob/);
  assert.deepEqual(bench.faults, []);
});

test("a score that is unknown for want of an answer is shown as a bound, and is not charted as zero", async () => {
  bench.run([
    "run",
    join(import.meta.dirname, "../../examples/sandbox/skirmish.yaml"),
    "--record",
    "asks.wlog",
  ]);
  const { url } = await bench.start(["view", "asks.wlog"]);
  const page = await bench.newPage();
  const [reply] = await Promise.all([
    page.waitForResponse(/api\/scores/),
    page.goto(`${url}#agent=soldier_3&tick=30`),
  ]);
  /** @type {{ scores: [number, string, number][] }[]} */
  const samples = await reply.json();
  const counts = samples.map(({ scores }) => scores.length);
  assert.ok(counts[0] > 1 && counts.at(-1) === 1, `${counts}`);
  assert.ok(samples.every(({ scores }) => scores.every(([, , score]) => score > 0)));
  await shown(page, 30);
  assert.match(
    await page.locator(".option:not(.active)").first().innerText(),
    /at most 0\.\d+[^]*not asked[^]*× \?/,
  );
  assert.deepEqual(bench.faults, []);
});
