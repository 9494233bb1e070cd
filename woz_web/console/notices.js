import { byId, notify } from "../static/dom.js";

/** What the console has to say to the wizard. */

const SHOWN_FOR = 10_000;
/** @type {Map<string, string>} */
const lasting = new Map();
let passing = "";
let timer = 0;

function show() {
  notify([...lasting.values(), passing].filter(Boolean).join(" "));
}

/**
 * Something that has just gone wrong. It leaves by itself, or when `text` is empty.
 * @param {string} text
 */
export function mention(text) {
  passing = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(() => mention(""), SHOWN_FOR);
  show();
}

/**
 * Something that stays so until `text` is empty.
 * @param {"connection" | "typing"} about
 * @param {string} text
 */
export function warn(about, text) {
  lasting.set(about, text);
  show();
}

/**
 * Stays up for as long as the server cannot store anything.
 * @param {string} trouble
 */
export function showTrouble(trouble) {
  byId("trouble").textContent = `${trouble} Messages wait in the browsers until then.`;
  byId("trouble").hidden = !trouble;
}
