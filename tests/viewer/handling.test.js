// How the page handles, over the demo's log: the pointer, the keyboard, the address, the lists and a small window.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, notice, selected, shown, testInBoth, tickOf, until, writtenOnMap } from "./support.js";

/** @import { Page } from "playwright-core" */

const LOG = "wily-demo/village.wlog";
const SMALL = { width: 1024, height: 700 };
const bench = new Bench();
let [url, houseUrl] = ["", ""];

before(async () => {
  bench.run(["demo"]);
  bench.run(["run", join(import.meta.dirname, "scenes/house.yaml"), "--record", "house.wlog"]);
  [{ url }, { url: houseUrl }] = [
    await bench.start(["view", LOG]),
    await bench.start(["view", "house.wlog"]),
  ];
});
after(() => bench.close());

/**
 * Where each of some elements is, after its name.
 * @param {Page} page
 * @param {string} selector
 */
function places(page, selector) {
  return page.locator(selector).evaluateAll((all) =>
    all.map((each) => {
      const { x, y, width, height } = each.getBoundingClientRect();
      return [each.querySelector("b, .name")?.textContent, ...[x, y, width, height].map(Math.round)].join();
    }),
  );
}

/**
 * Fails if any of them moves while the log plays on by that many ticks, with the pointer over the first.
 * @param {Page} page
 * @param {string} selector
 * @param {number} ticks
 */
async function assertStill(page, selector, ticks) {
  const start = await tickOf(page);
  await page.keyboard.press("k");
  await until(
    () => tickOf(page),
    (tick) => tick > start,
  );
  await page.locator(selector).first().hover();
  await page.waitForTimeout(100);
  const before = await places(page, selector);
  assert.ok(before.length > 1);
  while ((await tickOf(page)) < start + ticks)
    assert.deepEqual((await places(page, selector)).slice(0, before.length), before);
  await page.keyboard.press("k");
}

testInBoth("options keep their order as their scores cross, and lanes theirs as one is chosen", (window) =>
  bench.visit(
    `${url}#agent=miller&tick=45`,
    async (page) => {
      const [orders, ranks] = [new Set(), new Set()];
      for (const tick of [45, 55, 65]) {
        await page.goto(`${url}#agent=miller&tick=${tick}`);
        await shown(page, tick);
        orders.add((await page.locator(".option .heading b").allTextContents()).join());
        ranks.add((await page.locator(".option .rank").allTextContents()).join());
      }
      assert.deepEqual([[...orders], [...ranks].sort()], [["grind_flour,fetch_grain"], ["1,2", "2,1"]]);
      const lanes = await places(page, ".lane:not(.pinned)");
      await page.locator(".lane:not(.pinned) > .name").nth(1).click();
      await selected(page, "west_villager_2");
      await shown(page, 65);
      assert.deepEqual(await places(page, ".lane:not(.pinned)"), lanes);
    },
    window,
  ),
);

test("while the log plays, nothing in the brain, the tables or a filtered roster moves under the pointer", () =>
  bench.visit(`${url}#agent=west_villager_14&tick=0`, async (page) => {
    await shown(page, 0);
    await page.getByLabel("Speed").selectOption("16");
    await assertStill(page, "#graph .card", 350);
    await assertStill(page, "#table tr", 250);
    await page.getByLabel("Filter by action").selectOption("walk");
    await assertStill(page, ".member", 200);
  }));

