/**
 * What the editing keys do in a text box. The browser does this itself, except for keys that were
 * typed ahead of the screen, which must wait their turn.
 */

/** @typedef {{key: string, shift: boolean, control: boolean}} Stroke */

/** @type {Record<string, string>} */
const SHORTCUTS = { a: "selectAll", x: "cut", z: "undo", y: "redo" };
/** @type {Record<string, string>} */
const DIRECTIONS = {
  ArrowLeft: "left",
  ArrowRight: "right",
  Home: "backward",
  End: "forward",
  Backspace: "backward",
  Delete: "forward",
};

/** @param {string} key */
export const isCharacter = (key) => [...key].length === 1;

/** @param {Stroke} stroke */
export function edits({ key, control }) {
  return key in DIRECTIONS || (control ? key.toLowerCase() in SHORTCUTS : isCharacter(key));
}

/**
 * Commands, unlike a change of the box's value, leave the browser's own undo working.
 * @param {string} text
 */
export function insert(text) {
  document.execCommand("insertText", false, text);
}

/**
 * In the box that has the focus.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {Stroke} stroke
 */
export function edit(box, { key, shift, control }) {
  if (key === "Enter") return insert("\n");
  if (!(key in DIRECTIONS))
    return control ? document.execCommand(SHORTCUTS[key.toLowerCase()]) : insert(key);
  const ends = key === "Home" || key === "End";
  const [small, large] = ends ? ["lineboundary", "documentboundary"] : ["character", "word"];
  const deletes = key === "Backspace" || key === "Delete";
  const go = (/** @type {string} */ how) =>
    getSelection()?.modify(how, DIRECTIONS[key], control ? large : small);
  if (!deletes) return go(shift ? "extend" : "move");
  if (control && box.selectionStart === box.selectionEnd) go("extend");
  return document.execCommand(key === "Delete" ? "forwardDelete" : "delete");
}
