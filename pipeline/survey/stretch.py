"""Photos that hang together, surveyed: in space, and at one scale if any source gives it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.detections import Detection
from ..core.geometry import Floats, Indices, Point, Points
from ..core.homography import SQUARE
from ..core.messages import Notice
from . import notices
from .camera import BY_TRUST, Z_90, Scale, Source
from .counting import share_out
from .occlusion import lost_shares
from .references import TAPE_SD, may_go_on
from .sheets import shared_sheets
from .single_view import SingleView
from .tracks import Tracks, sightings_in
from .vantage import Vantage

LEAST_STEP = 0.04
"""Between two photos, over their distance from the objects, for depth to show."""
SHEET_SD, SHEET_SWAY_MM = 0.001, 1.5
"""How true a sheet is printed and how still it hangs, neither of which its corners tell."""
LOST_SHARE_SD = 0.15
"""Of a length, over the share of area that was made up for as hidden."""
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


def of_several(views: Sequence[SingleView], guesses: Sequence[Vantage], length_mm: float | None) -> Stretch:
    from .bundle import Bundle  # With SciPy, which one photo need not load.

    photos = [view.detections for view in views]
    tracks = Tracks(sightings_in(photos), guesses)
    for _ in range(2):
        adjusted = Bundle(views, tracks.vantages, tracks, shared_sheets(views, tracks.vantages)).adjusted()
        tracks = Tracks(
            tracks.sightings, _on_their_objects(Tracks(tracks.sightings, adjusted.vantages, tracks.numbers))
        )
    depths = [tracks.places[own, 2] for own in tracks.by_photo]
    circles = [
        v.at_depth(tracks.shadows[own], z) for v, own, z in zip(tracks.vantages, tracks.by_photo, depths, strict=True)
    ]
    lost = np.zeros(len(tracks.sightings))
    if views[0].kind.trade == "timber":
        lost = lost_shares([found for photo in photos for found in photo.objects], tracks, circles)
    unscaled = Stretch(
        views, tracks.vantages, *share_out(photos, tracks), depths, circles, [lost[own] for own in tracks.by_photo]
    )
    return _scaled(unscaled, adjusted.covariance, adjusted.log_mm, length_mm)


def _on_their_objects(adjusted: Tracks) -> list[Vantage]:
    met = np.bincount(adjusted.numbers)[adjusted.numbers] > 1
    return [
        vantage.with_plane_at(float(np.median(adjusted.places[own[met[own]], 2]))) if met[own].any() else vantage
        for vantage, own in zip(adjusted.vantages, adjusted.by_photo, strict=True)
    ]


def _scaled(part: Stretch, covariance: Floats, sheet_log_mm: float | None, length_mm: float | None) -> Stretch:
    """The most trusted source pins the scale where it lies, and the survey's own doubt grows from there."""
    posed = [view.seen_from(vantage) for view, vantage in zip(part.views, part.vantages, strict=True)]
    readings = [view.scales() for view in posed]
    warnings = [notice for _, unused in readings for notice in unused]
    count, step = len(posed), _longest_step(part.vantages)
    told: dict[Source, tuple[float, Floats]] = {}
    given = [(photo, posed[photo].for_heights(scale)) for photo, (scales, _) in enumerate(readings) for scale in scales]
    for source in {scale.source for _, scale in given}:
        told[source] = _pinned(part, posed, [each for each in given if each[1].source == source], covariance[:-1, :-1])
    if sheet_log_mm is not None and step > LEAST_STEP:
        sway = SHEET_SWAY_MM / (step * part.vantages[0].place[2] * math.exp(sheet_log_mm))
        variances = np.diag(covariance)[:-1] + 2 * covariance[-1, :-1] + covariance[-1, -1] + SHEET_SD**2 + sway**2
        if met := "marker" not in told or variances.mean() < told["marker"][1].mean():
            told["marker"] = sheet_log_mm, variances
    else:
        met = False
    if length_mm and (taped := part.taped_length()):
        weights = np.full(count, 1 / count)
        told["stack_length"] = math.log(length_mm / taped), _drift(covariance[:-1, :-1], weights) + TAPE_SD**2
    elif length_mm:
        warnings.append(Notice("stack_length_unused.end"))
    if not told:
        return replace(part, warnings=tuple(warnings))

    source = min(told, key=lambda each: (each != "stack_length", BY_TRUST.index(each)))
    part, guessed = part.moved(math.exp(told[source][0])), source == "marker" and not met
    for other, (log_mm, variances) in told.items():
        warnings += notices.disagreement(
            source, other, math.exp(log_mm - told[source][0]), Z_90 * variances.mean() ** 0.5
        )
    in_doubt = guessed and any(scale.depth_guessed for _, scale in given)
    variances = told[source][1] + [(LOST_SHARE_SD * lost.sum() / max(len(lost), 1)) ** 2 for lost in part.lost_shares]
    scales = tuple(
        view.for_outlines(Scale.of(vantage, source, Z_90 * math.sqrt(max(variance, 0)), depth_guessed=in_doubt))
        for view, vantage, variance in zip(posed, part.vantages, variances, strict=True)
    )
    for scale in sorted(scales, key=lambda scale: scale.uncertainty):
        warnings += notices.about_scale(scale)
    for photo, scale in given:
        warnings += (
            posed[photo].about_source(scale) if scale.source == source and (guessed or source != "marker") else ()
        )
    if in_doubt:
        warnings.append(Notice("no_parallax.sheet" if step > LEAST_STEP else "no_parallax"))
    return replace(part, scales=scales, warnings=tuple(warnings))


def _pinned(
    part: Stretch, posed: Sequence[SingleView], anchors: Sequence[tuple[int, Scale]], covariance: Floats
) -> tuple[float, Floats]:
    """The log of the millimetres in a unit by what single photos read, and each photo's variance of it."""
    photos, errors = (
        np.array([photo for photo, _ in anchors]),
        np.array([scale.uncertainty / Z_90 + 1e-6 for _, scale in anchors]),
    )
    readings = []
    for photo, scale in anchors:
        view, vantage = posed[photo], part.vantages[photo]
        readings.append(math.log(view.enlargement(Scale.of(vantage, scale.source, 0), scale)))
        if scale.source == "object" and (known := view.sources.known_object):
            readings[-1] -= math.log(vantage.farness(part.depth_at(photo, np.array(known.point)))[0])
    weights = errors**-2 / (errors**-2).sum()
    # One marker in several photos is off the plane by the same amount in all, so its error does not average out.
    return float(weights @ readings), _drift(covariance, weights @ np.eye(len(posed))[photos]) + errors.min() ** 2


def _drift(covariance: Floats, weights: Floats) -> Floats:
    """The variance of each photo's scale against this weighted mean of all."""
    return np.asarray(np.diag(covariance) - 2 * covariance @ weights + weights @ covariance @ weights)


def _longest_step(vantages: Sequence[Vantage]) -> float:
    """Sideways, over the distance from the objects, and at most 1 as photos further apart share nothing."""
    places = np.array([each.place for each in vantages])
    return min(1.0, float(np.hypot(*np.ptp(places[:, :2], axis=0)) / places[:, 2].mean()))
