import { byId, make, typed } from "../static/dom.js";

/**
 * @typedef {{target: number, acts: string[], confirmed: boolean}} Label
 * @typedef {{key: string, acts: string[], typed: string}} Corrections
 */

/** The acts that say something of a value, each with the one that a click turns it into. */
const NEXT_TYPE = new Map([
  ["inform", "deny"],
  ["deny", "confirm"],
  ["confirm", "inform"],
]);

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

  /**
   * What has been done to this label so far.
   * @returns {Corrections}
   */
  get corrections() {
    return { key: this.#key, acts: this.acts, typed: this.input.value };
  }

  /** @param {Corrections | null} corrections which count only if they were made to this label */
  resume(corrections) {
    if (corrections?.key !== this.#key) return;
    this.acts = corrections.acts;
    if (this.input.value !== corrections.typed) this.input.value = corrections.typed;
  }

  /** @param {string[]} acts */
  edit(acts) {
    this.acts = [...new Set(acts)];
    this.#corrections.set(this.#key, this.acts);
    this.#changed();
  }

  /** @param {boolean} mine */
  render(mine) {
    const chips = this.acts.map((act) => this.#chip(act, !mine));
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

  /**
   * @param {string} act
   * @param {boolean} disabled
   */
  #chip(act, disabled) {
    /** @type {(name: string, words: string, instead: string[]) => HTMLElement} */
    const button = (name, words, instead) => {
      const onclick = () => this.edit(this.acts.flatMap((own) => (own === act ? instead : own)));
      return make("button", { onclick, ariaLabel: name, title: name, disabled }, words);
    };
    const [type] = act.split("(");
    const other = NEXT_TYPE.has(type) && NEXT_TYPE.get(type) + act.slice(type.length);
    const change = other ? [button(`Change to ${other}`, "⇄", [other])] : [];
    return make("li", {}, ...change, button(`Remove ${act}`, `${act} ×`, []));
  }
}
