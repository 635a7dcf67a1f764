// The snapshot's rows, a table for each section; and beside them a live game's breakpoints.

import { find, h, render } from "../kit/dom.js";
import { Steady } from "../kit/steady.js";
import { breakable, button, prose } from "../kit/widgets.js";
import { breakpointList } from "./breakpoints.js";
import { control, whyNoControl } from "./control.js";
import { redraw, refuse, replies, snapshot, state, update } from "./state.js";

/** @import { DebugRow } from "../types" */

const SECTIONS = { why: "Why", data: "Data", senses: "Senses", doing: "Doing" };

const steady = new Steady(find("#table"), ".cell, .line", redraw);
/** The key whose value is being typed. @type {{ agent: string, key: string, value: string } | null} */
let editing = null;
/** The key whose button is to have the focus back. */
let edited = "";

/** @param {DebugRow} row */
function identity({ kind, node, name }) {
  return `${kind} ${node} ${name}`;
}

/**
 * The rows that differ from a moment ago, each with its old value; that of a new row is null.
 * @param {DebugRow[]} rows
 * @param {DebugRow[] | null | undefined} previous
 */
function changes(rows, previous) {
  /** @type {Map<DebugRow, string | null>} */
  const changed = new Map();
  if (!previous) return changed;
  /** @type {Map<string, string[]>} */
  const before = new Map();
  for (const row of previous) before.set(identity(row), [...(before.get(identity(row)) ?? []), row.value]);
  for (const row of rows) {
    const old = before.get(identity(row))?.shift() ?? null;
    if (old !== row.value) changed.set(row, old);
  }
  return changed;
}

/** @param {DebugRow} row */
function whyNotEditable({ name, mark }) {
  if (mark === "sensed") return `The agent's senses write \`${name}\`, and would undo an edit.`;
  return (
    whyNoControl() || (!state.isFollowing && "The past cannot be edited. Go to the present first (End).")
  );
}

/**
 * @param {DebugRow} row
 * @param {string} agent
 */
function editableValue(row, agent) {
  const { name: key, value } = row;
  const edit = (/** @type {typeof editing} */ next) => {
    editing = next;
    redraw();
  };
  if (editing?.agent !== agent || editing.key !== key) {
    const begin = () => {
      const refusal = whyNotEditable(row);
      if (refusal) refuse(refusal);
      else edit({ agent, key, value });
    };
    const props = {
      is: { edit: true },
      "data-item": "",
      "data-key": key,
      "aria-disabled": String(Boolean(whyNotEditable(row))),
    };
    return button(value, `Edit ${key}`, begin, props);
  }
  const onkeydown = (/** @type {KeyboardEvent & { target: HTMLInputElement }} */ event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Enter") control("key", { agent, key, value: event.target.value });
    edited = key;
    event.target.blur();
  };
  return h("input", {
    "aria-label": key,
    "data-item": "",
    value: editing.value,
    onkeydown,
    onblur: () => edit(null),
  });
}

/**
 * @param {DebugRow & { isGone?: boolean }} row
 * @param {string} agent
 * @param {string | null | undefined} old
 */
function tableRow(row, agent, old) {
  const isKey = row.kind === "key" && state.session.game;
  return h(
    "tr",
    {
      is: { active: row.active, changed: old !== undefined, gone: row.isGone },
      "data-kind": row.kind,
      "data-mark": row.mark,
    },
    h("th", { style: { "--depth": row.depth } }, breakable(row.name)),
    h(
      "td",
      {},
      h(
        "div.cell",
        {},
        h("span.value", { "data-value": row.value }, isKey ? editableValue(row, agent) : prose(row.value)),
        old && row.section === "data" && !state.isFollowing && h("span.was", {}, `was ${old}`),
        row.detail && h("span.detail", {}, prose(row.detail)),
      ),
    ),
  );
}

/**
 * @param {string} name
 * @param {string} title
 * @param {number} count
 * @param {Record<string, boolean>} is
 */
function tab(name, title, count, is) {
  const selected = name === state.tab;
  const props = { role: "tab", "aria-selected": String(selected), "data-item": "", is: { ...is, selected } };
  return h(
    "button.tab",
    { ...props, onclick: () => update({ tab: name }) },
    title,
    h("span.quiet", {}, String(count)),
  );
}

/** @param {Map<DebugRow, string | null>} changed */
function table(changed) {
  const { rows = [], agent } = snapshot() ?? {};
  const own = rows.filter((row) => row.section === state.tab);
  const body = steady
    .list("rows", own, identity)
    .map((row) => tableRow(row, agent?.id ?? "", changed.get(row)));
  return [
    h("table", { "data-section": state.tab }, h("tbody", {}, body)),
    body.length === 0 && h("p.empty", {}, "Nothing at this moment."),
  ];
}

function moveFocus() {
  const input = /** @type {HTMLInputElement | null} */ (document.querySelector("#table input"));
  if (input && input !== document.activeElement) {
    input.focus();
    input.select();
  }
  if (!input) editing = null;
  if (edited) find(`#table [data-key="${CSS.escape(edited)}"]`)?.focus();
  edited = "";
}

export function drawTables() {
  const [rows, { game }] = [snapshot()?.rows ?? [], state.session];
  const changed = changes(rows, replies.frame.value?.previous);
  const tabs = Object.entries(SECTIONS).map(([section, title]) => {
    const own = rows.filter((row) => row.section === section);
    return tab(section, title, own.length, { changed: own.some((row) => changed.has(row)) });
  });
  render(
    find("#tabs"),
    tabs,
    game && tab("breaks", "Breaks", game.breakpoints.length, { holding: game.held_count > 0 }),
  );
  const moment = state.isPlaying ? "playing" : replies.frame.query.tick;
  steady.draw([state.tab, snapshot()?.agent.id, moment], () =>
    render(find("#table"), game && state.tab === "breaks" ? breakpointList(game, steady) : table(changed)),
  );
  moveFocus();
}
