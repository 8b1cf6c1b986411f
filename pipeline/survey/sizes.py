"""From outlines and a camera to places and sizes."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.detections import Detection, PhotoInfo
from ..core.geometry import Floats, Indices, Points, areas, moments, stacked
from ..core.kind import Form
from .camera import Camera
from .record import IN_FRAME, OBJECT, SIGHTING, Rows
from .solids import true_midlines, true_rings

BATCH_POINTS = 100_000
UNLIKE_SIZES = 0.12


def sightings_of(detections: Sequence[Detection], photo: int, info: PhotoInfo) -> Rows:
    """Of no object as yet."""
    sightings = np.zeros(len(detections), SIGHTING)
    sightings["photo"], sightings["cut_at"] = photo, IN_FRAME
    sightings["confidence"] = [found.confidence for found in detections]
    sightings["hidden"] = [found.hidden for found in detections]
    for batch, rings in _batches([found.outline for found in detections]):
        sightings["centre_px"][batch] = moments(rings)[0]
    for index, found in enumerate(detections):
        if found.cut_off:
            room_px = np.r_[found.outline.min(axis=0), (info.width, info.height) - found.outline.max(axis=0)]
            sightings["cut_at"][index] = room_px.argmin()
    return sightings


def objects_of(detections: Sequence[Detection], camera: Camera, form: Form, z: Floats) -> Rows:
    """At these depths. One that shows too little for a size has the place and radius of its visible part."""
    objects, scale = np.zeros(len(detections), OBJECT), camera.scale
    sizes_mm = np.full((len(detections), 3), np.nan)
    for batch, rings_px in _batches([found.outline if found.whole is None else found.whole for found in detections]):
        rings = true_rings(rings_px, scale, form) if scale else camera.vantage.on_plane(rings_px)
        (centres, covariances), area = moments(rings), areas(rings)
        circles = camera.vantage.at_depth(np.c_[centres, np.sqrt(area / np.pi)], z[batch])
        objects["place"][batch], objects["radius"][batch] = np.c_[circles[:, :2], z[batch]], circles[:, 2]
        if not scale:
            continue
        length, width = _extents(rings, covariances)
        if paths := {at: path for at, index in enumerate(batch) if (path := detections[index].midline) is not None}:
            long = list(paths)
            midlines = true_midlines(stacked(list(paths.values())), rings_px[long], scale, form)
            length[long] = np.linalg.norm(np.diff(midlines, axis=1), axis=2).sum(axis=1)
            # A bent body's extent is not its width, so take that of the ellipse with its length and area.
            width[long] = np.minimum(width[long], 4 / np.pi * area[long] / np.maximum(length[long], 1e-9))
        sizes_mm[batch] = np.c_[2 * np.sqrt(area / np.pi), length, width] * camera.vantage.farness(z[batch])[:, None]
    sizes_mm[np.array([found.whole is None for found in detections], bool) | ~(sizes_mm[:, 0] > 0)] = np.nan
    objects["diameter_mm"], objects["length_mm"], objects["width_mm"] = sizes_mm.T
    objects["fork_share"] = [found.fork_share or np.nan for found in detections]
    objects["bark_share"] = np.array([found.bark_share for found in detections], float)
    return objects


def averaged(objects: Rows, object_of: Indices, diameters_mm: Floats, weights: Floats) -> None:
    """Size each object, in place, by all its sightings. One that differs much from the others counts for little."""
    ratios = diameters_mm / objects["diameter_mm"][object_of]
    ratios, weights = np.nan_to_num(ratios, nan=1), np.where(np.isnan(ratios), 1e-30, weights)
    means = np.bincount(object_of, weights * ratios) / np.bincount(object_of, weights)
    weights = weights / (1 + ((ratios / means[object_of] - 1) / UNLIKE_SIZES) ** 4)
    for size in ("radius", "diameter_mm", "length_mm", "width_mm"):
        objects[size] *= np.bincount(object_of, weights * ratios) / np.bincount(object_of, weights)


def _batches(rings: Sequence[Points]) -> Iterator[tuple[list[int], Points]]:
    """Rings of like lengths together, so that one long ring does not pad all the others."""
    longest_first = sorted(range(len(rings)), key=lambda index: -len(rings[index]))
    while longest_first:
        count = max(1, BATCH_POINTS // len(rings[longest_first[0]]))
        batch, longest_first = longest_first[:count], longest_first[count:]
        yield batch, stacked([rings[index] for index in batch]).astype(np.float64)


def _extents(rings: Points, covariances: Floats) -> tuple[Floats, Floats]:
    """Along each ring's two axes, the longer first."""
    angle = np.arctan2(2 * covariances[:, 0, 1], covariances[:, 0, 0] - covariances[:, 1, 1])[:, None] / 2
    x, y, cos, sin = rings[..., 0], rings[..., 1], np.cos(angle), np.sin(angle)
    along, across = np.ptp(x * cos + y * sin, axis=1), np.ptp(y * cos - x * sin, axis=1)
    return np.maximum(along, across), np.minimum(along, across)
