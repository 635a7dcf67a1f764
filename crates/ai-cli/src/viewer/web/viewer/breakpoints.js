// Setting breakpoints and stepping, under the brain; and the list of breakpoints and of who is held.

import { encloses } from "../brain/picture.js";
import { h, valueOf } from "../kit/dom.js";
import { breakable, button, prose, singleClick } from "../kit/widgets.js";
import { control, whyNoControl } from "./control.js";
import { redraw, select, selectedAgent, state } from "./state.js";
import { goToEnd } from "./time.js";

/** @import { Picture } from "../brain/picture.js" */
/** @import { Steady } from "../kit/steady.js" */
/** @import { Breakpoint, Game, Held } from "../types" */

const NO_AGENT = "Select an agent first.";
/** What the next breakpoint is to be. */
const draft = { isForAll: false, condition: "", inside: false };

/** Those that can hold the selected agent. @param {string} brain */
export function breakpointsOf(brain) {
  const isFor = (/** @type {Breakpoint} */ { agent }) => agent === null || agent.id === selectedAgent()?.id;
  return (state.session.game?.breakpoints ?? []).filter((each) => each.brain === brain && isFor(each));
}

/** At the chosen node. @param {Picture | null} picture */
export function setBreakpoint(picture) {
  const { isForAll, condition, inside } = draft;
  const agent = isForAll ? null : selectedAgent()?.id;
  const query = {
    brain: picture?.outline.name,
    path: picture?.chosen?.path,
    agent,
    condition,
    inside: String(inside),
  };
  control("set-breakpoint", query, !picture?.chosen && "Choose a node of the brain first.");
}

/**
 * What "leave" leaves: the chosen node if the agent is in it; or else the innermost breakpoint's with anything inside;
 * or else the held node, or for a leaf the one around it.
 * @param {Picture} picture
 */
function nodeToLeave(picture) {
  const { held, chosen, outline } = picture;
  if (chosen && (held ? encloses(chosen, held) : picture.isActive(chosen))) return chosen;
  const around = outline.nodes.filter((node) => held && encloses(node, held) && node.end > node.id + 1);
  return (
    around.findLast(({ id }) => picture.breakpoints.some(({ node }) => node === id)) ?? around.at(-1) ?? held
  );
}

/**
 * These act on the game as it is now, so the page goes there.
 * @param {"step" | "leave" | "resume"} how
 * @param {Picture | null} picture
 */
export async function stepAgent(how, picture) {
  const agent = selectedAgent();
  const isHeld = state.session.game?.held.some((held) => held.agent.id === agent?.id) || picture?.held;
  const isStopping = isHeld || state.session.game?.stepping.includes(agent?.id ?? "");
  const leaving = how === "leave" && picture ? nodeToLeave(picture)?.id : undefined;
  const reason = !agent
    ? NO_AGENT
    : (how === "resume" && !isStopping && `${agent.name} is not held.`) ||
      (how === "leave" && leaving === undefined && `Hold ${agent.name}, or choose a node that it is in.`);
  const isDone = await control(how === "resume" ? "resume" : "step", { agent: agent?.id, leaving }, reason);
  if (isDone && !state.isFollowing) goToEnd();
}

