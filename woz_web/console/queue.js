import { byId, make } from "../static/dom.js";

/**
 * @typedef {object} Entry
 * @property {string} session
 * @property {number} number
 * @property {string} source
 * @property {string} stage
 * @property {string | null} wizard
 * @property {boolean} present
 * @property {boolean} typing
 * @property {number} seen
 * @property {boolean} unmanned whether a policy runs all that is left
 * @property {boolean} lost whether that policy calls for a wizard
 * @property {number | null} waited
 * @typedef {Entry & {since: number | null, button: HTMLButtonElement}} Known
 */

/** The subjects who need, or have, a wizard. */
export class Queue {
  /** @type {string[]} */
  online = [];
  /** @type {Map<string, Known>} */
  #known = new Map();
  #me;
  #open;

  /**
   * @param {string} me
   * @param {(session: string) => void} open
   */
  constructor(me, open) {
    this.#me = me;
    this.#open = open;
  }

  /** @param {string} session */
  get(session) {
    return this.#known.get(session);
  }

  /**
   * Returns a session that has just begun to need a wizard, if any has.
   * @param {Entry[]} entries
   */
  update(entries) {
    let calling;
    for (const entry of entries) {
      const before = this.get(entry.session);
      const onclick = () => this.#open(entry.session);
      const button = before?.button ?? byId("queue").appendChild(make("button", { onclick }));
      const since = entry.waited === null ? null : Date.now() - entry.waited;
      this.#known.set(entry.session, { ...entry, since, button });
      if (this.#arrived(entry) && !(before && this.#arrived(before))) calling ??= entry.session;
    }
    if (calling) chime();
    return calling;
  }

  /**
   * Those that the server no longer lists ended while this console was cut off.
   * @param {Entry[]} entries
   */
  keepOnly(entries) {
    const listed = new Set(entries.map((entry) => entry.session));
    for (const known of this.#known.values()) if (!listed.has(known.session)) known.stage = "done";
  }

  /**
   * Whether this wizard could take the session.
   * @param {Entry} entry
   */
  isFree({ stage, wizard, unmanned }) {
    if (unmanned) return false;
    return ["waiting", "talking", "rating"].includes(stage) && !this.online.includes(wizard ?? "");
  }

  /**
   * Whether a lost policy calls for this wizard. One with tasks to come calls only its keeper.
   * @param {Entry} entry
   */
  calls(entry) {
    return entry.lost && (entry.unmanned || entry.wizard === this.#me || this.isFree(entry));
  }

  /** The session that most needs this wizard: one of their own, or else a free one. */
  next() {
    const listed = this.#listed();
    const own = listed.find((entry) => entry.wizard === this.#me && !entry.unmanned);
    const open = listed.find((entry) => entry.present && (this.calls(entry) || this.isFree(entry)));
    return (own ?? open)?.session;
  }

  /**
   * @param {string} session
   * @param {number} step
   */
  beside(session, step) {
    const sessions = this.#listed().map((entry) => entry.session);
    return sessions.at((sessions.indexOf(session) + step) % sessions.length);
  }

  /** @param {string} current */
  render(current) {
    const listed = this.#listed();
    for (const entry of this.#known.values()) {
      const { button, wizard } = entry;
      const mine = wizard === this.#me;
      const kind = { pilot: "Pilot", rehearsal: "Rehearsal" }[entry.source] ?? "Subject";
      const keeper = this.isFree(entry) ? "free" : mine ? "yours" : (wizard ?? entry.stage);
      const state = this.calls(entry) ? "policy lost" : entry.unmanned ? "autopilot" : keeper;
      button.textContent = `${kind} ${entry.number} · ${entry.present ? state : "away"}`;
      button.hidden = entry.session !== current && !listed.includes(entry);
      button.ariaPressed = String(entry.session === current);
      button.classList.toggle("calling", this.#arrived(entry) || (mine && entry.since !== null));
    }
  }

  /** @param {Entry} entry */
  #arrived(entry) {
    return (
      entry.present && entry.source !== "rehearsal" && (this.calls(entry) || this.isFree(entry))
    );
  }

  #listed() {
    return [...this.#known.values()].filter(({ stage, present, source, wizard }) => {
      if (source === "rehearsal" && wizard !== this.#me) return false;
      return stage === "talking" || stage === "rating" || (stage === "waiting" && present);
    });
  }
}

/** @type {AudioContext | undefined} */
let audio;

/** Browsers play it once the wizard has pressed any key on the page. */
function chime() {
  if (navigator.userActivation && !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  const [tone, volume] = [new OscillatorNode(audio, { frequency: 660 }), new GainNode(audio)];
  volume.gain.setValueAtTime(0.2, audio.currentTime);
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 0.6);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.6);
}
