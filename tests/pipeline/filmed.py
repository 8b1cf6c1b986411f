"""A video of a walk along a rendered stack, by a hand that wavers and shakes."""

import math
import shutil
import subprocess

import numpy as np
import pytest

from tallycam.pipeline.render import Pinhole, Placard, long_stack, photograph
from tests.pipeline.survey.field import JUT_MM, SET_BACK_SHARE

SPEED_MM_S, DISTANCE_MM = 1000, 4300


def film(path, length_m, seed=0, size=(1920, 1080), rate=10, proud_mm=300):
    """Writes it as H.264, and gives the stack."""
    stack, rng = long_stack(length_m, seed, JUT_MM, SET_BACK_SHARE), np.random.default_rng([seed, 9])
    low, high = stack.rings_mm.min(axis=(0, 1)), stack.rings_mm.max(axis=(0, 1))
    sheets, phases = [Placard((low[0] - 150, -150, -proud_mm))], rng.uniform(0, 7, 4)
    source = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", rate, "-i", "-")
    encoding = ("-c:v", "libx264", "-preset", "ultrafast", "-crf", 20, "-g", rate, "-pix_fmt", "yuv420p")
    with subprocess.Popen(_command(*source, *encoding, path), stdin=subprocess.PIPE) as encoder:
        for x in np.arange(low[0] + 900, high[0] - 900, SPEED_MM_S / rate):
            away, yaw, roll, bob = np.sin(x / np.array([2500, 900, 600, 120]) + phases)
            shake_px = size[0] / 300 * abs(math.sin(x / 110)) * rng.random()
            camera = Pinhole(
                size, (x, low[1] / 2 + 15 * bob), DISTANCE_MM + 300 * away, (4 * yaw, 4), 28, roll, 0, shake_px
            )
            encoder.stdin.write(photograph(stack, camera, sheets).pixels.tobytes())
    return stack


def convert(*arguments):
    subprocess.run(_command(*arguments), check=True)


def _command(*arguments):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg to make a video")
    return ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
