// The stats panel: what has changed since the good logs, and a table of each brain's nodes.

import { changeTest, find, h, render, valueOf } from "../kit/dom.js";
import { timeText } from "../kit/text.js";
import { breakable, button, pager } from "../kit/widgets.js";
import { NODES_PAGE, command, replies, state, update } from "./state.js";

/** @import { Difference, Edit, ListedChange, ListedComparison, ListedNode, Page, Stats } from "../types" */

const COLUMNS = ["Node", "Runs", "Success", "Failure", "Stopped", "Unfinished", "Mean", "Longest", "Time"];

export function toggleStats() {
  update({ showsStats: !state.showsStats });
}

/** For a log that has grown since. */
async function recount() {
  if (!(await command("recount"))) return;
  replies.stats.forget();
  replies.nodes.forget();
  update({ recounts: state.recounts + 1, nodes: { ...state.nodes, brain: 0, offset: 0 } });
}

/** @param {number} number */
const figure = (number) =>
  number.toLocaleString("en", number < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
/** @param {number} share */
const share = (share) => `${figure(Math.round(share * 1e4) / 100)}%`;
/** @param {number} seconds */
const seconds = (seconds) => `${figure(Math.round(seconds * 100) / 100)} s`;
/** @param {number} count */
const unlessZero = (count) => count > 0 && figure(count);

/** @type {Record<Difference["measure"], [string, (value: number) => string]>} */
const MEASURES = {
  rate: ["runs a minute for each agent", figure],
  runs_per_parent: ["runs for each run of its parent", figure],
  ending: ["stopped by", share],
  undelivered: ["succeeds without its effects", share],
  duration: ["typical run", seconds],
  longest: ["longest run", seconds],
  time_share: ["share of the time", share],
};

/** @param {Difference} difference */
function differenceLine({ measure, ending, value, good }) {
  const [name, text] = MEASURES[measure];
  const isResult = ending === "success" || ending === "failure";
  const factor =
    value > 0 && good > 0 && (value > good ? `× ${figure(value / good)}` : `÷ ${figure(good / value)}`);
  const never = measure === "rate" && (value === 0 ? "never" : "new");
  return h(
    "span.difference",
    {},
    h("span.quiet", {}, isResult ? `ends in ${ending}` : `${name} ${ending ?? ""}`),
    h("span", {}, `${text(good)} → `, h("b", {}, text(value))),
    (factor || never) && h("span.tag", {}, factor || never),
  );
}

/** @param {ListedChange} change */
function changeItem({ brain, path, at, runs, good_runs, differences, is_edited, followers }) {
  const onclick = () => {
    if (!at) return;
    const offset = at[1] - (at[1] % NODES_PAGE);
    update({ nodes: { brain: at[0], offset, neverRan: false, chosen: path } });
    isSeeking = true;
  };
  const more = followers > 0 ? `; ${followers} more ${followers > 1 ? "nodes" : "node"} with it` : "";
  return h(
    "button.item.change",
    { onclick },
    h(
      "span",
      {},
      h("b", {}, brain),
      " ",
      h("code", {}, breakable(path)),
      " ",
      is_edited && h("span.tag", {}, "edited"),
      h("span.quiet.runs", {}, `Runs: ${figure(good_runs)} → ${figure(runs)}${more}`),
    ),
    h("span", {}, differences.map(differenceLine)),
  );
}

/** @param {Edit} edit */
function editItem({ brain, path, edit, fields }) {
  const text = (/** @type {string | null} */ text) => (text === null ? "none" : h("code", {}, text));
  return h(
    "div.item.edit",
    {},
    h("span", {}, h("b", {}, brain), " ", h("code", {}, breakable(path))),
    h(
      "span",
      {},
      edit !== "altered" && h("span.tag", {}, edit),
      fields.map((it) =>
        h("div", {}, h("span.quiet", {}, `${it.name} `), text(it.good), " → ", text(it.text)),
      ),
    ),
  );
}

/**
 * @template Item
 * @param {string} title
 * @param {Page<Item>} page
 * @param {(item: Item) => import("../kit/dom.js").View} view
 */
function list(title, { total, items }, view) {
  const count = items.length < total ? `the first ${items.length} of ${total}` : total;
  return total > 0 && h("div", { "data-list": title }, h("h3", {}, `${title}: ${count}`), items.map(view));
}

/** @param {ListedComparison} comparison */
function comparisonView({ changes, doubts, edits }) {
  return h(
    "div.scroll.comparison",
    {},
    list("Changes", changes, changeItem) || h("p.empty", {}, "No change beyond the noise."),
    list("Too few runs to tell", doubts, changeItem),
    list("Edited", edits, editItem),
  );
}

/** @param {ListedNode} node */
function nodeCells(node) {
  if (node.runs + node.begun_earlier === 0) return [h("td.never", { colspan: 8 }, "never ran")];
  if (node.kind === "goal") return [h("td", {}, figure(node.runs)), h("td", { colspan: 7 })];
  const stops = Object.entries(node.stopped).map(([reason, count]) =>
    h("div", {}, h("span.quiet", {}, `${reason} `), figure(count ?? 0)),
  );
  return [
    h(
      "td",
      {},
      figure(node.runs),
      node.begun_earlier > 0 && h("div.quiet", {}, `${node.begun_earlier} begun earlier`),
    ),
    h(
      "td",
      {},
      unlessZero(node.succeeded),
      node.undelivered > 0 && h("div.quiet", {}, `${figure(node.undelivered)} undelivered`),
    ),
    h("td", {}, unlessZero(node.failed)),
    h("td", {}, stops),
    h("td", {}, unlessZero(node.unfinished)),
    h("td", {}, node.mean_seconds !== null && seconds(node.mean_seconds)),
    h("td", {}, seconds(node.longest_seconds)),
    h("td.time", { style: { "--share": node.time_share } }, share(node.time_share)),
  ];
}

/** @param {ListedNode} node */
function nodeRow(node) {
  const { neverRan, chosen } = state.nodes;
  return h(
    "tr",
    { is: { changed: node.is_changed, chosen: node.path === chosen }, title: node.path },
    h(
      "th",
      { style: { "--depth": neverRan ? 0 : node.depth } },
      neverRan ? breakable(node.path) : node.label,
    ),
    nodeCells(node),
  );
}

/** @param {Stats["brains"]} brains */
function nodesView(brains) {
  const [page, { brain, neverRan }] = [replies.nodes.value, state.nodes];
  const choose = (/** @type {Partial<typeof state.nodes>} */ changes) =>
    update({ nodes: { ...state.nodes, offset: 0, ...changes } });
  const onchange = (/** @type {Event} */ event) => choose({ brain: Number(valueOf(event)) });
  const { agents, agent_seconds, never_ran } = brains[brain];
  return [
    h(
      "div.bar",
      {},
      h(
        "select",
        { "aria-label": "Brain", value: String(brain), onchange },
        brains.map(({ name }, place) => h("option", { value: String(place) }, name)),
      ),
      h(
        "span.quiet.spacer",
        {},
        `${figure(agents)} ${agents === 1 ? "agent" : "agents"}, ${figure(agent_seconds)} agent-seconds`,
      ),
      button(
        `${never_ran} never ran`,
        "Only the nodes that never ran",
        () => choose({ neverRan: !neverRan }),
        {
          "aria-pressed": String(neverRan),
        },
      ),
      pager(page, NODES_PAGE, (offset) => choose({ offset })),
    ),
    h(
      "div.scroll",
      {},
      h(
        "table.nodes",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            COLUMNS.map((name) => h("th", {}, name)),
          ),
        ),
        h("tbody", {}, page?.items.map(nodeRow)),
      ),
    ),
  ];
}

