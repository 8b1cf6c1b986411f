"""What the box knows of its own optics: the lens's calibration, and the scale of a camera that does not move."""

import json
import threading
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..pipeline.core.errors import TallyError
from ..pipeline.core.messages import Message
from ..pipeline.summary.language import tr
from . import durable
from .camera.client import CameraClient
from .camera.messages import BoardView, CameraInfo, LensCalibration

MIN_VIEWS = 6
MAX_VIEWS = 30
CORNER_SHARE = 0.2
"""A corner of the frame is known once the board has come this near to both its edges."""
CORNERS = {
    "top left": Message("top left"),
    "top right": Message("top right"),
    "bottom right": Message("bottom right"),
    "bottom left": Message("bottom left"),
}


@dataclass(frozen=True)
class FixedScale:
    optics: str
    """That of the still it was taken from."""
    scale: dict[str, Any]
    kept_at: str


Record = TypeVar("Record", LensCalibration, FixedScale)


class Kept(Generic[Record]):
    """A record in a file of its own. A damaged one is an error, since sizes would change silently without it."""

    def __init__(self, path: Path, record: type[Record], what: Message) -> None:
        self._path = path
        self._record: type[Record] = record
        self._what = what

    def read(self) -> Record | None:
        try:
            return self._record(**json.loads(self._path.read_bytes()))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, TypeError) as error:
            raise TallyError(
                "bad_calibration",
                "The {what} in {name} is damaged. Forget it on the box's camera screen.",
                what=self._what,
                name=self._path.name,
            ) from error

    def keep(self, record: Record) -> None:
        durable.write(self._path, durable.encoded(asdict(record)))

    def forget(self) -> None:
        with durable.disk_errors():
            self._path.unlink(missing_ok=True)
            durable.sync(self._path.parent)


class Calibration:
    """The photos of the board that have been taken so far."""

    def __init__(self, camera: CameraClient) -> None:
        self._camera = camera
        self._taken_with: CameraInfo | None = None
        self._views: list[BoardView] = []
        self._lock = threading.Lock()

    def add_view(self) -> None:
        if len(self._views) >= MAX_VIEWS:
            raise TallyError("too_many_views", "{most} photos are the limit. Finish, or start again.", most=MAX_VIEWS)
        camera, view = self._camera.view_board()
        with self._lock:
            self._views = [*self._views, view] if camera == self._taken_with else [view]
            self._taken_with = camera

    def clear(self) -> None:
        with self._lock:
            self._views, self._taken_with = [], None

    def progress(self, rotation: int) -> dict[str, Any]:
        """Corners are named as the upright preview shows them."""
        camera, views = self._state()
        reached = _corners_reached(camera, views) if camera else set()
        missing = [name for place, name in enumerate(CORNERS) if (place - rotation // 90) % 4 not in reached]
        if missing:
            advice = tr(
                "Take a photo with the board far into the {corner} corner, tilted a little.", corner=CORNERS[missing[0]]
            )
        elif len(views) < MIN_VIEWS:
            advice = tr("Take a photo with the board in the middle, tilted 30° in a new direction.")
        else:
            advice = tr("That is enough. More photos make it a little better.")
        ready = not missing and len(views) >= MIN_VIEWS
        return {"views": len(views), "needed": MIN_VIEWS, "missing": missing, "ready": ready, "advice": advice}

    def solve(self, rotation: int) -> LensCalibration:
        camera, views = self._state()
        if not camera:
            raise TallyError("too_few_views", "Take photos of the board first.")
        if not (progress := self.progress(rotation))["ready"]:
            raise TallyError("too_few_views", text=progress["advice"])
        return self._camera.calibrate(camera, views)

    def _state(self) -> tuple[CameraInfo | None, list[BoardView]]:
        with self._lock:
            return self._taken_with, self._views


def _corners_reached(camera: CameraInfo, views: list[BoardView]) -> set[int]:
    """Clockwise from the sensor's top left. Distortion is largest there, and cannot be guessed from the middle."""
    shares = [(x / camera.width, y / camera.height) for view in views for x, y in view]
    return {
        place
        for place, (corner_x, corner_y) in enumerate([(0, 0), (1, 0), (1, 1), (0, 1)])
        if any(max(abs(x - corner_x), abs(y - corner_y)) < CORNER_SHARE for x, y in shares)
    }
