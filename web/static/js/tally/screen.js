// A tally: its total, its picture, and one of five panels.

import { attempt, button, fill, h, icon, topBar } from "../dom.js";
import { editQueue } from "../edits.js";
import { outbox, waiting } from "../outbox.js";
import { Viewer } from "../picture/viewer.js";
import { sendingStatus } from "../sending.js";
import { refreshSetup } from "../state.js";
import { capital } from "../words.js";
import { correctPanel } from "./correct.js";
import { detailsPanel, reportPanel } from "./details.js";
import { headline, resultPanel } from "./result.js";
import { Session } from "./session.js";
import { sizesPanel } from "./sizes.js";

const PANELS = {
  result: ["Result", resultPanel],
  edit: ["Correct", correctPanel],
  sizes: ["Sizes", sizesPanel],
  details: ["Details", detailsPanel],
  report: ["Report", reportPanel],
};

/**
 * A panel is a function of {session, viewer, open} and of what `open` passed on. It gives {element, update}, and may
 * set the viewer's tool.
 */
export async function tallyScreen(signal, id) {
  const [session, viewer] = [new Session(id, signal), new Viewer()];
  const bar = topBar("Tally", "#/", button("New", "#/", { symbol: "camera", look: "plain" }));
  const [total, status, body, tabs] = [h("section.headline"), h(".status"), h(".panel"), h("nav.tabs")];
  const main = h("main.tally", { "data-panel": "result" },
    total, stage(session, viewer), h(".side", status, sendingStatus(signal, id), body), tabs);
  let panel;

  const open = (name, ...passed) => {
    const tab = ([other, [label]]) =>
      h("button", { "aria-current": other === name, disabled: !session.view, onclick: () => open(other) }, icon(other), label);
    fill(tabs, Object.entries(PANELS).map(tab));
    if (!session.view) return;
    main.dataset.panel = name;
    viewer.tool = {};
    panel = PANELS[name][1]({ session, viewer, open }, ...passed);
    panel.update();
    fill(body, panel.element).parentElement.scrollTop = 0;
    viewer.redraw();
  };
  const showStatus = () => fill(status, statusOf(session));
  session.on("tally", () => {
    bar.querySelector("h1").textContent = session.view.details.name || capital(session.view.kind.plural);
    fill(total, headline(session));
    panel ? panel.update() : open("result");
  });
  session.on("pick", () => panel.update());
  session.on("tally problem", showStatus);
  editQueue.addEventListener("change", showStatus, { signal });
  outbox.addEventListener("change", showStatus, { signal });

  open("result");
  refreshSetup().catch(() => {}); // The forms fall back on what the tally itself tells.
  session.watch();
  return h(".whole-screen", bar, main);
}

function statusOf(session) {
  const { problem, latest } = session;
  if (editQueue.isOffline) return h("p.notice", "The box cannot be reached. Your changes are held on this phone, and will be sent.");
  if (problem && !waiting.some(({ tally }) => tally === session.id)) return h("p.notice.bad", problem.message);
  if (latest?.binned) {
    return h(".notice.row.tight", h("p.grow", "This tally is in the bin."), button("Restore", () => session.edit({ action: "bin", binned: false })));
  }
  if (!session.isMeasuring) return null;
  const [done, all] = [latest.photos.filter(({ state }) => state !== "queued").length, latest.photos.length];
  const bar = h("progress", { "aria-label": "Measured so far", ...(all > 1 && { max: all, value: done }) });
  return h(".notice.good", all > 1 ? `Measuring photo ${done + 1} of ${all}…` : "Measuring…", bar);
}

/** The phone's own copy, to look at until the box has the photo and has measured it. */
function unsentPicture(session) {
  const file = waiting.find(({ id }) => id === session.id)?.file;
  if (!file) return null;
  const src = URL.createObjectURL(file);
  const onload = () => URL.revokeObjectURL(src);
  return h("img.unsent", { src, alt: "", onload, onerror: ({ target }) => { onload(); target.remove(); } });
}

function stage(session, viewer) {
  const [history, pager] = [h(".corner.left"), h(".corner.pager")];
  const float = (label, symbol, action, enabled = true) => button(label, action, { symbol, look: "square", disabled: !enabled });
  const undo = (action) => session.edit({ action });
  const meanwhile = unsentPicture(session);
  let shownAddress;

  const showImage = (photo) => {
    const address = `${session.address}/photos/${photo.id}/view.jpg`;
    if (address === shownAddress) return;
    viewer.setPhoto(photo.size, null);
    shownAddress = null;
    if (photo.state !== "done") return; // Asking now would only hold up its result.
    const image = new Image();
    image.onload = () => {
      if (address === shownAddress) viewer.setPhoto(photo.size, image);
      meanwhile?.remove();
    };
    image.onerror = () => { shownAddress = null; };
    image.src = shownAddress = address;
  };
  session.on("tally", () => {
    const { photo, view: { photos }, latest } = session;
    const place = photos.indexOf(photo);
    const turn = (label, symbol, step) => float(label, symbol, () => session.showPhoto(photos[place + step].id), Boolean(photos[place + step]));
    showImage(photo);
    viewer.setObjects(session.objects);
    fill(history, (latest.can_undo || latest.can_redo) && [
      float("Undo", "undo", () => undo("undo"), latest.can_undo), float("Redo", "redo", () => undo("redo"), latest.can_redo),
    ]);
    fill(pager, photos.length > 1 && [
      turn("Previous photo", "back", -1), h("b", `${place + 1}/${photos.length}`, photo.role === "back" && " back"), turn("Next photo", "next", 1),
    ]);
  });
  session.on("tally pick", () => { viewer.selected = session.picked; viewer.redraw(); });
  addEventListener("keydown", (event) => {
    if (event.key?.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || event.target.closest("dialog, input")) return;
    attempt(() => undo(event.shiftKey ? "redo" : "undo"));
  }, { signal: session.signal });
  return h(".stage", meanwhile, viewer.canvas, history, pager, h(".corner.right", float("Show the whole photo", "fit", () => viewer.fit())));
}
