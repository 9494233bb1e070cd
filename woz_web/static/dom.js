import { inOrder } from "./bidi.js";

/**
 * The element with this id, which must be of this type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`No such element: ${id}`);
  return found;
}

/** @param {string} id */
export function byId(id) {
  return typed(id, HTMLElement);
}

/**
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (children.length) setText(element, ...children);
  return element;
}

/**
 * Replace what an element holds. Unlike `textContent`, this keeps a number's groups in order.
 * @param {Element} element
 * @param {...(Node | string)} children
 */
export function setText(element, ...children) {
  element.replaceChildren(
    ...children.map((child) => (typeof child === "string" ? inOrder(child) : child)),
  );
}

/**
 * Show a message at the top of the page. An empty one hides it.
 * @param {string} text
 */
export function notify(text) {
  setText(byId("notice"), text);
  byId("notice").hidden = !text;
}

/**
 * @param {string} id
 * @param {() => void} handle
 */
export function onSubmit(id, handle) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

/**
 * Whether a key only completes a character of an input method. Safari reports that as 229.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}
