"""What passes between the server and the camera's process."""

from dataclasses import dataclass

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
class LensCalibration:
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


def optics(camera: CameraInfo, rotation: int, lens: LensCalibration | None) -> str:
    """Names all that decides where a point falls in a still. A scale holds only for stills with the same optics."""
    calibration = f" lens {lens.focal_px:.4f}" if lens and lens.fits(camera) else ""
    return f"{camera.model} {camera.width}x{camera.height} turned {rotation}{calibration}"


@dataclass(frozen=True)
class Still:
    jpeg: bytes
    focal_px: float | None
    optics: str


@dataclass(frozen=True)
class Working:
    """No answer yet, but the next word will come within this time."""

    patience_s: float
