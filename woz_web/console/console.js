import { byId, notify, typed } from "../static/dom.js";
import { Outbox } from "../static/outbox.js";
import { Socket } from "../static/socket.js";
import { Shelf } from "../static/storage.js";
import { scrollToEnd, Transcript } from "../static/transcript.js";
import { Desk } from "./desk.js";
import { inTurn, listen, textBox } from "./keyboard.js";
import { Labeller } from "./labeller.js";
import { Queue } from "./queue.js";
import { heard, latestRecording, play, playNew } from "./sound.js";
import { showStatus, showTrouble } from "./status.js";
import { showSuggestions } from "./suggestions.js";

/**
 * @typedef {object} Own
 * @property {string} session
 * @property {import("./queue.js").Entry} entry
 * @property {string | null} wizard
 * @property {string | null} condition
 * @property {boolean} freeText
 * @property {string | null} policy
 * @property {boolean} autopilot
 * @property {boolean} takeover
 * @property {import("./labeller.js").Label | null} label
 * @property {string[]} held
 * @property {string} delivery
 * @property {string[]} notes
 * @typedef {import("../static/transcript.js").Update & Own} View
 */

const me = byId("me").textContent ?? "";
/** The session on the desk. It is kept in the address, so that a reload returns to it. */
let session = location.hash.slice(1);
/** @type {View | undefined} */
let view;
/** For each session: the reply and the note being written, and the dialogue that they are for. */
const drafts = new Shelf("desk", "sessionStorage");
/** @type {Record<string, import("./desk.js").Reply[]>} */
const sent = {};
const note = typed("note", HTMLInputElement);
let transcript = new Transcript(heard);

const socket = new Socket(
  "/console",
  {},
  {
    async connected() {
      notify("");
      outbox.flush();
      if (session) sync();
      const now = await socket.ask("queue", null);
      if (!now?.entries) return;
      queue.online = now.wizards;
      queue.keepOnly(now.entries);
      showTrouble(now.trouble);
      arrivals(now.entries);
    },
    disconnected: () => notify("Connection lost. Reconnecting…"),
    refused: () => notify("You are signed out. Reload the page to sign in."),
    event(name, data) {
      if (name === "wizards") queue.online = data;
      if (name === "queue" || name === "wizards") arrivals(name === "queue" ? data : []);
      if (name === "update") receive(data);
      if (name === "trouble") showTrouble(data);
    },
  },
);

const outbox = new Outbox(`console ${me}`, socket, (command, error) => {
  notify(error ?? "");
  if (command.session === session && command.dialogue === view?.dialogue) {
    const what = "what" in command ? command.what : command.kind;
    if ((error ? ["reply", "accept"] : ["undo"]).includes(`${what}`))
      desk.reset(sent[session]?.pop());
    if (what === "note" && error) note.value ||= command.text ?? "";
  }
  render();
});
const queue = new Queue(me, (chosen) => inTurn(() => open(chosen)));
const desk = new Desk(ask, render);
const labeller = new Labeller(render);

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
async function send(fields) {
  const stored = outbox.send({ ...fields, session, dialogue: view?.dialogue ?? 0 });
  render();
  scrollToEnd();
  await stored;
  await desk.settled();
}

/** @param {import("./queue.js").Entry[]} entries */
function arrivals(entries) {
  const before = queue.get(session);
  const calling = queue.update(entries);
  const current = queue.get(session);
  const ended = !current || ["closing", "debrief", "done"].includes(current.stage);
  // A wizard who only looks on goes where they are needed.
  const relieved = current?.unmanned && !current.lost && (calling || before?.unmanned === false);
  const next = ended || relieved ? queue.next() : null;
  if (next) open(next);
  render();
}

/** @param {string | undefined} chosen */
async function open(chosen) {
  if (!chosen || (chosen === session && view)) return;
  session = chosen;
  history.replaceState(null, "", `#${session}`);
  view = undefined;
  transcript = new Transcript(heard);
  await sync();
  await desk.settled();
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
  const before = view;
  view = update;
  labeller.show(["talking", "rating"].includes(view.stage) ? view.label : null, session);
  const kept = drafts.get(session);
  if (!before) note.value = kept?.note ?? "";
  if (before?.dialogue === view.dialogue) desk.refresh();
  else desk.reset(kept?.dialogue === view.dialogue ? kept.reply : undefined);
  arrivals([update.entry]);
  if (steering()) playNew();
  scrollToEnd();
}

/**
 * What Enter does now, and its name.
 * @returns {[string, (() => unknown) | null]}
 */
function primary() {
  if (view && queue.calls(view.entry)) return ["Take over", () => send({ kind: "take-over" })];
  if (view?.wizard !== me)
    return ["Take", view && queue.isFree(view.entry) ? () => send({ kind: "take" }) : null];
  if (view.autopilot) return ["Send", null];
  const { label, acts, input } = labeller;
  if (label && !labeller.settled) {
    if (input.value) return ["Add the act", () => addAct(input.value)];
    return ["Confirm", () => send({ kind: "label", target: label.target, acts })];
  }
  const reply = view.stage === "talking" ? desk.reply : null;
  return ["Send", reply && (() => sendReply(reply))];
}

/** @param {import("./desk.js").Reply} reply */
function sendReply(reply) {
  sent[session] = [...(sent[session] ?? []), reply];
  desk.reset();
  return send({ kind: "reply", ...reply });
}

