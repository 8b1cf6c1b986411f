// Corrections on their way to the box: in order, and kept on the phone until the box has them.

import { pause, post, uuid } from "./api.js";
import { toast } from "./dom.js";

const RETRY_MS = 1500;
const PREFIX = "edit ";
let last = Promise.resolve();

export const editQueue = Object.assign(new EventTarget(), { length: 0, isOffline: false });

function report(change, isOffline) {
  Object.assign(editQueue, { length: editQueue.length + change, isOffline });
  editQueue.dispatchEvent(new Event("change"));
}

async function deliver(key, tally, request) {
  for (;;) {
    const outcome = await post(`/api/tallies/${tally}/edits`, request).catch((error) => error);
    if (outcome.code === "offline" || outcome.code === "not_paired") {
      report(0, true);
      await pause(RETRY_MS);
      continue;
    }
    localStorage.removeItem(key);
    report(-1, false);
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }
}

function enqueue(key, tally, request) {
  report(1, editQueue.isOffline);
  const delivered = last.then(() => deliver(key, tally, request));
  last = delivered.catch(() => {});
  return delivered;
}

/** Resolves to the tally as it is after the edit. */
export function sendEdit(tally, request) {
  const whole = { id: uuid(), ...request };
  const key = `${PREFIX}${Date.now()} ${String(editQueue.length).padStart(5, "0")} ${whole.id}`;
  localStorage.setItem(key, JSON.stringify([tally, whole]));
  return enqueue(key, tally, whole);
}

export function resumeEdits() {
  for (const key of Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .sort()) {
    enqueue(key, ...JSON.parse(localStorage[key])).catch((error) => toast(error.message, "bad"));
  }
}
