// Runs `wily` and a headless Chromium. WILY and CHROMIUM name other programs than the usual ones.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @import { ChildProcess } from "node:child_process" */
/** @import { Browser, Page } from "playwright-core" */

const ROOT = resolve(import.meta.dirname, "../..");
const WILY = resolve(
  ROOT,
  process.env.WILY ?? join(process.env.CARGO_TARGET_DIR ?? "target", "release/wily"),
);

function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  return process.env.CHROMIUM ?? onPath.find(existsSync) ?? assert.fail("chromium is not on PATH");
}

/** A folder, a browser, and the programs started in that folder. `close` does away with them all. */
export class Bench {
  folder = mkdtempSync(join(tmpdir(), "wily-viewer-"));
  /** Uncaught errors and breaches of the Content-Security-Policy, in any page. @type {string[]} */
  faults = [];
  /** @type {ChildProcess[]} */
  #children = [];
  /** @type {Browser | undefined} */
  #browser;

  /**
   * Runs `wily` to its end, and gives what it printed.
   * @param {string[]} words
   * @param {number} [status] the one expected
   */
  run(words, status = 0) {
    const result = spawnSync(WILY, words, { cwd: this.folder, encoding: "utf8", maxBuffer: Infinity });
    assert.equal(result.status, status, result.error?.message ?? result.stderr);
    return result.stdout;
  }

  /**
   * Starts `wily --json`, and gives the first object that it prints.
   * @param {string[]} words
   */
  async start(words) {
    const child = spawn(WILY, [...words, "--json"], { cwd: this.folder });
    this.#children.push(child);
    let errors = "";
    child.stderr.on("data", (text) => (errors += text));
    for await (const line of createInterface(child.stdout)) return { child, ...JSON.parse(line) };
    assert.fail(`wily ${words.join(" ")} printed nothing: ${errors}`);
  }

  async newPage() {
    this.#browser ??= await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-quic", "--disable-gpu"],
    });
    const page = await this.#browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.on("pageerror", (error) => this.faults.push(String(error.stack)));
    page.on(
      "console",
      (message) => /Content.Security|Trusted/.test(message.text()) && this.faults.push(message.text()),
    );
    return page;
  }

  /**
   * Gives `use` a page at an address, and fails if that page has any fault.
   * @param {string} url
   * @param {(page: Page) => Promise<void>} use
   */
  async visit(url, use) {
    const page = await this.newPage();
    try {
      await page.goto(url);
      await use(page);
    } finally {
      await page.close();
      assert.deepEqual(this.faults.splice(0), []);
    }
  }

  async close() {
    await this.#browser?.close();
    for (const child of this.#children) child.kill();
    rmSync(this.folder, { recursive: true });
  }
}

/**
 * Waits until the page shows a tick of a log, and has nothing more to fetch.
 * @param {Page} page
 * @param {number} tick
 */
export function shown(page, tick) {
  const selector = `body:has(#clock[data-tick="${tick}"]) main[aria-busy=false]`;
  return page.waitForFunction((selector) => document.querySelector(selector) !== null, selector);
}

/**
 * Waits until the brain is that of an agent.
 * @param {Page} page
 * @param {string} name
 */
export function selected(page, name) {
  return page.locator("#brain .agent").getByText(name, { exact: true }).waitFor();
}
