"""Choosing exemplars, so that counting by them gives the outlines that a user has settled on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..pipeline.core.detections import Detection
from ..pipeline.find.circles import paired
from ..pipeline.find.prompted.exemplars import MAX_SAVED, Exemplar
from ..pipeline.find.prompted.judging import judged
from ..pipeline.find.prompted.likeness import Described, described
from ..pipeline.find.prompted.look import PromptedNet
from ..pipeline.find.prompted.search import candidates
from ..pipeline.imaging.photo import Photo

SEARCHES = 2
TRIALS_A_PHOTO, MAX_TRIALS = 12, 80
FIRST_EXEMPLARS = 6


@dataclass(frozen=True, eq=False)
class Lesson:
    photo: Callable[[], Photo]
    """Read only when it is needed, so that many lessons fit in memory."""
    wanted: Sequence[Detection]
    aside: Sequence[Detection] = ()
    """Objects that may be found or not."""


@dataclass(eq=False)
class Teacher:
    net: PromptedNet
    exemplars: dict[bool, dict[Exemplar, Described]] = field(default_factory=lambda: {True: {}, False: {}})
    """By whether they are wanted."""

    def show(self, exemplar: Exemplar, *, wanted: bool) -> None:
        """When there is no room, the oldest makes way."""
        side = self.exemplars[wanted]
        if len(side) == MAX_SAVED:
            del side[next(iter(side))]
        side[exemplar] = described(self.net, exemplar)

    def teach(self, lessons: Sequence[Lesson], report: Callable[[float], None] = lambda _: None) -> None:
        """Each object that is still judged wrongly is tried as an exemplar, and stays if fewer are wrong with it."""
        rng = np.random.default_rng(0)
        whole = [(lesson, found) for lesson in lessons for found in lesson.wanted if not found.cut_off]
        for place in rng.permutation(len(whole))[:FIRST_EXEMPLARS]:
            self.show(Exemplar.of(whole[place][0].photo(), whole[place][1].pieces), wanted=True)
        tried = set[bytes]()
        for search in range(SEARCHES):
            pools = dict[Lesson, list[Described]]()
            for lesson in lessons:
                report((search + len(pools) / len(lessons)) / SEARCHES)
                pools[lesson] = candidates(self.net, lesson.photo(), *self._sides())
            mistakes = self._mistakes(pools)
            for _ in range(min(MAX_TRIALS, TRIALS_A_PHOTO * len(lessons))):
                if not (untried := [each for each in mistakes if each[1].outline.tobytes() not in tried]):
                    break
                lesson, found, wanted = untried[rng.integers(len(untried))]
                tried.add(found.outline.tobytes())
                before = dict(self.exemplars[wanted])
                self.show(Exemplar.of(lesson.photo(), found.pieces), wanted=wanted)
                if len(now := self._mistakes(pools)) < len(mistakes):
                    mistakes = now
                else:
                    self.exemplars[wanted] = before

    def _sides(self) -> tuple[list[Described], list[Described]]:
        return list(self.exemplars[True].values()), list(self.exemplars[False].values())

    def _mistakes(self, pools: dict[Lesson, list[Described]]) -> list[tuple[Lesson, Detection, bool]]:
        """Each with whether it is wanted."""
        mistakes = []
        for lesson, pool in pools.items():
            found = [Detection(each.pieces, None, belief) for each, belief in judged(pool, *self._sides())]
            pairs = paired([*lesson.wanted, *lesson.aside], found)
            mistakes += [(lesson, each, True) for place, each in enumerate(lesson.wanted) if place not in pairs]
            mistakes += [(lesson, found[place], False) for place in sorted({*range(len(found))} - {*pairs.values()})]
        return mistakes
