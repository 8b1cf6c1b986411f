import csv
import io
import json
import re
import shutil
import subprocess
import unicodedata
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pytest
from PIL import Image
from pypdf import PdfReader

from tallycam.device.reports import Details, Report
from tallycam.device.reports.csv_files import objects_csv, tallies_csv
from tallycam.device.reports.geojson import geojson
from tallycam.device.reports.lot import LotReport
from tallycam.device.reports.marker_sheet import marker_pdf
from tallycam.device.reports.pdf import lot_pdf, tally_pdf
from tallycam.device.reports.workbook import workbook
from tallycam.pipeline.evaluate import evaluate
from tallycam.pipeline.find.markers.search import find_markers
from tallycam.pipeline.find.markers.sheet import SHEETS
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.rules import Marks, Terms
from tallycam.pipeline.scale import ScaleSources
from tests.pipeline.made import KINDS, in_a_row, result_of, square_stack, take

DETAILS = Details(
    "Šťastný Лесосека Δάσος",
    "0b9f6a52",
    "2027-014",
    "Łukasz & Söhne",
    "By the bridge.\r\nFrom the south.",
    datetime.fromisoformat("2027-01-02T10:15+01:00"),
    (-33.5, 151.25),
    3,
    ["2 logs added"],
)
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "{=1}", "http://example.com", "<r>x</r>"]


def logs(count=4, details=DETAILS, marks=None, **terms):
    return Report(result_of(in_a_row(*[200] * count), marks=marks, **{"length_m": 4} | terms), details)


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages).split())


def sheets_of(content):
    return {sheet.title: list(sheet.iter_rows()) for sheet in openpyxl.load_workbook(io.BytesIO(content))}


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_tallys_pdf_has_all_that_a_buyer_asks_for(tmp_path):
    Image.new("RGB", (400, 300), "grey").save(photo := tmp_path / "photo.jpg")
    pdf = tally_pdf(replace(logs(marks={0: Marks(cull=True)}, price=100, currency="€"), photos=[photo]))
    wanted = (
        *(DETAILS.name, DETAILS.owner, DETAILS.lot, "Revision 3", "2027-01-02 10:15 (UTC+01:00)", "33.50000° S"),
        *("4 logs", "0.503 m³", "± 2.0%", "solid, over bark, Cylinder rule", "37.70 €", "D2a", "Gross volume"),
        *(
            "calibration",
            "2 logs added",
            "From the south.",
            "Buyer: name, date and signature",
            "not a legally verified",
        ),
    )
    text = text_of(pdf)
    assert [words for words in wanted if words not in text] == []
    first_page = PdfReader(io.BytesIO(pdf)).pages[0]
    assert len(first_page.images) == 1
    assert "signature" in first_page.extract_text()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("count", [0, 3])
def test_every_kind_and_an_empty_photo_can_be_reported(kind, count):
    scaled = result_of(in_a_row(*[(90, 60)] * count), kind, species="cod", units="imperial", price=2)
    reports = [Report(scaled), Report(evaluate([take(in_a_row(*[70] * count), ScaleSources())], KINDS[kind]))]
    for report in reports:
        assert f"{count} {KINDS[kind].plural}" in text_of(tally_pdf(report))
        assert len(rows_of(objects_csv(report))) == count
    assert f"{2 * count} {KINDS[kind].plural}" in text_of(lot_pdf(LotReport("", reports)))
    assert len(sheets_of(workbook(reports))["Tallies"]) == 3


def test_long_and_foreign_text_is_neither_lost_nor_fatal():
    details = replace(
        DETAILS, name="森 **a** {nb} " + "W" * 200, owner="Owner " * 30 + "End", notes="word " * 2000 + "Last"
    )
    text = text_of(tally_pdf(logs(details=details, price=1e9, currency="WWWWWWWW")))
    assert all(words in text for words in ("森 **a** {nb} W", "Owner End", "word Last"))


@pytest.mark.parametrize("name", ["山田林業", "한국 목재", "A {nb}", "محمد علي"])
def test_a_name_is_printed_as_typed(name):
    pdf = tally_pdf(logs(details=replace(DETAILS, name=name, owner=name, notes=name)))
    text = unicodedata.normalize("NFKC", text_of(pdf))
    assert "�" not in text
    assert all(text.count(word) + text.count(word[::-1]) >= 3 for word in name.split())
    assert re.search(r"Page 1 of\s*\d", text)


def test_every_object_is_listed_over_the_pages():
    text = text_of(tally_pdf(Report(result_of(square_stack(25, 12), length_m=4))))
    assert all(f" {number} 20.0 0.126" in text for number in range(1, 301))


