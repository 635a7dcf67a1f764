// The selected agent's brain at the chosen moment, with any brain that it runs opened in place.

import { find, h, render, valueOf } from "../dom.js";
import { button, prose, swatch } from "../parts.js";
import { command, replies, snapshot, state, update } from "../state.js";
import { clamp } from "../time.js";
import { drawGoap } from "./goap.js";
import { clause } from "./node.js";
import { Picture } from "./picture.js";
import { drawMachine } from "./states.js";
import { branch, drawChildren } from "./tree.js";
import { drawUtility } from "./utility.js";

/** @import { BrainNode, Snapshot } from "../types" */

let zoom = 1;
/** The agent whose running node was last scrolled to. */
let revealed = "";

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

/** @param {number} factor */
function zoomBy(factor) {
  zoom = clamp(zoom * factor, 0.4, 1.6);
  update();
}

function breakpointScope() {
  const onchange = (/** @type {Event} */ event) => update({ breaksOneAgent: valueOf(event) === "one" });
  return h(
    "select",
    { "aria-label": "Whom a new breakpoint holds", value: state.breaksOneAgent ? "one" : "all", onchange },
    h("option", { value: "one" }, "Break for this agent"),
    h("option", { value: "all" }, "Break for all with this brain"),
  );
}

/** @param {Snapshot["agent"]} agent */
function heading({ id, name, brain, action, status }) {
  const hasControl = state.session.live?.has_control;
  const resume = () => command("resume", { agent: id });
  return [
    h("h2.name.agent", { title: `${name} (${id})` }, name),
    h("span.quiet.name", {}, brain),
    action && h("span.tag", { id: "action" }, swatch(action), action),
    replies.frame.value?.recorded_only && h("span.tag", { id: "as-recorded" }, "as recorded"),
    status !== "busy" &&
      h(
        "span.tag",
        { id: "status", is: { bad: status !== "excused" } },
        status === "excused" ? "waiting" : status,
      ),
    hasControl &&
      status === "held" &&
      button("Resume", "Resume this agent", resume, { is: { primary: true } }),
    h("span.spacer"),
    hasControl && breakpointScope(),
    button("−", "Shrink the brain", () => zoomBy(0.85)),
    button("+", "Enlarge the brain", () => zoomBy(1 / 0.85)),
  ];
}

/**
 * The rows of the transitions that lead to a state from the present one.
 * @param {Picture} picture
 * @param {BrainNode} node
 */
function waysInto(picture, node) {
  const machine = picture.outline.nodes[node.parent ?? -1];
  const rows = machine && !picture.isActive(node) ? picture.rows(machine, "transition") : [];
  return rows.filter((row) => machine.transitions?.[row.transition ?? -1]?.to === node.id);
}

/** All about the node under the pointer; or else what the colours mean. @param {Picture} picture */
function footer(picture) {
  const node = picture.focused();
  const key = (/** @type {string} */ state, /** @type {string} */ text) =>
    h("span", {}, h(`span.key.${state}`), text);
  if (!node) {
    return [
      key("active", "running"),
      picture.outline.nodes.some(({ kind }) => kind === "states") && key("taken", "the last transition"),
      key("abortable", "what the node under the pointer can abort"),
      state.session.live && key("trapped", "inside a breakpoint"),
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

export function drawBrain() {
  const [frame, shown, outline] = [replies.frame.value, snapshot(), replies.outline.value];
  const isCurrent = frame?.outline === replies.outline.query.key;
  const picture = shown && outline?.nodes[0] && isCurrent ? new Picture(outline, shown) : null;
  render(
    find("#brain"),
    h("div.bar", {}, shown ? heading(shown.agent) : h("h2", {}, "Brain")),
    h(
      "div.scroll",
      {},
      frame?.problem && h("p.empty.problem", {}, frame.problem),
      frame?.recorded_only && h("p.empty.problem", { id: "recorded-only" }, frame.recorded_only),
      picture && h("div.graph", { style: { zoom } }, branch(picture, picture.outline.nodes[0], drawInside)),
    ),
    h("footer", {}, picture && footer(picture)),
  );
  if (picture && revealed !== picture.snapshot.agent.id) {
    revealed = picture.snapshot.agent.id;
    find("#brain .scroll").scrollTo(0, 0);
    // Where the two are far apart, the present state says more than the leaf.
    for (const selector of ["#brain .node.active", "#brain .diagram:has(.active)", "#brain .state.active"]) {
      [...document.querySelectorAll(selector)]
        .at(-1)
        ?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }
}
