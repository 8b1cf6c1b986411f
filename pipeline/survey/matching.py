"""Where two photos overlap, from the pattern of the objects' centres and sizes alone.

Objects whose neighbourhoods look alike are seeds. A seed grows into a homography over the whole overlap. That is
believed only if it fits clearly better than it does when shifted by one object, so a stack as regular as a
honeycomb gives no link instead of a wrong one.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.detections import Detections
from ..core.geometry import Floats, Indices, Points, directions
from ..core.homography import fitted, local_zoom, mapped, similarity
from ..core.lens import Lens
from .clues import Ellipses

MIN_SHARED = 8
NEIGHBOURS, CANDIDATES = 10, 22
PROBES = np.concatenate([reach * directions(count) for reach, count in ((1.0, 12), (1.6, 14))])
PROBE_BLUR = 0.28
MAX_SEEDS, MAX_GROWN = 250, 5
SIZE_WEIGHT = 2.0
"""A misfit is in radii. An error of 10% in size counts as one of 0.2 radii in place."""
MATCHED_MISFIT, CHANCE_MISFIT, LEAST_MISFIT = 0.7, 0.75, 0.02
LUCKY_SHARE_OF_RIVAL = 0.58
"""The best of many wrong fits can have this share of a usual wrong fit's misfit, so only less is evidence."""
TIGHT_SHARE_OF_CHANCE, MIN_SIZE_CORRELATION = 0.22, 0.6
MIN_EVIDENCE = 6.5
MAX_ZOOM = 3.0
ATTEMPTS = ((0, 1.0), (0, 0.4), (20, 1.0), (-20, 1.0), (90, 1.0), (-90, 1.0), (180, 1.0))
"""A turn in degrees, since a camera that points straight down does not know which way is up; and how much an offset
in x counts, since an end that juts out seems to move sideways as one walks past it."""
UPRIGHT_ATTEMPTS = 2
MAX_PAIRS_AT_ONCE = 1_000_000


Overlaps = dict[tuple[bytes, bytes, bool], Floats | None]
"""What `overlay` gave, by the digests of the two constellations and whether the later attempts were made."""


def nearest(points: Floats, others: Floats, count: int = 1) -> Indices:
    """For each point, the indices of the `count` nearest others, nearest first."""
    squares, rows = (others**2).sum(axis=1) / 2, MAX_PAIRS_AT_ONCE // len(others) + 1
    found = [np.zeros((0, count), np.intp)]
    for start in range(0, len(points), rows):
        farness = squares - points[start : start + rows] @ others.T
        if count == 1:
            found.append(farness.argmin(axis=1)[:, None])
        else:
            some = np.argpartition(farness, count - 1, axis=1)[:, :count]
            found.append(np.take_along_axis(some, np.take_along_axis(farness, some, 1).argsort(axis=1), 1))
    return np.concatenate(found)


@dataclass(frozen=True, eq=False)
class Constellation:
    centres: Points
    radii: Floats
    size: Points

    @classmethod
    def of(cls, detections: Detections, lens: Lens | None = None) -> "Constellation":
        seen = Ellipses.of([found for found in detections.objects if not found.stray and found.whole is not None], lens)
        return cls(seen.centres, seen.radii, np.array([detections.photo.width, detections.photo.height], float))

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(self.centres.tobytes() + self.radii.tobytes() + self.size.tobytes()).digest()

    def through(self, linear: Floats) -> "Constellation":
        """With the centres moved, and the sizes as they are."""
        if (linear == np.eye(3)).all():
            return self
        return replace(self, centres=mapped(linear, self.centres), size=mapped(linear, self.size))

    @cached_property
    def neighbours(self) -> Indices:
        """Each object itself, and then the nearest others."""
        return nearest(self.centres, self.centres, min(CANDIDATES, len(self.radii)))

    @cached_property
    def spacings(self) -> Floats:
        return np.asarray(
            np.linalg.norm(self.centres[self.neighbours[:, 1:5]] - self.centres[:, None], axis=-1).mean(axis=1)
        )

    @cached_property
    def signatures(self) -> Floats:
        """How crowded it is, and with how large objects, at probes round each object. It ignores zoom, not roll."""
        near = self.neighbours[:, : NEIGHBOURS + 4]
        offsets = (self.centres[near[:, 1:]] - self.centres[:, None]) / self.spacings[:, None, None] @ (1, 1j)
        closeness = np.exp(-((np.abs(offsets[:, None] - (PROBES @ (1, 1j))[:, None]) / PROBE_BLUR) ** 2) / 2)
        sizes = np.log(self.radii[near])
        sizes = 3 * (sizes - sizes[:, :6].mean(axis=1, keepdims=True))
        return np.asarray(np.c_[closeness.sum(axis=-1), (closeness @ sizes[:, 1:, None])[..., 0], 1.5 * sizes[:, 0]])

    def within(self, homography: Floats, other: "Constellation") -> Indices:
        """The objects that the homography puts wholly inside the other photo."""
        places, radii = mapped(homography, self.centres), self.radii * local_zoom(homography, self.centres)
        ahead = self.centres @ homography[2, :2] + homography[2, 2]
        inside = (np.minimum(places, other.size - places) > radii[:, None]).all(axis=1)
        return np.flatnonzero(inside & (ahead * np.linalg.det(homography) > 0))

    def misfits(self, chosen: Indices, homography: Floats, other: "Constellation") -> tuple[Indices, Floats]:
        """Each chosen object's nearest in the other photo, and how badly the two agree."""
        places = mapped(homography, self.centres[chosen])
        partners = nearest(places, other.centres)[:, 0]
        radii = self.radii[chosen] * local_zoom(homography, self.centres[chosen])
        return partners, _misfit(places - other.centres[partners], radii, other.radii[partners])


