"""Only the objects that are meant: those of a stack or a row of trees further back are marked as strays."""

from dataclasses import replace

import numpy as np

from ..core.detections import Detection
from ..core.geometry import Floats, Mask, Points
from .circles import Circles, circles_of, components, neighbours
from .scene import Scene

TOUCHING = 1.45
"""Two objects are neighbours when their centres are within this many times the sum of their radii."""
USUAL_SIZE_STEP = 1.4
"""Within one pile, the usual size changes by less than this from one object's place to its neighbour's."""
DISTANT_SIZE_SHARE = 0.55
SIZE_SAMPLE = 20
FEW_THIN_ONES = 10
SURE = 0.8
ADJOINING_DIAMETERS, NEARBY_DIAMETERS = 1.5, 4.0
SMALL_PILE = 4
SPECK_SHARE, MIDDLE_REACH = 0.005, 0.3
NEAR_ROW_SHARE, DOUBT_PER_LOG_SIZE = 0.86, 12
"""Fruit under this share of the nearest row's size must be clearer, by these log odds. Fitted on training photos."""
LEAVES_WEIGHT = 2 / 3


def keep_main_stack(scene: Scene) -> Scene:
    if scene.options.keep_strays or not scene.objects:
        return scene
    circles, confidences = _sized(scene)
    meant, size = belonging(circles, confidences), scene.photo.size
    share = np.pi * (circles[meant, 2] ** 2).sum() / size.prod()
    off_centre = np.abs(circles[meant, :2] / size - 0.5).max(axis=1).min()
    # A speck at the photo's edge is not what the camera was pointed at.
    return _with_strays(scene, meant & bool(share > SPECK_SHARE or off_centre < MIDDLE_REACH))


def keep_foreground(scene: Scene) -> Scene:
    if scene.options.keep_strays or not scene.objects or scene.near_fruit_px is None:
        return scene
    return _with_strays(scene, in_nearest_row(*_sized(scene), scene.near_fruit_px))


def _sized(scene: Scene) -> tuple[Circles, Floats]:
    wholes = [found if found.whole is None else Detection.outlined(found.whole) for found in scene.objects]
    return circles_of(wholes), np.array([found.confidence for found in scene.objects])


def _with_strays(scene: Scene, meant: Mask) -> Scene:
    objects = (found if kept else replace(found, stray=True) for found, kept in zip(scene.objects, meant, strict=True))
    return replace(scene, objects=tuple(objects))


def in_nearest_row(circles: Circles, confidences: Floats, by_leaves_px: float) -> Mask:
    """How large the near fruit shows is judged by the leaves, and by the largest of the fruit itself."""
    widths_px, chances = 2 * circles[:, 2], confidences.clip(1e-3, 1 - 1e-3)
    by_fruit_px = np.quantile(widths_px, 0.6, weights=widths_px**3 * confidences, method="inverted_cdf")
    near_px = by_leaves_px**LEAVES_WEIGHT * by_fruit_px ** (1 - LEAVES_WEIGHT)
    return np.asarray(
        np.log(chances / (1 - chances)) >= DOUBT_PER_LOG_SIZE * np.log(NEAR_ROW_SHARE * near_px / widths_px)
    )


def belonging(circles: Circles, confidences: Floats) -> Mask:
    """Which objects are of the pile that covers most of the photo, or of one that is as near to the camera.

    A pile is held against the nearest ends that count, however wide the post or the missed patch between them is.
    """
    centres, radii = circles[:, :2], circles[:, 2]
    one, other = neighbours(circles, TOUCHING)
    usual = np.bincount(one, np.log(radii[other])) / np.bincount(one)
    alike = np.abs(usual[one] - usual[other]) < np.log(USUAL_SIZE_STEP)
    piles = components(len(circles), one[alike], other[alike])
    meant = piles == np.bincount(piles, radii**2 * confidences).argmax()
    main, as_near = centres[meant], meant.copy()
    others = [np.flatnonzero(piles == pile) for pile in np.unique(piles[~meant])]
    # The nearest first, since each that is taken in brings the next within reach.
    for members in sorted(others, key=lambda members: float(_distances(main, centres[members]).min())):
        distances = _distances(centres[as_near], centres[members])
        size_there = np.median(radii[as_near][np.argsort(distances)[:SIZE_SAMPLE]])
        gap, sure = distances.min() / (2 * size_there), confidences[members].mean() > SURE
        adjoins, astray = (
            gap < ADJOINING_DIAMETERS,
            gap > NEARBY_DIAMETERS and len(members) < SMALL_PILE < len(main) / 2,
        )
        as_near[members] = np.median(radii[members]) > DISTANT_SIZE_SHARE * size_there and (
            adjoins or (sure and not astray)
        )
        meant[members] = as_near[members[0]] or (adjoins and sure and len(members) < FEW_THIN_ONES)
    return np.asarray(meant)


def _distances(points: Points, pile: Points) -> Floats:
    """From each point to a pile, judged by a few of its members."""
    return np.asarray(np.linalg.norm(points[:, None] - pile[:: len(pile) // SIZE_SAMPLE + 1], axis=2).min(axis=1))
