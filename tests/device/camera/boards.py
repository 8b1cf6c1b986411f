"""Photos of the calibration board through a known lens."""

from functools import cache

import cv2
import numpy as np

from tallycam.device.camera.messages import BOARD_CORNERS, CameraInfo, LensCalibration

LENS = LensCalibration("folder", 960, 720, 800.0, 488.0, 353.0, -0.16, 0.05, 0.0)
CAMERA = CameraInfo(LENS.model, LENS.width, LENS.height)
MATRIX = np.array([[LENS.focal_px, 0, LENS.centre_x_px], [0, LENS.focal_px, LENS.centre_y_px], [0, 0, 1]])
TERMS = np.array([LENS.k1, LENS.k2, 0, 0])
CORNERS = np.array([(x - 4, y - 2.5, 0) for y in range(BOARD_CORNERS[1]) for x in range(BOARD_CORNERS[0])], float)
# The board's turn in radians, and its middle in squares from the lens: four corners clockwise, then two in the middle.
POSES = [
    ((0.3, -0.3, 0.0), (-7.5, -5.5, 23)),
    ((0.3, 0.3, 0.1), (7.0, -5.5, 23)),
    ((-0.3, 0.3, 0.0), (7.0, 5.5, 23)),
    ((-0.3, -0.3, -0.1), (-7.5, 5.5, 23)),
    ((0.6, 0.0, 0.2), (0.0, 0.0, 14)),
    ((0.0, -0.6, -0.2), (0.0, 0.0, 14)),
]


def seen_corners(turn, place):
    return cv2.projectPoints(CORNERS, np.array(turn, float), np.array(place, float), MATRIX, TERMS)[0].reshape(-1, 2)


@cache
def _rays():
    y, x = np.indices((LENS.height, LENS.width), np.float32)
    until = (cv2.TERM_CRITERIA_COUNT, 10, 0)
    return cv2.undistortPointsIter(np.dstack([x, y]).reshape(-1, 1, 2), MATRIX, TERMS, None, None, until)


@cache
def photograph(turn, place):
    to_ray = np.c_[cv2.Rodrigues(np.array(turn))[0][:, :2], place]
    x, y = (cv2.perspectiveTransform(_rays(), np.linalg.inv(to_ray)).reshape(-1, 2) + np.float32([5, 3.5])).T
    soft_x, soft_y = (np.clip(np.sin(np.pi * along) * 6, -1, 1) for along in (x, y))
    grey = np.where((x > 0) & (x < 10) & (y > 0) & (y < 7), 125 - 95 * soft_x * soft_y, 220)
    grey += np.random.default_rng(0).normal(0, 2, grey.shape)
    return cv2.cvtColor(grey.reshape(LENS.height, LENS.width).astype(np.uint8), cv2.COLOR_GRAY2BGR)
