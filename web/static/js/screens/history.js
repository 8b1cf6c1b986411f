// All tallies: search, filters, totals by lot, and the bin.

import { get, post, query, remove } from "../api.js";
import { attempt, button, facts, fill, h, toast, topBar } from "../dom.js";
import { outbox } from "../outbox.js";
import { reportButtons } from "../reports.js";
import { sendingStatus } from "../sending.js";
import { confirm, fields, sheet } from "../sheet.js";
import { refreshSetup } from "../state.js";
import { capital, counted, number } from "../words.js";
import { tallyLine } from "./lines.js";

const PAGE = 30;
const MAX_PAGE = 200;
const TABS = { tallies: "Tallies", lots: "Lots", bin: "Bin" };
const wanted = { words: "", kind: "", since: "", until: "", lot: null };
let tab = "tallies";

const asked = (more = {}) => query({ ...wanted, binned: tab === "bin" ? 1 : null, ...more });
const tallies = (count) => counted(count, "tally", "tallies");

export async function historyScreen(signal) {
  const setup = await refreshSetup();
  const [controls, list] = [h(".column"), h(".column")];
  let turn = 0;
  let soon;

  const show = async () => {
    clearTimeout(soon);
    const mine = ++turn;
    const content = await attempt(() => (tab === "lots" ? lots(change) : lines(show, showSoon)));
    if (mine === turn && content) fill(list, content);
  };
  const showSoon = (ms) => {
    clearTimeout(soon);
    soon = setTimeout(() => signal.aborted || show(), ms);
  };
  const change = (filters, newTab = tab) => {
    Object.assign(wanted, filters);
    tab = newTab;
    const tabButton = ([name, label]) =>
      button(label, () => change({ lot: null }, name), { "aria-pressed": name === tab });
    const lifter = (name, label) =>
      button(label, () => change({ [name]: name === "lot" ? null : "" }), { symbol: "close" });
    const chips = [
      wanted.lot !== null && lifter("lot", wanted.lot || "No lot"),
      wanted.kind && lifter("kind", capital(wanted.kind)),
      wanted.since && lifter("since", `From ${wanted.since}`),
      wanted.until && lifter("until", `To ${wanted.until}`),
    ].filter(Boolean);
    fill(controls, h(".row.even", Object.entries(TABS).map(tabButton)), chips.length > 0 && h(".row", chips));
    show();
  };
  const search = h("input.grow", {
    type: "search",
    value: wanted.words,
    placeholder: "Search",
    "aria-label": "Search",
    oninput: () => {
      wanted.words = search.value;
      showSoon(150);
    },
  });
  const filter = () => sheet("Filter", filterFields(setup), { submit: "Show", onSubmit: (entered) => change(entered) });

  outbox.addEventListener("sent", () => showSoon(300), { signal });
  change({});
  return [
    topBar("History", "#/"),
    h(
      "main.page",
      sendingStatus(signal),
      h(".row.tight", search, button("Filter", filter, { symbol: "setup" })),
      controls,
      list,
    ),
  ];
}

function filterFields({ kinds }) {
  const choices = [{ value: "", label: "All" }, ...kinds.map(({ name }) => ({ value: name, label: capital(name) }))];
  return fields([
    { name: "kind", label: "Kind", type: "choice", choices, value: wanted.kind, wide: true },
    { name: "since", label: "From", type: "date", value: wanted.since },
    { name: "until", label: "To", type: "date", value: wanted.until },
  ]);
}

async function lines(show, showSoon) {
  const list = h("ul.lines");
  const extend = async () => {
    const page = await get(`/api/tallies?${asked({ offset: list.children.length, limit: PAGE })}`);
    list.append(...page.tallies.map(tallyLine));
    more.hidden = list.children.length >= page.total;
    return page;
  };
  const more = button("Show more", extend);
  const first = await extend();
  if (first.indexing || first.tallies.some(({ state }) => state === "queued")) showSoon(1000);
  if (first.indexing) return [h("p.notice", "The box is going through its tallies. More may appear."), list];
  const damage = first.damaged.length > 0 && damageNotice(first.damaged, show);
  if (!first.total) return [damage, h("p.empty", tab === "bin" ? "The bin is empty." : "No tallies to show.")];
  const action =
    tab === "bin"
      ? button("Delete for good", () => emptyBin(first.total).finally(show), { symbol: "bin", look: "danger" })
      : button("Report", () => reportOn(wanted.lot), { symbol: "report" });
  return [damage, h(".row", h("h2.grow", tallies(first.total)), action), list, more];
}

function damageNotice(ids, show) {
  const setAside = async () => {
    if (
      !(await confirm(
        "Set aside?",
        "Reports will leave them out. Their photos stay on the box, in the folder “damaged”.",
        "Set aside",
      ))
    )
      return;
    for (const id of ids) await post(`/api/tallies/${id}/set-aside`);
    show();
  };
  const text = `${tallies(ids.length)} cannot be read from the disk. To repair that, import an archive under Setup.`;
  return h(".notice.bad.column", text, button("Set aside", setAside));
}

async function emptyBin(count) {
  if (
    !(await confirm(
      `Delete ${tallies(count)} for good?`,
      "Their photos and results cannot be brought back.",
      "Delete for good",
    ))
  )
    return;
  const ids = [];
  for (let offset = 0; offset < count; offset += MAX_PAGE) {
    ids.push(...(await get(`/api/tallies?${asked({ offset, limit: MAX_PAGE })}`)).tallies.map(({ id }) => id));
  }
  if (ids.length !== count) return toast("The bin has just changed. Look at it again.", "bad");
  for (const id of ids) await remove(`/api/tallies/${id}?for_good`);
}

async function lots(change) {
  const found = (await get(`/api/lots?${asked()}`)).lots;
  const card = (lot) =>
    h(
      "section.card",
      h(
        ".row",
        h("h2.grow", lot.lot || "No lot"),
        lot.incomplete > 0 && h("small.flag", `${lot.incomplete} incomplete`),
      ),
      facts(lot.totals.map(totalRow)),
      h(
        ".row.even",
        button(tallies(lot.tallies), () => change({ lot: lot.lot }, "tallies"), { symbol: "history" }),
        button("Report", () => reportOn(lot.lot), { symbol: "report" }),
      ),
    );
  const rest = found.length > MAX_PAGE && h("p.empty", "Search to find older lots.");
  return found.length ? [found.slice(0, MAX_PAGE).map(card), rest] : h("p.empty", "No lots to show.");
}

function totalRow({ kind, count, amount, unit, basis, value, currency }) {
  const sums = [
    amount !== null && `${number(amount, unit === "bd ft" ? 0 : 2)} ${unit}`,
    value !== null && `${number(value, 2)} ${currency}`,
  ];
  return [`${number(count ?? 0)} ${kind}`, sums.filter(Boolean).join(" · ") || "–", basis];
}

/** The terms of all the tallies are shown first, because a report is what gets invoiced. */
async function reportOn(lot) {
  const filters = asked({ lot });
  const { terms } = await get(`/api/terms?${filters}`);
  await sheet(lot ? `Report on ${lot}` : "Report on these tallies", [
    h("p", "Are these terms right?"),
    facts(terms.map(({ line, tallies: count }) => [tallies(count), line || "no terms"])),
    reportButtons((suffix) => `/api/report.${suffix}?${filters}`, `/api/archive?${filters}`),
  ]);
}
