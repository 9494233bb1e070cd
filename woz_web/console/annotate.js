import { byId, notify, onSubmit, typed } from "../static/dom.js";
import { Shelf } from "../static/storage.js";
import { showAgreement, showDialogue } from "./bench.js";
import { inTurn, listen, textBox } from "./keyboard.js";
import { Labeller } from "./labeller.js";
import { post } from "./requests.js";
import { play } from "./sound.js";

const CROSSED =
  "Another annotator has just done this otherwise, so yours is kept as a second opinion. Theirs is now on show.";
const { token = "", acts: hasActs } = byId("annotation").dataset;
const name = typed("name", HTMLInputElement);
const blind = typed("blind", HTMLInputElement);
const wanted = typed("wanted", HTMLInputElement);
const text = typed("text", HTMLTextAreaElement);
const player = typed("recording", HTMLAudioElement);
const labeller = new Labeller(() => labeller.render(true));
const shelf = new Shelf("annotation");

/** @type {[dialogue: string, turn: number, reason: string, forVerdict?: boolean][]} */
let items = [];
let [place, left, simulated] = [0, 0, false];
/** @type {import("./bench.js").Dialogue | undefined} */
let dialogue;
let turn = 0;
let seen = 0;
let shownText = "";
let guessedFrom = "";
/**
 * Corrections that are not saved yet. They survive a look at other turns.
 * @type {Map<string, string>}
 */
const corrections = new Map();
const here = () => JSON.stringify([dialogue?.dialogue, turn]);

/**
 * Resolves to null, with the reason on show, if it did not work.
 * @param {"list" | "open" | "interpret" | "guess" | "save"} step
 * @param {object} fields
 */
async function ask(step, fields = {}) {
  const about = { annotator: name.value, blind: blind.checked, dialogue: dialogue?.dialogue, turn };
  const answer = await post(`/annotate/${step}`, token, { ...about, ...fields });
  notify(answer.error ?? "");
  return answer.error ? null : answer;
}

/** Nobody can settle a dispute without seeing it. */
function listing() {
  const chosen = new FormData(typed("begin", HTMLFormElement)).get("listing");
  blind.disabled = chosen === "disputes";
  blind.checked &&= !blind.disabled;
  wanted.required = chosen === "one";
  return chosen;
}

/**
 * Resolves to whether it was saved and the annotator may go on.
 * @param {object} fields
 */
async function store(fields) {
  const answer = await ask("save", fields);
  if (!answer) return false;
  dialogue = answer;
  if (answer.dissents) notify(CROSSED);
  return !answer.dissents;
}

async function openWanted() {
  /** @type {import("./bench.js").Dialogue | null} */
  const answer = await ask("open", { dialogue: wanted.value.trim() });
  if (!answer) return;
  items = answer.turns.flatMap(({ user }, number) =>
    user ? [[answer.dialogue, number, "This turn"]] : [],
  );
  left = items.length;
  await open(0);
}

/** @param {boolean} begin whether to go on to the first turn, or stay with the agreement */
async function list(begin) {
  byId("count").textContent = "Reading the corpus…";
  const answer = await ask("list", listing() === "one" ? {} : { listing: listing() });
  byId("count").textContent = "";
  if (!answer) return;
  ({ items, left, simulated } = answer);
  showAgreement(answer.agreement);
  for (const id of ["unjudged", "disputes"]) byId(id).textContent = `(${answer[id]})`;
  dialogue = undefined;
  byId("done").hidden = items.length > 0 || listing() === "one";
  byId("start").hidden = false;
  byId("bench").hidden = byId("pause").hidden = true;
  if (begin && items.length) await open(0);
}

/** @param {number} to */
async function open(to) {
  if (to >= items.length) return list(left > items.length);
  place = Math.max(0, to);
  const answer = await ask("open", { dialogue: items[place][0] });
  if (!answer) return;
  dialogue = answer;
  byId("start").hidden = true;
  byId("bench").hidden = byId("pause").hidden = false;
  byId("count").textContent = `${place + 1} of ${left}${simulated ? " · simulated dialogues" : ""}`;
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  show(items[place][1]);
}

/** @param {number} number */
function show(number) {
  const user = dialogue?.turns[number]?.user;
  if (!dialogue || !user) return;
  turn = number;
  seen = user.seen;
  text.value = user.text;
  shownText = text.value;
  text.value = corrections.get(here()) ?? shownText;
  const about = `${here()} ${seen} ${blind.checked}`; // so that a saved correction is not met again
  labeller.show({ target: turn, acts: user.acts, confirmed: user.mine }, about);
  labeller.render(true);
  showRecording(user);
  const listed = items[place][0] === dialogue.dialogue && items[place][1] === turn;
  byId("reason").textContent = listed && !blind.checked ? items[place][2] : "This turn";
  showDialogue(dialogue, turn, (chosen) => inTurn(() => show(chosen)));
}