/** The same buttons are always there, and one that cannot act says why. @param {Picture | null} picture */
export function controls(picture) {
  const isUsable = !whyNoControl();
  const able = (/** @type {unknown} */ can) => ({ "aria-disabled": String(!(isUsable && can)) });
  const leaving = picture && nodeToLeave(picture);
  const isStepping = state.session.game?.stepping.includes(selectedAgent()?.id ?? "");
  const edit =
    (/** @type {(event: Event) => Partial<typeof draft>} */ read) => (/** @type {Event} */ event) => {
      Object.assign(draft, read(event));
      redraw();
    };
  const condition = {
    id: "condition",
    "aria-label": "The breakpoint's condition",
    placeholder: "when, as in health < 20",
    value: draft.condition,
    oninput: edit((event) => ({ condition: valueOf(event) })),
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && setBreakpoint(picture),
  };
  const whom = {
    "aria-label": "Whom a new breakpoint holds",
    value: draft.isForAll ? "all" : "one",
    onchange: edit((event) => ({ isForAll: valueOf(event) === "all" })),
  };
  const inside = {
    type: "checkbox",
    checked: draft.inside,
    onchange: edit(() => ({ inside: !draft.inside })),
  };
  return [
    h(
      "div.line.breaking",
      {},
      button(
        "Break here",
        "Set a breakpoint at the chosen node (B)",
        () => setBreakpoint(picture),
        able(picture?.chosen),
      ),
      h(
        "select",
        whom,
        h("option", { value: "one" }, "this agent"),
        h("option", { value: "all" }, "all agents"),
      ),
      h("input", condition),
      h("label.line", { title: "Hold again at each node inside it" }, h("input", inside), "and inside"),
    ),
    h(
      "div.line.stepping",
      {},
      button(
        "Resume",
        "Resume this agent (R)",
        () => stepAgent("resume", picture),
        able(picture?.held || isStepping),
      ),
      button(
        "Step",
        "Hold it at the next node that it enters (N)",
        () => stepAgent("step", picture),
        able(picture),
      ),
      button(
        "Leave this node",
        "Hold it once it has left (O)",
        () => stepAgent("leave", picture),
        able(leaving),
      ),
      h(
        "span.quiet.name",
        {},
        isStepping ? "going on to its next node…" : leaving && `leaves ${leaving.label}`,
      ),
    ),
  ];
}

/** The root has no path. @param {{ brain: string, path: string }} place */
function place({ brain, path }) {
  return h("code", {}, breakable(path || brain));
}

/** @param {Breakpoint & { isGone?: boolean }} breakpoint */
function breakpointRow(breakpoint) {
  const { id, brain, agent, condition, is_entry_only, isGone } = breakpoint;
  const remove = singleClick(() => control("clear-breakpoint", { id }));
  return h(
    "div.line.breakpoint",
    { is: { gone: isGone } },
    h("span.swatch.stop"),
    h(
      "span.words",
      {},
      h("b", {}, breakable(agent ? agent.name : `every ${brain}`)),
      [" at ", place(breakpoint), !is_entry_only && " and inside"],
      condition && [" when ", h("code", {}, condition)],
    ),
    button("×", "Remove the breakpoint", remove, { "data-item": "" }),
  );
}

/** @param {Held & { isGone?: boolean }} held */
function heldRow(held) {
  const { id, name } = held.agent;
  const resume = singleClick(() => control("resume", { agent: id }));
  return h(
    "div.line.held",
    { is: { gone: held.isGone } },
    h(
      "span.words",
      {},
      h("button.link", { "data-item": "", onclick: () => select(id) }, name),
      " at ",
      place(held),
    ),
    button("Resume", `Resume ${name}`, resume, { "data-item": "" }),
  );
}

/**
 * @param {Game} game
 * @param {Steady} steady
 */
export function breakpointList({ breakpoints, held, held_count }, steady) {
  const set = steady.list("set", breakpoints, ({ id }) => String(id));
  const resumeAll = () => control("resume", {}, held_count === 0 && "No agent is held.");
  const advice = whyNoControl() || (set.length === 0 && "Choose a node of the brain, and press Break here.");
  return [
    h("div", {}, advice && h("p.empty", {}, prose(advice))),
    h("div", {}, set.map(breakpointRow)),
    h(
      "div.line.holding",
      {},
      h("h3", {}, `${held_count.toLocaleString("en")} held`),
      button("Resume all", "Resume every held agent", resumeAll, { "data-item": "" }),
    ),
    h("div", {}, steady.list("held", held, ({ agent }) => agent.id).map(heldRow)),
  ];
}
