import { byId, make } from "../static/dom.js";

/** Recordings, as the staff's pages play them. */

/**
 * @typedef {object} Spoken
 * @property {number[] | null} [confidences]
 * @property {[text: string, score: number][]} [guesses] a recogniser's, best first
 * @property {string | null} [awaits] whoever is still making out the words
 * @property {string | null} [audio]
 */

/**
 * From its start. A browser may refuse until the page has had a key or a click.
 * @param {HTMLAudioElement | undefined} player
 */
export function play(player) {
  if (!player || player.hidden) return;
  player.currentTime = 0;
  player.play().catch(() => {});
}

/**
 * What the wizard gets of a line. Behind a noisy channel, words that it doubts are marked.
 * @param {import("../static/transcript.js").Line & Spoken} line
 * @returns {(Node | string)[]}
 */
export function heard({ text, confidences, guesses = [], awaits, audio }) {
  if (awaits) return [make("i", {}, `with the ${awaits}…`)];
  if (audio) {
    const src = `/console/recordings/${audio}`;
    return [make("audio", { src, controls: true, preload: "metadata", ariaLabel: "Recording" })];
  }
  if (!confidences) return [text];
  if (!text) return [make("i", {}, "nothing recognised")];
  const words = text.split(" ").flatMap((word, n) => {
    const title = `${confidences[n] ?? ""}`;
    return [make("span", { className: confidences[n] < 0.6 ? "doubtful" : "", title }, word), " "];
  });
  const scores = guesses.map(([guess, score], n) =>
    make("small", { className: n ? "guess" : "" }, `${n ? guess : ""} ${Math.round(100 * score)}%`),
  );
  return [...words, ...scores];
}

export function latestRecording() {
  const lines = [...byId("lines").querySelectorAll(".user")];
  return lines.at(-1)?.querySelector("audio") ?? undefined;
}

/** The subject's latest turn plays by itself, once. */
export function playNew() {
  const player = latestRecording();
  if (!player || player.dataset.played) return;
  player.dataset.played = "yes";
  play(player);
}
