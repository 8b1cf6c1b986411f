"""Finding ArUco markers in a photo."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from ...core.detections import Detection, Marker
from ...core.geometry import Points, areas, contains
from ...core.messages import Notice
from ...imaging.photo import Photo, View
from .corners import PatternFit, fit_pattern, rough_side_px
from .lookalikes import Lookalike, like_sheets, lookalikes
from .sheet import MIN_MARKER_PX, SHEET_DICTIONARY, SHEETS, Sheet, checked_marker

FULL_SIZE_PIXELS = 1_100_000
"""A larger photo is searched at half size, where a marker of 40 pixels can still be read."""
MIN_SIDE_PX = 8
THRESHOLD_WINDOW_PX = 15
MAX_MARKERS = 24
WORTH_A_CLOSER_LOOK = 0.7
MAX_LOOKALIKES = 3
MIN_AGREEMENT, MAX_SIZE_SD = 0.88, 0.001
"""Things that merely look like a sheet reach 0.86, and no less than 0.0017."""
MIN_AGREEMENT_IF_READ, MAX_SIZE_SD_IF_READ = 0.78, 0.003
SURELY_A_SHEET = 0.82


class Squares(NamedTuple):
    """What ArUco makes of one view."""

    view: View
    read: list[tuple[int, Points, int]]
    """Each with its dictionary's place, its corners and its id there."""
    all: Points


def first_search(photo: Photo, other: tuple[str, float] | None) -> Callable[[], Squares]:
    """The part of `find_markers` that may run on another thread."""
    small = photo.info.width * photo.info.height <= FULL_SIZE_PIXELS
    return partial(
        _squares_in, photo.at_least(min(photo.decoded.zoom, 1 if small else 0.5)), other and checked_marker(*other)
    )


def find_markers(
    photo: Photo,
    other: tuple[str, float] | None = None,
    objects: Sequence[Detection] = (),
    first: Squares | None = None,
) -> tuple[tuple[Marker, ...], tuple[Notice, ...]]:
    """tallycam's own sheets, and all markers of `other`: a dictionary, and its markers' side in mm.

    Where there is none, the notice tells of one that shows and cannot be read.
    """
    first, other = first or first_search(photo, other)(), other and checked_marker(*other)
    markers, view = _fitted(photo, first, other), first.view
    squares = [] if markers else like_sheets(view, first.all)
    if not markers and (other or any(each.likeness > WORTH_A_CLOSER_LOOK for each in squares)):
        closer = photo.at_least(2 * view.zoom)
        markers = _fitted(photo, _squares_in(closer, other), other) if closer.zoom > view.zoom else ()
    if markers or other:
        return markers, () if markers else (Notice("marker_not_found"),)
    return _spoilt_sheet(photo, [*lookalikes(photo, objects), *squares])


def _spoilt_sheet(photo: Photo, candidates: list[Lookalike]) -> tuple[tuple[Marker, ...], tuple[Notice, ...]]:
    notices: list[Notice] = []
    for likeness, sheet, rough in sorted(candidates, key=lambda each: -each.likeness)[:MAX_LOOKALIKES]:
        fit = fit_pattern(photo, rough, np.array(sheet.white_cells, np.uint8))
        is_sure = fit and fit.agreement >= MIN_AGREEMENT and fit.size_sd <= MAX_SIZE_SD
        if fit and is_sure and _is_within(photo, fit.corners):
            return (_marker_of(sheet, fit),), ()
        if likeness > SURELY_A_SHEET or (fit and fit.agreement >= MIN_AGREEMENT):
            notices.append(_why_unread(photo, fit.corners if fit and is_sure else rough))
    return (), tuple(notices[:1])


def _marker_of(sheet: Sheet, fit: PatternFit) -> Marker:
    return Marker(SHEET_DICTIONARY, sheet.id, fit.corners, sheet.side_mm, fit.corner_sd_px)


def _is_within(photo: Photo, corners: Points) -> bool:
    return bool(((corners >= 0) & (corners <= (photo.info.width, photo.info.height))).all())


def _why_unread(photo: Photo, corners: Points) -> Notice:
    if not _is_within(photo, corners):
        return Notice("marker_unread.cut")
    is_small = rough_side_px(corners) < MIN_MARKER_PX
    return Notice("marker_unread.small" if is_small else "marker_unread.spoilt")


def _squares_in(view: View, other: tuple[str, float] | None) -> Squares:
    detector = cv2.aruco.ArucoDetector(_dictionaries(other[0] if other else None), _settings(max(view.pixels.shape)))
    quads, ids, rejected, sources = detector.detectMarkersMultiDict(cv2.cvtColor(view.pixels, cv2.COLOR_RGB2GRAY))
    every = np.array([*rejected, *quads], np.float64).reshape(-1, 4, 2)
    if ids is None:
        return Squares(view, [], every)
    return Squares(
        view,
        list(zip(map(int, np.ravel(sources)), every[len(rejected) :], map(int, np.ravel(ids)), strict=True)),
        every,
    )


def _fitted(photo: Photo, squares: Squares, other: tuple[str, float] | None) -> tuple[Marker, ...]:
    dictionaries, markers = _dictionaries(other[0] if other else None), list[Marker]()
    # What the user said of a marker goes before what its id says.
    for source, quad, number in sorted(squares.read, key=lambda each: (-each[0], -float(areas(each[1]))))[:MAX_MARKERS]:
        rough = (quad + 0.5) / squares.view.zoom
        pattern = dictionaries[source].generateImageMarker(number, dictionaries[source].markerSize + 2) // 255
        taken = any(contains(marker.corners, rough.mean(axis=0)) for marker in markers)
        fit = None if taken else fit_pattern(photo, rough, pattern)
        if not fit or fit.agreement < MIN_AGREEMENT_IF_READ or fit.size_sd > MAX_SIZE_SD_IF_READ:
            continue
        if other and source:
            markers.append(Marker(other[0], number, fit.corners, other[1], fit.corner_sd_px))
        else:
            markers.append(_marker_of(list(SHEETS.values())[number], fit))
    return tuple(markers)


@cache
def _dictionaries(other: str | None) -> list[cv2.aruco.Dictionary]:
    """One that holds only the sheets' markers, and then the other."""
    whole = _predefined(SHEET_DICTIONARY)
    own = cv2.aruco.Dictionary(whole.bytesList[[sheet.id for sheet in SHEETS.values()]], whole.markerSize, 2)
    return [own, _predefined(other)] if other else [own]


def _predefined(name: str) -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{name}"))


def _settings(long_side_px: int) -> cv2.aruco.DetectorParameters:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = THRESHOLD_WINDOW_PX
    settings.adaptiveThreshConstant = 12
    settings.minMarkerPerimeterRate = 4 * MIN_SIDE_PX / long_side_px
    settings.polygonalApproxAccuracyRate = 0.05
    settings.minMarkerDistanceRate = 0.03
    settings.minDistanceToBorder = 1
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    return settings
