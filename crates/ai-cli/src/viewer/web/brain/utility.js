// A utility set: its options in the order written, each with its bar, its rank and its curves, and their scores over time.

import { actionColour, colour } from "../kit/colours.js";
import { h } from "../kit/dom.js";
import { clamp, percent } from "../kit/text.js";
import { breakable, prose } from "../kit/widgets.js";
import { clause, clauses, obstacle, opener, progress } from "./node.js";
import { property } from "./picture.js";

/** @import { NodeOutline, CurveOutline, DebugRow } from "../types" */
/** @import { DrawInside } from "./node.js" */
/** @import { Picture, ScoreChart } from "./picture.js" */
/**
 * An option, or one candidate of a `for_each` option. It has a row while its set is running.
 * @typedef {{ node: NodeOutline, name: string, row?: DebugRow, colour: string, rank: number }} Choice
 */

/** A `for_each` may have hundreds of candidates. The tables list them all. */
const MOST_CANDIDATES = 4;
const CURVE = { width: 72, height: 40 };

/** @param {number} value */
function short(value) {
  return String(Number(value.toPrecision(4)));
}

/**
 * @param {CurveOutline} curve
 * @param {DebugRow | undefined} row
 */
function consideration({ name, input, range, range_expressions: written, samples }, row) {
  const top = Math.max(1, ...samples);
  const place = (/** @type {number} */ x, /** @type {number} */ y) => [
    x * CURVE.width,
    (1 - y / top) * CURVE.height,
  ];
  const points = samples.map((y, step) => place(step / (samples.length - 1), y)).join(" ");
  const [x, y] = place(clamp(row?.x ?? 0, 0, 1), row?.number ?? 0);
  const isUnknown = row !== undefined && row.number === undefined;
  // Only a `since` before any change has a place on the curve and no input.
  const lack = isUnknown ? row.value : row?.x === undefined ? "unset" : "never";
  const reading = row?.input === undefined ? lack : short(row.input);
  const [start, end] = range.map((number, place) => {
    if (!written) return [short(number)];
    const value = row?.range && short(row.range[place]);
    return [h("code", {}, written[place]), value && value !== written[place] && ` = ${value}`];
  });
  return h(
    "div.consideration",
    {},
    h(
      "svg",
      { viewBox: `-4 -4 ${CURVE.width + 8} ${CURVE.height + 8}` },
      h("polygon", { points: `${place(0, 0)} ${points} ${place(1, 0)}` }),
      h("polyline", { points }),
      row?.x !== undefined && [
        h("line", { x1: x, x2: x, y1: y, y2: CURVE.height }),
        h("circle", { cx: x, cy: y, r: 3 }),
      ],
    ),
    h(
      "div",
      {},
      h("div", {}, name, row && h("b.factor", {}, `× ${isUnknown ? "?" : row.value}`)),
      h("div.quiet", {}, h("code", {}, input), row && ` = ${reading}`),
      h("div.quiet", {}, "from ", start, " to ", end),
    ),
  );
}

/**
 * @param {Picture} picture
 * @param {Choice} choice
 * @param {number} top the score of a full bar
 * @param {boolean} isFirst whether it is the best of its option's candidates
 */
function option(picture, { node, name, row, colour, rank }, top, isFirst) {
  const isOwn = (/** @type {DebugRow} */ { entity, point }) => entity === row?.entity && point === row?.point;
  const factors = picture.rows(node, "consideration").filter(isOwn);
  const curves = node.curves.map((curve) =>
    consideration(
      curve,
      factors.find(({ field }) => field === curve.name),
    ),
  );
  const source = node.properties.filter(({ name }) => name === "for_each").map((each) => clause(each));
  const weight = property(node, "weight");
  // A row gives the value of a weight that is an expression.
  const hasOwnWeight = weight !== "1" && !(row && Number.isNaN(Number(weight)));
  const remarks = prose([hasOwnWeight && `weight ${weight}`, row?.detail].filter(Boolean).join(", "));
  // Its position does not fit in the heading.
  const isPoint = row?.point !== undefined;
  const isActive = row?.active ?? false;
  const hindrance = picture.rows(node, "obstacle").find(isOwn);
  return h(
    "div.card.option",
    { ...picture.props(node, isActive), style: { "--colour": colour } },
    h(
      "div.heading",
      {},
      h("span.rank", { title: "Its place by score" }, rank > 0 && String(rank)),
      h("b", {}, breakable(name)),
      h("span.quiet", {}, !isPoint && remarks),
      h("span.meter", {}, h("span", { style: { width: percent(clamp((row?.number ?? 0) / top, 0, 1)) } })),
      h("span.score", { is: { vetoed: row?.number === undefined } }, row?.value ?? "–"),
      opener(picture, node) ?? h("span.opener"),
    ),
    isPoint && h("div.clause.quiet", {}, remarks),
    (isActive || (isFirst && !picture.isActive(node))) && [...source, ...clauses(picture, node)],
    curves.length > 0 && h("div.considerations", {}, curves),
    isActive && progress(picture, node),
    hindrance?.mark !== "outscored" && obstacle(hindrance),
  );
}

