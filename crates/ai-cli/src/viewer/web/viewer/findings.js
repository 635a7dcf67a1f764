// The findings, in groups or those of one group.

import { find, h, render } from "../kit/dom.js";
import { Steady } from "../kit/steady.js";
import { counted, timeText } from "../kit/text.js";
import { breakable, button, pager } from "../kit/widgets.js";
import { FINDINGS_PAGE, choicesBehind, redraw, replies, selectedId, state, update } from "./state.js";
import { showFinding } from "./time.js";

/** @import { Finding, FindingGroup } from "../types" */

const steady = new Steady(find("#findings"), ".finding", redraw);

/** @param {FindingGroup} group */
function placeLine({ brain, place }) {
  return h("span.quiet.place", {}, breakable(brain), place && ": ", place && h("code", {}, breakable(place)));
}

/**
 * @param {string} symptom
 * @param {string} who
 * @param {boolean} isOngoing
 * @param {string} when
 */
function heading(symptom, who, isOngoing, when) {
  return [
    h(
      "span.line",
      {},
      h("b.name", { title: who }, who),
      h("span.tag", { is: { bad: isOngoing } }, symptom.replace("_", " ")),
    ),
    h("time.quiet", {}, when),
  ];
}

/**
 * @param {Finding & { isGone?: boolean }} finding
 * @param {FindingGroup} [group] of which it is the only one
 */
function findingItem(finding, group) {
  const { symptom, agent, name, first, last, is_ongoing, isGone } = finding;
  const selected = agent === selectedId() && first.tick <= state.tick && state.tick <= last.tick;
  const [from, to] = [first, last].map(({ micros }) => timeText(micros, 1));
  const lasting = `since ${from}, ${state.session.is_growing ? "and goes on" : "to the end"}`;
  const is = { selected, gone: isGone, ended: !is_ongoing };
  return h(
    "button.item.finding",
    {
      is,
      "data-item": "",
      title: `Ticks ${first.tick} to ${last.tick}`,
      onclick: () => showFinding(finding),
    },
    heading(symptom, name, is_ongoing, is_ongoing ? lasting : `from ${from}, ended at ${to}`),
    group && placeLine(group),
    h("span.quiet", {}, finding.summary),
  );
}

/** @param {FindingGroup & { isGone?: boolean }} group */
function groupItem(group) {
  const { findings, ongoing, agents, earliest, isGone } = group;
  if (findings === 1) return findingItem({ ...earliest, isGone }, group);
  const onclick = () => {
    update({ group, findingsOffset: 0 });
    showFinding(earliest);
  };
  const who = agents > 1 ? counted(agents, "agent") : earliest.name;
  const lasting = ongoing > 0 ? `${ongoing.toLocaleString("en")} not ended` : "all ended";
  return h(
    "button.item.finding.group",
    { is: { gone: isGone, ended: ongoing === 0 }, "data-item": "", title: "List these findings", onclick },
    heading(earliest.symptom, who, ongoing > 0, `from ${timeText(earliest.first.micros, 1)}, ${lasting}`),
    placeLine(group),
    h("span.quiet", {}, `${counted(findings, "finding")}. The first: ${earliest.summary}`),
  );
}

/** @param {FindingGroup} group */
function findingsOf(group) {
  const page = replies.findings.query.group === group.id ? replies.findings.value : null;
  const turn = (/** @type {number} */ findingsOffset) => update({ findingsOffset });
  const back = button("‹", "All findings", () => update({ group: null }));
  const items = steady.list("findings", page?.items ?? [], ({ agent, first }) => `${agent} ${first.tick}`);
  return [
    h("div.bar", {}, back, h("span.spacer"), pager(page, FINDINGS_PAGE, turn)),
    h(
      "div.scroll",
      { "data-roving": "" },
      h("p.finding.item", {}, placeLine(group)),
      items.map((finding) => findingItem(finding)),
    ),
  ];
}

function groups() {
  const [page, { diagnosed }] = [replies.groups.value, state.session];
  const turn = (/** @type {number} */ groupsOffset) => update({ groupsOffset });
  const isReading = state.isOpen && diagnosed < 1;
  const progress = isReading && h("p.empty", {}, `Reading the log: ${Math.floor(diagnosed * 100)}%`);
  const items = steady.list("groups", page?.items ?? [], ({ id }) => id);
  const none = page && items.length === 0 && h("p.empty", {}, "No symptoms found.");
  return [
    h("div.bar", {}, h("h2", {}, "Findings"), pager(page, FINDINGS_PAGE, turn)),
    h("div.scroll", { "data-roving": "" }, items.map(groupItem), progress || none),
  ];
}

export function drawFindings() {
  const { group } = state;
  steady.draw([group?.id, choicesBehind(group ? replies.findings : replies.groups)], () =>
    render(find("#findings"), group ? findingsOf(group) : groups()),
  );
}
