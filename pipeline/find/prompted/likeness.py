"""How alike objects are, by the net's features and by their shapes."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ...core.errors import TallyError
from ...core.geometry import Ellipse, Floats, Mask, Points, areas
from .encoder import FEATURES, Features
from .exemplars import Exemplar
from .layout import spread
from .look import Grids, PromptedNet, seeds_in

LIKENESS = "likeness.npz"


def quarter_features(features: Features) -> tuple[Floats, Floats]:
    """By row and column of cells; and of their quarters, where what the 4 patches of each have is averaged."""
    rows, columns = features.middle.shape[:2]
    own = features.middle.reshape(rows, columns, 4, -1), features.fine.reshape(rows, columns, 4, 4, -1).mean(axis=3)
    return features.coarse, spread(np.concatenate(own, axis=3).transpose(3, 0, 1, 2)).transpose(1, 2, 0)


def pooled(grid: Floats, mask: Mask) -> Floats:
    """The mean under a mask. Places that it covers only in part count for little, as they show the ground too."""
    weights = cv2.resize(mask.astype(np.float32), grid.shape[1::-1], interpolation=cv2.INTER_AREA) ** 2
    return np.asarray(np.average(grid[weights > 0], axis=0, weights=weights[weights > 0]))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def cosines(vectors: Floats, others: Floats) -> Floats:
    """Without BLAS, whose threads go on spinning and slow the net down."""
    return np.asarray(np.einsum("...c,oc->...o", vectors, others))


class Metric:
    """Turns features into vectors whose angle tells kinds apart."""

    def __init__(self, file: Path) -> None:
        try:
            with np.load(file) as stored:
                self._mean, self._axes = (stored[name].astype(np.float32) for name in ("mean", "axes"))
        except (OSError, KeyError, ValueError) as error:
            raise TallyError("bad_model.damaged", file=str(file)) from error

    def vectors(self, grids: Grids) -> Floats:
        """By row and column of quarters of cells."""
        coarse, finer = quarter_features(Features(*(grids[name].astype(np.float32) for name in FEATURES)))
        parts = np.s_[: coarse.shape[2]], np.s_[coarse.shape[2] :]
        wide, near = map(self._projected, (coarse, finer), parts)
        return np.asarray(near + cv2.resize(wide, near.shape[1::-1]))

    def _projected(self, grid: Floats, part: slice) -> Floats:
        rows = (grid - self._mean[part]).reshape(-1, grid.shape[2])
        return np.asarray(cv2.gemm(rows, self._axes[part], 1, np.empty(0), 0), np.float32).reshape(*grid.shape[:2], -1)


@cache
def metric_in(folder: Path) -> Metric:
    return Metric(folder / LIKENESS)


@dataclass(frozen=True, eq=False)
class Described:
    """An object as it is compared."""

    vector: Floats
    objectness: float
    slenderness: float
    """The log of its length over its width."""
    solidity: float
    """The share of its hull that it fills."""
    log_width: float = np.nan
    """With `pieces`, in the photo's pixels. An exemplar has neither."""
    pieces: tuple[Points, ...] = ()
    rating: float = 1.0

    @classmethod
    def of(cls, vectors: Floats, objectness: Floats, mask: Mask, pieces: tuple[Points, ...]) -> "Described":
        hull = cv2.convexHull(np.vstack(pieces).astype(np.float32))[:, 0].astype(np.float64)
        ellipse, area = Ellipse.like(hull), max(1e-3, sum(float(areas(piece)) for piece in pieces))
        slenderness, solidity = (
            np.log((ellipse.major + 1e-3) / (ellipse.minor + 1e-3)),
            area / max(area, float(areas(hull))),
        )
        return cls(
            unit(pooled(vectors, mask)),
            float(pooled(objectness, mask)),
            slenderness,
            float(solidity),
            np.log(area) / 2,
            pieces,
        )


def described(net: PromptedNet, exemplar: Exemplar, pieces: tuple[Points, ...] = ()) -> Described:
    """`pieces` are where it lies, if it is of the photo that is searched."""
    grids = net.grids(exemplar.rgb)
    seen = metric_in(net.folder).vectors(grids), seeds_in(grids)[0], exemplar.mask
    if pieces:
        return Described.of(*seen, pieces)
    contours, _ = cv2.findContours(exemplar.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    rings = tuple(cv2.approxPolyDP(contour, 1, True)[:, 0] * 1.0 for contour in contours)
    return replace(Described.of(*seen, rings), log_width=np.nan, pieces=())
