// The agents at the chosen tick, searched and filtered.

import { actionColour } from "../kit/colours.js";
import { find, h, render, valueOf } from "../kit/dom.js";
import { focusInside } from "../kit/focus.js";
import { get, messageOf } from "../kit/requests.js";
import { Steady } from "../kit/steady.js";
import { counted } from "../kit/text.js";
import { pager, swatch } from "../kit/widgets.js";
import {
  ROSTER_PAGE,
  choicesBehind,
  redraw,
  refuse,
  replies,
  select,
  selectedId,
  state,
  update,
} from "./state.js";

/** @import { Member, Roster } from "../types" */

const SYMPTOMS = ["flapping", "stuck_failing", "idle", "thrashing", "hung", "undelivered", "unanswered"];

const steady = new Steady(find("#roster"), "", redraw);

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
    [...new Set([...choices, value])].map((choice) => choice && h("option", { value: choice }, choice)),
  );
}

/** Enter takes the only match, or the one whose whole name was typed. It asks afresh, as typing may be ahead. */
async function pickMatch() {
  const [tick, wanted] = [state.isFollowing ? null : state.tick, state.filter.search.trim().toLowerCase()];
  const { total, items } = /** @type {Roster} */ (await get("roster", { tick, ...state.filter })).page;
  const match = total === 1 ? items[0] : items.find(({ name }) => name.toLowerCase() === wanted);
  if (!match)
    return refuse(total > 0 ? `${counted(total, "agent")} match: press ↓ to choose.` : "No agent matches.");
  select(match.id);
  find("#search").blur();
}

/** @param {KeyboardEvent} event */
function onSearchKey(event) {
  if (event.key === "Enter") pickMatch().catch((error) => refuse(messageOf(error)));
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  focusInside(find("#roster .scroll"));
}

/** @param {Member & { isGone?: boolean }} member */
function memberItem({ id, name, brain, action, status, symptoms, isGone }) {
  const title = [`${name} (${id})`, brain, ...symptoms].join(", ");
  const isStopped = status === "held" || status === "paused";
  return h(
    "button.item.line.member",
    {
      is: { selected: id === selectedId(), gone: isGone },
      "data-item": "",
      title,
      onclick: () => select(id),
    },
    swatch(actionColour(state.session.actions, action)),
    h("span.name", {}, name),
    symptoms.length > 0 && h("span.alarm", {}, "!"),
    isStopped ? h("span.tag.bad", {}, status) : h("span.quiet.doing", {}, action ?? "–"),
  );
}

function roster() {
  const { page, brains = [] } = replies.roster.value ?? {};
  const turn = (/** @type {number} */ rosterOffset) => update({ rosterOffset });
  const search = {
    id: "search",
    type: "search",
    placeholder: "Search by name or id  ( / )",
    "aria-label": "Search agents",
  };
  const items = steady.list("members", page?.items ?? [], ({ id }) => id);
  return [
    h("div.bar", {}, h("h2", {}, "Agents"), pager(page, ROSTER_PAGE, turn)),
    h(
      "div.filters",
      {},
      h("input", {
        ...search,
        value: state.filter.search,
        oninput: setFilter("search"),
        onkeydown: onSearchKey,
      }),
      [filter("brain", brains), filter("action", state.session.actions), filter("symptom", SYMPTOMS)],
    ),
    h(
      "div.scroll",
      { "data-roving": "" },
      items.map(memberItem),
      page && items.length === 0 && h("p.empty", {}, "No agent matches."),
    ),
  ];
}

export function drawRoster() {
  steady.draw(choicesBehind(replies.roster), () => render(find("#roster"), roster()));
}
