// The page attached to a game in C++, whose frame rate is uneven and which pauses and stalls.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, ROOT, WILY, assertRows, lastTick, notice, selected, shown } from "./support.js";
import { testInBoth, tickOf, until, writtenOnMap } from "./support.js";

/** @import { Page } from "playwright-core" */

const bench = new Bench();
const HOST = join(bench.folder, "host");
let hosts = 0;

before(() => {
  const [libraries, source] = [dirname(WILY), join(import.meta.dirname, "host/host.cpp")];
  const flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Iinclude", "-Ibindings/cpp"];
  const link = [join(libraries, "libwily.a"), "-pthread", "-ldl", "-o", HOST];
  execFileSync("c++", [...flags, source, ...link], { cwd: ROOT, stdio: "inherit" });
});
after(() => bench.close());

/** It is paused, after ten frames. */
async function attach() {
  const log = `whole-${++hosts}.wlog`;
  const { child, address, token } = await bench.start(
    [join(import.meta.dirname, "host/guard.yaml"), log],
    HOST,
  );
  const { url } = await bench.start(["view", "--attach", address, "--token", token]);
  return { child, url, log };
}

/**
 * @param {Page} page
 * @param {string} key
 * @param {string} value
 */
async function edit(page, key, value) {
  await page.getByRole("tab", { name: "Data" }).click();
  await page.getByLabel(`Edit ${key}`, { exact: true }).click();
  await page.locator("#tables input").fill(value);
  await page.keyboard.press("Enter");
}

/**
 * @param {Page} page
 * @param {string} key
 */
function valueOf(page, key) {
  return page.locator(`[data-key=${key}]`).innerText();
}

testInBoth(
  "it is attached to while paused, and a fault of 30 s ago has the rows of a full recording",
  async (window) => {
    const { child, url, log } = await attach();
    await bench.visit(
      url,
      async (page) => {
        await selected(page, "guard");
        await shown(page, 9);
        await assertRows(page, bench.why(log, "guard", 9).rows);

        child.kill("SIGUSR1");
        await until(
          () => page.innerText("#clock"),
          (time) => time >= "00:40",
        );
        const finding = page.locator("#findings .finding.ended", { hasText: "flapping" });
        assert.match(await finding.innerText(), /from 00:03\.\d, ended at 00:0[56]\.\d/);
        const first = Number((await finding.getAttribute("title"))?.match(/\d+/)?.[0]);
        await finding.click();
        await shown(page, first);
        await assertRows(page, bench.why(log, "guard", first).rows);

        child.kill("SIGUSR1");
        const expected = bench.why(log, "guard", "0:30");
        await page.fill("#tick", "0:30");
        await page.keyboard.press("Enter");
        await shown(page, expected.tick);
        await assertRows(page, expected.rows);
      },
      window,
    );
    child.kill();
  },
);

test("the map has the host's walls, and what is sensed by the name that the host gave it", async () => {
  const { child, url } = await attach();
  await bench.visit(url, async (page) => {
    await shown(page, 9);
    assert.ok((await writtenOnMap(page)).includes("thief"));
    await page.getByRole("tab", { name: "Senses" }).click();
    await page.locator("#tables th", { hasText: "thief [301]" }).waitFor();
    const wallPixels = await page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const { data } = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {
        data: [],
      };
      return [...data].filter((_, at) => at % 4 === 0 && data.slice(at, at + 4).join() === "127,139,163,255")
        .length;
    });
    assert.ok(wallPixels > 100, `${wallPixels} pixels have the level's colour`);
  });
  child.kill();
});

test("an edit shows in a paused game; one that a sense would undo is refused, and one that the game undoes is told of", async () => {
  const { child, url } = await attach();
  await bench.visit(url, async (page) => {
    await shown(page, 9);
    await edit(page, "mood", "sour");
    await notice(page, "takes a number").waitFor();
    await edit(page, "mood", "2.5");
    await until(
      () => valueOf(page, "mood"),
      (value) => value === "2.5",
    );
    await page.getByLabel("Edit enemy").click({ force: true });
    await notice(page, "senses write enemy").waitFor();
    await edit(page, "stamina", "7");
    await until(
      () => valueOf(page, "stamina"),
      (value) => value === "7",
    );
    assert.equal(await lastTick(page), 9);
    assert.equal(await page.locator(".notice").count(), 0);

    child.kill("SIGUSR1");
    await notice(page, /The game writes guard's stamina itself.* in place of your 7/).waitFor();
    assert.equal(await notice(page, "mood").count(), 0);
    await page.keyboard.press("Escape");
    await page.keyboard.press("k");
    await page.getByLabel("Edit mood").click({ force: true });
    await notice(page, "The past cannot be edited").waitFor();
  });
  child.kill();
});

test("an edit to a stalled game is refused, and is not applied when that goes on", async () => {
  const { child, url } = await attach();
  await bench.visit(url, async (page) => {
    await shown(page, 9);
    await page.getByRole("tab", { name: "Data" }).click();
    await page.getByLabel("Edit mood").click();
    await page.locator("#tables input").fill("-1");
    child.kill("SIGSTOP");
    await page.keyboard.press("Enter");
    await notice(page, /nothing was sent/i).waitFor();
    await notice(page, "Connection lost").waitFor();
    child.kill("SIGCONT");
    child.kill("SIGUSR1");
    await until(
      () => tickOf(page),
      (tick) => tick > 300,
    );
    assert.equal(await valueOf(page, "mood"), "0");
    assert.equal(await notice(page, /Connection lost|past begins again/).count(), 0);
    await page.keyboard.press("Home");
    await shown(page, 9);
  });
  child.kill();
});
