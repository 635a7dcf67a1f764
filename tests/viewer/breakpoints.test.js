// Breakpoints and stepping in a running sandbox.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { Bench, notice, selected, testInBoth, until } from "./support.js";

/** @import { Page } from "playwright-core" */
/** @import { Window } from "./support.js" */

const CLEANER = "the_cleaner_of_the_west_wing";
const FLOOR = "clean_the_whole_of_the_ground_floor";
const bench = new Bench();
after(() => bench.close());

/**
 * @param {(page: Page) => Promise<void>} use
 * @param {Window} [window]
 */
async function watchCleaner(use, window) {
  const game = await bench.play([join(import.meta.dirname, "scenes/house.yaml"), "--allow-control"]);
  const watch = async (/** @type {Page} */ page) => {
    await selected(page, CLEANER);
    await page.getByRole("tab", { name: "Breaks" }).click();
    await use(page);
  };
  await bench.visit(await bench.attach(game.address), watch, window);
  game.child.kill();
}

/**
 * @param {Page} page
 * @param {string} label
 */
async function breakAt(page, label) {
  await page.locator(`.card[data-label=${label}] .kind`).first().click();
  await page.getByRole("button", { name: "Set a breakpoint" }).click();
  await page.locator(`.card.breakpoint[data-label=${label}]`).waitFor();
}

/**
 * @param {Page} page
 * @param {string} label
 */
function heldAt(page, label) {
  return page.locator(`.card.held[data-label=${label}]`).waitFor();
}

/** @param {Page} page */
async function laps(page) {
  await page.getByRole("tab", { name: "Data" }).click();
  return Number(await page.innerText("[data-key=laps]"));
}

testInBoth("Step goes from node to node, and one press leaves a composite", (window) =>
  watchCleaner(async (page) => {
    await page.getByLabel("and inside").check();
    await breakAt(page, FLOOR);
    await page.locator(".card.held").waitFor();
    await page.getByRole("button", { name: "Hold it once it has left" }).click();
    await heldAt(page, "rest");
    await page.keyboard.press("r");
    await heldAt(page, FLOOR);
    await page.keyboard.press("n");
    await page.locator(".callee .card.held").waitFor();
    await page.keyboard.press("n");
    await heldAt(page, "sweep");
    await page.keyboard.press("n");
    await heldAt(page, "mop");
    await page.keyboard.press("o");
    await heldAt(page, "rest");
  }, window),
);

test("one Resume leaves a breakpoint on a composite, which holds the agent again on its next visit", () =>
  watchCleaner(async (page) => {
    await breakAt(page, FLOOR);
    await heldAt(page, FLOOR);
    const before = await laps(page);
    await page.getByRole("button", { name: "Resume this agent" }).click();
    await until(
      () => laps(page),
      (now) => now === before + 1,
    );
    await heldAt(page, FLOOR);
    assert.equal(await page.locator(".lane.pinned .note[data-kind=held]").count(), 2);
  }));

test("a condition is kept to, and one that cannot be read says why and goes away", () =>
  watchCleaner(async (page) => {
    await page.keyboard.press("b");
    await notice(page, "Choose a node").waitFor();
    await page.click(".card[data-label=rest] b");
    await page.locator("#condition").pressSequentially("lapz > 1");
    await page.keyboard.press("Enter");
    await notice(page, "lapz").waitFor();
    const wanted = (await laps(page)) + 4;
    await page.fill("#condition", `laps == ${wanted}`);
    await page.keyboard.press("Enter");
    await page.locator(".notice").waitFor({ state: "detached" });
    await heldAt(page, "rest");
    assert.equal(await laps(page), wanted);
  }));

test("rows name the agent and the whole path, and a double click removes one breakpoint for good", () =>
  watchCleaner(
    async (page) => {
      await breakAt(page, FLOOR);
      await breakAt(page, "rest");
      const rows = page.locator("#table :is(.breakpoint, .held) .words");
      await page.locator("#table .held").waitFor();
      for (const text of await rows.allInnerTexts()) assert.match(text, new RegExp(`^${CLEANER} at [^…]+$`));
      assert.match(await rows.first().innerText(), new RegExp(FLOOR));
      assert.ok(await rows.evaluateAll((all) => all.every((row) => row.scrollWidth <= row.clientWidth)));

      await page.getByLabel("Remove the breakpoint").first().dblclick({ delay: 120 });
      await page.mouse.move(0, 0);
      await page.waitForTimeout(500);
      assert.match((await page.locator("#table .breakpoint").allInnerTexts()).join(), /^[^,]*rest[^,]*$/);
    },
    { width: 1024, height: 700 },
  ));

test("an agent that is running can be held at its next node, and one that is not held is not resumed", () =>
  watchCleaner(async (page) => {
    await page.keyboard.press("r");
    await notice(page, `${CLEANER} is not held`).waitFor();
    await page.keyboard.press("n");
    await page.locator(".card.held").waitFor();
    await page.getByLabel(`Resume ${CLEANER}`).click();
    await page.locator(".card.held").waitFor({ state: "detached" });
    assert.equal(await page.locator("#table .breakpoint").count(), 0);
  }));
