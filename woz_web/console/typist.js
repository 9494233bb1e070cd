import { byId, make, notify, onSubmit, setText, typed } from "../static/dom.js";
import { Shelf } from "../static/storage.js";
import { post } from "./requests.js";
import { play } from "./sound.js";

/** @typedef {{session: string, target: number, number: number, asked: string, recording: string}} Job */

const LOOK_EVERY = 300;
const { token = "" } = byId("typist").dataset;
const name = typed("name", HTMLInputElement);
const text = typed("text", HTMLInputElement);
const player = typed("recording", HTMLAudioElement);
const shelf = new Shelf("typist");
/** @type {Job | null} */
let job = null;
let id = "";
let failing = false;
let requests = Promise.resolve();

/**
 * One at a time, so that no old answer brings back a recording that has been typed.
 * @param {object} fields
 */
function ask(fields = {}) {
  requests = requests.then(async () => {
    const work = { typist: name.value, session: job?.session, ...fields };
    const answer = await post("/typist/next", token, work);
    const sent = "text" in fields;
    if (answer.error || sent || failing) notify(answer.error ?? "");
    failing = Boolean(answer.error) && !sent;
    if (answer.error) return;
    if (sent) text.value = "";
    byId("count").textContent = answer.waiting
      ? `${answer.waiting} waiting`
      : "Nothing is waiting.";
    if (answer.next?.recording !== job?.recording) show(answer.next);
  });
  return requests;
}

/** @param {Job | null} next */
function show(next) {
  if (text.value) notify("That recording is no longer waiting for you.");
  job = next;
  id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  text.value = "";
  byId("work").hidden = !job;
  if (!job) return player.pause();
  setText(byId("asked"), `Subject ${job.number} answers: `, make("bdi", {}, job.asked));
  player.src = `/recordings/${job.recording}`;
  play(player);
  text.focus();
}

async function keepLooking() {
  await ask();
  setTimeout(keepLooking, LOOK_EVERY);
}

onSubmit("begin", () => {
  shelf.set("name", name.value);
  byId("begin").hidden = true;
  keepLooking();
});
onSubmit("work", () => {
  if (job && text.value.trim())
    ask({ session: job.session, target: job.target, id, text: text.value });
});
addEventListener("keydown", ({ key }) => key === "Escape" && job && play(player));
name.value ||= shelf.get("name") ?? "";
name.focus();
