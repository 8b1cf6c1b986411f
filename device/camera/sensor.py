"""What every kind of camera offers."""

from collections.abc import Callable, Iterator
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from .messages import CameraInfo

Frame = NDArray[np.uint8]
"""BGR, as cameras give it and OpenCV encodes it."""
Allow = Callable[[float], None]
"""Tells the server how many seconds the next step may take."""

BURST_FRAMES = 3
PREVIEW_WIDTH_PX = 640
SETTLING_S = 1.0
"""For exposure and white balance, after the camera starts."""


class Sensor(Protocol):
    info: CameraInfo

    def preview(self) -> Frame: ...

    def burst(self) -> Iterator[Frame]:
        """Full-size frames taken after the call. Each is valid only until the next is asked for."""


def shrunk(frame: Frame, long_side_px: int) -> Frame:
    zoom = min(1.0, long_side_px / max(frame.shape[:2]))
    return np.asarray(cv2.resize(frame, None, None, zoom, zoom, cv2.INTER_AREA), np.uint8)
