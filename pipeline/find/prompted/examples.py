"""The detect stage of counting by example."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...core.detections import Detection
from ...core.errors import TallyError
from ...core.messages import Notice
from ...imaging.photo import Photo
from ..drawing import outlines_picture
from ..neighbours import Neighbours
from ..options import Mark
from ..scene import Scene
from ..taps import checked
from .exemplars import Exemplar, load_exemplars
from .judging import judged, most_usual
from .likeness import Described, described
from .look import PromptedNet, net_of
from .readings import PART, after, in_box, may_be_a_part, readings_at, sharpened
from .search import candidates

MIN_BOX_PX = 4
SIZEABLE_RATING = 0.7
DENT = 0.08
"""An object that fills so much less of its hull than the usual one is partly behind something."""


def detect(scene: Scene) -> Scene:
    photo, kind, options, net = scene.photo, scene.kind, scene.options, net_of(scene.kind, PART)
    (examples, warnings), (against, _) = (
        marked(net, photo, marks) for marks in (options.examples, options.counter_examples)
    )
    wanted, unwanted = (
        [
            *(described(net, Exemplar.of(photo, each.pieces), each.pieces) for each in tapped),
            *_saved(net, file, kind.version),
        ]
        for tapped, file in ((examples, kind.examples), (against, kind.counter_examples))
    )
    if not wanted:
        wanted, warnings = most_usual(candidates(net, photo, ()), unwanted), (*warnings, Notice("no_example"))
    found = judged(candidates(net, photo, wanted, unwanted), wanted, unwanted) if wanted else []
    usual = float(np.median([each.solidity for each, _ in found])) if found else 1
    objects = [replace(_as_detection(each, belief, usual), by_user=each in wanted) for each, belief in found]
    scene.show("net", lambda: outlines_picture(photo, objects))
    return replace(scene, objects=tuple(objects), warnings=scene.warnings + warnings)


def marked(net: PromptedNet, photo: Photo, marks: Sequence[Mark]) -> tuple[list[Detection], tuple[Notice, ...]]:
    """The objects that the marks mean, and doubts about them."""
    objects: dict[Detection, tuple[Notice, ...]] = {}
    for mark in marks:
        corners = np.array([checked(photo, point) for point in np.reshape(mark, (-1, 2)).tolist()])
        point = corners.mean(axis=0)
        shown = next(iter(Neighbours(list(objects)).holding(point)), None)
        objects = {found: doubts for found, doubts in objects.items() if found is not shown}
        if len(corners) > 1 and np.ptp(corners, axis=0).min() >= MIN_BOX_PX:
            pieces, doubted = in_box(net, photo, corners).pieces, False
        elif readings := readings_at(net, photo, point):
            pieces = sharpened(net, photo, after(readings, shown.pieces) if shown else readings[0]).pieces
            doubted = not shown and may_be_a_part(readings)
        else:
            pieces = ()
        if not pieces:
            raise TallyError("nothing_there", x=round(point[0]), y=round(point[1]))
        doubt = Notice("part_or_whole", x=round(point[0]), y=round(point[1]))
        objects[Detection(pieces, pieces[0], 1.0)] = (doubt,) * doubted
    return list(objects), sum(objects.values(), ())


@lru_cache(maxsize=2)
def _saved(net: PromptedNet, file: Path | None, _version: str) -> list[Described]:
    return [described(net, exemplar) for exemplar in load_exemplars(file)]


def _as_detection(found: Described, belief: float, usual_solidity: float) -> Detection:
    """No shape is known that could complete a hidden object, so it has no size. Nor has a doubtful outline."""
    hidden = len(found.pieces) > 1 or found.solidity < usual_solidity - DENT
    return Detection(
        found.pieces, None if hidden or found.rating < SIZEABLE_RATING else found.pieces[0], belief, hidden=hidden
    )
