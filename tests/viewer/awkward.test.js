// The page and the report over three agents whose names look like markup.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Bench, selected, shown } from "./support.js";

const NAMES = ["<script>", "</script>", "<img src=x onerror=alert(1)>"];
const bench = new Bench();
let url = "";

before(async () => {
  bench.run(["run", join(import.meta.dirname, "scenes/awkward.yaml"), "--record", "run.wlog"]);
  ({ url } = await bench.start(["view", "run.wlog"]));
});
after(() => bench.close());

test("names and markers are text in the viewer", () =>
  bench.visit(url, async (page) => {
    await selected(page, "<script>");
    await page.locator(".finding.group").click();
    await page.locator("button.finding:not(.group)").first().waitFor();
    await shown(page, 0);
    assert.deepEqual(await page.locator(".member .name").allTextContents(), NAMES);
    assert.deepEqual(await page.locator(".lane:not(.pinned) > .name").allTextContents(), NAMES);
    assert.deepEqual(await page.locator(".finding .name").allTextContents(), NAMES.slice(0, 2));
    const marker = page.locator(".note[data-kind=marker]").first();
    assert.equal(await marker.getAttribute("title"), '"><script>alert(1)</script>');
    await page.locator(".member").last().click();
    await selected(page, NAMES[2]);
    assert.equal(await page.locator("body script, main img").count(), 0);
  }));

test("names are text in the report, which fetches nothing", async () => {
  bench.run(["report", "run.wlog", "-o", "report.html"], 1);
  await bench.visit(pathToFileURL(join(bench.folder, "report.html")).href, async (page) => {
    assert.deepEqual(await page.locator(".index a, .more a").allTextContents(), NAMES.slice(0, 2));
    await page.click(".more summary");
    assert.match(await page.locator("section").last().innerText(), /idle <\/script> stuck[^]*no plan/);
    assert.equal(await page.locator("script, [src], link").count(), 0);
  });
});

test("a goal with no plan says why", () =>
  bench.visit(`${url}#tick=50`, async (page) => {
    assert.match(await page.locator(".goal .obstacle").innerText(), /no plan.*is_out.*has_key/);
  }));

test("the map pans and zooms, and a click on it selects an agent", () =>
  bench.visit(url, async (page) => {
    await selected(page, "<script>");
    await shown(page, 0);
    const box = (await page.locator("canvas").boundingBox()) ?? assert.fail("there is no map");
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const widthOfNextView = async () => {
      const request = await page.waitForRequest(/api\/frame.*view=/);
      const [left, , right] = String(new URL(request.url()).searchParams.get("view")).split(",").map(Number);
      return right - left;
    };
    await page.mouse.move(x, y);
    await page.mouse.down();
    const [wide] = await Promise.all([widthOfNextView(), page.mouse.move(x + 30, y + 50)]);
    await page.mouse.up();
    const [narrow] = await Promise.all([widthOfNextView(), page.mouse.wheel(0, -200)]);
    assert.ok(narrow < 0.7 * wide, `${narrow} of ${wide}`);
    await page.mouse.click(x + 30, y + 50);
    await selected(page, NAMES[2]);
  }));
