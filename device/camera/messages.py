"""What passes between the server and the camera's process."""

import pickle
import socket
from dataclasses import dataclass
from typing import Any

BOARD_CORNERS = (9, 6)
"""Where the calibration board's squares meet, across and down."""
BoardView = list[tuple[float, float]]
"""Those corners in one photo, row by row, in the sensor's pixels."""


@dataclass(frozen=True)
class CameraInfo:
    model: str
    width: int
    height: int
    focal_px: float | None = None
    """The maker's figure, where the lens is known."""


@dataclass(frozen=True)
class Lens:
    """A calibration, in the sensor's pixels as OpenCV counts them. It holds for one camera at one size."""

    model: str
    width: int
    height: int
    focal_px: float
    centre_x_px: float
    centre_y_px: float
    k1: float
    k2: float
    error_px: float

    def fits(self, camera: CameraInfo) -> bool:
        return (self.model, self.width, self.height) == (camera.model, camera.width, camera.height)


@dataclass(frozen=True)
class Still:
    jpeg: bytes
    focal_px: float | None
    optics: str
    """Names the camera, size, turn and calibration. A scale taken from one still holds only for others like it."""


@dataclass(frozen=True)
class Working:
    """No answer yet, but the next word will come within this time."""

    patience_s: float


class Link:
    """Objects over a socket that only the two processes hold."""

    def __init__(self, end: socket.socket) -> None:
        self._end = end
        self._incoming = end.makefile("rb")

    def send(self, message: object) -> None:
        self._end.sendall(pickle.dumps(message))

    def receive(self, timeout_s: float | None = None) -> Any:
        self._end.settimeout(timeout_s)
        return pickle.load(self._incoming)

    def close(self) -> None:
        self._incoming.close()
        self._end.close()
