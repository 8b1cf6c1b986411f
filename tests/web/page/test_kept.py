"""What the user entered is kept, or they are told: on a bad link, with full storage, and beside another phone."""

import io
import os
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tallycam.device.store import Filter, Preset, Store
from tallycam.device.store.archive.transfer import exported, import_archive
from tallycam.pipeline.rules import Terms
from tests.device.store.made import answer, as_found, edit, measured, measured_elsewhere, painted, stack, upload
from tests.device.store.test_merging import set_terms
from tests.device.waiting import until
from tests.web.page.phone import PHONE
from tests.web.page.test_page import after

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
RED_PIXELS = """() => {
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 === 0 && red > 245 && data[at + 1] < 55 && data[at + 2] < 55).length;
}"""
LOSE_BLOBS = "Blob.prototype.arrayBuffer = () => Promise.reject(new DOMException('gone', 'NotFoundError'))"


def new_tally(service, before):
    (tally_id,) = until(lambda: set(service.store.ids()) - before)
    return service.store.get(tally_id)


def set_ruler(phone, length):
    phone.press("Enter length")
    phone.enter(length_mm=length)
    phone.press("Set the scale")


def test_the_second_phone_to_set_the_scale_is_told_the_other_value_and_can_go_on(window, service):
    tally, phones = measured_elsewhere(service.store), (window(), window())
    for phone in phones:
        phone.open_tally(tally)
        phone.press("Correct")
        phone.tool("Scale")
    set_ruler(phones[0], "1,1")
    after(service, tally, 2)
    expect(phones[1].page.locator(".figures")).to_have_text(
        until(lambda: phones[0].page.locator(".figures").text_content())
    )
    set_ruler(phones[1], "0,9")
    phones[1].sees("the scale set to 1100 mm")
    phones[1].enter("Set the scale")
    assert after(service, tally, 3).photos[0].sources["ruler"]["length_mm"] == 900
    phones[1].expect_failed_requests("409")


def test_a_form_that_was_saved_offline_and_closed_keeps_its_values_when_it_is_refused(phone, service):
    tally = measured_elsewhere(service.store)
    phone.open_tally(tally)
    phone.press("Name it")
    phone.enter(name="By the old mill", notes="Call first")
    phone.context.set_offline(True)
    phone.press("Save", "Close")
    phone.page.goto("about:blank")
    edit(service.store, tally, "details", "other", values={"name": "Theirs"})
    phone.context.set_offline(False)
    phone.open()
    phone.sees("A change was not saved")
    phone.page.reload()
    for words in ("the name set to Theirs", "By the old mill", "Call first"):
        phone.sees(words)
    assert not phone.faults()
    phone.press("Try again")
    assert after(service, tally, 3).details.name == "By the old mill"
    expect(phone.page.get_by_text("A change was not saved")).to_have_count(0)
    phone.expect_failed_requests("Failed to load resource")


def test_a_photo_without_exif_has_the_time_and_terms_of_its_shutter(window, service, photo, tmp_path, monkeypatch):
    phone, before = window(**PHONE, timezone_id="Asia/Kolkata"), set(service.store.ids())
    service.store.presets.save(Preset("Shutter", terms=Terms(length_m=4)))
    monkeypatch.setitem(vars(service.app.extensions["tallycam"]), "place", lambda: (58.0, 26.0))
    (waited := tmp_path / "image.jpg").write_bytes(photo.read_bytes())
    shutter = datetime.now().astimezone().replace(microsecond=0) - timedelta(minutes=20)
    os.utime(waited, (shutter.timestamp(),) * 2)
    phone.open()
    phone.sees("Take photo")
    phone.context.set_offline(True)
    phone.choose_files("Phone camera", waited)
    phone.sees("This phone holds 1 photo")
    service.store.presets.save(Preset("Shutter", terms=Terms(length_m=5)), "Shutter")
    phone.context.set_offline(False)
    tally = new_tally(service, before)
    assert (tally.preset.terms.length_m, tally.time, tally.details.place) == (4, shutter, None)
    assert tally.time.utcoffset() == timedelta(hours=5.5)
    phone.expect_failed_requests("Failed to load resource")


