import { byId, make, setText } from "./dom.js";

/**
 * @typedef {{seq: number, speaker: "system" | "user", text: string, message: string | null}} Line
 * @typedef {object} Update
 * @property {number} after
 * @property {number} seq
 * @property {string} stage
 * @property {number} dialogue
 * @property {number} dialogues
 * @property {Line[]} lines
 */

/** The current dialogue's lines, in the server's order, followed by those not yet stored. */
export class Transcript {
  seq = 0;
  /** @type {Line[]} */
  lines = [];
  #dialogue = 0;
  #list = byId("lines");

  #words;

  /** @param {(line: Line) => (Node | string)[]} words */
  constructor(words = (line) => [line.text]) {
    this.#words = words;
    this.#list.replaceChildren();
  }

  /**
   * After a gap, ask the server for everything after `seq`.
   * @param {Update} update
   * @returns {"applied" | "stale" | "gap"}
   */
  apply(update) {
    if (update.after > this.seq) return "gap";
    if (update.seq < this.seq) return "stale";
    if (update.dialogue !== this.#dialogue) {
      this.#dialogue = update.dialogue;
      this.lines = [];
      this.#list.replaceChildren();
    }
    this.showUnsent([]);
    for (const line of update.lines.filter((line) => line.seq <= this.seq)) this.#revise(line);
    for (const line of update.lines.filter((line) => line.seq > this.seq)) {
      this.lines.push(line);
      this.#add(line.speaker, ...this.#words(line)).dataset.seq = `${line.seq}`;
    }
    this.seq = update.seq;
    return "applied";
  }

  /**
   * @param {import("./outbox.js").Command[]} pending
   * @param {string} speaker
   */
  showUnsent(pending, speaker = "user") {
    for (const item of this.#list.querySelectorAll(".unsent")) item.remove();
    for (const { id, text, dialogue } of pending) {
      const arrived = this.lines.some((line) => line.message === id);
      if (text && dialogue === this.#dialogue && !arrived) this.#add(`${speaker} unsent`, text);
    }
  }

  /** Put the last line at the top, with whatever follows the conversation in view below it. */
  revealLast() {
    this.#list.lastElementChild?.scrollIntoView({ block: "start" });
  }

  /**
   * A recording's words come after its line.
   * @param {Line} line
   */
  #revise(line) {
    const known = this.lines.find(({ seq }) => seq === line.seq);
    if (!known || JSON.stringify(known) === JSON.stringify(line)) return;
    const words = this.#words(Object.assign(known, line));
    const shown = this.#list.querySelector(`[data-seq="${line.seq}"] > bdi`);
    if (shown) setText(shown, ...words);
  }

  /**
   * @param {string} className
   * @param {...(Node | string)} words
   */
  #add(className, ...words) {
    return this.#list.appendChild(make("li", { className }, make("bdi", {}, ...words)));
  }
}

/** But not past the start of the last line, which on a short screen may not fit with the rest. */
export function scrollToEnd() {
  byId("scroller").scrollTop += lastLineAt() ?? byId("scroller").scrollHeight;
}

/** How far below the top of the view the last line begins, if there is one. */
function lastLineAt() {
  const last = byId("lines").lastElementChild;
  return last && last.getBoundingClientRect().top - byId("scroller").getBoundingClientRect().top;
}

/** A phone's keyboard takes height from below, which would leave only the oldest lines in view. */
export function keepEndInView() {
  const scroller = byId("scroller");
  let height = scroller.clientHeight;
  new ResizeObserver(() => {
    const wasInView = (lastLineAt() ?? height) < height;
    const shrank = scroller.clientHeight < height;
    height = scroller.clientHeight;
    // On a page of questions, the browser keeps the one that is being answered in view.
    if (shrank && wasInView && byId("page").hidden) scrollToEnd();
  }).observe(scroller);
}
