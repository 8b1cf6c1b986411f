// The total in large type, and the first panel: what needs attention, then the figures.

import { button, facts, figureRows, fill, h, icon } from "../dom.js";
import { tr, trn } from "../language.js";
import { blankForm } from "../terms.js";
import { termsLine } from "../words.js";
import { editDetails, editTerms } from "./forms.js";
import { overviewCard } from "./overview.js";
import { addPhoto } from "./photos.js";

const setScale = [tr("Set the scale"), ({ open }) => open("edit", "ruler")];
const another = [tr("Add photo"), ({ session }) => addPhoto(session)];
const aside = [tr("Take one more"), ({ session }) => addPhoto(session, "along", tr("A step to the side"))];
const flush = [tr("It is flush"), ({ session }) => session.edit({ action: "scale", values: { level: "middle" } })];
const add = [tr("Add what is hidden"), ({ open }) => open("edit", "add")];
const term = (label, name) => [label, ({ session }) => editTerms(session, name)];
const accept = [tr("It is right"), ({ session }) => session.edit({ action: "terms", values: { unusual: "accept" } })];
const changeTerms = [term(tr("Change the terms"))];

/** By a notice's code: its buttons, each a label and what it does. */
const REMEDIES = {
  ...each("no_scale scale_stops_at_gap scales_disagree tape_disagrees taped_other_ends uncertain_scale", [setScale]),
  ...each("marker_unread marker_not_found no_focal_length stack_length_unused no_known_object", [setScale]),
  ...each("leaves_frame sweep_gap", [another]),
  ...each("bark_unknown mixed_ends species_unknown length_outside_rule outside_table ends_assumed", changeTerms),
  ...each("term_unused term_unpriced load_incomplete mass_unknown mass_law_incomplete minimum_unknown", changeTerms),
  implausible_size: [setScale, accept],
  implausible_weight: [term(tr("Enter the weight"), "weight_kg"), accept],
  ...each("second_photo no_parallax", [aside, flush]),
  heap_above_scale: [aside],
  marker_hides_objects: [add],
  set_aside: [[tr("Count them"), ({ session }) => session.edit({ action: "restore", objects: "set_aside" })]],
  length_m: [term(tr("Enter the length"), "length_m")],
  weight_kg: [term(tr("Enter the weight"), "weight_kg")],
  species: [term(tr("Enter the species"), "species")],
};

function each(codes, remedies) {
  return Object.fromEntries(codes.split(" ").map((code) => [code, remedies]));
}

function checkLabel({ doubtful, kind }) {
  return doubtful.every(({ id }) => id)
    ? trn("Check this {noun}", "Check these {count} {plural}", doubtful.length, kind)
    : trn("Check this place", "Check these {count} places", doubtful.length);
}

export function headline(session) {
  const { summary, preset, state, form, kind } = session.view;
  const told =
    (kind.trade === "timber" && summary?.terms_line) ||
    termsLine(form) ||
    (form.some(({ value }, place) => value !== (blankForm(kind.name)[place] ?? { value }).value) && tr("Own terms"));
  const line = [preset, told].filter(Boolean).join(": ") || tr("Set the terms");
  const terms = h(
    "button.terms",
    { onclick: () => editTerms(session), title: tr("Change the terms") },
    h("span", line),
    icon("edit"),
  );
  if (!summary)
    return [h("p.figure", h("b", "–"), h("span", state === "queued" ? tr("measuring") : tr("no result"))), terms];
  const figure = ({ number, unit, plus_minus: doubt, complete }) =>
    h(
      "p.figure",
      h("b", number),
      h("span", unit, doubt && ` ${doubt}`, !complete && h("small.flag", tr("incomplete"))),
    );
  const figures = summary.headline.filter(({ name }) => name !== "value");
  return [h(session.isMeasuring ? ".figures.stale" : ".figures", figures.map(figure)), terms];
}

export function resultPanel({ session, viewer, open }) {
  const [element, overview] = [h(".column"), overviewCard({ session, viewer, open })];
  viewer.tool = {
    tap: (point, object) => {
      session.pick(object ? [object] : []);
      if (object) open("edit", "select");
    },
  };
  const notice = ({ code, message, photo }) => {
    const remedy = ([label, action]) =>
      button(label, async () => {
        if (photo) await session.showPhoto(photo);
        return action({ session, open });
      });
    const buttons = (REMEDIES[code] ?? []).map(remedy);
    return buttons.length > 1 || message.length > 70
      ? h(".notice.column", h("p", message), buttons.length > 0 && h(".row.even", buttons))
      : h(".notice.row.tight", h("p.grow", message), buttons);
  };
  const update = () => {
    const { summary, warnings, error, kind, details } = session.view;
    const doubtful = session.view.doubtful.length;
    const explained = summary?.headline.filter(({ note, name }) => note && name !== "value");
    const value = summary?.headline.filter(({ name }) => name === "value");
    overview.update();
    fill(
      element,
      error &&
        h(
          ".notice.bad.column",
          { role: "alert" },
          error.message,
          button(tr("Try again"), () => session.retry()),
        ),
      kind.name === "any" &&
        summary &&
        button(tr("Tap an example"), () => open("edit", "like"), { symbol: "like", look: "primary" }),
      value?.length > 0 && h("section.card", facts(figureRows(value))),
      summary?.hints.map(notice),
      warnings.filter(({ code }) => code !== "photo_failed").map(notice),
      overview.element,
      doubtful > 0 && button(checkLabel(session.view), () => open("edit", "check"), { symbol: "eye", look: "primary" }),
      h(
        ".row.even",
        button(tr("Add photo"), () => addPhoto(session), { symbol: "plus" }),
        button(details.name ? tr("Rename") : tr("Name it"), () => editDetails(session), { symbol: "details" }),
      ),
      explained?.length > 0 && h("section.card", facts(figureRows(explained))),
      summary?.groups.map(({ title, figures }) => h("section.card", h("h2", title), facts(figureRows(figures)))),
    );
  };
  return { element, update };
}
