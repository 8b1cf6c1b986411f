// The first screen: choose a preset, take a photo.

import { get, post } from "../api.js";
import { button, fill, h } from "../dom.js";
import { tr } from "../language.js";
import { outbox, sendPhotos } from "../outbox.js";
import { sendingStatus } from "../sending.js";
import { choose } from "../sheet.js";
import { photoSources } from "../sources.js";
import { activePreset, known, refreshSetup } from "../state.js";
import { editPreset } from "../terms.js";
import { termsLine } from "../words.js";
import { tallyList } from "./lines.js";

export async function takeScreen(signal) {
  await refreshSetup();
  const open = (id) => location.assign(`#/tally/${id}`);
  const onFiles = async (files, isWalk) => {
    const [setup, role] = [activePreset().setup, files.length > 1 && !isWalk ? await askAbout(files) : "along"];
    if (role === "apart") {
      for (const file of files) await sendPhotos([file], { setup });
      location.assign("#/history");
    } else if (role) open(await sendPhotos(files, { role, setup }));
  };
  const onCapture = async () => open((await post("/api/box/capture", { setup: activePreset().setup })).id);
  return [
    h(
      "header.bar",
      h("a.brand", { href: "#/" }, h("img", { src: "/static/logo.svg", alt: "", width: 32, height: 32 }), "tallycam"),
      button(tr("History"), "#/history", { symbol: "history", look: "plain" }),
      button(tr("Setup"), "#/setup", { symbol: "setup", look: "plain square" }),
    ),
    h(
      "main.page.take",
      h(".column", presetCard(), sendingStatus(signal), photoSources({ onFiles, onCapture })),
      latest(signal),
    ),
  ];
}

function askAbout(files) {
  return choose(tr("What do these {count} photos show?", { count: files.length }), [
    {
      value: "along",
      symbol: "along",
      label: tr("One stack or table"),
      hint: tr("They overlap, and each object counts once"),
    },
    { value: "sample", symbol: "box", label: tr("Samples of one lot"), hint: tr("Crates, say, added up in one tally") },
    { value: "apart", symbol: "photos", label: tr("Separate tallies"), hint: tr("One for each photo") },
  ]);
}

function presetCard() {
  const card = h("section.card.presets");
  const chips = h(".chips", { role: "group", "aria-label": tr("Presets") });
  const then = (action) => async () => {
    try {
      await action();
    } finally {
      show();
    }
  };
  const activate = async (name) => {
    known.setup.active = name;
    await post("/api/presets/active", { name }).catch((error) => {
      if (error.code !== "offline") throw error; // Each photo carries its terms, so the choice holds on this phone.
    });
  };
  const show = () => {
    const active = activePreset();
    const chip = ({ name }) =>
      button(
        name,
        then(() => activate(name)),
        { "aria-pressed": name === active.name },
      );
    const line =
      termsLine(active.form) || (active.kind === "any" ? tr("Tap an example in the photo") : tr("No terms set"));
    const { scrollLeft } = chips;
    fill(chips, known.setup.presets.map(chip));
    fill(
      card,
      h(".row.tight", chips, button(tr("New preset"), then(editPreset), { symbol: "plus", look: "square" })),
      h(
        ".row.tight",
        h("p.grow", line),
        button(
          tr("Edit"),
          then(() => editPreset(active)),
          { symbol: "edit", look: "plain" },
        ),
      ),
    );
    chips.scrollLeft = scrollLeft;
    requestAnimationFrame(() =>
      chips.querySelector("[aria-pressed=true]").scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
  };
  show();
  return card;
}

function latest(signal) {
  const section = h("section.column");
  const show = async () => {
    const history = await get("/api/tallies?limit=4").catch(() => null);
    if (!history || signal.aborted) return;
    fill(section, history.total ? [h("h2", tr("Latest")), tallyList(history.tallies)] : firstSteps());
    if (history.tallies.some(({ state }) => state === "queued")) setTimeout(show, 1000);
  };
  outbox.addEventListener("sent", show, { signal });
  show();
  return section;
}

function firstSteps() {
  return h(
    ".card",
    h("h2", tr("Your first tally")),
    h(
      "ol.steps",
      h("li", tr("Fix the marker sheet to the stack, or lay it on the table. You can also set a ruler afterwards.")),
      h("li", tr("Stand square to the stack, with all of it in the picture.")),
      h("li", tr("Take the photo, and one more a step to the side. It is counted here, with no network.")),
    ),
    button(tr("Print the marker sheet"), "#/setup", { symbol: "report" }),
  );
}
