"""The bundle adjustment: the cameras, their lenses, the sheets and the objects' places in space, fitted together.

A camera is a turn from its first guess, and a place. A lens is the log of its focal length, and its barrel. Photos are
in frame units, and space in units of about the first camera's distance.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..core.geometry import Floats, Indices, Points
from ..core.homography import SQUARE, mapped
from ..core.lens import Lens, gains
from .clues import to_frame
from .least_squares import Problem, Term
from .sheets import SeenSheet
from .single_view import SingleView
from .slant import (
    KNOWN_LOG_FOCAL_SD,
    OVAL_BIAS_PER_SCATTER,
    UNKNOWN_LOG_FOCAL_SD,
    USUAL_FOCAL,
    outwards,
    ovalness_of_circles,
)
from .tracks import Tracks
from .vantage import Vantage

TURN, PLACE, LOG_FOCAL, BARREL, REST = slice(0, 3), slice(3, 6), slice(6, 7), slice(7, 9), slice(9, None)
"""In a row of the numbers that an observation involves."""
MAX_SIGHTINGS, LEAST_SIGHTINGS_A_PHOTO = 7000, 50
LOOSE, FIXED = 1.0, 1e-4
BARREL_SDS, BLIND_BARREL_SDS = (0.04, 0.01), (0.012, 0.004)
"""Where round ends show the barrel, and where nothing does and so an ordinary lens is taken."""
FLAT_GROUP, FLAT_RADII = 12, 0.5
"""Groups of so many neighbours lie in the plane within about so many of their radii."""
LOOSE_DEPTH_RADII = 8
OVAL_SD_A_PHOTO = 0.012
"""It grows with the photos, which all see the same logs with the same bias."""
SHEET_LEAN_SD = 0.3
LEAST_NOISE_PX = 0.15


@dataclass(frozen=True, eq=False)
class Adjusted:
    vantages: list[Vantage]
    covariance: Floats
    """Of the log of the objects' size in each photo and then of the log of the millimetres in a unit."""
    log_mm: float | None
    """By the sheets that show in two photos or more."""


def _turned(turns: Floats) -> Floats:
    """Cayley's rotation matrices, which for small turns are by these angles in radians."""
    x, y, z = turns.T / 2
    rows = (
        (1 + x * x - y * y - z * z, 2 * (x * y - z), 2 * (x * z + y)),
        (2 * (x * y + z), 1 - x * x + y * y - z * z, 2 * (y * z - x)),
        (2 * (x * z - y), 2 * (y * z + x), 1 - x * x - y * y + z * z),
    )
    return np.asarray(np.moveaxis(np.array(rows) / (1 + x * x + y * y + z * z), -1, 0))


