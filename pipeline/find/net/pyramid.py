"""Round objects of any size: the net looks at several zooms, and its opinions of each object are pooled."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from ...core.geometry import Floats, Indices, Mask
from ...imaging.photo import Photo, View
from ..circles import circle_iou, non_maximum_suppression, overlapping
from ..stars import depths
from .layout import NEAR_FRUIT, NEAR_FRUIT_PX, RAYS, TREE
from .model import Net
from .peaks import Glance, Peaks, look_at

FIRST_LOOK_PIXELS = 300_000
LAST_BLIND_LOOK_PIXELS = 2_500_000
"""With nothing found in a view this large, whatever the photo holds is too small to measure."""
MAX_LOOK_PIXELS = 16_000_000
MAX_FIRST_ZOOM, MAX_ZOOM = 1.5, 2.5
ZOOM_STEP = 2.5
SMALLEST_VIEW_PX = 80
"""On its short side. An object that fills the photo can be seen in it, and the net learnt from no smaller view."""
SMALL_PX, COMFORTABLE_PX = 17.0, 24.0
"""When the smaller objects show less than the first, the net looks again with them at the second."""
LIKELY_SCORE = 0.35
FEW = 15
MIN_TO_JUDGE_SLANT, MAX_SQUASH = 8, 1.18
SCALE_FITNESS = {7: 0.0, 11: 0.2, 20: 0.8, 32: 1.0, 64: 1.0, 95: 0.8, 120: 0.0}
"""How well the net sees an object, by its diameter in the view."""
SHARPNESS = {8: 0.01, 16: 0.1, 30: 1.0, 56: 1.0, 76: 0.1, 100: 0.01}
"""How well it outlines one."""
MAX_SHARED = 0.35
SAME_OBJECT_IOU = 0.45
IN_A_TREE = 0.3


class Scan(NamedTuple):
    peaks: Peaks
    """Every candidate once, with its pooled score."""
    maps: View
    near_fruit_px: float | None


def scan(net: Net, photo: Photo, head: str) -> Scan:
    """A slanted view is looked at again, stretched to make the objects round."""
    first = _at_all_sizes(net, photo, head)
    extents = np.ptp(first.peaks[first.peaks.scores > LIKELY_SCORE].visible, axis=1)
    tallness = float(np.median(extents[:, 1] / extents[:, 0])) if len(extents) > MIN_TO_JUDGE_SLANT else 1.0
    if 1 / MAX_SQUASH < tallness < MAX_SQUASH:
        return first
    view, stretch = photo.decoded, np.clip([tallness, 1 / tallness], 1, 2)
    rgb = cv2.resize(view.pixels, None, None, *stretch.tolist())
    return first._replace(peaks=_at_all_sizes(net, Photo.of(rgb), head).peaks.scaled(1 / (stretch * view.zoom)))


def _at_all_sizes(net: Net, photo: Photo, head: str) -> Scan:
    width, height = photo.info.width, photo.info.height
    first_zoom = min(MAX_FIRST_ZOOM, math.sqrt(FIRST_LOOK_PIXELS / (width * height)))
    zooms, least_zoom = [first_zoom], SMALLEST_VIEW_PX / min(width, height)
    while zooms[0] > 1.1 * least_zoom:
        zooms.insert(0, max(least_zoom, zooms[0] / ZOOM_STEP))
    looks = [look_at(net, photo, head, zoom) for zoom in zooms]
    near_fruit_px = _near_fruit_px(looks[-2:])
    while True:
        pooled = _pooled(looks)
        closer = _closer_zoom(pooled, looks[-1].peaks, looks[-1].zoom, width * height)
        if closer < 1.2 * looks[-1].zoom:
            break
        looks.append(look_at(net, photo, head, closer))
    maps = _mean_maps(looks[-2:])
    if np.count_nonzero(pooled.scores > LIKELY_SCORE) >= FEW:
        return Scan(pooled, maps, near_fruit_px)
    # A few objects, each of which matters, are often large. Small views between the others cost little.
    looks += [look_at(net, photo, head, math.sqrt(low * high)) for low, high in itertools.pairwise(zooms)]
    return Scan(_pooled(looks), maps, near_fruit_px)


def _near_fruit_px(looks: Sequence[Glance]) -> float | None:
    """The net's guess leans towards the sizes that it sees most, which evens out over two zooms."""
    if cv2.mean(looks[-1].maps.pixels)[TREE] < 255 * IN_A_TREE:
        return None
    codes = [np.median(look.maps.pixels[::2, ::2, NEAR_FRUIT]) for look in looks]
    log_widths_px = np.interp(codes, (0, 255), np.log(NEAR_FRUIT_PX)) - np.log([look.zoom for look in looks])
    return float(np.exp(log_widths_px.mean()))


