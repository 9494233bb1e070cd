import { byId, typed } from "../static/dom.js";

/** The buttons that act on the session as a whole. */

/**
 * Whether it is for this wizard to reply.
 * @param {import("./status.js").View | undefined} view
 * @param {string} me
 */
export function steers(view, me) {
  return view?.wizard === me && view.stage === "talking" && !view.autopilot;
}

/**
 * @param {import("./status.js").View | undefined} view none while a session is being opened
 * @param {string} me
 * @param {[name: string, step: unknown]} primary what Enter does now
 */
export function showActions(view, me, [name, step]) {
  const [mine, stage] = [view?.wizard === me, view?.stage ?? ""];
  const under = mine && ["talking", "rating", "closing"].includes(stage);
  const enabled = {
    go: step,
    stall: steers(view, me),
    undo: steers(view, me),
    mistake: mine && view?.dialogue,
    helm: stage === "talking" && view?.takeover && (view.autopilot || mine),
    "hand-over": under,
    dismiss: under,
  };
  for (const [id, on] of Object.entries(enabled)) typed(id, HTMLButtonElement).disabled = !on;
  if (!view) return;
  byId("go-label").textContent = name;
  byId("helm").hidden = !view.takeover;
  byId("helm-label").textContent = view.autopilot ? "Take over" : "Hand back";
}
