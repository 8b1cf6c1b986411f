"""What the worker process does. This is the one part of the service that loads OpenCV and the net."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from ...models import load_kind
from ...pipeline.core.detections import Detection
from ...pipeline.core.geometry import Floats, Point
from ...pipeline.core.kind import Kind
from ...pipeline.find import route, taps
from ...pipeline.find.options import FindOptions
from ...pipeline.imaging.overview import PlacedPhoto, mosaic
from ...pipeline.imaging.photo import Photo
from .. import durable
from .memory import require_memory_for

_open: dict[Path, Photo] = {}
"""The last photo, so that taps on it are quick."""


def _photo(path: Path, *, afresh: bool = False) -> Photo:
    if afresh or path not in _open:
        _open.clear()
        require_memory_for(path)
        _open[path] = Photo.read(path)
    return _open[path]


def warm_up() -> None:
    """Run the usual kind once, so that the first photo does not wait for its libraries and its net."""
    route.find(Photo.of(np.zeros((96, 128, 3), np.uint8)), load_kind("logs"))


def find(path: Path, kind: Kind, options: FindOptions) -> bytes:
    """Detections as JSON. It starts from the file unless examples refine the last search, as the library call does."""
    refines = bool(options.examples or options.counter_examples)
    detections = route.find(_photo(path, afresh=not refines), kind, options)
    return durable.encoded(replace(detections, photo=replace(detections.photo, name=path.name)).to_json())


def outline_at(
    path: Path, kind: Kind, point: Point, neighbours: Sequence[Detection], use_net: bool, shown: Detection | None
) -> Detection:
    return taps.outline_at(_photo(path), kind, point, neighbours, use_net=use_net, shown=shown)[0]


def save_as_kind(
    folder: Path,
    name: str,
    path: Path,
    options: FindOptions,
    start: Kind,
    wanted: Sequence[Detection],
    aside: Sequence[Detection],
) -> None:
    from ...models.saving import save_kind  # Here, so that counting logs never loads the prompted net's code.

    save_kind(
        folder, name, _photo(path), options.examples, options.counter_examples, start=start, wanted=wanted, aside=aside
    )


def picture(path: Path, long_side_px: int) -> bytes:
    """An upright JPEG that any browser shows, with no EXIF."""
    jpeg = io.BytesIO()
    Image.fromarray(_photo(path).fitted(long_side_px).pixels).save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()


def overview(photos: Sequence[PlacedPhoto], to_picture: Floats, size: tuple[int, int]) -> bytes:
    mosaic(photos, to_picture, size).save(jpeg := io.BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()


JOBS = (warm_up, find, outline_at, save_as_kind, picture, overview)
