"""From a tap to an object, among those that are outlined already."""

from dataclasses import replace

import cv2
import numpy as np

from ...core.detections import Detection
from ...core.geometry import Mask, Points, areas, directions, resampled
from ...core.kind import Kind
from ...core.messages import Notice
from ...imaging.patch import Patch
from ...imaging.photo import Photo
from ..neighbours import Neighbours
from ..sbgc.profiles import lengths
from ..sbgc.shapes import RING_POINTS, nearest_on_rings, shape_model
from ..whole import HIDDEN_SHARE, SIZEABLE_SHARE
from . import fish
from .layout import MASK_PX
from .look import OUTSIDE_LOGIT, Reading, net_of
from .readings import PART, after, may_be_a_part, readings_at, sharpened

NEIGHBOURS = 6
MAX_TAKEN_SHARE = 0.45
MAX_MISFIT = 0.04
"""In radii. An outline that strays further from the kind's shape is not completed by it."""
MARK_SHARE = 1 / 200


def tapped(
    photo: Photo, kind: Kind, point: Points, others: Neighbours, shown: Detection | None = None
) -> tuple[Detection, tuple[Notice, ...]]:
    if kind.recipes["auto"].detect == "fish" and not shown:
        seen = fish.fish_at(net_of(kind, fish.PART), photo, point)
        if seen and _share_taken(seen.pieces, others) < MAX_TAKEN_SHARE:
            crowded = _beside(seen.landmarks, others, seen.length_px / 2).any()
            return replace(fish.as_detection(seen, kind.min_score, crowded=bool(crowded)), confidence=1.0), ()
    net, nearest = net_of(kind, PART), others.nearest(point, NEIGHBOURS)
    usual_px = float(np.median([found.radius_px for found in nearest])) * np.sqrt(np.pi) if nearest else None
    readings = readings_at(net, photo, point, usual_px)
    if not (readings := [each for each in readings if _share_taken(each.pieces, others) < MAX_TAKEN_SHARE]):
        return _mark(photo, point, others), ()
    reading = _without(sharpened(net, photo, after(readings, shown.pieces) if shown else readings[0]), others)
    if not reading.pieces:
        return _mark(photo, point, others), ()
    doubt = Notice("part_or_whole", x=round(point[0]), y=round(point[1]))
    return _completed(reading, kind, others), (doubt,) * (not shown and may_be_a_part(readings))


def _share_taken(pieces: tuple[Points, ...], others: Neighbours) -> float:
    edge = np.vstack(pieces)
    patch = Patch.around(edge, 1, 100 / (float(np.ptp(edge, axis=0).max()) + 2))
    return float(others.taken(patch)[patch.filled(pieces)].mean())


def _without(reading: Reading, others: Neighbours) -> Reading:
    """The logits fall to 0 at the others' outlines, and below it inside them."""
    frame = reading.answer.look.frame
    patch = Patch(frame.to_photo(np.zeros(2)), frame.format.width, frame.format.height, frame.zoom)
    taken = cv2.blur(others.taken(patch).astype(np.float32), (MASK_PX + 1, MASK_PX + 1))
    taken = cv2.resize(taken, reading.logits.shape[::-1], interpolation=cv2.INTER_AREA)
    return replace(reading, logits=np.minimum(reading.logits, (2 * taken - 1) * OUTSIDE_LOGIT))


def _completed(reading: Reading, kind: Kind, others: Neighbours) -> Detection:
    """Where others cover a part of it, the kind's shape is fitted to the rest of its edge."""
    found, edge = Detection(reading.pieces, reading.pieces[0], 1.0), resampled(reading.pieces[0], RING_POINTS)
    free = ~_beside(edge, others, found.radius_px)
    if free.all() or free.mean() < 0.3:
        return found
    shape = shape_model(kind).closest(edge, free * 1.0)
    share, misfit = reading.area_px2 / areas(shape), lengths(nearest_on_rings(shape, edge) - edge)[free].mean()
    if share > HIDDEN_SHARE or misfit > MAX_MISFIT * found.radius_px:
        return found
    return replace(found, whole=shape if share > SIZEABLE_SHARE else None, hidden=True)


def _beside(edge: Points, others: Neighbours, radius_px: float) -> Mask:
    patch = Patch.around(edge, 0.2 * radius_px, 40 / radius_px)
    return patch.look_up(cv2.dilate(others.taken(patch).view(np.uint8), np.ones((7, 7), np.uint8)), edge) > 0


def _mark(photo: Photo, point: Points, others: Neighbours) -> Detection:
    """The net sees nothing here. The object is counted, but has no size."""
    gaps_px = [float(lengths(found.outline - point).min()) for found in others.nearest(point, NEIGHBOURS)]
    ring = point + max(0.5, min([MARK_SHARE * photo.size.max(), *gaps_px])) * directions(RING_POINTS)
    return Detection((ring.clip(0, photo.size),), None, 1.0, hidden=True)
