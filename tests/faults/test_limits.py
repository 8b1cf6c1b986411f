import inspect
import re

from tallycam.device import calibration, settings
from tallycam.device.store import limits
from tallycam.device.worker import process, supervisor
from tallycam.models import kinds
from tallycam.pipeline.core import parsing
from tallycam.pipeline.find import route
from tallycam.pipeline.find.prompted import exemplars
from tallycam.pipeline.imaging import header, video
from tallycam.pipeline.rules import fields
from tallycam.pipeline.survey import sources, sweep
from tallycam.pipeline.tally import edits
from tallycam.web import admission, pairing, tallies
from tests.bench.figures import DOCS
from tests.device.store.made import refused
from tests.faults.day import LOGS, small_stack

UNITS = {"": 1, "characters": 1, "s": 1, "m": 1e3, "kB": 1e3, "MB": 1e6, "megapixels": 1e6, "GB": 1e9}
WINDOW = f"in {pairing.GUESS_WINDOW_S / 60:g} minutes"
CONSTANTS = {
    "A photo's file": (limits, "MAX_PHOTO_BYTES"),
    "A photo's size": (header, "MAX_PIXELS"),
    "Objects in a photo": (route, "MAX_OBJECTS"),
    "Photos in a sweep, on the command line": (sweep, "MAX_PHOTOS"),
    "Photos in a tally": (limits, "MAX_PHOTOS_IN_A_TALLY"),
    "A video": (video, "MAX_SECONDS"),
    "Frames picked from a video": (video, "MAX_STILLS"),
    "Edits in a tally": (limits, "MAX_EDITS_IN_A_TALLY"),
    "A tally's log": (limits, "MAX_LOG_BYTES"),
    "Examples in a photo": (limits, "MAX_EXAMPLES_IN_A_PHOTO"),
    "Points in a drawn outline": (edits, "MAX_RING_POINTS"),
    "A name, lot or owner": (limits, "MAX_NAME_CHARACTERS"),
    "Notes": (limits, "MAX_NOTES_CHARACTERS"),
    "Any other typed value": (parsing, "MAX_CHARACTERS"),
    "A ruler or a stack's length": (sources, "MAX_LENGTH_MM"),
    "Band edges": (fields, "MAX_BANDS"),
    "Presets": (limits, "MAX_PRESETS"),
    "A kind, zipped or unpacked": (limits, "MAX_KIND_BYTES"),
    "A kind's name, noun or plural": (kinds, "MAX_NAME_CHARACTERS"),
    "Examples in a saved kind": (exemplars, "MAX_SAVED"),
    "An archive, unpacked": (limits, "MAX_ARCHIVE_BYTES"),
    "Files in an archive": (limits, "MAX_ARCHIVE_FILES"),
    "A log, result or survey in an archive": (limits, "MAX_RECORD_BYTES"),
    "A report in an archive": (limits, "MAX_REPORT_BYTES"),
    "An archive sent to the page": (admission, "MAX_ARCHIVE_UPLOAD_BYTES"),
    "Any other request": (admission, "MAX_JSON_BYTES"),
    "Tallies in one answer of the history": (tallies, "MAX_PAGE"),
    "Waiting for a result in one request": (tallies, "MAX_WAIT_S"),
    "One job of the worker, or one report": (process, "PATIENCE_S"),
    "Deaths of the worker on one photo": (supervisor, "TRIES"),
    f"Wrong PINs from one phone {WINDOW}": (pairing, "GUESSES_A_CLIENT"),
    f"Wrong PINs from all phones {WINDOW}": (pairing, "GUESSES_IN_ALL"),
    "Photos of the calibration board": (calibration, "MAX_VIEWS"),
    "`settings.ini`": (settings, "MAX_FILE_BYTES"),
    "Free disk, least for a photo": (limits, "RESERVED_BYTES"),
    "Free disk, least without a warning": (limits, "LOW_DISK_BYTES"),
}


def test_the_page_gives_the_constants():
    rows = re.findall(
        r"^\| (.+?) \| ([\d,]+) ?(\w*) \|", (DOCS / "reference" / "limits.md").read_text("utf-8"), re.MULTILINE
    )
    stated = {what: int(number.replace(",", "")) * UNITS[unit] for what, number, unit in rows}
    assert stated == {what: getattr(*where) for what, where in CONSTANTS.items()}


def test_the_page_lacks_no_limit_of_the_store():
    defined = set(re.findall(r"^([A-Z_]+) =", inspect.getsource(limits), re.MULTILINE))
    assert defined == {name for module, name in CONSTANTS.values() if module is limits}


def test_a_photo_with_too_many_objects_is_refused(monkeypatch):
    monkeypatch.setattr(route, "MAX_OBJECTS", LOGS // 2)
    assert refused(route.find, small_stack().photo, kinds.load_kind("logs")) == "too_many_objects"
