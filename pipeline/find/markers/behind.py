"""A marker's sheet is no object, and may hide some."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ...core.detections import Detection, Marker
from ...core.geometry import Floats, Points, moments, surrounded
from ...core.homography import SQUARE, fitted, mapped
from ...core.kind import Kind
from ...core.messages import Notice
from ...imaging.patch import values_at
from ...imaging.photo import Photo
from ..circles import circles_of, spots
from .sheet import sheet_of

OTHER_PAPER = (1.5, 1.5)
"""The most that the paper round someone else's marker is taken to be, in marker sides."""
PAPER_TOLERANCE = 0.13
MIN_SHARE_ON_SHEET = 0.6
PACKING = 0.75


def clear_of_markers(
    photo: Photo, objects: Sequence[Detection], markers: Sequence[Marker], kind: Kind
) -> tuple[tuple[Detection, ...], tuple[Notice, ...]]:
    """The objects but for those that are a marker or its paper, and a notice if the sheets hide any."""
    if not markers or not objects:
        return tuple(objects), ()
    circles = circles_of(objects)
    false = np.any([_share_on_sheet(photo, marker, spots(circles, 0.9)) > MIN_SHARE_ON_SHEET for marker in markers], 0)
    kept = tuple(found for found, is_sheet in zip(objects, false, strict=True) if not is_sheet)
    hidden = round(sum(_room_behind(marker, [found for found in kept if not found.stray]) for marker in markers))
    return kept, (Notice("marker_hides_objects", count=hidden, things=kind.named(hidden)),) if hidden else ()


def paper_px(marker: Marker) -> Points:
    return mapped(fitted(SQUARE, marker.corners), SQUARE * _paper(marker))


def _paper(marker: Marker) -> Floats:
    sheet = sheet_of(marker)
    return np.divide(sheet.paper_mm, sheet.side_mm) if sheet else np.array(OTHER_PAPER)


def _share_on_sheet(photo: Photo, marker: Marker, points: Points) -> Floats:
    """For each row of points. A coin that lies on the margin is within the paper, but is not paper-coloured."""
    from_marker, view = fitted(SQUARE, marker.corners), photo.decoded
    outward = np.abs(mapped(np.linalg.inv(from_marker), points))
    margin = mapped(from_marker, 1.07 * np.r_[SQUARE, (SQUARE + np.roll(SQUARE, 1, axis=0)) / 2])
    white = np.median(values_at(view.pixels, margin * view.zoom), axis=0)
    is_white = np.abs(values_at(view.pixels, points * view.zoom) - white).max(axis=-1) < PAPER_TOLERANCE * white.max()
    return np.asarray(((outward < 1.05).all(axis=-1) | (outward < _paper(marker)).all(axis=-1) & is_white).mean(axis=1))


def _room_behind(marker: Marker, objects: Sequence[Detection]) -> float:
    """How many objects of the usual size fit on the part of the sheet that no counted object accounts for."""
    if len(objects) < 4:
        return 0.0
    paper, to_marker = _paper(marker), fitted(marker.corners, SQUARE)
    circles = circles_of(objects)
    usual = 2 * np.median(circles[:, 2]) / np.linalg.norm(marker.corners[0] - marker.corners[1])
    is_near = np.all(np.abs(mapped(to_marker, circles[:, :2])) < paper + 2 * usual, axis=1).tolist()
    shapes = [
        moments(mapped(to_marker, found.outline if found.whole is None else found.whole))
        for found in compress(objects, is_near)
    ]
    centres = np.reshape([centre for centre, _ in shapes], (-1, 2))
    if not surrounded(np.zeros(2), centres, sectors=4):
        return 0.0
    reaches = np.sqrt([2 * np.trace(covariance) / PACKING for _, covariance in shapes])
    grid = np.stack(np.meshgrid(*[np.linspace(-0.95, 0.95, 12)] * 2), axis=-1).reshape(-1, 1, 2) * paper
    free = (np.linalg.norm(grid - centres, axis=-1) > reaches).all(axis=1).mean()
    return float(free * 4 * paper.prod() * PACKING / (np.pi * usual**2))
