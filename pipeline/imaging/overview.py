"""One picture of a whole sweep."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..core.geometry import Floats, Points
from ..core.homography import local_zoom, mapped, similarity
from ..core.lens import Lens
from .picture import upright_copy

MAX_WIDTH_PX, MAX_HEIGHT_PX, MAX_PIXELS = 8000, 1200, 3_000_000
MARGIN_SHARE = 0.12
SEAM_STEP_PX, MESH_PX = 4, 32
BLANK = (40, 40, 40)


class PlacedPhoto(NamedTuple):
    path: Path
    to_plane: Floats
    """From straightened pixels."""
    lens: Lens


def mosaic(photos: Sequence[PlacedPhoto], to_picture: Floats, size: tuple[int, int]) -> Image.Image:
    """Each place from the photo that looks at it most squarely. It holds one photo in memory at a time."""
    picture = Image.new("RGB", size, BLANK)
    best = np.zeros((size[1] // SEAM_STEP_PX + 1, size[0] // SEAM_STEP_PX + 1))
    for photo in photos:
        _paste(picture, best, photo.path, photo.lens, to_picture @ photo.to_plane)
    return picture


def fitting(points: Points) -> tuple[Floats, tuple[int, int]]:
    """The map from the plane to a picture that holds these points, and its size."""
    margin = MARGIN_SHARE * np.ptp(points, axis=0).min() + 1e-9
    low, span = points.min(axis=0) - margin, np.ptp(points, axis=0) + 2 * margin
    zoom = min(MAX_WIDTH_PX / span[0], MAX_HEIGHT_PX / span[1], (MAX_PIXELS / span.prod()) ** 0.5)
    width, height = np.ceil(span * zoom).astype(int).tolist()
    return similarity(zoom, -zoom * complex(*low)), (width, height)


def _paste(picture: Image.Image, best: Floats, path: Path, lens: Lens, to_picture: Floats) -> None:
    """`best` holds, on a coarse grid, how far inside its photo each place of the picture is so far."""
    to_photo, photo_size = np.linalg.inv(to_picture), np.array(lens.photo_size)
    grid = (np.moveaxis(np.indices(best.shape)[::-1], 0, -1) + 0.5) * SEAM_STEP_PX
    ahead = (grid @ to_photo[2, :2] + to_photo[2, 2]) * np.linalg.det(to_photo) > 0
    inside = (0.5 - np.abs(lens.bent(mapped(to_photo, grid)) / photo_size - 0.5)).clip(0).prod(axis=-1) * ahead
    rows, columns = np.nonzero(better := inside > best)
    if not len(rows):
        return
    np.maximum(best, inside, out=best)
    mask = Image.fromarray(better[:, columns.min() : columns.max() + 1])
    mask, left = mask.resize((mask.width * SEAM_STEP_PX, mask.height * SEAM_STEP_PX)), int(columns.min()) * SEAM_STEP_PX
    longest = max(1, round(photo_size.max() * float(local_zoom(to_picture, photo_size[None] / 2)[0])))
    small = upright_copy(path, longest)
    corners = np.moveaxis(np.mgrid[: mask.width : MESH_PX, : mask.height : MESH_PX], 0, -1).reshape(-1, 1, 2)
    cells = corners + MESH_PX * np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
    sources = lens.bent(mapped(to_photo, cells + np.array([left, 0.0]))) * small.size / photo_size
    mesh = list(zip(cells[:, ::2].reshape(-1, 4).tolist(), sources.reshape(-1, 8).tolist(), strict=True))
    picture.paste(small.transform(mask.size, Image.Transform.MESH, mesh, Image.Resampling.BILINEAR), (left, 0), mask)
