/** @type {Record<number, string>} */
const REFUSALS = {
  401: "You are signed out, so nothing was saved. Reload the page to sign in.",
  403: "This page is out of date, so nothing was saved. Reload it.",
  413: "That is too long, so nothing was saved.",
  500: "The server could not do that, so nothing was saved. Its log may say why.",
};
const SILENCE = "The server did not answer, so nothing was saved. Try again.";

/**
 * Posts an annotator's or a typist's work. A failure resolves to an `error` too.
 * @param {string} address
 * @param {string} token
 * @param {object} work
 */
export async function post(address, token, work) {
  const body = new URLSearchParams({ token, work: JSON.stringify(work) });
  try {
    const response = await fetch(address, { method: "POST", body });
    const error = REFUSALS[response.status];
    return error ? { error } : await response.json();
  } catch {
    return { error: SILENCE };
  }
}
