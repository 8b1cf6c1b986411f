"""What is found in a photo. Points are pixels of the upright, full-size photo, from its top left corner."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import cast

import numpy as np

from .geometry import Ellipse, Floats, Points, areas, moments, resampled
from .messages import Notice
from .serial import Json, points_from_json, points_to_json

FLAGS = ("cut_off", "hidden", "stray", "by_user")


@dataclass(frozen=True, eq=False)
class Detection:
    """One object in one photo."""

    pieces: tuple[Points, ...]
    """The rings of what is visible, largest first."""
    whole: Points | None
    """The ring to size it by: the outline, or the fitted shape where part is out of sight. None if too little shows."""
    confidence: float
    midline: Points | None = None
    """From one end of a long object to the other."""
    cut_off: bool = False
    hidden: bool = False
    stray: bool = False
    """Not part of the group that is meant, and so not counted unless the user brings it back."""

    by_user: bool = False
    """The user pointed at it, so it counts whatever other photos say."""
    fork: Points | None = None
    """Where a fish's tail forks. With it, the midline runs from the snout to the tail's tip."""
    bark_share: float | None = None
    """The part of a log's diameter that is bark, where the photo shows it."""

    @classmethod
    def outlined(cls, outline: Points, confidence: float = 1.0) -> "Detection":
        """An object that is in full view."""
        return cls((outline,), outline, confidence)

    @classmethod
    def circle(cls, x: float, y: float, radius_px: float, confidence: float = 1.0) -> "Detection":
        return cls.outlined(Ellipse(x, y, radius_px, radius_px).ring(), confidence)

    @property
    def outline(self) -> Points:
        return self.pieces[0]

    @cached_property
    def centre(self) -> Points:
        return moments(self.outline)[0]

    @cached_property
    def radius_px(self) -> float:
        """Of the circle with the visible area."""
        return math.sqrt(sum(float(areas(piece)) for piece in self.pieces) / math.pi)

    @property
    def fork_share(self) -> float | None:
        """Its fork length over its total length."""
        if self.fork is None or self.midline is None:
            return None
        line = resampled(self.midline, 500, closed=False)
        return float(np.linalg.norm(line - self.fork, axis=1).argmin() / (len(line) - 1))

    def as_stored(self) -> "Detection":
        """Without the digits that `to_json` drops, so that a stored tally gives the same figures as a fresh one."""
        rings = (*self.pieces, None if self.whole is self.outline else self.whole, self.midline, self.fork)
        *pieces, whole, midline, fork = (ring if ring is None else ring.astype(np.float64).round(2) for ring in rings)
        whole, flags = pieces[0] if self.whole is self.outline else whole, {name: getattr(self, name) for name in FLAGS}
        kept, bark_share = cast(tuple[Points, ...], tuple(pieces)), self.bark_share and round(self.bark_share, 4)
        return Detection(kept, whole, round(self.confidence, 3), midline, **flags, fork=fork, bark_share=bark_share)

    def to_json(self) -> Json:
        stored: Json = {"pieces": [points_to_json(piece) for piece in self.pieces]}
        if self.whole is not self.outline:
            stored["whole"] = points_to_json(self.whole)
        if self.midline is not None:
            stored["midline"] = points_to_json(self.midline)
        if self.fork is not None:
            stored["fork"] = points_to_json(self.fork)
        if self.bark_share is not None:
            stored["bark_share"] = round(self.bark_share, 4)
        return stored | {"confidence": round(self.confidence, 3)} | {n: True for n in FLAGS if getattr(self, n)}

    @classmethod
    def from_json(cls, stored: Json) -> "Detection":
        pieces = tuple(np.array(piece, np.float64) for piece in stored["pieces"])
        whole = points_from_json(stored["whole"]) if "whole" in stored else pieces[0]
        flags = {name: bool(stored.get(name)) for name in FLAGS}
        midline, fork = (points_from_json(stored.get(name)) for name in ("midline", "fork"))
        return cls(
            pieces, whole, float(stored["confidence"]), midline, **flags, fork=fork, bark_share=stored.get("bark_share")
        )


@dataclass(frozen=True, eq=False)
class Marker:
    """An ArUco marker. Its corners run clockwise from its own top left; `side_mm` is as designed or as given."""

    dictionary: str
    id: int
    corners: Points
    side_mm: float
    corner_sd_px: float = 0.0
    """Of a fit to its pattern, which a spoilt sheet makes less sure."""


@dataclass(frozen=True)
class PhotoInfo:
    name: str
    width: int
    height: int
    focal_px: float | None = None
    taken_at: str | None = None
    """ISO 8601, with an offset only where the camera recorded one."""
    latitude: float | None = None
    longitude: float | None = None


@dataclass(frozen=True, eq=False)
class Detections:
    """All that is taken from a photo's pixels. Sizes and volumes follow from this alone."""

    photo: PhotoInfo
    kind: str
    method: str
    objects: tuple[Detection, ...]
    markers: tuple[Marker, ...] = ()
    warnings: tuple[Notice, ...] = ()
    model_version: str = ""
    seconds: Mapping[str, float] = field(default_factory=dict)
    missed: tuple[Floats, ...] = ()
    """Patches of a stack's face that no outline explains. Each is filled with discs, as rows of x, y and radius."""
    refined_by: str = ""
    """The stage that drew the edges, which tells how true they are."""

    def to_json(self) -> Json:
        return {
            "photo": asdict(self.photo),
            "kind": self.kind,
            "method": self.method,
            "objects": [found.to_json() for found in self.objects],
            "markers": [asdict(marker) | {"corners": points_to_json(marker.corners)} for marker in self.markers],
            "warnings": [notice.stored() for notice in self.warnings],
            "model_version": self.model_version,
            "seconds": dict(self.seconds),
            "refined_by": self.refined_by,
            "missed": list(map(points_to_json, self.missed)),
        }

    @classmethod
    def from_json(cls, stored: Json) -> "Detections":
        return cls(
            PhotoInfo(**stored["photo"]),
            stored["kind"],
            stored["method"],
            tuple(map(Detection.from_json, stored["objects"])),
            tuple(Marker(**marker | {"corners": points_from_json(marker["corners"])}) for marker in stored["markers"]),
            tuple(map(Notice.from_stored, stored["warnings"])),
            stored["model_version"],
            stored["seconds"],
            tuple(np.array(patch, np.float64) for patch in stored.get("missed", ())),
            stored.get("refined_by", ""),
        )
