"""How the objects' plane lies to the camera, from all that the photo shows, and how well that is known.

A pose is a row of numbers. Its tilt t is the tangent of the slant, pointing to the near side, and q is one over the
focal length in frame units. A point u of the frame is then at S u / (1 + q t·u) in the plane, where S stretches
along t by √(1 + |t|²). The other numbers stand for what else could make the clues look as they do.

No single prior suits all photos: most are nearly square-on, some were edited, some markers lean. So each such
explanation is fitted on its own by least squares, and they are weighed by their evidence (Laplace's method).
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.geometry import Floats, Points
from ..core.homography import SQUARE, local_zoom, mapped
from .clues import Clue, Complexes, ovalness

TILT, LOG_Q, STRETCH = slice(0, 2), 2, slice(3, 5)

CAMERA_NUMBERS = 5
OVAL_BIAS, OVAL_TREND, SIZE_TREND, BARREL, LEANS = slice(5, 7), slice(7, 11), slice(11, 13), 13, 14

USUAL_FOCAL = 1.6
"""In frame units: a phone's main camera."""
KNOWN_LOG_FOCAL_SD, UNKNOWN_LOG_FOCAL_SD = 0.03, 0.35
SQUARE_ON_TILT_SD, SLANTED_TILT_SD, SQUARE_ON_CHANCE = 0.03, 0.35, 0.6
EDITED_STRETCH_SD, EDITED_CHANCE = 0.06, 0.02
USUAL_BARREL_SD, WIDE_BARREL_SD, BARREL_CHANCE = 1e-6, 0.1, 0.12
OVAL_BIAS_PER_SCATTER, OVAL_TREND_PER_SCATTER = 0.22, 0.3
"""How much ovalness has other causes than the slant, such as logs that lie askew. Measured on a real walk."""
NOT_ROUND_BIAS_SD, NOT_ROUND_CHANCE = 0.15, 0.01
FLUSH_LEAN_SD, ASKEW_LEAN_SD, ASKEW_CHANCE = 0.015, 0.12, 0.15
SIZE_TREND_PER_SCATTER = 0.4
"""How much sizes may truly change across the group, as when thick logs are stacked first."""
STAND_OFF_SD = 0.004
"""How far a marker or tape is off the objects' plane, as a share of the distance."""
MAX_ROUNDS = 20
SAMPLES = 200


@dataclass(frozen=True, eq=False)
class Rectangle:
    """A marker or crate in the photo."""

    corners: Points
    """Clockwise, in frame units."""
    corner_error: float
    sides_mm: tuple[float, float]
    """From the first corner to the second, and from the second to the third."""

    @cached_property
    def relative_error(self) -> float:
        """Of its size, from the error of its corners."""
        return self.corner_error / float(np.linalg.norm(self.corners - self.corners.mean(axis=0)))

    @cached_property
    def model_mm(self) -> Complexes:
        return np.asarray(SQUARE * self.sides_mm / 2 @ (1, 1j))


