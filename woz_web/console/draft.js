import { Shelf } from "../static/storage.js";

/**
 * All that the wizard has begun for one subject is one record, kept under that subject's session.
 * The page only shows it. So nothing crosses to another subject, and a reload loses nothing.
 */

/**
 * @typedef {object} Draft
 * @property {string} search
 * @property {number | null} entity the row that the wizard has chosen
 * @property {object | null} wishes the subject's, when those two were last found to stand
 * @property {string[]} picked the buttons
 * @property {import("./wording.js").Sentence[]} sentences what `text` was made from
 * @property {string} text
 * @property {Record<string, boolean>} overruled acts kept or struck, whatever the words say
 * @property {string[]} added acts of the wizard's own
 * @property {string} adding one that is being typed
 */

const UNDOABLE = 10; // replies, which is more than are ever held at once
const shelf = new Shelf("work", "sessionStorage");
/** @type {Map<string, Work>} */
const loaded = new Map();

/** @returns {Draft} */
function blank() {
  const choice = { search: "", entity: null, wishes: null };
  return { ...choice, picked: [], sentences: [], text: "", overruled: {}, added: [], adding: "" };
}

export class Work {
  dialogue = 0;
  draft = blank();
  /** @type {import("./labeller.js").Corrections | null} */
  label = null;
  /** A note is about the dialogue in which it was begun. */
  note = { text: "", dialogue: 0 };
  /** @type {{text: string, draft: Draft}[]} */
  sent = [];

  /** @param {string} session */
  constructor(session) {
    this.session = session;
    Object.assign(this, shelf.get(session));
  }

  /** @param {string} session */
  static of(session) {
    const work = loaded.get(session) ?? new Work(session);
    loaded.set(session, work);
    return work;
  }

  /**
   * Forget the work for every session but those that `matters` holds for.
   * @param {(session: string) => boolean} matters
   */
  static keepOnly(matters) {
    for (const session of [...shelf.keys(), ...loaded.keys()].filter((one) => !matters(one))) {
      shelf.remove(session);
      loaded.delete(session);
    }
  }

  save() {
    shelf.set(this.session, this);
  }

  /**
   * A reply is never carried into another dialogue.
   * @param {number} dialogue
   */
  turnTo(dialogue) {
    if (dialogue !== this.dialogue) Object.assign(this, { dialogue, draft: blank(), sent: [] });
  }

  /**
   * Begin a new draft, and return the one that has gone off with these words.
   * @param {string} text
   */
  sendOff(text) {
    const { draft } = this;
    this.sent = [...this.sent, { text, draft }].slice(-UNDOABLE);
    this.draft = blank();
    return draft;
  }

  /**
   * The draft behind the latest reply with these words, if it was made on this page.
   * @param {string | undefined} text
   */
  draftOf(text) {
    return this.sent.filter((reply) => reply.text === text).at(-1)?.draft;
  }

  /**
   * After an undo or a refusal. Whatever has been begun since is kept, behind it.
   * @param {Draft} draft
   */
  takeBack(draft) {
    const since = this.draft;
    this.draft = {
      ...(since.search || since.entity !== null ? since : draft),
      picked: [...new Set([...draft.picked, ...since.picked])],
      sentences: [...draft.sentences, ...since.sentences],
      text: [draft.text, since.text].filter(Boolean).join(" "),
      overruled: { ...draft.overruled, ...since.overruled },
      added: [...draft.added, ...since.added],
      adding: since.adding,
    };
  }
}
