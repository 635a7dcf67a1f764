// The page over the demo's log.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, assertRows, notice, pointAlong, selected, shown, testInBoth, tickOf } from "./support.js";

const LOG = "wily-demo/village.wlog";
const CORRECTED = join(
  import.meta.dirname,
  "../../compatibility/golden/corrected/behaviour-1-lost-trigger.wlog",
);
const bench = new Bench();
let url = "";

before(async () => {
  bench.run(["demo"]);
  ({ url } = await bench.start(["view", LOG]));
});
after(() => bench.close());

/**
 * @param {string} agent
 * @param {number} tick
 */
function why(agent, tick) {
  return bench.why(LOG, agent, tick).rows;
}

/** @returns {{ tick: number, agent: string, event: string, count: number }[]} */
function records() {
  return bench
    .run(["export", LOG])
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("clicking the finding shows its agent at its first tick, with the two competing scores", () =>
  bench.visit(url, async (page) => {
    const finding = JSON.parse(bench.run(["diagnose", LOG, "--json"], 1));
    await page.click("#findings .finding");
    await selected(page, "miller");
    await shown(page, finding.first_tick);
    const options = why("miller", finding.first_tick).filter((row) => row.kind === "option");
    options.sort((one, other) => Number(one.node) - Number(other.node));
    assert.deepEqual(options.map((row) => row.name).sort(), ["fetch_grain", "grind_flour"]);
    assert.deepEqual(
      await page.locator(".option .heading b").allTextContents(),
      options.map((row) => row.name),
    );
    assert.deepEqual(
      await page.locator(".option .score").allTextContents(),
      options.map((row) => row.value),
    );
    assert.equal(await page.locator(".consideration circle").count(), 2);
    assert.equal(await page.locator(".history path[d*=L]").count(), 2);
    await page.waitForURL(new RegExp(`#agent=${finding.id}&tick=${finding.first_tick}$`));
  }));

test("scrubbing to a tick shows the rows that wily why prints", () =>
  bench.visit(`${url}#agent=north_guard_1`, async (page) => {
    await selected(page, "north_guard_1");
    await pointAlong(page, ".ruler", 0.1);
    await page.mouse.down();
    await pointAlong(page, ".ruler", 0.3012);
    await page.mouse.up();
    await shown(page, 120);
    await assertRows(page, why("north_guard_1", 120));
  }));

test("stepping goes from decision to decision, and marks what has just changed", () =>
  bench.visit(`${url}#agent=north_guard_1&tick=0`, async (page) => {
    const own = records().filter(({ agent, event }) => agent === "north_guard_1" && event === "started");
    const { tick } = own.find((record) => record.tick > 0) ?? assert.fail("the guard never changes action");
    await page.fill("#tick", String(tick - 1));
    await page.keyboard.press("Enter");
    await shown(page, tick - 1);
    await page.keyboard.press("Shift+ArrowRight");
    await shown(page, tick);
    const data = (/** @type {number} */ at) =>
      why("north_guard_1", at).filter((row) => row.section === "data");
    const earlier = data(tick - 1);
    const changed = data(tick).filter((row, place) => row.value !== earlier[place].value);
    await page.getByRole("tab", { name: "Data" }).click();
    await page.locator("[data-section=data] tr.changed").first().waitFor();
    assert.deepEqual(
      await page.locator("tr.changed th").allTextContents(),
      changed.map((row) => row.name),
    );
    await page.keyboard.press("ArrowRight");
    await shown(page, tick + 1);
    await page.keyboard.press("Shift+ArrowLeft");
    await shown(page, tick);
  }));

test("playing moves on until it is paused", () =>
  bench.visit(`${url}#tick=100`, async (page) => {
    await shown(page, 100);
    await page.keyboard.press("Space");
    await page.waitForFunction(
      () => Number(document.querySelector("time#clock")?.getAttribute("data-tick")) > 103,
    );
    await page.keyboard.press("Space");
    await page.waitForTimeout(200);
    await page.locator("main[aria-busy=false]").waitFor();
    const tick = await tickOf(page);
    await page.waitForTimeout(400);
    assert.equal(await tickOf(page), tick);
  }));

test("a tree shows its active path, its conditions' answers and what a branch can abort", () =>
  bench.visit(`${url}#agent=north_guard_1&tick=1`, async (page) => {
    await selected(page, "north_guard_1");
    await shown(page, 1);
    const labels = (/** @type {string} */ selector) =>
      page.locator(selector).evaluateAll((nodes) => nodes.map((node) => node.dataset.label));
    assert.deepEqual(await labels(".node.active"), ["guard", "patrol", "visit", "visit", "walk"]);
    assert.equal(await page.getAttribute("[data-label=pursue] [data-answer]", "data-answer"), "false");
    await page.getByLabel("Close patrol").click();
    await page.getByLabel("Open search").click();
    await page.locator("[data-label=look_around]").waitFor();
    await page.hover("[data-label=search]");
    await page.locator("[data-label=search].focused").waitFor();
    assert.deepEqual(await labels(".abortable.node"), ["answer_call", "patrol"]);
  }));

test("a condition's answer is found by its keyword, whatever its row's words are", () =>
  bench.visit(url, async (page) => {
    await page.route(/api\/frame/, async (route) => {
      const json = await (await route.fetch()).json();
      for (const row of json.snapshot?.rows ?? []) Object.assign(row, { value: "wert", detail: "worte" });
      await route.fulfill({ json });
    });
    await page.goto(`${url}#agent=north_guard_1&tick=1`);
    await page.locator("[data-label=pursue] [data-answer=false][title^=wert]").waitFor();
    await page.unrouteAll({ behavior: "wait" });
  }));

test("a plan's steps are shown inside the option that runs their domain", async () => {
  const { agent, tick } =
    records().find(({ event, count }) => event === "planned" && count > 2) ?? assert.fail();
  const steps = why(agent, tick).filter((row) => row.kind === "step");
  await bench.visit(`${url}#agent=${agent}&tick=${tick}`, async (page) => {
    await selected(page, agent);
    await shown(page, tick);
    const plan = page.locator(".utility .nested .goap .plan");
    assert.deepEqual(
      await plan.locator("li").allTextContents(),
      steps.map((row) => row.name),
    );
    assert.deepEqual(await plan.locator(".active").allTextContents(), [steps[0].name]);
  });
});

test("the roster is searched and filtered", () =>
  bench.visit(url, async (page) => {
    const listed = async (/** @type {number} */ count) => {
      await page.locator("#roster .pager").getByText(String(count), { exact: true }).waitFor();
      return page.locator(".member .name").allTextContents();
    };
    await page.getByLabel("Filter by brain").selectOption("guard");
    await listed(8);
    await page.getByLabel("Search agents").fill("south");
    assert.deepEqual(
      await listed(4),
      [1, 2, 3, 4].map((number) => `south_guard_${number}`),
    );
    await page.getByLabel("Search agents").fill("");
    await page.getByLabel("Filter by brain").selectOption("");
    await page.getByLabel("Filter by symptom").selectOption("flapping");
    assert.deepEqual(await listed(1), ["miller"]);
  }));

test("a digit toggles its category of the overlay", () =>
  bench.visit(`${url}#agent=miller&tick=50`, async (page) => {
    await page.locator("#findings .finding").waitFor();
    await page.keyboard.press("7");
    await page.locator("#map-text").getByText("flapping:").waitFor();
    await page.keyboard.press("7");
    await page.locator("#map-text").waitFor({ state: "hidden" });
  }));

test("a damaged log opens as far as it can be read, with a warning", async () => {
  const bytes = readFileSync(join(bench.folder, LOG));
  const [middle, end] = [0.4, 0.8].map((share) => Math.floor(bytes.length * share));
  writeFileSync(join(bench.folder, "damaged.wlog"), bytes.fill(0, middle, middle + 50_000).subarray(0, end));
  const damaged = await bench.start(["view", "damaged.wlog"]);
  await bench.visit(`${damaged.url}#agent=miller&tick=100`, async (page) => {
    const warning = page
      .getByRole("alert")
      .getByText(/This log is damaged.*skipped, after tick \d+.*cut short/);
    const lost = Number((await warning.textContent())?.match(/after tick (\d+)/)?.[1]) + 8;
    await shown(page, 100);
    assert.equal(await page.locator(".option").count(), 2);
    await page.goto(`${damaged.url}#agent=miller&tick=${lost}`);
    await page.locator("#brain .problem").getByText("damaged").waitFor();
    await page.goto(`${damaged.url}#agent=0v1&tick=900`);
    await shown(page, 900);
    assert.equal(await page.locator(".member").count(), 25);
    assert.ok((await page.locator(".lane.selected .run").count()) > 0);
  });
});

test("a log that meets a corrected rule shows what was recorded, and says so", async () => {
  const earlier = await bench.start(["view", CORRECTED]);
  await bench.visit(`${earlier.url}#agent=thief&tick=14`, async (page) => {
    await shown(page, 14);
    await page
      .locator("#recorded-only")
      .getByText(/earlier behaviour.*at tick 8/)
      .waitFor();
    assert.deepEqual(await page.locator("#action, #as-recorded").allTextContents(), ["climb", "as recorded"]);
    await page.getByRole("tab", { name: "Data" }).click();
    await page.locator("#tables tr", { hasText: "health" }).getByText("86").waitFor();
    await page.goto(`${earlier.url}#agent=thief&tick=25`);
    await page.locator("#brain .graph").waitFor();
    assert.equal(await page.locator("#recorded-only, #as-recorded").count(), 0);
  });
});

testInBoth("a log that is written over is kept, and the new one is offered", async (window) => {
  const path = join(bench.folder, `${window.browser}.wlog`);
  copyFileSync(join(bench.folder, LOG), path);
  const again = await bench.start(["view", path]);
  await bench.visit(
    `${again.url}#agent=0v1&tick=5`,
    async (page) => {
      await shown(page, 5);
      writeFileSync(path, readFileSync(CORRECTED));
      await notice(page, "written again").waitFor();
      await page.goto(`${again.url}#agent=0v1&tick=900`);
      await shown(page, 900);
      await page.locator("#brain .graph").waitFor();
      await page.getByRole("button", { name: "Open the new log" }).click();
      await selected(page, "thief");
      assert.equal(await notice(page, "written again").count(), 0);
      assert.equal(await page.locator(".member").count(), 2);
    },
    window,
  );
});
