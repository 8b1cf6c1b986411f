"""The server's handle on the camera.

A camera can hang inside its driver, where no thread can be stopped. So it runs in a process of its own, which is
started on demand, killed when it falls silent or idle, and started afresh by the next request.
"""

import pickle
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from ...pipeline.core.errors import TallyError
from ..board import is_raspberry_pi
from ..link import Channel, start_child
from .devices import usb_cameras
from .messages import BoardView, CameraInfo, LensCalibration, Still, Working

LOADING_S = 30.0
"""A Zero 2 W is slow to import OpenCV."""
SILENCE_S = 5.0
IDLE_S = 60.0
PREVIEW_HOLD_S = 3.0
"""How long the last preview, or the reason for none, stands in for a new one."""


class CameraClient:
    def __init__(self, source: str) -> None:
        self.source = source
        self._process: subprocess.Popen[bytes] | None = None
        self._link: Channel | None = None
        self._idle: threading.Timer | None = None
        self._shots = 0
        self._last_preview: tuple[float, bytes | TallyError] | None = None
        self._talking = threading.Lock()
        self._job = threading.Lock()

    @property
    def expected(self) -> bool:
        """Whether a camera is worth offering, without starting one."""
        return is_raspberry_pi() or bool(usb_cameras()) if self.source == "auto" else self.source != "none"

    def preview(self, rotation: int = 0) -> bytes:
        """A small upright JPEG. Callers never queue, so a slow camera cannot use up the server's threads."""
        recent = self._recent_preview()
        if not isinstance(recent, TallyError) and not self._job.locked() and self._talking.acquire(blocking=False):
            try:
                recent = self._ask("preview", rotation)
            except TallyError as error:
                recent = error
            finally:
                self._talking.release()
            self._last_preview = (time.monotonic(), cast(bytes | TallyError, recent))
        if isinstance(recent, TallyError):
            raise TallyError.of(recent.notice)
        if recent is None:
            raise TallyError("camera_working", "The camera is starting or taking a photo.")
        return recent

    def describe(self) -> CameraInfo:
        """Of a camera that has just given a picture."""
        with self._turn():
            return cast(CameraInfo, self._ask("describe"))

    def still(self, rotation: int = 0, lens: LensCalibration | None = None) -> Still:
        """The sharpest of a burst, with the lens's distortion taken out if it is calibrated."""
        with self._turn(shots=1):
            return cast(Still, self._ask("still", rotation, lens))

    def view_board(self) -> tuple[CameraInfo, BoardView]:
        with self._turn(shots=1):
            return cast(tuple[CameraInfo, BoardView], self._ask("view_board"))

    def calibrate(self, camera: CameraInfo, views: list[BoardView]) -> LensCalibration:
        with self._turn():
            return cast(LensCalibration, self._ask("calibrate", camera, views))

    def switch_to(self, source: str) -> None:
        with self._turn():
            self._stop()
            self.source, self._shots, self._last_preview = source, 0, None

    def close(self) -> None:
        if process := self._process:
            process.kill()  # Ends the wait of whoever is talking to it.
        with self._talking:
            self._stop()

    def _recent_preview(self) -> bytes | TallyError | None:
        last = self._last_preview
        return last[1] if last and time.monotonic() - last[0] < PREVIEW_HOLD_S else None

    @contextmanager
    def _turn(self, shots: int = 0) -> Iterator[None]:
        if not self._job.acquire(blocking=False):
            raise TallyError("camera_working", "The camera is taking another photo. Try again in a moment.")
        try:
            with self._talking:
                try:
                    yield
                finally:
                    self._shots += shots
        finally:
            self._job.release()

    def _ask(self, request: str, *arguments: object) -> Any:
        try:
            answer = self._exchange((request, arguments))
        except TimeoutError:
            answer = TallyError("camera_hung", "The camera stopped answering, and has been reset. Try again.")
        except (OSError, EOFError, pickle.UnpicklingError):
            answer = TallyError("camera_failed", "The camera stopped, and has been reset. Try again.")
        if isinstance(answer, TallyError) and answer.code.startswith("camera_"):
            self._stop()
        else:
            self._stop_when_idle()
        if isinstance(answer, TallyError):
            raise answer
        return answer

    def _exchange(self, request: object) -> object:
        if self.source == "none":
            return TallyError("camera_off", "The camera is switched off in the box's settings.")
        link, patience_s = self._link, SILENCE_S
        if not link or not self._process or self._process.poll() is not None:
            link, patience_s = self._start(), LOADING_S
        link.send(request)
        while isinstance(answer := link.receive(patience_s), Working):
            patience_s = answer.patience_s
        return answer

    def _start(self) -> Channel:
        self._stop()
        self._process, self._link = start_child(f"{__package__}.process", self.source, str(self._shots))
        return self._link

    def _stop(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._process:
            self._process.kill()  # The kernel frees the camera, whereas the driver's own close can hang.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        if self._link:
            self._link.close()
        self._process = self._link = self._idle = None

    def _stop_when_idle(self) -> None:
        def stop() -> None:
            with self._talking:
                if self._idle is timer:
                    self._stop()

        if self._idle:
            self._idle.cancel()
        self._idle = timer = threading.Timer(IDLE_S, stop)
        timer.daemon = True
        timer.start()