const hasChanged = changeTest();
/** Whether the chosen node has yet to be scrolled to. */
let isSeeking = false;

export function drawStats() {
  const [stats, { counted, clock }] = [replies.stats.value, state.session];
  document.body.classList.toggle("shows-stats", state.showsStats);
  const isPart = stats !== null && stats.until.tick !== clock.at(-1)?.tick;
  if (!state.showsStats || !hasChanged(stats, counted, isPart, replies.nodes.value, state.nodes)) return;
  const isDone = stats?.counted === 1;
  render(
    find("#stats"),
    h(
      "div.bar",
      {},
      h("h2", {}, isPart ? `Stats up to ${timeText(stats.until.micros, 1)}` : "Stats of the whole log"),
      isPart && button("Count again", "Count up to the present", recount),
      button("×", "Close the stats (S)", toggleStats),
    ),
    !isDone && h("p.empty", {}, `Replaying: ${Math.floor(counted * 100)}%`),
    stats?.warnings.map((warning) => h("p.warning", {}, warning)),
    stats?.comparison && comparisonView(stats.comparison),
    stats && stats.brains.length > 0 && nodesView(stats.brains),
  );
  const chosen = document.querySelector("#stats tr.chosen");
  if (isSeeking && chosen && replies.nodes.query.brain === state.nodes.brain) {
    chosen.scrollIntoView({ block: "center" });
    isSeeking = false;
  }
}
