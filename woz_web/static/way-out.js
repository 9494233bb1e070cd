import { byId } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Shelf } from "./storage.js";

// The subject has left, so what they never sent must not stay in this browser.
const { token = "" } = byId("way-out").dataset;
new Drafts(token.split("-")[0]).discard();
const outbox = new Shelf(`outbox ${token}`);
for (const id of outbox.keys()) outbox.remove(id);
