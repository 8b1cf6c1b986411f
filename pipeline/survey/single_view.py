"""From what was found in one photo, and what the user gave, to a scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.detections import Detection, Detections, PhotoInfo
from ..core.geometry import Floats, Points
from ..core.homography import fitted, local_zoom, mapped, similarity
from ..core.kind import Kind
from ..core.lens import NO_BARREL, Barrel, Lens
from ..core.messages import Message, Notice
from . import notices
from .camera import BY_TRUST, Z_90, Level, Scale, Source
from .clues import Clue, Ellipses, to_frame
from .heap import allowing_for_height, is_heap, judge_level
from .references import Reference, References, rectangles
from .slant import BARREL, TILT, USUAL_FOCAL, KnownPose, Slant, SlantClues, fit_slant
from .solids import lift
from .sources import ScaleSources
from .vantage import Vantage

OUTLINE_BIAS_SD, OUTLINE_BIAS_SD_PX = 0.011, 0.25
"""How much the outlines of one photo run inside or outside the true edges together: of the radius, and in pixels."""
RIM_BIAS_SD, RIM_BIAS_SD_PX = 0.003, 0.13
"""The same, for outlines that the rim net drew."""
STAND_OFFS: dict[Source, tuple[float, float]] = {"marker": (360, 0.12), "ruler": (100, 0.035)}
"""A sheet hangs on whichever log sticks out most, and a ruler lies across the ends that do. Nine times in ten it is
no further in front of the rest than so many millimetres, nor than this share of the distance."""
SURVEYED_POSE_SD = 0.003
LEAST_BARREL, MOST_BARREL, BARREL_ROUNDS = 0.012, 0.45, 3
PANORAMA_SHAPE, PANORAMA_BARREL = 2.3, 0.08
"""No camera's own photos are so long for their height. A strip that is cut from one has no such barrel."""
MIN_OBJECTS_FOR_SIZE_CLUE = 12


def find_scale(
    detections: Detections, kind: Kind, sources: ScaleSources | None = None
) -> tuple[Scale | None, tuple[Notice, ...]]:
    """The photo's scale, or None if nothing gives one, and all warnings about it."""
    sources = sources or ScaleSources()
    sources.check_within(detections.photo)
    return SingleView(detections, kind, sources).scale()


