"""A tally as it stands: its log's edits applied to its survey."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property

from ....models.kinds import FORMS
from ....pipeline.core.detections import Detection
from ....pipeline.core.errors import TallyError
from ....pipeline.core.kind import Kind
from ....pipeline.core.messages import Message, Notice
from ....pipeline.core.serial import Json
from ....pipeline.rules.units import Units
from ....pipeline.summary.result import Result
from ....pipeline.survey.record import Survey
from ....pipeline.tally.edits import Added, Edit, Reshaped
from ....pipeline.tally.inventory import Inventory, edited
from ....pipeline.tally.statement import Statement, stated
from ...details import Details, first_place
from ..disk.folder import Signature, TallyFolder, damaged_tally
from ..disk.log import MALFORMED, Entry, Log
from ..presets import Preset
from .clashes import clash_in_words
from .corrections import corrections_of, edits_in, upgrade_note
from .photos import SEARCH_DIGITS, Search, TallyPhoto, read_outcome
from .surveying import SurveyJob

KIND_FACTS = ("name", "noun", "plural", "form", "trade")
"""All of a kind that its figures need. The tally keeps them, so it still opens where the kind is missing."""

logger = logging.getLogger(__name__)


def facts_of(kind: Kind) -> Json:
    facts = {fact: getattr(kind, fact) for fact in KIND_FACTS}
    return facts | {"form": kind.form.name, "plausible_mm": list(kind.plausible_mm)}


def setup_values(preset: Preset, kind: Kind) -> Json:
    setup = preset.to_json() | {"kind": facts_of(kind)}
    terms = {f"terms/{name}": value for name, value in setup.pop("terms").items()}
    return {f"setup/{name}": value for name, value in setup.items()} | terms


@dataclass(frozen=True, eq=False)
class Tally:
    folder: TallyFolder
    signature: Signature
    log: Log
    kind: Kind
    preset: Preset
    photos: Sequence[TallyPhoto]
    """In their order, without those that were left out."""
    survey_job: SurveyJob | None
    """None while a photo is queued: along a long stack, the survey would be made anew for each."""
    survey: Survey | TallyError | None

    @classmethod
    def read(cls, folder: TallyFolder, earlier: "Tally | None" = None) -> "Tally":
        """What `earlier`, a state of the same tally, has read is used again."""
        signature = folder.signature()
        try:
            log = Log().extended(folder.log.read_bytes())
        except OSError as error:
            raise damaged_tally() from error
        return cls.of(folder, signature, log, earlier)

    def after(self, entries: Sequence[Entry], prepared: "Tally | None" = None) -> "Tally":
        """What it will be once these are in its log. `prepared` may have its survey already."""
        log = self.log.extended(b"".join(entry.line() for entry in entries))
        return self.of(self.folder, self.signature._replace(log_bytes=log.size_bytes), log, prepared or self)

    @classmethod
    def of(cls, folder: TallyFolder, signature: Signature, log: Log, earlier: "Tally | None") -> "Tally":
        try:
            values = log.values
            facts = {fact: values["setup"]["kind"][fact] for fact in KIND_FACTS}
            plausible_mm = tuple(map(float, values["setup"]["kind"].get("plausible_mm", ())))
            kind = Kind(form=FORMS[facts.pop("form")], **facts, recipes={}, plausible_mm=plausible_mm)
            preset = Preset.from_json(values["setup"] | {"kind": kind.name, "terms": values.get("terms", {})})
            known = {photo.search.key: photo.outcome for photo in earlier.photos} if earlier else {}
            photos = []
            for photo_id in _in_order(values):
                search = Search.of(folder, photo_id, values["photos"][photo_id], preset)
                outcome = read_outcome(folder, search.key, known.get(search.key))
                photos.append(TallyPhoto(photo_id, values["photos"][photo_id], search, outcome))
            done = [photo for photo in photos if photo.state == "done"]
            job = (
                SurveyJob(kind, done, preset.marker_side_mm)
                if done and all(photo.outcome for photo in photos)
                else None
            )
            same = job and earlier and earlier.survey_job and earlier.survey_job.key == job.key
            survey = earlier.survey if earlier and same and earlier.survey else job.read(folder) if job else None
            tally = cls(folder, signature, log, kind, preset, photos, job, survey)
            tally.given_details  # noqa: B018 - A malformed log must fail here, and not in a list or a report.
        except MALFORMED as error:
            raise damaged_tally() from error
        return tally

    @property
    def id(self) -> str:
        return self.folder.path.name

    @property
    def binned(self) -> bool:
        return bool(self.log.values.get("binned"))

    @property
    def units(self) -> Units:
        return Units.of(self.preset.terms.units, self.kind.trade)

    @cached_property
    def time(self) -> datetime:
        """As typed, or else that of the first photo, or else the box's own."""
        created = datetime.fromisoformat(self.log.time_of(self.log.entries[0]).wall)
        time = datetime.fromisoformat(self._told_time) if self._told_time else created
        return time.replace(microsecond=0, tzinfo=time.tzinfo or created.tzinfo)

    @property
    def _told_time(self) -> str | None:
        return self.log.values.get("details", {}).get("time") or self.photos[0].time

    @cached_property
    def given_details(self) -> Details:
        """All but the corrections, which take working out."""
        given = self.log.values.get("details", {})
        name, lot, owner, notes = (str(given.get(name) or "") for name in ("name", "lot", "owner", "notes"))
        typed = given.get("place")
        place = (float(typed[0]), float(typed[1])) if typed else first_place(photo.info for photo in self.photos)
        is_guess = not (self._told_time or self.log.time_of(self.log.entries[0]).trusted)
        return Details(name, self.id, lot, owner, notes, self.time, place, self.log.revision, (), is_guess)

    @cached_property
    def details(self) -> Details:
        inventory = self.statement.inventory if self.statement else None
        return replace(
            self.given_details, corrections=list(corrections_of(self.log, self.photos, self.kind, inventory))
        )

    @property
    def survey_key(self) -> str | None:
        return self.survey_job.key if self.survey_job else None

    @property
    def awaits_survey(self) -> bool:
        return bool(self.survey_job) and not self.survey

    @property
    def state(self) -> str:
        if self.awaits_survey or any(photo.state == "queued" for photo in self.photos):
            return "queued"
        return "failed" if self.error else "done"

    @property
    def error(self) -> TallyError | None:
        """Why a photo, or the figures, failed."""
        return next((photo.outcome for photo in self.photos if isinstance(photo.outcome, TallyError)), self.problem)

    @cached_property
    def measured_photos(self) -> list[TallyPhoto]:
        """Those of the survey, in its order."""
        return [photo for photo in self.photos if photo.state == "done"]

    @cached_property
    def edits(self) -> list[Edit]:
        return list(edits_in(self.log, self.measured_photos))

    @property
    def statement(self) -> Statement | None:
        return self._worked_out if isinstance(self._worked_out, Statement) else None

    @property
    def result(self) -> Result | None:
        return (
            Result(self.statement, lambda photo: self.measured_photos[photo].stored.read()) if self.statement else None
        )

    @property
    def problem(self) -> TallyError | None:
        """Why the figures cannot be worked out."""
        return self._worked_out if isinstance(self._worked_out, TallyError) else None

    @cached_property
    def _worked_out(self) -> Statement | TallyError | None:
        if not isinstance(self.survey, Survey):
            return self.survey
        try:
            inventory = edited(self.survey, self.edits, self.kind.form)
            return stated(inventory, self.kind, self.preset.terms, list(self._notices()))
        except TallyError as error:
            return error
        except Exception:  # One tally must never stop the history or the queue.
            logger.exception("The figures of tally %s cannot be worked out", self.id)
            return no_figures()

    def _notices(self) -> Iterator[Notice]:
        corrected = (
            key.split("/")[1]
            for entry in self.log.standing
            for key in [*entry.values][:1]
            if key.startswith("objects/")
        )
        latest = {result_key[:SEARCH_DIGITS]: result_key for result_key in corrected}
        for photo in self.photos:
            if isinstance(photo.outcome, TallyError):
                yield Notice("photo_failed", name=photo.info.name, reason=photo.outcome.notice)
            elif latest.get(photo.search.key[:SEARCH_DIGITS], photo.result_key) != photo.result_key:
                yield Notice("corrections_stranded", name=photo.info.name)  # As after a damaged result's file.
        if lines := self.log.damaged_lines:
            yield Notice("log_damaged", lines=lines)
        for entry in self.log.news:
            if entry.action == "upgrade":
                yield Notice("total_changed", text=Message("The total was {how}.", how=upgrade_note(entry, self.kind)))
            elif entry.action == "clash":
                yield Notice("edits_clashed", text=clash_in_words(entry, self.log))

    def inventory_of(self, photo: TallyPhoto) -> Inventory:
        """The objects that one photo shows. While other photos are queued, that is by a survey of it alone."""
        if self.statement and photo in self.measured_photos:
            return self.statement.inventory.seen_in(self.measured_photos.index(photo))
        job = SurveyJob(self.kind, [photo], self.preset.marker_side_mm)
        return edited(job.opened(job()), list(edits_in(self.log, [photo])), self.kind.form)

    def result_of(self, photo: TallyPhoto) -> Result:
        return Result(stated(self.inventory_of(photo), self.kind, self.preset.terms), lambda _: photo.stored.read())

    def photo(self, photo_id: object) -> TallyPhoto:
        """A tally of one photo needs no id."""
        if photo_id is None and len(self.photos) == 1:
            return self.photos[0]
        if photo := next((photo for photo in self.photos if photo.id == photo_id), None):
            return photo
        raise TallyError("no_such_photo", "This tally has no such photo.")

    def outlines(self, photo: TallyPhoto) -> dict[str, Detection]:
        """By name, with those that the user added or reshaped, and whether they count or not."""
        outlines = {str(index): found for index, found in enumerate(photo.stored.read().objects)}
        for edit in edits_in(self.log, [photo]):
            if isinstance(edit, Added) or (isinstance(edit, Reshaped) and edit.name in outlines):
                outlines[edit.name] = edit.detection
        return outlines

    def located(self, object_keys: Iterable[object]) -> list[tuple[TallyPhoto, str]]:
        """The photo and the name of each sighting."""
        photos, located = {photo.result_key: photo for photo in self.measured_photos}, []
        inventory = self.statement.inventory if self.statement else None
        names = cache(
            lambda photo: inventory.objects_in(self.measured_photos.index(photo)) if inventory else self.outlines(photo)
        )
        for key in object_keys:
            result_key, _, name = str(key).partition(".")
            if not (photo := photos.get(result_key)) or name not in names(photo):
                raise TallyError("no_such_object", "That object is no longer in this tally. Look again.")
            located.append((photo, name))
        return located

    def counted_names(self, photo: TallyPhoto) -> set[str]:
        inventory = self.inventory_of(photo)
        return {name for name, row in inventory.objects_in(0).items() if inventory.counted[row]}


def no_figures() -> TallyError:
    return TallyError("no_figures", "The figures cannot be worked out. The photos and corrections are kept.")


def _in_order(values: Json) -> list[str]:
    """As the user has arranged them; the others by the time that they were taken, if all of them tell it."""
    photos = {photo_id: photo for photo_id, photo in values["photos"].items() if not photo.get("left_out")}
    photos = photos or values["photos"]  # Two copies of a tally may each have left out the other's last photo.
    times = {photo_id: photo.get("time") or photo["info"]["taken_at"] for photo_id, photo in photos.items()}
    by_time = sorted(photos, key=lambda photo_id: times[photo_id][:19]) if all(times.values()) else list(photos)
    return list(dict.fromkeys([*(each for each in values.get("order", ()) if each in photos), *by_time]))
