"""Photos that hang together, once they are surveyed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.detections import Detection
from ..core.geometry import Floats, Indices, Point, Points
from ..core.homography import SQUARE
from ..core.messages import Notice
from .camera import Scale
from .references import may_go_on
from .single_view import SingleView
from .tracks import sightings_in
from .vantage import Vantage

OUTERMOST = 4


@dataclass(frozen=True, eq=False)
class Stretch:
    """All but the warnings have one entry a photo, as a Sweep has them."""

    views: Sequence[SingleView]
    vantages: Sequence[Vantage]
    best: Sequence[Indices]
    owned: Sequence[tuple[int, ...]]
    depths: Sequence[Floats]
    circles: Sequence[Floats]
    """Of each detection, in space."""
    lost_shares: Sequence[Floats]
    scales: tuple[Scale, ...] = ()
    warnings: tuple[Notice, ...] = ()

    @cached_property
    def _counted(self) -> Floats:
        """Or, if there are none, the first photo's frame."""
        circles = np.concatenate([each[list(own)] for each, own in zip(self.circles, self.owned, strict=True)])
        frame = self.vantages[0].on_plane((SQUARE + 1) / 2 * self.vantages[0].lens.photo_size)
        return np.asarray(circles if len(circles) else np.c_[frame, np.full(4, np.ptp(frame) / 100)])

    @property
    def bounds(self) -> Points:
        centres, radii = self._counted[:, :2], self._counted[:, 2:]
        return np.array([(centres - radii).min(axis=0), (centres + radii).max(axis=0)])

    @property
    def length(self) -> float:
        return float(np.ptp(self.bounds[:, 0]))

    @property
    def object_size(self) -> float:
        return float(np.median(self._counted[:, 2]))

    @property
    def advance(self) -> float:
        """How far right of the first photo the last one is, in objects."""
        first, last = (self.vantages[end].on_plane(np.zeros(2))[0] for end in (0, -1))
        return float(last - first) / self.object_size

    def taped_length(self) -> float | None:
        """Between the ends that a tape was held to. None if the frame cuts one of them."""
        reaches = []
        for side, name in ((-1, "left_end"), (1, "right_end")):
            pinned = [(photo, found) for photo, view in enumerate(self.views) if (found := getattr(view.sources, name))]
            counted = ((photo, index) for photo, own in enumerate(self.owned) for index in own)
            outermost = sorted(counted, key=lambda each: float(self.circles[each[0]][each[1]] @ (side, 0, 1)))[
                -OUTERMOST:
            ]
            if not (ends := pinned or [(photo, self.views[photo].detections.objects[n]) for photo, n in outermost]):
                return None
            reach, photo, end = max(((self._reach(*each, side), *each) for each in ends), key=lambda each: each[0])
            if may_go_on(end, self.views[photo].photo):
                return None
            reaches.append(reach)
        return sum(reaches)

    def depth_at(self, photo: int, point_px: Points) -> Floats:
        """That of the nearest detection."""
        centres = np.array([found.centre for found in self.views[photo].detections.objects])
        return np.asarray(self.depths[photo][[np.hypot(*(centres - point_px).T).argmin()]])

    def _reach(self, photo: int, found: Detection, side: int) -> float:
        vantage = self.vantages[photo]
        ring = np.c_[vantage.on_plane(found.outline), np.zeros(len(found.outline))]
        return float((side * vantage.at_depth(ring, self.depth_at(photo, found.centre))[:, 0]).max())

    def moved(self, zoom: float, shift: Point = (0, 0)) -> "Stretch":
        """With a scale, it may only be shifted."""
        vantages = [vantage.moved(zoom, shift) for vantage in self.vantages]
        pairs = zip(self.scales, vantages, strict=False)
        return replace(
            self,
            vantages=vantages,
            depths=[zoom * each for each in self.depths],
            circles=[zoom * each + (*shift, 0) for each in self.circles],
            scales=tuple(replace(scale, homography=own.homography, lens_mm=own.place) for scale, own in pairs),
        )


def of_one_photo(view: SingleView) -> Stretch:
    scale, warnings = view.scale()
    vantage = scale.vantage if scale else Vantage(np.eye(3), view.lens)
    objects, count = view.detections.objects, len(view.detections.objects)
    circles = vantage.circles_on_plane(sightings_in([view.detections])["circle_px"])
    best, owned = np.c_[np.zeros(count, int), np.arange(count)], tuple(n for n in range(count) if not objects[n].stray)
    return Stretch(
        [view],
        [vantage],
        [best],
        [owned],
        [np.zeros(count)],
        [circles],
        [np.zeros(count)],
        (scale,) if scale else (),
        warnings,
    )
