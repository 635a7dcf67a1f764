// A behaviour tree, as a graph that grows to the right.

import { h } from "../kit/dom.js";
import { breakable } from "../kit/widgets.js";
import { clauses, kindTag, opener, ownClause, progress } from "./node.js";

/** @import { View } from "../kit/dom.js" */
/** @import { NodeOutline } from "../types" */
/** @import { DrawInside } from "./node.js" */
/** @import { Picture } from "./picture.js" */

/**
 * @param {Picture} picture
 * @param {NodeOutline} node
 */
function card(picture, node) {
  // An unnamed node's label may begin with its kind, which the tag says already.
  const label = node.label.startsWith(`${node.kind} `) ? node.label.slice(node.kind.length + 1) : node.label;
  const own = ownClause(picture, node);
  const isBare = label === node.kind || (own && label !== node.label);
  return h(
    "div.card",
    picture.props(node),
    h("div.heading", {}, kindTag(node), isBare ? own : h("b", {}, breakable(label)), opener(picture, node)),
    clauses(picture, node),
    !isBare && own,
    progress(picture, node),
  );
}

/**
 * A node, and beside it its children; or beneath it the brain, the options, the goals or the states that it holds.
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @param {DrawInside} drawInside
 * @returns {View}
 */
export function branch(picture, node, drawInside) {
  const inside = picture.isOpen(node) && drawInside(picture, node);
  const framed = inside && ["run", "utility", "goap", "states"].includes(node.kind);
  return h("div.branch", { is: { framed, active: picture.isActive(node) } }, card(picture, node), inside);
}

/**
 * A composite's children, joined by lines that are lit as far as the last active one.
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @param {DrawInside} drawInside
 */
export function drawChildren(picture, node, drawInside) {
  const children = picture.children(node);
  const lastActive = children.findLastIndex((child) => picture.isActive(child));
  const limbs = children.map((child, place) => {
    const is = { active: picture.isActive(child), passed: place < lastActive, reached: place <= lastActive };
    return h("div.limb", { is }, branch(picture, child, drawInside));
  });
  return h("div.limbs", {}, limbs);
}
