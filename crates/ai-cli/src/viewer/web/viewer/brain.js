// The selected agent's brain at the chosen moment.

import { graph, notes, revealActive } from "../brain/graph.js";
import { Handling, Picture } from "../brain/picture.js";
import { actionColour } from "../kit/colours.js";
import { changeTest, find, h, render } from "../kit/dom.js";
import { Steady } from "../kit/steady.js";
import { clamp, timeText } from "../kit/text.js";
import { button, swatch } from "../kit/widgets.js";
import { breakpointsOf, controls } from "./breakpoints.js";
import { redraw, replies, selectedAgent, snapshot, state } from "./state.js";
import { scoreHistory } from "./sync.js";
import { edgeText, extent, jumpTo, microsAt } from "./time.js";

/** @import { AgentSummary, Frame } from "../types" */

const steady = new Steady(find("#graph"), ".card, .sheet > p", redraw);
const handling = new Handling(steady, redraw);
const hasMovedOn = changeTest();
let zoom = 1;
/** @type {Picture | null} */
let picture = null;

/** As it was last drawn. */
export function shownPicture() {
  return picture;
}

/** @param {number} factor */
export function zoomBrain(factor) {
  zoom = clamp(zoom * factor, 0.4, 1.6);
  redraw();
}

/** @param {AgentSummary} agent */
function standing({ brain, action, status }) {
  return [
    h("span.quiet.name", {}, brain),
    action && h("span.tag", { id: "action" }, swatch(actionColour(state.session.actions, action)), action),
    replies.frame.value?.recorded_only && h("span.tag", { id: "as-recorded" }, "as recorded"),
    status !== "busy" &&
      h(
        "span.tag",
        { id: "status", is: { bad: status !== "excused" } },
        status === "excused" ? "waiting" : status,
      ),
  ];
}

function heading() {
  const [agent, summary] = [replies.frame.value?.agent, snapshot()?.agent];
  const title = agent
    ? h("h2.name.agent", { title: `${agent.name} (${agent.id})` }, agent.name)
    : h("h2", {}, "Brain");
  return [
    h("div.line.standing", {}, title, summary && standing(summary)),
    button("−", "Shrink the brain ([)", () => zoomBrain(0.85), { tabindex: -1 }),
    button("+", "Enlarge the brain (])", () => zoomBrain(1 / 0.85), { tabindex: -1 }),
  ];
}

/** Why there is no brain to draw. @param {Frame | null} frame */
function problemText(frame) {
  if (!frame) return !state.isOpen && state.session.game && "Waiting for the game…";
  switch (frame.problem?.kind) {
    case "no_agent":
      return frame.agent
        ? `${frame.agent.name} is not in the world at this moment.`
        : `There is no agent ${replies.frame.query.agent} in this run.`;
    case "no_tick":
      return edgeText(state.tick < extent().from ? "from" : "to");
    case "unreplayable":
      return `No snapshot: ${frame.problem.cause}.`;
    default:
      return null;
  }
}

function takePicture() {
  const [frame, outline] = [replies.frame.value, replies.outline.value];
  if (!frame?.snapshot || !outline?.nodes[0] || frame.outline !== replies.outline.query.key) return null;
  const timeAt = (/** @type {number} */ tick) => timeText(microsAt(tick), 1);
  // They are kept by path, since the past may be from before a reload.
  const breakpoints = breakpointsOf(outline.name).map((each) => ({
    ...each,
    node: outline.nodes.findIndex(({ path }) => path === each.path),
  }));
  return new Picture(outline, handling, {
    rows: frame.snapshot.rows,
    actions: state.session.actions,
    breakpoints,
    scores: { samples: scoreHistory(), tick: frame.at.tick, timeAt, goTo: jumpTo },
  });
}

export function drawBrain() {
  const [frame, scroller] = [replies.frame.value, find("#graph")];
  const shown = (picture = takePicture());
  const moment = state.isPlaying ? "playing" : replies.frame.query.tick;
  const choices = [
    shown && frame?.outline,
    frame?.agent?.id,
    moment,
    shown?.held?.id,
    handling.toggles,
    zoom,
  ];
  const problem = problemText(frame);
  render(find("#brain-bar"), heading());
  render(find("#brain-notes"), shown && notes(shown));
  render(find("#brain-controls"), state.session.game && controls(shown));
  steady.draw(choices, (isStill) => {
    render(
      scroller,
      problem && h("p.empty.problem", {}, problem),
      frame?.recorded_only && h("p.empty.problem", { id: "recorded-only" }, frame.recorded_only),
      shown && graph(shown, zoom),
    );
    const running = shown?.allRows.flatMap(({ kind, node }) => (kind === "node" ? [node] : [])).join();
    if (!isStill && hasMovedOn(running, selectedAgent()?.id)) revealActive(scroller);
  });
}
