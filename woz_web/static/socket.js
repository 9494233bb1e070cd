import { openPolling, openWebSocket } from "./wires.js";

/**
 * Socket.IO's text framing: one namespace, acks, reconnection. Each attempt tries a WebSocket, and
 * then long polling. It delivers at most once. The outbox makes that exactly once.
 */

const WEBSOCKET_WITHIN = 5000;
const ANSWER_WITHIN = 15000;
const RETRY_AFTER = 1000;
const PACKET = /^4(\d)(?:\/[^,]*,)?(\d*)(.*)$/s;
const [CONNECT, DISCONNECT, EVENT, ACK, REFUSED] = "01234";

/**
 * @typedef {object} Listener
 * @property {() => void} connected
 * @property {() => void} disconnected
 * @property {() => void} refused
 * @property {(name: string, data: any) => void} event
 */

/**
 * Style sheets go by this, so a page counts as cut off until a script says otherwise.
 * @param {boolean} reached
 */
function markReached(reached) {
  document.body.toggleAttribute("data-reached", reached);
}

export class Socket {
  connected = false;
  /** @type {import("./wires.js").Wire | undefined} */
  #wire;
  /** @type {Map<number, (answer: any) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #failures = 0;
  #patience = ANSWER_WITHIN;
  #pingInterval = 0;
  #heard = 0;
  #refused = false;
  #mayPoll = false;
  #timer = 0;
  #prefix;
  #auth;
  #listener;

  /**
   * @param {string} namespace
   * @param {object} auth
   * @param {Listener} listener
   */
  constructor(namespace, auth, listener) {
    this.#prefix = namespace === "/" ? "" : `${namespace},`;
    this.#auth = auth;
    this.#listener = listener;
    this.#open();
    for (const event of ["online", "visibilitychange", "resume"]) {
      addEventListener(event, () => this.#wake(), { capture: true });
    }
  }

  /**
   * Resolves to the server's answer, or to null if the connection is lost first.
   * @param {string} name
   * @param {unknown} data
   * @returns {Promise<any>}
   */
  async ask(name, data) {
    for (const wire = this.#wire; this.connected && this.#wire === wire;) {
      const id = ++this.#lastId;
      wire?.send(`4${EVENT}${this.#prefix}${id}${JSON.stringify([name, data])}`);
      setTimeout(() => this.#waiting.has(id) && this.#drop(), ANSWER_WITHIN);
      const answer = await new Promise((resolve) => this.#waiting.set(id, resolve));
      if (answer && !answer.retry) return answer;
      if (this.connected) await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
    }
    return null;
  }

  /**
   * For news that may be lost.
   * @param {string} name
   * @param {unknown} data
   */
  tell(name, data) {
    if (this.connected) this.#wire?.send(`4${EVENT}${this.#prefix}${JSON.stringify([name, data])}`);
  }

  /** After a sleep, timers are late and the connection may be dead without knowing it. */
  #wake() {
    if (this.#refused || document.hidden) return;
    const quiet = Date.now() - this.#heard > this.#pingInterval + RETRY_AFTER;
    if (this.connected ? !quiet : this.#wire) return;
    this.#drop();
    this.#open();
  }

  #open(opener = openWebSocket) {
    this.#mayPoll = opener === openWebSocket;
    this.#wire = opener(
      (packet) => this.#receive(packet),
      () => this.#fail(),
    );
    this.#after(this.#mayPoll ? WEBSOCKET_WITHIN : ANSWER_WITHIN, () => this.#fail());
  }

  /** A WebSocket that never carried the server's answer may be blocked on the way. */
  #fail() {
    if (!this.#mayPoll) return this.#drop();
    this.#close();
    this.#open(openPolling);
  }

  /** @param {string} frame */
  #receive(frame) {
    this.#heard = Date.now();
    if (frame[0] === "0") {
      const { pingInterval, pingTimeout } = JSON.parse(frame.slice(1));
      this.#pingInterval = pingInterval;
      this.#patience = pingInterval + pingTimeout;
      this.#wire?.send(`4${CONNECT}${this.#prefix}${JSON.stringify(this.#auth)}`);
    }
    if (frame === "2") this.#wire?.send("3");
    const [, type, id, body] = PACKET.exec(frame) ?? [];
    if (type) this.#mayPoll = false;
    // A dead connection can look open for minutes, but the server's pings stop at once.
    this.#after(this.#mayPoll ? WEBSOCKET_WITHIN : this.#patience, () => this.#fail());
    if (type === CONNECT) {
      this.connected = true;
      markReached(true);
      this.#failures = 0;
      this.#listener.connected();
    } else if (type === EVENT) {
      const [name, data] = JSON.parse(body);
      this.#listener.event(name, data);
    } else if (type === ACK) {
      this.#waiting.get(Number(id))?.(JSON.parse(body)[0] ?? null);
      this.#waiting.delete(Number(id));
    } else if (type === DISCONNECT || (type === REFUSED && JSON.parse(body).message === "retry")) {
      this.#drop();
    } else if (type === REFUSED) {
      this.#refused = true;
      markReached(true);
      this.#close();
      this.#listener.refused();
    }
  }

  #close() {
    this.#wire?.close();
    this.#wire = undefined;
    this.connected = false;
    clearTimeout(this.#timer);
    for (const resolve of this.#waiting.values()) resolve(null);
    this.#waiting.clear();
  }

  #drop() {
    this.#close();
    markReached(false);
    this.#listener.disconnected();
    const pause = Math.min(3000, 200 * 2 ** this.#failures++);
    this.#after(pause * (0.5 + Math.random() / 2), () => this.#open());
  }

  /**
   * @param {number} delay
   * @param {() => void} act
   */
  #after(delay, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, delay);
  }
}
