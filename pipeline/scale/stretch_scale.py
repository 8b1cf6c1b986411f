"""Carrying the scale along photos that hang together.

The scale drifts a little at each joint, like a random walk. Markers and rulers pin it where they are, and a taped
length pins its mean.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..geometry import Floats, Points, areas, stacked
from ..objects import Found, Notice
from . import notices
from .clues import to_frame
from .estimate import Survey
from .homography import SQUARE, mapped, similarity
from .references import END_OUT_OF_SIGHT, TAPE_SD
from .scale import BY_TRUST, Z_90, Scale, Source
from .stretches import Stretch
from .tracks import share_out

LEAST_DRIFT_SD = 0.002
"""From one photo to the next."""


@dataclass(frozen=True, eq=False)
class Part:
    """A stretch, measured."""

    surveys: Sequence[Survey]
    to_plane: Floats
    owned: Sequence[tuple[int, ...]]
    scales: tuple[Scale, ...] = ()
    warnings: tuple[Notice, ...] = ()

    @cached_property
    def objects(self) -> list[list[Found]]:
        return [[survey.finding.objects[i] for i in own] for survey, own in zip(self.surveys, self.owned, strict=True)]

    @cached_property
    def rings(self) -> Points:
        """The counted outlines on the plane or, if there are none, the first photo's frame."""
        rings = [
            ring
            for objects, homography in zip(self.objects, self.to_plane, strict=True)
            for ring in mapped(homography, stacked([found.outline for found in objects]))
        ]
        return stacked(
            rings or [mapped(self.to_plane[0] @ np.linalg.inv(to_frame(self.surveys[0].finding.photo)), SQUARE)]
        )

    @property
    def bounds(self) -> Points:
        return np.array([self.rings.min(axis=(0, 1)), self.rings.max(axis=(0, 1))])

    @property
    def length(self) -> float:
        return float(np.ptp(self.bounds[:, 0]))

    @property
    def object_size(self) -> float:
        return math.sqrt(np.median(areas(self.rings))) or 1.0

    @property
    def advance(self) -> float:
        """How far right of the first photo the last one is, in objects."""
        first, last = (mapped(self.to_plane[end], np.zeros(2))[0] for end in (0, -1))
        return float(last - first) / self.object_size

    @property
    def open_ends(self) -> tuple[bool, bool]:
        """Whether the frame cuts the outermost object on the left, and on the right."""
        cut = [found.cut_off for objects in self.objects for found in objects] or [True]
        return cut[self.rings[..., 0].min(axis=1).argmin()], cut[self.rings[..., 0].max(axis=1).argmax()]

    def moved(self, move: Floats) -> "Part":
        """On another plane. With a scale, that may only be shifted."""
        scales = tuple(
            replace(scale, homography=move @ scale.homography, lens_mm=(x, y, scale.lens_mm[2]))
            for scale in self.scales
            for x, y in [mapped(move, np.array(scale.lens_mm[:2])).tolist()]
        )
        return replace(self, to_plane=move @ self.to_plane, scales=scales)


def measure_stretch(surveys: Sequence[Survey], stretch: Stretch, length_mm: float | None) -> Part:
    posed = [replace(survey, known_pose=pose) for survey, pose in zip(surveys, stretch.poses, strict=True)]
    readings = [survey.scales() for survey in (posed if stretch.joints else surveys)]
    given = [(photo, scale) for photo, (scales, _) in enumerate(readings) for scale in scales]
    source = min((scale.source for _, scale in given), key=BY_TRUST.index, default=None)
    anchors = [(photo, scale) for photo, scale in given if scale.source == source]
    log_units, covariance = _log_units(surveys, stretch, anchors)

    frames = np.stack([to_frame(survey.finding.photo) for survey in surveys])
    to_plane = stretch.laid_out(log_units) @ frames
    part = Part(surveys, to_plane, share_out([survey.finding for survey in surveys], to_plane))
    warnings = [notice for _, unused in readings for notice in unused]
    warnings += _leaves_frame(part)
    variances = np.diag(covariance)
    if length_mm and any(part.open_ends):
        warnings.append(END_OUT_OF_SIGHT)
    elif length_mm:
        source, part = "stack_length", part.moved(similarity(length_mm / part.length))
        variances = variances - 2 * covariance.mean(axis=1) + covariance.mean() + TAPE_SD**2
    if source is None:
        return replace(part, warnings=tuple(warnings))

    scales = tuple(_scales(part, stretch, source, anchors, variances))
    for photo, other in given:
        warnings += notices.disagreement(source, other, surveys[photo].enlargement(scales[photo], other))
    for survey, scale in sorted(zip(posed, scales, strict=True), key=lambda each: each[1].uncertainty):
        warnings += survey.warnings(scale)
    return replace(part, scales=scales, warnings=tuple(warnings))


def _log_units(surveys: Sequence[Survey], stretch: Stretch, anchors: list[tuple[int, Scale]]) -> tuple[Floats, Floats]:
    """The log of the millimetres in a unit of each photo's own plane, by least squares, and its covariance."""
    one = np.eye(len(surveys))
    rows = [one[joint.second] - one[joint.first] for joint in stretch.joints]
    values, errors = stretch.log_zooms.tolist(), np.hypot(stretch.zoom_errors, LEAST_DRIFT_SD).tolist()
    for photo, scale in anchors:
        survey = surveys[photo]
        unit = replace(scale, homography=stretch.flats[photo] @ to_frame(survey.finding.photo))
        rows.append(one[photo])
        values.append(math.log(survey.enlargement(unit, scale)))
        errors.append(scale.uncertainty / Z_90)
    if not anchors:
        rows, values, errors = [*rows, one[0]], [*values, 0.0], [*errors, 1.0]
    weighted = np.array(rows) / np.array(errors)[:, None]
    covariance = np.linalg.inv(weighted.T @ weighted)
    # One marker in several photos is off the plane by the same amount in all.
    shared_error = min((scale.uncertainty / Z_90 for _, scale in anchors), default=0)
    shared_variance = max(shared_error**2 - np.diag(covariance).min(), 0)
    return covariance @ weighted.T @ np.divide(values, errors), covariance + shared_variance


def _scales(
    part: Part, stretch: Stretch, source: Source, anchors: list[tuple[int, Scale]], variances: Floats
) -> Iterator[Scale]:
    for survey, pose, to_plane, variance in zip(part.surveys, stretch.poses, part.to_plane, variances, strict=True):
        photo = survey.finding.photo
        level = survey.sources.level or ("middle" if source == "stack_length" else anchors[0][1].level)
        scale = survey.placed(to_plane @ np.linalg.inv(to_frame(photo)), pose.numbers, source, level)
        yield survey.for_objects(replace(scale, uncertainty=Z_90 * math.sqrt(variance)))


def _leaves_frame(part: Part) -> Iterator[Notice]:
    """Only what no photo shows whole is cut off among the counted objects."""
    survey, objects = max(
        zip(part.surveys, part.objects, strict=True), key=lambda each: sum(found.cut_off for found in each[1])
    )
    return notices.leaves_frame(objects, survey.finding.photo, survey.kind)
