// The lists at the side: breakpoints and who is held, findings, and the roster.

import { find, h, render, valueOf } from "./dom.js";
import { SYMPTOMS, breakablePath, button, pager, swatch, symptomTag } from "./parts.js";
import { FINDINGS_PAGE, ROSTER_PAGE, command, replies, select, selectedId, state, update } from "./state.js";
import { showFinding, timeText } from "./time.js";

/** @import { Finding, FindingGroup, Live, Member } from "./types" */

/** @param {Live} live */
function breakpoints({ breakpoints, held, held_count, has_control }) {
  const resumeAll = button("Resume all", "Resume every held agent", () => command("resume", {}));
  const set = breakpoints.map(({ brain, node, label, agent }) =>
    h(
      "div.line.breakpoint",
      {},
      h("span.swatch.stop"),
      h("span.name", { title: label }, label),
      h("span.quiet.name", {}, agent ? `${brain} ${agent}` : `every ${brain}`),
      button("×", "Remove the breakpoint", () => command("breakpoint", { brain, node, agent })),
    ),
  );
  const stopped = held.map(({ id, name, node }) =>
    h(
      "div.line.held",
      {},
      h("button.link.name", { title: `${name}, held at ${node}`, onclick: () => select(id) }, name),
      h("span.quiet.name", {}, `at ${node}`),
      button("Resume", `Resume ${name}`, () => command("resume", { agent: id })),
    ),
  );
  const advice = has_control ? "Click a node of the brain to set one." : "The game has not granted control.";
  const hint = set.length + held_count === 0 && h("p.empty", {}, advice);
  return [
    h("div.bar", {}, h("h2", {}, "Breakpoints"), held_count > 1 && resumeAll),
    h("div.scroll", {}, set, held_count > 0 && h("h3", {}, `${held_count} held`), stopped, hint),
  ];
}

/** @param {Finding} finding */
function goTo(finding) {
  showFinding(finding);
  update({ showsStats: false });
}

/** @param {FindingGroup} group */
function placeLine({ brain, place }) {
  return h("span.quiet.place", {}, brain, place && ": ", place && h("code", {}, breakablePath(place)));
}

/**
 * @param {Finding} finding
 * @param {FindingGroup} [group] of which it is the only one
 */
function findingItem(finding, group) {
  const { agent, first, last } = finding;
  const selected = agent === selectedId() && first.tick <= state.tick && state.tick <= last.tick;
  return h(
    "button.item.finding",
    { is: { selected }, title: `Ticks ${first.tick} to ${last.tick}`, onclick: () => goTo(finding) },
    h(
      "span.line",
      {},
      symptomTag(finding.symptom),
      h("b.name", {}, finding.name),
      h("time.quiet", {}, timeText(first.micros, 1)),
    ),
    group && placeLine(group),
    h("span.quiet", {}, finding.summary),
  );
}

/** @param {FindingGroup} group */
function groupItem(group) {
  const { findings, agents, earliest } = group;
  if (findings === 1) return findingItem(earliest, group);
  const onclick = () => {
    update({ group, findingsOffset: 0 });
    goTo(earliest);
  };
  const who = agents > 1 ? `${agents.toLocaleString("en")} agents` : earliest.name;
  return h(
    "button.item.finding.group",
    { title: "List these findings", onclick },
    h(
      "span.line",
      {},
      symptomTag(earliest.symptom),
      h("b.name", {}, who),
      h("time.quiet", {}, timeText(earliest.first.micros, 1)),
    ),
    placeLine(group),
    h("span.quiet", {}, `${findings.toLocaleString("en")} findings. The first: ${earliest.summary}`),
  );
}

/** @param {FindingGroup} group */
function findingsOf(group) {
  const page = replies.findings.query.group === group.id ? replies.findings.value : null;
  const turn = (/** @type {number} */ findingsOffset) => update({ findingsOffset });
  const back = button("‹", "All findings", () => update({ group: null }));
  return [
    h("div.bar", {}, back, h("span.spacer"), pager(page, FINDINGS_PAGE, turn)),
    h(
      "div.scroll",
      {},
      h("p.finding.item", {}, placeLine(group)),
      page?.items.map((finding) => findingItem(finding)),
    ),
  ];
}

function findings() {
  if (state.group) return findingsOf(state.group);
  const [page, { diagnosed }] = [replies.groups.value, state.session];
  const turn = (/** @type {number} */ groupsOffset) => update({ groupsOffset });
  const progress = diagnosed < 1 && h("p.empty", {}, `Reading the log: ${Math.floor(diagnosed * 100)}%`);
  const none = page?.total === 0 && h("p.empty", {}, "No symptoms found.");
  return [
    h("div.bar", {}, h("h2", {}, "Findings"), pager(page, FINDINGS_PAGE, turn)),
    h("div.scroll", {}, page?.items.map(groupItem), progress || none),
  ];
}

/** @param {keyof typeof state.filter} field */
function setFilter(field) {
  return (/** @type {Event} */ event) =>
    update({ filter: { ...state.filter, [field]: valueOf(event) }, rosterOffset: 0 });
}

/**
 * @param {"brain" | "action" | "symptom"} field
 * @param {string[]} choices
 */
function filter(field, choices) {
  const value = state.filter[field];
  return h(
    "select",
    { "aria-label": `Filter by ${field}`, value, is: { chosen: value }, onchange: setFilter(field) },
    h("option", { value: "" }, field),
    choices.map((choice) => h("option", { value: choice }, choice)),
  );
}

/** @param {Member} member */
function memberItem({ id, name, brain, action, status, symptoms }) {
  const title = [`${name} (${id})`, brain, ...symptoms].join(", ");
  const isStopped = status === "held" || status === "paused";
  return h(
    "button.item.line.member",
    { is: { selected: id === selectedId() }, title, onclick: () => select(id) },
    swatch(action),
    h("span.name", {}, name),
    symptoms.length > 0 && h("span.alarm", {}, "!"),
    isStopped ? h("span.tag.bad", {}, status) : h("span.quiet.doing", {}, action ?? "–"),
  );
}

function roster() {
  const [page, { brains, actions }] = [replies.roster.value, state.session];
  const turn = (/** @type {number} */ rosterOffset) => update({ rosterOffset });
  const search = {
    type: "search",
    placeholder: "Search by name or id  ( / )",
    "aria-label": "Search agents",
  };
  return [
    h("div.bar", {}, h("h2", {}, "Agents"), pager(page, ROSTER_PAGE, turn)),
    h(
      "div.filters",
      {},
      h("input", { ...search, id: "search", value: state.filter.search, oninput: setFilter("search") }),
      [filter("brain", brains), filter("action", actions), filter("symptom", SYMPTOMS)],
    ),
    h(
      "div.scroll",
      {},
      page?.items.map(memberItem),
      page?.total === 0 && h("p.empty", {}, "No agent matches."),
    ),
  ];
}

export function drawLists() {
  render(find("#held"), state.session.live && breakpoints(state.session.live));
  render(find("#findings"), findings());
  render(find("#roster"), roster());
}
