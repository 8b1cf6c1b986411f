"""Directs the stand-in for picamera2."""

import json
from pathlib import Path

import numpy as np

DOUBLE_DIR = Path(__file__).with_name("double")


class PiDouble:
    def __init__(self, folder, bgr_frames, model="imx708"):
        self._file = folder / "camera.json"
        self._script = {"model": model, "frames": [str(folder / f"frame{i}.npy") for i in range(len(bgr_frames))]}
        for path, frame in zip(self._script["frames"], bgr_frames, strict=True):
            np.save(path, frame)
        self.environment = {"PYTHONPATH": str(DOUBLE_DIR), "CAMERA_SCRIPT": str(self._file)}
        self.suffer(None)

    def plugged_in(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        return self

    def suffer(self, fault, after_frames=0):
        draft = self._file.with_suffix(".draft")
        draft.write_text(json.dumps(self._script | {"fault": fault, "after_frames": after_frames}))
        draft.replace(self._file)

    def calls(self):
        file = self._file.with_suffix(".calls")
        return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
