"""What the release of format 1 stored, and what it said of it. make.py has made both."""

import io
import json
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tallycam.device.store import Filter, Store
from tallycam.device.store.archive.transfer import exported, import_archive
from tallycam.web import views
from tests.device.store.made import edit, files_of

HERE = Path(__file__).parent
THEN = json.loads((HERE / "expected.json").read_text())
MENDED = ("taped, then halved", "outlined, then halved", "swept")
"""Format 1 had these wrong."""
REFITTED = ("corrected", "halved, then taped")
"""Format 1 took their slant from the counted logs alone, which moved every size a little."""


def unpacked(folder):
    shutil.unpack_archive(HERE / "folder.zip", folder)
    return Store(folder)


def without_index(folder):
    shutil.unpack_archive(HERE / "folder.zip", folder)
    shutil.rmtree(folder / "index")
    return Store(folder)


def imported(folder):
    store = Store(folder)
    with (HERE / "archive.zip").open("rb") as archive:
        assert import_archive(store, archive).problems == []
    return store


@pytest.fixture(scope="module", params=[unpacked, without_index, imported])
def store(request, tmp_path_factory):
    with closing(request.param(tmp_path_factory.mktemp("box"))) as store:
        yield store


def now(store, name):
    return store.get(THEN[name]["id"])


def notes(tally):
    return [entry["note"] for entry in views.audit_trail(tally)["entries"] if "note" in entry]


def assert_same_objects(result, then, tolerance):
    marks, old_marks = (
        [(each["id"], each.get("cull"), each.get("grade")) for each in told["objects"]] for told in (result, then)
    )
    sizes_mm, old_sizes_mm = ([each["diameter_mm"] or 0 for each in told["objects"]] for told in (result, then))
    assert (marks, sizes_mm) == (old_marks, pytest.approx(old_sizes_mm, rel=tolerance))


def test_every_photo_preset_and_saved_kind_is_there(store):
    with zipfile.ZipFile(HERE / "archive.zip") as archive:
        photos = {name: archive.read(name) for name in archive.namelist() if "/photos/" in name}
    assert {name: (store.data_dir / name).read_bytes() for name in photos} == photos
    assert store.ids() == sorted(then["id"] for then in THEN.values())
    assert store.presets.named("Spruce 4,8 m").terms.to_json() == {"length_m": 4.8, "price": 75}
    assert store.kinds.find("Red things")[1].name == now(store, "saved kind").kind.name == "Red things"


@pytest.mark.parametrize("name", sorted(THEN.keys() - {"cut short", *MENDED, *REFITTED}))
def test_a_tally_that_was_right_is_as_it_was(store, name):
    then, tally = THEN[name], now(store, name)
    record, result = views.record(tally), tally.result.to_json()
    head = ("state", "binned", "details", "revision")
    assert json.loads(json.dumps({key: record[key] for key in head})) == {key: then[key] for key in head}
    assert (result["count"], result["terms"], notes(tally)) == (then["count"], then["terms"], [])
    for total in ("volume", "mass_kg", "culls", "back_count"):
        assert result["totals"][total] == pytest.approx(then["totals"][total], abs=0.0005)
    assert (result["totals"]["value"] or {}).get("amount") == (then["totals"]["value"] or {}).get("amount")
    assert_same_objects(result, then, 0.002)


@pytest.mark.parametrize("name", REFITTED)
def test_every_correction_and_term_is_kept(store, name):
    then, tally = THEN[name], now(store, name)
    result = tally.result.to_json()
    assert (result["terms"], json.loads(json.dumps(views.record(tally)["details"]))) == (then["terms"], then["details"])
    assert_same_objects(result, then, 0.02)


@pytest.mark.parametrize("name", MENDED + REFITTED)
def test_the_log_and_the_page_say_when_a_total_comes_out_otherwise(store, name, request):
    has_index = request.node.callspec.params["store"] is unpacked
    then, tally = THEN[name], now(store, name)
    (note,) = notes(tally)
    before, after = note.split(" to ")
    # Only format 1's index knows what its own survey made of several photos.
    unknown = name == "swept" and not has_index
    assert ("by a corrected rule" if unknown else f"{then['totals']['value']['amount']:.2f}") in before
    assert f"{tally.result.totals.value.amount:.2f}" in after
    assert (tally.result.count, tally.log.revision) == (then["count"], then["revision"] + 1)
    assert "total_changed" in [notice.code for notice in tally.result.warnings]


def test_what_was_wrong_is_now_right(store):
    assert now(store, "taped, then halved").result.totals.stack.width_m == pytest.approx(1.3, abs=0.15)
    assert (
        now(store, "outlined, then halved").result.totals.stack.gross_m3
        < 0.6 * THEN["untouched"]["totals"]["stack"]["gross_m3"]
    )
    assert now(store, "swept").result.totals.culls == 12


def test_old_edits_can_still_be_undone_and_redone(tmp_path):
    with closing(unpacked(tmp_path)) as store:
        tally = now(store, "corrected")
        by = tally.log.entries[1].by
        undone = edit(store, tally, "undo", by)
        assert (undone.preset.terms.rule, edit(store, tally, "redo", by).preset.terms.rule) == ("cylinder", "huber")


def test_an_upgraded_box_and_an_office_that_had_its_old_archive_agree(tmp_path):
    with closing(unpacked(tmp_path / "box")) as box, closing(imported(tmp_path / "office")) as office:
        box.catch_up()
        for source, target in ((box, office), (office, box)):
            assert import_archive(target, io.BytesIO(b"".join(exported(source, source.ids())))).problems == []
        before = files_of(office)
        with (HERE / "archive.zip").open("rb") as archive:
            assert import_archive(office, archive).unchanged == len(THEN)
        assert files_of(office) == before
        assert office.index.lots(Filter()) == box.index.lots(Filter())
        assert [len(notes(now(office, name))) for name in MENDED] == [1, 1, 1]
