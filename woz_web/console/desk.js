import { byId, make, typed } from "../static/dom.js";
import { showTable } from "./entities.js";
import { inTurn } from "./keyboard.js";

/**
 * @typedef {{id: string, group: string, label: string, keys: string, ready: boolean}} Option
 * @typedef {{picked: string[], entity: number | null, text: string, edited: boolean}} Reply
 * @typedef {object} DeskView
 * @property {import("./entities.js").Table} [table]
 * @property {number | null} chosen
 * @property {Option[]} replies
 * @property {import("./suggestions.js").Suggestion[]} suggestions
 * @property {{text: string, blanks: string[]}} draft
 */

/** Entities and replies. The server fills them in from what the wizard has picked. */
export class Desk {
  search = typed("search", HTMLInputElement);
  draft = typed("draft", HTMLTextAreaElement);
  /** @type {DeskView | undefined} */
  #view;
  /** @type {string[]} */
  #picked = [];
  /** @type {number | null} */
  #entity = null;
  #edited = false;
  #typed = ""; // the start of a reply's keys
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  #asked = 0;
  #answered = 0;
  #latest = Promise.resolve();
  #ask;
  #changed;

  /**
   * @param {(name: string, fields: object) => Promise<any>} ask
   * @param {() => void} changed
   */
  constructor(ask, changed) {
    this.#ask = ask;
    this.#changed = changed;
    this.search.addEventListener("input", () => this.#choose(null));
    this.draft.addEventListener("input", () => {
      this.#edited = this.draft.value !== this.#view?.draft.text;
      changed();
    });
  }

  /**
   * The reply as the wizard sees it, if it is up to date and has no blank left.
   * @returns {Reply | null}
   */
  get reply() {
    const [view, text] = [this.#view, this.draft.value.trim()];
    if (!view || this.#answered !== this.#asked || !text) return null;
    if (view.draft.blanks.some((blank) => text.includes(blank))) return null;
    return { picked: this.#picked, entity: view.chosen, text, edited: this.#edited };
  }

  get suggestions() {
    return this.#view?.suggestions ?? [];
  }

  /**
   * Whatever is picked and typed so far.
   * @returns {Reply}
   */
  get work() {
    const text = this.draft.value;
    return { picked: this.#picked, entity: this.#entity, text, edited: this.#edited };
  }

  /** @param {Reply} [reply] what to go back to, after an undo or a refusal */
  reset(reply) {
    this.#picked = reply?.picked ?? [];
    this.#entity = reply?.entity ?? null;
    this.#edited = reply?.edited ?? false;
    this.draft.value = reply?.text ?? "";
    this.search.value = this.#typed = "";
    return this.refresh();
  }

  /** Resolves once the desk shows the answer to the latest change. */
  async settled() {
    for (let awaited; awaited !== this.#latest; ) {
      awaited = this.#latest;
      await awaited;
    }
  }

  refresh() {
    this.#latest = this.#fetch(++this.#asked);
    this.#changed();
    return this.settled();
  }

  /**
   * Whether a key picks a reply, or begins one's keys.
   * @param {string} key
   */
  async press(key) {
    const keys = this.#typed + key;
    const options = this.#view?.replies.filter((option) => option.keys.startsWith(keys)) ?? [];
    const whole = options.find((option) => option.keys === keys);
    this.#typed = whole || !options.length ? "" : keys;
    if (whole?.ready) await this.#toggle(whole.id);
    return options.length > 0;
  }

  unpick() {
    return this.#picked.length ? this.#toggle(this.#picked[this.#picked.length - 1]) : undefined;
  }

  /** @param {number} step */
  move(step) {
    const rows = this.#view?.table?.entities.map(({ row }) => row) ?? [];
    const row = rows[rows.indexOf(this.#view?.chosen ?? -1) + step];
    return row === undefined ? undefined : this.#choose(row);
  }

  /** Put the cursor in the reply, on its first blank if it has one. */
  edit() {
    const text = this.draft.value;
    const blank = this.#view?.draft.blanks.find((blank) => text.includes(blank)) ?? "";
    const start = blank ? text.indexOf(blank) : text.length;
    this.draft.focus();
    this.draft.setSelectionRange(start, start + blank.length);
  }

  /**
   * @param {boolean} active
   * @param {boolean} freeText
   */
  render(active, freeText) {
    for (const { id, ready } of this.#view?.replies ?? []) {
      const button = this.#buttons.get(id);
      if (!button) continue;
      button.disabled = !(ready && active);
      button.ariaPressed = String(ready && this.#picked.includes(id));
    }
    this.draft.readOnly = !(active && freeText);
    const hint = freeText ? "Pick replies, or press t to type." : "Pick one or more replies.";
    this.draft.placeholder = active ? hint : "";
  }

  /** @param {number} number */
  async #fetch(number) {
    const choices = { search: this.search.value, entity: this.#entity, picked: this.#picked };
    /** @type {DeskView | null} */
    const view = await this.#ask("desk", choices);
    if (!view || number !== this.#asked) return;
    this.#view = view;
    this.#answered = number;
    if (!this.#edited) this.draft.value = view.draft.text;
    const what = this.search.value.trim() ? "Search results" : "Matches";
    if (view.table)
      showTable(view.table, view.chosen, what, (row) => inTurn(() => this.#choose(row)));
    this.#build(view.replies);
    this.#changed();
  }

  /** @param {number | null} entity */
  #choose(entity) {
    this.#entity = entity;
    return this.refresh();
  }

  /**
   * Picking redraws the reply, in place of anything typed.
   * @param {string} id
   */
  #toggle(id) {
    const others = this.#picked.filter((other) => other !== id);
    this.#picked = this.#picked.includes(id) ? others : [...others, id];
    this.#edited = false;
    return this.refresh();
  }

  /** @param {Option[]} options */
  #build(options) {
    const layout = JSON.stringify(options.map(({ id, label }) => [id, label]));
    if (byId("replies").dataset.layout === layout) return;
    byId("replies").dataset.layout = layout;
    this.#buttons.clear();
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    for (const { id, group, label, keys } of options) {
      const onclick = () => inTurn(() => this.#toggle(id));
      const button = make("button", { onclick }, label, make("kbd", { ariaHidden: "true" }, keys));
      this.#buttons.set(id, button);
      const set = groups.get(group) ?? make("fieldset", {}, make("legend", {}, group));
      groups.set(group, set);
      set.append(button);
    }
    byId("replies").replaceChildren(...groups.values());
  }
}
