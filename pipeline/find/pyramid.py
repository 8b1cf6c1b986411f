"""Round objects of any size: the net looks at several zooms, and its opinions of each object are pooled."""

import math
from dataclasses import replace

import numpy as np

from ..geometry import Floats
from ..photo import Photo
from .circles import overlap, overlapping, winners
from .net import Net
from .peaks import Peaks, peaks_at

FIRST_LOOK_PIXELS = 300_000
LAST_BLIND_LOOK_PIXELS = 2_500_000
"""With nothing found in a view this large, whatever the photo holds is too small to measure."""
MAX_LOOK_PIXELS = 16_000_000
MAX_FIRST_ZOOM, MAX_ZOOM = 1.5, 2.5
ZOOM_STEP = 2.5
SMALLEST_VIEW_PX = 90
SMALL_PX, COMFORTABLE_PX = 17.0, 24.0
"""When the smaller objects show less than the first, the net looks again with them at the second."""
LIKELY_SCORE = 0.35
KEENNESS = ((7, 0.0), (11, 0.3), (20, 1.0), (64, 1.0), (90, 0.4), (115, 0.0))
"""How well the net sees an object, by its diameter in the view."""
SAME_OBJECT_OVERLAP = 0.6
SAME_OBJECT_SIZE_RATIO = 1.6


def survey(net: Net, photo: Photo, head: str) -> Peaks:
    """Every candidate once, with its pooled score."""
    width, height = photo.info.width, photo.info.height
    zooms = [min(MAX_FIRST_ZOOM, math.sqrt(FIRST_LOOK_PIXELS / (width * height)))]
    while min(width, height) * zooms[0] > SMALLEST_VIEW_PX:
        zooms.insert(0, zooms[0] / ZOOM_STEP)
    looks = [peaks_at(net, photo, head, zoom) for zoom in zooms]
    while True:
        pooled = _pooled(Peaks.joined(looks), np.array(zooms))
        closer = _closer_zoom(pooled, looks[-1], zooms[-1], width * height)
        if closer < 1.2 * zooms[-1]:
            return pooled
        zooms.append(closer)
        looks.append(peaks_at(net, photo, head, closer))


def _closer_zoom(pooled: Peaks, last_look: Peaks, zoom: float, photo_pixels: int) -> float:
    limit = min(MAX_ZOOM, math.sqrt(MAX_LOOK_PIXELS / photo_pixels), zoom * ZOOM_STEP)
    if not (pooled.scores > LIKELY_SCORE).any():
        return min(limit, 1.0, math.sqrt(LAST_BLIND_LOOK_PIXELS / photo_pixels))
    seen_px = last_look.diameters_px[last_look.scores > LIKELY_SCORE] * zoom
    smaller_px = np.quantile(seen_px, 0.08) if len(seen_px) else math.inf
    return min(limit, zoom * COMFORTABLE_PX / smaller_px) if smaller_px < SMALL_PX else zoom


def _keenness(diameters_px: Floats) -> Floats:
    return np.interp(diameters_px, *zip(*KEENNESS, strict=True))


def _pooled(peaks: Peaks, zooms: Floats) -> Peaks:
    """An object's score is the mean over the looks that should have seen it, a look that missed it counting as 0."""
    looks = np.searchsorted(zooms, peaks.zooms)
    larger, smaller = overlapping(peaks.circles, SAME_OBJECT_OVERLAP)
    same = peaks.diameters_px[larger] < SAME_OBJECT_SIZE_RATIO * peaks.diameters_px[smaller]
    opinions = np.zeros((len(peaks), len(zooms)))
    opinions[np.arange(len(peaks)), looks] = peaks.scores
    for one, other in ((larger[same], smaller[same]), (smaller[same], larger[same])):
        np.maximum.at(opinions, (one, looks[other]), peaks.scores[other])
    weights = _keenness(peaks.diameters_px[:, None] * zooms) ** 2
    scores = (opinions * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 0.05)
    # Of the sightings of one object, the sharpest gives the outline.
    merit = scores + 0.1 * peaks.scores * _keenness(0.8 * peaks.diameters_px * peaks.zooms)
    merit[_bundles(peaks, scores, larger[~same], smaller[~same])] = 0
    kept = winners(merit, larger, smaller) & (merit > 0)
    return replace(peaks, scores=scores)[kept]


def _bundles(peaks: Peaks, scores: Floats, outer: Floats, inner: Floats) -> Floats:
    """Which candidates are filled with smaller ones: from afar, a bundle of poles looks like one log."""
    circles = peaks.circles
    inside = overlap(circles[outer], circles[inner]) * (circles[inner, 2] / circles[outer, 2]) ** 2
    sure = scores[inner] > 0.5
    return (np.bincount(outer, inside * sure, len(peaks)) > 0.4) & (np.bincount(outer, sure, len(peaks)) > 2)
