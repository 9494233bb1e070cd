import { make } from "./dom.js";

/**
 * Boxes take any text, so that nothing pasted or typed is cut. One that holds more than the
 * nearest `data-longest` allows says so in the words of `data-over-limit`, and cannot be sent.
 * @param {ParentNode} part
 */
export function checkLengths(part) {
  /** @type {NodeListOf<HTMLInputElement>} */
  const boxes = part.querySelectorAll("textarea, input:not([type])");
  for (const box of boxes) {
    const limits = /** @type {HTMLElement | null} */ (box.closest("[data-longest]"));
    const { longest, overLimit = "" } = limits?.dataset ?? {};
    const length = [...box.value].length; // in characters, as the server counts
    const words = length > Number(longest) && !box.closest("[hidden]") ? overLimit : "";
    const problem = words.replace("{length}", `${length}`).replace("{limit}", `${longest}`);
    box.setCustomValidity(problem);
    const holder = box.closest("label, form");
    if (holder?.nextElementSibling?.matches(".over-limit")) holder.nextElementSibling.remove();
    const notice = { className: "notice over-limit", role: "status" };
    if (problem) holder?.after(make("p", notice, problem));
  }
}
