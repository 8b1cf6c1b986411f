"""Each source of scale as a known length: how many millimetres it makes a unit of the plane, for any pose."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.detections import Detection, Detections, Marker, PhotoInfo
from ..core.geometry import Ellipse, Floats, Points, path_length, stacked
from ..core.homography import mapped
from ..core.kind import Kind
from ..core.lens import Lens
from ..core.messages import Notice
from ..find.markers.sheet import sheet_of
from .camera import Source
from .clues import to_frame
from .slant import KNOWN_LOG_FOCAL_SD, STAND_OFF_SD, Rectangle, SlantClues
from .sources import Crate, KnownObject, ScaleSources

TAP_ERROR = 0.0015
"""Of a point that the user marks, in frame units: 3 px in a 12 MP photo."""
MARKER_CORNER_ERROR_PX = 0.08
MARKER_FLATNESS = 0.001
"""How far a sheet's curl and the lens's distortion move a corner, as a share of the side."""
MAX_MARKERS = 6
TAPE_SD = 0.003
DISTANCE_SD = 0.01
OUTLINE_ERROR_PX = 0.5
KNOWN_OBJECT_SD = 0.01
ROOM_PAST_AN_END = 0.2
"""In widths of the last object. With less of the photo beyond it, nothing shows that the stack ends there."""

LogScale = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Reference:
    source: Source
    log_mm: LogScale
    """From poses to the log of the millimetres in a unit of the plane."""
    error: float
    """Its own relative standard error, apart from the doubt about the slant."""
    place_px: Points | None = None
    """Where it lies, if it is something that was put beside or on the objects."""


def rectangles(detections: Detections, sources: ScaleSources, lens: Lens) -> tuple[Rectangle, ...]:
    """The crate or, without one, the largest markers. A marker is seldom level with a crate's rim."""
    frame = to_frame(detections.photo)
    if crate := sources.crate:
        return (Rectangle(mapped(frame, lens.straightened(crate.ring)), TAP_ERROR, crate_sides_mm(crate)),)
    return tuple(
        Rectangle(
            mapped(frame, lens.straightened(marker.corners)),
            frame[0, 0] * corner_error_px(marker),
            (side_mm(marker, sources),) * 2,
        )
        for marker in sorted(detections.markers, key=side_px, reverse=True)[:MAX_MARKERS]
    )


def corner_error_px(marker: Marker) -> float:
    return math.hypot(max(MARKER_CORNER_ERROR_PX, marker.corner_sd_px), MARKER_FLATNESS * side_px(marker))


def crate_sides_mm(crate: Crate) -> tuple[float, float]:
    """The crate's sides in the order of its ring: the longer is the one that looks longer."""
    top, right, bottom, left = np.linalg.norm(np.roll(crate.ring, -1, axis=0) - crate.ring, axis=1)
    short, long = sorted((crate.length_mm, crate.width_mm))
    return (long, short) if top + bottom >= left + right else (short, long)


def may_go_on(end: Detection, photo: PhotoInfo) -> bool:
    left, right = end.outline[:, 0].min(), end.outline[:, 0].max()
    return end.cut_off or bool(min(left, photo.width - right) < ROOM_PAST_AN_END * (right - left))


def side_px(marker: Marker) -> float:
    return path_length(marker.corners[[0, 1, 2, 3, 0]]) / 4


def side_mm(marker: Marker, sources: ScaleSources) -> float:
    return (sources.marker_side_mm if sheet_of(marker) else None) or marker.side_mm


