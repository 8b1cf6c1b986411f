"""Seen from aside, a log that sticks out hides a sliver of the next end, whose outline is so much too small."""

from collections.abc import Sequence

import numpy as np

from ..core.detections import Detection
from ..core.geometry import Floats
from ..find.circles import Circles, neighbours, overlap
from .tracks import Tracks
from .vantage import Vantage

REACH = 2.0
MOST_COVERED = 0.6
USUAL_LOSS, LOSS_SD, MOST_LOSS = 0.9, 0.3, 1.4
"""How much of what is covered an outline leaves out. Each survey fits it, since an outline may be drawn whole."""
LOG_AREA_SD, SLIVER = 0.03, 0.25


def lost_shares(objects: Sequence[Detection], tracks: Tracks, circles: Sequence[Circles]) -> Floats:
    """For each sighting, the share of its end's area that its whole shape lacks. `circles` are by photo, in space."""
    parts = zip(circles, tracks.by_photo, tracks.vantages, strict=True)
    covered = np.concatenate([_covered(own, tracks.places[rows, 2], vantage) for own, rows, vantage in parts])
    lost = (_loss(covered, np.concatenate(circles)[:, 2], tracks) * covered).clip(0, MOST_COVERED)
    for row in np.flatnonzero(~tracks.sightings["clear"]).tolist():
        found, whole_px = objects[row], tracks.sightings["circle_px"][row, 2]
        lost[row] = 0 if found.cut_off else max(0, 1 - (1 - lost[row]) * (whole_px / max(found.radius_px, 1)) ** 2)
    return np.asarray(lost)


def _covered(circles: Circles, z: Floats, vantage: Vantage) -> Floats:
    behind, ahead = neighbours(circles, REACH)
    behind, ahead = behind[z[behind] > z[ahead]], ahead[z[behind] > z[ahead]]
    shadows = vantage.at_depth(vantage.shadows(circles[ahead], z[ahead]), z[behind])
    aside, flush = (
        overlap(circles[behind], each) * np.minimum(1, each[:, 2] / circles[behind, 2]) ** 2
        for each in (shadows, circles[ahead])
    )
    return np.bincount(behind, (aside - flush).clip(0), len(circles)).astype(float)


def _loss(covered: Floats, radii: Floats, tracks: Tracks) -> float:
    """From how one end's area changes between photos that see more and less of it."""
    used = tracks.sightings["clear"] & (covered < SLIVER)
    numbers = tracks.numbers[used]
    more_covered, larger = (
        values - np.bincount(numbers, values)[numbers] / np.bincount(numbers)[numbers]
        for values in (covered[used], 2 * np.log(radii[used]))
    )
    pull = (LOG_AREA_SD / LOSS_SD) ** 2
    return float(
        np.clip((pull * USUAL_LOSS - more_covered @ larger) / (pull + more_covered @ more_covered), 0, MOST_LOSS)
    )
