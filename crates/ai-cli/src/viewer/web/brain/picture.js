// A brain's outline joined with a snapshot's rows, and with what the user has opened or pointed at.

import { command, state, update } from "../state.js";

/** @import { BrainNode, Outline, Row, Snapshot } from "../types" */

/** Nodes that the user has opened or closed, by brain and path. @type {Map<string, boolean>} */
const opened = new Map();
/** The node under the pointer, and the one last clicked, in one outline. */
const focus = { outline: /** @type {Outline | null} */ (null), hovered: -1, pinned: -1 };

export class Picture {
  /** @type {Map<number, Row[]>} */
  #rows = new Map();

  /**
   * @param {Outline} outline
   * @param {Snapshot} snapshot
   */
  constructor(outline, snapshot) {
    this.outline = outline;
    this.snapshot = snapshot;
    if (focus.outline !== outline) Object.assign(focus, { outline, hovered: -1, pinned: -1 });
    for (const row of snapshot.rows) {
      if (row.node !== undefined && !this.#rows.get(row.node)?.push(row)) this.#rows.set(row.node, [row]);
    }
    const mine = (state.session.live?.breakpoints ?? []).filter(({ brain }) => brain === outline.name);
    this.breakpoints = mine.filter(({ agent }) => agent === null || agent === snapshot.agent.id);
  }

  /** @param {BrainNode} node */
  children(node) {
    const { nodes } = this.outline;
    const children = [];
    for (let id = node.id + 1; id < node.end && nodes[id]?.end > id; id = nodes[id].end)
      children.push(nodes[id]);
    return children;
  }

  /**
   * @param {BrainNode} node
   * @param {string} kind
   */
  rows(node, kind) {
    return (this.#rows.get(node.id) ?? []).filter((row) => row.kind === kind);
  }

  /** @param {BrainNode} node */
  isActive(node) {
    return (
      this.rows(node, "node").length + this.rows(node, "goal").length + this.rows(node, "state").length > 0
    );
  }

  /**
   * A nested brain or a state is closed unless it is running; anything else is open.
   * @param {BrainNode} node
   */
  isOpen(node) {
    const parent = node.parent === null ? null : this.outline.nodes[node.parent];
    const isNested = node.kind === "run" || ["utility", "goap", "states"].includes(parent?.kind ?? "");
    const isStuck = this.rows(node, "obstacle").some((row) => row.value.includes("nothing in it can start"));
    return opened.get(`${this.outline.name} ${node.path}`) ?? (!isNested || this.isActive(node) || isStuck);
  }

  /** @param {BrainNode} node */
  toggle(node) {
    opened.set(`${this.outline.name} ${node.path}`, !this.isOpen(node));
    update();
  }

  /** The node whose abort scopes are shaded. @returns {BrainNode | undefined} */
  focused() {
    return this.outline.nodes[focus.hovered] ?? this.outline.nodes[focus.pinned];
  }

  /**
   * What every node has, however it is drawn: its states as classes, and its answers to the pointer.
   * @param {BrainNode} node
   * @param {boolean} [active]
   */
  props(node, active = this.isActive(node)) {
    const holds = (/** @type {number} */ first, /** @type {number} */ end) =>
      first <= node.id && node.id < end;
    const hover = (/** @type {number} */ id) => () => {
      focus.hovered = id;
      update();
    };
    const is = {
      node: true,
      active,
      focused: node === this.focused(),
      abortable: this.focused()?.aborts.some(({ first, end }) => holds(first, end)),
      breakpoint: this.breakpoints.some((each) => each.node === node.id),
      trapped: this.breakpoints.some((each) => holds(each.node, this.outline.nodes[each.node]?.end ?? 0)),
      held: this.rows(node, "node").some((row) => row.value === "held on entry"),
    };
    return {
      is,
      tabindex: 0,
      "data-label": node.label,
      onclick: () => this.#choose(node),
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Enter" && event.target === event.currentTarget) this.#choose(node);
      },
      onpointerenter: hover(node.id),
      onpointerleave: hover(-1),
    };
  }

  /** @param {BrainNode} node */
  #choose(node) {
    if (state.session.live?.has_control) {
      const set = this.breakpoints.find((each) => each.node === node.id);
      const agent = set ? set.agent : state.breaksOneAgent ? this.snapshot.agent.id : null;
      command("breakpoint", { brain: this.outline.name, node: node.id, agent });
    } else {
      focus.pinned = focus.pinned === node.id ? -1 : node.id;
      update();
    }
  }
}

/**
 * @param {BrainNode} node
 * @param {string} name
 */
export function property(node, name) {
  return node.properties.find((each) => each.name === name)?.text;
}
