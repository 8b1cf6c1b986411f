// A tally: its total, its picture, and one of five panels.

import { button, fill, h, icon, toast, topBar } from "../dom.js";
import { editQueue } from "../edits.js";
import { tr } from "../language.js";
import { outbox, waiting } from "../outbox.js";
import { Viewer } from "../picture/viewer.js";
import { deleteForGood } from "../screens/lines.js";
import { sendingStatus } from "../sending.js";
import { known, refreshSetup } from "../state.js";
import { capital } from "../words.js";
import { correctPanel } from "./correct.js";
import { detailsPanel, reportPanel } from "./details.js";
import { headline, resultPanel } from "./result.js";
import { Session } from "./session.js";
import { sizesPanel } from "./sizes.js";
import { stage } from "./stage.js";

const PANELS = {
  result: [tr("Result"), resultPanel],
  edit: [tr("Correct"), correctPanel],
  sizes: [tr("Sizes"), sizesPanel],
  details: [tr("Details"), detailsPanel],
  report: [tr("Report"), reportPanel],
};

/**
 * A panel is a function of {session, viewer, open} and of what `open` passed on. It gives {element, update}, and may
 * set the viewer's tool.
 */
export async function tallyScreen(signal, id) {
  const [session, viewer] = [new Session(id, signal), new Viewer()];
  const bar = topBar(tr("Tally"), known.cameFrom, button(tr("New"), "#/", { symbol: "camera", look: "plain" }));
  const [total, status, body, tabs] = [h("section.headline"), h(".status"), h(".panel"), h("nav.tabs")];
  const main = h(
    "main.tally",
    { "data-panel": "result" },
    total,
    stage(session, viewer),
    h(".side", status, sendingStatus(signal, id), body),
    tabs,
  );
  let panel;

  const open = (name, ...passed) => {
    const tab = ([other, [label]]) =>
      h(
        "button",
        { "aria-current": other === name, disabled: !session.view, onclick: () => open(other) },
        icon(other),
        label,
      );
    fill(tabs, Object.entries(PANELS).map(tab));
    if (!session.view) return;
    main.dataset.panel = name;
    viewer.tool = {};
    panel = PANELS[name][1]({ session, viewer, open }, ...passed);
    panel.update();
    fill(body, panel.element).parentElement.scrollTop = 0;
    viewer.redraw();
  };
  let before;
  const tellOfSurerFigure = ({ photos, summary, state }) => {
    if (state === "queued") return;
    const doubt = summary?.headline.find(({ plus_minus: told }) => told)?.plus_minus;
    if (doubt && before?.doubt && photos.length > before.photos && doubt !== before.doubt)
      toast(tr("With this photo, {before} has become {now}.", { before: before.doubt, now: doubt }));
    before = { photos: photos.length, doubt };
  };
  const showStatus = () => fill(status, statusOf(session));
  session.on("tally", () => {
    bar.querySelector("h1").textContent = session.view.details.name || capital(session.view.kind.plural);
    fill(total, headline(session));
    tellOfSurerFigure(session.view);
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
  if (editQueue.isOffline)
    return h("p.notice", tr("The box cannot be reached. Your changes are held on this phone, and will be sent."));
  if (problem && !waiting.some(({ tally }) => tally === session.id)) return h("p.notice.bad", problem.message);
  if (latest?.binned) {
    const line = { id: session.id, ...latest.details, plural: latest.kind.plural };
    const deleteIt = async () => (await deleteForGood([line])) && location.assign(known.cameFrom);
    return h(
      ".notice.column",
      tr("This tally is in the bin."),
      h(
        ".row.even",
        button(tr("Restore"), () => session.edit({ action: "bin", binned: false })),
        button(tr("Delete for good"), deleteIt, { look: "danger" }),
      ),
    );
  }
  if (!session.isMeasuring) return null;
  const [done, all] = [latest.photos.filter(({ state }) => state !== "queued").length, latest.photos.length];
  const bar = h("progress", { "aria-label": tr("Measured so far"), ...(all > 1 && { max: all, value: done }) });
  return h(
    ".notice.good",
    all > 1 ? tr("Measuring photo {number} of {all}…", { number: Math.min(done + 1, all), all }) : tr("Measuring…"),
    bar,
  );
}
