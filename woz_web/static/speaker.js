/** Speaks with a voice on this device. Any other voice would send the text to its maker. */

const PIECE = 160; // characters; some browsers fall silent in a longer utterance
const VOICES_WITHIN = 1500;
const START_WITHIN = 5000;
const SLOWEST = 300; // milliseconds a character, past which a voice has hung

/**
 * `blocked` means that the browser wants a click first.
 * @typedef {"finished" | "interrupted" | "failed" | "blocked"} Outcome
 */

/** @type {Promise<unknown> | undefined} */
let loading;
/**
 * Holding on to the utterance also keeps the browser from dropping its events.
 * @type {{utterance: SpeechSynthesisUtterance, end: (outcome: Outcome) => void} | undefined}
 */
let current;

/** A voice for the page's language: of its region if possible, and else the default one. */
export async function localVoice() {
  if (!globalThis.speechSynthesis) return undefined;
  loading ??= new Promise((resolve) => {
    speechSynthesis.addEventListener("voiceschanged", resolve);
    setTimeout(resolve, speechSynthesis.getVoices().length ? 0 : VOICES_WITHIN);
  });
  await loading;
  const wanted = document.documentElement.lang.toLowerCase();
  const tag = (/** @type {{lang: string}} */ { lang }) => lang.toLowerCase().replace("_", "-");
  const fitting = speechSynthesis
    .getVoices()
    .filter((voice) => voice.localService && tag(voice).split("-")[0] === wanted.split("-")[0]);
  return fitting.find((v) => tag(v) === wanted) ?? fitting.find((v) => v.default) ?? fitting[0];
}

/**
 * @param {string} text
 * @param {SpeechSynthesisVoice} voice
 * @param {() => void} started called as each piece begins to sound
 * @returns {Promise<Outcome>}
 */
export async function speak(text, voice, started = () => {}) {
  hush();
  for (const piece of pieces(text)) {
    const outcome = await utter(piece, voice, started);
    if (outcome !== "finished") return outcome;
  }
  return "finished";
}

export function hush() {
  current?.end("interrupted");
}

/**
 * Each ends after a sentence if it can, else after a clause, else after a word.
 * @param {string} text
 */
function pieces(text) {
  const ends = ["$", "(?:[.!?](?=\\s)|[。！？\\n])", "(?:[,;:](?=\\s)|[、，])", "\\s", ""];
  const piece = new RegExp(ends.map((end) => `.{1,${PIECE}}${end}`).join("|"), "gsu");
  return (text.match(piece) ?? []).map((part) => part.trim()).filter(Boolean);
}

/**
 * @param {string} text
 * @param {SpeechSynthesisVoice} voice
 * @param {() => void} started
 * @returns {Promise<Outcome>}
 */
function utter(text, voice, started) {
  return new Promise((resolve) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), {
      voice,
      lang: voice.lang,
    });
    let timer = setTimeout(() => end("failed"), START_WITHIN);
    /** @param {Outcome} outcome */
    function end(outcome) {
      clearTimeout(timer);
      current = undefined;
      utterance.onstart = utterance.onend = utterance.onerror = null;
      if (outcome !== "finished") speechSynthesis.cancel();
      resolve(outcome);
    }
    utterance.onstart = () => {
      clearTimeout(timer);
      timer = setTimeout(() => end("failed"), START_WITHIN + SLOWEST * text.length);
      started();
    };
    utterance.onend = () => end("finished");
    utterance.onerror = ({ error }) => end(error === "not-allowed" ? "blocked" : "failed");
    current = { utterance, end };
    speechSynthesis.speak(utterance);
  });
}
