import { byId, notify, onSubmit, typed } from "./dom.js";
import { Outbox } from "./outbox.js";
import { Socket } from "./socket.js";
import { scrollToEnd, Transcript } from "./transcript.js";

/** @typedef {import("./transcript.js").Update & {task: string, closing: string}} View */

const token = byId("chat").dataset.token ?? "";
const message = typed("message", HTMLInputElement);
const rating = typed("rating", HTMLFormElement);
const transcript = new Transcript();
/** @type {View | undefined} */
let view;

const socket = new Socket(
  "/",
  { token },
  {
    connected() {
      notify("");
      sync();
      outbox.flush();
    },
    disconnected: () => notify("Connection lost. Reconnecting…"),
    refused: () => notify("This link is no longer valid."),
    event: (_, update) => receive(update),
  },
);

const outbox = new Outbox(token, socket, (command, error) => {
  notify(error ?? "");
  if (error && command.text && !message.value) message.value = command.text;
  render();
});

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
  if (before && before.dialogue !== view.dialogue) {
    rating.reset();
    message.value = "";
  }
  render();
  const moved = before?.stage !== view.stage || before.dialogue !== view.dialogue;
  if (view.stage === "rating") {
    if (moved) transcript.revealLast();
  } else if (moved || lines !== transcript.lines.length) {
    scrollToEnd();
    message.focus();
  }
}

function render() {
  if (!view) return;
  const { stage } = view;
  transcript.showUnsent(outbox.pending);
  const busy = outbox.pending.length > 0;
  const unanswered = busy || transcript.lines.at(-1)?.speaker === "user";
  const inTask = stage === "talking" || stage === "rating";
  byId("progress").textContent = inTask ? `Task ${view.dialogue} of ${view.dialogues}` : "";
  byId("task").textContent = view.task;
  byId("closing").textContent = view.closing;
  byId("waiting").hidden = stage !== "waiting";
  byId("card").hidden = byId("scroller").hidden = !inTask;
  byId("composer").hidden = byId("finish").hidden = stage !== "talking";
  byId("working").hidden = stage !== "talking" || !unanswered;
  rating.hidden = stage !== "rating";
  byId("finished").hidden = stage !== "finished";
  typed("send", HTMLButtonElement).disabled = unanswered;
  typed("rate", HTMLButtonElement).disabled = outbox.pending.some(({ kind }) => kind === "rate");
}

/** @param {{kind: string} & Record<string, unknown>} fields */
function send(fields) {
  outbox.send({ ...fields, dialogue: view?.dialogue ?? 0 });
  render();
}

onSubmit("composer", () => {
  if (!message.value.trim()) return;
  send({ kind: "say", text: message.value });
  message.value = "";
  message.focus();
  scrollToEnd();
});

// Enter that only completes a character of an input method must not send. Safari reports 229.
message.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
});

byId("finish").addEventListener("click", () => {
  if (confirm("Finish this task and move on to the questions?")) send({ kind: "finish" });
});

onSubmit("rating", () => {
  const answers = [...rating.querySelectorAll("fieldset")]
    .filter((group) => group.dataset.question)
    .map((group) => [
      group.dataset.question,
      Number(group.querySelector(":checked")?.getAttribute("value")),
    ]);
  const success = new FormData(rating).get("success") === "yes";
  send({ kind: "rate", answers: Object.fromEntries(answers), success });
});
