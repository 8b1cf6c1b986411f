"""Focal length and lens distortion from photos of a chessboard, by Zhang's method as OpenCV has it."""

import math

import cv2
import numpy as np

from ...pipeline.core.errors import TallyError
from .messages import BOARD_CORNERS, BoardView, CameraInfo, LensCalibration
from .sensor import Frame, shrunk

SEARCH_SIDE_PX = 1000
MAX_ERROR_SHARE = 0.0006
"""Of the sensor's diagonal: 3 px at 12 MP."""
MAX_FOCAL_DOUBT = 0.01
MIN_TILT_SPREAD_DEG = 20.0
# Square pixels and two radial terms: more terms fit a few photos better, and the corners of the frame worse.
MODEL = cv2.CALIB_FIX_ASPECT_RATIO | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3


def find_board(frame: Frame) -> BoardView:
    grey = np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), np.uint8)
    small = shrunk(grey, SEARCH_SIDE_PX)
    found, rough = cv2.findChessboardCornersSB(small, BOARD_CORNERS)
    if not found:
        raise TallyError("no_board", "The board was not found. Show all of its squares, well lit, and hold it still.")
    corners = ((rough.reshape(-1, 2) + 0.5) * (max(grey.shape) / max(small.shape)) - 0.5).astype(np.float32)
    grid = corners.reshape(*BOARD_CORNERS[::-1], 2)
    square_px = min(float(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min()) for axis in (0, 1))
    reach_px = max(2, round(square_px / 4))
    until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 30, 0.01)
    return [(x, y) for x, y in cv2.cornerSubPix(grey, corners, (reach_px, reach_px), (-1, -1), until).tolist()]


def fit_lens(camera: CameraInfo, views: list[BoardView]) -> LensCalibration:
    across, down = BOARD_CORNERS
    board = np.array([(x, y, 0) for y in range(down) for x in range(across)], np.float32)
    seen = [np.array(view, np.float32) for view in views]
    face_on = TallyError("flat_views", "The photos are too alike. Take more, with the board tilted 30° each way.")
    try:
        error_px, matrix, terms, turns, _, doubts, _, _ = cv2.calibrateCameraExtended(
            [board] * len(seen), seen, (camera.width, camera.height), np.eye(3), np.zeros(5), flags=MODEL
        )
    except cv2.error as error:
        raise face_on from error
    focal_px, centre_x_px, centre_y_px = float(matrix[1, 1]), float(matrix[0, 2]), float(matrix[1, 2])
    k1, k2 = map(float, terms.ravel()[:2])
    lens = LensCalibration(
        camera.model, camera.width, camera.height, focal_px, centre_x_px, centre_y_px, k1, k2, error_px
    )
    if not error_px < MAX_ERROR_SHARE * math.hypot(camera.width, camera.height):
        raise TallyError("bent_board", "The photos disagree. Stick the board to something flat, and start again.")
    # Boards that all face one way cannot tell a long lens far off from a short one close by.
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    too_alike = np.abs(normals @ normals.T).min() > math.cos(math.radians(MIN_TILT_SPREAD_DEG))
    if too_alike or not doubts[1, 0] < MAX_FOCAL_DOUBT * focal_px:
        raise face_on
    if _folds(lens):
        raise TallyError("bad_lens", "The lens's edge is not known. Take more photos with the board in the corners.")
    return lens


def _folds(lens: LensCalibration) -> bool:
    """Whether the fitted curve turns back inside the frame, which would mirror the picture's corners."""
    radius = np.linspace(0, math.hypot(lens.width, lens.height) / 2 / lens.focal_px, 50)
    return bool((1 + 3 * lens.k1 * radius**2 + 5 * lens.k2 * radius**4 <= 0).any())
