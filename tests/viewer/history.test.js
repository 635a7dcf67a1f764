// Going back in a game that plays on, and following a log that is being written.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, assertRows, lastTick, notice, pointAlong, selected, shown } from "./support.js";
import { testInBoth, tickOf, until, writtenOnMap } from "./support.js";

const TICKS_A_SECOND = 10;
const bench = new Bench();
let url = "";

before(async () => {
  const game = await bench.play(["village", "--record", "whole.wlog"]);
  url = await bench.attach(game.address);
});
after(() => bench.close());

/**
 * Waits until the page shows a later tick.
 * @param {import("playwright-core").Page} page
 * @param {number} tick
 */
function pass(page, tick) {
  return until(
    () => tickOf(page),
    (shown) => shown > tick,
  );
}

/** A log cannot be opened until its writer has begun it. @param {string} log */
function view(log) {
  return until(async () => String((await bench.start(["view", log]).catch(() => null))?.url ?? ""), Boolean);
}

testInBoth("a live game is paused, stepped and scrubbed while it plays on", (window) =>
  bench.visit(
    `${url}#agent=miller`,
    async (page) => {
      await pass(page, 60);
      await page.keyboard.press("Space");
      await page.locator("#present.past").waitFor();
      const paused = Number(await page.inputValue("#tick"));
      await page.keyboard.press("ArrowLeft");
      await shown(page, paused - 1);
      await until(
        () => lastTick(page),
        (last) => last > paused + 10,
      );
      assert.equal(await tickOf(page), paused - 1);
      assert.match(await page.innerText("#present"), /^\d\.\d s ago$/);

      await pointAlong(page, ".ruler", 0.1);
      await page.mouse.down();
      await page.mouse.up();
      await until(
        () => tickOf(page),
        (tick) => tick < paused - 10,
      );
      await page.click("#present");
      await page.locator("#present").getByText("live").waitFor();
      await pass(page, paused + 10);
    },
    window,
  ),
);

test("playing the past catches up with the present, and a moment before the viewer came is refused", () =>
  bench.visit(`${url}#agent=miller&tick=-2s`, async (page) => {
    await page.locator("#present.past").waitFor();
    await page.getByLabel("Speed").selectOption("16");
    await page.keyboard.press("Space");
    await page.locator("#present").getByText("live").waitFor();
    await page.fill("#tick", "-999s");
    await page.keyboard.press("Enter");
    await notice(page, "has the game's past only from tick").waitFor();
  }));

for (const [kind, options] of Object.entries({ plain: [], capped: ["--record-cap", "600kB"] })) {
  test(`a ${kind} log is followed as it is written, and opens whole once it is closed`, async () => {
    const { child } = await bench.play(["boss", "--record", `${kind}.wlog`, ...options]);
    await bench.visit(await view(`${kind}.wlog`), async (page) => {
      await page.click("#present");
      await page.locator("#present").getByText("following").waitFor();
      const first = await until(() => tickOf(page), Number.isFinite);
      await pass(page, first + 10);
      await page.locator(".notice").waitFor({ state: "detached" });
      child.kill("SIGINT");
      await once(child, "exit");
      await page.locator("#present").waitFor({ state: "detached" });
      const { ticks } = JSON.parse(bench.run(["replay", `${kind}.wlog`, "--json"]));
      await shown(page, ticks - 1);
      await assertRows(
        page,
        bench.why(`${kind}.wlog`, await page.innerText("#brain .agent"), ticks - 1).rows,
      );
      assert.equal(await page.locator(".notice").count(), 0);
    });
  });
}

