"""How well a kind finds the objects of labelled photos."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...pipeline.core.detections import Detection
from ...pipeline.core.geometry import directions
from ...pipeline.core.kind import Kind
from ...pipeline.find.circles import paired
from ...pipeline.find.options import FindOptions
from ...pipeline.find.route import find
from .data.labels import LabelledPhoto

EXAMPLES = 3


@dataclass(frozen=True)
class Score:
    found: int = 0
    missed: int = 0
    extra: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.found + other.found, self.missed + other.missed, self.extra + other.extra)

    @property
    def f1(self) -> float:
        return 2 * self.found / max(1, 2 * self.found + self.missed + self.extra)


def score_kind(kind: Kind, photos: Sequence[LabelledPhoto]) -> Score:
    """A kind that needs examples is given EXAMPLES labelled objects of each photo, drawn at random."""
    rng, total = np.random.default_rng(0), Score()
    for photo in photos:
        centres = [(*Detection.outlined(label.ring).centre,) for label in photo.labels if not label.doubtful]
        needs_examples = kind.by_example and not kind.examples
        examples = [centres[index] for index in rng.permutation(len(centres))[: EXAMPLES * needs_examples]]
        total += compared(find(photo.path, kind, FindOptions(examples=tuple(examples))).objects, photo)
    return total


def _in_box(found: Detection) -> Detection:
    """As a box would label it. That of a long object that lies aslant is far larger than the object."""
    edge = np.vstack(found.pieces)
    return Detection.outlined(edge.min(axis=0) + (1 + directions(32)) / 2 * np.ptp(edge, axis=0))


def compared(objects: Sequence[Detection], photo: LabelledPhoto) -> Score:
    counted = [found for found in objects if not found.stray]
    boxed = any(label.is_box for label in photo.labels)
    pairs = paired(
        [Detection.outlined(label.ring) for label in photo.labels], [*map(_in_box, counted)] if boxed else counted
    )
    required = [index for index, label in enumerate(photo.labels) if not label.doubtful]
    hits = sum(index in pairs for index in required)
    extra = sum(not found.cut_off for index, found in enumerate(counted) if index not in pairs.values())
    return Score(hits, len(required) - hits, extra)
