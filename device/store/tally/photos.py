"""One photo of a tally, and what was detected in it."""

import hashlib
import json
import logging
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import get_args

from ....pipeline.core.detections import Detections, PhotoInfo
from ....pipeline.core.errors import TallyError
from ....pipeline.core.messages import Notice
from ....pipeline.core.serial import Json
from ....pipeline.find.options import FindOptions
from ....pipeline.survey.camera import Role
from ... import durable
from ..disk.folder import PHOTO_FILE, TallyFolder
from ..disk.log import MALFORMED
from ..disk.seal import seal_of, unsealed
from ..presets import Preset

ROLES: tuple[Role, ...] = get_args(Role)
SEARCH_DIGITS = 8
"""A result's key starts with so many of its search's."""

logger = logging.getLogger(__name__)


def digest(value: object) -> str:
    return hashlib.sha256(durable.encoded(value)).hexdigest()[:16]


@dataclass(frozen=True)
class Search:
    """One pass over a photo's pixels. Its result is filed under `key` and never changes.

    A new kind, method or example makes a new search, so undoing it brings back the old result and its corrections.
    """

    path: Path
    kind: str
    options: FindOptions

    @cached_property
    def key(self) -> str:
        options = self.options
        return digest(
            (self.path.stem, self.kind, options.method, options.marker, options.examples, options.counter_examples)
        )

    @classmethod
    def of(cls, folder: TallyFolder, photo_id: str, values: Json, preset: Preset) -> "Search":
        if not re.fullmatch(PHOTO_FILE, file := f"{photo_id}.{values['suffix']}"):
            raise ValueError(f"{file} is not the name of a photo")
        taps = [
            (tuple(map(float, (x, y, *corner))), wanted)
            for x, y, wanted, *corner in values.get("examples", {}).values()
        ]
        options = FindOptions(
            preset.method,
            examples=tuple(mark for mark, wanted in taps if wanted),
            counter_examples=tuple(mark for mark, wanted in taps if not wanted),
            marker=preset.other_marker,
            focal_px=values["info"]["focal_px"],
        )
        return cls(folder.photos / file, preset.kind, options)


@dataclass(eq=False)
class StoredDetections:
    """A search's result. Its outlines stay on the disk, since the survey has all that the figures need."""

    path: Path
    crc: str
    inode: int
    """Of its file, which an import may replace."""
    known_key: str = ""

    def read(self) -> Detections:
        return _read_detections(self.path, self.crc)

    @property
    def key(self) -> str:
        """Corrections are filed under it, so they can never land on another result's objects."""
        if not self.known_key:
            outlines = b"".join(
                each.outline.astype("<f8").tobytes() + bytes([each.stray]) for each in self.read().objects
            )
            self.known_key = self.path.stem[:SEARCH_DIGITS] + hashlib.sha256(outlines).hexdigest()[:6]
        return self.known_key


@lru_cache(4)
def _read_detections(path: Path, _crc: str) -> Detections:
    try:
        return Detections.from_json(unsealed(path.read_bytes()))
    except (OSError, *MALFORMED) as error:
        raise TallyError(
            "damaged_result", "A photo's outlines cannot be read. Try again, to measure it anew."
        ) from error


Outcome = StoredDetections | TallyError


def read_outcome(folder: TallyFolder, search_key: str, known: Outcome | None = None) -> Outcome | None:
    """A result that is damaged counts as none, so the photo is measured again."""
    path = known.path if isinstance(known, StoredDetections) else folder.result(search_key)
    try:
        inode = path.stat().st_ino
        if isinstance(known, StoredDetections) and known.inode == inode:
            return known
        return StoredDetections(path, seal_of(path.read_bytes()), inode)
    except FileNotFoundError:
        pass
    except (OSError, ValueError) as error:
        logger.warning("%s cannot be read: %r", path, error)
    try:
        return TallyError.of(Notice.from_stored(json.loads(folder.failure(search_key).read_bytes())))
    except (OSError, *MALFORMED):
        return None


@dataclass(frozen=True, eq=False)
class TallyPhoto:
    id: str
    values: Json
    """The log's, under `photos/ID`."""
    search: Search
    outcome: Outcome | None
    """None while it waits in the queue."""

    @cached_property
    def info(self) -> PhotoInfo:
        return PhotoInfo(**self.values["info"])

    @property
    def time(self) -> str | None:
        """Of its shutter, as the photo or the phone told it."""
        return self.values.get("time") or self.info.taken_at

    @property
    def size(self) -> tuple[int, int]:
        return self.info.width, self.info.height

    @property
    def role(self) -> Role:
        return ROLES[ROLES.index(self.values["role"])]

    @property
    def state(self) -> str:
        return "queued" if self.outcome is None else "failed" if isinstance(self.outcome, TallyError) else "done"

    @property
    def stored(self) -> StoredDetections:
        if not isinstance(self.outcome, StoredDetections):
            raise TallyError("not_measured", "{name} has not been measured.", name=self.info.name)
        return self.outcome

    @property
    def result_key(self) -> str | None:
        return self.stored.key if self.state == "done" else None

    @property
    def detections(self) -> Detections:
        return replace(self.stored.read(), photo=self.info)

    @property
    def sources(self) -> Json:
        """Of scale, as ScaleSources has them in JSON."""
        return {name: value for name, value in sorted(self.values.get("scale", {}).items()) if value is not None}

    def log_key(self, name: str, aspect: str) -> str:
        return f"objects/{self.result_key}/{name}/{aspect}"

    def object_key(self, name: str) -> str:
        return f"{self.result_key}.{name}"
