"""A rendered photo and its truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from ..core.detections import Detection, Detections, Marker, PhotoInfo
from ..core.geometry import Floats, Indices, Points, areas
from ..imaging.photo import Photo, Pixels
from .camera import Pinhole

MIN_SHARE_IN_SIGHT = 0.3
"""An object that shows less is not in the truth."""
CLEAR_SHARE = 0.95


@dataclass(frozen=True, eq=False)
class Shot:
    """The truth is there at once; the pixels are painted when they are first asked for."""

    finding: Detections
    """The true outlines and markers."""
    diameters_mm: Floats
    """Of the finding's objects, over bark."""
    ids: Indices
    """Which of the scene's objects they are; the same in every photo of a walk."""
    camera: Pinhole
    paint: Callable[[], Pixels]
    trace_wood: Callable[[], Points] | None = None
    """For logs: the rings at which their bark begins."""

    @classmethod
    def of(
        cls,
        kind: str,
        camera: Pinhole,
        seen: dict[int, Detection | None],
        diameters_mm: Floats,
        markers: Sequence[Marker],
        paint: Callable[[], Pixels],
    ) -> "Shot":
        objects = {index: found for index, found in seen.items() if found}
        ids = np.array(list(objects), np.intp)
        in_sight = tuple(each for each in markers if ((each.corners > 0) & (each.corners < camera.size)).all())
        info = PhotoInfo(f"rendered-{kind}", *camera.size, camera.focal_px)
        return cls(
            Detections(info, kind, "truth", tuple(objects.values()), in_sight), diameters_mm[ids], ids, camera, paint
        )

    @property
    def count(self) -> int:
        return len(self.ids)

    @cached_property
    def pixels(self) -> Pixels:
        return self.paint()

    @property
    def photo(self) -> Photo:
        return Photo.of(self.pixels, self.finding.photo.name, self.camera.focal_px)

    def save(self, path: Path) -> Path:
        """Write it as a camera would, with its focal length."""
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = round(self.camera.focal_mm)
        Image.fromarray(self.pixels).save(path, quality=90, exif=exif.tobytes())
        return path


def as_found(whole: Points, visible: Points, size: tuple[int, int]) -> Detection | None:
    """An object of which others leave `visible` uncovered, as it shows in a frame of this size."""
    outline = visible.clip(0, size)
    if outline.shape == whole.shape and (outline == whole).all():
        return Detection.outlined(whole)
    if areas(outline) < MIN_SHARE_IN_SIGHT * areas(whole):
        return None
    cut_off = bool(((whole < 0) | (whole > size)).any())
    return Detection(
        (outline,), whole, 1.0, cut_off=cut_off, hidden=bool(areas(visible) < CLEAR_SHARE * areas(whole.clip(0, size)))
    )
