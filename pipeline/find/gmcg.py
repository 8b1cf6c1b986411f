"""GMC-G (the first paper's section 4.4): from the binary picture to single objects, missed ones included.

Below `separate`, all lengths are the binary picture's pixels.
"""

from dataclasses import replace

import cv2
import numpy as np

from ..geometry import Floats
from ..objects import Found
from .circles import RIM, Circles, circles_of, spots, values_at
from .drawing import fill_objects, number_circles, outlines_picture, regions_picture
from .gmc import Mask, fit_circles, unmelted
from .scene import Scene
from .watershed import flooded, region_outlines

REACH = {"disc": 1.3, "sphere": 1.3, "tuber": 1.9, "fish": 2.8}
"""How far an object may stretch from its centre, in radii of the circle with its area."""
MIN_FILL = 0.5
DETECTED_FREEDOM = 0.1
MISSED_FREEDOM = 0.6
EVIDENCE_WEIGHTS = np.array([4.5, 2.0, -5.0, -4.0, -1.5])
"""The log-odds of an object for each term of `_evidence`, from a logistic fit on held-out training photos."""


def separate(scene: Scene) -> Scene:
    """Outline the circles that the foreground bears out, and what was missed. Objects with outlines keep them."""
    if scene.foreground is None:
        return scene
    mask, zoom, reach = scene.foreground.pixels, scene.foreground.zoom, REACH[scene.kind.form]
    outlined = [found for found in scene.objects if not _is_circle(found)]
    taken = np.zeros(mask.shape, np.uint8)
    fill_objects(taken, outlined, zoom, 1)
    detections = [found for found in (*scene.objects, *scene.set_aside) if _is_circle(found)]
    circles, confidences = fitted_objects(
        mask & (taken == 0),
        circles_of(detections) * zoom,
        np.array([found.confidence for found in detections]),
        circles_of(scene.objects)[:, 2] * zoom,
    )
    regions = flooded(scene.photo.at(zoom).pixels, mask, circles, reach, taken > 0)
    rings = region_outlines(regions, circles, reach)
    objects = (*outlined, *(Found.outlined(ring / zoom, float(confidences[index])) for index, ring in rings.items()))
    scene.show("6-circles", lambda: outlines_picture(scene.photo, [Found.circle(*row) for row in circles / zoom]))
    scene.show("7-watershed", lambda: regions_picture(regions))
    scene.show("8-separated", lambda: outlines_picture(scene.photo, objects))
    return replace(scene, objects=objects, set_aside=tuple(found for found in scene.set_aside if not _is_circle(found)))


def fitted_objects(mask: Mask, detected: Circles, confidences: Floats, usual_radii: Floats) -> tuple[Circles, Floats]:
    """The circles that are more likely objects than not, detected or missed, and how likely each is."""
    standing = (confidences >= 0.5) | (_fill(mask, detected) >= MIN_FILL)
    standing[standing] = unmelted(detected[standing], confidences[standing])
    detected, confidences = detected[standing], confidences[standing]
    missed = _missed(_unclaimed(mask, detected), usual_radii)
    freedom = np.repeat([DETECTED_FREEDOM, MISSED_FREEDOM], [len(detected), len(missed)])
    circles = fit_circles(mask, np.vstack([detected, missed]), freedom)
    confidences = np.r_[confidences, np.zeros(len(missed))]
    left = unmelted(circles, confidences)
    evidence = _evidence(mask, circles[left], confidences[left], float(np.median(usual_radii)))
    confidences = 1 / (1 + np.exp(-evidence @ EVIDENCE_WEIGHTS))
    return circles[left][confidences >= 0.5], confidences[confidences >= 0.5]


def _missed(unclaimed: Mask, usual_radii: Floats) -> Circles:
    """A circle for each patch of foreground that is thick enough to be an object."""
    # The paper sets no upper limit, and so finds nothing when all objects have one size.
    threshold_px = usual_radii.mean() * np.clip(1 - 3 * usual_radii.std() / usual_radii.mean(), 0.5, 0.6)
    thick = cv2.distanceTransform(unclaimed.view(np.uint8), cv2.DIST_L2, 5) > threshold_px
    _, _, statistics, centres = cv2.connectedComponentsWithStats(thick.view(np.uint8))
    return np.c_[centres + 0.5, np.sqrt(statistics[:, cv2.CC_STAT_AREA] / np.pi) + threshold_px][1:]


def _evidence(mask: Mask, circles: Circles, confidences: Floats, usual_radius_px: float) -> Floats:
    """An object was detected, is foreground, has no more foreground round it, and is of the usual size."""
    surround = values_at(_unclaimed(mask, circles), spots(circles, 1.4, RIM)).mean(axis=1)
    oddness = np.square(np.log(circles[:, 2] / usual_radius_px))
    return np.stack([confidences, _fill(mask, circles), surround, oddness, np.ones(len(circles))], axis=-1)


def _fill(mask: Mask, circles: Circles) -> Floats:
    return np.asarray(values_at(mask, spots(circles, 0.9)).mean(axis=1))


def _unclaimed(mask: Mask, circles: Circles) -> Mask:
    return np.asarray(mask & (number_circles(np.zeros(mask.shape, np.int32), circles) == 0))


def _is_circle(found: Found) -> bool:
    """As the cascade gives them; a traced outline is never this exact."""
    return bool(np.ptp(np.hypot(*(found.outline - found.centre).T)) < 1e-6 * found.radius_px)
