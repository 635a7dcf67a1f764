// Keeps a part of the page still while the pointer is over it, or the keyboard is at one of its items: what it lists, in what order, and how large each item
// is. What the items say goes on changing. Only the user's own choices move them.

export class Steady {
  #element;
  #items;
  #isUnderPointer = false;
  #choices = "";
  /** @type {Map<string, any>} */
  #kept = new Map();
  /** @type {HTMLElement[]} */
  #locked = [];

  /**
   * @param {HTMLElement} element
   * @param {string} items a selector of those that keep their size
   * @param {() => void} redraw
   */
  constructor(element, items, redraw) {
    this.#element = element;
    this.#items = items;
    const enter = (/** @type {PointerEvent} */ event) => {
      this.#isUnderPointer = event.pointerType !== "touch";
      if (this.#isUnderPointer) this.#lock();
    };
    element.addEventListener("pointerenter", enter);
    element.addEventListener("focusout", redraw);
    element.addEventListener("pointerleave", () => {
      this.#isUnderPointer = false;
      redraw();
    });
  }

  /**
   * Draws the part, in which `value` and `list` may be called.
   * @param {unknown[]} choices those of the user's that it shows. When they change it is laid out afresh.
   * @param {(isStill: boolean) => void} render
   */
  draw(choices, render) {
    const chosen = JSON.stringify([choices, this.#element.offsetWidth, this.#element.offsetHeight]);
    const isInUse = this.#isUnderPointer || this.#element.querySelector("[data-item]:focus-visible") !== null;
    const isStill = isInUse && chosen === this.#choices;
    this.#choices = chosen;
    if (!isStill) this.#release();
    render(isStill);
    if (isInUse) this.#lock();
  }

  /**
   * @template Value
   * @param {string} name
   * @param {Value} value
   * @returns {Value} the one that it had when the pointer came
   */
  value(name, value) {
    if (!this.#kept.has(name)) this.#kept.set(name, value);
    return this.#kept.get(name);
  }

  /**
   * The items in the order that they had when the pointer came. Those that have gone stay, and new ones come last.
   * @template Item
   * @param {string} name
   * @param {Item[]} items
   * @param {(item: Item) => string} identify
   * @returns {(Item & { isGone?: boolean })[]}
   */
  list(name, items, identify) {
    /** @type {Map<string, any>} */
    const listed = this.value(name, new Map());
    for (const [id, item] of listed) listed.set(id, { ...item, isGone: true });
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const item of items) {
      const id = identify(item);
      counts.set(id, (counts.get(id) ?? 0) + 1);
      listed.set(`${id} ${counts.get(id)}`, item);
    }
    return [...listed.values()];
  }

  #lock() {
    if (!this.#items) return;
    const all = /** @type {HTMLElement[]} */ ([...this.#element.querySelectorAll(this.#items)]);
    const free = all.filter((item) => !("locked" in item.dataset));
    const sizes = free.map((item) => getComputedStyle(item)).map(({ width, height }) => [width, height]);
    for (const [place, item] of free.entries()) {
      item.dataset.locked = "";
      item.style.setProperty("--locked-width", sizes[place][0]);
      item.style.setProperty("--locked-height", sizes[place][1]);
      this.#locked.push(item);
    }
  }

  #release() {
    this.#kept.clear();
    for (const item of this.#locked.splice(0)) delete item.dataset.locked;
  }
}
