import { Shelf } from "./storage.js";

/**
 * Keeps each command, in the browser's storage too, until the server has stored it.
 * Commands go one at a time, so they arrive in order; their ids make a resend harmless.
 */

/** @typedef {{id: string, kind: string, dialogue: number, text?: string, session?: string}} Command */

export class Outbox {
  /** @type {Command[]} */
  pending = [];
  #flushing = Promise.resolve();
  #lastTime = 0;
  #shelf;
  #socket;
  #settled;
  #deliver;

  /**
   * @param {string} name
   * @param {import("./socket.js").Socket} socket
   * @param {(command: Command, error?: string) => void} settled
   * @param {(command: Command) => Promise<{error?: string} | null>} deliver null means try again
   */
  constructor(name, socket, settled, deliver = (command) => socket.ask("send", command)) {
    this.#deliver = deliver;
    this.#shelf = new Shelf(`outbox ${name}`);
    this.#socket = socket;
    this.#settled = settled;
    this.pending = this.#shelf.keys().flatMap((id) => this.#shelf.get(id) ?? []);
    this.#lastTime = Number.parseInt(this.pending.at(-1)?.id ?? "0", 10); // clocks get set back
  }

  /** @param {Omit<Command, "id"> & Record<string, unknown>} fields */
  send(fields) {
    // Ids sort by time. Each command has a key of its own, so that two tabs cannot lose one.
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    const random = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const command = { ...fields, id: `${this.#lastTime}-${random}` };
    this.pending.push(command);
    this.#shelf.set(command.id, command);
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
      const answer = await this.#deliver(command);
      if (answer) {
        this.pending.shift();
        this.#shelf.remove(command.id);
        this.#settled(command, answer.error);
      }
    }
  }
}
