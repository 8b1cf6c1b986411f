"""The weights of a tap's cues, from the training photos: python -m tallycam.models.training.tap_weights DATA/train"""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ...pipeline.find.neighbours import Neighbours
from ...pipeline.find.patch import Patch
from ...pipeline.find.profiles import in_frame
from ...pipeline.find.shapes import shape_model
from ...pipeline.find.tap_cues import cues
from ...pipeline.find.tap_start import candidates, tap_at
from ...pipeline.geometry import Floats, Points, contains
from ...pipeline.objects import Found
from ...pipeline.photo import Photo
from ..kinds import load_kind
from .cutouts import labelled_set
from .scenes import on_the_ground

PHOTO_SETS = ("logs-mill", "logs-poles", "apples-orchard", "apples-bins", "potatoes-bins", "produce-bins", "pebbles")
PASTED_GROUPS = ("apples", "potatoes", "fish")
TAPS_A_SOURCE = 240
TAPS_A_PHOTO = 4
MIN_RADIUS_PX = 10
RIDGE = 3.0


@dataclass(frozen=True, eq=False)
class Trial:
    photo: Photo
    wanted: Found
    point: Points
    neighbours: Sequence[Found]


def point_on(rng: Generator, found: Found, reach: float) -> Points:
    """A point at random in the object shrunk to `reach` of its size, and on the object itself."""
    points = rng.uniform(found.outline.min(axis=0), found.outline.max(axis=0), (400, 2))
    inner = contains(found.outline, found.centre + (points - found.centre) / reach)
    return np.asarray(points[(2 * contains(found.outline, points) + inner).argmax()])


def trials(data: Path, source: str, seed: int = 0) -> Iterator[Trial]:
    """Endless taps on a training set, or on pasted scenes of a group. Every other one has no neighbours to go by."""
    rng = np.random.default_rng(seed)
    for number in count():
        if source in PASTED_GROUPS:
            canvas = on_the_ground(data, source, 1000 * seed + number, held_out=False)
            photo, objects = Photo.of(canvas.rgb), [Found.outlined(ring) for ring, _ in canvas.visible()]
            sure = objects
        else:
            photos = labelled_set(data, source)
            labelled = photos[rng.integers(len(photos))]
            photo, objects = Photo.read(labelled.path), [Found.outlined(label.ring) for label in labelled.labels]
            sure = [found for found, label in zip(objects, labelled.labels, strict=True) if not label.doubtful]
        sure = [found for found in sure if found.radius_px > MIN_RADIUS_PX and in_frame(photo, found.outline, 2).all()]
        for turn, index in enumerate(rng.permutation(len(sure))[:TAPS_A_PHOTO]):
            others = [found for found in objects if found is not sure[index] and rng.random() < 0.85 * (turn % 2)]
            yield Trial(photo, sure[index], point_on(rng, sure[index], 0.9), others)


def overlaps(wanted: Found, rings: Points) -> Floats:
    """Each ring's IoU with the object."""
    patch = Patch.around(wanted.outline, 2 * wanted.radius_px, 25 / wanted.radius_px)
    truth, masks = patch.filled(wanted.pieces), np.stack([patch.filled([ring]) for ring in rings])
    return np.asarray((masks & truth).sum(axis=(1, 2)) / (masks | truth).sum(axis=(1, 2)))


def examples(data: Path, source: str) -> Iterator[tuple[dict[str, Floats], Floats]]:
    """For each tap, its candidates' cues and IoUs."""
    model = shape_model(load_kind("fish" if source == "fish" else "any"))
    for trial in islice(trials(data, source), TAPS_A_SOURCE):
        tap = tap_at(trial.photo, model, trial.point, Neighbours(trial.neighbours))
        rings = candidates(tap)
        yield cues(tap, rings), overlaps(trial.wanted, rings)


def fit_weights(taps: Sequence[tuple[dict[str, Floats], Floats]]) -> dict[str, float]:
    """A softmax over each tap's candidates, fitted by Newton's method to favour those with the best IoU."""
    names = list(max((named for named, _ in taps), key=len))
    usable = [(named, ious) for named, ious in taps if ious.max() > 0.6]
    tables = [np.stack([named.get(name, 0 * ious) for name in names], axis=1) for named, ious in usable]
    ridge = RIDGE * np.diag(np.mean([table.var(axis=0) for table in tables], axis=0))
    weights = np.zeros(len(names))
    for _ in range(8):
        slope, curvature = ridge @ weights, ridge.copy()
        for table, (_, ious) in zip(tables, usable, strict=True):
            chances = _softmax(table @ weights)
            centred = table - chances @ table
            slope += (chances - _softmax(ious / 0.05)) @ centred
            curvature += centred.T * chances @ centred
        weights -= np.linalg.solve(curvature, slope)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def _softmax(values: Floats) -> Floats:
    shares = np.exp(values - values.max())
    return np.asarray(shares / shares.sum())


if __name__ == "__main__":
    all_taps = [tap for source in PHOTO_SETS + PASTED_GROUPS for tap in examples(Path(sys.argv[1]), source)]
    print(json.dumps(fit_weights(all_taps), indent=4))
