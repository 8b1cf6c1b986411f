"""`capture`, `doctor` and `card`, alone and beside a running server."""

import json
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from tallycam.cli import main
from tallycam.device import network
from tallycam.device.service import Service
from tallycam.pipeline.render import photograph_stack
from tallycam.web.pairing import Pairing
from tests.device.running import serving


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    photograph_stack(20, size=(800, 600)).save(folder / "stack.jpg")
    return f"folder:{folder}"


@pytest.fixture
def tallycam(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "HOTSPOT_FILE", tmp_path / "hotspot.ini")
    return lambda *words: CliRunner().invoke(main, [*map(str, words), "--data", str(tmp_path)], catch_exceptions=False)


def test_capture_without_a_server(tallycam, camera, tmp_path):
    line = json.loads(tallycam("capture", "--camera", camera, "--json").stdout)
    assert line["count"] == pytest.approx(20, abs=1)
    assert (tmp_path / "tallies" / line["id"]).is_dir()
    refused = tallycam("capture", "--camera", "webcam")
    assert (refused.exit_code, "Use auto, pi, usb" in refused.stderr) == (1, True)


def test_the_commands_act_through_a_running_server_which_feeds_the_watchdog(tallycam, camera, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.settimeout(60)
        systemd.bind("")  # Linux gives it a free abstract name.
        environment = {"NOTIFY_SOCKET": f"@{systemd.getsockname()[1:].decode()}", "WATCHDOG_USEC": "3000000"}
        with serving(tmp_path, camera, **environment) as (server, _):
            assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
            assert " logs\n" in tallycam("capture").stdout
            assert tallycam("capture", "--camera", "usb").exit_code == 2
            checks = {line["check"]: line for line in map(json.loads, tallycam("doctor", "--json").stdout.splitlines())}
            for name in ("Server", "Camera", "Models", "Self-test"):
                assert checks[name]["state"] == "ok", checks[name]
            assert "--host 0.0.0.0" in tallycam("card").stderr
            assert "cv2" not in Path(f"/proc/{server.pid}/maps").read_text()
    assert Service.of(tmp_path) is None


def test_the_card(tallycam, tmp_path):
    network.HOTSPOT_FILE.write_text("name = tallycam-k7mq\npassword = x9kw4tpe2hab\n")
    shown = tallycam("card").stdout
    assert "Password: x9kw4tpe2hab" in shown
    assert Pairing(tmp_path).pin in shown.replace(" ", "")
    assert tallycam("card", "--out", tmp_path / "card.pdf").exit_code == 0
    assert (tmp_path / "card.pdf").read_bytes().startswith(b"%PDF")
    assert "cannot be written" in tallycam("card", "--out", tmp_path / "no/card.pdf").stderr
