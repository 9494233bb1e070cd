import { byId, make, setText } from "../static/dom.js";

/** Draws what an annotator sees. */

/**
 * @typedef {{by: string, text: string, acts: string | null}} Label
 * @typedef {object} User
 * @property {string} text
 * @property {string | null} heard
 * @property {string | null} recording
 * @property {string[]} acts the latest label, or else a guess
 * @property {boolean} labelled
 * @property {boolean} mine
 * @property {number} seen how many labels annotators have given it
 * @property {Label[]} labels
 * @typedef {object} Dialogue
 * @property {string} dialogue
 * @property {string} task
 * @property {{system: {text: string} | null, user: User | null}[]} turns
 * @property {boolean | null} success
 * @property {{by: string, success: boolean}[]} verdicts other annotators'
 * @property {string | null} decidedBy whose verdict counts
 * @property {number} seen how many verdicts it has had
 */

/**
 * @param {Dialogue} shown
 * @param {number} current
 * @param {(turn: number) => void} choose
 */
export function showDialogue(shown, current, choose) {
  const { dialogue, task, turns, success, verdicts, decidedBy } = shown;
  byId("dialogue").textContent = `Dialogue ${dialogue}`;
  setText(byId("task"), task);
  const lines = turns.flatMap(({ system, user }, number) => {
    const said = system ? [make("li", {}, make("bdi", {}, system.text))] : [];
    if (!user) return said;
    const marks = { className: "user", ariaCurrent: `${number === current}` };
    const line = make(
      "li",
      { ...marks, onclick: () => choose(number) },
      user.recording && !user.text ? make("i", {}, "not written down") : make("bdi", {}, user.text),
    );
    if (user.labelled) line.append(make("code", {}, user.acts.join("&") || "null()"));
    return [...said, line];
  });
  byId("lines").replaceChildren(...lines);
  lines.find((line) => line.ariaCurrent === "true")?.scrollIntoView({ block: "nearest" });
  byId("yes").ariaPressed = String(success === true);
  byId("no").ariaPressed = String(success === false);
  const others = verdicts.map(({ by, success }) => `${by}: ${success ? "yes" : "no"}`);
  byId("verdicts").textContent = decidedBy ? `${others.join(", ")}. ${decidedBy}'s counts.` : "";
  const user = turns[current].user;
  if (user) showHistory(user);
}

/** @param {User} user */
function showHistory({ text, heard, labels }) {
  byId("heard").replaceChildren(...(heard === null ? [] : ["Heard as: ", make("bdi", {}, heard)]));
  const entries = labels.map((label) => {
    const words = label.text === text ? [] : [" “", make("bdi", {}, label.text), "”"];
    return make("li", {}, `${label.by}: `, make("code", {}, label.acts ?? ""), ...words);
  });
  byId("labels").replaceChildren(...entries);
}

/** @param {[string, string, string, number, number, number | null][]} pairs */
export function showAgreement(pairs) {
  const rows = pairs.map(([about, first, second, items, same, kappa]) => {
    const share = `${(100 * same).toFixed(0)}%`;
    const cells = [about, `${first} and ${second}`, `${items}`, share, kappa?.toFixed(2) ?? "–"];
    return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
  });
  byId("pairs").replaceChildren(...rows);
  byId("agreement").hidden = !rows.length;
}
