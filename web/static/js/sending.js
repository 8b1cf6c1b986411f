// What is still in the outbox, and what stands in its way.

import { saveFile } from "./api.js";
import { button, fill, h } from "./dom.js";
import { discard, isGoing, outbox, tryAgain, waiting } from "./outbox.js";
import { confirm } from "./sheet.js";
import { counted } from "./words.js";

/** Of one tally, or of all. It keeps itself up to date, and is hidden when there is nothing to tell. */
export function sendingStatus(signal, tally) {
  const element = h(".column");
  const bar = h("progress", { "aria-label": "Sent so far" });
  const own = () => waiting.filter((item) => !tally || item.tally === tally);
  const showProgress = () => {
    bar.value = own().find(isGoing)?.progress ?? 0;
  };
  const show = () => {
    const going = own().filter(isGoing);
    const photos = counted(going.length, "photo", "photos");
    const status = waiting.some(({ problem }) => problem?.code === "offline")
      ? h("p.notice", `The box cannot be reached. This phone holds ${photos} and keeps trying.`)
      : h(".notice.good", `Sending ${photos}…`, bar);
    fill(
      element,
      going.length > 0 && status,
      own()
        .filter((item) => !isGoing(item))
        .map(refusal),
    );
    element.hidden = !own().length;
    showProgress();
  };
  outbox.addEventListener("change", show, { signal });
  outbox.addEventListener("progress", showProgress, { signal });
  show();
  return element;
}

function refusal(item) {
  const drop = async () =>
    (await confirm("Discard this photo?", "The box does not have it.", "Discard")) && discard(item);
  return h(
    ".notice.bad.column",
    { role: "alert" },
    item.problem.message,
    h(
      ".row.even",
      button("Try again", () => tryAgain(item)),
      button("Save to phone", () => saveFile(item.file, item.name)),
      button("Discard", drop),
    ),
  );
}