@dataclass(frozen=True, eq=False)
class SlantClues:
    """All that tells of the slant."""

    focal: float | None
    ovals: Clue
    sizes: Clue
    flat: bool
    """The objects lie in the plane, and so are foreshortened with it."""
    rectangles: tuple[Rectangle, ...]
    half_diagonal: float
    barrel: float
    """What the clues have been straightened for. A pose's barrel is what is left, and must be small to be exact."""

    def straightened(self, poses: Floats, places: Points) -> Points:
        return np.asarray(places * (1 + self._bulges(poses, places))[..., None])

    def _bulges(self, poses: Floats, places: Points) -> Floats:
        return np.asarray(
            np.maximum(poses[..., BARREL, None], -self.barrel) * (places**2).sum(axis=1) / self.half_diagonal**2
        )

    def q(self, poses: Floats) -> Floats:
        return np.asarray(np.exp(poses[..., LOG_Q]) / (self.focal or USUAL_FOCAL))

    def homographies(self, poses: Floats) -> Floats:
        return plane_homographies(poses[..., TILT], self.q(poses), poses[..., STRETCH])

    def log_zooms(self, poses: Floats, places: Points) -> Floats:
        """The log of an object's size in the plane over its size in the frame, at each place."""
        by_barrel = 2 * self._bulges(poses, places)
        if self.flat:
            return np.asarray(by_barrel + np.log(local_zoom(self.homographies(poses), places)))
        off_axis = 1 + self.q(poses)[..., None] ** 2 * (places**2).sum(axis=1)
        return np.asarray(by_barrel - np.log(self._nearness(poses, poses[..., TILT], places)) - np.log(off_axis) / 4)

    def rectangles_log_mm(self, poses: Floats) -> Floats:
        """The log of the millimetres in a unit of the plane, by all rectangles together."""
        return np.average(self.rectangle_fits(poses)[0], axis=-1, weights=self._rectangle_errors**-2)

    def rectangle_fits(self, poses: Floats) -> tuple[Floats, Floats]:
        """What each rectangle makes the log of the scale, and how far its corners are from its true shape."""
        log_scales, misfits = [], []
        for index, rectangle in enumerate(self.rectangles):
            tilt = poses[..., TILT] + poses[..., LEANS + 2 * index : LEANS + 2 * index + 2]
            to_plane = plane_homographies(tilt, self.q(poses), poses[..., STRETCH])
            corners = mapped(to_plane, self.straightened(poses, rectangle.corners)) @ (1, 1j)
            corners -= corners.mean(axis=-1, keepdims=True)
            model = rectangle.model_mm
            units_per_mm = (corners @ model.conj() / np.vdot(model, model))[..., None]
            misfit = (corners / units_per_mm - model) / np.linalg.norm(model) / rectangle.relative_error
            misfits += [misfit.real, misfit.imag]
            # However it leans, its middle is in the objects' plane.
            middle = rectangle.corners.mean(axis=0, keepdims=True)
            nearer = self._nearness(poses, tilt, middle) / self._nearness(poses, poses[..., TILT], middle)
            log_scales.append(-np.log(np.abs(units_per_mm) * nearer))
        return np.concatenate(log_scales, axis=-1), np.concatenate(misfits, axis=-1)

    def misfits(self, poses: Floats) -> Floats:
        """Each observation's distance from what the poses predict, in standard errors."""
        parts: list[Floats] = [np.zeros((*poses.shape[:-1], 0))]
        if len(self.ovals.places):
            trend = poses[..., OVAL_TREND] @ np.kron(self.ovals.places.T, [[1], [1j]])
            bias = (poses[..., OVAL_BIAS] @ (1, 1j))[..., None] + trend
            bias -= self._bulges(poses, self.ovals.places) * outwards(self.ovals.places)
            off = self.ovals.means - bias - ovalness_of_circles(self.homographies(poses), self.ovals.places)
            parts += [off.real / self.ovals.errors, off.imag / self.ovals.errors]
        if len(self.sizes.places):
            places = self.sizes.places
            trend = poses[..., SIZE_TREND] @ (places / (np.ptp(places, axis=0) / 2 + 0.05)).T
            parts.append(_about_mean(self.sizes.means.real + self.log_zooms(poses, places) - trend, self.sizes.errors))
        if self.rectangles:
            log_scales, misfits = self.rectangle_fits(poses)
            # One marker that stands well off the plane must not tilt it without limit.
            parts += [misfits, 3 * np.arcsinh(_about_mean(log_scales, self._rectangle_errors) / 3)]
        return np.concatenate(parts, axis=-1)

    @cached_property
    def _rectangle_errors(self) -> Floats:
        return np.hypot([rectangle.relative_error for rectangle in self.rectangles], STAND_OFF_SD)

    def _nearness(self, poses: Floats, tilt: Floats, places: Points) -> Floats:
        return np.asarray(np.maximum(1 + self.q(poses)[..., None] * (tilt @ places.T), 0.02))


