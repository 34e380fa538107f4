// Small helpers for building the page. Strings given to them are always text, never markup.

/**
 * A new element. Properties with a dash in their names are set as attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & {[attribute: `${string}-${string}`]: string}} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  element.append(...children);
  return element;
}

/** An element of index.html. @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} label @param {() => void} onclick */
export function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}

/** Shows whether a button is the chosen one. @param {Element} element @param {boolean} pressed */
export function press(element, pressed) {
  element.setAttribute("aria-pressed", String(pressed));
}

/** Gives an element these children, and leaves it alone if it has them. @param {Element} parent @param {Element[]} children */
export function arrange(parent, children) {
  const same = parent.children.length === children.length && children.every((it, i) => parent.children[i] === it);
  if (!same) parent.replaceChildren(...children);
}

/** @type {WeakMap<Element, string>} */
const filled = new WeakMap();

/**
 * Fills an element with markup that the server wrote, and so escaped, unless it has it already.
 * @param {Element} element @param {string} markup
 */
export function fill(element, markup) {
  if (filled.get(element) !== markup) element.innerHTML = markup;
  filled.set(element, markup);
}

/**
 * Shows what went wrong and what can be done about it, or with no arguments clears it.
 * @param {unknown} [problem] @param {HTMLElement[]} actions
 */
export function complain(problem = "", ...actions) {
  part("problem-text").textContent = problem instanceof Error ? problem.message : String(problem);
  part("problem-actions").replaceChildren(...actions);
}
