import { byId, make, typed } from "../static/dom.js";

/**
 * @typedef {object} DeskView
 * @property {{label: string, value: string | null}[]} belief
 * @property {string[]} requested
 * @property {string[]} columns
 * @property {{row: number, cells: string[], offered: boolean}[]} entities
 * @property {number} found
 * @property {number | null} chosen
 * @property {{id: string, group: string, label: string, ready: boolean}[]} replies
 * @property {{acts: string[], text: string}} draft
 */

/** Belief, entities and replies. The server fills them in from what the wizard has picked. */
export class Desk {
  /** @type {DeskView | undefined} */
  #view;
  /** @type {string[]} */
  #picked = [];
  /** @type {number | null} */
  #entity = null;
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  #asked = 0;
  #answered = 0;
  #talking = false;
  #labelled = false;
  #search = typed("search", HTMLInputElement);
  #sendButton = typed("send", HTMLButtonElement);
  #ask;

  /**
   * @param {(name: string, fields: object) => Promise<any>} ask
   * @param {(reply: DeskView["draft"] & {entity: number | null}) => void} send
   */
  constructor(ask, send) {
    this.#ask = ask;
    this.#search.addEventListener("input", () => this.#choose(null));
    this.#sendButton.addEventListener("click", () => {
      if (!this.#view) return;
      const reply = { ...this.#view.draft, entity: this.#view.chosen };
      this.clear();
      this.refresh();
      send(reply);
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#sendButton.click();
    });
  }

  clear() {
    this.#picked = [];
    this.#entity = null;
    this.#search.value = "";
  }

  /**
   * @param {boolean} talking
   * @param {boolean} labelled
   */
  allow(talking, labelled) {
    this.#talking = talking;
    this.#labelled = labelled;
    this.#showReplies();
  }

  async refresh() {
    const number = ++this.#asked;
    this.#showReplies();
    const choices = { search: this.#search.value, entity: this.#entity, replies: this.#picked };
    const view = await this.#ask("desk", choices);
    if (!view || number !== this.#asked) return;
    this.#view = view;
    this.#answered = number;
    this.#showBelief(view);
    this.#showEntities(view);
    this.#showReplies();
  }

  /** @param {number | null} entity */
  #choose(entity) {
    this.#entity = entity;
    this.refresh();
  }

  /** @param {DeskView} view */
  #showBelief(view) {
    const rows = [...view.belief, { label: "asks for", value: view.requested.join(", ") }];
    const items = rows.map(({ label, value }) =>
      make("div", {}, make("dt", {}, label), make("dd", { title: value ?? "" }, value || "–")),
    );
    byId("belief").replaceChildren(...items);
  }

  /** @param {DeskView} view */
  #showEntities(view) {
    const what = this.#search.value.trim() ? "Search results" : "Matches";
    const cut = view.found > view.entities.length ? ` (${view.entities.length} shown)` : "";
    byId("found").textContent = `${what}: ${view.found}${cut}`;
    byId("columns").replaceChildren(...view.columns.map((column) => make("th", {}, column)));
    const focused = byId("entities").contains(document.activeElement);
    const rows = view.entities.map(({ row, cells: [name, ...cells], offered }) => {
      const radio = make("input", { type: "radio", name: "entity", checked: row === view.chosen });
      const mark = offered ? [make("small", {}, "offered")] : [];
      return make(
        "tr",
        { onclick: () => this.#choose(row) },
        make("td", {}, make("label", {}, radio, name, ...mark)),
        ...cells.map((cell) => make("td", { title: cell }, cell)),
      );
    });
    byId("entities").replaceChildren(...rows);
    const chosen = byId("entities").querySelector("input:checked");
    if (focused && chosen instanceof HTMLElement) chosen.focus();
  }

  #showReplies() {
    if (!this.#view) return;
    const { replies, draft } = this.#view;
    if (`${replies.map(({ id }) => id)}` !== `${[...this.#buttons.keys()]}`) this.#build(replies);
    for (const { id, ready } of replies) {
      const button = this.#buttons.get(id);
      if (!button) continue;
      button.disabled = !(ready && this.#talking);
      button.ariaPressed = String(ready && this.#picked.includes(id));
    }
    const hint = this.#talking ? "Pick one or more replies." : "";
    byId("draft").textContent = draft.text || hint;
    byId("draft").classList.toggle("muted", !draft.text);
    // Only a draft that the wizard can see, and that is up to date, may be sent.
    const current = this.#answered === this.#asked && draft.acts.length > 0;
    this.#sendButton.disabled = !(current && this.#talking && this.#labelled);
    this.#sendButton.title = this.#labelled ? "" : "First confirm what the subject meant";
  }

  /** @param {DeskView["replies"]} replies */
  #build(replies) {
    this.#buttons.clear();
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    for (const { id, group, label } of replies) {
      const onclick = () => {
        const others = this.#picked.filter((other) => other !== id);
        this.#picked = this.#picked.includes(id) ? others : [...others, id];
        this.refresh();
      };
      const button = make("button", { onclick }, label);
      this.#buttons.set(id, button);
      const set = groups.get(group) ?? make("fieldset", {}, make("legend", {}, group));
      groups.set(group, set);
      set.append(button);
    }
    byId("replies").replaceChildren(...groups.values());
  }
}
