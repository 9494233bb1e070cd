import { isComposing } from "../static/dom.js";

/**
 * Runs keys and clicks strictly in turn, each after the server has answered the one before. So a
 * wizard can type ahead, and "confirm, offer, send" never acts on a belief that is out of date.
 */

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

const NAMED = ["Enter", "Escape", "Backspace", "ArrowUp", "ArrowDown"];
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

/** @param {(key: string) => unknown} press what a key does outside the text boxes */
export function listen(press) {
  document.addEventListener("keydown", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    if (event.repeat && !event.key.startsWith("Arrow")) return;
    keysAhead++;
    inTurn(async () => {
      try {
        await deliver(event.key, press);
      } finally {
        keysAhead--;
      }
    });
  });
  // A click leaves the focus where the keys work.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail && target instanceof HTMLElement) target.closest("button")?.blur();
  });
}

/**
 * The browser keeps shortcuts, composition, and typing that no earlier key is still ahead of.
 * @param {KeyboardEvent} event
 */
function isOurs(event) {
  const { key, target } = event;
  const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (shortcut || isComposing(event) || document.querySelector("dialog[open]")) return false;
  if ([...key].length > 1 && !NAMED.includes(key)) return false;
  if (keysAhead) return true;
  if (boxes.has(target)) {
    const searching = target instanceof HTMLInputElement && target.type === "search";
    const leaves = key === "Escape" || (key === "Enter" && !event.shiftKey);
    return leaves || (searching && key.startsWith("Arrow"));
  }
  // Enter and the space bar belong to a button that was reached by Tab.
  return key !== " " && !(key === "Enter" && target instanceof HTMLButtonElement);
}

/**
 * A key goes to whatever has the focus when its turn comes.
 * @param {string} key
 * @param {(key: string) => unknown} press
 */
function deliver(key, press) {
  const typing = boxes.get(document.activeElement);
  if (!typing || key.startsWith("Arrow")) return press(key);
  const { box, use, cancel } = typing;
  if (key === "Enter" || key === "Escape") {
    box.blur();
    if (key === "Escape") cancel();
    return key === "Enter" && !box.readOnly && use(box.value.trim());
  }
  if (box.readOnly) return;
  const [start, end] = [box.selectionStart ?? 0, box.selectionEnd ?? 0];
  if (key === "Backspace") box.setRangeText("", Math.max(0, start - Number(start === end)), end);
  else box.setRangeText(key, start, end, "end");
  return box.dispatchEvent(new Event("input"));
}
