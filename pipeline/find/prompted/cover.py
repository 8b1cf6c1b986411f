"""The one way to find objects: prompt at the likeliest place, cover what comes back, and go on."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import cv2
import numpy as np

from ...core.geometry import Floats, Points
from ...imaging.patch import Patch
from .layout import MASK_PX
from .look import Answer, Reading

MAX_PROMPTS = 160
MAX_SHARED = 0.4
CANVAS_PX, SMALLEST_PX = 1400, 30

Found = TypeVar("Found")


def covering(
    hopes: Floats, least_hope: float, ask: Callable[[Points], Answer], sure: float, margin: int = 0
) -> Iterator[Reading]:
    """`hopes` and the `margin` round what is covered are in pixels of a mask.

    A reading rated below `sure` covers only what is near its prompt.
    """
    hopes, around = hopes.copy(), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * margin + 1,) * 2)
    for _ in range(MAX_PROMPTS):
        _, hope, _, place = cv2.minMaxLoc(hopes)
        if hope < least_hope:
            return
        reading = ask((np.array(place) + 0.5) * MASK_PX).reading()
        covered = np.asarray(cv2.dilate(reading.mask.view(np.uint8), around), np.uint8)
        if reading.rating < sure:
            near = cv2.circle(np.zeros_like(covered), place, max(3, int(reading.width_px / MASK_PX / 2)), 1, cv2.FILLED)
            covered[near == 0] = 0
        hopes[covered > 0] = -np.inf
        cv2.circle(hopes, place, 2, -np.inf, -1)
        yield reading


def apart(best_first: Sequence[Found], pieces_of: Callable[[Found], Sequence[Points]]) -> list[Found]:
    """Non-maximum suppression: without those that lie much on better ones, or that take a better one in."""
    if not best_first:
        return []
    edges = [np.vstack(pieces_of(found)) for found in best_first]
    span_px, least_px = np.ptp(np.vstack(edges), axis=0).max(), min(np.ptp(edge, axis=0).max() for edge in edges)
    whole = Patch.around(np.vstack(edges), 1, float(min(CANVAS_PX / (span_px + 2), SMALLEST_PX / (least_px + 1))))
    owners, kept, sizes = np.zeros((whole.height + 1, whole.width + 1), np.int32), [], [np.inf]
    for found, edge in zip(best_first, edges, strict=True):
        (left, top), (right, bottom) = (
            whole.to_patch(edge).min(axis=0).astype(int),
            whole.to_patch(edge).max(axis=0).astype(int) + 1,
        )
        own = Patch(whole.corner + np.array([left, top]) / whole.zoom, right - left, bottom - top, whole.zoom).filled(
            pieces_of(found)
        )
        window = owners[top:bottom, left:right]
        others, shared = np.unique(window[own], return_counts=True)
        swallows = any(count > (1 - MAX_SHARED / 2) * sizes[other] for other, count in zip(others, shared, strict=True))
        if shared[others > 0].sum() < MAX_SHARED * own.sum() and not swallows:
            kept.append(found)
            sizes.append(float(own.sum()))
            window[own & (window == 0)] = len(kept)
    return kept
