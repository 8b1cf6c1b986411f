"""The sheet that gives a photo its scale."""

from fpdf import ViewerPreferences

from ...pipeline.core import parsing
from ...pipeline.core.messages import Message
from ...pipeline.find.markers.sheet import MARGIN_MM, SHEETS
from ...pipeline.summary.language import tr
from .document import Document

CHECK_LINE_MM = 150
BLACK = "#000000"


def marker_pdf(paper: str = "A4") -> bytes:
    sheet = SHEETS[parsing.choice(paper, Message("The paper"), SHEETS)]
    pdf = Document(tr("tallycam marker, {paper}", paper=sheet.paper), sheet.paper_mm)
    pdf.viewer_preferences = ViewerPreferences(print_scaling="None")
    left, top = (pdf.w - sheet.side_mm) / 2, (pdf.h - sheet.side_mm) / 2
    pdf.cells(([cell == "#" for cell in row] for row in sheet.rows), left, top, sheet.side_mm / len(sheet.rows))
    above, below = top - MARGIN_MM - 2, top + sheet.side_mm + MARGIN_MM
    lengths = tr(
        "this line must be {check_line_mm} mm and the black square {side_mm:g} mm",
        check_line_mm=CHECK_LINE_MM,
        side_mm=sheet.side_mm,
    )
    for baseline, size_pt, text in (
        (above - 14, 15, tr("Fix this sheet to the stack")),
        (
            above - 8.5,
            9,
            tr("Keep it flat, still and wholly in view. Take two photos, a step apart."),
        ),
        (above - 4, 9, tr("For fruit or fish, lay it flat on the table beside them.")),
        (below + 13, 9, tr("Print at 100%, and check with a tape: {lengths}.", lengths=lengths)),
        (below + 17.5, 9, tr("If they are not, print again, or enter the square's side as the printed marker.")),
        (below + 23, 7, tr("tallycam marker · {paper}", paper=sheet.paper)),
    ):
        pdf.style(size_pt, BLACK, bold=size_pt > 10)
        pdf.put(0, baseline, text, pdf.w, "C")
    _draw_check_line(pdf, (pdf.w - CHECK_LINE_MM) / 2, below + 7)
    return pdf.to_bytes()


def _draw_check_line(pdf: Document, left: float, y: float) -> None:
    pdf.rule(left, y, CHECK_LINE_MM, BLACK, 0.3)
    for mm in range(0, CHECK_LINE_MM + 1, 10):
        pdf.line(left + mm, y + 0.15, left + mm, y - (4 if mm % 50 == 0 else 2))
