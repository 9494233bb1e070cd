import { byId, make } from "./dom.js";
import { answers, field } from "./form.js";

/**
 * @typedef {object} Payment
 * @property {string} code
 * @property {string} label
 * @property {string} button
 * @property {string | null} address
 * @property {Record<string, string> | null} fields
 *
 * @typedef {object} Page
 * @property {string} title
 * @property {string} [text]
 * @property {import("./form.js").Question[]} questions
 * @property {Record<string, string>} buttons
 * @property {string} [confirm]
 * @property {number} [minWidth]
 * @property {Payment} [payment]
 */

const SETTLE = 500; // milliseconds in which a tap was still meant for the page before

/**
 * Show a page of text, questions and buttons, as the server describes it.
 * @param {Page} page
 * @param {(choice: string, answers: object) => void} submit
 */
export function showPage(page, submit) {
  const buttons = Object.entries(page.buttons).map(([value, label]) =>
    make("button", { value, className: value === "yes" ? "primary" : "" }, label),
  );
  const fields = page.questions.map((question, n) => field(question, n, "stacked"));
  const form = make("form", {}, ...fields, make("div", { className: "buttons" }, ...buttons));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const choice = event.submitter?.getAttribute("value") ?? "yes";
    if (choice === "no" && page.confirm && !confirm(page.confirm)) return;
    submit(choice, answers(form, page.questions));
  });
  const title = make("h2", { tabIndex: -1 }, page.title);
  const text = page.text ? [make("p", { className: "prose" }, page.text)] : [];
  const forms = [
    ...(page.payment ? [payment(page.payment)] : []),
    ...(buttons.length ? [form] : []),
  ];
  for (const { style } of forms) {
    style.pointerEvents = "none";
    setTimeout(() => style.removeProperty("pointer-events"), SETTLE);
  }
  byId("page").replaceChildren(title, ...text, ...forms);
  title.focus({ preventScroll: true });
  if (screen.width < (page.minWidth ?? 0)) submit("small", {});
}

/** @param {Payment} payment */
function payment({ code, label, button, address, fields }) {
  const shown = make("p", {}, `${label}: `, make("strong", { id: "code", dir: "ltr" }, code));
  const form = make("form", {}, shown);
  if (address && fields) {
    Object.assign(form, { method: "post", action: address });
    for (const [name, value] of Object.entries(fields)) {
      form.append(make("input", { type: "hidden", name, value }));
    }
    form.append(
      make("div", { className: "buttons" }, make("button", { className: "primary" }, button)),
    );
  } else if (address) {
    const link = make("a", { href: address, className: "button primary" }, button);
    form.append(make("div", { className: "buttons" }, link));
  }
  return form;
}
