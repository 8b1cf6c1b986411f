"""The parts of a stack's face that no photo has outlined."""

from collections.abc import Sequence

import numpy as np

from ..core.geometry import Floats, Indices, Mask
from ..find.circles import Circles, overlap, pairs_within
from .camera import Camera
from .record import MISSED, Rows

EXPLAINED_SHARE = 0.45


def missed_in_all(
    patches: Sequence[Sequence[Floats]], cameras: Sequence[Camera], objects: Rows, seen_by: Indices
) -> Rows:
    """`patches` are each photo's. The `objects` explain a place, and `seen_by` has the photo of each.

    A disc stays if half of the photos that show its place mark it too, and then only in the first of them.
    """
    discs = np.concatenate(
        [np.zeros(0, MISSED), *(_placed(each, n, cameras[n]) for n, each in enumerate(patches) if each)]
    )
    if not len(discs):
        return discs
    kept, stretches = unexplained(discs, cameras, objects, seen_by), stretches_of(cameras)[discs["photo"]]
    shown, marked = np.ones((2, len(discs)))
    for photo, camera in enumerate(cameras):
        others = np.flatnonzero(kept & (stretches == camera.stretch) & (discs["photo"] != photo))
        shown[others] += camera.vantage.shows(discs["disc"][others]) > 0
        marked[others] += _covered(discs["disc"][others], discs["disc"][discs["photo"] == photo])
    kept &= 2 * marked >= shown
    for photo in np.unique(discs["photo"]):
        later = kept & (stretches == cameras[photo].stretch) & (discs["photo"] > photo)
        kept[later] = ~_covered(discs["disc"][later], discs["disc"][kept & (discs["photo"] == photo)])
    return np.asarray(discs[kept])


def unexplained(discs: Rows, cameras: Sequence[Camera], objects: Rows, seen_by: Indices) -> Mask:
    stretches, left = stretches_of(cameras), np.ones(len(discs), bool)
    for stretch in np.unique(stretches[discs["photo"]]):
        there, own = objects[stretches[seen_by] == stretch], stretches[discs["photo"]] == stretch
        left[own] = ~_covered(discs["disc"][own], np.c_[there["place"][:, :2], there["radius"]])
    return left


def stretches_of(cameras: Sequence[Camera]) -> Indices:
    return np.array([camera.stretch for camera in cameras])


def _covered(discs: Circles, by: Circles) -> Mask:
    disc, other = pairs_within(discs[:, :2], discs[:, 2] + by[:, 2].max(initial=0), by[:, :2])
    shares = overlap(discs[disc], by[other]) * np.minimum(1, by[other, 2] / discs[disc, 2]) ** 2
    return np.bincount(disc, shares, len(discs)) > EXPLAINED_SHARE


def _placed(patches: Sequence[Floats], photo: int, camera: Camera) -> Rows:
    discs_px = np.concatenate(patches)
    discs = np.zeros(len(discs_px), MISSED)
    discs["photo"], discs["patch"] = photo, np.repeat(np.arange(len(patches)), list(map(len, patches)))
    discs["disc_px"] = discs_px
    discs["disc"] = camera.vantage.circles_on_plane(discs_px)
    return discs
