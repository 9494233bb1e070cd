import { isComposing } from "../static/dom.js";

/**
 * Runs keys and clicks strictly in turn, each after the server has answered the one before. So a
 * wizard can type ahead, and "confirm, offer, send" never acts on a belief that is out of date.
 */

let queue = Promise.resolve();

/** @param {() => unknown} step */
export function inTurn(step) {
  queue = queue.then(step).then(() => {}, reportError);
}

/**
 * @param {Record<string, () => unknown>} immediate keys that move the focus, and cannot wait
 * @param {(key: string) => unknown} press every other key
 */
export function listen(immediate, press) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const altGraph = event.getModifierState("AltGraph");
    if (isComposing(event) || ((event.ctrlKey || event.metaKey) && !altGraph)) return;
    if (document.querySelector("dialog[open]") || !(target instanceof HTMLElement)) return;
    const typing = target.matches("input:not([type=radio]), textarea:not([readonly])");
    if (key === "Escape") return target.blur();
    if (typing && !(target.id === "search" && key.startsWith("Arrow"))) return;
    // Enter belongs to a button that was reached by Tab.
    if (key === "Enter" && target.matches("button")) return;
    if (key.length > 1 && !["Enter", "Backspace", "ArrowUp", "ArrowDown"].includes(key)) return;
    if (key === " ") return;
    event.preventDefault();
    if (event.repeat && !key.startsWith("Arrow")) return;
    if (key in immediate) immediate[key]();
    else inTurn(() => press(key));
  });
  // A click leaves the focus where the keys work.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail && target instanceof HTMLElement) target.closest("button")?.blur();
  });
}

/**
 * Enter in a text box hands its text over, and returns to the keys.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {(text: string) => unknown} use
 * @param {boolean} clear
 */
export function onEnter(box, use, clear) {
  box.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || box.readOnly) return;
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const text = box.value.trim();
    if (clear) box.value = "";
    box.blur();
    inTurn(() => use(text));
  });
}
