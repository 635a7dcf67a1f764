// Views describe elements with `h`, and `render` brings the page into line with them, so that focus, scrolling
// and a click under way survive each refresh. A string only ever becomes a text node or an attribute's value.

/** @typedef {{ tag: string, classes: string[], props: Props, children: (View | string)[] }} View */
/** @typedef {View | string | false | null | undefined} Child */
/**
 * Attributes; handlers, as `onclick`; `value` and `checked`; `style`, by property; and `is`, classes by whether they apply.
 * @typedef {Record<string, any>} Props
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();
/** The box that has been typed in since it got the focus. Its text is the user's. @type {EventTarget | null} */
let typedIn = null;
addEventListener(
  "input",
  (event) => (typedIn = event.target instanceof HTMLInputElement ? event.target : null),
);
addEventListener("focusout", () => (typedIn = null));

/**
 * @param {string} selector a tag and any classes, as in `span.name`
 * @param {Props} [props]
 * @param {...(Child | Child[])} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, classes, props, children: present(children) };
}

/** @param {(Child | Child[])[]} children */
function present(children) {
  return /** @type {(View | string)[]} */ (children.flat().filter(Boolean));
}

/**
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function render(parent, ...children) {
  let old = parent.firstChild;
  for (const view of present(children)) {
    const node = old && fits(old, view) ? old : create(parent, view);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
    if (typeof view !== "string") patch(/** @type {HTMLElement} */ (node), view);
    else if (node.nodeValue !== view) node.nodeValue = view;
    old = node.nextSibling;
  }
  while (old?.nextSibling) old.nextSibling.remove();
  old?.remove();
}

/**
 * @param {Node} node
 * @param {View | string} view
 */
function fits(node, view) {
  return typeof view === "string" ? node instanceof Text : shown.get(node)?.tag === view.tag;
}

/**
 * @param {Element} parent
 * @param {View | string} view
 */
function create(parent, view) {
  if (typeof view === "string") return document.createTextNode(view);
  const isDrawing = view.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

/**
 * @param {HTMLElement} element
 * @param {View} view
 */
function patch(element, view) {
  const before = shown.get(element)?.props ?? {};
  shown.set(element, view);
  render(element, view.children);
  const { is = {}, style = {} } = view.props;
  const classes = [...view.classes, ...Object.keys(is).filter((name) => is[name])].join(" ");
  if ((element.getAttribute("class") ?? "") !== classes) element.setAttribute("class", classes);
  for (const name of Object.keys({ ...before.style, ...style })) {
    if (before.style?.[name] !== style[name]) element.style.setProperty(name, style[name] ?? null);
  }
  for (const name of Object.keys({ ...before, ...view.props })) {
    const value = view.props[name];
    if (name === "is" || name === "style") continue;
    if (name === "value") setValue(element, value ?? "");
    else if (name === "checked") Reflect.set(element, name, value);
    else if (name.startsWith("on")) Reflect.set(element, name, value ? handler(value) : null);
    else if (value === undefined || value === false) element.removeAttribute(name);
    else if (value !== before[name]) element.setAttribute(name, String(value));
  }
}

/** It returns nothing, since false would cancel the event. @param {(event: Event) => unknown} handle */
function handler(handle) {
  return (/** @type {Event} */ event) => void handle(event);
}

/**
 * A box that has the focus goes on changing, and is kept selected, so that typing replaces whatever it says.
 * @param {HTMLElement} element
 * @param {string} value
 */
function setValue(element, value) {
  const isSame = Reflect.get(element, "value") === value && !(element instanceof HTMLOptionElement);
  if (isSame || element === typedIn) return;
  Reflect.set(element, "value", value);
  if (element instanceof HTMLInputElement && element === document.activeElement) element.select();
}

/**
 * Makes a test of whether any of the things that a costly view is drawn from differs from the last time.
 * @returns {(...sources: unknown[]) => boolean}
 */
export function changeTest() {
  /** @type {unknown[]} */
  let last = [];
  return (...sources) => {
    const hasChanged = sources.some((source, place) => source !== last[place]);
    last = sources;
    return hasChanged;
  };
}

/** @param {string} selector of an element that index.html has */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {Event} event from an input or a select */
export function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/**
 * Follows the pointer until its button is released.
 * @param {(event: PointerEvent) => void} move
 * @param {(event: PointerEvent) => void} [release]
 */
export function drag(move, release) {
  const listeners = new AbortController();
  const { signal } = listeners;
  addEventListener("pointermove", move, { signal });
  addEventListener("pointercancel", () => listeners.abort(), { signal });
  const finish = (/** @type {PointerEvent} */ event) => {
    listeners.abort();
    release?.(event);
  };
  addEventListener("pointerup", finish, { signal });
}
