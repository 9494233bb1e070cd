import { byId, isComposing, notify, onSubmit, setText, typed } from "./dom.js";
import { Drafts } from "./drafts.js";
import { answers, field } from "./form.js";
import { checkLengths } from "./length.js";
import { showList } from "./list.js";
import { Outbox } from "./outbox.js";
import { showPage } from "./page.js";
import { Socket } from "./socket.js";
import { keepEndInView, scrollToEnd, Transcript } from "./transcript.js";
import { Voice } from "./voice.js";

/**
 * @typedef {object} Own
 * @property {string} task
 * @property {boolean} unanswered
 * @property {import("./list.js").List} list
 * @property {boolean} mayFinish
 * @property {boolean} mayLeave
 * @property {string} leaveConfirm
 * @property {{line: number, question: import("./form.js").Question} | null} judge
 * @property {import("./page.js").Page | null} page
 * @property {import("./voice.js").Sound | null} sound
 * @typedef {import("./transcript.js").Update & Own} View
 */

const TOUCH_EVERY = 1000; // milliseconds between reports that the subject is still busy

const { token = "", offline = "", refused = "", progress = "" } = byId("chat").dataset;
const message = typed("message", HTMLInputElement);
const judge = typed("judge", HTMLFormElement);
const drafts = new Drafts(token.split("-")[0]);
const transcript = new Transcript();
keepEndInView();
/** @type {View | undefined} */
let view;
let status = "";
let touches = 0;
let touchedAt = Number.NEGATIVE_INFINITY;

const socket = new Socket(
  "/",
  { token },
  {
    connected() {
      notify("");
      status = "";
      sync();
      outbox.flush();
    },
    disconnected: () => notify(offline),
    refused: () => notify(refused),
    event: (_, update) => receive(update),
  },
);

const voice = new Voice(token, { send, mayAnswer, render });
const outbox = new Outbox(token, socket, settled, (command) =>
  command.kind === "speak" ? voice.deliver(command) : socket.ask("send", command),
);

/**
 * @param {import("./outbox.js").Command} command
 * @param {string} [error]
 */
function settled(command, error) {
  notify(error ?? "");
  if (error && command.kind === "say" && command.text && command.dialogue === view?.dialogue) {
    write(message.value || command.text);
  }
  if (!error && "stage" in command) drafts.discard(`${command.stage} ${command.dialogue}`);
  render();
}

async function sync() {
  const update = await socket.ask("sync", transcript.seq);
  if (update) receive(update);
}

/** @param {View} update */
function receive(update) {
  const [before, lines] = [view, transcript.lines.length];
  const outcome = transcript.apply(update);
  if (outcome === "gap") sync();
  if (outcome !== "applied") return;
  view = update;
  if (before?.dialogue !== view.dialogue) {
    message.value = "";
    drafts.keep(byId("composer"), `message ${view.dialogue}`);
  }
  if (view.judge?.line !== before?.judge?.line) {
    judge.replaceChildren(view.judge ? field(view.judge.question, 0, "compact") : "");
    drafts.keep(judge, `judge ${view.judge?.line}`);
  }
  render();
  const { stage, dialogue, page } = view;
  const moved = before?.stage !== stage || before.dialogue !== dialogue;
  if (page && (moved || page.text !== before?.page?.text)) {
    showPage(page, (choice, answers) => send({ kind: "submit", stage, choice, answers }));
    drafts.keep(byId("page"), `${stage} ${dialogue}`);
    if (!view.mayLeave && stage !== "consent") drafts.discard();
    if (stage === "rating") transcript.revealLast();
    else byId("scroller").scrollTop = 0;
  } else if (!page && (moved || lines !== transcript.lines.length)) {
    if (view.list.items.length) transcript.revealLast();
    else scrollToEnd();
    // On a touch screen, the keyboard would cover the list.
    if (!(view.list.items.length && matchMedia("(pointer: coarse)").matches)) message.focus();
  }
  checkLengths(byId("chat"));
  voice.follow(view, transcript.lines);
  if (view.sound || before?.sound) render();
  report();
}

