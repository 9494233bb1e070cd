import { byId, make } from "./dom.js";

/** @typedef {{line: number, items: [string, string][]}} List */

let drawn = "";

/**
 * The entities that the subject may touch. They are drawn once, so that a finger or the focus
 * stays on its button.
 * @param {List} list
 * @param {boolean} open whether a touch would be taken
 * @param {(item: number, name: string) => void} pick
 */
export function showList(list, open, pick) {
  const box = byId("list");
  box.hidden = !(open && list.items.length);
  if (JSON.stringify(list) === drawn) return;
  drawn = JSON.stringify(list);
  const items = list.items.map(([name, detail], n) => {
    const words = make("span", {}, make("bdi", {}, name), make("small", { dir: "auto" }, detail));
    const onclick = () => pick(n + 1, name);
    return make("li", {}, make("button", { onclick }, make("b", {}, `${n + 1}`), words));
  });
  box.replaceChildren(...items);
}
