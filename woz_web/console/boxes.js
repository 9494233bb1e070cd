import { typed } from "../static/dom.js";
import { focusedBox, textBox } from "./keyboard.js";
import { warn } from "./notices.js";

/** Where a box is closed, the typing meant for it must not run as keys: it goes nowhere instead. */

/** @typedef {import("./keyboard.js").Box} Box */

const nowhere = typed("nowhere", HTMLInputElement);
textBox(nowhere, () => {});
nowhere.addEventListener("focus", () =>
  warn("typing", "You cannot type there now. Press Esc to go back to the keys."),
);
nowhere.addEventListener("blur", () => warn("typing", ""));

/** @param {Box} box */
function isClosed(box) {
  return box.disabled || box.readOnly || !box.offsetParent;
}

/**
 * Returns whether the box is open.
 * @param {Box} box
 */
export function enter(box) {
  (isClosed(box) ? nowhere : box).focus();
  if (box.type === "search" && box === focusedBox()) box.select();
  return box === focusedBox();
}

/** For a box that has closed in mid-word, as when its subject leaves. */
export function guardTyping() {
  const box = focusedBox();
  if (box && isClosed(box)) nowhere.focus();
}

/** @param {Box[]} boxes those whose words were meant for a dialogue that has ended */
export function divertTyping(boxes) {
  if (boxes.some((box) => box === focusedBox())) nowhere.focus();
}
