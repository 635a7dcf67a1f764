// What the page says of a running sandbox: control, reloads and restarts.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, notice, selected } from "./support.js";

/** @import { AddressInfo } from "node:net" */

const CLEANER = "the_cleaner_of_the_west_wing";
const bench = new Bench();
before(() => cpSync(join(import.meta.dirname, "scenes"), bench.folder, { recursive: true }));
after(() => bench.close());

async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

test("a lack of control is not blamed before a game has answered, and then its remedy is named", async () => {
  const address = await freeAddress();
  const url = await bench.attach(address);
  await bench.visit(url, async (page) => {
    await notice(page, "Waiting for the game").waitFor();
    await page.getByRole("tab", { name: "Breaks" }).click();
    await page.keyboard.press("n");
    await notice(page, "No game has answered yet").waitFor();
    assert.doesNotMatch(await page.innerText("body"), /control|Connection lost/);

    const game = await bench.play(["house.yaml"], address);
    await selected(page, CLEANER);
    await page.locator("#table").getByText("--allow-control").waitFor();
    await page.keyboard.press("n");
    await notice(page, "--allow-control").waitFor();
    assert.equal(await notice(page, "Waiting").count(), 0);
    const refusal = await fetch(`${url}api/resume`, { method: "POST" });
    assert.equal(await refusal.text(), "the host has not granted control");
    bench.run(["view", "--attach", address, "--token", "another"], 2);
    game.child.kill();
  });
});

test("a refused reload is shown until one succeeds, and then what that lost", async () => {
  const path = join(bench.folder, "chores.yaml");
  const [asset, game] = [
    readFileSync(path, "utf8"),
    await bench.play(["house.yaml", "--watch", "--allow-control"]),
  ];
  await bench.visit(await bench.attach(game.address), async (page) => {
    await page.click(".card[data-label=rest] b");
    await page.keyboard.press("b");
    await page.locator(".card.breakpoint").waitFor();
    writeFileSync(path, asset.replace("do: rest", "do: rets"));
    await notice(page, /not reloaded[^]*rets/).waitFor();
    writeFileSync(path, asset.replace("      - do: rest\n", "").replace(/, spare: \w+/g, ""));
    await notice(
      page,
      /reloaded\. The values of spare are lost.*cleared 1 breakpoint: cleaner: .*rest/,
    ).waitFor();
    assert.equal(await notice(page, "not reloaded").count(), 0);
    await page.locator(".card[data-label=rest]").waitFor({ state: "detached" });
    await page.keyboard.press("Home");
    await page.locator(".card[data-label=rest]").waitFor();
  });
  game.child.kill();
  writeFileSync(path, asset);
});

test("a restart is shown with the breakpoints that it dropped, and nothing old outlives it", async () => {
  const game = await bench.play(["house.yaml", "--allow-control"]);
  await bench.visit(await bench.attach(game.address), async (page) => {
    await page.click(".card[data-label=rest] b");
    await page.keyboard.press("b");
    await page.locator("#status").getByText("held").waitFor();
    await page.locator(".member", { hasText: "lodger" }).waitFor();
    game.child.kill();
    await notice(page, "Connection lost").waitFor();

    const scene = readFileSync(join(bench.folder, "house.yaml"), "utf8");
    const other = scene
      .replace("agents:", "agents:\n  newcomer: { brain: idler, at: [9, 9] }")
      .replace(/ {2}lodger.*\n/, "");
    writeFileSync(join(bench.folder, "other.yaml"), other);
    const again = await bench.play(["other.yaml", "--allow-control"], game.address);
    await notice(page, "dropped 1 breakpoint").waitFor();
    await page.locator(".member", { hasText: "newcomer" }).waitFor();
    await selected(page, CLEANER);
    assert.doesNotMatch(await page.innerText("body"), /lodger|Connection lost|cannot reach/);

    await page.getByRole("button", { name: "Set the dropped breakpoints again" }).click();
    await page.locator(".card.held[data-label=rest]").waitFor();
    await notice(page, "dropped").waitFor({ state: "detached" });
    again.child.kill();
  });
});
