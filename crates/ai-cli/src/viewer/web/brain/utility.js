// A utility set: its options as ranked bars, each with its curves, and their scores over time.

import { h } from "../dom.js";
import { actionColour, colour, percent, prose } from "../parts.js";
import { state } from "../state.js";
import { scoreHistory } from "../sync.js";
import { clamp, microsAt, pauseAt, timeText } from "../time.js";
import { clause, clauses, obstacle, opener, progress } from "./node.js";
import { property } from "./picture.js";

/** @import { BrainNode, Curve, Row } from "../types" */
/** @import { DrawInside } from "./node.js" */
/** @import { Picture } from "./picture.js" */
/**
 * An option, or one candidate of a `for_each` option. It has a row while its set is running.
 * @typedef {{ node: BrainNode, name: string, row?: Row, colour: string }} Choice
 */

/** A `for_each` may have hundreds of candidates. The tables list them all. */
const MOST_CANDIDATES = 4;
const CURVE = { width: 72, height: 40 };

/** @param {number} value */
function short(value) {
  return String(Number(value.toPrecision(4)));
}

/**
 * @param {Curve} curve
 * @param {Row | undefined} row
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
function option(picture, { node, name, row, colour }, top, isFirst) {
  const factors = picture.rows(node, "consideration");
  const curves = node.curves.map((curve) =>
    consideration(
      curve,
      factors.find((factor) => factor.name === `${name}.${curve.name}`),
    ),
  );
  const source = node.properties.filter(({ name }) => name === "for_each").map((each) => clause(each));
  const weight = property(node, "weight");
  const hasOwnWeight = weight !== "1" && !row?.detail?.includes("weight `");
  const remarks = prose([hasOwnWeight && `weight ${weight}`, row?.detail].filter(Boolean).join(", "));
  // Its position does not fit in the heading.
  const isPoint = row?.point !== undefined;
  const isActive = row?.active ?? false;
  const hindrance = picture.rows(node, "obstacle").find((each) => each.name === name);
  return h(
    "div.card.option",
    { ...picture.props(node, isActive), style: { "--colour": colour } },
    h(
      "div.heading",
      {},
      h("b", {}, name),
      h("span.quiet", {}, !isPoint && remarks),
      h("span.meter", {}, h("span", { style: { width: percent(clamp((row?.number ?? 0) / top, 0, 1)) } })),
      h("span.score", { is: { vetoed: row?.number === undefined } }, row?.value ?? "–"),
      opener(picture, node) ?? h("span.opener"),
    ),
    isPoint && h("div.clause.quiet", {}, remarks),
    (isActive || (isFirst && !picture.isActive(node))) && [...source, ...clauses(picture, node)],
    curves.length > 0 && h("div.considerations", {}, curves),
    isActive && progress(picture, node),
    !hindrance?.value.startsWith("it scores") && obstacle(hindrance),
  );
}

/**
 * @param {Picture} picture
 * @param {Choice[]} choices
 */
function history(picture, choices) {
  const samples = scoreHistory();
  if (!choices.some((choice) => choice.row)) return null;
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
    pauseAt(from + ((event.clientX - left) / width) * (to - from));
  };
  const now = across(clamp(picture.snapshot.tick, from, to));
  const ends = (/** @type {string[]} */ ...texts) => texts.map((text) => h("span", {}, text));
  return h(
    "figure.history",
    {},
    h("div.scale", {}, ends(high.toFixed(3), low.toFixed(3))),
    h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", onclick }, lines, [
      h("line", { x1: now, x2: now, y1: 0, y2: 100 }),
    ]),
    h("figcaption", {}, ends(timeText(microsAt(from), 1), "scores over time", timeText(microsAt(to), 1))),
  );
}

/**
 * @param {{ row?: Row }} one
 * @param {{ row?: Row }} other
 */
function byScore(one, other) {
  return (other.row?.number ?? -1) - (one.row?.number ?? -1);
}

/**
 * @param {Picture} picture
 * @param {BrainNode} set
 * @param {DrawInside} drawInside
 */
export function drawUtility(picture, set, drawInside) {
  let hidden = 0;
  const written = picture.children(set).flatMap((node) => {
    const all = picture.rows(node, "option").map((row) => ({ node, name: row.name, row }));
    const best = all.sort(byScore).filter(({ row }, rank) => rank < MOST_CANDIDATES || row.active);
    hidden += all.length - best.length;
    return /** @type {Omit<Choice, "colour">[]} */ (all.length > 0 ? best : [{ node, name: node.label }]);
  });
  // An option that alone starts an action has that action's colour on the timeline and the map.
  const actions = written.map(({ node }) => property(node, "do"));
  const colours = actions.map((action, index) =>
    action && actions.indexOf(action) === index
      ? actionColour(action)
      : colour(state.session.actions.length + index),
  );
  const choices = written.map((choice, index) => ({ ...choice, colour: colours[index] })).sort(byScore);
  const top = Math.max(1, ...choices.map(({ row }) => row?.number ?? 0));
  const options = choices.map((choice) => {
    const { node, row } = choice;
    const isFirst = choice === choices.find((other) => other.node === node);
    const isShown = picture.isOpen(node) && (row?.active || !picture.isActive(node));
    const inside = isShown && drawInside(picture, node);
    return h("div.entry", {}, option(picture, choice, top, isFirst), inside && h("div.nested", {}, inside));
  });
  const rest = hidden > 0 && h("p.quiet", {}, `and ${hidden} more candidates, listed under Doing`);
  return h("div.sheet.utility", {}, history(picture, choices), options, rest);
}
