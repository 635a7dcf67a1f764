// A whole brain, with any brain that it runs opened in place, and what there is to say of one of its nodes.

import { h } from "../kit/dom.js";
import { prose } from "../kit/widgets.js";
import { drawGoap } from "./goap.js";
import { clause } from "./node.js";
import { drawMachine } from "./states.js";
import { branch, drawChildren } from "./tree.js";
import { drawUtility } from "./utility.js";

/** @import { NodeOutline } from "../types" */
/** @import { Picture } from "./picture.js" */

/** @type {import("./node.js").DrawInside} */
function drawInside(picture, node) {
  const [first] = picture.children(node);
  if (!first) return null;
  if (node.kind === "utility") return drawUtility(picture, node, drawInside);
  if (node.kind === "goap") return drawGoap(picture, node, drawInside);
  if (node.kind === "states") return drawMachine(picture, node, drawInside);
  if (node.kind === "run") return h("div.callee", {}, branch(picture, first, drawInside));
  return drawChildren(picture, node, drawInside);
}

/**
 * @param {Picture} picture
 * @param {number} zoom
 */
export function graph(picture, zoom) {
  return h("div.graph", { style: { zoom } }, branch(picture, picture.outline.nodes[0], drawInside));
}

/**
 * The rows of the transitions that lead to a state from the present one.
 * @param {Picture} picture
 * @param {NodeOutline} node
 */
function waysInto(picture, node) {
  const machine = picture.outline.nodes[node.parent ?? -1];
  const rows = machine && !picture.isActive(node) ? picture.rows(machine, "transition") : [];
  return rows.filter((row) => machine.transitions?.[row.transition ?? -1]?.to === node.id);
}

/** All about the node under the pointer; or else what the colours mean. @param {Picture} picture */
export function notes(picture) {
  const node = picture.focused;
  const key = (/** @type {string} */ state, /** @type {string} */ text) =>
    h("span", {}, h(`span.key.${state}`), text);
  if (!node) {
    return [
      key("active", "running"),
      picture.outline.nodes.some(({ kind }) => kind === "states") && key("taken", "the last transition"),
      key("abortable", "what the node under the pointer can abort"),
      picture.breakpoints.length > 0 && key("trapped", "where a breakpoint holds"),
    ];
  }
  const [obstacle] = [...picture.rows(node, "obstacle"), ...waysInto(picture, node)];
  const causes = node.aborts.map(({ cause }) => cause).join(" or ");
  return [
    h("b", {}, node.label),
    obstacle && h("span.obstacle", {}, prose(obstacle.value)),
    causes && key("abortable", `aborted by its ${causes}`),
    ...node.properties.map((each) => clause(each)),
  ];
}

/** Scrolls to what is running. @param {Element} container */
export function revealActive(container) {
  // Where the two are far apart, the present state says more than the leaf, and a hold more than either.
  for (const selector of [".node.active", ".state.active", ".node.held"]) {
    [...container.querySelectorAll(selector)].at(-1)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