testInBoth(
  "a fault of 30 s ago is opened with every panel, and its rows are those of a full recording",
  (window) =>
    bench.visit(
      url,
      async (page) => {
        const finding = page.locator("#findings .finding", { hasText: "miller" });
        const first = Number((await finding.getAttribute("title"))?.match(/\d+/)?.[0]);
        await until(
          () => lastTick(page),
          (last) => last >= first + 30 * TICKS_A_SECOND,
          60,
        );
        await finding.click();
        await selected(page, "miller");
        await shown(page, first);
        const { rows } = bench.why("whole.wlog", "miller", first);
        await assertRows(page, rows);
        const scores = await page.locator(".option .score").allTextContents();
        const options = rows.filter(({ kind }) => kind === "option");
        assert.deepEqual(scores.sort(), options.map(({ value }) => value).sort());
        assert.ok((await writtenOnMap(page)).includes("miller"));
        assert.ok((await page.locator(".lane.pinned .run").count()) > 10);
        assert.equal(await page.locator(".notice").count(), 0);
      },
      window,
    ),
);

test("one click saves the past as a log, which replays and has the same rows", () =>
  bench.visit(url, async (page) => {
    const last = await until(() => lastTick(page), Boolean);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    assert.match(download.suggestedFilename(), /^ticks-\d+-to-\d+\.wlog$/);
    await download.saveAs(join(bench.folder, "saved.wlog"));
    assert.equal(JSON.parse(bench.run(["replay", "saved.wlog", "--json"])).identical, true);
    const values = (/** @type {string} */ log) =>
      bench.why(log, "miller", last - 20).rows.map((row) => row.value);
    assert.deepEqual(values("saved.wlog"), values("whole.wlog"));
  }));

test("a game that has gone can still be read, and its run saved after it has started again", async () => {
  const game = await bench.play(["boss"]);
  const url = await bench.attach(game.address);
  await bench.visit(url, async (page) => {
    await pass(page, 25);
    game.child.kill("SIGKILL");
    await notice(page, "Connection lost").waitFor();
    await page.keyboard.press("ArrowLeft");
    const tick = (await lastTick(page)) - 1;
    await shown(page, tick);
    await page.locator("#brain .graph").waitFor();
    const name = await page.innerText("#brain .agent");

    await bench.play(["squad"], game.address);
    await notice(page, "The page still shows the earlier run").waitFor();
    assert.equal(await tickOf(page), tick);
    await notice(page, "earlier run").getByRole("button", { name: "Go to the present" }).click();
    await page.locator(".member", { hasText: "sentry_1" }).waitFor();
    const link = await notice(page, "has started again")
      .getByText("Save the earlier run")
      .getAttribute("href");
    writeFileSync(
      join(bench.folder, "earlier.wlog"),
      Buffer.from(await (await fetch(url + link)).arrayBuffer()),
    );
    assert.ok(bench.why("earlier.wlog", name, tick).rows.length > 0);
  });
});

test("a game that crashes at each start does not push out the run before, and Escape leaves the offer", async () => {
  let game = await bench.play(["boss"]);
  await bench.visit(await bench.attach(game.address), async (page) => {
    await pass(page, 80);
    for (let run = 1; run <= 5; run++) {
      game.child.kill("SIGKILL");
      await once(game.child, "exit");
      game = await bench.play(["boss"], game.address);
      await page.locator(`.notice a[href$="number=${run}"]`).waitFor();
    }
    await page.keyboard.press("Escape");
    const offer = notice(page, "not kept: 1 so far");
    const links = await offer.locator("a").allInnerTexts();
    assert.deepEqual([links.length, links[0], links[3]], [4, "Save run 1", "Save run 5"]);
    const [download] = await Promise.all([page.waitForEvent("download"), offer.locator("a").first().click()]);
    await download.saveAs(join(bench.folder, "first.wlog"));
    assert.ok(bench.why("first.wlog", await page.innerText("#brain .agent"), 70).rows.length > 0);
  });
});

test("a page that follows a log goes on to follow the one that replaces it", async () => {
  const record = () => bench.play(["boss", "--record", "again.wlog"]);
  const first = await record();
  await bench.visit(await view("again.wlog"), async (page) => {
    await page.click("#present");
    await pass(page, 60);
    first.child.kill("SIGKILL");
    await once(first.child, "exit");
    await record();
    await page.getByRole("button", { name: "Open the new log" }).click();
    await notice(page, "written again").waitFor({ state: "detached" });
    await pass(page, 90);
  });
});