@dataclass(frozen=True, eq=False)
class References:
    """Reads the sources against one photo."""

    detections: Detections
    objects: Sequence[Detection]
    kind: Kind
    clues: SlantClues
    pose: Floats
    lens: Lens

    def read(self, sources: ScaleSources) -> list[Reference | Notice]:
        """In order of trust. A source that cannot be used here gives a notice that says why."""
        found: list[Reference | Notice] = []
        if sources.crate:
            found.append(self._rectangles("crate"))
        if sources.stack_length_mm:
            found.append(self._stack_length(sources.stack_length_mm, sources))
        if ruler := sources.ruler:
            ends = np.array([ruler.start, ruler.end])
            found.append(self._length("ruler", ends, ruler.length_mm, ends.mean(axis=0)))
        if sources.known_object:
            found.append(self._known_object(sources.known_object, sources.known_outline))
        if self.detections.markers and not sources.crate:
            found.append(self._rectangles("marker"))
        if sources.distance_mm:
            found.append(self._distance(sources.distance_mm))
        return found

    def _in_frame(self, points_px: Points) -> Points:
        return mapped(to_frame(self.detections.photo), self.lens.straightened(points_px))

    def _rectangles(self, source: Source) -> Reference:
        seen = self.clues.rectangles
        error = sum(math.hypot(each.relative_error, STAND_OFF_SD) ** -2 for each in seen) ** -0.5
        place_px = mapped(np.linalg.inv(to_frame(self.detections.photo)), seen[0].corners.mean(axis=0))
        return Reference(source, self.clues.rectangles_log_mm, error, place_px)

    def _length(self, source: Source, ends_px: Points, length_mm: float, place_px: Points | None = None) -> Reference:
        ends = self._in_frame(ends_px)
        along = (1, 0) if source == "stack_length" else (1, 1)

        def log_mm(poses: Floats) -> Floats:
            span = np.diff(mapped(self.clues.homographies(poses), self.clues.straightened(poses, ends)), axis=-2)[
                ..., 0, :
            ]
            return np.asarray(np.log(length_mm / np.linalg.norm(span * along, axis=-1)))

        return Reference(source, log_mm, math.hypot(2**0.5 * TAP_ERROR / path_length(ends), TAPE_SD), place_px)

    def _stack_length(self, length_mm: float, sources: ScaleSources) -> Reference | Notice:
        ends = []
        for side, pinned in ((-1, sources.left_end), (1, sources.right_end)):
            if not (candidates := [pinned] if pinned else self.objects):
                return Notice("stack_length_unused.nothing")
            rings = stacked([found.outline for found in candidates])
            x = mapped(self.clues.homographies(self.pose), self._in_frame(rings))[..., 0]
            index, corner = np.unravel_index((side * x).argmax(), x.shape)
            if may_go_on(candidates[int(index)], self.detections.photo):
                return Notice("stack_length_unused.end")
            ends.append(rings[index, corner])
        return self._length("stack_length", np.array(ends), length_mm)

    def _known_object(self, known: KnownObject, outline: Detection | None) -> Reference | Notice:
        found = outline or known.among(self.detections.objects)
        if found is None or found.whole is None:
            return Notice("no_known_object", thing=self.kind.named(1))
        whole = Ellipse.like(found.whole)
        size_px = 2 * math.sqrt(whole.major * whole.minor)
        if found.midline is not None:
            size_px = path_length(found.midline)
        elif self.kind.form.is_long:
            size_px = float(np.ptp(found.whole @ (math.cos(whole.angle_rad), math.sin(whole.angle_rad))))
        place, size = (
            self._in_frame(found.centre[None]),
            size_px * to_frame(self.detections.photo)[0, 0] * self.lens.zoom(found.centre),
        )
        return Reference(
            "object",
            lambda poses: math.log(known.size_mm / size) - self.clues.log_zooms(poses, place)[..., 0],
            math.hypot(OUTLINE_ERROR_PX / size_px, KNOWN_OBJECT_SD),
        )

    def _distance(self, distance_mm: float) -> Reference | Notice:
        focal = self.clues.focal
        if not focal:
            return Notice("no_focal_length")
        log_mm = math.log(distance_mm / focal)
        error = math.hypot(DISTANCE_SD, KNOWN_LOG_FOCAL_SD / 2)
        return Reference("distance", lambda poses: np.full(poses.shape[:-1], log_mm), error)
