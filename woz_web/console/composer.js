import { byId, make, typed } from "../static/dom.js";
import { inTurn } from "./keyboard.js";
import { reword, said } from "./wording.js";

const SPELT_OUT = 4; // acts of one sentence, such as a list

/** The reply's words, and under them the acts that will be stored with those words. */
export class Composer {
  box = typed("draft", HTMLTextAreaElement);
  input = typed("reply-act", HTMLInputElement);
  /** @type {Map<string, HTMLButtonElement>} */
  #chips = new Map();
  #draft;
  #changed;

  /**
   * @param {() => import("./draft.js").Draft} draft the one on the desk
   * @param {() => void} changed
   */
  constructor(draft, changed) {
    this.#draft = draft;
    this.#changed = changed;
    this.box.addEventListener("input", () => {
      draft().text = this.box.value;
      changed();
    });
    this.input.addEventListener("input", () => {
      draft().adding = this.input.value;
      changed();
    });
  }

  /** In their written form. */
  get acts() {
    return [...this.#groups().values()].flatMap(({ acts, kept }) => (kept ? acts : []));
  }

  /** The row of the entity on offer. Its name alone may not tell, since names can repeat. */
  get offered() {
    const offer = this.acts.find((act) => act.startsWith("offer(")) ?? "";
    return this.#draft().sentences.find(({ acts }) => acts.includes(offer))?.row;
  }

  /** @param {import("./wording.js").Sentence[]} sentences what the buttons now give */
  follow(sentences) {
    const draft = this.#draft();
    Object.assign(draft, reword(draft, sentences));
    const groups = this.#groups();
    for (const name of Object.keys(draft.overruled))
      if (!groups.has(name)) delete draft.overruled[name];
  }

  /** @param {string[]} acts */
  add(acts) {
    const [draft, groups] = [this.#draft(), this.#groups()];
    for (const act of acts) {
      if (!groups.has(act)) draft.added.push(act);
      else if (!groups.get(act)?.kept) draft.overruled[act] = true;
    }
    draft.adding = "";
    this.#changed();
  }

  /**
   * Put the cursor in the reply, on the first of these blanks that is left.
   * @param {string[]} blanks
   */
  edit(blanks) {
    const text = this.box.value;
    const blank = blanks.find((blank) => text.includes(blank)) ?? "";
    const start = blank ? text.indexOf(blank) : text.length;
    this.box.focus();
    this.box.setSelectionRange(start, start + blank.length);
  }

  /**
   * @param {boolean} active
   * @param {boolean} freeText
   */
  render(active, freeText) {
    const { box, input } = this;
    const { text, adding } = this.#draft();
    if (box.value !== text) {
      const cursor = Math.max(0, text.length - (box.value.length - box.selectionEnd));
      box.value = text;
      if (document.activeElement === box) box.setSelectionRange(cursor, cursor);
    }
    if (input.value !== adding) input.value = adding;
    box.readOnly = !(active && freeText);
    input.disabled = !active;
    const hint = freeText ? "Pick replies, or press t to type." : "Pick one or more replies.";
    box.placeholder = active ? hint : "";
    this.#renderActs(active);
  }

  /** @param {boolean} active */
  #renderActs(active) {
    const groups = this.#groups();
    if (JSON.stringify([...groups.keys()]) !== JSON.stringify([...this.#chips.keys()])) {
      this.#chips = new Map([...groups].map(([name, { acts }]) => [name, this.#chip(name, acts)]));
      byId("reply-acts").replaceChildren(...this.#chips.values());
    }
    for (const [name, chip] of this.#chips) {
      chip.ariaPressed = String(groups.get(name)?.kept);
      chip.disabled = !active;
    }
    const struck = [...groups.values()].some(({ kept }) => !kept);
    const stored = this.acts.length ? "Stored with these acts" : "Stored with no act";
    byId("reply-state").textContent = struck ? `${stored}. Click to restore one` : stored;
    // A study with no table has no act but the goodbye, so there it is no news that a reply has none.
    byId("reply-state").hidden = !(groups.size || (this.#draft().text && !this.input.hidden));
    byId("meaning").classList.toggle("calling", struck);
  }

  /**
   * @param {string} name
   * @param {string[]} acts
   */
  #chip(name, acts) {
    const more = acts.length > SPELT_OUT ? [`and ${acts.length - SPELT_OUT} more`] : [];
    const onclick = () => inTurn(() => this.#overrule(name));
    const words = [...acts.slice(0, SPELT_OUT), ...more].join(" ");
    return make("button", { onclick, title: acts.join("\n") }, words);
  }

  /** @param {string} name */
  #overrule(name) {
    const draft = this.#draft();
    if (draft.added.includes(name)) draft.added = draft.added.filter((act) => act !== name);
    else draft.overruled[name] = !this.#groups().get(name)?.kept;
    this.#changed();
  }

  /** Each sentence's acts, which are kept or struck together, by their written form. */
  #groups() {
    const { text, sentences, overruled, added } = this.#draft();
    const held = said(text, sentences);
    /** @type {Map<string, {acts: string[], kept: boolean}>} */
    const groups = new Map();
    for (const sentence of sentences.filter(({ acts }) => acts.length)) {
      const name = sentence.acts.join("&");
      const kept = overruled[name] ?? (groups.get(name)?.kept || held.has(sentence));
      groups.set(name, { acts: sentence.acts, kept });
    }
    for (const act of added) groups.set(act, { acts: [act], kept: true });
    return groups;
  }
}
