// Runs `wily` and headless browsers. WILY, CHROMIUM and FIREFOX name other programs than the usual ones.
//
// Firefox is Debian's own, driven over WebDriver BiDi. Playwright stays at 1.64, since later ones send a command that
// it lacks.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { chromium, firefox } from "playwright-core";

/** @import { ChildProcess } from "node:child_process" */
/** @import { Browser, Page } from "playwright-core" */
/** @import { DebugRow } from "../../crates/ai-cli/src/viewer/web/types" */
/** @typedef {{ browser?: "chromium" | "firefox", width?: number, height?: number }} Window */

export const ROOT = resolve(import.meta.dirname, "../..");
export const WILY = resolve(
  ROOT,
  process.env.WILY ?? join(process.env.CARGO_TARGET_DIR ?? "target", "release/wily"),
);
const TOKEN = ["--token", "a-token-for-this-test"];
const SECTIONS = ["doing", "why", "data", "senses"];

/** @param {string} program */
function onPath(program) {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));
  return paths.find(existsSync) ?? assert.fail(`${program} is not on PATH`);
}

const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath("chromium"),
      args: ["--disable-quic", "--disable-gpu"],
    }),
  firefox: () =>
    firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") }),
};

/** In the page: keeps what was last written on the map, and how much of it the labels cover, in the canvas's data. */
function spyOnMap() {
  const pens = CanvasRenderingContext2D.prototype;
  const { fillText, fillRect, reset } = pens;
  pens.reset = function () {
    Object.assign(this.canvas.dataset, { written: "", covered: 0 });
    reset.call(this);
  };
  pens.fillText = function (text, x, y) {
    this.canvas.dataset.written += `${text}\n`;
    fillText.call(this, text, x, y);
  };
  pens.fillRect = function (x, y, width, height) {
    const { dataset, clientWidth, clientHeight } = this.canvas;
    if (Math.min(width, height) > 12)
      dataset.covered = String(Number(dataset.covered) + (width * height) / (clientWidth * clientHeight));
    fillRect.call(this, x, y, width, height);
  };
}

/** A folder, browsers, and the programs started in that folder. `close` does away with them all. */
export class Bench {
  folder = mkdtempSync(join(tmpdir(), "wily-viewer-"));
  /** Uncaught errors and breaches of the Content-Security-Policy, in any page. @type {string[]} */
  faults = [];
  /** @type {ChildProcess[]} */
  #children = [];
  /** @type {Record<string, Browser>} */
  #browsers = {};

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
   * Starts `wily --json` or another program, and gives the first object that it prints.
   * @param {string[]} words
   */
  async start(words, program = WILY) {
    const child = spawn(program, program === WILY ? [...words, "--json"] : words, { cwd: this.folder });
    this.#children.push(child);
    let errors = "";
    child.stderr.on("data", (text) => (errors += text));
    for await (const line of createInterface(child.stdout)) {
      child.stdout.resume();
      return { child, ...JSON.parse(line) };
    }
    assert.fail(`${program} ${words.join(" ")} printed nothing: ${errors}`);
  }

  /**
   * Starts a scene that listens.
   * @param {string[]} words the scene, and any options
   */
  play(words, address = "0") {
    return this.start(["run", ...words, "--duration", "600", "--listen", address, ...TOKEN]);
  }

  /**
   * Starts a viewer of a game that `play` has started, or will, and gives its page's address.
   * @param {string} address
   * @returns {Promise<string>}
   */
  async attach(address) {
    return (await this.start(["view", "--attach", address, ...TOKEN])).url;
  }

  /**
   * What `wily why` prints.
   * @param {string} log
   * @param {string} agent
   * @param {number | string} moment a tick, or a time
   * @returns {{ tick: number, rows: DebugRow[] }}
   */
  why(log, agent, moment) {
    const option = typeof moment === "number" ? "--tick" : "--at";
    return JSON.parse(this.run(["why", log, "--agent", agent, option, String(moment), "--json"]));
  }

