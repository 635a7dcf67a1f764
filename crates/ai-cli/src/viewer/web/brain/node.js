// The parts of a node that look alike under all three planners.

import { h } from "../dom.js";
import { prose } from "../parts.js";

/** @import { View } from "../dom.js" */
/** @import { BrainNode, Property, Row } from "../types" */
/** @import { Picture } from "./picture.js" */
/**
 * Draws what lies inside a node, whichever planner that is.
 * @typedef {(picture: Picture, node: BrainNode) => View | null} DrawInside
 */

/** Each is also a kind of row. */
const KEPT_BY_DECORATORS = ["let", "claim", "cooldown"];
const MOST_KEPT = 4;

const ANSWERS = new Map([
  ["true", "✓"],
  ["false", "✕"],
  ["unseen", "?"],
]);

/** @param {BrainNode} node */
export function kindTag({ kind }) {
  return h("span.kind", { "data-kind": kind }, kind);
}

/**
 * A button that opens and closes a node, if anything is inside it.
 * @param {Picture} picture
 * @param {BrainNode} node
 */
export function opener(picture, node) {
  if (node.end === node.id + 1) return null;
  const isOpen = picture.isOpen(node);
  const title = `${isOpen ? "Close" : "Open"} ${node.label}`;
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    picture.toggle(node);
  };
  return h(
    "button.opener",
    { title, "aria-label": title, "aria-expanded": `${isOpen}`, onclick },
    isOpen ? "−" : "+",
  );
}

/**
 * @param {Property} property
 * @param {Row} [condition] its last answer
 */
export function clause({ name, text }, condition) {
  const title = condition && `${condition.value}: ${condition.detail}`;
  return h(
    "div.clause",
    { title, "data-answer": condition?.value },
    h("span", {}, h("span.quiet", {}, `${name} `), text !== "true" && h("code", {}, text)),
    condition && h("b.answer", {}, ANSWERS.get(condition.value)),
  );
}

/**
 * @param {Picture} picture
 * @param {BrainNode} node
 * @param {Property} property
 */
function answered(picture, node, property) {
  const isAbout = (/** @type {Row} */ row) =>
    row.name === property.text && row.detail?.replace("`", "").startsWith(property.name);
  return clause(property, picture.rows(node, "condition").find(isAbout));
}

/**
 * What the agent has now for one of a node's decorators, as a line for each thing.
 * @param {Picture} picture
 * @param {BrainNode} node
 * @param {Property} decorator
 */
function holdings(picture, node, { name }) {
  const text = (/** @type {Row} */ row) => `${row.name}${name === "let" ? " =" : ":"} ${row.value}`;
  const rows = KEPT_BY_DECORATORS.includes(name) ? picture.rows(node, name) : [];
  const lines = rows.slice(0, MOST_KEPT).map(text);
  if (rows.length > MOST_KEPT) lines.push("and more, listed under Data");
  return lines.map((line) => h("div.kept", { "data-kind": name }, line));
}

/**
 * A node's decorators: each condition with its last answer, and each other with what the agent has for it.
 * @param {Picture} picture
 * @param {BrainNode} node
 */
export function clauses(picture, node) {
  return node.decorators.flatMap((each) => [answered(picture, node, each), ...holdings(picture, node, each)]);
}

/**
 * The condition or the assignment that a leaf consists of.
 * @param {Picture} picture
 * @param {BrainNode} node
 */
export function ownClause(picture, node) {
  const own = node.properties.find(({ name }) => ["check", "until", "set", "forget"].includes(name));
  return own && answered(picture, node, own);
}

/**
 * What an active node is doing, unless that is only being what it is.
 * @param {Picture} picture
 * @param {BrainNode} node
 */
export function progress(picture, node) {
  const [row] = picture.rows(node, "node");
  const parts = [row?.value !== node.kind && row?.value, row?.detail].filter(Boolean);
  const text = parts.join("; ").replace(/(\.\d\d)\d+/g, "$1");
  return text && h("div.progress", { title: parts.join("; ") }, text);
}

/** @param {Row | undefined} row */
export function obstacle(row) {
  return row && h("div.obstacle", {}, prose(row.value));
}
