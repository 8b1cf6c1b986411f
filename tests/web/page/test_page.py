"""The page in Chromium, against the real server, worker and camera process."""

import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from pypdf import PdfReader

from tallycam.device.store import Filter, Preset
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import Ellipse, path_length
from tests.device.store.made import measured_elsewhere, outlines, painted, stack
from tests.device.waiting import until
from tests.pseudo_language import LANGUAGE, translated, untranslated
from tests.web.page.phone import LAPTOP, PHONE

LOGS = stack().finding.objects
MARKUP = '<img src=x onerror="alert(1)"> Ёлка'


def shown_tally(phone, service):
    expect(phone.page.locator(".figure b").first).to_have_text(re.compile(r"\d"))
    return service.store.get(phone.page.url.rpartition("/")[2])


def after(service, tally, revision):
    until(lambda: service.store.get(tally.id).log.revision == revision)
    return service.store.get(tally.id)


def test_from_a_preset_and_one_tap_to_a_signed_off_report(phone, service):
    sizes = []
    phone.page.on("requestfinished", lambda request: "preview" in request.url or sizes.append(request))
    phone.open()
    expect(phone.page.locator(".preview img")).to_be_visible()
    assert sum(r.sizes()["responseBodySize"] + r.sizes()["responseHeadersSize"] for r in list(sizes)) < 150_000
    assert not phone.faults()

    phone.press("New preset")
    phone.page.get_by_text("Price", exact=True).first.click()
    phone.enter(name="Spruce 4.8", length_m="4,8", species="spruce", price="72,5", currency="EUR")
    assert not phone.faults()
    phone.enter("Save")
    phone.press("Take photo")
    tally = shown_tally(phone, service)
    phone.sees(f"{tally.result.totals.volume_m3:.3f}")
    phone.sees("Spruce 4.8: spruce · 4.8 m logs")
    assert not phone.faults()

    phone.press("Name it")
    phone.enter("Save", name=MARKUP, lot="Lot 14", place="58,38; 26,72")
    expect(phone.page.locator("h1")).to_have_text(MARKUP)
    phone.press("Report")
    phone.sees("Are these terms right?")
    assert not phone.faults()
    name, pdf = phone.download("Confirm and save PDF")
    assert name.startswith("img-src-x-onerror-alert-1-Ёлка-")
    assert "Lot 14" in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()
    assert MARKUP in {
        cell for sheet in load_workbook(io.BytesIO(phone.download("Excel")[1])) for row in sheet.values for cell in row
    }
    assert len(phone.download("CSV")[1].splitlines()) > tally.result.count
    assert json.loads(phone.download("GeoJSON")[1])["features"][0]["geometry"]["coordinates"] == [26.72, 58.38]
    assert f"tallies/{tally.id}/log.jsonl" in zipfile.ZipFile(io.BytesIO(phone.download("Archive")[1])).namelist()


def test_shaded_patches_are_stepped_through_and_filled_or_dismissed(phone, service):
    tally = measured_elsewhere(service.store, patches=([12], [29]))
    phone.open_tally(tally)
    phone.sees("in 2 shaded patches")
    phone.sees("incomplete")
    phone.press("Check these 2 places")
    phone.sees("1 of 2")
    assert not phone.faults()
    phone.page.locator(".stage canvas").click()
    phone.sees_count(29)
    phone.press("Next")
    phone.sees("2 of 2")
    phone.press("None is missed")
    assert after(service, tally, tally.log.revision + 2).statement.totals.complete


def test_removing_adding_checking_and_undoing(phone, service):
    tally = measured_elsewhere(service.store, without=[29], doubtful=2)
    phone.open_tally(tally)
    phone.press("Check these 2 logs")
    phone.sees("1 of 2")
    assert not phone.faults()
    phone.press("Keep")
    phone.sees("2 of 2")
    phone.page.wait_for_timeout(500)  # Or it would be the second half of a double tap.
    phone.page.locator(".tool").get_by_role("button", name="Remove").click()
    phone.sees_count(28)

    phone.press("Correct")
    phone.tool("Add")
    phone.tap(LOGS[29].centre)
    phone.sees_count(29)
    phone.tool("Remove")
    for count in (28, 29):
        phone.tap(LOGS[10].centre)
        phone.sees_count(count)
    phone.tool("Area")
    phone.drag((5, 5), (800, 5), (800, 1190), (5, 1190))
    left = sum(found.centre[0] < 800 for place, found in enumerate(LOGS) if place != 1)
    for action, count in ((None, left), ("Undo", 29), ("Redo", left)):
        phone.press(*filter(None, [action]))
        phone.sees_count(count)


