"""The reports that a buyer signs: one for a tally, and one for a lot."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from ...pipeline.core.geometry import Indices
from ...pipeline.core.messages import Message
from ...pipeline.summary.figures import brief, figure_groups, headline, lot_gaps
from ...pipeline.summary.language import tr, trn
from ...pipeline.summary.method import dotted, method_lines, terms_line
from ...pipeline.summary.overview import Overview
from ...pipeline.summary.pictures import marked_up, missed_note, no_number_note
from ...pipeline.summary.tables import REMARKS, Table, classes_table, objects_table, parts_table, sections_table
from ...pipeline.tally.statement import Statement
from ..details import Issue
from . import Details, Report
from .document import A4_MM, ACCENT, GREY, GUTTER_MM, LETTER_MM, SMALL_PT, Document
from .lot import LotReport
from .pdf_table import draw_table

PICTURE_PX = 1900
WARNINGS_ON_TOP = 3
SIGNATURES_MM = 29
CLASSES_ON_TOP = 14
"""More than these go after the signatures, which stay on the page with the totals."""
CHART_MM = (66.0, 38.0)
LISTED_COLUMNS = {"id", "photo", "size_mm", "volume", "mass_g", "marks.grade", "remarks"}
ROLES = {"along": Message("front"), "back": Message("back"), "sample": Message("a further sample")}
REMARK_SIGNS = {"marks.cull": "×", "undersized": "<", "cut_off": "f", "hidden": "h"}


def tally_pdf(report: Report, issue: Issue | None = None) -> bytes:
    statement, details = report.statement, report.details
    revision = tr("Revision {number}", number=details.revision)
    pdf = _letterhead(
        tr("Measurement report"),
        report.title,
        statement.terms.units,
        issue,
        dotted(filter(None, (revision, details.id))),
    )
    _particulars(pdf, [*_details(details), (tr("Goods"), terms_line(statement) or str(statement.kind.named()))])
    pdf.cards(headline(statement))
    gaps = statement.headline.gaps
    warnings = [notice.message for notice in sorted(statement.warnings, key=lambda notice: notice not in gaps)]
    if alert := _alert(warnings, statement.totals.complete):
        pdf.alert(alert)
    _main_picture(pdf, report)
    if len(statement.classes) <= CLASSES_ON_TOP:
        _classes(pdf, statement)
        _signatures(pdf)
    else:
        _signatures(pdf)
        _classes(pdf, statement)

    _list(pdf, tr("Further warnings"), warnings[WARNINGS_ON_TOP:])
    _table(pdf, parts_table(statement))
    for title, figures in figure_groups(statement).items():
        pdf.heading(title, min(len(figures), 10) * 5)
        pdf.figures(figures)
    pdf.heading(tr("Method"), 25)
    corrections = "; ".join(str(sentence).rstrip(".") for sentence in details.corrections) or tr("None")
    pdf.labelled([*method_lines(statement), (tr("Corrections"), f"{corrections}.")])
    if report.notes.strip():
        pdf.heading(tr("Notes"))
        pdf.style()
        pdf.paragraph("\n".join(report.notes.strip().splitlines()))
    _appendix(pdf, report)
    return pdf.to_bytes()


def lot_pdf(report: LotReport, issue: Issue | None = None) -> bytes:
    pdf = _letterhead(tr("Lot report"), report.title, report.units, issue)
    dates = " – ".join(dict.fromkeys((min(report.dates), max(report.dates)))) if report.dates else ""
    _particulars(
        pdf, [(tr("Tallies"), str(report.lot.tallies)), (tr("Taken"), dates), (tr("Owner"), ", ".join(report.owners))]
    )
    figures = report.figures
    a_row = 2 if len(figures) == 4 else 3
    for first in range(0, len(figures), a_row):
        pdf.need(30)
        pdf.cards(figures[first : first + a_row])
    if gaps := lot_gaps(report.lot):
        pdf.alert("\n".join([tr("THESE TOTALS ARE INCOMPLETE."), *map(str, gaps)]))
    for table in report.tables():
        _table(pdf, table)
    _list(pdf, tr("Warnings"), report.warnings)
    _signatures(pdf)
    pdf.heading(tr("Method"))
    pdf.labelled(
        [
            (
                tr("Sums"),
                tr("Only figures with the same unit and basis are added. Culls are counted, but not in the value."),
            ),
            (
                tr("Uncertainty"),
                tr("Each ± holds nine times in ten, and takes the tallies' errors to lean the same way."),
            ),
            (
                tr("Details"),
                tr("Each tally's own report, at the revision listed, has its picture, scale and corrections."),
            ),
        ]
    )
    return pdf.to_bytes()


def _alert(warnings: Sequence[str], complete: bool) -> str:
    """What a buyer must see before signing."""
    lines = [] if complete else [tr("THIS TOTAL IS INCOMPLETE.")]
    lines += warnings[:WARNINGS_ON_TOP]
    if further := len(warnings[WARNINGS_ON_TOP:]):
        lines.append(
            trn("There is {count} further warning below.", "There are {count} further warnings below.", further)
        )
    return "\n".join(lines)


def _letterhead(heading: str, title: str, units: str, issue: Issue | None, reference: str = "") -> Document:
    """Without an issue, it has only today's date."""
    date = f"{issue.time if issue else datetime.now():%Y-%m-%d}"
    if issue and issue.number:
        date = tr("No. {number} of {date}", number=issue.number, date=date)
    elif issue:
        date = tr("Draft of {date}, not issued", date=date)
    pdf = Document(
        title,
        LETTER_MM if units == "imperial" else A4_MM,
        dotted((date, tr("Not a legally verified measurement"), title)),
    )
    x, y, width = pdf.l_margin, pdf.y, pdf.epw
    pdf.style(9, ACCENT, bold=True)
    pdf.put(x, y + 2, f"tallycam · {heading}", width)
    pdf.put(x, y + 2, date, width, "R")
    pdf.rule(x, y + 4, width, ACCENT, 0.5)
    pdf.style(7, GREY)
    pdf.put(x, y + 7.2, reference, width, "R")
    pdf.style(17 if len(title) < 45 else 12, bold=True)
    pdf.set_y(y + 8)
    pdf.paragraph(title)
    if issue and issue.replaces:
        pdf.style(9, bold=True)
        pdf.paragraph(
            trn(
                "It replaces report {numbers}.",
                "It replaces reports {numbers}.",
                len(issue.replaces),
                numbers=issue.replaces,
            )
        )
    pdf.ln(1.5)
    return pdf


