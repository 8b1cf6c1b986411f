"""A tally's survey: the job that makes it, and its file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ....pipeline.core.errors import TallyError
from ....pipeline.core.kind import Kind
from ....pipeline.survey.camera import Camera
from ....pipeline.survey.record import MISSED, OBJECT, Survey
from ....pipeline.survey.sources import ScaleSources
from ... import durable
from ..disk.folder import TallyFolder
from ..disk.log import MALFORMED
from ..disk.seal import sealed, unsealed
from .photos import TallyPhoto, digest

if TYPE_CHECKING:  # The server only reads surveys, and need not load what makes them.
    from ....pipeline.survey.matching import Overlaps
    from ....pipeline.survey.surveyor import SurveyPhoto

MAX_KNOWN_OVERLAPS = 5000
_overlaps: "Overlaps" = {}
"""Of the photos that this process has surveyed, so that a further photo costs one more match and not all again."""


@dataclass(frozen=True, eq=False)
class SurveyJob:
    """All that a survey follows from. It is filed under their digest, so no other edit can call for a new one."""

    kind: Kind
    photos: Sequence[TallyPhoto]
    marker_side_mm: float | None

    @cached_property
    def key(self) -> str:
        photos = [(photo.search.key, photo.stored.crc, photo.role, photo.sources) for photo in self.photos]
        return digest(
            (OBJECT.names, MISSED.names, list(Camera.__annotations__), self.kind.form.name, self.marker_side_mm, photos)
        )

    def survey_photos(self) -> Iterator["SurveyPhoto"]:
        from ....pipeline.survey.surveyor import SurveyPhoto

        for photo in self.photos:
            sources = ScaleSources.from_json({"marker_side_mm": self.marker_side_mm} | photo.sources)
            yield SurveyPhoto(photo.detections, sources, photo.role)

    def __call__(self) -> bytes:
        """The survey as it is stored, with the results' keys, which would otherwise take reading every outline."""
        from ....pipeline.survey.surveyor import surveyed

        if len(_overlaps) > MAX_KNOWN_OVERLAPS:
            _overlaps.clear()
        photos, keys = list(self.survey_photos()), [photo.result_key for photo in self.photos]
        return sealed(durable.encoded({"result_keys": keys} | surveyed(photos, self.kind, _overlaps).to_json()))

    def opened(self, content: bytes) -> Survey:
        stored = unsealed(content)
        for photo, key in zip(self.photos, stored["result_keys"], strict=True):
            photo.stored.known_key = str(key)
        return Survey.from_json(stored)

    def read(self, folder: TallyFolder) -> Survey | None:
        """One that is damaged counts as none, and is made again."""
        with suppress(OSError, TallyError, *MALFORMED):
            return self.opened(folder.survey(self.key).read_bytes())
        return None

    def save(self, folder: TallyFolder, content: bytes) -> None:
        """In place of any other. On a full disk the figures still show, and the survey is made anew next time."""
        with suppress(OSError, TallyError):
            durable.make_folder(folder.surveys)
            durable.write(folder.survey(self.key), content)
            for other in set(folder.surveys.iterdir()) - {folder.survey(self.key)}:
                other.unlink()