  /** @param {Window} [window] */
  async newPage({ browser = "chromium", width = 1440, height = 900 } = {}) {
    this.#browsers[browser] ??= await LAUNCHERS[browser]();
    const page = await this.#browsers[browser].newPage({ viewport: { width, height } });
    await page.addInitScript(spyOnMap);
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
   * @param {Window} [window]
   */
  async visit(url, use, window) {
    const page = await this.newPage(window);
    try {
      await page.goto(url);
      await use(page);
    } finally {
      await page.close();
      assert.deepEqual(this.faults.splice(0), []);
    }
  }

  async close() {
    for (const browser of Object.values(this.#browsers)) await browser.close();
    for (const child of this.#children) child.kill("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }
}

/**
 * A test in each browser.
 * @param {string} name
 * @param {(window: Window) => Promise<void>} body
 */
export function testInBoth(name, body) {
  for (const browser of /** @type {const} */ (["chromium", "firefox"]))
    test(`${name} (${browser})`, () => body({ browser }));
}

/**
 * Waits until the page shows a tick, and has nothing more to fetch.
 * @param {Page} page
 * @param {number} tick
 */
export function shown(page, tick) {
  return page
    .locator(`body:has(#clock[data-tick="${tick}"]) main[aria-busy=false]`)
    .waitFor({ state: "attached" });
}

/**
 * Waits until the brain is that of an agent.
 * @param {Page} page
 * @param {string} name
 */
export function selected(page, name) {
  return page.locator("#brain .agent").getByText(name, { exact: true }).waitFor();
}

/**
 * @param {Page} page
 * @param {string | RegExp} text
 */
export function notice(page, text) {
  return page.locator(".notice", { hasText: text });
}

/**
 * Waits until something is so, and gives what `read` then gave.
 * @template Value
 * @param {() => Promise<Value>} read
 * @param {(value: Value) => unknown} isWanted
 */
export async function until(read, isWanted, seconds = 30) {
  for (const end = performance.now() + seconds * 1000; ; await new Promise((wake) => setTimeout(wake, 50))) {
    const value = await read();
    if (isWanted(value)) return value;
    assert.ok(performance.now() < end, `it is still ${JSON.stringify(value)}`);
  }
}

/** The tick that the panels show. @param {Page} page */
export async function tickOf(page) {
  return Number((await page.getAttribute("#clock", "data-tick")) ?? NaN);
}

/** The last tick that the page knows of. @param {Page} page */
export async function lastTick(page) {
  return Number((await page.innerText(".transport .last")).replace("of ", ""));
}

/** The lines that are written on the map. @param {Page} page */
export async function writtenOnMap(page) {
  return ((await page.getAttribute("canvas", "data-written")) ?? "").split("\n");
}

/**
 * Moves the pointer a share of the way along an element.
 * @param {Page} page
 * @param {string} selector
 * @param {number} share
 */
export async function pointAlong(page, selector, share) {
  const box = (await page.locator(selector).boundingBox()) ?? assert.fail(`${selector} is not shown`);
  await page.mouse.move(box.x + share * box.width, box.y + box.height / 2);
}

/**
 * Fails unless the four tables have those rows. A node's age is left out, which depends on where a replay began.
 * @param {Page} page
 * @param {DebugRow[]} expected
 */
export async function assertRows(page, expected) {
  const plain = (/** @type {string | null | undefined} */ text) =>
    (text ?? "").replaceAll("`", "").replace(/(; )?for (at least )?[\d.]+ s$/, "");
  for (const section of SECTIONS) {
    await page.getByRole("tab", { name: section }).click();
    await page.locator(`table[data-section=${section}]`).waitFor({ state: "attached" });
    const rows = await page.locator("#tables tr").evaluateAll((rows) =>
      rows.map((row) => ({
        texts: ["th", ".value", ".detail"].map((cell) => row.querySelector(cell)?.textContent),
        active: row.matches(".active"),
      })),
    );
    const own = expected.filter((row) => row.section === section);
    assert.ok(own.length > 0 || section === "senses", `there are no ${section} rows to compare`);
    assert.deepEqual(
      rows.map(({ texts, active }) => [...texts.map(plain), active]),
      own.map(({ name, value, detail, active }) => [...[name, value, detail].map(plain), active]),
    );
  }
}
