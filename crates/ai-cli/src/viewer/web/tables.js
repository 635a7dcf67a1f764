// The snapshot's rows, a table for each section.

import { find, h, render } from "./dom.js";
import { breakable, button, prose } from "./parts.js";
import { command, replies, snapshot, state, update } from "./state.js";

/** @import { Row } from "./types" */

const SECTIONS = { why: "Why", data: "Data", senses: "Senses", doing: "Doing" };
let openSection = "why";
/** The agent and the key whose value is being typed. */
let editing = "";

/** @param {Row} row */
function identity({ kind, node, name }) {
  return `${kind} ${node} ${name}`;
}

/**
 * The rows that differ from a moment ago, each with its old value; that of a new row is null.
 * @param {Row[]} rows
 * @param {Row[] | null | undefined} previous
 */
function changes(rows, previous) {
  /** @type {Map<Row, string | null>} */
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

/**
 * @param {Row} row
 * @param {string} agent
 */
function editableValue(row, agent) {
  const edit = (/** @type {string} */ which) => {
    editing = which;
    update();
  };
  if (editing !== `${agent} ${row.name}`) {
    return button(row.value, `Edit ${row.name}`, () => edit(`${agent} ${row.name}`), { is: { edit: true } });
  }
  const onkeydown = (/** @type {KeyboardEvent & { target: HTMLInputElement }} */ event) => {
    if (event.key === "Enter") command("key", { agent, key: row.name, value: event.target.value });
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
  };
  return h("input", { "aria-label": row.name, value: row.value, onkeydown, onblur: () => edit("") });
}

/**
 * @param {Row} row
 * @param {string} agent
 * @param {string | null | undefined} old
 */
function tableRow(row, agent, old) {
  const canEdit = row.kind === "key" && state.session.live?.has_control;
  const is = { active: row.active, changed: old !== undefined, yes: row.value === "true" };
  return h(
    "tr",
    { is, "data-kind": row.kind },
    h("th", { style: { "--depth": row.depth } }, breakable(row.name)),
    h(
      "td",
      {},
      h("span.value", { "data-value": row.value }, canEdit ? editableValue(row, agent) : prose(row.value)),
      old && row.section === "data" && !state.session.live && h("span.was", {}, `was ${old}`),
      row.detail && h("span.detail", {}, prose(row.detail)),
    ),
  );
}

export function drawTables() {
  const shown = snapshot();
  const rows = shown?.rows ?? [];
  const changed = changes(rows, replies.frame.value?.previous);
  const tabs = Object.entries(SECTIONS).map(([section, title]) => {
    const own = rows.filter((row) => row.section === section);
    const onclick = () => {
      openSection = section;
      update();
    };
    const is = { selected: section === openSection, changed: own.some((row) => changed.has(row)) };
    return h("button.tab", { role: "tab", is, onclick }, title, h("span.quiet", {}, String(own.length)));
  });
  const listed = rows.filter((row) => row.section === openSection);
  const body = listed.map((row) => tableRow(row, shown?.agent.id ?? "", changed.get(row)));
  render(
    find("#tables"),
    h("div.bar", { role: "tablist" }, tabs),
    h(
      "div.scroll",
      {},
      h("table", { "data-section": openSection }, h("tbody", {}, body)),
      body.length === 0 && h("p.empty", {}, "Nothing at this moment."),
    ),
  );
  const input = /** @type {HTMLInputElement | null} */ (document.querySelector("#tables input"));
  if (input && input !== document.activeElement) {
    input.focus();
    input.select();
  }
}
