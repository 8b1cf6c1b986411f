"""Finding ArUco markers in a photo."""

from functools import cache

import cv2
import numpy as np

from ..geometry import contains
from ..objects import Marker
from ..photo import Photo
from .marker_fit import fit_corners
from .sheet import SHEET_DICTIONARY, SHEETS, checked_marker

FULL_SIZE_PIXELS = 1_100_000
"""A larger photo is searched at half size, where a marker of 40 pixels can still be read."""
MIN_SIDE_PX = 8
THRESHOLD_WINDOW_PX = 15
MAX_MARKERS = 24


def find_markers(photo: Photo, other: tuple[str, float] | None = None) -> tuple[Marker, ...]:
    """tallycam's own sheets, and all markers of `other`: a dictionary, and its markers' side in mm."""
    name, side_mm = checked_marker(*other) if other else (None, 0.0)
    small = photo.info.width * photo.info.height <= FULL_SIZE_PIXELS
    view = photo.at_least(min(photo.decoded.zoom, 1 if small else 0.5))
    detector = cv2.aruco.ArucoDetector(_dictionaries(name), _settings(max(view.pixels.shape)))
    quads, ids, _, sources = detector.detectMarkersMultiDict(cv2.cvtColor(view.pixels, cv2.COLOR_RGB2GRAY))
    if ids is None:
        return ()
    markers: list[Marker] = []
    sighted = zip(np.ravel(sources).tolist(), quads, np.ravel(ids).tolist(), strict=True)
    # What the user said of a marker goes before what its id says.
    for source, quad, number in sorted(sighted, key=lambda each: (-each[0], -cv2.contourArea(each[1])))[:MAX_MARKERS]:
        rough = (quad[0].astype(np.float64) + 0.5) / view.zoom
        if any(contains(marker.corners, rough.mean(axis=0)) for marker in markers):
            continue
        dictionary = _dictionaries(name)[source]
        corners = fit_corners(photo, rough, dictionary.generateImageMarker(number, dictionary.markerSize + 2) // 255)
        if corners is not None and name and source:
            markers.append(Marker(name, number, corners, side_mm))
        elif corners is not None:
            sheet = list(SHEETS.values())[number]
            markers.append(Marker(SHEET_DICTIONARY, sheet.id, corners, sheet.side_mm))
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
