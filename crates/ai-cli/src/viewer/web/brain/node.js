// The parts of a node that look alike under all three planners.

import { h } from "../kit/dom.js";
import { breakable, prose } from "../kit/widgets.js";

/** @import { View } from "../kit/dom.js" */
/** @import { NodeOutline, Property, DebugRow, RowKind } from "../types" */
/** @import { Picture } from "./picture.js" */
/**
 * Draws what lies inside a node, whichever planner that is.
 * @typedef {(picture: Picture, node: NodeOutline) => View | null} DrawInside
 */

/** Each is also a kind of row. @type {RowKind[]} */
const KEPT = ["let", "claim", "cooldown", "resume"];
const MOST_KEPT = 4;
/** The properties that change how a node of its kind behaves, and so are on its card. */
const MANNERS = ["in place of", "replace", "ends", "loop", "no_repeat", "key", "resume"];
/** While the node is running, its row says these. */
const SAID_BY_ROW = ["in place of", "replace"];

const ANSWERS = new Map([
  ["true", "✓"],
  ["false", "✕"],
  ["unseen", "?"],
]);

/** @param {NodeOutline} node */
export function kindTag({ kind }) {
  return h("span.kind", { "data-kind": kind }, kind);
}

/**
 * A button that opens and closes a node, if anything is inside it.
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @param {boolean} [hasInside]
 */
export function opener(picture, node, hasInside = node.end > node.id + 1) {
  if (!hasInside) return null;
  const isOpen = picture.isOpen(node);
  const title = `${isOpen ? "Close" : "Open"} ${node.label}`;
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    picture.toggle(node);
  };
  return h(
    "button.opener",
    { title, "aria-label": title, "aria-expanded": `${isOpen}`, tabindex: -1, onclick },
    isOpen ? "−" : "+",
  );
}

/**
 * @param {Property} property
 * @param {DebugRow} [condition] its last answer
 */
export function clause({ name, text }, condition) {
  const title = condition && `${condition.value}: ${condition.detail}`;
  return h(
    "div.clause",
    { title, "data-answer": condition?.mark },
    h("span", {}, h("span.quiet", {}, `${name} `), text !== "true" && h("code", {}, breakable(text))),
    condition && h("b.answer", {}, ANSWERS.get(condition.mark ?? "")),
  );
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @param {Property} property
 */
function answered(picture, node, property) {
  const condition = picture.rows(node, "condition").find(({ field }) => field === property.name);
  return clause(property, condition);
}

/**
 * What the agent has now for one of a node's decorators, as a line for each thing.
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @param {Property} decorator
 */
function holdings(picture, node, { name }) {
  const text = (/** @type {DebugRow} */ row) =>
    name === "resume" ? row.value : `${row.name}${name === "let" ? " =" : ":"} ${row.value}`;
  const rows = KEPT.flatMap((kind) => (kind === name ? picture.rows(node, kind) : []));
  const lines = rows.slice(0, MOST_KEPT).map(text);
  if (rows.length > MOST_KEPT) lines.push("and more, listed under Data");
  return lines.map((line) => h("div.kept", { "data-kind": name }, line));
}

/**
 * A node's decorators and manners: each condition with its last answer, and each other with what the agent has for it.
 * @param {Picture} picture
 * @param {NodeOutline} node
 */
export function clauses(picture, node) {
  const isShown = (/** @type {Property} */ { name }) =>
    MANNERS.includes(name) && !(SAID_BY_ROW.includes(name) && picture.isActive(node));
  const fields = [...node.decorators, ...node.properties.filter(isShown)];
  return fields.flatMap((each) => [answered(picture, node, each), ...holdings(picture, node, each)]);
}

/**
 * The condition or the assignment that a leaf consists of.
 * @param {Picture} picture
 * @param {NodeOutline} node
 */
export function ownClause(picture, node) {
  const own = node.properties.find(({ name }) => ["check", "until", "set", "forget"].includes(name));
  return own && answered(picture, node, own);
}

/**
 * What an active node is doing, unless that is only being what it is.
 * @param {Picture} picture
 * @param {NodeOutline} node
 */
export function progress(picture, node) {
  const [row] = picture.rows(node, "node");
  const text = [row?.mark !== "enclosing" && row?.value, row?.detail].filter(Boolean).join("; ");
  return text && h("div.progress", {}, prose(text));
}

/** @param {DebugRow | undefined} row */
export function obstacle(row) {
  return row && h("div.obstacle", {}, prose(row.value));
}
