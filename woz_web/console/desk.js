import { typed } from "../static/dom.js";
import { Buttons } from "./buttons.js";
import { Composer } from "./composer.js";
import { revealChosen, showTable } from "./entities.js";
import { inTurn } from "./keyboard.js";

/**
 * @typedef {object} DeskView
 * @property {import("./entities.js").Table} [table]
 * @property {object | null} wishes
 * @property {boolean} lapsed whether the search and the chosen row no longer suit those
 * @property {number | null} entity the row that the wizard has chosen or searched out
 * @property {number | null} chosen that, or else the one that the dialogue points to
 * @property {import("./buttons.js").Option[]} replies
 * @property {import("./suggestions.js").Suggestion[]} suggestions
 * @property {Drafted} draft
 *
 * @typedef {object} Drafted
 * @property {string[]} picked those of the buttons that can be filled in
 * @property {import("./wording.js").Sentence[]} sentences
 * @property {string} text
 * @property {string[]} blanks
 */

/** Entities and replies. The server fills them in from what the wizard has picked. */
export class Desk {
  search = typed("search", HTMLInputElement);
  buttons = new Buttons((id) => this.#toggle(id));
  /** @type {DeskView | undefined} */
  #view;
  #asked = 0;
  #answered = 0;
  #latest = Promise.resolve();
  #draft;
  #ask;
  #changed;

  /**
   * @param {() => import("./draft.js").Draft} draft the one for the subject on the desk
   * @param {(name: string, fields: object) => Promise<any>} ask
   * @param {() => void} changed
   */
  constructor(draft, ask, changed) {
    this.#draft = draft;
    this.#ask = ask;
    this.#changed = changed;
    this.composer = new Composer(draft, changed);
    this.search.addEventListener("input", () => {
      draft().search = this.search.value;
      this.#choose(null);
    });
  }

  /** The reply as the wizard sees it, if it is up to date and has no blank left. */
  get reply() {
    const [view, text] = [this.#view, this.#draft().text.trim()];
    if (!view || this.#answered !== this.#asked || !text) return null;
    const { picked, blanks, text: drafted } = view.draft;
    if (blanks.some((blank) => text.includes(blank))) return null;
    const { acts, offered } = this.composer;
    return { picked, entity: view.entity, text, edited: text !== drafted, acts, offered };
  }

  get filled() {
    return Boolean(this.#view);
  }

  get suggestions() {
    return this.#view?.suggestions ?? [];
  }

  /** What was filled in for one subject or dialogue must not be used for the next. */
  clear() {
    this.#view = undefined;
    this.#asked++;
    this.buttons.show([]);
    this.buttons.forgetKeys();
  }

  /** Resolves once the desk shows the answer to the latest change. */
  async settled() {
    for (let awaited; awaited !== this.#latest;) {
      awaited = this.#latest;
      await awaited;
    }
  }

  refresh() {
    this.#latest = this.#fetch(++this.#asked);
    this.#changed();
    return this.settled();
  }

  unpick() {
    const last = this.#view?.draft.picked.at(-1);
    return last && this.#toggle(last);
  }

  /** @param {number} step */
  move(step) {
    const rows = this.#view?.table?.entities.map(({ row }) => row) ?? [];
    const row = rows[rows.indexOf(this.#view?.chosen ?? -1) + step];
    return row === undefined ? undefined : this.#choose(row);
  }

  edit() {
    this.composer.edit(this.#view?.draft.blanks ?? []);
  }

  /**
   * @param {boolean} active
   * @param {boolean} freeText
   */
  render(active, freeText) {
    const { search } = this.#draft();
    if (this.search.value !== search) this.search.value = search;
    this.buttons.render(active, this.#view?.draft.picked ?? []);
    this.composer.render(active, freeText);
  }

  /** @param {number} number */
  async #fetch(number) {
    const draft = this.#draft();
    const { search, entity, picked } = draft;
    // A search that is still being typed is made under the present wishes, whatever they are.
    const wishes = document.activeElement === this.search ? null : draft.wishes;
    /** @type {DeskView | null} */
    const view = await this.#ask("desk", { search, entity, picked, wishes });
    if (!view || number !== this.#asked) return;
    this.#view = view;
    this.#answered = number;
    draft.wishes = view.wishes;
    if (view.lapsed) Object.assign(draft, { search: "", entity: null });
    this.composer.follow(view.draft.sentences);
    const what = draft.search.trim() ? "Search results" : "Matches";
    if (view.table)
      showTable(view.table, view.chosen, what, (row) => inTurn(() => this.#choose(row)));
    this.buttons.show(view.replies);
    this.#changed();
    revealChosen();
  }

  /** @param {number | null} entity */
  #choose(entity) {
    this.#draft().entity = entity;
    return this.refresh();
  }

  /**
   * A pick that can no longer be filled in is forgotten, so that it cannot come back unasked.
   * @param {string} id
   */
  #toggle(id) {
    const draft = this.#draft();
    const picked = (this.#answered === this.#asked && this.#view?.draft.picked) || draft.picked;
    draft.picked = picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id];
    this.buttons.forgetKeys();
    return this.refresh();
  }
}