@dataclass(frozen=True, eq=False)
class Slant:
    pose: Floats
    """The likeliest."""
    samples: Floats
    """Poses drawn by how likely they are, to carry the doubt into whatever is computed from the pose."""


@dataclass(frozen=True, eq=False)
class KnownPose:
    """The first numbers of a pose, as the other photos of a sweep give them, and their standard errors."""

    numbers: Floats
    errors: Floats


def fit_slant(clues: SlantClues, known: KnownPose | None = None) -> Slant:
    spreads, log_chances, starts = _explanations(clues, lens_known=known is not None)
    expected = np.zeros(spreads.shape[1])
    if known:
        expected[:CAMERA_NUMBERS], spreads[:, :CAMERA_NUMBERS], starts = known.numbers, known.errors, 0 * starts
    departures, costs, curvatures = _least_squares(lambda tried: clues.misfits(expected + tried), spreads, starts)
    poses = expected + departures
    log_evidence = log_chances - costs / 2 - np.linalg.slogdet(curvatures)[1] / 2
    weights = np.exp(log_evidence - log_evidence.max())
    drawn = np.searchsorted(np.cumsum(weights) / weights.sum(), (np.arange(SAMPLES) + 0.5) / SAMPLES)
    noise = np.random.default_rng(0).standard_normal((SAMPLES, poses.shape[1], 1))
    offsets = (np.linalg.cholesky(np.linalg.inv(curvatures))[drawn] @ noise)[..., 0] * spreads[drawn]
    return Slant(poses[np.argmax(weights)], poses[drawn] + offsets)


def _explanations(clues: SlantClues, *, lens_known: bool) -> tuple[Floats, Floats, Floats]:
    """For each: the prior standard deviation of every number of the pose, the log of its chance, and where to start."""
    count = LEANS + 2 * len(clues.rectangles)
    usual = np.full(count, FLUSH_LEAN_SD)
    usual[LOG_Q] = KNOWN_LOG_FOCAL_SD if clues.focal else UNKNOWN_LOG_FOCAL_SD
    usual[STRETCH] = 0.001
    usual[OVAL_BIAS] = OVAL_BIAS_PER_SCATTER * clues.ovals.scatter
    usual[OVAL_TREND] = OVAL_TREND_PER_SCATTER * clues.ovals.scatter
    usual[SIZE_TREND] = SIZE_TREND_PER_SCATTER * clues.sizes.scatter
    usual[BARREL] = WIDE_BARREL_SD if clues.barrel and not lens_known else USUAL_BARREL_SD
    oddities = [(slice(0), 0.0, 1.0)]
    if len(clues.ovals.places) and not (clues.barrel or lens_known):
        oddities.append((slice(BARREL, BARREL + 1), WIDE_BARREL_SD, BARREL_CHANCE))
    if len(clues.ovals.places):
        oddities.append((OVAL_BIAS, NOT_ROUND_BIAS_SD, NOT_ROUND_CHANCE))
    if clues.rectangles:
        oddities += [(STRETCH, EDITED_STRETCH_SD, EDITED_CHANCE), (slice(LEANS, None), ASKEW_LEAN_SD, ASKEW_CHANCE)]
    # A plane and its mirror image foreshorten alike, so both are tried.
    guess, slanted_chance = _rough_tilt(clues, count), (1 - SQUARE_ON_CHANCE) / 2
    tilts = [(0 * guess, SQUARE_ON_TILT_SD, SQUARE_ON_CHANCE)]
    tilts += [(side * guess, SLANTED_TILT_SD, slanted_chance) for side in (1, -1)]
    cases = list(itertools.product(tilts, oddities))
    spreads, starts = np.tile(usual, (len(cases), 1)), np.zeros((len(cases), count))
    for spread, start, ((tilt, tilt_sd, _), (odd_numbers, odd_sd, _)) in zip(spreads, starts, cases, strict=True):
        spread[TILT], spread[odd_numbers], start[TILT] = tilt_sd, odd_sd, tilt
        if odd_sd == ASKEW_LEAN_SD:
            start[LEANS:] = np.tile(guess - tilt, len(clues.rectangles)) * (tilt_sd == SQUARE_ON_TILT_SD)
    return spreads, np.log([tilt[2] * oddity[2] for tilt, oddity in cases]), starts