def test_resizing_marking_and_the_table(phone, service):
    tally, log = measured_elsewhere(service.store), min(LOGS, key=lambda found: abs(found.centre[0] - 800))
    phone.open_tally(tally)
    phone.press("Correct")
    phone.tap(log.centre)
    phone.press("Grade, tape")
    phone.enter("Save", grade="B", taped_mm="23,5")
    phone.sees("grade B · taped 23.5 cm")
    x, y = phone.at(log.centre)
    phone.drag_on_screen((x + 32, y), (x + 48, y))
    resized = outlines(after(service, tally, 3))[str(LOGS.index(log))]
    assert resized.radius_px / log.radius_px == pytest.approx(1.5, abs=0.05)

    phone.press("Show the whole photo", "Several")
    phone.drag((5, 5), (1590, 5), (1590, 1190), (5, 1190))
    phone.press("Cull")
    assert after(service, tally, 4).result.totals.culls == 30

    phone.press("Sizes")
    phone.page.locator(".objects tbody tr").nth(4).click()
    expect(phone.page.locator("tr[aria-selected=true] td").first).to_have_text("5")
    assert not phone.faults()
    phone.press("Show the whole photo")
    phone.tap(tally.result.objects[11].detection.centre)
    expect(phone.page.locator("tr[aria-selected=true] td").first).to_have_text("12")


def test_a_ruler_gives_sizes_and_the_stacks_outline_can_be_redrawn(phone, service):
    tally = measured_elsewhere(service.store, marker=False, preset=Preset())
    phone.open_tally(tally)
    expect(phone.page.locator(".figure")).to_have_count(1)
    phone.press("Set the scale")
    phone.drag((480, 600), (300, 700))
    phone.drag((1120, 600), (1300, 700))
    phone.press("Enter length")
    phone.enter(length_mm="two")
    phone.press("Set the scale")
    phone.sees("must be a number")
    phone.expect_failed_requests("400")
    phone.enter("Set the scale", length_mm="2,5")
    assert after(service, tally, 2).result.scale.mm_per_px == pytest.approx(2.5, rel=0.03)
    phone.press("Enter the length")
    phone.enter("Save", length_m="3")
    expect(phone.page.locator(".figure")).to_have_count(2)

    phone.press("Correct")
    phone.tool("Stack")
    corner = service.store.get(tally.id).statement.stack_outline(0)[0]
    phone.drag(corner, (corner[0], corner[1] - 120))
    assert after(service, tally, 4).statement.stack_outline(0)[0] == pytest.approx(corner - (0, 120), abs=6)
    assert not phone.faults()


@pytest.mark.usefixtures("pseudo_language")
def test_every_word_on_the_page_comes_from_the_catalogue(window, service):
    phone, tally = window(**PHONE, locale=LANGUAGE), measured_elsewhere(service.store, name="1", lot="7")
    phone.open_tally(tally)
    texts = []
    for tab in ("Result", "Correct", "Sizes", "Details", "Report"):
        phone.press(translated(tab))
        texts.append(phone.page.locator("body").inner_text())
    assert phone.page.locator("html").get_attribute("lang") == LANGUAGE
    assert untranslated(" ".join(texts), "EUR spruce Spruce stack jpg truth CSV Excel GeoJSON PDF") == []


def test_a_fishs_tail_can_be_dragged(phone, service):
    fish = replace(
        Detection.outlined(Ellipse(800, 600, 400, 150).ring()), midline=np.array([[400.0, 600], [1200, 600]])
    )
    tally = measured_elsewhere(service.store, objects=[fish], preset=Preset(kind="fish"))
    phone.open_tally(tally)
    phone.tap((800, 600))
    phone.sees("Fish 1")
    phone.drag((1200, 600), (1400, 600))
    assert path_length(outlines(after(service, tally, 2))["0"].midline) == pytest.approx(1000, abs=8)


def test_two_fingers_zoom_about_their_middle(phone, service):
    tally = measured_elsewhere(service.store)
    log = min(tally.result.objects, key=lambda each: abs(each.detection.centre[0] - 1000))
    phone.open_tally(tally)
    phone.press("Correct")
    (x, y), (log_x, log_y) = phone.at((850, log.detection.centre[1])), phone.at(log.detection.centre)
    touch = phone.context.new_cdp_session(phone.page)
    for kind, apart in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0)):
        fingers = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1) if apart]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    phone.page.touchscreen.tap(x + 3 * (log_x - x), log_y)
    expect(phone.page.locator(".described b")).to_have_text(f"Log {log.id}")


