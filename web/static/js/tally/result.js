// The total in large type, and the first panel: what needs attention, then the figures.

import { button, facts, fill, h, icon } from "../dom.js";
import { doubtfulOf } from "./check.js";
import { editDetails, editTerms } from "./forms.js";
import { addPhoto } from "./photos.js";

const REMEDIES = {
  scale: "Set the scale",
  length_m: "Enter the length",
  weight_kg: "Enter the weight",
  species: "Enter the species",
};

export function headline(session) {
  const { summary, preset, complete, state } = session.view;
  const line = [preset, summary?.terms_line].filter(Boolean).join(": ") || "Set the terms";
  const terms = h(
    "button.terms",
    { onclick: () => editTerms(session), title: "Change the terms" },
    h("span", line),
    icon("edit"),
  );
  if (!summary) return [h("p.figure", h("b", "–"), h("span", state === "queued" ? "measuring" : "no result")), terms];
  const [count, ...others] = summary.headline;
  const amount = others.find(({ label }) => label !== "Value");
  const figure = ({ number, unit, plus_minus: doubt }, ...more) =>
    h("p.figure", h("b", number), h("span", unit, doubt && ` ${doubt}`, more));
  return [
    h(
      session.isMeasuring ? ".figures.stale" : ".figures",
      figure(count, !complete && h("small.flag", "incomplete")),
      amount && figure(amount),
    ),
    terms,
  ];
}

const figureRows = (figures) =>
  figures.map(({ label, text, plus_minus: doubt, note }) => [label, `${text} ${doubt}`.trim(), note]);

export function resultPanel({ session, viewer, open }) {
  const element = h(".column");
  viewer.tool = {
    tap: (point, object) => {
      session.pick(object ? [object] : []);
      if (object) open("edit", "select");
    },
  };
  const remedy = ({ code, message }) =>
    h(
      ".notice.row.tight",
      h("p.grow", message),
      button(REMEDIES[code] ?? "Set", () => (code === "scale" ? open("edit", "ruler") : editTerms(session, code))),
    );
  const update = () => {
    const { summary, warnings, error, kind, details } = session.view;
    const doubtful = doubtfulOf(session.view).length;
    const explained = summary?.headline.filter(({ note }) => note);
    fill(
      element,
      error &&
        h(
          ".notice.bad.column",
          { role: "alert" },
          error.message,
          button("Try again", () => session.retry()),
        ),
      kind.name === "any" &&
        summary &&
        button("Tap an example", () => open("edit", "like"), { symbol: "like", look: "primary" }),
      summary?.hints.map(remedy),
      warnings.filter(({ code }) => code !== "photo_failed").map(({ message }) => h("p.notice", message)),
      doubtful > 0 &&
        button(
          doubtful === 1 ? `Check this ${kind.noun}` : `Check these ${doubtful} ${kind.plural}`,
          () => open("edit", "check"),
          { symbol: "eye", look: "primary" },
        ),
      h(
        ".row.even",
        button("Add photo", () => addPhoto(session), { symbol: "plus" }),
        button(details.name ? "Rename" : "Name it", () => editDetails(session), { symbol: "details" }),
      ),
      explained?.length > 0 && h("section.card", facts(figureRows(explained))),
      summary?.groups.map(({ title, figures }) => h("section.card", h("h2", title), facts(figureRows(figures)))),
    );
  };
  return { element, update };
}
