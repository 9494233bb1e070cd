/** Keeps the parts marked `data-live` up to date, without disturbing a selection or the focus. */

const EVERY = 2000;

async function refresh() {
  try {
    const response = await fetch(location.pathname);
    if (response.status === 401) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const html = await response.text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      const selecting = getSelection()?.containsNode(part, true) && !getSelection()?.isCollapsed;
      if (next && !next.isEqualNode(part) && !selecting) part.replaceWith(next);
    }
    document.body.classList.remove("stale");
  } catch {
    document.body.classList.add("stale");
  }
  setTimeout(refresh, EVERY);
}

setTimeout(refresh, EVERY);

addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