@dataclass(frozen=True, eq=False)
class SingleView:
    """One photo's geometry. Each part is worked out when it is first needed."""

    detections: Detections
    kind: Kind
    sources: ScaleSources
    known_pose: KnownPose | None = None
    barrel: Barrel = NO_BARREL

    @property
    def photo(self) -> PhotoInfo:
        return self.detections.photo

    @cached_property
    def objects(self) -> list[Detection]:
        return [found for found in self.detections.objects if not found.stray]

    @cached_property
    def ellipses(self) -> Ellipses:
        """In straightened pixels, as all is that follows."""
        return self._as_shot if self.lens.barrel == NO_BARREL else Ellipses.of(self.objects, self.lens)

    @cached_property
    def _as_shot(self) -> Ellipses:
        return Ellipses.of(self.objects)

    @cached_property
    def ovals_as_shot(self) -> Clue:
        return self._ovals(self._as_shot)

    def _ovals(self, seen: Ellipses) -> Clue:
        round_ones = seen.clear & seen.elliptic & (not self.kind.form.thickness_per_width)
        return Clue.of_ovalness(mapped(to_frame(self.photo), seen.centres[round_ones]), seen.covariances[round_ones])

    @cached_property
    def lens(self) -> Lens:
        return Lens((self.photo.width, self.photo.height), self.barrel)

    @property
    def lens_name(self) -> tuple[int, float | None]:
        """Photos of one size and focal length are taken to come from one lens."""
        return self.photo.width * self.photo.height, self.photo.focal_px

    def with_own_barrel(self) -> "SingleView":
        """A barrel squeezes round ends the more, the further from the centre they are."""
        view = self
        for _ in range(BARREL_ROUNDS):
            k = float(np.clip(view.barrel[0] + view.slant.pose[BARREL], 0, MOST_BARREL))
            if abs(k - view.barrel[0]) < (LEAST_BARREL / 6 if view.barrel[0] else LEAST_BARREL):
                break
            view = replace(self, barrel=(k, k**2))
        return view

    @property
    def is_panorama(self) -> bool:
        """Its ends grow narrow towards both sides, as in a barrel."""
        short_px, long_px = sorted(self.lens.photo_size)
        return long_px > PANORAMA_SHAPE * short_px and self.with_own_barrel().barrel[0] > PANORAMA_BARREL

    @property
    def _has_reference(self) -> bool:
        return (
            bool(self.detections.markers)
            or replace(self.sources, saved=None, marker_side_mm=None, level=None) != ScaleSources()
        )

    def seen_from(self, vantage: Vantage) -> "SingleView":
        """With the pose and the lens that other photos have given it."""
        homography, (x, y, height) = vantage.homography @ np.linalg.inv(to_frame(self.photo)), vantage.place
        depth_slope = homography[2, :2] / homography[2, 2]
        secant = math.hypot(1, math.dist(mapped(homography, np.zeros(2)), (x, y)) / height)
        q = float(local_zoom(homography, np.zeros((1, 2)))[0]) / height / secant**1.5
        numbers = np.r_[depth_slope / q, math.log(q * (self.clues.focal or USUAL_FOCAL)), 0, 0]
        pose = KnownPose(numbers, np.full(len(numbers), SURVEYED_POSE_SD))
        return replace(self, known_pose=pose, barrel=vantage.lens.barrel)

    @cached_property
    def heap(self) -> bool:
        return is_heap(self.objects, self.kind.form)

    @cached_property
    def clues(self) -> SlantClues:
        photo, seen, flat = self.detections.photo, self.ellipses, not self.kind.form.thickness_per_width
        frame = to_frame(photo)
        places = mapped(frame, seen.centres)
        sized = seen.clear & (seen.clear.sum() >= MIN_OBJECTS_FOR_SIZE_CLUE)
        return SlantClues(
            photo.focal_px and photo.focal_px * frame[0, 0],
            self.ovals_as_shot if seen is self._as_shot else self._ovals(seen),
            Clue.of_log_size(places[sized], seen.radii[sized]),
            flat,
            rectangles(self.detections, self.sources, self.lens),
            math.hypot(*frame[:2, 2]),
            self.barrel[0],
        )

    @cached_property
    def slant(self) -> Slant:
        return fit_slant(self.clues, self.known_pose)

    def scale(self) -> tuple[Scale | None, tuple[Notice, ...]]:
        if self.is_panorama:
            return None, (Notice("panorama"),)
        return (self.with_own_barrel() if self._has_reference else self)._chosen_scale()

    def _chosen_scale(self) -> tuple[Scale | None, tuple[Notice, ...]]:
        scales, warnings = self.scales()
        if not scales:
            return None, tuple(warnings)
        for other in scales[1:]:
            ratio = self.enlargement(scales[0], other)
            warnings += notices.disagreement(
                scales[0].source, other.source, ratio, self._standing_off(other).uncertainty
            )
        scale = self.for_outlines(self.for_heights(scales[0]))
        return scale, (*warnings, *notices.about_scale(scale), *self.about_source(scale))

    def scales(self) -> tuple[list[Scale], list[Notice]]:
        """The plane's scale by each source, the most trusted first, and why any source could not be used."""
        photo, saved = self.detections.photo, self.sources.saved
        scales, unused = [], []
        if self._has_reference:
            reader = References(self.detections, self.objects, self.kind, self.clues, self.slant.pose, self.lens)
            for reference in reader.read(self.sources):
                if isinstance(reference, Notice):
                    unused.append(reference)
                else:
                    scales.append(self._scale_by(reference))
        if saved and (fitting := saved.resized((photo.width, photo.height))):
            scales.append(
                replace(fitting, source="saved", level=self.sources.level or fitting.level, depth_guessed=False)
            )
        elif saved:
            unused.append(Notice("saved_scale_unfit"))
        return sorted(scales, key=lambda scale: BY_TRUST.index(scale.source)), unused

    def for_outlines(self, scale: Scale) -> Scale:
        """With the doubt that comes from the objects' outlines. A saved scale has it already."""
        radii_px = self.ellipses.radii
        share, px = (
            (RIM_BIAS_SD, RIM_BIAS_SD_PX)
            if self.detections.refined_by == "rim"
            else (OUTLINE_BIAS_SD, OUTLINE_BIAS_SD_PX)
        )
        bias = math.hypot(share, px / np.median(radii_px) if len(radii_px) else 0)
        return (
            scale if scale.source == "saved" else replace(scale, uncertainty=math.hypot(scale.uncertainty, Z_90 * bias))
        )

    def for_heights(self, scale: Scale) -> Scale:
        """With the doubt about how far the objects lie off the plane of its source, which one photo cannot show."""
        return allowing_for_height(self._standing_off(scale), self.ellipses, self.heap, self.kind.form, self.photo)

    def _standing_off(self, scale: Scale) -> Scale:
        """A level that the user gives says that the source is flush with the ends."""
        if self.kind.trade != "timber" or self.sources.level or scale.source not in STAND_OFFS:
            return scale
        most_mm, most_share = STAND_OFFS[scale.source]
        doubt = min(most_mm / scale.lens_mm[2], most_share)
        return replace(scale, uncertainty=math.hypot(scale.uncertainty, doubt), depth_guessed=scale.source == "marker")

    def about_source(self, scale: Scale) -> Iterator[Notice]:
        """About what this photo alone makes of the scale's source."""
        if scale.source == "marker" and self.detections.markers:
            yield from notices.about_markers(self.detections.markers, self.clues.rectangle_fits(self.slant.pose)[0])
        if self.heap and scale.level == "under":
            yield Notice("heap_above_scale", source=Message(f"source.{scale.source}"))

    def enlargement(self, scale: Scale, other: Scale) -> float:
        """How many times larger the other scale makes the objects."""
        zooms = local_zoom(np.stack([scale.homography, other.homography]), self._places_px)
        thickness_px = self.kind.form.thickness_per_width * float(np.median(self.ellipses.radii) if self.objects else 0)
        nearness = [1 + lift(each) * thickness_px * each.mm_per_px / each.lens_mm[2] for each in (scale, other)]
        return float(np.mean(zooms[1] / zooms[0]) * nearness[0] / nearness[1])

    def placed(self, homography: Floats, pose: Floats, source: Source, level: Level) -> Scale:
        """The scale with this homography from frame units, and no uncertainty as yet."""
        photo, q = self.detections.photo, float(self.clues.q(pose))
        secant = math.hypot(1, *pose[TILT])
        height_mm = float(local_zoom(homography, np.zeros((1, 2)))[0]) / q / secant**1.5
        foot_x, foot_y = mapped(homography, pose[TILT] / q).tolist()
        lens_mm, slant_deg = (foot_x, foot_y, height_mm), math.degrees(math.acos(1 / secant))
        return Scale(
            homography @ to_frame(photo),
            (photo.width, photo.height),
            source,
            0,
            lens_mm,
            slant_deg,
            level,
            0,
            self.lens.barrel,
        )

    @cached_property
    def _places_px(self) -> Points:
        """Where the objects are: at most 100 of them, or the photo's centre."""
        centres, photo = self.ellipses.centres, self.detections.photo
        return centres[:: len(centres) // 100 + 1] if len(centres) else np.array([[photo.width, photo.height]]) / 2

    def _scale_by(self, reference: Reference) -> Scale:
        pose = self.slant.pose
        homography: Floats = similarity(math.exp(reference.log_mm(pose))) @ self.clues.homographies(pose)
        if reference.source == "crate":
            homography = self._through_corners(homography)
        level = self.sources.level or judge_level(self.ellipses, self.heap, reference, self.kind.form)
        scale = self.placed(homography, pose, reference.source, level)
        return replace(scale, uncertainty=math.hypot(self._slant_doubt(reference), Z_90 * reference.error))

    def _through_corners(self, near: Floats) -> Floats:
        """Four corners fix a homography by themselves, even in a photo that was cropped or warped."""
        crate = self.clues.rectangles[0]
        homography = fitted(crate.corners, np.c_[crate.model_mm.real, crate.model_mm.imag])
        turn = np.vdot(crate.model_mm, mapped(near, crate.corners) @ (1, 1j))
        return similarity(complex(turn / abs(turn))) @ homography

    def _slant_doubt(self, reference: Reference) -> float:
        """The 90th percentile of the error in the objects' mean size, over the likely poses."""
        places = mapped(to_frame(self.detections.photo), self._places_px)
        poses = np.r_[self.slant.pose[None], self.slant.samples]
        log_sizes = reference.log_mm(poses) + self.clues.log_zooms(poses, places).mean(axis=1)
        return float(np.quantile(np.abs(log_sizes[1:] - log_sizes[0]), 0.9))