/** Whether it is for this wizard to reply. */
function steering() {
  return view?.wizard === me && view.stage === "talking" && !view.autopilot;
}

function suggested() {
  return steering() && labeller.settled ? desk.suggestions : [];
}

/** @param {string} key */
function accept(key) {
  const number = suggested().findIndex((suggestion) => suggestion.key === key);
  if (number < 0) return;
  const { text } = suggested()[number];
  sent[session] = [...(sent[session] ?? []), desk.work];
  desk.reset();
  return send({ kind: "accept", number, text });
}

/** @param {string} text */
async function addAct(text) {
  const answer = text && (await ask("interpret", { text }));
  if (!answer) return render();
  notify("");
  labeller.input.value = "";
  labeller.edit([...labeller.acts, ...answer.acts]);
}

function render() {
  queue.render(session);
  byId("idle").hidden = Boolean(session);
  byId("desk").hidden = !session;
  if (!view) return;
  const [mine, { dialogue }] = [view.wizard === me, view];
  if (view.stage === "done") drafts.remove(session);
  else drafts.set(session, { dialogue, reply: desk.work, note: note.value });
  const sending = outbox.pending.filter(
    (command) => ["reply", "accept"].includes(command.kind) && command.session === session,
  );
  const held = view.held.map((text) => ({ id: "", kind: "reply", dialogue, text }));
  transcript.showUnsent([...held, ...sending], "system");
  showStatus(view, queue.get(session), mine);
  labeller.render(mine && !view.autopilot);
  desk.render(steering(), view.freeText);
  showSuggestions(view.policy && !view.autopilot ? suggested() : null, accept);
  renderActions(view);
}

/** @param {View} view */
function renderActions(view) {
  const [mine, talking, { dialogue }] = [view.wizard === me, view.stage === "talking", view];
  byId("helm").hidden = !view.takeover;
  byId("helm-label").textContent = view.autopilot ? "Take over" : "Hand back";
  typed("helm", HTMLButtonElement).disabled = !(
    talking &&
    view.takeover &&
    (view.autopilot || mine)
  );
  const [name, step] = primary();
  byId("go-label").textContent = name;
  const under = ["talking", "rating", "closing"].includes(view.stage);
  const enabled = {
    stall: steering(),
    undo: steering(),
    mistake: dialogue > 0,
    "hand-over": under,
    dismiss: under,
  };
  for (const [id, on] of Object.entries(enabled))
    typed(id, HTMLButtonElement).disabled = !(on && mine);
  typed("go", HTMLButtonElement).disabled = !step;
  note.disabled = !(mine && dialogue > 0);
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  go: () => primary()[1]?.(),
  stall: () => send({ kind: "remark", what: "stall" }),
  undo: () => send({ kind: "remark", what: "undo" }),
  mistake: () => send({ kind: "remark", what: "mistake" }),
  helm: () => send({ kind: view?.autopilot ? "take-over" : "hand-back" }),
  "hand-over": () => send({ kind: "hand-over" }),
  dismiss: () =>
    confirm("End this session? The subject is debriefed and paid.") && send({ kind: "dismiss" }),
  help: () => typed("keys", HTMLDialogElement).showModal(),
  async rehearse() {
    const answer = await socket.ask("rehearse", null);
    if (!answer?.session) return;
    await open(answer.session);
    await send({ kind: "take" });
  },
};
for (const [id, step] of Object.entries(ACTIONS)) byId(id).onclick = () => inTurn(step);

/** @param {string} key */
async function press(key) {
  await desk.settled();
  if (steering() && (await desk.press(key))) return;
  if (suggested().some((suggestion) => suggestion.key === key)) return accept(key);
  if (key === ".") return play(latestRecording());
  if (key === "[" || key === "]") return open(queue.beside(session, key === "]" ? 1 : -1));
  if (key.startsWith("Arrow")) return desk.move(key === "ArrowDown" ? 1 : -1);
  if (key === "Backspace" && view?.wizard === me && !view.autopilot) {
    return labeller.settled ? desk.unpick() : labeller.edit(labeller.acts.slice(0, -1));
  }
  if (key in BOXES) return enter(BOXES[key]);
  const id = Object.keys(ACTIONS).find((id) => byId(id).ariaKeyShortcuts === key);
  if (id && !typed(id, HTMLButtonElement).disabled) return ACTIONS[id]();
}

/**
 * Where a box is closed, the typing that follows must not run as keys: it goes nowhere instead.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 */
function enter(box) {
  if (box.disabled || box.readOnly || !box.offsetParent) {
    notify("You cannot type there now. Press Esc to go back to the keys.");
    return typed("nowhere", HTMLInputElement).focus();
  }
  return box === desk.draft ? desk.edit() : box.focus();
}

/** @type {Record<string, HTMLInputElement | HTMLTextAreaElement>} */
const BOXES = { a: labeller.input, "/": desk.search, n: note, t: desk.draft };
textBox(labeller.input, addAct);
textBox(desk.search, () => {});
textBox(desk.draft, () => press("Enter"));
textBox(typed("nowhere", HTMLInputElement), () => {});
textBox(note, (text) => {
  note.value = "";
  return text && send({ kind: "remark", what: "note", text });
});
note.addEventListener("input", render);
byId("nowhere").addEventListener("blur", () => notify(""));
listen(press);
setInterval(() => view && showStatus(view, queue.get(session), view.wizard === me), 500);
