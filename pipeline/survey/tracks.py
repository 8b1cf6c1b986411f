"""Which outlines in the photos of a stretch are one object, and how deep it lies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.detections import Detections
from ..core.geometry import Floats, Indices
from ..core.homography import mapped
from ..find.circles import Circles, pairs_within
from .clues import Ellipses
from .matching import MIN_SHARED, nearest, refitted
from .record import MAX_OFFSET_RADII, Rows
from .vantage import Vantage

SEEN = np.dtype([("photo", "<i4"), ("circle_px", "<f8", 3), ("clear", "?"), ("sized", "?")])
PHOTOS_COMPARED = 4
"""Each photo is matched with this many on either side, so an object that one of them missed is still known again."""
RELIEF_RADII, DEPTH_RANGE_RADII = 0.8, (-5, 8)
"""How far an object usually lies off the plane, and how far it may."""
PLACE_SDS_RADII, LOG_SIZE_SDS = np.array([0.5, 0.3, 0.12]), np.array([1, 0.25, 0.08])
"""Between two sightings, by whether the worse has no whole shape, a guessed one, or is clear."""
MAX_COST, ROUGH_SLACK = 16, 2.5
DEPTH_PLACE_SDS_RADII, DEPTH_SD_RADII = np.array([0.6, 0.1, 0.025]), 1.5


def sightings_in(photos: Sequence[Detections]) -> Rows:
    parts = []
    for photo, detections in enumerate(photos):
        seen, rows = Ellipses.of(detections.objects), np.zeros(len(detections.objects), SEEN)
        rows["photo"], rows["circle_px"], rows["clear"] = photo, np.c_[seen.centres, seen.radii], seen.clear
        rows["sized"] = [found.whole is not None for found in detections.objects]
        parts.append(rows)
    return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class Tracks:
    """Arrays have a row for each of the sightings."""

    sightings: Rows
    vantages: Sequence[Vantage]
    known_numbers: Indices | None = None

    @cached_property
    def by_photo(self) -> list[Indices]:
        counts = np.bincount(self.sightings["photo"], minlength=len(self.vantages))
        return np.split(np.arange(len(self.sightings)), np.cumsum(counts)[:-1])

    @cached_property
    def shadows(self) -> Circles:
        """On its own photo's plane."""
        circles_px = self.sightings["circle_px"]
        return np.concatenate(
            [v.circles_on_plane(circles_px[own]) for v, own in zip(self.vantages, self.by_photo, strict=True)]
        )

    @cached_property
    def usual_radius(self) -> float:
        return float(np.median(self.shadows[:, 2])) if len(self.shadows) else 1.0

    @cached_property
    def numbers(self) -> Indices:
        """The same for all of one object's sightings."""
        if self.known_numbers is not None:
            return self.known_numbers
        middles = np.array([each.on_plane(np.divide(each.lens.photo_size, 2)) for each in self.vantages])
        closest = nearest(middles, middles, min(2 * PHOTOS_COMPARED + 1, len(middles)))
        pairs = {(min(i, j), max(i, j)) for i, row in enumerate(closest.tolist()) for j in row if i != j}
        numbers = np.arange(len(self.sightings))
        # As bits, the photos in which each track has a sighting. It may have only one in each.
        photos_of = [1 << photo for photo in self.sightings["photo"].tolist()]
        for i, j in sorted(pairs, key=lambda pair: (np.linalg.norm(middles[pair[0]] - middles[pair[1]]), pair)):
            renamed = np.arange(len(numbers))
            for kept, merged in numbers[self._same_objects(i, j)].tolist():
                if not photos_of[kept] & photos_of[merged]:
                    photos_of[kept] |= photos_of[merged]
                    renamed[merged] = kept
            numbers = renamed[numbers]
        return numbers

    @cached_property
    def places(self) -> Floats:
        """Where its object's lines of sight come closest. With one alone, or no step between them, on the plane."""
        cameras = np.array([(*each.place, each.plane_z) for each in self.vantages])[self.sightings["photo"]]
        slopes = (self.shadows[:, :2] - cameras[:, :2]) / cameras[:, 2:3]
        starts = self.shadows[:, :2] - slopes * cameras[:, 3:]
        weights = (DEPTH_PLACE_SDS_RADII[self._grades] * self.usual_radius) ** -2

        def total(values: Floats) -> Floats:
            return np.stack([np.bincount(self.numbers, weights * each)[self.numbers] for each in values.T], axis=1)

        weight, pull = total(np.ones((len(weights), 1))), (DEPTH_SD_RADII * self.usual_radius) ** -2
        start, slope, plane_z = (total(each) / weight for each in (starts, slopes, cameras[:, 3:]))
        meeting, parting = (
            total(each * (slopes - slope)).sum(axis=1, keepdims=True) for each in (start - starts, slopes - slope)
        )
        z = (meeting + pull * plane_z) / (parting + pull)
        z = plane_z + (z - plane_z).clip(*np.multiply(DEPTH_RANGE_RADII, self.usual_radius))
        return np.asarray(np.c_[start + z * slope, z])

    @cached_property
    def _grades(self) -> Indices:
        return np.asarray(self.sightings["sized"].astype(int) + self.sightings["clear"])

    def _same_objects(self, i: int, j: int) -> Indices:
        """Pairs of sightings. Those that lie near the plane first take out what error the cameras have left."""
        ours, theirs = self.vantages[i], self.vantages[j].with_plane_at(self.vantages[i].plane_z)
        (here, first), (there, second) = self._in_reach(i, ours, theirs), self._in_reach(j, theirs, ours)
        if not len(here) or not len(there):
            return np.zeros((0, 2), np.intp)
        our_slopes, their_slopes = ((first[:, :2] - each.place[:2]) / each.place[2] for each in (ours, theirs))
        drifts, grades = (our_slopes - their_slopes) * self.usual_radius, (self._grades[here], self._grades[there])
        one, other, z = _along_epipolar_lines(first, second, drifts, grades, ROUGH_SLACK)
        sure = (
            (np.abs(z) < 2 * RELIEF_RADII) & self.sightings["clear"][here[one]] & self.sightings["clear"][there[other]]
        )
        if sure.sum() >= MIN_SHARED:
            second[:, :2] = mapped(refitted(np.eye(3), second[other[sure], :2], first[one[sure], :2]), second[:, :2])
        one, other, _ = _along_epipolar_lines(first, second, drifts, grades, 1)
        ours_left, theirs_left = np.delete(np.arange(len(here)), one), np.delete(np.arange(len(there)), other)
        more, others = _in_one_place(first[ours_left], second[theirs_left])
        return np.stack([here[np.r_[one, ours_left[more]]], there[np.r_[other, theirs_left[others]]]], axis=1)

    def _in_reach(self, photo: int, own: Vantage, other: Vantage) -> tuple[Indices, Circles]:
        """The photo's sightings that the other may show too, and their shadows."""
        circles = own.circles_on_plane(self.sightings["circle_px"][self.by_photo[photo]])
        near = other.shows(circles) > -DEPTH_RANGE_RADII[1] / 2
        return self.by_photo[photo][near], circles[near]


