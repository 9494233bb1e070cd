import { byId, typed } from "../static/dom.js";
import { Outbox } from "../static/outbox.js";
import { Socket } from "../static/socket.js";
import { scrollToEnd, Transcript } from "../static/transcript.js";
import { showActions, steers } from "./actions.js";
import { divertTyping, enter, guardTyping } from "./boxes.js";
import { Desk } from "./desk.js";
import { Work } from "./draft.js";
import { inTurn, listen, textBox } from "./keyboard.js";
import { Labeller } from "./labeller.js";
import { mention, showTrouble, warn } from "./notices.js";
import { Queue } from "./queue.js";
import { heard, latestRecording, play, playNew } from "./sound.js";
import { showStatus } from "./status.js";
import { showSuggestions } from "./suggestions.js";

/**
 * @typedef {import("./status.js").View} View
 * A command may hold the draft that comes back to the desk if it is refused, or if it is an undo.
 * @typedef {import("../static/outbox.js").Command & {what?: string, draft?: Work["draft"]}} Command
 */

const me = byId("me").textContent ?? "";
/**
 * For the subject on the desk, whom only the wizard can change. They are kept in the address, so
 * that a reload returns to them.
 */
let work = Work.of(location.hash.slice(1));
/** @type {View | undefined} */
let view;
const note = typed("note", HTMLInputElement);
let transcript = new Transcript(heard);

const socket = new Socket(
  "/console",
  {},
  {
    async connected() {
      warn("connection", "");
      outbox.flush();
      if (work.session) sync();
      const now = await socket.ask("queue", null);
      if (!now?.entries) return;
      queue.online = now.wizards;
      queue.keepOnly(now.entries);
      showTrouble(now.trouble);
      arrivals(now.entries);
    },
    disconnected: () => warn("connection", "Connection lost. Reconnecting…"),
    refused: () => warn("connection", "You are signed out. Reload the page to sign in."),
    event(name, data) {
      if (name === "wizards") queue.online = data;
      if (name === "queue" || name === "wizards") arrivals(name === "queue" ? data : []);
      if (name === "update") receive(data);
      if (name === "trouble") showTrouble(data);
    },
  },
);

const outbox = new Outbox(`console ${me}`, socket, settled, (command) =>
  socket.ask("send", { ...command, draft: undefined }),
);
const queue = new Queue(me, (chosen) => inTurn(() => open(chosen)));
const desk = new Desk(() => work.draft, ask, render);
const { composer } = desk;
const labeller = new Labeller(render);

/**
 * Ask about the session on the desk. Resolves to null if there is no answer worth showing.
 * @param {string} name
 * @param {object} fields
 */
async function ask(name, fields) {
  const about = work;
  const answer = await socket.ask(name, { ...fields, session: about.session });
  if (answer?.error) mention(answer.error);
  return about === work && !answer?.error ? answer : null;
}

/** @param {{kind: string} & Record<string, unknown>} fields */
async function send(fields) {
  const stored = outbox.send({ dialogue: view?.dialogue ?? 0, ...fields, session: work.session });
  render();
  scrollToEnd();
  await stored;
  await desk.settled();
}

/**
 * What comes back goes to the subject whom it was for, who may no longer be on the desk.
 * @param {Command} command
 * @param {string} [error]
 */
function settled({ session = "", dialogue, what, text = "", draft }, error) {
  const own = Work.of(session);
  if (error) mention(own === work ? error : `${queue.name(session)}: ${error}`);
  if (error && what === "note") own.note = { text: `${text} ${own.note.text}`.trim(), dialogue };
  if (draft && dialogue === own.dialogue && (what === "undo" ? !error : error)) {
    own.takeBack(draft);
    if (own === work) desk.refresh();
  }
  own.save();
  render();
}

/** @param {import("./queue.js").Entry[]} entries */
function arrivals(entries) {
  queue.update(entries);
  if (queue.complete) Work.keepOnly((session) => session === work.session || queue.has(session));
  if (!work.session) open(queue.next(""));
  render();
}

/** @param {string | undefined} chosen */
async function open(chosen) {
  if (!chosen || (chosen === work.session && view)) return;
  [work, view] = [Work.of(chosen), undefined];
  history.replaceState(null, "", `#${chosen}`);
  transcript = new Transcript(heard);
  desk.clear();
  render();
  await sync();
  await desk.settled();
}

async function sync() {
  const { session } = work;
  const update = await ask("sync", { after: transcript.seq });
  if (update) return receive(update);
  // The address may name a session of another study, which was once served here.
  if (socket.connected && session === work.session && !queue.get(session)) {
    work = Work.of("");
    mention("");
    arrivals([]);
  }
}

/** @param {View} update */
function receive(update) {
  const outcome = update.session === work.session ? transcript.apply(update) : "stale";
  if (outcome === "gap") sync();
  if (outcome !== "applied") return;
  if (view && view.dialogue !== update.dialogue) {
    divertTyping([composer.box, composer.input, labeller.input, desk.search]);
    desk.clear();
  }
  if (view?.turn !== update.turn) desk.buttons.forgetKeys();
  view = update;
  work.turnTo(view.dialogue);
  labeller.show(["talking", "rating"].includes(view.stage) ? view.label : null, work.session);
  labeller.resume(work.label);
  desk.refresh();
  arrivals([update.entry]);
  if (steers(view, me)) playNew();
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
  if (view.stage !== "talking") return ["Send", null];
  if (work.draft.adding) return ["Add the act", () => addReplyAct(work.draft.adding)];
  const { reply } = desk;
  return ["Send", reply && (() => sendReply({ kind: "reply", target: view?.turn, ...reply }))];
}

