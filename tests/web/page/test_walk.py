"""From one photo to two, a video, and the picture of the whole stack."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.device.waiting import until
from tests.pipeline.filmed import film
from tests.pipeline.survey import field
from tests.web.page.test_page import shown_tally


def test_the_page_asks_for_a_step_to_the_side_and_shows_the_doubt_shrink(phone, service, tmp_path):
    paths = [shot.save(tmp_path / f"{n}.jpg") for n, shot in enumerate(field.stepped(8, (1400, 1050), 300)[1])]
    phone.open()
    phone.press("Edit")
    phone.enter("Save", length_m="4")
    phone.choose_files("Choose photos", paths[0])
    before = shown_tally(phone, service).statement.totals.uncertainty
    phone.sees("a step to the side")
    assert not phone.faults()
    phone.press("Take one more")
    phone.choose_files("Choose photos", paths[1])
    phone.sees("has become")
    assert shown_tally(phone, service).statement.totals.uncertainty < before / 5


def test_a_video_becomes_a_few_stills_and_one_picture_that_leads_to_them(phone, service, tmp_path):
    stack = film(tmp_path / "walk.mp4", 6, size=(1280, 720), rate=5)
    phone.open()
    phone.choose_files("Video of a walk", tmp_path / "walk.mp4")
    tally = shown_tally(phone, service)
    until(lambda: (now := service.store.get(tally.id)).state == "done" and len(now.photos) >= 4)
    until(lambda: service.store.get(tally.id).result.count == pytest.approx(len(stack.looks), rel=0.02))
    tally = service.store.get(tally.id)
    assert len(tally.photos) <= 7
    assert np.mean([each.diameter_mm for each in tally.result.objects if each.diameter_mm]) == pytest.approx(
        stack.diameters_mm.mean(), rel=0.02
    )

    picture = phone.page.get_by_alt_text("The whole stack")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert not phone.faults()
    phone.page.locator(".overview canvas").click(position={"x": picture.bounding_box()["width"] * 0.85, "y": 120})
    expect(phone.page.locator(".pager b")).not_to_have_text(f"1/{len(tally.photos)}")
    expect(phone.page.locator(".tools")).to_be_visible()


def test_a_file_that_is_no_video_is_named(phone, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video")
    phone.open()
    phone.choose_files("Video of a walk", tmp_path / "notes.mp4")
    phone.sees("cannot play notes.mp4")
