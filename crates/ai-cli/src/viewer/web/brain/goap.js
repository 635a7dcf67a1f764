// A GOAP domain: its goals, the plan's steps or the reason for no plan, and its actions.

import { h } from "../kit/dom.js";
import { breakable } from "../kit/widgets.js";
import { clause, clauses, obstacle, opener, progress } from "./node.js";
import { property } from "./picture.js";

/** @import { NodeOutline } from "../types" */
/** @import { DrawInside } from "./node.js" */
/** @import { Picture } from "./picture.js" */

/**
 * @param {NodeOutline} node
 * @param {string[]} names
 */
function facts(node, names) {
  return node.properties.filter(({ name }) => names.includes(name)).map((each) => clause(each));
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} node
 */
function unmet(picture, node) {
  return picture.rows(node, "fact").map((row) => clause({ name: "unmet", text: row.name }, row));
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} domain
 */
function plan(picture, domain) {
  const steps = picture.allRows.filter((row) => row.kind === "step" && row.parent === domain.id);
  const items = steps.map(({ name, value, active, mark }) =>
    h("li", { title: value, is: { active, done: mark === "done" } }, name),
  );
  return items.length > 0 && h("ol.plan", {}, items);
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @param {NodeOutline} domain
 */
function goal(picture, node, domain) {
  const [pursuit] = picture.rows(node, "goal");
  const priority = h("span.quiet", {}, `priority ${property(node, "priority")}`);
  return h(
    "div.card.goal",
    picture.props(node),
    h(
      "div.heading",
      {},
      h("b", {}, breakable(node.label)),
      priority,
      pursuit && h("span.progress", {}, pursuit.value),
    ),
    h("div.facts", {}, facts(node, ["want"]), clauses(picture, node), unmet(picture, node)),
    pursuit && plan(picture, domain),
    progress(picture, node),
    picture.rows(node, "obstacle").map(obstacle),
  );
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} node
 */
function action(picture, node) {
  return h(
    "div.card.action",
    picture.props(node),
    h("div.heading", {}, h("b", {}, breakable(node.label)), opener(picture, node)),
    h(
      "div.facts",
      {},
      facts(node, ["for_each", "needs", "gives", "cost", "at"]),
      clauses(picture, node),
      unmet(picture, node),
    ),
    progress(picture, node),
    obstacle(picture.rows(node, "obstacle")[0]),
  );
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} domain
 * @param {DrawInside} drawInside
 */
export function drawGoap(picture, domain, drawInside) {
  const children = picture.children(domain);
  const goals = children.filter((node) => node.kind === "goal").map((node) => goal(picture, node, domain));
  const actions = children
    .filter((node) => node.kind !== "goal")
    .map((node) => {
      const inside = picture.isOpen(node) && drawInside(picture, node);
      return h("div.entry", {}, action(picture, node), inside && h("div.nested", {}, inside));
    });
  return h("div.sheet.goap", {}, h("h3", {}, "Goals"), goals, h("h3", {}, "Actions"), actions);
}
