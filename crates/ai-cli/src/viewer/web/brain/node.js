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
const KEPT = ["let", "claim", "cooldown", "resume"];
const MOST_KEPT = 4;
/** The properties that change how a node of its kind behaves, and so are on its card. */
const MANNERS = ["in place of", "replace", "ends", "loop", "no_repeat", "key", "resume"];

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
  const text = (/** @type {Row} */ row) =>
    name === "resume" ? row.value : `${row.name}${name === "let" ? " =" : ":"} ${row.value}`;
  const rows = KEPT.includes(name) ? picture.rows(node, name) : [];
  const lines = rows.slice(0, MOST_KEPT).map(text);
  if (rows.length > MOST_KEPT) lines.push("and more, listed under Data");
  return lines.map((line) => h("div.kept", { "data-kind": name }, line));
}

/**
 * A node's decorators and manners: each condition with its last answer, and each other with what the agent has for it.
 * @param {Picture} picture
 * @param {BrainNode} node
 */
export function clauses(picture, node) {
  const fields = [...node.decorators, ...node.properties.filter(({ name }) => MANNERS.includes(name))];
  return fields.flatMap((each) => [answered(picture, node, each), ...holdings(picture, node, each)]);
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
  // A `run`'s clauses say what it replaces.
  const details = (row?.detail ?? "").split("; ").filter((part) => !/^(runs|replaces) /.test(part));
  const parts = [row?.value !== node.kind && row?.value, ...details].filter(Boolean);
  const text = parts.join("; ").replace(/(\.\d\d)\d+/g, "$1");
  return text && h("div.progress", { title: parts.join("; ") }, text);
}

/** @param {Row | undefined} row */
export function obstacle(row) {
  return row && h("div.obstacle", {}, prose(row.value));
}
