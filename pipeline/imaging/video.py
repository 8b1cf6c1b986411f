"""The stills of a video that are worth measuring: sharp ones, each a step along from the last.

web/static/js/video.js picks them on the phone by the same rule.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, cast

import cv2
import numpy as np

from ..core.errors import TallyError
from .photo import Pixels

MAX_SECONDS, MAX_STILLS, MAX_FRAME_PIXELS = 600, 200, 36_000_000
LOOKS_A_SECOND = 10
STEP, LEEWAY = 0.2, 0.08
"""In frames' widths: how far apart stills are, and how much further a sharper one is looked for."""
FIRST_STILLS, FIRST_STEPS_SHARE = 3, 0.3
"""The first lie closer together, so that a sheet at the very start shows twice."""
SHARP_PX, SHRINK = 640, 4
LEAST_SHARE_READ = 0.9


class VideoFrame(NamedTuple):
    seconds: float
    place: complex
    """How far the picture has moved since the start, in its own width and height."""
    sharpness: float
    bgr: Pixels


def write_stills(video: Path, folder: Path, report: Callable[[float], None] = lambda _: None) -> list[Path]:
    """Upright JPEGs, named by their time. `report` is told what share of the video is done."""
    stills: list[Path] = []
    with _opened(video) as capture:
        for look in _chosen(_looks(capture, report)):
            if len(stills) == MAX_STILLS:
                raise TallyError("too_large.walk", most=MAX_STILLS)
            stills.append(folder / f"{video.name[-80:]} at {look.seconds:.1f} s.jpg")
            stills[-1].write_bytes(cv2.imencode(".jpg", look.bgr, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes())
    return stills


@contextmanager
def _opened(video: Path) -> Iterator[cv2.VideoCapture]:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        file = video.open("rb")
    except FileNotFoundError as error:
        raise TallyError("not_found") from error
    except OSError as error:
        raise TallyError("unreadable", reason=error.strerror) from error
    with file:
        # From a stream, since FFmpeg would take a name for an address.
        capture = cv2.VideoCapture(cast(cv2.IStreamReader, file), cv2.CAP_FFMPEG, [])
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        try:
            yield capture
        finally:
            capture.release()


def _looks(capture: cv2.VideoCapture, report: Callable[[float], None]) -> Iterator[VideoFrame]:
    frames, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
    width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if min(frames, rate) <= 0 or min(width, height) < SHARP_PX / SHRINK:
        raise TallyError("not_a_video")
    if frames / rate > MAX_SECONDS or width * height > MAX_FRAME_PIXELS:
        raise TallyError("too_large.video", minutes=MAX_SECONDS // 60)
    place, before, read, every = 0j, None, 0, max(1, int(rate / LOOKS_A_SECOND))
    while capture.grab():
        if (read := read + 1) % every != 1 % every:
            continue
        bgr = capture.retrieve()[1]
        greens = cv2.resize(cv2.extractChannel(bgr, 1), None, None, *[SHARP_PX / max(bgr.shape)] * 2).astype(np.float32)
        small = cv2.resize(greens, None, None, 1 / SHRINK, 1 / SHRINK, cv2.INTER_AREA)
        if before is not None:
            window = cv2.createHanningWindow(small.shape[::-1], cv2.CV_32F)
            across, down = cv2.phaseCorrelate(before, small.copy(), window)[0]
            place += complex(across / small.shape[1], down / len(small))
        before = small
        yield VideoFrame((read - 1) / rate, place, float(np.square(np.diff(greens)).mean()), bgr)
        report(read / frames)
    if read < LEAST_SHARE_READ * frames:
        raise TallyError("damaged.video")


def _chosen(looks: Iterator[VideoFrame]) -> Iterator[VideoFrame]:
    """The sharpest at the start and after each step, and the last. Only two frames are held at a time."""
    last: VideoFrame | None = None
    best: VideoFrame | None = None
    start, taken = 0j, 0
    for look in looks:
        share = FIRST_STEPS_SHARE if taken < FIRST_STILLS else 1
        if best and abs(look.place - start) > share * LEEWAY:
            yield best
            last, best, taken = best, None, taken + 1
        if not best and (not last or abs(look.place - last.place) > share * STEP):
            start, best = look.place, look
        if best and look.sharpness > best.sharpness:
            best = look
    if best:
        yield best
    elif last and abs(look.place - last.place) > FIRST_STEPS_SHARE * STEP:
        yield look