def _details(details: Details) -> list[tuple[str, str]]:
    place = ""
    if details.place:
        north, east = details.place
        place = f"{abs(north):.5f}° {'N' if north >= 0 else 'S'}, {abs(east):.5f}° {'E' if east >= 0 else 'W'}"
    return [
        (tr("Owner"), details.owner),
        (tr("Lot"), details.lot),
        (tr("Taken"), _when(details.time)),
        (tr("Place"), place),
    ]


def _when(time: datetime | None) -> str:
    offset = f"{time:%z}" if time else ""
    zone = "" if not offset else " UTC" if offset == "+0000" else f" (UTC{offset[:3]}:{offset[3:5]})"
    return f"{time:%Y-%m-%d %H:%M}{zone}" if time else ""


def _particulars(pdf: Document, lines: Sequence[tuple[str, str]]) -> None:
    """Two to a line while they fit, since a name must not be cut short."""
    waiting, half = [line for line in lines if line[1]], pdf.epw / 2
    pdf.style()
    while len(waiting) > 1 and all(pdf.width_of(text) < half - 20 for _, text in waiting[:2]):
        for x in (pdf.l_margin, pdf.l_margin + half):
            label, text = waiting.pop(0)
            pdf.style(colour=GREY)
            pdf.put(x, pdf.y + 3, label, 16)
            pdf.style()
            pdf.put(x + 16, pdf.y + 3, text, half - 16)
        pdf.ln(5)
    pdf.labelled(waiting, 16)
    pdf.ln(2)


def _main_picture(pdf: Document, report: Report) -> None:
    if not report.photos:
        return
    classes = len(report.statement.classes)
    classes_mm = max(CHART_MM[1] + 10, 4.8 * classes + 27) * (0 < classes <= CLASSES_ON_TOP)
    room_mm = min(max(pdf.page_break_trigger - pdf.y - 9 - classes_mm - SIGNATURES_MM, 60), 135)
    if overview := Overview.of(report.statement):
        pdf.picture(overview.picture(report.photos), room_mm)
        sentences = (
            tr("All photos joined. The last pages show each one, with its numbers."),
            tr("An amber band is a gap between photos.") * bool(overview.gaps_px),
            missed_note() * bool(len(overview.missed_px)),
        )
        _caption(pdf, " ".join(filter(None, sentences)))
    else:
        pdf.picture(marked_up(report.result, 0, report.photos[0], PICTURE_PX, close=True), room_mm)
        _caption(pdf, _key(report.statement))


def _key(statement: Statement) -> str:
    parts = (
        (tr("Outlines are coloured by class."), statement.classes),
        (tr("A cross marks a cull."), statement.totals.culls),
        (tr("The white line is the stack's outline."), statement.stack_outline(0) is not None),
        (missed_note(), bool(statement.inventory.missed_patches)),
        (tr("Pink marks the scale."), statement.cameras[0].references_px),
        (no_number_note(statement), len(statement.left_out)),
    )
    return " ".join(sentence for sentence, applies in parts if applies)


def _caption(pdf: Document, text: str) -> None:
    pdf.style(SMALL_PT, GREY)
    pdf.multi_cell(0, 3.6, text, align="C", new_x="LMARGIN", new_y="NEXT")


