"""The patches of the stack that the user is told of, because the final outlines leave them unexplained."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..core.detections import Marker
from ..core.geometry import Floats, Mask, stacked
from ..imaging.patch import values_at
from ..imaging.photo import Photo, View
from .circles import DISC, Circles, circles_of, pairs_within, spots
from .markers.behind import paper_px
from .net.face import patches_of, unexplained
from .net.layout import FACE
from .scene import Scene

LEAST_CHANCE, LEAST_RADIUS_SHARE = 0.5, 0.6
BLACK = 10
LEAST_LONE_SHARE = 0.02
"""Of the photo, which a face must fill if nothing in it is outlined."""


def missed_patches(scene: Scene, told_of: Sequence[Marker]) -> tuple[Floats, ...]:
    """Those in a face that holds counted ends. `told_of` are sheets whose hiding of ends has its own warning."""
    if scene.maps is None or scene.kind.head != "logs":
        return ()
    maps, rings = scene.maps, stacked([found.outline for found in scene.objects])
    discs = unexplained(maps, rings, LEAST_CHANCE, LEAST_RADIUS_SHARE, list(map(paper_px, told_of)))
    counted = circles_of([found for found in scene.objects if not found.stray])
    discs = np.r_[discs[_in_the_face(discs, counted, maps)], _in_the_dark(counted, scene.photo)]
    return tuple(discs[members].round(1) for members in patches_of(discs)) if len(discs) else ()


def _in_the_face(discs: Circles, counted: Circles, maps: View) -> Mask:
    if not len(discs):
        return np.zeros(0, bool)
    _, faces, boxes, _ = cv2.connectedComponentsWithStats(
        (maps.pixels[..., FACE] > 255 * LEAST_CHANCE).astype(np.uint8)
    )
    large = np.flatnonzero(boxes[:, cv2.CC_STAT_AREA] > LEAST_LONE_SHARE * faces.size)
    meant = values_at(faces, counted[:, :2] * maps.zoom) if len(counted) else large
    return np.isin(values_at(faces, discs[:, :2] * maps.zoom), meant[meant > 0])


def _in_the_dark(counted: Circles, photo: Photo) -> Circles:
    """The room beside ends that hardly show. Where a stack runs into the night, nothing tells that it stops."""

    def is_black(circles: Circles) -> Mask:
        view = photo.decoded
        return np.asarray(values_at(view.pixels, spots(circles, 0.7, DISC[::4]) * view.zoom).mean(axis=(1, 2)) < BLACK)

    last = counted[is_black(counted)]
    beside = np.concatenate([last + side * last[:, 2:] * (1, 0, 0) for side in (-2, 2)])
    taken = pairs_within(beside[:, :2], 1.6 * beside[:, 2], counted[:, :2])[0]
    beside = np.delete(beside, taken, 0)
    return np.asarray(beside[is_black(beside) & (beside[:, 0] > 0) & (beside[:, 0] < photo.info.width)])
