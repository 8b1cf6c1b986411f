"""The camera's own process: answers the client's requests, which come over the socket that is its standard input."""

import logging
import os
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ...pipeline.core.errors import TallyError
from ..link import link_to_parent
from .develop import preview_jpeg, sharpest, still_jpeg, undistort
from .devices import usb_cameras
from .lens_fit import find_board, fit_lens
from .messages import BoardView, CameraInfo, LensCalibration, Still, Working, optics
from .pi import PiSensor
from .sensor import Allow, Sensor
from .usb import UsbSensor

COMPUTING_S = 60.0
"""For steps that do not touch the camera, and so cannot hang with it."""


def open_sensor(source: str, shots_taken: int, allow: Allow) -> Sensor:
    name, _, detail = source.partition(":")
    if name == "folder":
        from .folder import FolderSensor  # Its decoders are of no use to a real camera, and take memory.

        return FolderSensor(Path(detail), shots_taken, allow)
    if name == "usb":
        return UsbSensor(int(detail or 0), allow)
    try:
        return PiSensor(int(detail or 0), allow)
    except TallyError as error:
        if name == "auto" and error.code == "camera_missing" and usb_cameras():
            return UsbSensor(0, allow)
        raise


class Requests:
    """One method for each thing that the client may ask."""

    def __init__(self, source: str, shots_taken: int, allow: Allow) -> None:
        self._source = source
        self._shots_taken = shots_taken
        self._allow = allow

    @cached_property
    def _sensor(self) -> Sensor:
        return open_sensor(self._source, self._shots_taken, self._allow)

    def describe(self) -> CameraInfo:
        self._sensor.preview()
        return self._sensor.info

    def preview(self, rotation: int) -> bytes:
        return preview_jpeg(self._sensor.preview(), rotation)

    def still(self, rotation: int, lens: LensCalibration | None) -> Still:
        frame = sharpest(self._sensor.burst())
        self._allow(COMPUTING_S)
        camera = self._sensor.info
        focal_px = camera.focal_px
        if lens and lens.fits(camera):
            undistort(frame, lens)
            focal_px = lens.focal_px
        return Still(still_jpeg(frame, rotation, camera.model), focal_px, optics(camera, rotation, lens))

    def view_board(self) -> tuple[CameraInfo, BoardView]:
        frame = sharpest(self._sensor.burst())
        self._allow(COMPUTING_S)
        return self._sensor.info, find_board(frame)

    def calibrate(self, camera: CameraInfo, views: list[BoardView]) -> LensCalibration:
        self._allow(COMPUTING_S)
        return fit_lens(camera, views)


def answer(requests: Requests, name: str, arguments: tuple[object, ...]) -> object:
    try:
        return getattr(requests, name)(*arguments)
    except TallyError as error:
        return error
    except TimeoutError:
        return TallyError(
            "camera_hung", "The camera gives no picture, and has been reset. If it happens again, check its cable."
        )
    except Exception as error:
        logging.exception("The camera failed")
        return TallyError(
            "camera_failed", "The camera failed, and has been reset. It said: {reason}", reason=str(error)
        )


def main(source: str, shots_taken: str) -> None:
    link = link_to_parent()
    requests = Requests(source, int(shots_taken), lambda seconds: link.send(Working(seconds)))
    with suppress(EOFError, OSError):
        while True:
            link.send(answer(requests, *link.receive()))
    os._exit(0)  # The server has gone, and picamera2's exit handler could hang.


if __name__ == "__main__":
    main(*sys.argv[1:])
