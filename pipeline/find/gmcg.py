"""GMC-G (the first paper's section 4.4): from the binary picture to single objects, missed ones included."""

from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from ..geometry import Floats
from ..objects import Found
from .circles import RIM, Circles, circles_of, spots, values_at
from .drawing import fill_objects, number_circles, outlines_picture, regions_picture
from .gmc import Mask, fit_circles, unmelted
from .scene import Scene
from .watershed import flooded, region_outlines

# How far an object may stretch from its centre, in radii of the circle with its area.
REACH = {"disc": 1.3, "sphere": 1.3, "tuber": 1.9, "fish": 2.8}
DETECTED_FREEDOM = 0.1
MISSED_FREEDOM = 0.6
MISSED_CONFIDENCE = 0.3
MIN_FILL = 0.7
MAX_SURROUND = 0.35


def separate(scene: Scene) -> Scene:
    """Outline the circles, bring back what the foreground bears out, and add what was missed.

    An object that came with an outline of its own keeps it.
    """
    if scene.foreground is None:
        return scene
    mask, zoom = scene.foreground.pixels, scene.foreground.zoom
    known = [*scene.objects, *scene.set_aside]
    circles = circles_of(known) * zoom
    confidences = np.array([found.confidence for found in known])
    standing = unmelted(circles, confidences) & ((confidences >= 0.5) | (_fill(mask, circles) >= MIN_FILL))
    standing[: len(scene.objects)] = True
    known, circles, confidences = list(compress(known, standing)), circles[standing], confidences[standing]
    outlined = np.array([not _is_circle(found) for found in known])

    free = mask.astype(np.uint8)
    fill_objects(free, known, zoom, 0)
    missed = missed_circles(free, circles[: len(scene.objects), 2])
    freedom = np.r_[np.where(outlined, 0, DETECTED_FREEDOM), np.full(len(missed), MISSED_FREEDOM)]
    circles = fit_circles(mask, np.vstack([circles, missed]), freedom)
    confidences = np.r_[confidences, np.full(len(missed), MISSED_CONFIDENCE)]
    outlined = np.r_[outlined, np.zeros(len(missed), bool)]

    kept = unmelted(circles, confidences) | outlined
    likely = confidences >= 0.5
    kept &= likely | _stands_out(mask, circles, circles[kept], REACH[scene.kind.form]) | outlined
    own = [found for found, has_outline in zip(known, outlined, strict=False) if has_outline]
    circles, confidences = circles[kept & ~outlined], confidences[kept & ~outlined]
    scene.show("6-circles", lambda: outlines_picture(scene.photo, [Found.circle(*row) for row in circles / zoom], own))

    taken = np.zeros(mask.shape, np.uint8)
    fill_objects(taken, own, zoom, 1)
    regions = flooded(scene.photo.at(zoom).pixels, mask, circles, REACH[scene.kind.form], taken > 0)
    outlines = region_outlines(regions, circles, REACH[scene.kind.form])
    objects = (*own, *(Found.outlined(ring / zoom, float(confidences[index])) for index, ring in outlines.items()))
    scene.show("7-watershed", lambda: regions_picture(regions))
    scene.show("8-separated", lambda: outlines_picture(scene.photo, objects))
    return replace(scene, objects=objects, set_aside=())


def missed_circles(free: Mask, radii: Floats) -> Circles:
    """A circle for each patch of unclaimed foreground that is thick enough to be an object."""
    threshold_px = max(radii.mean() - 3 * radii.std(), radii.mean() / 2)
    thick = cv2.distanceTransform(free, cv2.DIST_L2, 5) > threshold_px
    _, _, statistics, centres = cv2.connectedComponentsWithStats(thick.view(np.uint8))
    return np.c_[centres + 0.5, np.sqrt(statistics[:, cv2.CC_STAT_AREA] / np.pi) + threshold_px][1:]


def _is_circle(found: Found) -> bool:
    return bool(np.ptp(np.hypot(*(found.outline - found.centre).T)) < 1e-4 * found.radius_px)


def _fill(mask: Mask, circles: Circles) -> Floats:
    return np.asarray(values_at(mask, spots(circles, 0.9)).mean(axis=1))


def _stands_out(mask: Mask, circles: Circles, others: Circles, reach: float) -> Mask:
    """Whether each circle is an island of foreground, and not part of a stretch of ground of the same colour."""
    free = mask & (number_circles(np.zeros(mask.shape, np.int32), others) == 0)
    surround = values_at(free, spots(circles, 1.4, RIM)).mean(axis=1)
    return np.asarray((_fill(mask, circles) >= MIN_FILL) & (surround <= MAX_SURROUND))
