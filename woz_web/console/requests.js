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
    if (![401, 403].includes(response.status)) return await response.json();
    return { error: "You are signed out, so nothing was saved. Reload the page to sign in." };
  } catch {
    return { error: "The server did not answer, so nothing was saved. Try again." };
  }
}