/**
 * @param {ScoreChart} chart
 * @param {Choice[]} choices
 */
function history({ samples, tick, timeAt, goTo }, choices) {
  // It keeps its room while the scores are on their way, so that nothing jumps.
  if (samples.length < 2) return h("figure.history");
  const [from, to] = [samples[0].tick, samples[samples.length - 1].tick];
  const series = choices.map(({ node, name }) =>
    samples.map(({ scores }) => scores.find((score) => score[0] === node.id && score[1] === name)?.[2]),
  );
  const known = series.flat().filter((score) => score !== undefined);
  if (known.length === 0) return h("figure.history");
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const across = (/** @type {number} */ tick) => (100 * (tick - from)) / (to - from);
  const down = (/** @type {number} */ score) => (high > low ? 94 - (88 * (score - low)) / (high - low) : 50);
  const lines = series.map((scores, index) => {
    const steps = scores.map((score, place) => {
      const verb = scores[place - 1] === undefined ? "M" : "L";
      return score === undefined ? "" : `${verb}${across(samples[place].tick)},${down(score)}`;
    });
    return h("path", { d: steps.join(""), stroke: choices[index].colour });
  });
  const onclick = (/** @type {MouseEvent & { currentTarget: Element }} */ event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    goTo(from + ((event.clientX - left) / width) * (to - from));
  };
  const now = across(clamp(tick, from, to));
  const ends = (/** @type {string[]} */ ...texts) => texts.map((text) => h("span", {}, text));
  return h(
    "figure.history",
    {},
    h("div.scale", {}, ends(high.toFixed(3), low.toFixed(3))),
    h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", onclick }, lines, [
      h("line", { x1: now, x2: now, y1: 0, y2: 100 }),
    ]),
    h("figcaption", {}, ends(timeAt(from), "scores over time", timeAt(to))),
  );
}

/**
 * An option's best candidates, in an order that their scores do not change; or else the option itself.
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @returns {{ node: NodeOutline, name: string, row?: DebugRow }[]}
 */
function candidatesOf(picture, node) {
  const rows = picture.rows(node, "option");
  const byScore = rows.toSorted((one, other) => (other.number ?? -1) - (one.number ?? -1));
  const best = byScore.filter((row, rank) => rank < MOST_CANDIDATES || row.active).map(({ name }) => name);
  best.sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  const names = picture.steady.value(`candidates ${node.id}`, best.length > 0 ? best : [node.label]);
  return names.map((name) => ({ node, name, row: rows.find((row) => row.name === name) }));
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} set
 * @param {DrawInside} drawInside
 */
export function drawUtility(picture, set, drawInside) {
  const written = picture.children(set).flatMap((node) => candidatesOf(picture, node));
  const rows = picture.children(set).flatMap((node) => picture.rows(node, "option"));
  const scores = rows.flatMap(({ number }) => number ?? []);
  // An option that alone starts an action has that action's colour on the timeline and the map.
  const actions = written.map(({ node }) => property(node, "do"));
  const choices = written.map((choice, index) => {
    const [action, score] = [actions[index], choice.row?.number];
    const isAlone = action && actions.indexOf(action) === index;
    return {
      ...choice,
      colour: isAlone ? actionColour(picture.actions, action) : colour(picture.actions.length + index),
      rank: score === undefined ? 0 : 1 + scores.filter((other) => other > score).length,
    };
  });
  const options = choices.map((choice) => {
    const { node, name, row } = choice;
    const isFirst = choice === choices.find((other) => other.node === node);
    const isItsTurn = picture.steady.value(
      `inside ${node.id} ${name}`,
      row?.active || !picture.isActive(node),
    );
    const inside = picture.isOpen(node) && isItsTurn && drawInside(picture, node);
    const card = option(picture, choice, Math.max(1, ...scores), isFirst);
    return h("div.entry", {}, card, inside && h("div.nested", {}, inside));
  });
  const hidden = rows.length - written.filter(({ row }) => row).length;
  const [isRunning, hasMore] = picture.steady.value(`set ${set.id}`, [rows.length > 0, hidden > 0]);
  const rest = hasMore && h("p.quiet", {}, `and ${hidden} more candidates, listed under Doing`);
  return h(
    "div.sheet.utility",
    {},
    isRunning && picture.scores && history(picture.scores, choices),
    options,
    rest,
  );
}
