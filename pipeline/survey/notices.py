"""Warnings about a scale."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..core.detections import Marker
from ..core.geometry import Floats
from ..core.messages import Message, Notice
from ..find.markers.sheet import MIN_MARKER_PX
from .camera import Scale, Source
from .references import side_px

MAX_SLANT_DEG = 35
MIN_DISAGREEMENT = 0.03
MAX_UNCERTAINTY = 0.06


def about_scale(scale: Scale) -> Iterator[Notice]:
    if scale.slant_deg > MAX_SLANT_DEG:
        yield Notice("steep_slant", slant_deg=scale.slant_deg)
    if scale.uncertainty > MAX_UNCERTAINTY and not scale.depth_guessed:
        yield Notice("uncertain_scale", share=scale.uncertainty)


def about_markers(markers: Sequence[Marker], log_scales: Floats) -> Iterator[Notice]:
    if (largest_px := max(map(side_px, markers))) < MIN_MARKER_PX:
        yield Notice("small_marker", side_px=largest_px)
    if (spread := math.expm1(np.ptp(log_scales))) > MIN_DISAGREEMENT:
        yield Notice("scales_disagree.markers", share=spread)


def disagreement(used: Source, other: Source, ratio: float, uncertainty: float) -> Iterator[Notice]:
    """The other source, which has this uncertainty, would make sizes `ratio` times as large."""
    if abs(math.log(ratio)) > max(MIN_DISAGREEMENT, min(1.5 * uncertainty, 0.1)):
        names = {"used": Message(f"source.{used}"), "other": Message(f"source.{other}")}
        yield Notice(
            "scales_disagree.larger" if ratio > 1 else "scales_disagree.smaller", **names, share=abs(ratio - 1)
        )
