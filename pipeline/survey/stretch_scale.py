"""Millimetres for a stretch. The most trusted source pins them where it lies, and the doubt grows from there."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.geometry import Floats
from ..core.messages import Notice
from . import notices
from .bundle import Adjusted
from .camera import BY_TRUST, Z_90, Scale, Source
from .references import TAPE_SD
from .single_view import SingleView
from .stretch import Stretch

LEAST_STEP = 0.04
"""Between two photos, over their distance from the objects, for depth to show."""
SHEET_SD, SHEET_SWAY_MM = 0.001, 1.5
"""How true a sheet is printed and how still it hangs, neither of which its corners tell."""
LOST_SHARE_SD = 0.15
"""Of a length, over the share of area that was made up for as hidden."""


class Gauge(NamedTuple):
    """What one source of scale says."""

    log_mm: float
    """The log of the millimetres in a unit of the survey's space."""
    variances: Floats
    """Of the log of the sizes in each photo."""
    warnings: tuple[Notice, ...] = ()
    depth_guessed: bool = False


def scaled(part: Stretch, adjusted: Adjusted, length_mm: float | None) -> Stretch:
    posed = [view.seen_from(vantage) for view, vantage in zip(part.views, part.vantages, strict=True)]
    gauges, warnings = _gauges(part, posed, adjusted, length_mm)
    if not gauges:
        return replace(part, warnings=tuple(warnings))
    source = min(gauges, key=lambda each: (each != "stack_length", BY_TRUST.index(each)))
    used = gauges[source]
    for other, gauge in gauges.items():
        ratio, uncertainty = math.exp(gauge.log_mm - used.log_mm), Z_90 * math.sqrt(max(gauge.variances.mean(), 0))
        warnings += notices.disagreement(source, other, ratio, uncertainty)
    part, scales = part.moved(math.exp(used.log_mm)), []
    for view, vantage, variance, lost in zip(posed, part.vantages, used.variances, part.lost_shares, strict=True):
        error = math.hypot(math.sqrt(max(variance, 0)), LOST_SHARE_SD * lost.sum() / max(len(lost), 1))
        scales.append(view.for_outlines(Scale.of(vantage, source, Z_90 * error, depth_guessed=used.depth_guessed)))
    for scale in sorted(scales, key=lambda scale: scale.uncertainty):
        warnings += notices.about_scale(scale)
    if used.depth_guessed:
        warnings.append(Notice("no_parallax.sheet" if _longest_step(part) > LEAST_STEP else "no_parallax"))
    return replace(part, scales=tuple(scales), warnings=(*warnings, *used.warnings))


def _gauges(
    part: Stretch, posed: Sequence[SingleView], adjusted: Adjusted, length_mm: float | None
) -> tuple[dict[Source, Gauge], list[Notice]]:
    """By each source that can be used, and why any other cannot."""
    read: dict[Source, list[tuple[int, Scale]]] = {}
    unused, among_photos = [], adjusted.covariance[:-1, :-1]
    for photo, view in enumerate(posed):
        scales, reasons = view.scales()
        unused += reasons
        for scale in scales:
            read.setdefault(scale.source, []).append((photo, view.for_heights(scale)))
    gauges = {source: _by_single_photos(part, posed, anchors, among_photos) for source, anchors in read.items()}
    if "marker" in gauges and (placed := _by_placed_sheets(part, adjusted)):
        # One photo's guess at a heap's height is less sure than it seems, so any measure of it goes first.
        guessed = any(notice.code == "heap_above_scale" for notice in gauges["marker"].warnings)
        if guessed or placed.variances.mean() < gauges["marker"].variances.mean():
            gauges["marker"] = placed
    if length_mm and (taped := part.taped_length()):
        drift = _drift(among_photos, np.full(len(posed), 1 / len(posed)))
        gauges["stack_length"] = Gauge(math.log(length_mm / taped), drift + TAPE_SD**2)
    elif length_mm:
        unused.append(Notice("stack_length_unused.end"))
    return gauges, unused


def _by_placed_sheets(part: Stretch, adjusted: Adjusted) -> Gauge | None:
    if adjusted.log_mm is None or (step := _longest_step(part)) <= LEAST_STEP:
        return None
    covariance, step_mm = adjusted.covariance, step * part.vantages[0].place[2] * math.exp(adjusted.log_mm)
    variances = np.diag(covariance)[:-1] + 2 * covariance[-1, :-1] + covariance[-1, -1]
    return Gauge(adjusted.log_mm, variances + SHEET_SD**2 + (SHEET_SWAY_MM / step_mm) ** 2)


def _by_single_photos(
    part: Stretch, posed: Sequence[SingleView], anchors: Sequence[tuple[int, Scale]], covariance: Floats
) -> Gauge:
    weights, log_mms, warnings = np.zeros(len(posed)), np.zeros(len(posed)), list[Notice]()
    for photo, scale in anchors:
        view, vantage = posed[photo], part.vantages[photo]
        weights[photo] = (scale.uncertainty / Z_90 + 1e-6) ** -2
        log_mms[photo] = math.log(view.enlargement(Scale.of(vantage, scale.source, 0), scale))
        if scale.source == "object" and (known := view.sources.known_object):
            log_mms[photo] -= math.log(vantage.farness(part.depth_at(photo, np.array(known.point)))[0])
        warnings += view.about_source(scale)
    # One marker in several photos is off the plane by the same amount in all, so its error does not average out.
    variances = _drift(covariance, weights / weights.sum()) + 1 / weights.max()
    return Gauge(float(np.average(log_mms, weights=weights)), variances, tuple(warnings), anchors[0][1].depth_guessed)


def _drift(covariance: Floats, weights: Floats) -> Floats:
    """The variance of each photo's scale against this weighted mean of all."""
    return np.asarray(np.diag(covariance) - 2 * covariance @ weights + weights @ covariance @ weights)


def _longest_step(part: Stretch) -> float:
    """Sideways, over the distance from the objects, and at most 1 as photos further apart share nothing."""
    places = np.array([vantage.place for vantage in part.vantages])
    return min(1.0, float(np.hypot(*np.ptp(places[:, :2], axis=0)) / places[:, 2].mean()))
