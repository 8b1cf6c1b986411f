"""A closer look at the patches of a stack's face that the first outlines leave unexplained."""

import math

import numpy as np

from ...core.geometry import Indices
from ...imaging.photo import Photo, View
from ..circles import Circles, pairs_within
from .face import patches_of, unexplained
from .layout import SIDE_MULTIPLE_PX
from .model import Net
from .peaks import Peaks, look_at
from .pyramid import MAX_ZOOM

END_PX, MARGIN_PX = 40, 44
MAX_WINDOW_PX, MAX_PIXELS = 512, 400_000
LEAST_CHANCE, LEAST_RADIUS_SHARE = 0.5, 0.45
DISCOUNT = 0.85
"""What the other looks have passed over must be the clearer here."""
FULL_LIGHT, MAX_GAIN = 200, 6


def second_look(net: Net, photo: Photo, head: str, maps: View, sure: Peaks) -> list[Peaks]:
    """What lies in the largest patches, each seen at the size that suits the net best and, if it is dark, brighter."""
    discs, found, pixels = unexplained(maps, sure.visible, LEAST_CHANCE, LEAST_RADIUS_SHARE), [], 0
    for patch in (discs[members] for members in patches_of(discs)):
        low, high = (patch[:, :2] - patch[:, 2:]).min(axis=0), (patch[:, :2] + patch[:, 2:]).max(axis=0)
        zoom = min(END_PX / (2 * patch[:, 2].max()), (MAX_WINDOW_PX - 2 * MARGIN_PX) / (high - low).max(), 2 * MAX_ZOOM)
        width, height = (
            math.ceil((side * zoom + 2 * MARGIN_PX) / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX for side in high - low
        )
        if (pixels := pixels + width * height) > MAX_PIXELS:
            break
        corner = (low + high - np.array([width, height]) / zoom) / 2
        rgb = photo.window(corner[0], corner[1], width, height, zoom, decode=False)
        gain = np.clip(FULL_LIGHT / (np.quantile(rgb[::4, ::4], 0.98) + 1), 1, MAX_GAIN)
        seen = look_at(net, Photo.of((rgb * gain).clip(0, 255).astype(np.uint8)), head, 1).peaks
        peaks = Peaks(
            seen.origins / zoom + corner,
            seen.rays / zoom,
            seen.whole_rays / zoom,
            DISCOUNT * seen.scores,
            seen.zooms * zoom,
        )
        found.append(peaks[_on(patch, peaks.circles)])
    return found


def _on(patch: Circles, circles: Circles) -> Indices:
    return np.unique(pairs_within(patch[:, :2], 1.2 * patch[:, 2], circles[:, :2])[1])
