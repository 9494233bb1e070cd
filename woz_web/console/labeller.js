import { byId, make, notify, onSubmit, typed } from "../static/dom.js";

/** @typedef {{target: number, acts: string[], confirmed: boolean}} Label */

/** The acts of the subject's latest turn: guessed by the server, corrected and confirmed here. */
export class Labeller {
  /** @type {Label | null} */
  #label = null;
  /** @type {string[]} */
  #acts = [];
  #key = "";
  /** @type {Map<string, string[]>} */
  #corrections = new Map();
  #input = typed("act", HTMLInputElement);
  #ask;
  #changed;
  #confirm;

  /**
   * @param {(name: string, fields: object) => Promise<any>} ask
   * @param {() => void} changed
   * @param {(target: number, acts: string[]) => void} confirm
   */
  constructor(ask, changed, confirm) {
    this.#ask = ask;
    this.#changed = changed;
    this.#confirm = confirm;
    onSubmit("label", () => this.#submit());
    this.#input.addEventListener("input", () => {
      this.#render();
      changed();
    });
  }

  /** Whether nothing is left to confirm. */
  get settled() {
    const label = this.#label;
    return !label || (label.confirmed && `${this.#acts}` === `${label.acts}` && !this.#input.value);
  }

  /**
   * Corrections under way survive a look at another subject, until the label itself changes.
   * @param {Label | null} label
   * @param {string} session
   */
  show(label, session) {
    const key = session + JSON.stringify(label);
    if (key !== this.#key) {
      this.#acts = this.#corrections.get(key) ?? label?.acts ?? [];
      this.#input.value = "";
      if (this.#key.startsWith(session)) this.#corrections.delete(this.#key);
    }
    this.#key = key;
    this.#label = label;
    this.#render();
  }

  focus() {
    this.#input.focus();
  }

  /** With text in the box, add what it stands for. With none, confirm. */
  async #submit() {
    const [text, label] = [this.#input.value.trim(), this.#label];
    if (!label) return;
    if (!text) return this.settled || this.#confirm(label.target, this.#acts);
    const answer = await this.#ask("interpret", { text });
    if (!answer || label.target !== this.#label?.target) return;
    notify("");
    this.#input.value = "";
    this.#edit([...new Set([...this.#acts, ...answer.acts])]);
  }

  /** @param {string[]} acts */
  #edit(acts) {
    this.#acts = acts;
    this.#corrections.set(this.#key, acts);
    this.#render();
    this.#changed();
    this.focus();
  }

  #render() {
    const chips = this.#acts.map((act) => {
      const onclick = () => this.#edit(this.#acts.filter((other) => other !== act));
      const properties = { onclick, ariaLabel: `Remove ${act}` };
      return make("li", {}, make("button", { type: "button", ...properties }, `${act} ×`));
    });
    const empty = make(
      "li",
      { className: "muted" },
      this.#label ? "null(): nothing understood" : "",
    );
    byId("acts").replaceChildren(...(chips.length ? chips : [empty]));
    byId("label").classList.toggle("calling", !this.settled);
    const state = this.settled ? "confirmed" : "check and confirm";
    byId("label-state").textContent = `What the subject meant${this.#label ? `: ${state}` : ""}`;
    typed("labelling", HTMLFieldSetElement).disabled = !this.#label;
  }
}
