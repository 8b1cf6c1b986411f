"""The API as a program uses it, against the real server and the real worker."""

import csv
import io
import json
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from PIL import Image
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tallycam.device.store.disk.folder import new_id
from tallycam.models import load_kind
from tallycam.pipeline import measure
from tests.device.store.made import blank_jpeg, measured_elsewhere, painted, stack
from tests.pipeline.things import table_of
from tests.web.serving import serving


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("box")) as service:
        yield service


def link_to(service):
    return closing(HTTPConnection(service.url.removeprefix("http://"), timeout=120))


def call(service, path, sent=None, method=None, **form):
    body, headers = None, {}
    if form:
        files = {name: FileStorage(io.BytesIO(v), "stack.JPG") for name, v in form.items() if isinstance(v, bytes)}
        boundary, body = encode_multipart(form | files)
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    elif sent is not None:
        body, headers = json.dumps(sent), {"Content-Type": "application/json"}
    with link_to(service) as link:
        link.request(method or ("POST" if body else "GET"), path, body, headers)
        answer = link.getresponse()
        is_json = answer.headers.get_content_type() == "application/json"
        return answer.status, json.load(answer) if is_json else answer.read()


def searched(service, path):
    while (tally := call(service, f"{path}?wait=30")[1])["state"] == "queued":
        pass
    return tally


def tally_of(service, photo, **form):
    status, made = call(service, "/api/tallies", photo=photo, **form)
    assert status == 201
    return searched(service, f"/api/tallies/{made['id']}")


def test_an_upload_gives_what_the_library_gives(service, tmp_path):
    (path := tmp_path / "stack.jpg").write_bytes(painted())
    expected = measure(path, load_kind("logs")).to_json()
    tally = tally_of(service, painted(), kind=" Logs", length="4,2")
    (photo,) = tally["photos"]
    assert call(service, "/healthz")[0] == 200
    assert (tally["state"], tally["count"], photo["photo"]) == ("done", expected["count"], "stack.JPG")
    assert [each["outline"] for each in photo["objects"]] == [each["outline"] for each in expected["objects"]]
    areas_m2 = (3.14159 * (each["diameter_mm"] / 2000) ** 2 for each in expected["objects"])
    assert photo["totals"]["volume_m3"] == pytest.approx(4.2 * sum(areas_m2), rel=0.002)


def test_a_program_that_names_only_a_kind_gets_no_presets_length(service):
    call(service, "/api/presets", {"name": "Five", "kind": "logs", "values": {"length_m": "5"}})
    by_kind, by_preset = tally_of(service, blank_jpeg(), kind="logs"), tally_of(service, blank_jpeg())
    assert (by_kind["photos"][0]["terms"], by_preset["photos"][0]["terms"]) == ({}, {"length_m": 5})


def test_a_photo_that_is_cut_short_fails_and_is_kept(service):
    tally = tally_of(service, painted()[:30_000], kind="logs")
    assert (tally["state"], tally["photos"][0]["error"]["code"]) == ("failed", "damaged")
    assert call(service, f"/api/tallies/{tally['id']}/report.csv")[0] == 409
    assert call(service, f"/api/tallies/{tally['id']}", method="DELETE")[0] == 200


def test_a_tap_adds_the_missing_log_once_however_often_it_is_sent(service):
    missing, tally = stack().finding.objects[7], measured_elsewhere(service.store, without=[7])
    edits, tap = f"/api/tallies/{tally.id}/edits", {"action": "add", "point": missing.centre.tolist(), "id": new_id()}
    assert [call(service, edits, tap)[1]["count"] for _ in range(2)] == [30, 30]
    assert call(service, edits, tap | {"id": None})[1]["error"]["code"] == "already_counted"
    assert service.store.get(tally.id).result.objects[-1].detection.radius_px == pytest.approx(missing.radius_px, 0.2)


def test_the_picture_for_the_page_is_upright(service):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (400, 300)).save(turned := io.BytesIO(), "JPEG", exif=exif)
    tally = tally_of(service, turned.getvalue(), kind="logs")
    address = f"/api/tallies/{tally['id']}/photos/{tally['photos'][0]['photo_id']}/view.jpg"
    assert Image.open(io.BytesIO(call(service, address)[1])).size == (300, 400)


def test_a_lots_report_holds_its_tallies_and_none_from_the_bin(service):
    *kept, binned = (measured_elsewhere(service.store, lot="Партия 7", name=name) for name in ("a", "b", "c"))
    call(service, f"/api/tallies/{binned.id}", method="DELETE")
    lot = "%D0%BF%D0%B0%D1%80%D1%82%D0%B8%D1%8F+7"
    cells = {
        cell for row in csv.reader(call(service, f"/api/report.csv?lot={lot}")[1].decode().splitlines()) for cell in row
    }
    assert {tally.id for tally in (*kept, binned)} & cells == {tally.id for tally in kept}


