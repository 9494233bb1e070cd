/** Two ways to carry Engine.IO's packets. Each keeps them in order, and ends at its first fault. */

const ADDRESS = "/socket.io/?EIO=4";
const SEPARATOR = "\x1e";
const MOST_PACKETS = 16; // that the server takes in one request
const ELSEWHERE = 409;
const MOST_TRIES = 30;

/**
 * @typedef {{send: (packet: string) => void, close: () => void}} Wire
 * @typedef {(receive: (packet: string) => void, ended: () => void) => Wire} Opener
 */

/** @type {Opener} */
export function openWebSocket(receive, ended) {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  /** @type {WebSocket} */
  let socket;
  try {
    socket = new WebSocket(`${scheme}://${location.host}${ADDRESS}&transport=websocket`);
  } catch {
    const timer = setTimeout(ended); // a browser's policy can forbid them outright
    return { send() {}, close: () => clearTimeout(timer) };
  }
  socket.onmessage = (message) => receive(message.data);
  socket.onclose = ended;
  return {
    send: (packet) => socket.send(packet),
    close() {
      socket.onclose = socket.onmessage = null;
      socket.close();
    },
  };
}

/**
 * Long polling: one request waits for the server's packets, and another at a time takes ours.
 * @type {Opener}
 */
export function openPolling(receive, ended) {
  const stop = new AbortController();
  /** @type {string[]} */
  const unsent = [];
  let address = `${ADDRESS}&transport=polling`;
  let isOpen = false;
  let posting = false;
  const fail = () => stop.signal.aborted || ended();

  async function listen() {
    while (!stop.signal.aborted) {
      const text = await request(address, { signal: stop.signal });
      for (const packet of text.split(SEPARATOR)) {
        if (stop.signal.aborted) return;
        if (packet === "1") return;
        if (!isOpen) address += `&sid=${JSON.parse(packet.slice(1)).sid}`;
        isOpen = true;
        receive(packet);
      }
    }
  }

  async function post() {
    posting = true;
    while (unsent.length) {
      const body = unsent.splice(0, MOST_PACKETS).join(SEPARATOR);
      await request(address, { method: "POST", body, signal: stop.signal });
    }
    posting = false;
  }

  listen().then(fail, fail);
  addEventListener("pagehide", fail, { signal: stop.signal });
  return {
    send(packet) {
      unsent.push(packet);
      if (!posting) post().catch(fail);
    },
    close() {
      if (stop.signal.aborted) return;
      stop.abort();
      // Or the server would count the page as open until a ping goes unanswered.
      if (isOpen) request(address, { method: "POST", body: "1", keepalive: true }).catch(() => {});
    },
  };
}

/**
 * A proxy may pass each request to any of several servers, so it is repeated until it reaches ours.
 * @param {string} address
 * @param {RequestInit} options
 */
async function request(address, options) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(address, { ...options, cache: "no-store" });
    const text = await response.text();
    if (response.ok) return text;
    if (response.status !== ELSEWHERE || tries === MOST_TRIES) throw new Error(response.statusText);
  }
}