@dataclass(frozen=True, eq=False)
class Bundle:
    views: Sequence[SingleView]
    guesses: Sequence[Vantage]
    tracks: Tracks
    sheets: Sequence[Sequence[SeenSheet]]
    """Each sheet's sightings."""

    def adjusted(self) -> Adjusted:
        start, expected, spreads = self._priors()
        others = [self._flatness(), *self._ovals(), *self._corners()]
        numbers = Problem([self._centres(self._noise_px(start)), *others], expected, spreads).solved(start)
        problem = Problem([self._centres(self._noise_px(numbers)), *others], expected, spreads)
        numbers = problem.solved(numbers)
        covariance = problem.covariance(numbers, self._figures(numbers))
        vantages = [self._vantage(photo, numbers[slots]) for photo, slots in enumerate(self._camera_slots)]
        return Adjusted(vantages, covariance, float(numbers[-1]) if self.sheets else None)

    @cached_property
    def _used(self) -> Indices:
        """Sightings of objects that have two or more, and in a long sweep only of those seen most often.

        They are the clear ones or, in a heap that has few of those, all that have a whole shape.
        """
        seen = self.tracks.sightings
        clear = np.flatnonzero(seen["clear" if seen["clear"].sum() > seen["sized"].sum() / 2 else "sized"])
        counts = np.bincount(self.tracks.numbers[clear], minlength=len(seen))
        room = max(MAX_SIGHTINGS, LEAST_SIGHTINGS_A_PHOTO * len(self.views))
        merit = counts + 1.5 * np.random.default_rng(0).random(len(counts))
        order = np.argsort(-merit)
        counts[order[np.cumsum(counts[order] * (counts[order] > 1)) > room]] = 0
        return np.asarray(clear[counts[self.tracks.numbers[clear]] > 1])

    @cached_property
    def _points(self) -> tuple[Floats, Indices]:
        """Their first guesses from left to right, and which of them each used sighting shows."""
        _, firsts, shown = np.unique(self.tracks.numbers[self._used], return_index=True, return_inverse=True)
        places = self.tracks.places[self._used[firsts]]
        order = np.argsort(places[:, 0])
        return places[order], np.argsort(order)[shown]

    @cached_property
    def _photos(self) -> Indices:
        return np.asarray(self.tracks.sightings["photo"][self._used])

    @cached_property
    def _camera_slots(self) -> Indices:
        """The points come first, then the cameras from left to right, the lenses, the sheets, and three more."""
        lenses = [view.lens_name for view in self.views]
        ranks, first = np.argsort(np.argsort([guess.place[0] for guess in self.guesses])), self._points[0].size
        lens_of = np.array([list(dict.fromkeys(lenses)).index(lens) for lens in lenses])
        return np.hstack(
            [first + 6 * ranks[:, None] + range(6), first + 6 * len(ranks) + 3 * lens_of[:, None] + range(3)]
        )

    @cached_property
    def _sheet_slots(self) -> Indices:
        return np.asarray(self._camera_slots.max() + 1 + np.arange(6 * len(self.sheets)).reshape(-1, 6))

    @cached_property
    def _count(self) -> int:
        """The last three are what ovalness all ends share, and the log of the millimetres in a unit."""
        return int(self._camera_slots.max()) + 1 + self._sheet_slots.size + 3

    @cached_property
    def _frames(self) -> Floats:
        return np.array([to_frame(view.photo) for view in self.views])

    @cached_property
    def _first_cameras(self) -> tuple[Floats, Floats]:
        """From each guess: the turn from space to the camera, and the focal length."""
        onto_plane = [np.c_[np.eye(3, 2), np.multiply(guess.place, (-1, -1, 1))] for guess in self.guesses]
        both = self._frames @ np.linalg.inv(np.array(onto_plane) @ [guess.homography for guess in self.guesses])
        lengths = np.linalg.norm(both, axis=2)
        left, _, right = np.linalg.svd(both / lengths[..., None] * np.sign(np.linalg.det(both))[:, None, None])
        return left @ right, lengths[:, :2].mean(axis=1) / lengths[:, 2]

    def _priors(self) -> tuple[Floats, Floats, Floats]:
        """Where each number starts, what it is expected to be, and how surely."""
        points, cameras = self._points[0], self._camera_slots
        start, spreads = np.zeros(self._count), np.full(self._count, LOOSE)
        start[: points.size] = points.ravel()
        spreads[2 : points.size : 3] = LOOSE_DEPTH_RADII * self.tracks.usual_radius
        for guess, slots, focal in zip(self.guesses, cameras, self._first_cameras[1], strict=True):
            start[slots[3:]] = *guess.place[:2], guess.plane_z - guess.place[2], math.log(focal), *guess.lens.barrel
        for sightings, slots in zip(self.sheets, self._sheet_slots, strict=True):
            start[slots[PLACE]], spreads[slots[:2]] = sightings[0].place, SHEET_LEAN_SD
            start[slots[2]] = sightings[0].turn_rad
            start[-1] = math.log(sightings[0].mm_per_unit)
        expected = start.copy()
        for view, slots in zip(self.views, cameras, strict=True):
            expected[slots[LOG_FOCAL]] = math.log(view.clues.focal or USUAL_FOCAL)
            spreads[slots[LOG_FOCAL]] = KNOWN_LOG_FOCAL_SD if view.clues.focal else UNKNOWN_LOG_FOCAL_SD
            sds = BARREL_SDS if view.clues.flat else BLIND_BARREL_SDS
            expected[slots[BARREL]], spreads[slots[BARREL]] = view.barrel, np.add(sds, 2 * view.barrel[1])
        spreads[cameras[0, PLACE]] = FIXED
        spreads[-3:-1] = OVAL_BIAS_PER_SCATTER * self.views[0].clues.ovals.scatter
        return start, expected, spreads

    def _ahead(self, rows: Floats, photos: Indices, points: Floats) -> Floats:
        """Points (N, K, 3) along the axes of the cameras whose numbers the rows start with."""
        turns = _turned(rows[:, TURN]) @ self._first_cameras[0][photos]
        return np.asarray((points - rows[:, None, PLACE]) @ turns.swapaxes(1, 2))

    def _misses(self, rows: Floats, photos: Indices, points: Floats, seen: Points, squares: Floats) -> Floats:
        """How far from where they are seen the points would show, in the frame."""
        ahead, (across, outward) = self._ahead(rows, photos, points), gains(squares, rows[:, None, BARREL])
        misses = seen * across[..., None] - np.exp(rows[:, None, LOG_FOCAL]) * ahead[..., :2] / ahead[..., 2:].clip(
            0.01
        )
        # Measured as in the photo, or a lens that shrank everything would pass for a better one.
        radial = seen * ((misses * seen).sum(axis=-1) / ((seen**2).sum(axis=-1) + 1e-12))[..., None]
        return np.asarray((misses - radial) / across[..., None] + radial / outward[..., None]).reshape(
            len(rows), 2 * seen.shape[1]
        )

    def _in_frame(self, photos: Indices, points_px: Points) -> tuple[Points, Floats]:
        """Points (N, K, 2), and their squared distances from the centre in half diagonals."""
        seen, corners = mapped(self._frames[photos], points_px), self._frames[photos, :2, 2]
        return seen, (seen**2).sum(axis=-1) / (corners**2).sum(axis=1, keepdims=True)

    @cached_property
    def _sighting_slots(self) -> Indices:
        return np.hstack([self._camera_slots[self._photos], 3 * self._points[1][:, None] + range(3)])

    def _centres(self, noise_px: float) -> Term:
        photos = self._photos
        seen = self._in_frame(photos, self.tracks.sightings["circle_px"][self._used, None, :2])
        errors = noise_px * self._frames[photos, :1, 0]
        return Term(self._sighting_slots, lambda rows: self._misses(rows, photos, rows[:, None, REST], *seen) / errors)

    def _noise_px(self, numbers: Floats) -> float:
        """From the misses that are left, of which the points' own freedom has taken up a part."""
        misses_px = self._centres(1).misfits_of(numbers[self._sighting_slots])
        if (left := misses_px.size - self._points[0].size - 6 * len(self.views)) < 8:
            return 0.04 * float(np.median(self.tracks.sightings["circle_px"][:, 2]))
        squares = (misses_px**2).sum(axis=1)
        return math.hypot(LEAST_NOISE_PX, math.sqrt(np.minimum(squares, 8 * np.median(squares)).sum() / left))

    def _flatness(self) -> Term:
        """Of groups, since a pull on every point would flatten the face where the photos leave its relief in doubt."""
        y = self._points[0][:, 1]
        size = min(FLAT_GROUP, max(1, len(y) // 4))
        order = np.lexsort((y, np.arange(len(y)) // (3 * size)))[: len(y) - len(y) % size]
        error = FLAT_RADII * self.tracks.usual_radius * math.sqrt(1 + 4 / size)
        return Term(3 * order.reshape(-1, size) + 2, lambda depths: depths.mean(axis=1, keepdims=True) / error, 2)

    def _ovals(self) -> list[Term]:
        clues = [view.ovals_as_shot for view in self.views]
        photos = np.repeat(np.arange(len(clues)), [len(clue.places) for clue in clues])
        if not len(photos):
            return []
        places, means, errors = (
            np.concatenate([getattr(clue, name) for clue in clues]) for name in ("places", "means", "errors")
        )
        squares = (places**2).sum(axis=1) / (self._frames[photos, :2, 2] ** 2).sum(axis=1)
        errors = np.hypot(errors, OVAL_SD_A_PHOTO * math.sqrt(len(clues)))

        def misfits(rows: Floats) -> Floats:
            to_space = (_turned(rows[:, TURN]) @ self._first_cameras[0][photos]).swapaxes(1, 2)
            across, outward = gains(squares, rows[:, BARREL])
            slanted = ovalness_of_circles(to_space, (places * across[:, None] / np.exp(rows[:, LOG_FOCAL]))[:, None])[
                :, 0
            ]
            bent = (across - outward) / (across + outward) * outwards(places)
            off = (means - slanted - bent - rows[:, REST] @ (1, 1j)) / errors
            return np.stack([off.real, off.imag], axis=1)

        return [
            Term(np.c_[self._camera_slots[photos], np.tile(self._count - np.array([3, 2]), (len(photos), 1))], misfits)
        ]

    def _corners(self) -> list[Term]:
        if not (sightings := [each for sheet in self.sheets for each in sheet]):
            return []
        photos, own = (
            np.array([each.photo for each in sightings]),
            np.repeat(self._sheet_slots, list(map(len, self.sheets)), 0),
        )
        seen = self._in_frame(photos, np.array([each.corners_px for each in sightings]))
        errors = np.array([[each.error_px] for each in sightings]) * self._frames[photos, :1, 0]
        flat_mm = np.array([np.c_[SQUARE, np.zeros(4)] * each.side_mm / 2 for each in sightings])

        def misfits(rows: Floats) -> Floats:
            turn, place, log_mm = np.split(rows[:, REST], [3, 6], axis=1)
            cos, sin = np.cos(turn[:, 2:]), np.sin(turn[:, 2:])
            x, y, z = np.moveaxis(flat_mm, -1, 0) / np.exp(log_mm)
            corners = np.dstack([x * cos - y * sin, x * sin + y * cos, z]) @ _turned(turn * (1, 1, 0)) + place[:, None]
            return np.asarray(self._misses(rows, photos, corners, *seen) / errors)

        return [Term(np.c_[self._camera_slots[photos], own, np.full(len(photos), self._count - 1)], misfits, 6)]

    def _figures(self, numbers: Floats) -> sparse.csr_array:
        """The slopes of what `Adjusted.covariance` is of."""
        photos = self._photos
        squares = self._in_frame(photos, self.tracks.sightings["circle_px"][self._used, None, :2])[1]

        def log_sizes(rows: Floats) -> Floats:
            ahead = self._ahead(rows, photos, rows[:, None, REST])[..., 2].clip(0.01)
            stretch = np.multiply(*gains(squares, rows[:, None, BARREL])).clip(0.01)
            return np.asarray(np.log(ahead**3 * stretch / np.abs(rows[:, -1:] - rows[:, 5:6])) / 2 - rows[:, LOG_FOCAL])

        slopes = Term(self._sighting_slots, log_sizes, np.inf).linearised(numbers)[0]
        shape = len(self.views), len(photos)
        means = sparse.csr_array((1 / np.bincount(photos)[photos], (photos, np.arange(len(photos)))), shape)
        return sparse.vstack([means @ slopes, sparse.eye_array(1, len(numbers), k=len(numbers) - 1)], "csr")

    def _vantage(self, photo: int, row: Floats) -> Vantage:
        (x, y, z), guess, focal = row[PLACE].tolist(), self.guesses[photo], float(np.exp(row[LOG_FOCAL])[0])
        turn = _turned(row[None, TURN])[0] @ self._first_cameras[0][photo]
        height = max(guess.plane_z - z, 0.05 * guess.place[2])
        to_photo = np.diag([focal, focal, 1]) @ turn @ np.c_[np.eye(3, 2), (-x, -y, height)]
        lens = Lens(guess.lens.photo_size, (float(row[BARREL][0]), float(row[BARREL][1])))
        return Vantage(np.linalg.inv(to_photo) @ self._frames[photo], lens, (x, y, height), z + height)
