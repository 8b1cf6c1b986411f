"""A stand-in for picamera2, for the camera's process to import. It does as the file $CAMERA_SCRIPT says at that moment.

As with the real one, a frame lives in a buffer that the next overwrites, outside the process's own memory.
"""

import json
import os
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np


def _script():
    return json.loads(Path(os.environ["CAMERA_SCRIPT"]).read_text())


def _note(call):
    with Path(os.environ["CAMERA_SCRIPT"]).with_suffix(".calls").open("a") as calls:
        print(json.dumps(call), file=calls)


def _picture(index):
    frames = _script()["frames"]
    return np.load(frames[index % len(frames)], mmap_mode="r")


def _suffer(frames_given):
    script = _script()
    if frames_given >= script.get("after_frames", 0):
        if script.get("fault") == "hang":
            _note(["hanging"])
            time.sleep(600)
        if script.get("fault") == "timeout":
            raise TimeoutError
        if script.get("fault") == "crash":
            os._exit(1)


class MappedArray:
    def __init__(self, request, stream, reshape=True, write=True):
        assert stream == "main"
        self._request = request

    def __enter__(self):
        self.array = _picture(self._request)
        return self

    def __exit__(self, exc_type, exc_value, exc_traceback):
        self.array._mmap.close()


class Picamera2:
    @staticmethod
    def global_camera_info():
        module = {"Model": _script()["model"], "Id": "/base/soc/i2c0mux/i2c@1/sensor@1a", "Num": 0}
        return [] if _script().get("fault") == "missing" else [module]

    def __init__(self, camera_num=0, verbose_console=None, tuning=None, allocator=None):
        if _script().get("fault") == "busy":
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.sensor_resolution = _picture(0).shape[1::-1]
        self.camera_controls = {"AeExposureMode": (0, 3, 0)} | ({"AfMode": (0, 2, 0)} if self._focuses() else {})
        self._frames_given = 0

    def create_still_configuration(
        self, main={}, lores=None, raw={}, transform=None, colour_space=None, buffer_count=1, controls={},  # noqa: B006
        display=None, encode=None, queue=True, sensor={}, use_case="still",  # noqa: B006
    ):  # fmt: skip
        return {"main": main, "lores": lores, "buffer_count": buffer_count, "controls": controls}

    def configure(self, camera_config=None):
        _note(["configure", camera_config])
        self.set_controls(camera_config["controls"])
        self._config = camera_config

    def start(self, config=None, show_preview=False):
        _note(["start"])

    def set_controls(self, controls):
        if unknown := controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {unknown.pop()} is not advertised by libcamera")

    def autofocus_cycle(self, wait=None, signal_function=None):
        assert wait, "without a limit, this can wait for ever"
        self.set_controls({"AfMode": 1})
        _note(["focus"])
        return True

    def capture_array(self, name="main", wait=None, signal_function=None):
        assert name == "lores"
        assert wait
        _suffer(self._frames_given)
        small = cv2.resize(_picture(0), self._config["lores"]["size"], interpolation=cv2.INTER_NEAREST)
        padded_to_stride = cv2.copyMakeBorder(small, 0, 0, 0, 64, cv2.BORDER_CONSTANT)
        return cv2.cvtColor(padded_to_stride, cv2.COLOR_BGR2YUV_I420)

    @contextmanager
    def captured_request(self, wait=None, flush=None):
        assert wait
        assert flush, "a frame from before the press would do"
        _suffer(self._frames_given)
        yield self._frames_given
        self._frames_given += 1

    def _focuses(self):
        return _script()["model"].startswith("imx708")
