import { byId, make } from "../static/dom.js";

/** What the wizard should know about the subject besides their words. */

/**
 * @typedef {object} Own
 * @property {string} session
 * @property {number} turn the number of the subject's latest message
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

const LONG_WAIT = 10;
/** @type {Record<string, string>} */
const STAGES = {
  waiting: "Waiting for a wizard",
  rating: "The subject is rating the task",
  closing: "Closing questions",
  debrief: "Ended",
  done: "Ended",
};

/**
 * @param {View} view
 * @param {import("./queue.js").Known | undefined} entry
 * @param {boolean} mine
 */
export function showStatus(view, entry, mine) {
  const task = `Task ${view.dialogue} of ${view.dialogues} · ${view.condition}`;
  const other = view.wizard && !mine ? ` · watching ${view.wizard}` : "";
  const watching = view.autopilot ? ` · by ${view.policy}` : other;
  byId("stage").textContent =
    (view.stage === "talking" ? task : (STAGES[view.stage] ?? "Not ready")) + watching;
  const seconds = entry?.since ? Math.floor((performance.now() - entry.since) / 1000) : null;
  const waiting = seconds === null ? "" : `waiting ${seconds} s`;
  byId("timer").textContent = entry?.lost ? "policy lost" : waiting;
  byId("timer").classList.toggle("calling", Boolean(entry?.lost) || (seconds ?? 0) >= LONG_WAIT);
  const presence = entry?.typing ? "The subject is typing…" : "The subject is here.";
  byId("presence").textContent = entry?.present ? presence : "The subject's page is closed.";
  if (view.delivery) byId("presence").append(` ${view.delivery}`);
  if (entry?.source === "rehearsal") byId("presence").textContent = "A simulated subject.";
  if (["closing", "debrief", "done"].includes(view.stage))
    byId("presence").textContent = "No task is left here. Press → for the next subject.";
  for (const item of byId("lines").querySelectorAll("li")) {
    const seq = Number(item.dataset.seq);
    if (seq && item.matches(".system"))
      item.dataset.mark = seq <= (entry?.seen ?? 0) ? "✓ shown" : "sent";
  }
  if (
    byId("notes").childElementCount !== view.notes.length ||
    byId("notes").dataset.session !== view.session
  ) {
    byId("notes").dataset.session = view.session;
    byId("notes").replaceChildren(
      ...view.notes.map((note) => make("li", { dir: "auto" }, note)).reverse(),
    );
  }
}
