// A brain's outline joined with a snapshot's rows, and with what the user has opened, chosen or pointed at.

/** @import { Steady } from "../kit/steady.js" */
/** @import { BrainOutline, DebugRow, NodeOutline, RowKind, ScoreSample } from "../types" */
/**
 * What a page adds to the picture.
 * @typedef {object} Surroundings
 * @property {DebugRow[]} rows none, where no agent is running the brain
 * @property {string[]} actions all of the library's, for their colours
 * @property {{ node: number, is_entry_only: boolean }[]} [breakpoints]
 * @property {ScoreChart} [scores]
 */
/**
 * @typedef {object} ScoreChart
 * @property {ScoreSample[]} samples
 * @property {number} tick the one shown
 * @property {(tick: number) => string} timeAt
 * @property {(tick: number) => void} goTo
 */

/** What the user has done to the picture. Nodes are kept by brain and path, so it outlasts an edit. */
export class Handling {
  /** @type {Map<string, boolean>} */
  opened = new Map();
  /** How often one has been opened or closed. */
  toggles = 0;
  hovered = "";
  chosen = "";

  /**
   * @param {Steady} steady
   * @param {() => void} redraw
   */
  constructor(steady, redraw) {
    this.steady = steady;
    this.redraw = redraw;
  }
}

export class Picture {
  /** @type {Map<number, DebugRow[]>} */
  #rows = new Map();
  #handling;

  /**
   * @param {BrainOutline} outline
   * @param {Handling} handling
   * @param {Surroundings} surroundings
   */
  constructor(outline, handling, { rows, actions, breakpoints = [], scores }) {
    this.outline = outline;
    this.#handling = handling;
    this.steady = handling.steady;
    this.allRows = rows;
    this.actions = actions;
    this.breakpoints = breakpoints;
    this.scores = scores;
    for (const row of rows) {
      if (row.node !== undefined && !this.#rows.get(row.node)?.push(row)) this.#rows.set(row.node, [row]);
    }
    const find = (/** @type {string} */ key) => outline.nodes.find((node) => key && this.key(node) === key);
    /** The node that was last clicked. */
    this.chosen = find(handling.chosen);
    /** The node whose abort scopes are shaded. */
    this.focused = find(handling.hovered) ?? this.chosen;
    /** The node at which a breakpoint holds the agent. @type {NodeOutline | undefined} */
    this.held = outline.nodes[rows.find(({ mark }) => mark === "held")?.node ?? -1];
  }

  /** @param {NodeOutline} node */
  key(node) {
    return `${this.outline.name} ${node.path}`;
  }

  /** @param {NodeOutline} node */
  children(node) {
    const { nodes } = this.outline;
    const children = [];
    for (let id = node.id + 1; id < node.end && nodes[id]?.end > id; id = nodes[id].end)
      children.push(nodes[id]);
    return children;
  }

  /**
   * @param {NodeOutline} node
   * @param {RowKind} kind
   */
  rows(node, kind) {
    return (this.#rows.get(node.id) ?? []).filter((row) => row.kind === kind);
  }

  /** @param {NodeOutline} node */
  isActive(node) {
    return (this.#rows.get(node.id) ?? []).some(({ kind }) => ["node", "goal", "state"].includes(kind));
  }

  /**
   * A nested brain or a state is closed unless it is running; anything else is open.
   * @param {NodeOutline} node
   */
  isOpen(node) {
    const parent = node.parent === null ? null : this.outline.nodes[node.parent];
    const isNested = node.kind === "run" || ["utility", "goap", "states"].includes(parent?.kind ?? "");
    const isStuck = this.rows(node, "obstacle").some(({ mark }) => mark === "no_choice");
    const isOpen = this.#handling.opened.get(this.key(node)) ?? (!isNested || this.isActive(node) || isStuck);
    return this.steady.value(`open ${node.id}`, isOpen);
  }

  /** @param {NodeOutline} node */
  toggle(node) {
    this.#handling.opened.set(this.key(node), !this.isOpen(node));
    this.#handling.toggles++;
    this.#handling.redraw();
  }

  /**
   * What every node has, however it is drawn: its states as classes, and its answers to the pointer and the keys.
   * @param {NodeOutline} node
   * @param {boolean} [active]
   */
  props(node, active = this.isActive(node)) {
    const set = (/** @type {"hovered" | "chosen"} */ field, /** @type {string} */ key) => () => {
      this.#handling[field] = key;
      this.#handling.redraw();
    };
    const choose = set("chosen", this.key(node));
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter") this.toggle(node);
      if (event.key === "Escape") set("chosen", "")();
    };
    const is = {
      node: true,
      active,
      selected: node === this.chosen,
      focused: node === this.focused,
      abortable: this.focused?.aborts.some(({ first, end }) => first <= node.id && node.id < end),
      breakpoint: this.breakpoints.some((each) => each.node === node.id),
      trapped: this.breakpoints.some((each) =>
        each.is_entry_only ? each.node === node.id : encloses(this.outline.nodes[each.node], node),
      ),
      held: node === this.held,
    };
    return {
      is,
      "data-item": "",
      "data-label": node.label,
      onclick: choose,
      onfocus: choose,
      onkeydown,
      onpointerenter: set("hovered", this.key(node)),
      onpointerleave: set("hovered", ""),
    };
  }
}

/**
 * Whether the one is the other, or has it inside.
 * @param {NodeOutline | undefined} outer
 * @param {NodeOutline} inner
 */
export function encloses(outer, inner) {
  return outer !== undefined && outer.id <= inner.id && inner.id < outer.end;
}

/**
 * @param {NodeOutline} node
 * @param {string} name
 */
export function property(node, name) {
  return node.properties.find((each) => each.name === name)?.text;
}
