"""Verification by size. What is far smaller than the rest is more often a gap, a knot or a stone.

And the camera was pointed at what is to be counted, so a large thing is likely to be that, and a few specks are not.
"""

from dataclasses import replace

import numpy as np

from ...core.geometry import Floats, sigmoid
from ..circles import circles_of
from ..scene import Scene

FREE_SIZE_SHARE = 0.65
DOUBT_PER_LOG_SIZE = 3.0
"""In log odds, fitted on held-out training photos."""
MAX_DOUBT = 2.5
"""A thin log that the net sees clearly stays, however thick the others are."""
LARGE_SHARE, SPECKS_SHARE = 0.02, 0.005
"""Of the photo: for one object, and for all of them together."""
TRUST_PER_LOG_AREA, MAX_TRUST = 2.0, 4.0


def weigh_sizes(scene: Scene) -> Scene:
    if not (candidates := scene.objects + scene.set_aside):
        return scene
    radii_px = circles_of(candidates)[:, 2]
    sure_px = radii_px[: len(scene.objects)]
    before = np.clip([found.confidence for found in candidates], 1e-6, 1 - 1e-6)
    log_odds = np.log(before / (1 - before))
    if len(sure_px):
        log_odds -= np.clip(DOUBT_PER_LOG_SIZE * np.log(FREE_SIZE_SHARE * np.median(sure_px) / radii_px), 0, MAX_DOUBT)
    if scene.near_fruit_px is None:  # In a tree, the camera is pointed at the leaves.
        shares, together = (np.pi * each / scene.photo.size.prod() for each in (radii_px**2, sure_px @ sure_px))
        log_odds += _trust(shares / max(LARGE_SHARE, together)) - _trust(SPECKS_SHARE / np.maximum(shares, together))
    judged = [
        replace(found, confidence=chance) for found, chance in zip(candidates, sigmoid(log_odds).tolist(), strict=True)
    ]
    return replace(scene, set_aside=()).with_judged(judged)


def _trust(ratios: Floats) -> Floats:
    return np.asarray(np.clip(TRUST_PER_LOG_AREA * np.log(ratios), 0, MAX_TRUST))