def with_further(peaks: Peaks, further: Sequence[Peaks], min_score: float) -> Peaks:
    """None of them takes the place of one that counts already."""
    if not further:
        return peaks
    joined = Peaks.joined([peaks, *further])
    counts = (np.arange(len(joined)) < len(peaks)) & (joined.scores >= min_score)
    return joined[non_maximum_suppression(joined.scores + counts, *_rivals(joined))]


def _mean_maps(looks: Sequence[Glance]) -> View:
    coarse, fine = looks[0].maps, looks[-1].maps
    gain = fine.zoom / coarse.zoom
    to_fine = np.array([[gain, 0, (gain - 1) / 2], [0, gain, (gain - 1) / 2]])
    enlarged = cv2.warpAffine(coarse.pixels, to_fine, fine.pixels.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return View(cv2.addWeighted(fine.pixels, 0.6, enlarged, 0.4, 0), fine.zoom)


def _closer_zoom(pooled: Peaks, last_look: Peaks, zoom: float, photo_pixels: int) -> float:
    limit = min(MAX_ZOOM, math.sqrt(MAX_LOOK_PIXELS / photo_pixels), zoom * ZOOM_STEP)
    if not (pooled.scores > LIKELY_SCORE).any():
        return min(limit, 1.0, math.sqrt(LAST_BLIND_LOOK_PIXELS / photo_pixels))
    seen_px = last_look.diameters_px[last_look.scores > LIKELY_SCORE] * zoom
    smaller_px = np.quantile(seen_px, 0.08) if len(seen_px) else math.inf
    return min(limit, zoom * COMFORTABLE_PX / smaller_px) if smaller_px < SMALL_PX else zoom


def scale_fitness(diameters_px: Floats, curve: dict[int, float] = SCALE_FITNESS) -> Floats:
    return np.asarray(np.interp(diameters_px, list(curve), list(curve.values())))


def _pooled(all_looks: Sequence[Glance]) -> Peaks:
    """An object's score is the mean over the looks that should have seen it, a look that missed it counting as 0."""
    peaks, zooms = Peaks.joined([look.peaks for look in all_looks]), np.sort([look.zoom for look in all_looks])
    looks = np.searchsorted(zooms, peaks.zooms)
    larger, smaller = _rivals(peaks)
    same = circle_iou(peaks.circles[larger], peaks.circles[smaller]) > SAME_OBJECT_IOU
    opinions = np.zeros((len(peaks), len(zooms)))
    opinions[np.arange(len(peaks)), looks] = peaks.scores
    for one, other in ((larger[same], smaller[same]), (smaller[same], larger[same])):
        np.maximum.at(opinions, (one, looks[other]), peaks.scores[other])
    weights = scale_fitness(peaks.diameters_px[:, None] * zooms) ** 2
    scores = (opinions * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 0.05)
    merit = scores + 0.1 * _sharpness(peaks)
    kept = non_maximum_suppression(merit, larger, smaller)
    return replace(_with_mean_outlines(peaks, kept, larger[same], smaller[same]), scores=scores[kept])


def _sharpness(peaks: Peaks) -> Floats:
    return peaks.scores**2 * scale_fitness(peaks.diameters_px * peaks.zooms, SHARPNESS)


def _with_mean_outlines(peaks: Peaks, kept: Mask, one: Indices, other: Indices) -> Peaks:
    """The kept peaks, each outlined by the mean of all proposals of its object. one[k] and other[k] are such a pair."""
    itself = np.arange(len(peaks))
    own, seen = np.r_[itself, one, other], np.r_[itself, other, one]
    use = kept[own] & ((own == seen) | (peaks.zooms[own] != peaks.zooms[seen]))
    own, seen = own[use], seen[use]
    weights = _sharpness(peaks)[seen]
    shares = (weights / np.bincount(own, weights)[own])[:, None]

    def mean(values: Floats) -> Floats:
        total = np.zeros_like(values)
        np.add.at(total, own, shares * values[seen])
        return total

    return Peaks(mean(peaks.origins), mean(peaks.rays), mean(peaks.whole_rays), peaks.scores, peaks.zooms)[kept]


def _rivals(peaks: Peaks) -> tuple[Indices, Indices]:
    """The pairs, the larger first, that claim too much of the same ground to be two objects."""
    larger, smaller = overlapping(peaks.circles, MAX_SHARED / 2)
    reach = peaks.visible[smaller] - peaks.origins[smaller, None]
    # Points at these two shares of the radius stand for equal areas.
    spots = peaks.origins[smaller, None] + reach * np.resize([0.5, 0.87], RAYS)[:, None]
    shared = (depths(peaks.origins, peaks.rays, larger[:, None], spots) > 0).mean(axis=1)
    return larger[shared > MAX_SHARED], smaller[shared > MAX_SHARED]