/** @param {{kind: string, text: string} & Record<string, unknown>} reply */
function sendReply(reply) {
  const stored = send({ ...reply, draft: work.sendOff(reply.text) });
  desk.refresh();
  return stored;
}

/** The words of the replies that this subject has yet to get: held, or not yet stored. */
function underWay() {
  const { session, dialogue } = work;
  const held = (view?.held ?? []).map((text) => ({ id: "", kind: "reply", dialogue, text }));
  const replies = outbox.pending.filter(({ kind }) => kind === "reply" || kind === "accept");
  return [...held, ...replies.filter((command) => command.session === session)];
}

function suggested() {
  return steers(view, me) && labeller.settled ? desk.suggestions : [];
}

/** @param {string} key */
function accept(key) {
  const number = suggested().findIndex((suggestion) => suggestion.key === key);
  return number >= 0 && sendReply({ kind: "accept", number, text: suggested()[number].text });
}

/** @param {string} text */
async function addAct(text) {
  const answer = text && (await ask("interpret", { text }));
  if (!answer) return;
  mention("");
  labeller.input.value = "";
  labeller.edit([...labeller.acts, ...answer.acts]);
}

/** @param {string} text */
async function addReplyAct(text) {
  const answer = text && (await ask("interpret", { text, reply: true }));
  if (!answer) return;
  mention("");
  composer.add(answer.acts);
}

function render() {
  queue.render(work.session);
  byId("desk").classList.toggle("idle", !work.session);
  byId("desk").ariaBusy = String(Boolean(work.session) && !desk.filled);
  byId("who").textContent = queue.name(work.session);
  byId("addressee").textContent = `To ${queue.name(work.session)}`;
  const mine = view?.wizard === me;
  labeller.render(mine && !view?.autopilot);
  desk.render(steers(view, me), Boolean(view?.freeText));
  showActions(view, me, primary());
  note.disabled = !(mine && view?.dialogue);
  if (note.value !== work.note.text) note.value = work.note.text;
  guardTyping();
  if (!view) return;
  work.label = labeller.corrections;
  work.save();
  transcript.showUnsent(underWay(), "system");
  showStatus(view, queue.get(work.session), mine);
  showSuggestions(view.policy && !view.autopilot ? suggested() : null, accept);
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  go: () => primary()[1]?.(),
  next: () => open(queue.next(work.session)),
  stall: () => send({ kind: "remark", what: "stall" }),
  undo: () => send({ kind: "remark", what: "undo", draft: work.draftOf(underWay().at(-1)?.text) }),
  mistake: () => send({ kind: "remark", what: "mistake" }),
  helm: () => send({ kind: view?.autopilot ? "take-over" : "hand-back" }),
  "hand-over": () => send({ kind: "hand-over" }),
  dismiss: () =>
    confirm(`End the session of ${queue.name(work.session)}? They are debriefed and paid.`) &&
    send({ kind: "dismiss" }),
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
  const picks = steers(view, me) && (await desk.buttons.press(key));
  render();
  if (picks) return;
  if (suggested().some((suggestion) => suggestion.key === key)) return accept(key);
  if (key === "Escape") return mention("");
  if (key === ".") return play(latestRecording());
  if (key === "[" || key === "]") return open(queue.beside(work.session, key === "]" ? 1 : -1));
  if (key === "ArrowUp" || key === "ArrowDown") return desk.move(key === "ArrowDown" ? 1 : -1);
  if (key === "Backspace" && view?.wizard === me && !view.autopilot) {
    return labeller.settled ? desk.unpick() : labeller.edit(labeller.acts.slice(0, -1));
  }
  if (key in BOXES) return enter(BOXES[key]) && key === "t" && desk.edit();
  const id = Object.keys(ACTIONS).find((id) => byId(id).ariaKeyShortcuts === key);
  if (id && !typed(id, HTMLButtonElement).disabled) return ACTIONS[id]();
}

/** @type {Record<string, import("./keyboard.js").Box>} */
const BOXES = { a: labeller.input, "/": desk.search, n: note, t: composer.box, y: composer.input };
textBox(labeller.input, addAct);
textBox(desk.search, () => {});
textBox(composer.box, () => press("Enter"));
textBox(composer.input, addReplyAct);
textBox(note, (text) => {
  const { dialogue } = work.note;
  work.note = { text: "", dialogue };
  return text ? send({ kind: "remark", what: "note", text, dialogue }) : render();
});
note.addEventListener("input", () => {
  work.note = { text: note.value, dialogue: work.note.text ? work.note.dialogue : work.dialogue };
  render();
});
listen(press);
new ResizeObserver(scrollToEnd).observe(byId("scroller")); // a notice or the acts took room
render();
setInterval(() => view && showStatus(view, queue.get(work.session), view.wizard === me), 500);