def _rough_tilt(clues: SlantClues, count: int) -> Floats:
    tilts = np.outer([0.1, 0.25, 0.4, 0.6, 0.85, 1.2], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
    poses = np.zeros((len(tilts), count))
    poses[:, TILT] = np.c_[tilts.real, tilts.imag]
    costs = (clues.misfits(poses) ** 2).sum(axis=-1) + np.abs(tilts / SLANTED_TILT_SD) ** 2
    return np.asarray(poses[np.argmin(costs), TILT])


def _least_squares(
    misfits_of: Callable[[Floats], Floats], spreads: Floats, starts: Floats
) -> tuple[Floats, Floats, Floats]:
    """Gauss-Newton on all explanations at once, in units of their priors. Gives the poses, costs and curvatures."""
    identity, nudge = np.eye(spreads.shape[1]), 1e-4
    fractions = np.array([0, 1, 0.5, 0.2, 0.05])[:, None]
    rows = np.arange(len(starts))
    units = starts / spreads
    for _ in range(MAX_ROUNDS):
        misfits = misfits_of((units[:, None] + nudge * np.r_[0 * identity[:1], identity]) * spreads[:, None])
        slopes = (misfits[:, 1:] - misfits[:, :1]) / nudge
        curvatures = slopes @ slopes.swapaxes(1, 2) + identity
        steps = np.linalg.solve(curvatures, slopes @ misfits[:, 0, :, None] + units[..., None])[..., 0]
        tried = units[:, None] - fractions * steps[:, None]
        tried_costs = (misfits_of(tried.clip(-8, 8) * spreads[:, None]) ** 2).sum(axis=-1)
        tried_costs += (tried**2).sum(axis=-1)
        best = tried_costs.argmin(axis=1)
        units, costs = tried[rows, best].clip(-8, 8), tried_costs[rows, best]
        gains = tried_costs[:, 0] - costs
        if ((gains < 0.02) | (costs - 10 * gains > costs.min() + 30)).all():
            break
    return units * spreads, costs, curvatures


def plane_homographies(tilt: Floats, q: Floats, stretch: Floats) -> Floats:
    """From frame units to the plane, which is one focal length away at the photo's centre."""
    secant = np.sqrt(1 + (tilt**2).sum(axis=-1))[..., None, None]
    upright = np.eye(2) + tilt[..., :, None] * tilt[..., None, :] / (1 + secant)
    upright = upright @ (np.eye(2) + np.tensordot(stretch, [[[1, 0], [0, -1]], [[0, 1], [1, 0]]], 1))
    # A camera that is not rolled has the plane's vertical running straight down through the photo's centre.
    down = upright[..., 1] / np.linalg.norm(upright[..., 1], axis=-1, keepdims=True)
    homographies = np.zeros((*q.shape, 3, 3))
    homographies[..., :2, :2] = np.stack([down[..., ::-1] * (1, -1), down], axis=-2) @ upright
    homographies[..., 2, :2] = q[..., None] * tilt
    homographies[..., 2, 2] = 1
    return homographies


def ovalness_of_circles(homographies: Floats, places: Points) -> Complexes:
    """How a small circle of the plane looks at each place of the frame."""
    slopes = homographies[..., None, :2, :2] - mapped(homographies, places)[..., None] * homographies[..., None, 2:, :2]
    return -ovalness(slopes.swapaxes(-1, -2) @ slopes)


def outwards(places: Points) -> Complexes:
    """The ovalness, of size 1, of what is stretched away from the frame's centre."""
    return np.asarray(np.exp(2j * np.angle(places @ (1, 1j))))


def _about_mean(values: Floats, errors: Floats) -> Floats:
    return np.asarray((values - (values @ errors**-2 / np.sum(errors**-2))[..., None]) / errors)