@dataclass(frozen=True, eq=False)
class _Overlay:
    homography: Floats
    shared: int
    misfit: float
    sizes_agree: bool


def overlay(
    first: Constellation, second: Constellation, attempts: Sequence[tuple[int, float]] = ATTEMPTS
) -> Floats | None:
    """The homography from the first photo to the second, if they surely overlap."""
    if min(len(first.radii), len(second.radii)) < MIN_SHARED:
        return None
    for turn_deg, x_weight in attempts:
        squeeze = np.diag([x_weight, 1, 1])
        turn = squeeze @ similarity(np.exp(1j * np.radians(turn_deg)))
        one, other = first.through(turn), second.through(squeeze)
        if (homography := _upright_overlay(one, other, CHANCE_MISFIT * x_weight**0.3)) is not None:
            return np.asarray(np.linalg.inv(squeeze) @ _even_handed(one, other, homography) @ turn)
    return None


def _upright_overlay(first: Constellation, second: Constellation, chance_misfit: float) -> Floats | None:
    grown: list[_Overlay] = []
    seeds, affines = _seeds(first, second)
    for _ in range(MAX_GROWN):
        if not len(seeds):
            break
        found = _grown(first, second, seeds[0], affines[0])
        places = first.centres[seeds]
        own = (affines[:, :2, :2] @ places[..., None])[..., 0] + affines[:, :2, 2]
        other = (
            np.linalg.norm(mapped(found.homography if found else affines[0], places) - own, axis=1)
            > second.radii.mean()
        )
        other[0] = False
        seeds, affines = seeds[other], affines[other]
        grown += [found] if found else []
    # Even logs pack much alike anywhere, so a loose fit needs their sizes to bear it out.
    grown = [each for each in grown if each.sizes_agree or each.misfit < TIGHT_SHARE_OF_CHANCE * chance_misfit]
    grown = [each for each in grown if _is_sure(each, chance_misfit)]
    if not grown:
        return None
    best = min(grown, key=lambda each: each.misfit * (1 + 8 / each.shared))
    return best.homography if _is_sure(best, min(chance_misfit, _rival_misfit(first, second, best))) else None


def _even_handed(first: Constellation, second: Constellation, homography: Floats) -> Floats:
    """Halfway between the fit forwards and the fit backwards. Either has a slight bias, which a walk would add up."""
    backwards = np.linalg.inv(_rematched(second, first, np.linalg.inv(homography)))
    points = first.centres[first.within(homography, second)]
    both = np.stack([_rematched(first, second, homography), backwards])
    return refitted(homography, points, mapped(both, points).mean(axis=0))


def _rematched(first: Constellation, second: Constellation, homography: Floats) -> Floats:
    for _ in range(2):
        inside = first.within(homography, second)
        partners, misfits = first.misfits(inside, homography, second)
        if (matched := misfits < MATCHED_MISFIT).sum() > 4:
            homography = refitted(homography, first.centres[inside[matched]], second.centres[partners[matched]])
    return homography


def _is_sure(found: _Overlay, rival_misfit: float) -> bool:
    """Four objects are spent on fitting the homography; each of the others adds to the evidence."""
    return bool((found.shared - 4) * np.log(LUCKY_SHARE_OF_RIVAL * rival_misfit / found.misfit) > MIN_EVIDENCE)


def _misfit(offsets: Points, radii: Floats, other_radii: Floats) -> Floats:
    sizes = SIZE_WEIGHT * np.log(radii / other_radii)
    return np.asarray(np.sqrt((offsets**2).sum(axis=-1) / (radii * other_radii) + sizes**2))


