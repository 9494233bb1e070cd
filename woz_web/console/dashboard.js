/** Keeps the parts marked `data-live` up to date, without disturbing a selection or the focus. */

const EVERY = 2000;

async function refresh() {
  let problem = "The server is not answering.";
  try {
    const response = await fetch(location.pathname);
    if (response.status === 401) return location.reload();
    if (response.status <= 500) problem = "The server could not renew this page.";
    if (!response.ok) throw new Error(response.statusText);
    const html = await response.text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      const selecting = getSelection()?.containsNode(part, true) && !getSelection()?.isCollapsed;
      if (next && !next.isEqualNode(part) && !selecting) part.replaceWith(next);
    }
    delete document.body.dataset.stale;
  } catch {
    document.body.dataset.stale = problem;
  }
  setTimeout(refresh, EVERY);
}

setTimeout(refresh, EVERY);

addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
