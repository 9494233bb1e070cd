import { byId, make, typed } from "../static/dom.js";

/** @typedef {{target: number, acts: string[], confirmed: boolean}} Label */

/** The acts of the subject's latest turn: guessed by the server, corrected and confirmed here. */
export class Labeller {
  /** @type {Label | null} */
  label = null;
  /** @type {string[]} */
  acts = [];
  input = typed("act", HTMLInputElement);
  #key = "";
  /** @type {Map<string, string[]>} */
  #corrections = new Map();
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.input.addEventListener("input", changed);
  }

  /** Whether nothing is left to confirm. */
  get settled() {
    const label = this.label;
    return !label || (label.confirmed && `${this.acts}` === `${label.acts}` && !this.input.value);
  }

  /**
   * Corrections under way survive a look at another subject, until the label itself changes.
   * @param {Label | null} label
   * @param {string} session
   */
  show(label, session) {
    const key = session + JSON.stringify(label);
    if (key !== this.#key) {
      this.acts = this.#corrections.get(key) ?? label?.acts ?? [];
      this.input.value = "";
      if (this.#key.startsWith(session)) this.#corrections.delete(this.#key);
    }
    this.#key = key;
    this.label = label;
  }

  /** @param {string[]} acts */
  edit(acts) {
    this.acts = [...new Set(acts)];
    this.#corrections.set(this.#key, this.acts);
    this.#changed();
  }

  /** @param {boolean} mine */
  render(mine) {
    const chips = this.acts.map((act) => {
      const onclick = () => this.edit(this.acts.filter((other) => other !== act));
      const properties = { onclick, ariaLabel: `Remove ${act}`, disabled: !mine };
      return make("li", {}, make("button", properties, `${act} ×`));
    });
    const empty = make(
      "li",
      { className: "muted" },
      this.label ? "null(): nothing understood" : "",
    );
    const next = make("ul", {}, ...(chips.length ? chips : [empty]));
    if (next.innerHTML !== byId("acts").innerHTML) byId("acts").replaceChildren(...next.children);
    byId("label").classList.toggle("calling", mine && !this.settled);
    const state = this.settled ? "confirmed" : mine ? "check and confirm" : "a model's guess";
    byId("label-state").textContent = `What the subject meant${this.label ? `: ${state}` : ""}`;
    this.input.disabled = !(mine && this.label);
  }
}