def test_a_lot_adds_only_like_to_like():
    priced = {"price": 100, "currency": "€"}
    reports = [logs(4, marks={0: Marks(cull=True)}, **priced), logs(6, **priced), logs(2, bark="peeled")]
    text = text_of(lot_pdf(LotReport("Λόφος", iter(reports))))
    wanted = (
        "Λόφος",
        "12 logs",
        "4 m 4 1 0.503",
        "1.257 m³",
        "0.251 m³",
        "113.10 €",
        "1 of the 3 tallies has no value",
    )
    assert [words for words in wanted if words not in text] == []


def test_an_empty_lot_and_an_empty_workbook():
    assert "Tallies 0" in text_of(lot_pdf(LotReport("None yet")))
    assert len(sheets_of(workbook([]))["Tallies"]) == 1


def test_the_workbook_has_real_numbers_and_dates():
    sheets = sheets_of(workbook([logs()]))
    tally = {head.value: cell.value for head, cell in zip(*sheets["Tallies"], strict=True)}
    assert (tally["Taken"], tally["Count"], tally["Latitude (°)"]) == (datetime(2027, 1, 2, 10, 15), 4, -33.5)
    head, *rows = sheets["Logs"]
    volumes = [row[[cell.value for cell in head].index("Volume (m³)")] for row in rows]
    assert sum(cell.value for cell in volumes) == pytest.approx(tally["Volume"], abs=5e-4)
    assert volumes[0].number_format == "0.000"
    assert ["Volume", 0.503, "m³"] in [[cell.value for cell in row[:3]] for row in sheets["Summary"]]


def test_tallies_share_a_sheet_only_where_their_columns_agree():
    sheets = sheets_of(workbook(iter([logs(2), logs(3), logs(4, units="imperial")])))
    assert (len(sheets["Logs"]), len(sheets["Logs 2"])) == (6, 5)


@pytest.mark.parametrize("text", FORMULAS)
def test_text_never_becomes_a_formula(text):
    report = logs(1, Details(name="A", owner=text, notes=text), marks={0: Marks(grade=text)}, species=text)
    cells = [cell for rows in sheets_of(workbook([report])).values() for row in rows for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert text.strip() in {str(cell.value).strip() for cell in cells}
    for row in (*rows_of(objects_csv(report)), *rows_of(tallies_csv([report]))):
        assert not any(field.lstrip().startswith(("=", "+", "-", "@")) for field in row.values())


def test_csv():
    (log,), (tally,) = rows_of(objects_csv(logs(1))), rows_of(tallies_csv([logs(1)]))
    assert (float(log["Diameter (cm)"]), float(log["Volume (m³)"])) == (20, 0.12566)
    assert (tally["Name"], tally["Taken"], tally["Latitude (°)"]) == (
        DETAILS.name,
        "2027-01-02T10:15:00+01:00",
        "-33.5",
    )


def test_geojson_puts_longitude_first_and_keeps_tallies_with_no_place():
    placed, unplaced = json.loads(geojson([logs(), logs(details=Details())]))["features"]
    assert (placed["geometry"], unplaced["geometry"]) == ({"type": "Point", "coordinates": [151.25, -33.5]}, None)
    assert (placed["properties"]["name"], placed["properties"]["count"]) == (DETAILS.name, 4)


def test_a_report_of_both_sides_shows_both_photos(tmp_path):
    for name, colour in (("front", "red"), ("back", "blue")):
        Image.new("RGB", (400, 300), colour).save(tmp_path / f"{name}.png")
    result = evaluate([take(in_a_row(200)), take(in_a_row(240), role="back")], KINDS["logs"], Terms(length_m=4))
    text = text_of(tally_pdf(Report(result, photos=[tmp_path / "front.png", tmp_path / "back.png"])))
    assert all(words in text for words in ("mean of front and back", "Logs from the back", "Photo 2, back"))


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs pdftoppm, from poppler-utils")
@pytest.mark.parametrize("sheet", SHEETS.values(), ids=SHEETS)
def test_the_printed_marker_is_found_at_its_size(sheet):
    pdf, px_per_mm = marker_pdf(sheet.paper.lower()), 100 / 25.4
    page = subprocess.run(["pdftoppm", "-r", "100"], input=pdf, capture_output=True, check=True).stdout
    pixels = np.asarray(Image.open(io.BytesIO(page)).convert("RGB"))
    (marker,), _ = find_markers(Photo.of(pixels), None)
    assert (marker.id, marker.side_mm) == (sheet.id, sheet.side_mm)
    black = 1 - pixels[..., 0] / 255
    left, top = (marker.corners.min(axis=0) + 20).astype(int)
    across, down = black[top], black[top - 50 : top + round(sheet.side_mm * px_per_mm) + 10, left]
    assert (across.sum() / px_per_mm, down.sum() / px_per_mm) == pytest.approx((sheet.side_mm,) * 2, abs=0.3)
    assert "two photos" in text_of(pdf)