def _seeds(first: Constellation, second: Constellation) -> tuple[Indices, Floats]:
    """Objects of the first photo, each with the affine map that lays its neighbours on the second's; best first."""
    partners = nearest(first.signatures, second.signatures)[:, 0]
    seeds = np.argsort(np.linalg.norm(first.signatures - second.signatures[partners], axis=1))[:MAX_SEEDS]
    partners = partners[seeds]
    near, candidates = first.neighbours[seeds, :NEIGHBOURS], second.neighbours[partners]
    terms = np.dstack([first.centres[near] - first.centres[seeds, None], np.ones(near.shape)])
    zooms = second.spacings[partners] / first.spacings[seeds]
    maps = np.concatenate([zooms[:, None, None] * np.eye(2), second.centres[partners, None]], axis=1)
    # A pull towards the last map keeps a few matches in a row from flattening it.
    pull = 0.3 * np.stack([first.spacings[seeds] ** 2] * 2 + [np.full(len(seeds), 0.01)], axis=1)[:, None] * np.eye(3)
    for _ in range(3):
        places = terms @ maps
        apart = np.abs((places @ (1, 1j))[:, :, None] - (second.centres[candidates] @ (1, 1j))[:, None])
        matches = np.take_along_axis(candidates, apart.argmin(axis=2), 1)
        radii = first.radii[near] * np.sqrt(np.abs(np.linalg.det(maps[:, :2])))[:, None]
        misfits = _misfit(places - second.centres[matches], radii + 1e-6, second.radii[matches])
        weighted = terms.swapaxes(1, 2) / (1 + (misfits[:, None] / 0.5) ** 4)
        maps = np.linalg.solve(weighted @ terms + pull, weighted @ second.centres[matches] + pull @ maps)
    maps[:, 2] -= (first.centres[seeds, None] @ maps[:, :2])[:, 0]
    affines = np.concatenate([maps.swapaxes(1, 2), np.broadcast_to([0, 0, 1], (len(seeds), 1, 3))], axis=1)
    order = np.argsort(np.minimum(misfits, 1).mean(axis=1))
    return seeds[order], affines[order]


def _grown(first: Constellation, second: Constellation, seed: int, homography: Floats) -> _Overlay | None:
    """Match ever more objects round the seed, and fit again each time."""
    farness = np.linalg.norm(first.centres - first.centres[seed], axis=1)
    count = 2 * NEIGHBOURS
    while True:
        inside = first.within(homography, second)
        chosen = inside[np.argsort(farness[inside])[:count]]
        partners, misfits = first.misfits(chosen, homography, second)
        matched = misfits < MATCHED_MISFIT
        if matched.sum() < max(MIN_SHARED - 2, 0.4 * len(chosen)):
            return None
        if count > 4 * len(inside):
            break
        homography = refitted(homography, first.centres[chosen[matched]], second.centres[partners[matched]])
        count = round(count * 2.2)
    log_zooms = np.log(local_zoom(homography, first.centres[chosen[matched]]))
    if np.abs(log_zooms).max() > np.log(MAX_ZOOM):
        return None
    (ours, shared), (_, theirs) = np.cov(
        np.log(first.radii[chosen[matched]]) + log_zooms, np.log(second.radii[partners[matched]])
    )
    sizes_agree = bool(shared > MIN_SIZE_CORRELATION * np.sqrt(ours * theirs) + 1e-9)
    return _Overlay(homography, int(matched.sum()), max(float(np.median(misfits)), LEAST_MISFIT), sizes_agree)


def refitted(homography: Floats, source: Points, target: Points) -> Floats:
    """The homography, moved to fit these pairs. Too few to fix its perspective change only its affine part."""
    if len(source) >= 2 * MIN_SHARED:
        return fitted(source, target)
    places = mapped(homography, source)
    middle = places.mean(axis=0)
    terms = np.c_[places - middle, np.ones(len(places))]
    change = np.linalg.lstsq(terms, target - places, rcond=1e-4)[0].T
    change[:, 2] -= change[:, :2] @ middle
    return np.asarray((np.eye(3) + np.r_[change, np.zeros((1, 3))]) @ homography)


def _rival_misfit(first: Constellation, second: Constellation, found: _Overlay) -> float:
    """The best fit among those that are one object off."""
    inside = first.within(found.homography, second)
    places = mapped(found.homography, first.centres[inside])
    middle = nearest(np.median(places, axis=0)[None], second.centres)[0, 0]
    seed = inside[nearest(second.centres[middle][None], places)[0, 0]]
    rivals = [np.inf]
    for neighbour in second.neighbours[middle, 1:7]:
        shift = np.eye(3)
        shift[:2, 2] = second.centres[neighbour] - second.centres[middle]
        rival = _grown(first, second, seed, shift @ found.homography)
        if rival is None:
            continue
        moved_px = np.linalg.norm(mapped(rival.homography, first.centres[inside]) - places, axis=1)
        if np.median(moved_px) > second.radii.mean():
            rivals.append(rival.misfit)
    return min(rivals)
