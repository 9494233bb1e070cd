import { Shelf } from "./storage.js";

/** What is typed or ticked but not yet sent. It survives a reload, and shows in every tab. */
export class Drafts {
  #shelf;
  /** @type {Map<HTMLElement, string>} */
  #steps = new Map();

  /** @param {string} session */
  constructor(session) {
    this.#shelf = new Shelf(`draft ${session}`);
    addEventListener("storage", () => {
      for (const part of this.#steps.keys()) this.#restore(part);
    });
  }

  /**
   * Keep the fields inside `part`, and fill them with what was kept for this step and no other.
   * @param {HTMLElement} part
   * @param {string} step
   */
  keep(part, step) {
    this.#steps.set(part, step);
    part.oninput = ({ target }) => this.save(part, /** @type {HTMLInputElement} */ (target));
    this.#restore(part);
  }

  /**
   * @param {HTMLElement} part
   * @param {HTMLInputElement} field
   */
  save(part, { name, value }) {
    this.#shelf.set(`${this.#steps.get(part)} ${name}`, value);
  }

  /**
   * Forget a step, or with none given, all.
   * @param {string} [step]
   */
  discard(step) {
    for (const key of this.#shelf.keys()) {
      if (!step || key.startsWith(`${step} `)) this.#shelf.remove(key);
    }
  }

  /** @param {HTMLElement} part */
  #restore(part) {
    const fields = /** @type {NodeListOf<HTMLInputElement>} */ (part.querySelectorAll("[name^=q]"));
    for (const field of fields) {
      const kept = this.#shelf.get(`${this.#steps.get(part)} ${field.name}`);
      if (typeof kept !== "string") continue;
      if (field.type === "radio") field.checked = field.value === kept;
      else if (field.value !== kept) field.value = kept;
    }
  }
}
