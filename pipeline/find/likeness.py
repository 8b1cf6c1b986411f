"""Counting by example: of all that the net's general head proposes, the objects that look like the user's examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ..geometry import Floats, Point, contains
from ..kind import Kind
from ..objects import Found, Notice
from ..photo import Photo
from .circles import Circles, Indices, circles_of, overlapping
from .net import chance, net_of
from .net_detector import as_objects
from .portraits import described, load_portraits, portraits, unlikeness
from .pyramid import survey
from .sbgc import outline_at
from .scene import Scene

MAX_UNLIKENESS = 0.62
"""At this distance from the nearest example, a clear object is as likely wanted as not."""
SIZE_TOLERANCE = 1.7
"""Objects may be this many times larger or smaller than an example before it counts against them."""
KIN_COST = 0.2
"""An object that is surely wanted stands in for an example, at this much more distance."""
MAX_COMPARED = 200
NO_EXAMPLE = Notice(
    "no_example", "These are the largest group of like objects. Tap one of those that you mean, to be sure."
)


@dataclass(frozen=True, eq=False)
class Candidates:
    objects: list[Found]
    circles: Circles
    looks: Floats


_seen: WeakKeyDictionary[Photo, tuple[str, Candidates]] = WeakKeyDictionary()


def detect(scene: Scene) -> Scene:
    photo, kind, options = scene.photo, scene.kind, scene.options
    candidates = _candidates(photo, kind)
    wanted, unwanted = (tapped(photo, kind, points) for points in (options.examples, options.counter_examples))
    saved, saved_unwanted = (described(net_of(kind), side) for side in load_portraits(kind))
    objectness = np.array([found.confidence for found in candidates.objects])
    distances = np.hstack([_distances(candidates, wanted), unlikeness(candidates.looks, saved)])
    against = np.hstack([_distances(candidates, unwanted), unlikeness(candidates.looks, saved_unwanted)])
    nearest_against, warnings = against.min(axis=1, initial=np.inf), scene.warnings
    if not distances.shape[1]:
        distances = _from_most_usual(candidates, objectness * (nearest_against > MAX_UNLIKENESS / 2))
        warnings += (NO_EXAMPLE,)
    nearest = distances.min(axis=1, initial=np.inf)
    kin = np.flatnonzero((nearest < nearest_against) & (_belief(objectness, nearest, kind) > 0.85))
    via_kin = _distances(candidates, _chosen(candidates, kin[:: len(kin) // MAX_COMPARED + 1]), but_self=True)
    belief = _belief(objectness, np.minimum(nearest, via_kin.min(axis=1, initial=np.inf) + KIN_COST), kind)
    belief[nearest_against < nearest] = 0
    alike = [
        replace(found, confidence=float(b)) for found, b in zip(candidates.objects, belief, strict=True) if b >= 0.5
    ]
    return replace(scene, objects=_with_examples(alike, wanted.objects), warnings=warnings)


def tapped(photo: Photo, kind: Kind, points: Sequence[Point]) -> Candidates:
    """The candidate under each point or, where the net proposed none, the outline that a tap gives."""
    candidates, objects = _candidates(photo, kind), []
    for point in points:
        near = np.flatnonzero(np.hypot(*(candidates.circles[:, :2] - point).T) < 3 * candidates.circles[:, 2])
        under = [
            found for found in (candidates.objects[index] for index in near) if contains(found.outline, np.array(point))
        ]
        objects.append(max(under, key=lambda found: found.confidence) if under else outline_at(photo, kind, point))
    return _looked_at(photo, kind, list(dict.fromkeys(objects)))


def _candidates(photo: Photo, kind: Kind) -> Candidates:
    """Kept for as long as the photo is, so that each further tap is quick."""
    if photo not in _seen or _seen[photo][0] != kind.version:
        peaks = survey(net_of(kind), photo, kind.head)
        peaks = peaks[peaks.scores > kind.min_score / 2]
        _seen[photo] = kind.version, _looked_at(photo, kind, list(as_objects(peaks, peaks.scores, photo.info)))
    return _seen[photo][1]


def _looked_at(photo: Photo, kind: Kind, objects: list[Found]) -> Candidates:
    return Candidates(objects, circles_of(objects), described(net_of(kind), portraits(photo, objects)))


def _chosen(candidates: Candidates, indices: Indices) -> Candidates:
    return Candidates(
        [candidates.objects[index] for index in indices], candidates.circles[indices], candidates.looks[indices]
    )


def _distances(candidates: Candidates, examples: Candidates, *, but_self: bool = False) -> Floats:
    """From each candidate to each example, by look and by size."""
    size_gap = np.abs(np.log(candidates.circles[:, 2, None] / examples.circles[:, 2]))
    distances = unlikeness(candidates.looks, examples.looks) + np.maximum(0, size_gap - np.log(SIZE_TOLERANCE)) / 2
    return np.asarray(np.where(but_self & (size_gap == 0), np.inf, distances))


def _belief(objectness: Floats, distances: Floats, kind: Kind) -> Floats:
    """A faint candidate must be very like an example, and a clear one only somewhat."""
    clear = np.clip(objectness / kind.min_score, 0.5, 1.5) - 1.5
    return chance(np.maximum(14 * (MAX_UNLIKENESS - distances + 0.45 * clear), -30))


def _from_most_usual(candidates: Candidates, weights: Floats) -> Floats:
    """Distances from the candidate that has the most, the largest and the clearest others like it."""
    clearest = np.argsort(-weights, kind="stable")[: min(MAX_COMPARED, np.count_nonzero(weights))]
    distances = _distances(candidates, _chosen(candidates, clearest))
    support = (weights**3 * candidates.circles[:, 2]) @ np.maximum(0, MAX_UNLIKENESS - distances) * weights[clearest]
    return distances[:, np.argsort(-support)[:1]]


def _with_examples(alike: list[Found], examples: list[Found]) -> tuple[Found, ...]:
    """The examples themselves always count, in place of any candidate that they cover."""
    both = [replace(found, confidence=1.0) for found in examples] + alike
    pairs = np.sort(overlapping(circles_of(both), 0.7), axis=0)
    covered = set(pairs[1, pairs[0] < len(examples)].tolist())
    return tuple(found for index, found in enumerate(both) if index not in covered)
