import { byId, make } from "../static/dom.js";
import { inTurn } from "./keyboard.js";

/** @typedef {{key: string, action: string, text: string, explores: boolean}} Suggestion */

/**
 * A policy's replies, best first. Each is shown whole, since one key sends it.
 * @param {Suggestion[] | null} suggestions null where no policy advises this wizard
 * @param {(key: string) => unknown} accept
 */
export function showSuggestions(suggestions, accept) {
  const row = byId("suggestions");
  row.hidden = !suggestions;
  const layout = JSON.stringify(suggestions);
  if (!suggestions || row.dataset.layout === layout) return;
  row.dataset.layout = layout;
  const buttons = suggestions.map(({ key, action, text, explores }) =>
    make(
      "button",
      { onclick: () => inTurn(() => accept(key)), ariaKeyShortcuts: key },
      make("kbd", { ariaHidden: "true" }, key),
      make("bdi", {}, text),
      make("small", {}, explores ? `${action} · new to the corpus` : action),
    ),
  );
  const hint = "The policy suggests replies once you have confirmed what the subject meant.";
  row.replaceChildren(...(buttons.length ? buttons : [make("p", { className: "muted" }, hint)]));
}
