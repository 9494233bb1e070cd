import { byId, typed } from "./dom.js";
import { Reader } from "./reader.js";
import { localVoice, speak } from "./speaker.js";
import { Talk } from "./talk.js";
import { scrollToEnd } from "./transcript.js";

/**
 * @typedef {{microphone: boolean, output: "text" | "speech" | "both", now: number}} Sound
 * @typedef {{stage: string, sound: Sound | null}} View
 * @typedef {import("./outbox.js").Command} Command
 */

const UPLOAD_WITHIN = 120000;
const RETRY_AFTER = 1000;

/** The spoken side of the page: the check before the tasks, push-to-talk, and replies read out. */
export class Voice {
  /** @type {Record<string, string>} */
  #words = JSON.parse(byId("voice").dataset.words ?? "{}");
  #check = byId("check");
  #noSound = byId("no-sound");
  /** @type {View | undefined} */
  #view;
  #ahead = 0; // of the server's clock, against the page's steady one
  #passed = { microphone: false, voice: false };
  #address;
  #page;
  #reader;
  #talk;

  /**
   * @param {string} token
   * @param {object} page
   * @param {(fields: {kind: string} & Record<string, unknown>) => void} page.send
   * @param {() => boolean} page.mayAnswer
   * @param {() => void} page.render
   */
  constructor(token, page) {
    this.#address = `/chat/${token}/speech`;
    this.#page = page;
    this.#reader = new Reader(token.split("-")[0], (report) =>
      page.send({ kind: "played", ...report, at: this.#onServer(report.at) }),
    );
    this.#talk = new Talk({
      pressed: () => {
        if (!page.mayAnswer()) return false;
        this.interrupt();
        return true;
      },
      spoke: (wav, began) => (this.#checking ? this.#try(wav) : this.#say(wav, began)),
      tell: (key) => this.#show(this.#words[key]),
    });
    this.#noSound.onclick = () => {
      if (confirm(this.#words.check_failed_confirm)) {
        page.send({ kind: "submit", stage: "instructions", choice: "small" });
      }
    };
  }

  /** @param {number} moment */
  #onServer(moment) {
    return Math.round(moment + this.#ahead);
  }

  get #checking() {
    return this.#view?.stage === "instructions" && Boolean(this.#view.sound);
  }

  /**
   * Call it once the page and its lines are drawn.
   * @param {View} view
   * @param {import("./transcript.js").Line[]} lines
   */
  follow(view, lines) {
    const { sound, stage } = view;
    if (stage !== this.#view?.stage && stage !== "rating") this.#show("");
    this.#view = view;
    if (sound) this.#ahead = sound.now - performance.now();
    const aloud = sound && sound.output !== "text";
    this.#reader.follow(aloud ? lines : [], sound?.output === "speech" ? this.#words.spoken : "");
    if (sound && this.#checking && !byId("page").contains(this.#check)) this.#beginCheck(sound);
  }

  /** @param {boolean} unanswered */
  render(unanswered) {
    const { sound, stage } = this.#view ?? {};
    const wanted = Boolean(sound?.microphone) && stage !== "rating";
    this.#talk.render(wanted, !unanswered);
    if (wanted) byId("composer").hidden = true;
    const { microphone, voice } = this.#passed;
    const ready = (microphone || !sound?.microphone) && (voice || sound?.output !== "speech");
    const onward = byId("page").querySelector("form button");
    if (this.#checking && !ready && onward instanceof HTMLButtonElement) onward.disabled = true;
  }

  interrupt() {
    this.#reader.interrupt();
  }

  /**
   * Sends a recording from the outbox. Resolves to null if it has to be sent again.
   * @param {Command & {audio?: string, at?: number}} command
   */
  async deliver({ id, dialogue, at, audio = "" }) {
    const wav = Uint8Array.from(atob(audio), (byte) => byte.charCodeAt(0));
    const answer = await this.#upload(wav, `?id=${id}&dialogue=${dialogue}&at=${at}`);
    if (!answer) await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
    if (answer?.error) this.#show(answer.error);
    return answer && {};
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} body
   * @returns {Promise<{error?: string} | null>}
   */
  async #upload(body, query = "") {
    try {
      const signal = AbortSignal.timeout(UPLOAD_WITHIN);
      const response = await fetch(this.#address + query, { method: "POST", body, signal });
      if (response.status === 413) return { error: this.#words.too_long }; // a proxy's too
      const answer = await response.json();
      return response.ok || (response.status === 400 && answer.error) ? answer : null;
    } catch {
      return null;
    }
  }

  /**
   * It goes into the outbox as text, which is all that the browser's storage takes.
   * @param {Uint8Array} wav
   * @param {number} began
   */
  #say(wav, began) {
    const audio = btoa(Array.from(wav, (byte) => String.fromCharCode(byte)).join(""));
    const at = this.#onServer(began);
    this.#page.send({ kind: "speak", text: this.#words.recorded, at, audio });
  }

  /** @param {Uint8Array<ArrayBuffer>} wav */
  async #try(wav) {
    const answer = await this.#upload(wav);
    this.#show(answer ? (answer.error ?? this.#words.check_passed) : byId("chat").dataset.offline);
    if (!answer || answer.error || !this.#checking) return;
    const echo = typed("echo", HTMLAudioElement);
    URL.revokeObjectURL(echo.src);
    echo.src = URL.createObjectURL(new Blob([wav], { type: "audio/wav" }));
    echo.hidden = false;
    this.#pass("microphone");
  }

  /** @param {"microphone" | "voice"} part */
  #pass(part) {
    this.#passed[part] = true;
    this.#page.render();
    scrollToEnd();
  }

  /** @param {Sound} sound */
  #beginCheck({ microphone, output }) {
    byId("page").querySelector("form")?.before(this.#check);
    byId("page").querySelector("form .buttons")?.append(this.#noSound);
    this.#check.hidden = this.#noSound.hidden = false;
    byId("check-microphone").hidden = !microphone;
    byId("check-sound").hidden = output === "text";
    byId("check-sound").onclick = async () => {
      byId("check-sound").blur(); // which frees the space bar
      const voice = await localVoice();
      const heard = () => this.#pass("voice");
      const outcome = voice ? await speak(this.#words.check_sentence, voice, heard) : "failed";
      if (outcome === "failed") this.#show(this.#words.no_voice);
    };
  }

  #show(text = "") {
    byId("voice-status").textContent = text.replace(
      "{seconds}",
      `${byId("voice").dataset.seconds}`,
    );
  }
}
