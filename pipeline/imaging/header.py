"""Opening a photo file and reading what its header says, without decoding it or loading OpenCV."""

import errno
import math
import mmap
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, cast

import pillow_heif
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from ..core.detections import PhotoInfo
from ..core.errors import TallyError

MAX_FILE_BYTES = 100_000_000
MAX_PIXELS = 250_000_000
FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF")
SUFFIXES = {".avif", ".heic", ".heif", ".hif", ".jfif", ".jpeg", ".jpg", ".mpo", ".png", ".tif", ".tiff", ".webp"}
VIDEO_SUFFIXES = {".m4v", ".mov", ".mp4"}
RAW_SUFFIXES = {".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".raf", ".rw2"}
DECODER_BYTES_A_PIXEL = {"HEIF": 7.5, "AVIF": 9.5, "WEBP": 16.0, "PNG": 4.0, "TIFF": 4.0}
COEFFICIENT_BYTES = 2.2
"""For each sample of a progressive JPEG, which is held whole."""
DECODER_ERRORS = (OSError, EOFError, SyntaxError, ValueError, RuntimeError, struct.error)
END_MARK = b"\xff\xd9"
SPARE_BYTES = 50 << 20
CAMERA_SHAPES = ((1, 1), (5 / 4, 5 / 4), (4 / 3, 4 / 3), (3 / 2, 3 / 2), (16 / 9, 16 / 9), (2, 2.25))
"""Ranges of the long side over the short. The last is that of phones' screens."""
FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS stands in its place, with a message of our own.


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The file as a lazy image. Whatever is wrong with it, now or while it is decoded, is a TallyError."""
    try:
        size_bytes = path.stat().st_size
        if size_bytes == 0:
            raise TallyError("empty_file")
        if size_bytes > MAX_FILE_BYTES:
            raise TallyError("too_large.file", size_mb=size_bytes / 1e6, most_mb=MAX_FILE_BYTES / 1e6)
        with Image.open(path, formats=FORMATS) as image:
            if ExifTags.Base.DNGVersion in getattr(image, "tag_v2", ()):  # Pillow would read its small preview.
                raise TallyError("not_an_image.raw")
            if (pixels := image.width * image.height) > MAX_PIXELS:
                raise TallyError("too_large.photo", size_mp=pixels / 1e6, most_mp=MAX_PIXELS / 1e6)
            yield image
    except FileNotFoundError as error:
        raise TallyError("not_found") from error
    except (PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise TallyError("unreadable", reason=error.strerror) from error
    except UnidentifiedImageError as error:
        raise TallyError("not_an_image.raw" if path.suffix.lower() in RAW_SUFFIXES else "not_an_image") from error
    except MemoryError as error:
        raise TallyError("out_of_memory") from error
    except DECODER_ERRORS as error:
        raise TallyError("out_of_memory" if _lacks_memory(path) else "damaged") from error


def decoder_bytes(image: Image.Image) -> int:
    """What decoding it takes, besides the picture. An ordinary JPEG is decoded small, and takes next to nothing."""
    if not image.info.get("progressive"):
        return int(image.width * image.height * DECODER_BYTES_A_PIXEL.get(image.format or "", 0))
    samples = [across * down for _, across, down, _ in cast(JpegImageFile, image).layer]
    return int(image.width * image.height * COEFFICIENT_BYTES * sum(samples) / max(samples))


def _lacks_memory(path: Path) -> bool:
    """The decoders report a failed allocation as they do a damaged file, so this tries one of the same size."""
    try:
        with Image.open(path, formats=FORMATS) as image:
            mmap.mmap(-1, decoder_bytes(image) + SPARE_BYTES, mmap.MAP_PRIVATE).close()
    except (MemoryError, *DECODER_ERRORS) as error:
        return isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM
    return False


def load(image: Image.Image) -> None:
    """A JPEG that lacks only its end mark is whole. Its last pixels tell that: libjpeg leaves missing ones grey."""
    if not isinstance(image, JpegImageFile) or image.info.get("progressive"):
        image.load()
        return
    with Path(os.fsdecode(image.filename)).open("rb") as file:
        file.seek(-len(END_MARK), os.SEEK_END)
        lacks_mark = file.read() != END_MARK
    try:
        image.load()
    except OSError:
        lacks_mark, ImageFile.LOAD_TRUNCATED_IMAGES = True, True
        try:
            image.load()
        finally:
            ImageFile.LOAD_TRUNCATED_IMAGES = False
    if lacks_mark and set(image.crop((0, image.height - 1, *image.size)).tobytes()[-48:]) == {128}:
        raise OSError("rows are missing")


def orientation(image: Image.Image) -> int:
    """The EXIF turn that the decoded pixels still need. Pillow turns a TIFF itself."""
    return 1 if image.format == "TIFF" else int(_exif(image).get(ExifTags.Base.Orientation) or 1)


def read_info(path: Path) -> PhotoInfo:
    with opened(path) as image:
        width, height = image.size[::-1] if orientation(image) in (5, 6, 7, 8) else image.size
        exif = _exif(image)
        shot, place = _section(exif, ExifTags.IFD.Exif), _place(_section(exif, ExifTags.IFD.GPSInfo))
        return PhotoInfo(str(path), width, height, _focal_px(shot, width, height), _taken_at(shot), *place)


def _exif(image: Image.Image) -> Image.Exif:
    # A PNG's own getexif decodes the whole picture, to look behind it.
    return Image.Image.getexif(image)


def _section(exif: Image.Exif, section: int) -> dict[int, Any]:
    try:
        return exif.get_ifd(section)
    except (OSError, SyntaxError, TypeError, ValueError, struct.error):
        return {}


def _figure(value: Any) -> float:
    """0 for what a camera writes where it does not know, such as 0/0."""
    try:
        figure = float(value[0] if isinstance(value, tuple) else value)
    except (IndexError, TypeError, ValueError, ZeroDivisionError):
        return 0
    return figure if math.isfinite(figure) else 0


def _focal_px(shot: dict[int, Any], width: int, height: int) -> float | None:
    """None after a digital zoom, which only some makers include, or a crop, which looks like any other resizing."""
    tags = ExifTags.Base
    equivalent_mm, zoom = _figure(shot.get(tags.FocalLengthIn35mmFilm)), _figure(shot.get(tags.DigitalZoomRatio))
    as_taken = sorted(_figure(shot.get(tag)) for tag in (tags.ExifImageWidth, tags.ExifImageHeight))
    shape = max(width, height) / min(width, height)
    is_whole = any(0.99 * least <= shape <= 1.01 * most for least, most in CAMERA_SHAPES)
    if equivalent_mm <= 0 or zoom > 1.01 or not is_whole or as_taken not in ([0, 0], sorted((width, height))):
        return None
    return equivalent_focal_px(equivalent_mm, width, height)


def equivalent_focal_px(equivalent_mm: float, width: int, height: int) -> float:
    """A 35 mm equivalent is that of the whole sensor, and a 16:9 or square photo is a crop of a 4:3 one."""
    long_px, short_px = max(width, height), min(width, height)
    if long_px > 1.6 * short_px:
        short_px = round(long_px * 3 / 4)
    elif long_px < 1.1 * short_px:
        long_px = round(short_px * 4 / 3)
    return equivalent_mm * math.hypot(long_px, short_px) / FULL_FRAME_DIAGONAL_MM


def _taken_at(shot: dict[int, Any]) -> str | None:
    told = (str(shot.get(tag)) for tag in (ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized))
    if not (taken := next(filter(None, map(_time, told)), None)):
        return None
    with suppress(ValueError):
        offset = datetime.strptime(str(shot.get(ExifTags.Base.OffsetTimeOriginal)).strip("\0 "), "%z")
        taken = taken.replace(tzinfo=offset.tzinfo)
    return taken.isoformat()


def _time(told: str) -> datetime | None:
    """Cameras part its numbers with all sorts of signs, and some leave out the seconds."""
    with suppress(TypeError, ValueError):
        return datetime.strptime(" ".join([*re.findall(r"\d+", told), "0"][:6]), "%Y %m %d %H %M %S")
    return None


def _place(gps: dict[int, Any]) -> tuple[float, float] | tuple[None, None]:
    def degrees(value_tag: int, side_tag: int) -> float:
        parts = gps[value_tag] if isinstance(gps[value_tag], tuple) else (gps[value_tag],)
        side = -1 if str(gps.get(side_tag)).strip("\0 ").upper()[:1] in ("S", "W") else 1
        return side * (float(parts[0]) + sum(_figure(part) / 60**place for place, part in enumerate(parts[1:], 1)))

    try:
        latitude = degrees(ExifTags.GPS.GPSLatitude, ExifTags.GPS.GPSLatitudeRef)
        longitude = degrees(ExifTags.GPS.GPSLongitude, ExifTags.GPS.GPSLongitudeRef)
    except (LookupError, TypeError, ValueError, ZeroDivisionError):
        return None, None
    # Android leaves zeros where it strips the place.
    known = (latitude, longitude) != (0, 0) and abs(latitude) <= 90 and abs(longitude) <= 180
    return (latitude, longitude) if known else (None, None)
