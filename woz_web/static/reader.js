import { byId } from "./dom.js";
import { hush, localVoice, speak } from "./speaker.js";
import { Shelf } from "./storage.js";

/**
 * @typedef {import("./transcript.js").Line} Line
 * @typedef {{line: number, at: number, milliseconds: number, outcome: string}} Report
 */

/** Reads out each reply once, in order, and reports how that went. What it cannot read is shown. */
export class Reader {
  /** @type {Line[]} */
  #lines = [];
  /** @type {{line: Line, began: number} | undefined} */
  #reading;
  #label = "";
  #shelf;
  #report;
  /** @type {{last: number, shown: number[]}} the last line dealt with, and those that failed */
  #done;

  /**
   * @param {string} session
   * @param {(report: Report) => void} report with `at` by `performance.now`
   */
  constructor(session, report) {
    this.#shelf = new Shelf(`reader ${session}`);
    this.#done = this.#shelf.get("done") ?? { last: 0, shown: [] };
    this.#report = report;
    byId("play").onclick = () => this.#next();
  }

  /**
   * @param {Line[]} lines of the dialogue, or none if they are not to be read out
   * @param {string} label what stands in a reply's place, or "" to leave its text
   */
  follow(lines, label) {
    if (this.#reading && !lines.includes(this.#reading.line)) this.interrupt();
    [this.#lines, this.#label] = [lines, label];
    if (!lines.length) this.#shelf.remove("done");
    this.#mark();
    this.#next();
  }

  /** Also ends the replies that were still to come. */
  interrupt() {
    const owed = this.#owed();
    for (const line of owed) this.#finish(line, "interrupted");
    this.#reading = undefined;
    byId("play").hidden = true;
    hush();
  }

  #owed() {
    const answered = this.#lines.filter((line) => line.speaker === "user").at(-1)?.seq ?? 0;
    return this.#lines.filter((line) => line.seq > Math.max(answered, this.#done.last));
  }

  async #next() {
    const [line] = this.#owed();
    byId("play").hidden = true;
    if (this.#reading || !line) return;
    const reading = { line, began: 0 };
    this.#reading = reading;
    const voice = await localVoice();
    if (this.#reading !== reading) return;
    const started = () => {
      reading.began ||= performance.now();
    };
    const outcome = voice ? await speak(line.text, voice, started) : "failed";
    if (this.#reading !== reading) return;
    if (outcome !== "blocked") this.#finish(line, outcome);
    this.#reading = undefined;
    if (outcome === "blocked") byId("play").hidden = false;
    else this.#next();
  }

  /**
   * @param {Line} line
   * @param {string} outcome
   */
  #finish(line, outcome) {
    const now = performance.now();
    const at = (this.#reading?.line === line && this.#reading.began) || now;
    this.#done.last = line.seq;
    if (outcome === "failed") this.#done.shown.push(line.seq);
    this.#shelf.set("done", this.#done);
    this.#mark();
    this.#report({ line: line.seq, at, milliseconds: Math.round(now - at), outcome });
  }

  #mark() {
    for (const item of byId("lines").querySelectorAll("li")) {
      const shown = !item.matches(".system") || this.#done.shown.includes(Number(item.dataset.seq));
      if (shown || !this.#label) delete item.dataset.instead;
      else item.dataset.instead = this.#label;
    }
  }
}
