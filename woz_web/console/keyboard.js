import { isComposing } from "../static/dom.js";
import { edit, edits, insert, isCharacter } from "./editing.js";

/**
 * Runs keys and clicks strictly in turn, each after the server has answered the one before. So a
 * wizard can type ahead, and "confirm, offer, send" never acts on a belief that is out of date.
 */

/**
 * @typedef {HTMLInputElement | HTMLTextAreaElement} Box
 * @typedef {import("./editing.js").Stroke} Stroke
 */

const ROW_KEYS = ["ArrowUp", "ArrowDown"];
const NAMED = ["Enter", "Escape", "Backspace", "ArrowRight", ...ROW_KEYS];
/** @type {Map<EventTarget | null, {box: Box, use: (text: string) => unknown, cancel: () => void}>} */
const boxes = new Map();
let queue = Promise.resolve();
let keysAhead = 0;

/** @param {() => unknown} step */
export function inTurn(step) {
  queue = queue.then(step).then(() => {}, reportError);
}

/**
 * Enter in a text box hands its text over, and returns to the keys.
 * @param {Box} box
 * @param {(text: string) => unknown} use
 * @param {() => void} cancel what Escape does besides that
 */
export function textBox(box, use, cancel = () => {}) {
  boxes.set(box, { box, use, cancel });
}

/** The text box that is being typed in, if any. */
export function focusedBox() {
  return boxes.get(document.activeElement)?.box;
}

/** @param {(key: string) => unknown} press what a key does outside the text boxes */
export function listen(press) {
  document.addEventListener("keydown", (event) => {
    const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const { key, shiftKey: shift, repeat } = event;
    const stroke = { key, shift, control };
    if (isOurs(event, stroke)) postpone(event, () => deliver(stroke, repeat, press));
  });
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (keysAhead) postpone(event, () => focusedBox() && insert(text));
  });
  // A click leaves the focus where the keys work, even if it opens a dialog that will give it back.
  document.addEventListener(
    "click",
    ({ target, detail }) => {
      if (detail && target instanceof HTMLElement) target.closest("button")?.blur();
    },
    { capture: true },
  );
}

/**
 * @param {Event} event
 * @param {() => unknown} step what to do instead, once the earlier keys have been dealt with
 */
function postpone(event, step) {
  event.preventDefault();
  keysAhead++;
  inTurn(async () => {
    try {
      await step();
    } finally {
      keysAhead--;
    }
  });
}

/** @param {Stroke} stroke */
function isCommand({ key, control }) {
  return !control && (isCharacter(key) || NAMED.includes(key));
}

/** @param {Stroke} stroke */
function leavesBox({ key, shift }) {
  return key === "Escape" || (key === "Enter" && !shift);
}

/**
 * The browser keeps its own shortcuts, composition, and editing that no key is still ahead of.
 * @param {KeyboardEvent} event
 * @param {Stroke} stroke
 */
function isOurs(event, stroke) {
  const { key, target } = event;
  if (isComposing(event) || document.querySelector("dialog[open]")) return false;
  if (keysAhead) return isCommand(stroke) || edits(stroke);
  if (!isCommand(stroke)) return false;
  if (boxes.has(target)) {
    const searching = target instanceof HTMLInputElement && target.type === "search";
    return leavesBox(stroke) || (searching && ROW_KEYS.includes(key));
  }
  if (key === "ArrowRight" && target instanceof HTMLElement && target !== document.body)
    return !(target instanceof HTMLMediaElement || target.scrollWidth > target.clientWidth);
  // Enter and the space bar belong to a button that was reached by Tab.
  return key !== " " && !(key === "Enter" && target instanceof HTMLButtonElement);
}

/**
 * A key goes to whatever has the focus when its turn comes. One held down gives one command.
 * @param {Stroke} stroke
 * @param {boolean} repeat
 * @param {(key: string) => unknown} press
 */
function deliver(stroke, repeat, press) {
  const [{ key }, typing] = [stroke, boxes.get(document.activeElement)];
  if (ROW_KEYS.includes(key)) return (!typing || typing.box.type === "search") && press(key);
  if (!typing) return isCommand(stroke) && !repeat && press(key);
  const { box, use, cancel } = typing;
  if (!leavesBox(stroke)) return edit(box, stroke);
  if (repeat) return;
  box.blur();
  if (key === "Escape") cancel();
  return key === "Enter" && !box.readOnly && use(box.value.trim());
}