def test_a_photo_and_a_correction_outlive_a_dropped_link_and_a_closed_page(phone, service, photo):
    tally, before = measured_elsewhere(service.store), set(service.store.ids())
    phone.open_tally(tally)
    phone.press("Correct")
    phone.tool("Remove")
    phone.context.set_offline(True)
    phone.tap(LOGS[3].centre)
    phone.sees("Your changes are held on this phone")
    phone.press("New")
    phone.choose_files("Phone camera", photo)
    phone.sees("This phone holds 1 photo")
    phone.page.goto("about:blank")
    phone.context.set_offline(False)
    phone.open("/#/setup")
    assert after(service, tally, 2).result.count == 29
    (new,) = until(lambda: set(service.store.ids()) - before)
    assert service.store.get(new).photos[0].search.path.read_bytes() == photo.read_bytes()
    phone.expect_failed_requests("net::ERR_")


def test_several_photos_make_one_tally_and_a_bad_file_among_them_is_named(phone, service, photo, tmp_path):
    (bad := tmp_path / "notes.jpg").write_text("no photo")
    phone.open()
    phone.choose_files("Choose photos", bad, photo)
    phone.press("Samples of one lot")
    phone.sees("notes.jpg: The file is not")
    one = shown_tally(phone, service).result.count
    phone.press("Discard", "Discard", "Add photo", "Another sample")
    (another := tmp_path / "another.jpg").write_bytes(painted(20, 1))
    phone.choose_files("Choose photos", another)
    phone.sees_count(one + 20)
    phone.press("Next photo", "Details")
    assert not phone.faults()
    phone.press("Change photo 2", "Leave it out")
    phone.sees_count(one)
    phone.expect_failed_requests("Failed to load resource")


def test_an_example_counts_its_like_and_is_saved_as_a_kind(phone, service, photo):
    phone.open()
    phone.press("Anything")
    phone.choose_files("Choose photos", photo)
    tally = shown_tally(phone, service)
    phone.press("Tap an example")
    phone.tap(LOGS[12].centre)
    expect(phone.control("Save kind")).to_be_enabled()
    assert not phone.faults()
    assert service.store.get(tally.id).result.count > 15
    phone.press("Save kind")
    phone.enter("Save", name="Discs")
    phone.press("New", "Discs")
    phone.choose_files("Choose photos", photo)
    saved = shown_tally(phone, service)
    assert (saved.kind.name, saved.result.count > 15) == ("Discs", True)
    phone.press("Correct", "Example")
    phone.drag(LOGS[3].outline.min(axis=0), LOGS[3].outline.max(axis=0))
    (box,) = after(service, saved, 2).photos[0].search.options.examples
    assert box == pytest.approx((*LOGS[3].outline.min(axis=0), *LOGS[3].outline.max(axis=0)), abs=25)


def test_a_laptop_pairs_follows_a_phones_edits_and_keeps_the_history(window, service):
    tally = measured_elsewhere(service.store, name="Pärnu road", lot="Winter")
    laptop, phone = window(**LAPTOP, extra_http_headers={"X-Forwarded-For": "192.0.2.7"}), window(**PHONE)
    laptop.open()
    assert not laptop.faults()
    laptop.page.get_by_label("PIN").fill(service.pairing.pin)
    laptop.press("Pair")
    laptop.press("History")
    laptop.page.get_by_label("Search").fill("parnu")
    laptop.sees("1 tally")
    assert not laptop.faults()
    laptop.press("Lots")
    laptop.sees("30 logs")
    laptop.press("Report")
    laptop.sees("4 m logs")
    assert "Pärnu road" in PdfReader(io.BytesIO(laptop.download("Confirm and save PDF")[1])).pages[0].extract_text()

    laptop.open_tally(tally)
    phone.open_tally(tally)
    phone.tap(LOGS[0].centre)
    phone.page.locator(".tool").get_by_role("button", name="Remove").click()
    laptop.sees_count(29)
    phone.page.close()
    assert not laptop.faults()
    laptop.press("Details", "Move to the bin", "History", "Bin", "Delete for good", "Delete for good")
    laptop.sees("The bin is empty")
    assert not service.store.matching(Filter(words="parnu", binned=True))
    laptop.press("Back", "Setup", "Pair another phone")
    laptop.sees(service.pairing.pin[:4])
    assert not laptop.faults()


def test_the_qr_codes_link_pairs_by_itself(window, service):
    phone = window(**PHONE, extra_http_headers={"X-Forwarded-For": "192.0.2.8"})
    phone.page.goto(service.pairing.link(service.url))
    phone.press("Setup")
    phone.sees("Marker sheet")
    assert not phone.faults()
    assert phone.download("A4")[1].startswith(b"%PDF")
