"""Which markers in the photos of a stretch are one sheet that has stayed where it was."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.geometry import Floats, Points
from ..core.homography import SQUARE
from .references import MAX_MARKERS, corner_error_px, side_mm, side_px
from .single_view import SingleView
from .vantage import Vantage

FARNESS = (0.5, 1.5)
"""The least and most distance of a sheet, over that of the objects."""
MAX_MISS_SIDES, MAX_LOG_SIZE_RATIO = 0.25, 0.15


class SeenSheet(NamedTuple):
    photo: int
    id: tuple[str, int]
    corners_px: Points
    error_px: float
    side_mm: float
    place: Floats
    turn_rad: float
    mm_per_unit: float


def shared_sheets(views: Sequence[SingleView], vantages: Sequence[Vantage]) -> list[list[SeenSheet]]:
    """The sightings of each sheet that has two or more. One that was carried along is a new sheet in each place."""
    sheets: list[list[SeenSheet]] = []
    for photo, (view, vantage) in enumerate(zip(views, vantages, strict=True)):
        for marker in sorted(view.detections.markers, key=side_px, reverse=True)[:MAX_MARKERS]:
            corners, side = vantage.on_plane(marker.corners), side_mm(marker, view.sources)
            half = complex(np.vdot(SQUARE @ (1, 1j), corners @ (1, 1j))) / 8
            place, turn_rad = np.r_[corners.mean(axis=0), vantage.plane_z], math.atan2(half.imag, half.real)
            error_px, name = corner_error_px(marker), (marker.dictionary, marker.id)
            seen = SeenSheet(photo, name, marker.corners, error_px, side, place, turn_rad, side / 2 / abs(half))
            for sheet in sheets:
                if sheet[-1].photo != photo and (placed := _met(sheet, seen, vantages)):
                    sheet[:] = placed
                    break
            else:
                sheets.append([seen])
    return [sheet for sheet in sheets if len(sheet) > 1]


def _met(sheet: list[SeenSheet], seen: SeenSheet, vantages: Sequence[Vantage]) -> list[SeenSheet] | None:
    """With this sighting, and the first at the depth where their lines of sight meet, if they do."""
    first, ours, theirs = sheet[0], vantages[sheet[0].photo], vantages[seen.photo]
    z = ours.plane_z + ours.place[2] * (np.linspace(*FARNESS, 900) - 1) if len(sheet) == 1 else first.place[2:]
    own, other = (
        vantage.at_depth(
            vantage.shadows(np.r_[each.place[:2], each.side_mm / each.mm_per_unit][None], each.place[2:]), z
        )
        for each, vantage in ((first, ours), (seen, theirs))
    )
    misses = np.hypot(*(own - other)[:, :2].T) / own[:, 2]
    best = int(np.argmin(misses + 0.02 * np.abs(ours.farness(z) - 1)))
    alike = first.id == seen.id and abs(math.log(own[best, 2] / other[best, 2])) < MAX_LOG_SIZE_RATIO
    if not alike or misses[best] > MAX_MISS_SIDES:
        return None
    return [
        first._replace(place=np.r_[own[best, :2], z[best]], mm_per_unit=first.side_mm / own[best, 2]),
        *sheet[1:],
        seen,
    ]
