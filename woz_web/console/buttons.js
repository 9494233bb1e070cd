import { byId, make } from "../static/dom.js";
import { inTurn } from "./keyboard.js";

/** @typedef {{id: string, group: string, label: string, keys: string, ready: boolean}} Option */

/** The replies' buttons, and the keys that stand for them. */
export class Buttons {
  /** @type {Option[]} */
  #options = [];
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  #layout = "";
  #begun = ""; // the start of a reply's keys
  #toggle;

  /** @param {(id: string) => unknown} toggle */
  constructor(toggle) {
    this.#toggle = toggle;
  }

  /** @param {Option[]} options none until the server has given those of another subject */
  show(options) {
    this.#options = options;
    const layout = JSON.stringify(options.map(({ id, label }) => [id, label]));
    if (options.length && layout !== this.#layout) this.#build(layout);
  }

  forgetKeys() {
    this.#begun = "";
  }

  /**
   * Whether a key picks a reply, or begins one's keys. One that cannot follow the last starts anew.
   * @param {string} key
   */
  async press(key) {
    const keys = [this.#begun + key, key].find((start) => this.#startingWith(start).length) ?? "";
    const whole = this.#options.find((option) => option.keys === keys);
    this.#begun = whole ? "" : keys;
    if (whole?.ready) await this.#toggle(whole.id);
    return Boolean(keys);
  }

  /**
   * @param {boolean} active
   * @param {string[]} picked
   */
  render(active, picked) {
    const begun = this.#begun ? this.#startingWith(this.#begun) : [];
    const options = new Map(this.#options.map((option) => [option.id, option]));
    for (const [id, button] of this.#buttons) {
      const option = options.get(id);
      button.disabled = !(option?.ready && active);
      button.ariaPressed = String(picked.includes(id));
      button.classList.toggle("calling", Boolean(option && begun.includes(option)));
    }
  }

  /** @param {string} start */
  #startingWith(start) {
    return this.#options.filter((option) => option.keys.startsWith(start));
  }

  /** @param {string} layout */
  #build(layout) {
    this.#layout = layout;
    this.#buttons.clear();
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    for (const { id, group, label, keys } of this.#options) {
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
