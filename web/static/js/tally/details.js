// The panels of words: what is known of the tally, and the report.

import { button, facts, fill, h, toast } from "../dom.js";
import { reportButtons } from "../reports.js";
import { blankForm } from "../terms.js";
import { termRows, when } from "../words.js";
import { editDetails, editTerms, placeText } from "./forms.js";
import { addPhoto, photoList } from "./photos.js";

const card = (title, action, ...content) =>
  h("section.card", h(".row.tight.heading", h("h2.grow", title), action), content);
const editButton = (what, action) =>
  button("Edit", action, { symbol: "edit", look: "plain", "aria-label": `Edit the ${what}` });

function detailsCard(session) {
  const { name, lot, owner, notes, time, time_is_guess: isGuess, place } = session.view.details;
  const rows = [
    ["Name", name || "–"],
    ["Lot", lot || "–"],
    ["Owner", owner || "–"],
    ["Time", when(time), isGuess && "a guess: the box did not know the time"],
    ["Place", placeText(place) || "–"],
  ];
  return card(
    "Details",
    editButton("details", () => editDetails(session)),
    facts(rows),
    notes && h("p.notes", notes),
  );
}

function termsCard(session, title) {
  const { form, kind, summary } = session.view;
  const rows = termRows(form, blankForm(kind.name));
  return card(
    title,
    editButton("terms", () => editTerms(session)),
    rows.length ? facts(rows) : h("p.soft", "None are set."),
    summary?.hints.map(({ message }) => h("p.notice", message)),
  );
}

export function detailsPanel({ session }) {
  const element = h(".column");
  const toBin = async () => {
    await session.edit({ action: "bin" });
    toast("Moved to the bin. History has it until the bin is emptied.");
    location.assign("#/");
  };
  const update = () => {
    const { summary, corrections, revision, binned } = session.view;
    fill(
      element,
      detailsCard(session),
      card(
        "Photos",
        button("Add", () => addPhoto(session), { symbol: "plus", look: "plain" }),
        photoList(session),
      ),
      card(
        "Method",
        h("small", `Revision ${revision}`),
        [...(summary?.method ?? []), { label: "Corrections", text: `${corrections.join("; ") || "None"}.` }].map(
          ({ label, text }) => h("p", h("b", `${label}. `), text),
        ),
      ),
      !binned && button("Move to the bin", toBin, { symbol: "bin", look: "danger" }),
    );
  };
  return { element, update };
}

export function reportPanel({ session }) {
  const element = h(".column");
  const update = () => {
    const { summary, complete } = session.view;
    if (!summary || session.isMeasuring) return fill(element, h("p.empty", "A report needs a result."));
    fill(
      element,
      !complete && h("p.notice", "The total is incomplete, and the report will say so."),
      termsCard(session, "Are these terms right?"),
      reportButtons((suffix) => `${session.address}/report.${suffix}`, `/api/archive?tally=${session.id}`),
      detailsCard(session),
    );
  };
  return { element, update };
}
