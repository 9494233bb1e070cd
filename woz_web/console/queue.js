import { byId, make, typed } from "../static/dom.js";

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
  /** Whether the server has listed them all yet. */
  complete = false;
  #shown = "";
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
   * Whether the session is still under way.
   * @param {string} session
   */
  has(session) {
    return !["debrief", "done"].includes(this.get(session)?.stage ?? "done");
  }

  /** @param {string} session */
  name(session) {
    const entry = this.get(session);
    if (!entry) return "";
    const kind = { pilot: "Pilot", rehearsal: "Rehearsal" }[entry.source] ?? "Subject";
    return `${kind} ${entry.number}`;
  }

  /**
   * Chimes if a session has just begun to need a wizard.
   * @param {Entry[]} entries
   */
  update(entries) {
    let calling = false;
    for (const entry of entries) {
      const before = this.get(entry.session);
      const onclick = () => this.#open(entry.session);
      const button = before?.button ?? byId("queue").appendChild(make("button", { onclick }));
      const since = entry.waited === null ? null : performance.now() - entry.waited;
      this.#known.set(entry.session, { ...entry, since, button });
      if (this.#arrived(entry) && !(before && this.#arrived(before))) calling = true;
    }
    if (calling) chime();
  }

  /**
   * Those that the server no longer lists ended while this console was cut off.
   * @param {Entry[]} entries
   */
  keepOnly(entries) {
    const listed = new Set(entries.map((entry) => entry.session));
    for (const known of this.#known.values()) if (!listed.has(known.session)) known.stage = "done";
    this.complete = true;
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

  /**
   * The other session that has waited longest for this wizard, or else one of their own.
   * @param {string} current
   */
  next(current) {
    const others = this.#listed().filter((entry) => entry.session !== current);
    const waiting = others.filter((entry) => this.#waits(entry));
    // A lost policy waits only for seconds.
    waiting.sort((a, b) => Number(b.lost) - Number(a.lost) || (a.since ?? 0) - (b.since ?? 0));
    const own = others.find((entry) => entry.wizard === this.#me && !entry.unmanned);
    return (waiting[0] ?? own)?.session;
  }

  /**
   * @param {string} session
   * @param {number} step
   */
  beside(session, step) {
    const listed = new Set(this.#listed().map((entry) => entry.session));
    const sessions = [...this.#known.keys()].filter((one) => one === session || listed.has(one));
    return sessions.at((sessions.indexOf(session) + step) % sessions.length);
  }

  /** @param {string} current */
  render(current) {
    const listed = new Set(this.#listed());
    for (const entry of this.#known.values()) {
      const { button, session } = entry;
      button.hidden = session !== current && !listed.has(entry);
      if (button.hidden) continue;
      const [name, state] = [this.name(session), this.#state(entry, listed.has(entry))];
      if (button.ariaLabel !== `${name} · ${state}`)
        button.replaceChildren(name, " ", make("small", {}, state));
      button.ariaLabel = `${name} · ${state}`;
      button.ariaPressed = String(session === current);
      button.classList.toggle("calling", this.#waits(entry));
    }
    const waiting = [...listed].filter((entry) => this.#waits(entry)).length;
    byId("waiting").textContent = `${waiting} of ${listed.size} waiting`;
    byId("next").classList.toggle("calling", waiting > 0);
    typed("next", HTMLButtonElement).disabled = !this.next(current);
    const button = this.get(current)?.button;
    if (button && current !== this.#shown) {
      this.#shown = current;
      button.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  /**
   * @param {Entry} entry
   * @param {boolean} listed
   */
  #state(entry, listed) {
    if (!listed && entry.stage !== "waiting") return "ended";
    if (!entry.present) return "away";
    if (this.calls(entry)) return "policy lost";
    if (entry.unmanned) return "autopilot";
    if (this.isFree(entry)) return "free";
    return entry.wizard === this.#me ? "yours" : (entry.wizard ?? entry.stage);
  }

  /**
   * Whether the subject waits for this wizard, to be taken or to be answered.
   * @param {Known} entry
   */
  #waits(entry) {
    return this.#arrived(entry) || (entry.wizard === this.#me && entry.since !== null);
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