def test_full_storage_is_told_and_the_photo_still_goes(phone, service, photo):
    before = set(service.store.ids())
    phone.context.new_cdp_session(phone.page).send(
        "Storage.overrideQuotaForOrigin", {"origin": service.url, "quotaSize": 9000}
    )
    phone.open()
    phone.sees("Take photo")
    phone.context.set_offline(True)
    phone.choose_files("Phone camera", photo)
    phone.sees("This phone has no room to hold the photos")
    phone.context.set_offline(False)
    assert new_tally(service, before).photos[0].search.path.read_bytes() == photo.read_bytes()
    # Whether a request is tried while offline is up to the browser, whose log only arrives during a call to it.
    phone.page.title()
    phone.errors[:] = [error for error in phone.errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_a_photo_that_the_browser_has_lost_can_be_discarded_and_holds_up_no_other(phone, service, photo):
    before = set(service.store.ids())
    phone.open()
    phone.page.evaluate(f"() => {{ window.read = Blob.prototype.arrayBuffer; {LOSE_BLOBS} }}")
    phone.choose_files("Phone camera", photo)
    phone.sees("This phone has lost stack.jpg")
    phone.page.evaluate("() => { Blob.prototype.arrayBuffer = window.read }")
    phone.press("New")
    phone.choose_files("Phone camera", photo)
    new_tally(service, before)
    phone.press("New", "Discard", "Discard")
    expect(phone.page.get_by_text("This phone has lost")).to_have_count(0)
    phone.errors.clear()


def test_a_link_that_hangs_does_not_hold_up_the_next_photo(phone, service):
    phone.open_tally(measured_elsewhere(service.store))
    phone.page.wait_for_load_state("networkidle")
    phone.page.route("**/api/**", lambda _: None)
    phone.press("New")
    expect(phone.control("Phone camera")).to_be_visible(timeout=10_000)  # A request gives up after 45 s.
    phone.page.unroute_all(behavior="ignoreErrors")


def test_a_picture_that_failed_is_asked_for_again_and_the_bin_shows_nothing_stale(phone, service):
    phone.page.route("**/view.jpg", lambda route: route.abort(), times=1)
    with phone.page.expect_response("**/view.jpg"):
        phone.open_tally(measured_elsewhere(service.store, name="Alive"))
    phone.open("/#/history")
    phone.sees("Alive")
    phone.context.set_offline(True)
    phone.press("Bin")
    phone.sees("The box cannot be reached")
    expect(phone.page.get_by_text("Alive")).to_have_count(0)
    phone.expect_failed_requests("Failed to load resource")


def test_only_what_was_shown_and_named_is_deleted_for_good(phone, service):
    def binned(name):
        return edit(service.store, measured_elsewhere(service.store, name=name), "bin")

    shown, alone = binned("Shown"), binned("Alone")
    phone.open_tally(alone)
    phone.press("Delete for good", "Delete for good")
    until(lambda: alone.id not in service.store.ids())
    phone.page.wait_for_url(lambda url: alone.id not in url)
    phone.open("/#/history")
    phone.press("Bin")
    phone.sees("Shown")
    unseen = binned("Unseen")
    phone.press("Delete for good")
    expect(phone.front).to_contain_text("Shown")
    phone.press("Delete for good")
    until(lambda: shown.id not in service.store.ids())
    assert service.store.matching(Filter(binned=True)) == [unseen.id]
    phone.errors.clear()


def test_a_double_tap_on_remove_takes_one_log(phone, service):
    tally = measured_elsewhere(service.store, doubtful=3)
    phone.open_tally(tally)
    phone.press("Check these 3 logs")
    phone.sees("1 of 3")
    phone.page.evaluate("""async () => {
      const remove = () => [...document.querySelectorAll(".tool button")].find((each) => each.textContent === "Remove");
      remove().click();
      await new Promise((done) => setTimeout(done, 50));
      remove().click();
    }""")
    phone.sees_count(29)
    phone.sees("2 of 3")


def test_units_follow_at_once_and_what_was_typed_keeps_its_meaning(phone, service):
    preset = Preset(kind="apples", terms=Terms(weight_kg=9, unusual="accept"))
    tally = measured_elsewhere(service.store, preset=preset)
    phone.open_tally(tally)
    phone.page.locator("button.terms").click()
    for fold in ("Price", "Bands, method, units and more"):
        phone.front.get_by_text(fold, exact=True).first.click()
    phone.enter(band_width_mm="10", units="imperial")
    for label in ("Minimum size (in)", "Weighed mass (lb)", "Price (per lb)"):
        phone.sees(label)
    phone.enter("Save", minimum_mm="2.5", price="1,5")
    terms = after(service, tally, 2).preset.terms
    assert terms == replace(preset.terms, units="imperial", minimum_mm=63.5, band_width_mm=10, price=1.5)
    expect(phone.page.locator("button.terms")).to_contain_text("1.5 per lb")


def test_changing_the_kind_keeps_what_was_typed(phone, service):
    phone.open()
    phone.press("New preset")
    phone.front.get_by_text("Price", exact=True).first.click()
    phone.enter(name="Kept", minimum_mm="6", price="2", currency="EUR")
    phone.enter("Save", kind="apples")
    assert service.store.presets.named("Kept").terms == Terms(minimum_mm=60, price=2, currency="EUR")


def test_an_unlikely_scale_is_asked_about_on_a_small_phone(window, service):
    phone, tally = window(**SMALL_PHONE), measured_elsewhere(service.store, marker=False)
    phone.open_tally(tally)
    phone.press("Set the scale")
    canvas, fit = (
        phone.page.locator(".stage canvas").bounding_box(),
        phone.control("Show the whole photo").bounding_box(),
    )
    assert (canvas["height"] > 200, canvas["y"] + canvas["height"] <= fit["y"]) == (True, True)
    set_ruler(phone, "100")
    phone.sees("Did you mean 100 cm?")
    expect(phone.page.locator(".figure")).to_have_count(1)
    phone.press("It is right")
    expect(phone.page.locator(".figure")).to_have_count(2)


def test_a_bookmark_on_an_unpaired_phone_asks_for_the_pin_and_then_opens(window, service):
    phone, tally = (
        window(**PHONE, extra_http_headers={"X-Forwarded-For": "192.0.2.9"}),
        measured_elsewhere(service.store),
    )
    phone.open(f"/#/tally/{tally.id}")
    phone.page.get_by_label("PIN").fill(service.pairing.pin)
    expect(phone.page.get_by_role("alert")).to_be_hidden()
    phone.press("Pair")
    phone.sees_count(30)


def test_back_from_a_tally_is_the_same_place_in_the_history_and_a_long_lot_fits(phone, service):
    lot = "Winter_delivery_to_the_northern_sawmill_27"
    for number in range(12):
        measured_elsewhere(service.store, name=f"Pile {number}", lot=lot)
    phone.open("/#/history")
    phone.press("Lots", "12 tallies")
    phone.page.get_by_text("Pile 0").scroll_into_view_if_needed()
    assert not phone.faults()
    scrolled = phone.page.evaluate("scrollY")
    phone.page.get_by_text("Pile 0").click()
    phone.sees_count(30)
    phone.press("Back")
    phone.sees("Pile 1")
    assert phone.page.evaluate("scrollY") == pytest.approx(scrolled, abs=2) != 0


def test_the_value_comes_first_and_a_photo_without_a_scale_has_its_button(phone, service, tmp_path):
    with closing(Store(tmp_path)) as other:
        tally = measured(other, content=painted())
        for seed in (1, 2):
            other.add_photo(tally.id, upload(painted(30, seed, False)), "sample")
            answer(other, tally.id, as_found(stack(30, seed, False).finding))
        import_archive(service.store, io.BytesIO(b"".join(exported(other, [tally.id]))))
    phone.open_tally(service.store.get(tally.id))
    notice = phone.page.locator(".notice", has_text="no scale")
    expect(notice).to_have_count(1)
    expect(notice).to_contain_text("So it is with photo 3")
    assert phone.page.get_by_text("Value", exact=True).first.bounding_box()["y"] < notice.bounding_box()["y"]
    notice.get_by_role("button", name="Set the scale").click()
    phone.sees("2/3")


def test_fish_show_their_terms_their_undersized_and_the_columns_that_matter(window, service):
    phone, fish = window(**SMALL_PHONE), Preset("", "fish", terms=Terms(species="cod"))
    tally = measured_elsewhere(service.store, preset=fish)
    phone.open_tally(tally)
    phone.sees("cod")
    expect(phone.page.get_by_text("Set the terms")).to_have_count(0)
    assert phone.page.evaluate(RED_PIXELS) == 0
    set_terms(service.store, tally, minimum_mm="100 cm")
    until(lambda: phone.page.evaluate(RED_PIXELS) > 100)
    phone.press("Sizes")
    table = phone.page.locator("table").last
    for heading in ("Length", "Mass"):
        box = table.locator("th", has_text=heading).first.bounding_box()
        assert box["x"] + box["width"] <= 320


def test_logs_that_were_left_out_as_background_are_told_and_one_tap_counts_them(phone, service):
    objects = [replace(found, stray=number < 4) for number, found in enumerate(stack().finding.objects)]
    phone.open_tally(measured_elsewhere(service.store, objects=objects))
    phone.sees("4 more logs were left out as background.")
    phone.press("Count them")
    phone.sees_count(30)
    expect(phone.page.get_by_text("left out as background")).to_have_count(0)
