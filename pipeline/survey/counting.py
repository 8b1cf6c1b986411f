"""Whether an object that several photos show counts, and which of them measures it."""

from collections.abc import Sequence

import numpy as np

from ..core.detections import Detection, Detections
from ..core.geometry import Floats, Indices
from .tracks import Tracks

MISSED_CONFIDENCE = 0.3
"""How likely an object is real, by a photo that had its place in full view and did not find it."""
IN_FULL_VIEW_RADII = 1.3
SUNKEN_RADII = 2.5
"""An object that lies so far back is hidden from most sides."""


def share_out(photos: Sequence[Detections], tracks: Tracks) -> tuple[list[Indices], list[tuple[int, ...]]]:
    """For each photo: the photo and index of each detection's best sighting; and the best ones of what counts."""
    objects, numbers = [found for detections in photos for found in detections.objects], tracks.numbers
    by_merit = np.lexsort((-_merits(objects, tracks), numbers))
    best = by_merit[np.diff(numbers[by_merit], prepend=-1) > 0]

    circles, z = np.c_[tracks.places[best, :2], tracks.shadows[best, 2]], tracks.places[best, 2]
    meant = np.array([not found.stray for found in objects], bool)
    support = np.bincount(numbers, meant * [max(found.confidence - 0.5, 0) for found in objects])[numbers[best]]
    misses = np.zeros(len(best), int)
    for vantage, own in zip(tracks.vantages, tracks.by_photo, strict=True):
        in_view = vantage.shows(vantage.shadows(circles, z)) > IN_FULL_VIEW_RADII
        in_view &= z < vantage.plane_z + SUNKEN_RADII * tracks.usual_radius
        misses += in_view & ~np.isin(numbers[best], numbers[own[meant[own]]])
    counted = np.zeros(len(objects), bool)
    counted[best] = [_counts(objects[n], *votes) for n, *votes in zip(best.tolist(), support, misses, strict=True)]
    rows, photo_of = best[np.searchsorted(numbers[best], numbers)], tracks.sightings["photo"]
    places = np.c_[photo_of[rows], rows - np.searchsorted(photo_of, photo_of[rows])]
    return [places[own] for own in tracks.by_photo], [
        tuple(np.flatnonzero(counted[own]).tolist()) for own in tracks.by_photo
    ]


def _merits(objects: Sequence[Detection], tracks: Tracks) -> Floats:
    """What the user pointed at comes first, then a clear view, then a close one near the photo's centre."""
    seen, by_user = tracks.sightings, np.array([found.by_user for found in objects], bool)
    sizes = np.array([each.lens.photo_size for each in tracks.vantages])[seen["photo"]]
    off_centre = ((seen["circle_px"][:, :2] / sizes - 0.5) ** 2).sum(axis=1)
    coarseness = np.log(tracks.shadows[:, 2] / seen["circle_px"][:, 2])
    return np.asarray(1000.0 * by_user + 20 * seen["clear"] + 20 * seen["sized"] - coarseness - 4 * off_centre)


def _counts(best: Detection, support: float, misses: int) -> bool:
    """Unless the user has decided, by whether the photos' confidences average a half or more."""
    if best.stray or best.by_user or not misses:
        return not best.stray
    return not best.cut_off and support >= misses * (0.5 - MISSED_CONFIDENCE)