function render() {
  if (!view) return;
  const { stage, page } = view;
  transcript.showUnsent(outbox.pending);
  const unanswered = view.unanswered || outbox.pending.some(({ text }) => text);
  showList(view.list, !unanswered, pick);
  const inTask = stage === "talking" || stage === "rating";
  const counted = progress
    .replace("{number}", `${view.dialogue}`)
    .replace("{total}", `${view.dialogues}`);
  byId("progress").textContent = inTask ? counted : "";
  setText(byId("task"), view.task);
  byId("brief").hidden = !view.task;
  byId("waiting").hidden = stage !== "waiting";
  byId("log").hidden = !inTask;
  byId("card").hidden = stage !== "talking" && !(inTask && view.task);
  byId("composer").hidden = byId("finish").hidden = stage !== "talking";
  byId("working").hidden = stage !== "talking" || !unanswered;
  byId("leave").hidden = !view.mayLeave;
  byId("leave").dataset.confirm = view.leaveConfirm;
  byId("page").hidden = !page;
  judge.hidden = !view.judge;
  typed("finish", HTMLButtonElement).disabled = !view.mayFinish;
  typed("send", HTMLButtonElement).disabled = unanswered;
  const submitting = outbox.pending.some(({ kind }) => kind === "submit");
  for (const button of byId("page").querySelectorAll("button")) button.disabled = submitting;
  voice.render(unanswered);
}

/** @param {string} text */
function write(text) {
  message.value = text;
  drafts.save(byId("composer"), message);
}

/** Tell the server what is on screen, and whether the subject is busy, when that changes. */
function report() {
  const replies = transcript.lines.filter((line) => line.speaker === "system");
  const now = { typing: message.value !== "", seen: replies.at(-1)?.seq ?? 0, touches };
  if (JSON.stringify(now) !== status) socket.tell("status", now);
  status = JSON.stringify(now);
}

/** @param {{kind: string} & Record<string, unknown>} fields */
function send(fields) {
  if (fields.kind !== "played") voice.interrupt();
  if (fields.kind === "speak") sendJudgement();
  outbox.send({ ...fields, dialogue: view?.dialogue ?? 0 });
  render();
}

/** A reply's rating goes with the next step, so that it can be changed until then. */
function sendJudgement() {
  if (!view?.judge) return;
  const [answer] = Object.values(answers(judge, [view.judge.question]));
  if (answer !== undefined) send({ kind: "judge", line: view.judge.line, answer });
}

/**
 * @param {number} item
 * @param {string} text
 */
function pick(item, text) {
  if (!view || !mayAnswer()) return;
  sendJudgement();
  send({ kind: "pick", line: view.list.line, item, text });
  scrollToEnd();
}

function mayAnswer() {
  return !view?.judge || judge.reportValidity();
}

onSubmit("composer", () => {
  if (!message.value.trim() || !mayAnswer()) return;
  sendJudgement();
  send({ kind: "say", text: message.value });
  write("");
  message.focus();
  scrollToEnd();
  report();
});
onSubmit("judge", () => message.focus());

for (const kind of ["input", "keydown", "pointerdown", "wheel"]) {
  addEventListener(kind, () => {
    if (performance.now() - touchedAt >= TOUCH_EVERY) {
      touches += 1;
      touchedAt = performance.now();
    }
    report();
  });
}
for (const kind of ["input", "storage"]) addEventListener(kind, () => checkLengths(byId("chat")));
message.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && isComposing(event)) event.preventDefault();
});

for (const kind of ["finish", "leave"]) {
  byId(kind).addEventListener("click", () => {
    if (!confirm(byId(kind).dataset.confirm)) return;
    sendJudgement();
    send({ kind });
  });
}
