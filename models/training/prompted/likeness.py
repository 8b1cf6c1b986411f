"""The metric by which objects are compared: the features, whitened by how grounds differ and how one kind varies."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Mask
from ....pipeline.find.prompted.encoder import Features
from ....pipeline.find.prompted.likeness import pooled, quarter_features
from ..data.canvas import NOTHING
from ..data.heap import Labelled
from .views import Views

AXES = 192
WITHIN_KIND_WEIGHT = 0.5
SHRINKAGE = 0.7
OBJECTS_A_VIEW, GROUNDS_A_VIEW = 8, 4
MIN_AREA_PX2, MIN_SHARE = 200, 0.4


def write_metric(sources: Sequence[Views], seed: int, file: Path) -> None:
    rng, samples = np.random.default_rng(seed), []
    for view, features in (views.load(number) for views in sources for number in range(len(views))):
        coarse, finer = quarter_features(Features(*(grid.astype(np.float32) for grid in vars(features).values())))
        grid = np.dstack([cv2.resize(coarse, finer.shape[1::-1]), finer])
        samples += [(pooled(grid, mask), kind) for mask, kind in _masks(rng, view)]
    mean, axes = metric(*map(np.array, zip(*samples, strict=True)))
    np.savez(file, mean=mean.astype(np.float16), axes=axes.astype(np.float16))


def _masks(rng: Generator, view: Labelled) -> Iterator[tuple[Mask, int]]:
    shown_px2 = np.bincount(view.owner[view.owner >= 0], minlength=len(view.kinds))
    clear = np.flatnonzero(shown_px2 > np.maximum(MIN_AREA_PX2, MIN_SHARE * view.areas_px2))
    yield from ((view.owner == index, int(view.kinds[index])) for index in rng.permutation(clear)[:OBJECTS_A_VIEW])
    for _ in range(GROUNDS_A_VIEW):
        middle, radius_px = rng.integers(0, view.owner.shape[::-1]).tolist(), int(rng.integers(10, 30))
        disc = cv2.circle(np.zeros(view.owner.shape, np.uint8), middle, radius_px, 1, cv2.FILLED) > 0
        if not len(view.kinds) or (view.owner[disc] == NOTHING).mean() > 0.9:
            yield disc, NOTHING


def metric(vectors: Floats, kinds: Floats) -> tuple[Floats, Floats]:
    """Vectors count from the mean ground, so that all objects point somewhat the same way."""
    grounds = vectors[kinds == NOTHING]
    groups = (vectors[kinds == kind] for kind in np.unique(kinds[kinds != NOTHING]))
    within = np.cov(np.vstack([group - group.mean(axis=0) for group in groups]).T)
    variances, directions = np.linalg.eigh(np.cov(grounds.T) + WITHIN_KIND_WEIGHT * within)
    whitening = directions / np.sqrt(variances + SHRINKAGE * variances.mean())
    whitened = (vectors - grounds.mean(axis=0)) @ whitening
    return grounds.mean(axis=0), whitening @ np.linalg.eigh(whitened.T @ whitened)[1][:, -AXES:]
