/**
 * Keeps each command, in the browser's storage too, until the server has stored it.
 * Commands go one at a time, so they arrive in order; their ids make a resend harmless.
 */

/** @typedef {{id: string, kind: string, dialogue: number, text?: string, session?: string}} Command */

const RETRY_AFTER = 1000;

export class Outbox {
  /** @type {Command[]} */
  pending = [];
  #flushing = Promise.resolve();
  #lastTime = 0;
  #prefix;
  #socket;
  #settled;

  /**
   * @param {string} name
   * @param {import("./socket.js").Socket} socket
   * @param {(command: Command, error?: string) => void} settled
   */
  constructor(name, socket, settled) {
    this.#prefix = `outbox ${name} `;
    this.#socket = socket;
    this.#settled = settled;
    stored((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      this.pending = keys.sort().map((key) => JSON.parse(storage[key]));
    });
  }

  /** @param {Omit<Command, "id"> & Record<string, unknown>} fields */
  send(fields) {
    // Ids sort by time. Each command has a key of its own, so that two tabs cannot lose one.
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    const random = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const command = { ...fields, id: `${this.#lastTime}-${random}` };
    this.pending.push(command);
    stored((storage) => storage.setItem(this.#prefix + command.id, JSON.stringify(command)));
    return this.flush();
  }

  /** Resolves once nothing is left to send, or the connection is lost. */
  flush() {
    this.#flushing = this.#flushing.then(() => this.#drain());
    return this.#flushing;
  }

  async #drain() {
    while (this.pending.length && this.#socket.connected) {
      const command = this.pending[0];
      const answer = await this.#socket.ask("send", command);
      if (answer?.error || answer?.stored) {
        this.pending.shift();
        stored((storage) => storage.removeItem(this.#prefix + command.id));
        this.#settled(command, answer.error);
      } else {
        await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
      }
    }
  }
}

/** @param {(storage: Storage) => void} use */
function stored(use) {
  try {
    use(localStorage);
  } catch {
    // The browser blocks storage. Commands still wait in memory for as long as the page is open.
  }
}
