"""What the objects themselves say about the slant: round ends look oval, and far objects look small."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.detections import Detection, PhotoInfo
from ..core.geometry import Floats, Mask, Points, areas, moments, stacked
from ..core.homography import similarity
from ..core.lens import Lens

Complexes = NDArray[np.complexfloating[Any, Any]]

CELLS_A_SIDE = 6
MIN_ELLIPSE_FILL = 0.97
"""An outline's area over that of the ellipse with its moments. A square has 0.955."""
USUAL_OVALNESS_SD = 0.02
USUAL_LOG_SIZE_SD = 0.3
SHARED_BY_NEIGHBOURS = 0.12
"""The share of the objects' scatter that does not average out in a cell, since like objects tend to lie together."""


def to_frame(photo: PhotoInfo) -> Floats:
    """From pixels to frame units: the photo's centre is 0, and its long side runs from −1 to 1."""
    zoom = 2 / max(photo.width, photo.height)
    return similarity(zoom, -zoom * complex(photo.width, photo.height) / 2)


def ovalness(covariances: Floats) -> Complexes:
    """(a − b) / (a + b) of each ellipse, turned by twice the angle of its long axis."""
    xx, xy, yy = covariances[..., 0, 0], covariances[..., 0, 1], covariances[..., 1, 1]
    return np.asarray((xx - yy + 2j * xy) / (xx + yy + 2 * np.sqrt(np.maximum(xx * yy - xy**2, 0))))


@dataclass(frozen=True, eq=False)
class Ellipses:
    """Objects as ellipses, in pixels."""

    centres: Points
    covariances: Floats
    radii: Floats
    clear: Mask
    """All of it shows."""
    shares_in_sight: Floats

    @classmethod
    def of(cls, objects: Sequence[Detection], lens: Lens | None = None) -> "Ellipses":
        """With a lens, in straightened pixels."""
        straightened = lens.straightened if lens else np.asarray
        rings = straightened(stacked([found.outline if found.whole is None else found.whole for found in objects]))
        centres, covariances = moments(rings)
        radii = np.maximum(np.sqrt(areas(rings) / np.pi), 1)
        clear = np.array([not (found.cut_off or found.hidden or found.whole is None) for found in objects], bool)
        shares = np.ones(len(radii))
        hidden = [index for index, found in enumerate(objects) if found.hidden]
        shown = straightened(stacked([objects[index].outline for index in hidden]))
        shares[hidden] = areas(shown) / (np.pi * radii[hidden] ** 2)
        return cls(centres, covariances, radii, clear & (radii > 1), shares)

    @property
    def elliptic(self) -> Mask:
        return np.asarray(self.radii**4 >= MIN_ELLIPSE_FILL**2 * 16 * np.linalg.det(self.covariances))


@dataclass(frozen=True, eq=False)
class Clue:
    """A property of the objects, averaged in the cells of a grid so that the fit's cost does not grow with them."""

    places: Points
    """In frame units."""
    means: Complexes
    errors: Floats
    """The standard error of each mean; of each of its two parts, if it has two."""
    scatter: float
    """The standard deviation among the objects."""

    @classmethod
    def of_ovalness(cls, places: Points, covariances: Floats) -> "Clue":
        return cls._averaged(places, ovalness(covariances), USUAL_OVALNESS_SD, parts=2)

    @classmethod
    def of_log_size(cls, places: Points, radii: Floats) -> "Clue":
        return cls._averaged(places, np.log(radii) + 0j, USUAL_LOG_SIZE_SD, parts=1)

    @classmethod
    def _averaged(cls, places: Points, values: Complexes, usual_sd: float, parts: int) -> "Clue":
        if not len(places):
            return cls(places, values, np.zeros(0), usual_sd)
        weights, scatter = _weights_and_scatter(places, values, usual_sd, parts)
        column, row = ((places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-6) * CELLS_A_SIDE).astype(int).T
        cells = row * CELLS_A_SIDE + column
        members = (np.unique(cells)[:, None] == cells) * weights
        counts = members.sum(axis=1)
        errors = scatter * np.sqrt(1 / counts + SHARED_BY_NEIGHBOURS**2)
        return cls(members @ places / counts[:, None], members @ values / counts, errors, scatter)


def _weights_and_scatter(places: Points, values: Complexes, usual_sd: float, parts: int) -> tuple[Floats, float]:
    """Fit a linear trend with Student-t weights, so that a few broken outlines count for little.

    Two imaginary objects of the usual scatter keep a handful of real ones from seeming surer than they are.
    """
    terms = np.c_[np.ones(len(places)), places]
    weights, variance = np.ones(len(places)), usual_sd**2
    for _ in range(4):
        weighted = terms.T * weights
        trend = terms @ np.linalg.solve(weighted @ terms + 1e-6 * np.eye(3), weighted @ values)
        squares = np.abs(values - trend) ** 2
        variance = (weights @ squares / parts + 2 * usual_sd**2) / (max(len(places) - 3, 0) + 2)
        weights = (6 + parts) / (6 + squares / variance)
    return weights, float(np.sqrt(variance))
