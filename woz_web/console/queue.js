import { byId, make } from "../static/dom.js";

/**
 * @typedef {object} Entry
 * @property {string} session
 * @property {number} number
 * @property {string} stage
 * @property {boolean} present
 * @property {boolean} needsReply
 */

/** The subjects who are here and not yet finished, and the one on the desk in any case. */
export class Queue {
  /** @type {Map<string, {entry: Entry, button: HTMLButtonElement}>} */
  #known = new Map();
  #current;
  #open;

  /**
   * @param {() => string} current
   * @param {(session: string) => void} open
   */
  constructor(current, open) {
    this.#current = current;
    this.#open = open;
  }

  /** @param {Entry[]} entries */
  update(entries) {
    for (const entry of entries) {
      const button = this.#known.get(entry.session)?.button ?? this.#add(entry.session);
      this.#known.set(entry.session, { entry, button });
    }
    const active = [...this.#known.values()].map(({ entry }) => entry).filter(isActive);
    const current = this.#known.get(this.#current())?.entry;
    if ((!current || current.stage === "finished") && active.length) this.#open(active[0].session);
    for (const { entry, button } of this.#known.values()) {
      const onDesk = entry.session === this.#current();
      const calling = entry.present && (entry.needsReply || entry.stage === "waiting");
      const state = entry.needsReply ? "needs a reply" : entry.stage;
      const away = !entry.present && entry.stage !== "finished";
      button.textContent = `Subject ${entry.number} · ${away ? "away" : state}`;
      button.hidden = !onDesk && !isActive(entry);
      button.ariaPressed = String(onDesk);
      button.classList.toggle("calling", calling);
    }
  }

  /** @param {string} session */
  #add(session) {
    const onclick = () => {
      this.#open(session);
      this.update([]);
    };
    return byId("queue").appendChild(make("button", { onclick }));
  }
}

/** @param {Entry} entry */
function isActive(entry) {
  return entry.present && entry.stage !== "finished";
}