test("the map's labels are few and plain, its categories have names, and a thing is found by its name", () =>
  bench.visit(
    `${url}#agent=north_guard_1&tick=400`,
    async (page) => {
      await shown(page, 400);
      const names = ["Agents", "Doing", "Why", "Data", "Senses", "Shapes", "Findings"];
      assert.deepEqual(await page.locator("#categories button").allInnerTexts(), names);
      for (const key of "2345m") await page.keyboard.press(key);
      await page.locator("#map-text").getByText("Senses").waitFor();
      await shown(page, 400);
      const written = [...(await writtenOnMap(page)), await page.innerText("#map-text")].join("\n");
      assert.doesNotMatch(written, /`|\.\d{4}/);
      const covered = Number(await page.getAttribute("canvas", "data-covered"));
      assert.ok(covered > 0 && covered <= 0.2, `labels cover ${covered} of it`);

      await page.keyboard.press(".");
      await page.locator("#find:focus").fill("beds #12");
      await page.locator("#map-found button").first().waitFor();
      await Promise.all([page.waitForRequest(/api\/frame.*view=/), page.keyboard.press("Enter")]);
      await until(
        () => writtenOnMap(page),
        (lines) => lines.some((line) => /^beds #12(:|$)/.test(line)),
      );

      await page.keyboard.press(".");
      await page.locator("#find:focus").pressSequentially("0v1");
      await page.locator("#map-found button", { hasText: "west_villager_1" }).waitFor();
      await page.keyboard.press("ArrowDown");
      await page.locator("#map-found button:focus").press("Enter");
      await page.keyboard.press("m");
      await selected(page, "west_villager_1");
    },
    SMALL,
  ));

testInBoth("Back undoes each jump, and the address takes a time", (window) =>
  bench.visit(
    `${url}#agent=miller&tick=0:30`,
    async (page) => {
      const { tick } = bench.why(LOG, "miller", "0:30");
      await shown(page, tick);
      await page.click("#findings .finding");
      await shown(page, 45);
      await page.locator(".member").first().click();
      await selected(page, "west_villager_1");
      await page.evaluate(() => history.back());
      await selected(page, "miller");
      await shown(page, 45);
      await page.evaluate(() => history.back());
      await shown(page, tick);
      await page.evaluate(() => history.forward());
      await shown(page, 45);
    },
    window,
  ),
);

test("the brain follows the running node", () =>
  bench.visit(
    `${url}#agent=west_villager_14&tick=0`,
    async (page) => {
      const scrolls = new Set();
      for (let tick = 0; tick < 1200; tick += 150) {
        await page.goto(`${url}#agent=west_villager_14&tick=${tick}`);
        await shown(page, tick);
        const [leaf, panel] = [
          await page.locator(".node.active").last().boundingBox(),
          await page.locator("#graph").boundingBox(),
        ];
        assert.ok(
          leaf && panel && leaf.y >= panel.y - 1 && leaf.y + leaf.height <= panel.y + panel.height + 1,
          `at ${tick}`,
        );
        scrolls.add(await page.locator("#graph").evaluate((graph) => graph.scrollTop));
      }
      assert.ok(scrolls.size > 1);
    },
    SMALL,
  ));

test("a refusal goes once it is false, or after a while, and moves nothing", () =>
  bench.visit(`${url}#agent=miller&tick=0`, async (page) => {
    await shown(page, 0);
    const before = await places(page, "section");
    await page.keyboard.press("Shift+ArrowLeft");
    await notice(page, "miller has no previous decision").waitFor();
    assert.deepEqual(await places(page, "section"), before);
    await page.keyboard.press("ArrowRight");
    await page.locator(".notice").waitFor({ state: "detached", timeout: 2000 });
    await page.keyboard.press("8");
    await notice(page, "drawn by the game itself").waitFor();
    await page.locator(".notice").waitFor({ state: "detached" });
  }));

test("the tick box goes on while it has the focus, and keeps what is typed", () =>
  bench.visit(`${url}#agent=miller&tick=100`, async (page) => {
    await shown(page, 100);
    await page.keyboard.press("Space");
    await page.keyboard.press("g");
    await until(
      () => page.inputValue("#tick:focus"),
      (text) => Number(text) > 104,
    );
    await page.keyboard.type("77", { delay: 200 });
    await page.keyboard.press("Enter");
    await shown(page, 77);
  }));

test("the filter offers only brains that agents have, Data begins with the agent's own keys, and one that has left keeps its name", () =>
  bench.visit(`${houseUrl}#agent=0v1&tick=50`, async (page) => {
    await shown(page, 50);
    assert.deepEqual(await page.getByLabel("Filter by brain").locator("option").allTextContents(), [
      "brain",
      "cleaner",
      "idler",
    ]);
    await page.getByRole("tab", { name: "Data" }).click();
    await page.locator("[data-section=data]").waitFor();
    assert.deepEqual(await page.locator("#table th").allTextContents(), ["laps", "spare", "unrelated"]);
    await page.goto(`${houseUrl}#agent=2v1&tick=50`);
    await selected(page, "visitor");
    await page.getByText("visitor is not in the world at this moment").waitFor();
    assert.equal(await page.innerText(".lane.pinned > .name"), "visitor");
  }));

testInBoth("all is in reach of the keyboard", (window) =>
  bench.visit(
    `${url}#agent=west_villager_14&tick=50`,
    async (page) => {
      await shown(page, 50);
      let presses = 0;
      while ((await page.locator("[role=tab]:focus").count()) === 0 && presses++ < 20)
        await page.keyboard.press("Tab");
      assert.ok(presses <= 15, `a tab is ${presses} presses away`);
      await page.keyboard.press("Escape");
      await page.keyboard.press("t");
      await page.locator("[role=tab]:focus").waitFor();
      await page.keyboard.press("ArrowRight");
      await page.locator("[data-section=data]").waitFor();

      await page.keyboard.press("/");
      await page.keyboard.type("mill\n");
      await selected(page, "miller");

      await page.focus("#show-stats");
      await page.keyboard.press("Space");
      await page.locator("#stats").waitFor();
      await page.keyboard.press("s");
      await shown(page, 50);

      await page.getByLabel("Speed").focus();
      await page.keyboard.press("ArrowRight");
      await shown(page, 51);
      assert.equal(await page.getByLabel("Speed").inputValue(), "1");
      await page.keyboard.press("Escape");

      await page.keyboard.press("e");
      await page.locator(".node:focus").waitFor();
      await page.keyboard.press("Home");
      await shown(page, 0);
      await page.keyboard.press("ArrowUp");
      await page.keyboard.press("ArrowUp");
      await page.locator(".node.selected:focus[data-label=miller]").waitFor();

      await page.keyboard.press("v");
      await page.locator("canvas:focus").waitFor();
      const leftAfter = async (/** @type {string} */ key) => {
        const [request] = await Promise.all([
          page.waitForRequest(/api\/frame.*view=/),
          page.keyboard.press(key),
        ]);
        await shown(page, 0);
        return parseFloat(String(new URL(request.url()).searchParams.get("view")));
      };
      assert.ok((await leftAfter("+")) < (await leftAfter("ArrowRight")));
      await page.keyboard.press("?");
      await page.locator("#help").getByText("Search the map").waitFor();
    },
    window,
  ),
);

testInBoth("at 1024 by 700 no score is cut, no name breaks inside a word, and Findings has room", (window) =>
  bench.visit(
    `${url}#agent=miller&tick=45`,
    async (page) => {
      for (const agent of ["miller", "west_villager_14", "north_guard_1"]) {
        await page.goto(`${url}#agent=${agent}&tick=45`);
        await selected(page, agent);
        await shown(page, 45);
        const faults = await page.evaluate(() => {
          const edge = document.querySelector("#graph")?.getBoundingClientRect().right ?? 0;
          const scores = [...document.querySelectorAll(".score")];
          const faults = scores
            .filter((it) => it.getBoundingClientRect().right > edge)
            .map((it) => it.textContent);
          const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
          for (let text; (text = texts.nextNode());) {
            for (const word of (text.nodeValue ?? "").matchAll(/[a-z]+/gi)) {
              const range = new Range();
              range.setStart(text, word.index);
              range.setEnd(text, word.index + word[0].length);
              if (new Set([...range.getClientRects()].map(({ y }) => Math.round(y))).size > 1)
                faults.push(word[0]);
            }
          }
          return faults;
        });
        assert.deepEqual(faults, [], agent);
      }
      const [list, item] = [
        await page.locator("#findings .scroll").boundingBox(),
        await page.locator(".finding").boundingBox(),
      ];
      assert.ok(list && item && list.height >= 2 * item.height);
    },
    { ...window, ...SMALL },
  ),
);
