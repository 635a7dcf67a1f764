// The page over state machines, and over the other things that a node's card says.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, selected, shown } from "./support.js";

/** @import { Page } from "playwright-core" */

const SCENE = join(import.meta.dirname, "scenes/machines.yaml");
const bench = new Bench();
let url = "";

before(async () => {
  bench.run(["run", SCENE, "--record", "run.wlog"]);
  ({ url } = await bench.start(["view", "run.wlog"]));
});
after(() => bench.close());

/**
 * @param {string} agent
 * @param {number} tick
 * @param {(page: Page) => Promise<void>} use
 */
function look(agent, tick, use) {
  return bench.visit(`${url}#agent=${agent}&tick=${tick}`, async (page) => {
    await selected(page, agent);
    await shown(page, tick);
    await use(page);
  });
}

/**
 * @param {Page} page
 * @param {string} selector
 */
async function texts(page, selector) {
  return (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " "));
}

/**
 * What is wrong with the first diagram as the browser has drawn it, and the box at which each arrow's head points.
 * @param {Page} page
 */
function survey(page) {
  return page
    .locator(".diagram")
    .first()
    .evaluate((diagram) => {
      const origin = /** @type {Element} */ (diagram.querySelector("svg")).getBoundingClientRect();
      const parts = [...diagram.querySelectorAll(".state, .finish, .transition")].map((part) => ({
        name: part.getAttribute("data-label") ?? part.textContent,
        box: part.getBoundingClientRect(),
        isCut: [...part.querySelectorAll("div, b")].some((line) => line.scrollWidth > line.clientWidth),
      }));
      const at = (/** @type {DOMPoint} */ { x, y }, /** @type {number} */ margin) =>
        parts.find(({ box }) => {
          const [across, down] = [origin.x + x - box.x + margin, origin.y + y - box.y + margin];
          return across > 0 && across < box.width + 2 * margin && down > 0 && down < box.height + 2 * margin;
        });
      const faults = parts.filter(({ isCut }) => isCut).map(({ name }) => `${name} is cut short`);
      for (const [place, { name, box }] of parts.entries()) {
        for (const { name: other, box: next } of parts.slice(place + 1)) {
          if (
            box.left < next.right &&
            next.left < box.right &&
            box.top < next.bottom &&
            next.top < box.bottom
          )
            faults.push(`${name} overlaps ${other}`);
        }
      }
      const paths = (/** @type {string} */ kind) =>
        /** @type {SVGPathElement[]} */ ([...diagram.querySelectorAll(`path.${kind}`)]);
      for (const line of paths("line")) {
        for (let length = 0; length < line.getTotalLength(); length += 4) {
          const crossed = at(line.getPointAtLength(length), -2);
          if (crossed) faults.push(`an arrow runs through ${crossed.name}`);
        }
      }
      return { faults, targets: paths("head").map((head) => at(head.getPointAtLength(0), 1)?.name) };
    });
}

test("a machine has a box for each state, and marks the present one and the way there", () =>
  look("guard", 20, async (page) => {
    assert.deepEqual(await texts(page, ".state b"), ["calm", "wary", "combat", "dead"]);
    assert.match((await texts(page, ".state.active")).join(), /^wary − for \d\.\d s$/);
    assert.deepEqual(await texts(page, ".transition.taken"), ["if suspicion > 20"]);
    assert.deepEqual(await texts(page, ".transition.exit"), [
      "from any state if health <= 0",
      "if suspicion > 80",
      "if suspicion <= 20 after 5",
      "on failure",
    ]);
    const title = await page.locator(".transition.exit").nth(2).getAttribute("title");
    assert.match(title ?? "", /its after has [\d.]+ s left/);
    assert.deepEqual(await survey(page), {
      faults: [],
      targets: ["dead", "wary", "combat", "calm", "failure", "wary", "combat", "calm"],
    });
  }));

test("with 2 states and with 12, nothing overlaps and the diagram fits the panel", async () => {
  for (const [agent, count] of Object.entries({ lamp: 2, farmer: 12 })) {
    await look(agent, 15, async (page) => {
      assert.equal(await page.locator(".state").count(), count);
      const { faults, targets } = await survey(page);
      assert.deepEqual(faults, []);
      assert.ok(targets.every(Boolean));
      assert.ok(await page.locator("#graph").evaluate((it) => it.scrollWidth <= it.clientWidth));
    });
  }
});

test("the present state is open beneath the diagram, and any other can be opened or pointed at", () =>
  look("guard", 20, async (page) => {
    assert.match(await page.locator(".inside .card[data-label=search]").innerText(), /running search/);
    await page.getByLabel("Open dead").click();
    await page.locator(".inside .card[data-label=dead]").waitFor();
    await page.locator(".state[data-label=combat] b").click();
    await page.locator("#brain footer").getByText("suspicion > 80").waitFor();
    await page.mouse.move(0, 0);
    await page.locator(".state.focused[data-label=combat]").waitFor();
    assert.equal(await page.locator(".transition.near").count(), 3);
  }));

test("a machine inside a state is drawn too, with the place that it keeps", async () => {
  await look("boss", 7, async (page) => {
    assert.deepEqual(await texts(page, ".state.active b"), ["alive", "throw"]);
  });
  await look("boss", 20, async (page) => {
    assert.deepEqual(await texts(page, ".state.active b"), ["alive"]);
    assert.deepEqual(await texts(page, ".kept[data-kind=resume]"), ["resumes at throw, forever"]);
  });
});

test("cards show variants, endings, what no_repeat leaves out, and weights and ranges as they are now", () =>
  look("bard", 20, async (page) => {
    const [brain] = await texts(page, "#brain .graph");
    for (const wanted of [
      /replaces pastime with leisure/,
      /in place of pastime/,
      /ends all/,
      /weight greed is 0.5/,
      /hunger = 30 from 0 to appetite = 60/,
      /since\(can_see\) = never/,
    ])
      assert.match(brain, wanted);
    assert.match((await texts(page, ".option")).join("\n"), /^sing .* left out/m);
    assert.doesNotMatch(await page.locator("main").innerText(), /e\+?\d\d|\d{9}|inf/i);
  }));

test("a breakpoint on a state's box holds the agent there", async () => {
  const url = await bench.attach((await bench.play([SCENE, "--allow-control"])).address);
  await bench.visit(`${url}#agent=lamp`, async (page) => {
    await selected(page, "lamp");
    await page.click(".state[data-label=dark] b");
    await page.keyboard.press("b");
    await page.locator(".state.breakpoint.held.active[data-label=dark]").waitFor();
    assert.equal(await page.locator(".state.trapped").count(), 1);
  });
});
