import { make } from "./dom.js";

/**
 * @typedef {object} Question
 * @property {string} text
 * @property {"likert" | "differential" | "choice" | "number" | "text"} type
 * @property {string[]} labels
 * @property {number | null} min
 * @property {number | null} max
 * @property {boolean} optional
 */

/**
 * @param {Question} question
 * @param {number} number
 * @param {"stacked" | "compact"} narrow how a scale fits a phone
 */
export function field({ text, type, labels, min, max, optional }, number, narrow) {
  const common = { name: `q${number}`, required: !optional };
  if (type === "text") {
    const box = make("textarea", { ...common, rows: 2, dir: "auto" });
    return make("label", { className: "question" }, text, box);
  }
  if (type === "number") {
    const limits = { min: `${min ?? ""}`, max: `${max ?? ""}`, step: "any" };
    return make(
      "label",
      { className: "question" },
      text,
      make("input", { ...common, ...limits, type }),
    );
  }
  const points = labels.map((label, n) => {
    const radio = make("input", { ...common, type: "radio", value: `${n + 1}` });
    if (type !== "differential") return make("label", {}, radio, label);
    radio.ariaLabel = `${n + 1} ${label}`.trim();
    return make("label", {}, radio);
  });
  const group = make("fieldset", {}, make("legend", {}, text));
  if (type === "differential") {
    const ends = [labels[0], labels[labels.length - 1]].map((end) => make("span", {}, end));
    group.append(make("div", { className: "ends" }, ...ends));
  }
  group.append(
    make("div", { className: `scale ${type === "differential" ? type : narrow}` }, ...points),
  );
  return group;
}

/**
 * @param {HTMLFormElement} form
 * @param {Question[]} questions
 */
export function answers(form, questions) {
  const data = new FormData(form);
  const given = questions.flatMap(({ type, labels }, number) => {
    const value = `${data.get(`q${number}`) ?? ""}`;
    if (!value.trim()) return [];
    if (type === "choice") return [[number, labels[Number(value) - 1]]];
    return [[number, type === "text" ? value : Number(value)]];
  });
  return Object.fromEntries(given);
}
