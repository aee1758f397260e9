// Makes elements, and brings those on the page in line with fresh ones.
// A string always becomes a text node, so no text is ever read as markup.

/** @typedef {Node | string | number | boolean | null | undefined | readonly Child[]} Child */
/** @typedef {Record<string, any>} Properties */

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "line", "polyline", "polygon", "circle", "text", "title"]);

/** What each element was last drawn with. @type {WeakMap<Node, Properties>} */
const drawn = new WeakMap();

/**
 * Makes an element. `key` says which row it is, `on…` listens, `.name` sets a property, and the rest are attributes.
 * @template {string} T
 * @param {T} tag
 * @param {Properties} properties
 * @param {...Child} children
 * @returns {T extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[T] : HTMLElement}
 */
export function h(tag, properties = {}, ...children) {
  const element = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  element.append(...nodes(children));
  apply(element, properties);
  return /** @type {any} */ (element);
}

/**
 * Flattens nested lists, and leaves out what a condition turned down.
 * @param {Child} children
 * @returns {(Node | string | number)[]}
 */
export const present = (children) =>
  /** @type {any[]} */ ([children]).flat(Infinity).filter((child) => (child && child !== true) || child === 0);

/** @param {Child} children */
const nodes = (children) => present(children).map((child) => (child instanceof Node ? child : new Text(String(child))));

/** @param {Node} node */
const keyOf = (node) => drawn.get(node)?.key;

/**
 * Gives `parent` these children, keeping the nodes that it has for them: by key, or else in order.
 * What was not made by `h`, such as an error's notice, stays as it is, and so does whatever was typed or opened.
 * @param {Element} parent
 * @param {Child} children
 */
export function patch(parent, children) {
  const old = [...parent.childNodes].filter((node) => node instanceof Text || drawn.has(node));
  const fresh = nodes(children);
  const stays = new Set(fresh);
  const spare = Map.groupBy(old.filter((node) => !stays.has(node)), kindOf);
  const wanted = fresh.map((node) => {
    const kept = node.parentNode === parent ? undefined : spare.get(kindOf(node))?.shift();
    return kept ? update(kept, node) : node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  const focused = /** @type {Document} */ (parent.getRootNode()).activeElement;
  let next = parent.firstChild;
  for (const node of wanted) {
    // Moving a node takes the focus from it, so the others move around that one.
    if (node === next || (focused && node.parentNode === parent && node.contains(focused))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
const kindOf = (node) => `${node.nodeName} ${keyOf(node) ?? ""}`;

/**
 * @param {Node} kept
 * @param {Node} fresh
 */
function update(kept, fresh) {
  if (kept instanceof Element) {
    patch(kept, [...fresh.childNodes].map((node) => fresh.removeChild(node)));
    apply(kept, drawn.get(fresh) ?? {});
  } else if (kept.nodeValue !== fresh.nodeValue) kept.nodeValue = fresh.nodeValue;
  return kept;
}

/**
 * Sets only what differs from the last drawing, so that a person's own changes stay.
 * @param {Element} element
 * @param {Properties} properties
 */
function apply(element, properties) {
  const before = drawn.get(element) ?? {};
  drawn.set(element, properties);
  for (const name of Object.keys({ ...before, ...properties })) {
    const value = properties[name];
    if (name === "key" || value === before[name]) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), handle);
    else if (name.startsWith(".")) Reflect.set(element, name.slice(1), value);
    else if (name === "value" || name === "checked") Reflect.set(element, name, value ?? "");
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

/** @param {Event} event */
function handle(event) {
  drawn.get(/** @type {Node} */ (event.currentTarget))?.[`on${event.type}`]?.(event);
}
