"""Stand-ins for a detector, and sizes to hold against the truth."""

from dataclasses import replace

import numpy as np

from tallycam.models.kinds import FORMS
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import areas, stacked
from tallycam.pipeline.survey.solids import true_rings


def roughened(finding, seed=0, missed=0.0, focal=True):
    """True outlines as a detector might give them: each off by 2% in size and shape, and some missing."""
    rng = np.random.default_rng(seed)
    objects = []
    for found in finding.objects:
        if rng.random() < missed:
            continue
        error = np.eye(2) * rng.normal(1, 0.015) + rng.normal(0, 0.015, (2, 2))
        centre = found.whole.mean(axis=0)
        whole = (found.whole - centre) @ error + centre + rng.normal(0, 0.4, 2)
        pieces = found.pieces if found.cut_off or found.hidden else (whole,)
        objects.append(Detection(pieces, whole, 0.9, cut_off=found.cut_off, hidden=found.hidden))
    markers = tuple(replace(each, corners=each.corners + rng.normal(0, 0.05, (4, 2))) for each in finding.markers)
    photo = finding.photo if focal else replace(finding.photo, focal_px=None)
    return replace(finding, photo=photo, objects=tuple(objects), markers=markers)


def diameters_mm(objects, scale, form="disc"):
    return 2 * np.sqrt(areas(true_rings(stacked([found.whole for found in objects]), scale, FORMS[form])) / np.pi)


def counted(sweep, findings):
    """Each photo's counted objects."""
    return [[finding.objects[i] for i in own] for finding, own in zip(findings, sweep.owned, strict=True)]


def face_mm2(sweep, findings):
    """The area of all counted ends that have a size."""
    total = 0
    for photo, (finding, own) in enumerate(zip(findings, sweep.owned, strict=True)):
        sized = [index for index in own if finding.objects[index].whole is not None]
        on_plane_mm = diameters_mm([finding.objects[index] for index in sized], sweep.scales[photo])
        total += np.pi / 4 * ((on_plane_mm * sweep.vantages[photo].farness(sweep.depths[photo][sized])) ** 2).sum()
    return total
