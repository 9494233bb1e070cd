import { byId, notify, typed } from "../static/dom.js";
import { Outbox } from "../static/outbox.js";
import { Socket } from "../static/socket.js";
import { scrollToEnd, Transcript } from "../static/transcript.js";
import { Desk } from "./desk.js";
import { Labeller } from "./labeller.js";
import { Queue } from "./queue.js";

/**
 * @typedef {import("../static/transcript.js").Update &
 *   {session: string, label: import("./labeller.js").Label | null}} View
 */

/** The session on the desk. It is kept in the address, so that a reload returns to it. */
let session = location.hash.slice(1);
/** @type {View | undefined} */
let view;
let transcript = new Transcript();

const socket = new Socket(
  "/console",
  {},
  {
    async connected() {
      notify("");
      outbox.flush();
      if (session) sync();
      queue.update((await socket.ask("queue", null)) ?? []);
    },
    disconnected: () => notify("Connection lost. Reconnecting…"),
    refused: () => notify("You are signed out. Reload the page to sign in."),
    event(name, data) {
      if (name === "queue") queue.update(data);
      if (name === "update") receive(data);
      if (name === "trouble") notify(data);
    },
  },
);

const outbox = new Outbox("console", socket, (command, error) => {
  notify(error ? `Not ${command.kind === "label" ? "saved" : "sent"}: ${error}` : "");
  render();
});
const queue = new Queue(() => session, open);
const desk = new Desk(ask, (reply) => send({ kind: "reply", ...reply }));
const labeller = new Labeller(ask, render, (target, acts) => send({ kind: "label", target, acts }));

/**
 * Ask about the session on the desk. Resolves to null if there is no answer worth showing.
 * @param {string} name
 * @param {object} fields
 */
async function ask(name, fields) {
  const about = session;
  const answer = await socket.ask(name, { ...fields, session });
  if (answer?.error) notify(answer.error);
  return about === session && !answer?.error ? answer : null;
}

/** @param {{kind: string} & Record<string, unknown>} fields */
function send(fields) {
  outbox.send({ ...fields, session, dialogue: view?.dialogue ?? 0 });
  render();
  scrollToEnd();
}

/** @param {string} chosen */
function open(chosen) {
  session = chosen;
  history.replaceState(null, "", `#${session}`);
  view = undefined;
  transcript = new Transcript();
  render();
  sync();
}

async function sync() {
  const update = await ask("sync", { after: transcript.seq });
  if (update) receive(update);
}

/** @param {View} update */
function receive(update) {
  const outcome = update.session === session ? transcript.apply(update) : "stale";
  if (outcome === "gap") sync();
  if (outcome !== "applied") return;
  const [before, label] = [view, update.label];
  view = update;
  if (before?.dialogue !== view.dialogue) desk.clear();
  labeller.show(view.stage === "finished" ? null : label, session);
  render();
  desk.refresh();
  scrollToEnd();
  if (view.stage === "waiting") byId("greet").focus();
  else if (label && !label.confirmed && before?.seq !== view.seq) labeller.focus();
}

function render() {
  byId("idle").hidden = Boolean(view);
  byId("desk").hidden = !view;
  if (!view) return;
  const pending = outbox.pending.filter((command) => command.session === session);
  transcript.showUnsent(pending, "system");
  const task = `Task ${view.dialogue} of ${view.dialogues}`;
  byId("stage").textContent = {
    waiting: "Waiting for you",
    talking: task,
    rating: `${task}: the subject is rating it`,
    finished: "Finished",
  }[view.stage];
  byId("greeting").hidden = view.stage !== "waiting";
  typed("greet", HTMLButtonElement).disabled = pending.length > 0;
  desk.allow(view.stage === "talking", labeller.settled && pending.length === 0);
}

byId("greet").addEventListener("click", () => send({ kind: "greet" }));
