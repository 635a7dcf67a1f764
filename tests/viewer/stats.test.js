// The stats panel and the groups of findings, over a colony whose saws make no planks.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Bench, selected } from "./support.js";

const bench = new Bench();
let url = "";

/** @param {string[]} words @param {number} status */
function lines(words, status) {
  return bench
    .run([...words, "--json"], status)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

before(async () => {
  bench.run(["new", "copy", "--from", "colony"]);
  const scene = join(bench.folder, "copy/scene.yaml");
  writeFileSync(scene, readFileSync(scene, "utf8").replace(", { add: { wood: -1, planks: 2 } }", ""));
  bench.run(["run", "colony", "--record", "good.wlog"]);
  bench.run(["run", "copy/scene.yaml", "--record", "run.wlog"]);
  ({ url } = await bench.start(["view", "run.wlog", "--against", "good.wlog"]));
});
after(() => bench.close());

test("the changes are those of wily stats, and a click on one finds its node", () =>
  bench.visit(url, async (page) => {
    const changes = lines(["stats", "run.wlog", "--against", "good.wlog"], 1).filter(
      (it) => it.type === "change",
    );
    const listed = page.locator("[data-list=Changes] .change");
    await listed.first().click();
    assert.deepEqual(
      await listed.locator("code").allTextContents(),
      changes.map((change) => change.path),
    );
    assert.equal(await page.locator("#stats tr.chosen.changed").getAttribute("title"), changes[0].path);
    assert.equal(await page.inputValue("#stats select"), "0");
  }));

test("the table has each node's runs, and can list only those that never ran", () =>
  bench.visit(url, async (page) => {
    const nodes = lines(["stats", "run.wlog"], 0).filter((node) => node.brain === "crafter");
    const rows = page.locator(".nodes tbody tr");
    await rows.first().waitFor();
    assert.deepEqual(
      await rows.locator("td:first-of-type").allTextContents(),
      nodes.map((node) => (node.runs ? node.runs.toLocaleString("en") : "never ran")),
    );
    await page.getByRole("button", { name: "Only the nodes that never ran" }).click();
    await rows.nth(nodes.length - 1).waitFor({ state: "detached" });
    assert.deepEqual(
      await rows.locator("th").allTextContents(),
      nodes.filter((node) => !node.runs).map((node) => node.path),
    );
    await page.keyboard.press("s");
    await page.locator("#brain").waitFor();
  }));

test("findings at one place are one item, which opens into them", () =>
  bench.visit(url, async (page) => {
    const findings = lines(["diagnose", "run.wlog"], 1).filter((it) => it.symptom === "undelivered");
    const group = page.locator(".finding.group", { hasText: "undelivered" });
    const agents = new Set(findings.map((finding) => finding.id)).size;
    assert.match(
      await group.innerText(),
      new RegExp(`${agents} agents[^]*saw[^]*${findings.length} findings`),
    );
    await group.click();
    const first = page.locator("button.finding:not(.group) .name").first();
    await selected(page, await first.innerText());
    assert.equal(await page.locator("button.finding").count(), Math.min(findings.length, 50));
    await page.getByRole("button", { name: "All findings" }).click();
    await group.waitFor();
  }));

test("the report has one row for those findings, and shows only the first", async () => {
  bench.run(["report", "run.wlog", "--against", "good.wlog", "-o", "report.html", "--limit", "9"], 1);
  await bench.visit(pathToFileURL(join(bench.folder, "report.html")).href, async (page) => {
    assert.equal(await page.locator(".index tr", { hasText: "undelivered" }).count(), 1);
    assert.equal(await page.locator("section:visible", { hasText: "undelivered" }).count(), 1);
    assert.match(await page.locator("#changes").innerText(), /^\d+ changes$/);
  });
});
