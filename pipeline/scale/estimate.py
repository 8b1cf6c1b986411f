"""From what was found in one photo, and what the user gave, to a scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..geometry import Floats, Points
from ..kind import Kind
from ..objects import Finding, Found, Notice
from . import notices
from .clues import Clue, Ellipses, to_frame
from .heap import height_error, judge_level
from .homography import fitted, local_zoom, mapped, similarity
from .references import Reference, References, rectangles
from .scale import Scale
from .slant import TILT, Sighting, Slant, fit_slant
from .sources import ScaleSources

Z_90 = 1.645
OUTLINE_BIAS_SD = 0.005
"""How much the outlines of one photo run inside or outside the true edges, together."""
MIN_OBJECTS_FOR_SIZE_CLUE = 12


def find_scale(
    finding: Finding, kind: Kind, sources: ScaleSources | None = None
) -> tuple[Scale | None, tuple[Notice, ...]]:
    """The photo's scale, or None if nothing gives one, and all warnings about it."""
    sources = sources or ScaleSources()
    sources.check_within(finding.photo)
    survey = Survey(finding, kind, sources)
    scale, warnings = survey.scale()
    return scale, (*warnings, *notices.leaves_frame(survey.objects, finding.photo, kind))


@dataclass(frozen=True, eq=False)
class Survey:
    """One photo's geometry. Each part is worked out when it is first needed."""

    finding: Finding
    kind: Kind
    sources: ScaleSources

    @cached_property
    def objects(self) -> list[Found]:
        return [found for found in self.finding.objects if not found.stray]

    @cached_property
    def ellipses(self) -> Ellipses:
        return Ellipses.of(self.objects)

    @cached_property
    def sighting(self) -> Sighting:
        photo, seen, flat = self.finding.photo, self.ellipses, self.kind.form == "disc"
        frame = to_frame(photo)
        places = mapped(frame, seen.centres)
        ovals = seen.clear & seen.elliptic & flat
        sized = seen.clear & (seen.clear.sum() >= MIN_OBJECTS_FOR_SIZE_CLUE)
        return Sighting(
            photo.focal_px and photo.focal_px * frame[0, 0],
            Clue.of_ovalness(places[ovals], seen.covariances[ovals]),
            Clue.of_log_size(places[sized], seen.radii[sized]),
            flat,
            rectangles(self.finding, self.sources),
        )

    @cached_property
    def slant(self) -> Slant:
        return fit_slant(self.sighting)

    def scale(self) -> tuple[Scale | None, list[Notice]]:
        photo, saved = self.finding.photo, self.sources.saved
        unsaved = replace(self.sources, saved=None, marker_side_mm=None, level=None)
        scales, warnings = [], []
        if self.finding.markers or unsaved != ScaleSources():
            reader = References(self.finding, self.objects, self.kind, self.sighting, self.slant.pose)
            for reference in reader.read(self.sources):
                if isinstance(reference, Notice):
                    warnings.append(reference)
                else:
                    scales.append(self._scale_by(reference))
        if saved and (fitting := saved.resized((photo.width, photo.height))):
            place = sum(scale.source != "distance" for scale in scales)
            scales.insert(place, replace(fitting, source="saved", level=self.sources.level or fitting.level))
        elif saved:
            warnings.append(notices.SAVED_SCALE_UNFIT)
        if not scales:
            return None, warnings
        return scales[0], [*warnings, *self._warnings(scales)]

    def _warnings(self, scales: list[Scale]) -> Iterator[Notice]:
        scale = scales[0]
        yield from notices.disagreements(scales, self._places_px)
        yield from notices.about_scale(scale)
        if scale.source == "marker":
            yield from notices.about_markers(self.finding.markers, self.sighting.rectangle_fits(self.slant.pose)[0])
        yield from notices.about_heap(self.ellipses, scale, self.kind)

    @cached_property
    def _places_px(self) -> Points:
        """Where the objects are: at most 100 of them, or the photo's centre."""
        centres, photo = self.ellipses.centres, self.finding.photo
        return centres[:: len(centres) // 100 + 1] if len(centres) else np.array([[photo.width, photo.height]]) / 2

    def _scale_by(self, reference: Reference) -> Scale:
        photo, pose = self.finding.photo, self.slant.pose
        frame, q = to_frame(photo), float(self.sighting.q(pose))
        homography = similarity(math.exp(reference.log_mm(pose))) @ self.sighting.homographies(pose)
        if reference.source == "crate" and self.sources.crate:
            homography = self._through_corners(homography)
        secant = math.hypot(1, *pose[TILT])
        height_mm = float(local_zoom(homography, np.zeros((1, 2)))[0]) / q / secant**1.5
        foot_x, foot_y = mapped(homography, pose[TILT] / q).tolist()
        level = self.sources.level or judge_level(self.ellipses, reference, self.kind.form)
        slant_deg = math.degrees(math.acos(1 / secant))
        size = (photo.width, photo.height)
        scale = Scale(homography @ frame, size, reference.source, 0, (foot_x, foot_y, height_mm), slant_deg, level)
        errors = reference.error, OUTLINE_BIAS_SD, height_error(self.ellipses, scale, self.kind.form, photo)
        return replace(scale, uncertainty=math.hypot(self._slant_doubt(reference), Z_90 * math.hypot(*errors)))

    def _through_corners(self, near: Floats) -> Floats:
        """Four corners fix a homography by themselves, even in a photo that was cropped or warped."""
        crate = self.sighting.rectangles[0]
        homography = fitted(crate.corners, np.c_[crate.model_mm.real, crate.model_mm.imag])
        turn = np.vdot(crate.model_mm, mapped(near, crate.corners) @ (1, 1j))
        return similarity(turn / abs(turn)) @ homography

    def _slant_doubt(self, reference: Reference) -> float:
        """The 90th percentile of the error in an object's size, over the likely poses and the objects' places."""
        places = mapped(to_frame(self.finding.photo), self._places_px)
        poses = np.r_[self.slant.pose[None], self.slant.samples]
        log_sizes = reference.log_mm(poses)[:, None] + self.sighting.log_zooms(poses, places)
        return float(np.quantile(np.abs(log_sizes[1:] - log_sizes[0]), 0.9))
