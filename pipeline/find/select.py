"""Only the objects that are meant: those far behind them, and round things lying about, are marked as strays."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from ..core.detections import Detection
from ..core.geometry import Floats, Mask, Points, contains
from .circles import Circles, circles_of, components, neighbours
from .scene import Scene

TOUCHING = 1.45
"""Two objects are neighbours when their centres are within this many times the sum of their radii."""
SIZE_STEP = 1.5
"""Touching fruit that differ by less than this lie in one heap."""
USUAL_SIZE_STEP = 1.22
"""Within one stack, the usual size changes by less than this from one object's place to its neighbour's."""
DISTANT_SIZE_SHARE = 0.55
SIZE_SAMPLE = 20
SMALL_STACK = 10
SURE = 0.8
SPECK_SHARE, MIDDLE_REACH = 0.005, 0.3
ADJOINING_DIAMETERS, NEARBY_DIAMETERS = 1.5, 3.0
SMALL_PILE = 4
FAR_SIZE_SHARE = 0.5


def keep_main_stack(scene: Scene) -> Scene:
    size = np.array([scene.photo.info.width, scene.photo.info.height])

    def meant(circles: Circles, confidences: Floats) -> Mask:
        stack = belonging(circles, confidences)
        share = np.pi * (circles[stack, 2] ** 2).sum() / size.prod()
        off_centre = np.abs(circles[stack, :2] / size - 0.5).max(axis=1).min()
        # A speck at the photo's edge is not what the camera was pointed at.
        return stack & bool(share > SPECK_SHARE or off_centre < MIDDLE_REACH)

    return _mark_strays(scene, meant)


def keep_foreground(scene: Scene) -> Scene:
    return _mark_strays(scene, in_foreground)


def _mark_strays(scene: Scene, judge: Callable[[Circles, Floats], Mask]) -> Scene:
    if scene.options.keep_strays or not scene.objects:
        return scene
    wholes = [found if found.whole is None else Detection.outlined(found.whole) for found in scene.objects]
    meant = judge(circles_of(wholes), np.array([found.confidence for found in scene.objects]))
    return replace(
        scene,
        objects=tuple(f if kept else replace(f, stray=True) for f, kept in zip(scene.objects, meant, strict=True)),
    )


def in_foreground(circles: Circles, confidences: Floats) -> Mask:
    """Fruit in the next row of trees looks smaller than any of one sort really is. A heap with near fruit is near."""
    radii = circles[:, 2]
    near_size = np.quantile(radii, 0.6, weights=radii**3 * confidences, method="inverted_cdf")
    one, other = neighbours(circles, TOUCHING)
    alike = np.abs(np.log(radii[one] / radii[other])) < np.log(SIZE_STEP)
    clusters, near = components(len(circles), one[alike], other[alike]), radii > FAR_SIZE_SHARE * near_size
    in_a_heap = np.bincount(clusters, near)[clusters] >= 2 * SMALL_PILE
    wedged_in = np.bincount(one, near[other]) >= 2
    return np.asarray(near | in_a_heap | wedged_in)


def belonging(circles: Circles, confidences: Floats) -> Mask:
    """Which objects are of the stack that covers most of the photo, or of a pile as near to the camera."""
    centres, radii = circles[:, :2], circles[:, 2]
    one, other = neighbours(circles, TOUCHING)
    usual = np.exp(np.bincount(one, np.log(radii[other])) / np.bincount(one))
    alike = np.abs(np.log(usual[one] / usual[other])) < np.log(USUAL_SIZE_STEP)
    piles = components(len(circles), one[alike], other[alike])
    meant = piles == np.bincount(piles, radii**2 * confidences).argmax()
    main = np.flatnonzero(meant)
    touches_main = np.bincount(one, meant[other]) > 0
    hull = cv2.convexHull(centres[main].astype(np.float32))[:, 0].astype(np.float64)
    others = [np.flatnonzero(piles == pile) for pile in np.unique(piles[~meant])]
    # The nearest first, since each that is taken in brings the next within reach.
    for members in sorted(others, key=lambda members: float(_distances(centres[main], centres[members]).min())):
        size_there = np.median(radii[main[np.argsort(_distances(centres[main], centres[members]))[:SIZE_SAMPLE]]])
        as_near = np.median(radii[members]) > DISTANT_SIZE_SHARE * size_there
        gap = _distances(centres[meant], centres[members]).min() / (2 * size_there)
        a_pile = len(members) >= SMALL_PILE or len(main) < 2 * SMALL_PILE
        sure = confidences[members].mean() > SURE
        among = contains(hull, centres[members]).mean() > 0.5 and touches_main[members].any()
        thin_ones = sure and gap < ADJOINING_DIAMETERS and len(members) < SMALL_STACK
        mixed_in = among or thin_ones or (as_near and touches_main[members].all())
        meant[members] = mixed_in or (as_near and sure and (gap < NEARBY_DIAMETERS or a_pile))
        if as_near and sure and gap < ADJOINING_DIAMETERS and a_pile:
            main = np.r_[main, members]
    return np.asarray(meant)


def _distances(points: Points, pile: Points) -> Floats:
    """From each point to a pile, judged by a few of its members."""
    return np.asarray(np.linalg.norm(points[:, None] - pile[:: len(pile) // SIZE_SAMPLE + 1], axis=2).min(axis=1))