def _classes(pdf: Document, statement: Statement) -> None:
    if not statement.classes:
        return
    table_mm = pdf.epw - CHART_MM[0] - GUTTER_MM
    pdf.need(CHART_MM[1] + 20)
    page, top = pdf.page, pdf.y
    pdf.heading(
        f"{statement.graded.grading.size_name} ({statement.units.size.name})",
        x=pdf.l_margin + table_mm + GUTTER_MM,
        width=CHART_MM[0],
    )
    _histogram(pdf, statement, pdf.l_margin + table_mm + GUTTER_MM, pdf.y)
    pdf.set_y(top)
    pdf.heading(tr("Classes"))
    draw_table(pdf, classes_table(statement).trimmed(), table_mm)
    if pdf.page == page:
        pdf.set_y(max(pdf.y, top + 10 + CHART_MM[1]))


def _histogram(pdf: Document, statement: Statement, x: float, top: float) -> None:
    bins, unit = statement.histogram, statement.units.size
    floor, bar_mm = top + CHART_MM[1] - 4, min((CHART_MM[0] - 4) / len(bins), 12)
    mm_each = (CHART_MM[1] - 8) / max(each.count for each in bins)
    edges = [brief(unit, edge) for edge in (bins[0].from_mm, *(each.to_mm for each in bins))]
    pdf.style(5.5, GREY)
    every = 1 + int((max(map(pdf.width_of, edges)) + 0.8) / bar_mm)
    for place, each in enumerate(bins):
        left, height = x + 2 + place * bar_mm, each.count * mm_each
        if each.count:
            pdf.set_fill_color(ACCENT)
            pdf.rect(left + 0.25, floor - height, bar_mm - 0.5, height, "F")
            pdf.put(left - 5, floor - height - 0.8, str(each.count), bar_mm + 10, "C")
    for place in range(0, len(edges), every):
        pdf.put(x + 2 + place * bar_mm - 10, floor + 3, edges[place], 20, "C")
    pdf.rule(x + 2, floor, bar_mm * len(bins), GREY)


def _table(pdf: Document, table: Table, size_pt: float = 8, blocks: int = 1) -> None:
    if table.rows:
        pdf.heading(table.title, 25)
        draw_table(pdf, table.trimmed(), None, size_pt, blocks)


def _list(pdf: Document, title: str, sentences: Sequence[str]) -> None:
    if sentences:
        pdf.heading(title)
    pdf.style()
    for sentence in sentences:
        pdf.need(9)
        pdf.put(pdf.l_margin, pdf.y + 3, "•", 4)
        pdf.paragraph(sentence, pdf.l_margin + 4)
        pdf.ln(0.8)


def _signatures(pdf: Document) -> None:
    pdf.need(SIGNATURES_MM)
    pdf.ln(3.5)
    pdf.style(8)
    pdf.paragraph(
        tr(
            "tallycam is not a legally verified measuring instrument. These figures are estimates from photos, "
            "and bind the parties only as far as they agree to them."
        )
    )
    y, width = pdf.y + 12, (pdf.epw - GUTTER_MM) / 2
    pdf.style(SMALL_PT, GREY)
    for x, party in ((pdf.l_margin, tr("Seller")), (pdf.l_margin + width + GUTTER_MM, tr("Buyer"))):
        pdf.rule(x, y, width, GREY, 0.25)
        pdf.put(x, y + 3.5, tr("{party}: name, date and signature", party=party), width)
    pdf.set_y(y + 5)


def _appendix(pdf: Document, report: Report) -> None:
    statement = report.statement
    if statement.totals.sizes:
        _table(pdf, sections_table(statement), 7, 3)
        for rows in (statement.front, statement.back):
            listed = _short_list(statement, rows)
            _table(pdf, listed, 7, {2: 4, 3: 4, 4: 3, 5: 3}.get(len(listed.columns), 2))
    if len(report.photos) > 1:
        pdf.add_page()
        long_side_px = max(800, PICTURE_PX * 4 // (4 + len(report.photos)))
        for index, (path, camera) in enumerate(zip(report.photos, statement.cameras, strict=True)):
            pdf.picture(marked_up(report.result, index, path, long_side_px), (pdf.eph - 24) / 2)
            which = tr("Photo {number}, {role}.", number=index + 1, role=ROLES[camera.role])
            _caption(pdf, f"{which} {no_number_note(statement)}")
            pdf.ln(4)


def _short_list(statement: Statement, rows: Indices) -> Table:
    """Narrow enough for several blocks a page. The workbook has every column."""
    table, listed = objects_table(statement, rows, REMARK_SIGNS), {*LISTED_COLUMNS}
    listed.add("length_mm" if statement.kind.form.is_long else "diameter_mm")
    if statement.totals.volume_unit and statement.terms.bark == "deduct":
        listed ^= {"diameter_mm", "under_bark_mm"}
    table = table.only([at for at, column in enumerate(table.columns) if column.key in listed])
    used = {sign for row in table.rows for sign in str(row[-1]).split()}
    note = "    ".join(f"{sign} {REMARKS[key]}" for key, sign in REMARK_SIGNS.items() if sign in used)
    return replace(table, note=note).trimmed()
