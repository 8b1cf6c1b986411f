"""From a sensor's frames to a JPEG."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np
from PIL import ExifTags, Image

from .messages import LensCalibration
from .sensor import Frame

STILL_QUALITY = 92
PREVIEW_QUALITY = 70
SHARPNESS_BANDS = 8
SHARPNESS_BAND_ROWS = 48
STRIP_ROWS = 32
EXIF_ORIENTATION = {0: 1, 90: 6, 180: 3, 270: 8}


def sharpness(frame: Frame) -> float:
    """The strength of fine detail, in bands across the frame, since blur from a shaking hand is everywhere."""
    tops = np.linspace(0, max(0, len(frame) - SHARPNESS_BAND_ROWS), SHARPNESS_BANDS).astype(int)
    bands = (frame[top : top + SHARPNESS_BAND_ROWS, :, 1] for top in tops)
    return sum(cv2.norm(cv2.Laplacian(band, cv2.CV_16S, ksize=5), cv2.NORM_L2SQR) for band in bands)


def sharpest(frames: Iterable[Frame]) -> Frame:
    """Holds one copy, however long the burst."""
    best: Frame = np.empty(0, np.uint8)
    best_score = -1.0
    for frame in frames:
        if (score := sharpness(frame)) > best_score:
            best, best_score = best if best.size else np.empty(frame.shape, np.uint8), score
            np.copyto(best, frame)
    return best


def undistort(frame: Frame, lens: LensCalibration) -> None:
    """Make it as a pinhole camera of the same focal length would see it, with its axis through the middle.

    In place, because a second frame is a tenth of a Zero's memory. A finished strip waits until no later one needs
    the rows that it replaces.
    """
    waiting: deque[tuple[int, cv2.typing.MatLike]] = deque()
    for top in range(0, lens.height, STRIP_ROWS):
        whole_px, fractions = _sources(lens, top, min(STRIP_ROWS, lens.height - top))
        first_needed_row = int(whole_px[0, :, 1].min())
        while waiting and waiting[0][0] + STRIP_ROWS <= first_needed_row:
            _paste(frame, *waiting.popleft())
        waiting.append((top, cv2.remap(frame, whole_px, fractions, cv2.INTER_LINEAR)))
    for top, strip in waiting:
        _paste(frame, top, strip)


def _sources(lens: LensCalibration, top: int, rows: int) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
    """Where on the sensor each pixel of these rows of the undistorted picture lies."""

    def matrix(centre_x_px: float, centre_y_px: float) -> cv2.typing.MatLike:
        return np.array([[lens.focal_px, 0, centre_x_px], [0, lens.focal_px, centre_y_px], [0, 0, 1]])

    actual = matrix(lens.centre_x_px, lens.centre_y_px)
    ideal = matrix((lens.width - 1) / 2, (lens.height - 1) / 2 - top)
    terms = np.array([lens.k1, lens.k2, 0, 0])
    return cv2.initUndistortRectifyMap(actual, terms, np.eye(3), ideal, (lens.width, rows), cv2.CV_16SC2)


def _paste(frame: Frame, top: int, strip: cv2.typing.MatLike) -> None:
    frame[top : top + len(strip)] = strip


def still_jpeg(frame: Frame, rotation: int, model: str) -> bytes:
    """The turn goes in the header, because turning the pixels would hold a second copy of them."""
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: EXIF_ORIENTATION[rotation], ExifTags.Base.Model: model})
    header = np.frombuffer(exif.tobytes().removeprefix(b"Exif\0\0"), np.uint8)
    quality = [cv2.IMWRITE_JPEG_QUALITY, STILL_QUALITY]
    return cv2.imencodeWithMetadata(".jpg", frame, [cv2.IMAGE_METADATA_EXIF], [header], quality)[1].tobytes()


def preview_jpeg(frame: Frame, rotation: int) -> bytes:
    upright = np.rot90(frame, -rotation // 90)
    return cv2.imencode(".jpg", upright, [cv2.IMWRITE_JPEG_QUALITY, PREVIEW_QUALITY])[1].tobytes()
