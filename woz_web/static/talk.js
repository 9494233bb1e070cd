import { byId, typed } from "./dom.js";
import { Microphone } from "./microphone.js";

const TAIL = 150; // milliseconds; sound reaches the page later than the button's release does

/**
 * @typedef {object} Listener
 * @property {() => boolean} pressed whether the subject may speak now
 * @property {(wav: Uint8Array<ArrayBuffer>, began: number) => void} spoke
 * @property {(key: string) => void} tell shows one of the page's texts, or none
 */

/** Push-to-talk, by a pointer on the button, or by the space bar anywhere that it has no use. */
export class Talk {
  #button = typed("talk", HTMLButtonElement);
  #microphone = new Microphone((level) => {
    typed("level", HTMLMeterElement).value = Math.sqrt(Math.max(0, level));
  });
  #seconds = Number(byId("voice").dataset.seconds);
  /** @type {"idle" | "opening" | "recording" | "ending"} */
  #state = "idle";
  #wanted = false;
  #began = 0;
  #timer = 0;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const button = this.#button;
    button.onpointerdown = (event) => {
      if (event.button) return;
      button.setPointerCapture(event.pointerId);
      this.#press();
    };
    for (const end of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(end, () => this.#release());
    }
    button.oncontextmenu = (event) => event.preventDefault();
    // A screen reader or a switch can only click, so there one click starts and the next ends.
    button.onclick = ({ detail }) =>
      detail ? undefined : this.#state === "idle" ? this.#press() : this.#release();
    for (const kind of /** @type {const} */ (["keydown", "keyup"])) {
      addEventListener(kind, (event) => {
        if (!this.#isOurs(event)) return;
        event.preventDefault();
        if (kind === "keyup") this.#release();
        else if (!event.repeat) this.#press();
      });
    }
  }

  /**
   * @param {boolean} wanted whether the microphone is in use on this page
   * @param {boolean} enabled
   */
  render(wanted, enabled) {
    byId("talking").hidden = !wanted;
    this.#button.disabled = !enabled;
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    if (wanted) this.#microphone.open().then(this.#listener.tell);
    else this.#release().then(() => (this.#wanted ? undefined : this.#microphone.close()));
  }

  /** @param {KeyboardEvent} event */
  #isOurs({ key, target }) {
    if (!this.#wanted) return false;
    if (target === this.#button) return key === " " || key === "Enter";
    const busy = "button, audio, textarea, input:not(:checked)";
    const elsewhere = target instanceof HTMLElement && target.matches(busy);
    return key === " " && (this.#state === "recording" || !elsewhere);
  }

  async #press() {
    if (this.#state !== "idle" || this.#button.disabled || !this.#listener.pressed()) return;
    this.#state = "opening";
    const problem = await this.#microphone.open();
    this.#listener.tell(problem);
    if (this.#state !== "opening") return;
    this.#state = problem ? "idle" : "recording";
    if (problem) return;
    this.#began = performance.now();
    this.#microphone.start();
    this.#button.ariaPressed = "true";
    this.#listener.tell("listening");
    this.#timer = setTimeout(() => this.#release("cut_off"), 1000 * this.#seconds);
  }

  async #release(why = "") {
    if (this.#state === "opening") this.#state = "idle";
    if (this.#state !== "recording") return;
    this.#state = "ending";
    clearTimeout(this.#timer);
    this.#button.ariaPressed = "false";
    this.#listener.tell(why);
    await new Promise((resolve) => setTimeout(resolve, TAIL));
    try {
      this.#listener.spoke(await this.#microphone.stop(this.#seconds), this.#began);
    } finally {
      this.#state = "idle";
    }
  }
}
