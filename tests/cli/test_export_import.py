import json
from contextlib import closing

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook
from pypdf import PdfReader

from tallycam.cli import main
from tallycam.device.store import Filter, Store
from tests.device.store.made import edit, files_of, measured, object_ids


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "box")) as store:
        tally = measured(store, name="Ель у дороги", lot="Lot 1", place="58.38, 26.72")
        edit(store, tally, "remove", objects=object_ids(tally, 0, 1))
        measured(store, name="Elsewhere", lot="Lot 2")
        yield store


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def export(store, target, *options):
    outcome = run("export", target, "--data", store.data_dir, *options)
    assert outcome.exit_code == 0, outcome.output
    return target


def test_an_office_merges_archives_and_says_which_it_could_not_read(store, tmp_path):
    archive, broken = export(store, tmp_path / "box.ZIP"), tmp_path / "broken.zip"
    broken.write_bytes(archive.read_bytes()[:999])
    outcome = run("import", broken, archive, archive, "--data", tmp_path / "office")
    assert outcome.exit_code == 1
    assert all(text in outcome.output for text in ("broken.zip: The archive", "2 added", "2 here already"))
    with closing(Store(tmp_path / "office")) as office:
        assert files_of(office) == files_of(store)


def test_a_tallys_pdf_tells_its_corrections_and_revision(store, tmp_path):
    (tally_id,) = store.matching(Filter(lot="Lot 1"))
    pages = PdfReader(export(store, tmp_path / "one.pdf", "--tally", tally_id[:8])).pages
    text = " ".join(page.extract_text() for page in pages)
    assert all(words in text for words in ("Ель у дороги", "2 logs removed", "evision 2"))


def test_a_lot_as_a_workbook_places_and_labels(store, tmp_path):
    book = load_workbook(export(store, tmp_path / "lot.xlsx", "--lot", "lot 1"))
    cells = {cell for sheet in book for row in sheet.values for cell in row}
    assert cells & {"Ель у дороги", "Elsewhere"} == {"Ель у дороги"}
    places = json.loads(export(store, tmp_path / "lot.geojson", "--lot", "lot 1").read_text())
    assert places["features"][0]["geometry"]["coordinates"] == [26.72, 58.38]
    labels = json.loads((export(store, tmp_path / "labels", "--format", "coco") / "labels.json").read_text())
    assert len(labels["annotations"]) == 28


def test_export_replaces_no_file_unasked_and_writes_none_for_nothing(store, tmp_path):
    (kept := tmp_path / "kept.csv").write_text("mine")
    assert run("export", kept, "--data", store.data_dir).exit_code == 2
    assert run("export", tmp_path / "none.csv", "--data", store.data_dir, "--lot", "9").exit_code == 1
    assert [(path.name, path.read_text()) for path in tmp_path.glob("*.csv*")] == [("kept.csv", "mine")]