@pytest.mark.parametrize(
    ("path", "request_", "status", "code"),
    [
        ("/api/tallies", {"kind": "logs"}, 400, "no_file"),
        ("/api/tallies", {"photo": b"words"}, 415, "not_an_image"),
        ("/api/tallies", {"photo": blank_jpeg(), "kind": "/etc"}, 400, "no_such_kind"),
        ("/api/tallies", {"photo": blank_jpeg(), "length": "-1"}, 400, "out_of_range"),
        ("/api/tallies", {"photo": blank_jpeg(), "id": "../x"}, 400, "bad_id"),
        ("/api/tallies/..%2F..", {}, 404, "not_found"),
        (f"/api/tallies/{'0' * 8}-0000-0000-0000-{'0' * 12}", {}, 404, "no_such_tally"),
        ("/api/tallies?since=yesterday", {}, 400, "bad_time"),
        ("/api/presets", {"sent": []}, 400, "bad_request"),
        ("/api/presets", {"sent": {"name": "x" * 600_000}}, 413, "too_large"),
        ("/api/archive", {"archive": b"words"}, 400, "bad_archive"),
        ("/api/setup", {"method": "PUT"}, 405, "method_not_allowed"),
    ],
)
def test_errors_are_json_with_a_fitting_status(service, path, request_, status, code):
    answered, answer = call(service, path, **request_)
    assert (answered, answer["error"]["code"]) == (status, code)


@pytest.mark.parametrize(("more", "status"), [({}, 413), ({"X-Forwarded-For": "192.0.2.7"}, 401)])
def test_a_body_that_would_be_refused_need_not_be_sent(service, more, status):
    with link_to(service) as link:
        link.request("POST", "/api/tallies", None, {"Content-Length": "200000000", "Expect": "100-continue"} | more)
        assert link.getresponse().status == status


def test_a_nearly_full_disk_is_told_before_the_photo_and_export_still_works(service, monkeypatch):
    monkeypatch.setattr(service.store.drafts, "free_bytes", lambda: 1_000_000)
    assert call(service, "/api/setup")[1]["disk"]["full"]
    assert call(service, "/api/tallies", photo=painted())[0] == call(service, "/healthz")[0] == 507
    assert call(service, "/api/archive")[1].startswith(b"PK")


def test_the_server_loads_neither_opencv_nor_the_net_nor_the_pdf_library():
    check = (
        "import sys, tallycam.web.server, tallycam.web.box; print({'cv2', 'ai_edge_litert', 'fpdf'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_a_saved_kind_learns_from_removals_and_never_takes_a_presets_name(service):
    logs, tally = stack().finding.objects, tally_of(service, painted(), kind="any")
    path = f"/api/tallies/{tally['id']}"
    call(service, f"{path}/edits", {"action": "example", "point": logs[12].centre.tolist()})
    tally = searched(service, path)
    call(service, f"{path}/edits", {"action": "remove", "objects": [tally["photos"][0]["objects"][0]["key"]]})
    status, told = call(service, "/api/kinds", {"tally": tally["id"], "name": "anything"})
    assert (status, told["error"]["code"]) == (409, "name_taken")
    call(service, "/api/kinds", {"tally": tally["id"], "name": "Rounds"})
    assert (service.store.kinds.path / "rounds" / "counter-examples.png").exists()


def test_a_second_tap_redraws_an_added_object_and_undo_brings_the_first_outline_back(service):
    missing, tally = stack().finding.objects[7], measured_elsewhere(service.store, without=range(30))
    edits, tap, radii_px = f"/api/tallies/{tally.id}/edits", {"action": "add", "point": missing.centre.tolist()}, []
    for sent in (tap, tap | {"again": True}, {"action": "undo"}):
        assert call(service, edits, sent)[1]["count"] == 1
        radii_px.append(service.store.get(tally.id).result.objects[0].detection.radius_px)
    assert radii_px[0] == radii_px[2] != pytest.approx(radii_px[1], rel=0.1)


def test_a_kind_is_saved_from_a_box_and_improved_under_its_own_name(service):
    photo, outlines = table_of("bottles", 1, ["eggs"], 0.6, size=(768, 576))
    Image.fromarray(photo.decoded.pixels).save(jpeg := io.BytesIO(), "JPEG", quality=90)
    ring, egg = outlines["bottles"][0].outline, outlines["eggs"][0].centre.tolist()
    marks = {"any": {"point": ring.min(axis=0).tolist(), "corner": ring.max(axis=0).tolist()}, "Stock": {"point": egg}}
    counts = []
    for kind, mark in marks.items():
        tally = tally_of(service, jpeg.getvalue(), kind=kind)
        call(service, f"/api/tallies/{tally['id']}/edits", {"action": "example"} | mark)
        counts.append(searched(service, f"/api/tallies/{tally['id']}")["count"])
        assert call(service, "/api/kinds", {"tally": tally["id"], "name": "Stock"})[0] == 201
        counts.append(tally_of(service, jpeg.getvalue(), kind="Stock")["count"])
    assert counts == [8, 8, 11, 11]
