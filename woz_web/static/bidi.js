// The report has no scripts, so the server has the same patterns.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const NEXT_DIGIT = String.raw`(?:\)?[ \xa0.\-/]?\(?\p{Nd})`;
const NUMBER = new RegExp(String.raw`(\(?(?:\+\p{Nd}${NEXT_DIGIT}*|\p{Nd}${NEXT_DIGIT}{6,}))`, "u");

/**
 * Text to put on a page. Among words that run from right to left, a browser would reverse the
 * groups of `+20 2 5550 120`, so each number with a plus or with seven digits is set apart.
 * @param {string} text
 * @returns {Node | string}
 */
export function inOrder(text) {
  const parts = document.dir === "rtl" || RIGHT_TO_LEFT.test(text) ? text.split(NUMBER) : [];
  if (parts.length < 2) return text;
  const whole = document.createElement("span");
  for (const [place, part] of parts.entries()) {
    const number = place % 2 ? document.createElement("span") : null;
    if (number) Object.assign(number, { dir: "ltr", textContent: part });
    whole.append(number ?? part);
  }
  return whole;
}