/** @param {import("./bench.js").User} user */
function showRecording({ recording, heard }) {
  player.pause();
  player.hidden = byId("listening").hidden = !recording;
  byId("copy").hidden = !heard;
  guessedFrom = shownText;
  if (!recording) return;
  player.src = `/recordings/${recording}`;
  play(player);
}

/** The recogniser's guess goes into the box only when it is asked for. */
function copyHeard() {
  const user = dialogue?.turns[turn].user;
  if (!(user?.recording && user.heard)) return;
  text.value = user.heard;
  corrections.set(here(), text.value);
  text.focus();
}

/** Acts that nobody has given follow the transcript. Resolves to whether there is news to check. */
async function guessActs() {
  const user = dialogue?.turns[turn].user;
  if (!(hasActs && user?.recording) || user.labelled || text.value === guessedFrom) return false;
  if (labeller.acts.join() !== user.acts.join()) return false;
  const answer = await ask("guess", { text: text.value });
  if (!answer) return true;
  guessedFrom = text.value;
  user.acts = answer.acts;
  labeller.edit(answer.acts);
  return true;
}

/** A turn away from the list's own is saved in place, and the list's turn comes back. */
async function save() {
  if (labeller.input.value) return addAct(labeller.input.value);
  if (await guessActs()) return;
  const changed = text.value === shownText ? null : text.value;
  const [, listedTurn, , forVerdict] = items[place];
  const untouched = changed === null && `${labeller.acts}` === `${labeller.label?.acts}`;
  // The annotator was asked for a verdict, and has not checked this turn's acts.
  if (forVerdict && untouched && turn === listedTurn) return open(place + 1);
  const before = dialogue;
  const goOn = await store({ text: changed, acts: hasActs ? labeller.acts : null, seen });
  if (dialogue === before) return;
  corrections.delete(here());
  if (!goOn) return show(turn);
  if (turn !== listedTurn) return show(listedTurn);
  await open(place + 1);
}

/** @param {boolean} success */
async function judge(success) {
  await store({ success, seen: dialogue?.seen });
  if (dialogue) showDialogue(dialogue, turn, (chosen) => inTurn(() => show(chosen)));
}

/** @param {string} typedText */
async function addAct(typedText) {
  const answer = typedText && (await ask("interpret", { text: typedText }));
  if (!answer) return;
  labeller.input.value = "";
  labeller.edit([...labeller.acts, ...answer.acts]);
}

/** @param {number} step */
function move(step) {
  const numbers = dialogue?.turns.flatMap(({ user }, number) => (user ? [number] : [])) ?? [];
  show(numbers[numbers.indexOf(turn) + step] ?? turn);
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  save,
  again: () => play(player),
  copy: copyHeard,
  yes: () => judge(true),
  no: () => judge(false),
  back: () => open(place - 1),
  skip: () => open(place + 1),
  pause: () => list(false),
};
/** @type {Record<string, () => unknown>} */
const KEYS = {
  a: () => labeller.input.focus(),
  t: () => text.focus(),
  Backspace: () => labeller.edit(labeller.acts.slice(0, -1)),
  ArrowUp: () => move(-1),
  ArrowDown: () => move(1),
};
for (const [id, step] of Object.entries(BUTTONS)) {
  byId(id).onclick = () => inTurn(step);
  KEYS[byId(id).ariaKeyShortcuts ?? id] = step;
}

textBox(labeller.input, addAct);
textBox(text, guessActs, () => {
  corrections.delete(here());
  text.value = shownText;
});
text.addEventListener("input", () => corrections.set(here(), text.value));
listen((key) => dialogue && Object.hasOwn(KEYS, key) && KEYS[key]());
byId("start").addEventListener("keydown", (event) => event.stopPropagation());
name.value ||= shelf.get("name") ?? "";
name.focus();
onSubmit("begin", () => {
  shelf.set("name", name.value);
  inTurn(() => (listing() === "one" ? openWanted() : list(true)));
});
byId("listings").addEventListener("change", listing);
wanted.addEventListener("input", () => byId("one").click());
wanted.value = new URLSearchParams(location.search).get("dialogue") ?? "";
if (wanted.value) byId("one").click();
