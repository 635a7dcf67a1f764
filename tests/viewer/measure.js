// Times the viewer on a large log: `node measure.js [LOG]`. Without one it records scenes/crowd.yaml.
// CPU times come from /proc, so it needs Linux.

import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Bench, shown } from "./support.js";

const SCRUBS = 21;
const bench = new Bench();

/** @param {number[]} values in milliseconds */
function spread(values) {
  const sorted = values.map(Math.round).sort((one, other) => one - other);
  return `median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`;
}

try {
  const log = resolve(process.argv[2] ?? join(bench.folder, "crowd.wlog"));
  if (!process.argv[2]) bench.run(["run", join(import.meta.dirname, "scenes/crowd.yaml"), "--record", log]);
  const page = await bench.newPage();
  const browser = await page.context().newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  let largest = 0;
  page.on("response", (reply) => (largest = Math.max(largest, Number(reply.headers()["content-length"]))));

  const begun = performance.now();
  const { child, url } = await bench.start(["view", log]);
  /** The wall clock, the CPU time of the whole server, and that of the page's thread. */
  const clocks = async () => {
    const wall = performance.now();
    const [user, system] = readFileSync(`/proc/${child.pid}/stat`, "utf8")
      .split(" ")
      .slice(13, 15)
      .map(Number);
    const { metrics } = await browser.send("Performance.getMetrics");
    return [
      wall,
      10 * (user + system),
      1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN),
    ];
  };
  const since = async (/** @type {number[]} */ start) =>
    (await clocks()).map((now, which) => now - start[which]);
  const report = (/** @type {string} */ what, /** @type {number[]} */ times) =>
    console.log(
      `${what}: ${times.map((time, which) => `${Math.round(time)} ms ${["wall", "server CPU", "page CPU"][which]}`).join(", ")}`,
    );

  await page.goto(url);
  await page.waitForFunction(() => document.querySelector("main[aria-busy=false] .node"));
  report("first view", await since([begun, 0, 0]));
  await page.getByText("Reading the log").waitFor({ state: "detached", timeout: 0 });
  report("findings", await since([begun, 0, 0]));
  await page.getByText("indexing").waitFor({ state: "detached", timeout: 0 });
  report("indexed", await since([begun, 0, 0]));

  const last = (await (await fetch(`${url}api/session`)).json()).clock.at(-1).tick;
  const scrubs = [];
  for (let count = 1; count <= SCRUBS; count++) {
    const [tick, start] = [Math.floor(((count * 0.618034) % 1) * last), await clocks()];
    await page.evaluate((tick) => (location.hash = `tick=${tick}`), tick);
    await shown(page, tick);
    scrubs.push(await since(start));
  }
  for (const [which, name] of ["wall", "server CPU", "page CPU"].entries()) {
    console.log(`scrub, ${name}: ${spread(scrubs.map((times) => times[which]))}`);
  }
  const start = await clocks();
  await Promise.all([
    page.waitForResponse(/timeline.*from=0/),
    page.getByLabel("Show the whole log").click(),
  ]);
  report("the whole timeline", await since(start));
  console.log(`log: ${statSync(log).size} bytes, ${last + 1} ticks; largest reply: ${largest} bytes`);
} finally {
  await bench.close();
}
