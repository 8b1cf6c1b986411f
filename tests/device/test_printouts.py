"""Each printout is read back as a camera would read it."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest

from tallycam.device import network
from tallycam.device.camera.lens_fit import find_board
from tallycam.device.printouts import SQUARE_MM, board_pdf, card_pdf
from tallycam.web.box_card import card_steps
from tallycam.web.pairing import Pairing

DPI = 100


def printed(pdf):
    if not shutil.which("pdftoppm"):
        pytest.skip("needs pdftoppm, of poppler-utils")
    picture = subprocess.run(["pdftoppm", "-r", str(DPI), "-"], input=pdf, capture_output=True, check=True).stdout
    return cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)


def test_the_cards_codes_join_open_and_pair(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "HOTSPOT_FILE", tmp_path / "hotspot.ini")
    network.HOTSPOT_FILE.write_text("name = tallycam-k7mq\npassword = x9kw4tpe2hab\n")
    pairing = Pairing(tmp_path)
    page = printed(card_pdf(card_steps(tmp_path, pairing)))
    thirds = [page[190:400, left : left + 220] for left in (65, 290, 515)]
    assert [cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(third, None, None, 3, 3))[0] for third in thirds] == [
        "WIFI:T:WPA;S:tallycam-k7mq;P:x9kw4tpe2hab;;",
        "http://10.42.0.1",
        f"http://10.42.0.1/pair#{pairing.key}",
    ]


def test_the_board_is_the_one_that_calibration_looks_for():
    grid = np.reshape(find_board(printed(board_pdf())), (6, 9, 2))
    for axis in (0, 1):
        assert np.linalg.norm(np.diff(grid, axis=axis), axis=2) == pytest.approx(SQUARE_MM / 25.4 * DPI, abs=0.7)
