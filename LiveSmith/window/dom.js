// Builds elements. Strings always become text nodes, so nothing from a Set or a model can become markup here.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes `onNAME` functions listen; false, null and undefined remove the attribute
 */
export function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(assign(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * Leaves equal text alone, so that a live region does not repeat itself and a selection survives.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * As `fill`, but a child that is in its place is not touched, and so keeps its focus and plays on.
 * @param {Element} element
 * @param {Element[]} children
 */
export function arrange(element, children) {
  for (const child of [...element.children]) if (!children.includes(child)) child.remove();
  for (const [place, child] of children.entries()) {
    if (element.children[place] !== child) element.insertBefore(child, element.children[place] ?? null);
  }
}

/**
 * For what is costly to draw: most of a long conversation is never scrolled to.
 * @param {Element} element
 * @param {() => unknown} act
 */
export function whenSeen(element, act) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    act();
  });
  observer.observe(element);
}

/**
 * Whether the key belongs to an input method. Safari ends a composition before the key that confirms it, and marks
 * that key only with the code 229.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