def _in_one_place(first: Circles, second: Circles) -> tuple[Indices, Indices]:
    """Two that are left over and lie in one place are one object, however unlike their outlines are."""
    one, other = pairs_within(first[:, :2], first[:, 2] + second[:, 2].max(initial=0), second[:, :2])
    apart = np.hypot(*(first[one] - second[other])[:, :2].T) / np.maximum(first[one, 2], second[other, 2])
    chosen = _one_to_one(one, other, np.where(apart < MAX_OFFSET_RADII, apart, np.inf))
    return one[chosen], other[chosen]


def _along_epipolar_lines(
    first: Circles, second: Circles, drifts: Floats, grades: tuple[Indices, Indices], slack: float
) -> tuple[Indices, Indices, Floats]:
    """Pairs, and their depths in usual radii. Each of those moves an object's shadow by its drift."""
    reach = DEPTH_RANGE_RADII[1] * np.hypot(*drifts.T) + slack * first[:, 2]
    one, other = pairs_within(first[:, :2], reach, second[:, :2])
    grade, offsets = np.minimum(grades[0][one], grades[1][other]), second[other, :2] - first[one, :2]
    sds = np.maximum(PLACE_SDS_RADII[grade], slack * PLACE_SDS_RADII[-1]) * np.maximum(first[one, 2], second[other, 2])
    z = (offsets * drifts[one]).sum(axis=1) / ((drifts[one] ** 2).sum(axis=1) + (sds / 3 / RELIEF_RADII) ** 2)
    z = z.clip(*DEPTH_RANGE_RADII)
    costs = ((offsets - z[:, None] * drifts[one]) ** 2).sum(axis=1) / sds**2 + 2.5 * np.log1p((z / RELIEF_RADII) ** 2)
    costs += (np.log(first[one, 2] / second[other, 2]) / LOG_SIZE_SDS[grade]) ** 2
    vagueness = 2 * np.log(PLACE_SDS_RADII * LOG_SIZE_SDS)[grade]
    chosen = _one_to_one(one, other, np.where(costs < MAX_COST, costs + vagueness, np.inf))
    return one[chosen], other[chosen], z[chosen]


def _one_to_one(one: Indices, other: Indices, costs: Floats) -> Indices:
    """The pairs that are taken if the cheapest go first."""
    left, taken = np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()], [np.zeros(0, np.intp)]
    while len(left):
        best_for_one, best_for_other = (np.unique(side[left], return_index=True)[1] for side in (one, other))
        taken.append(left[np.intersect1d(best_for_one, best_for_other)])
        left = left[~np.isin(one[left], one[taken[-1]]) & ~np.isin(other[left], other[taken[-1]])]
    return np.concatenate(taken)
