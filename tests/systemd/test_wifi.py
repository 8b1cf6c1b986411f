"""tallycam-wifi against stand-ins for nmcli and iw. Only `nmcli --offline`, which touches nothing, is the real one."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "systemd/tallycam-wifi"
PHONE = "Ида’s phone: 5G"
PHONE_AS_SCANNED = "".join(chr(byte) if byte < 128 else f"\\x{byte:02x}" for byte in PHONE.encode())
NMCLI = """#!/bin/sh
case "$*" in
--offline*) exec "$REAL_NMCLI" "$@" ;;
*"device show wlan0") echo "$CURRENT" ;;
*"connection show") printf '%s\\n' u1:802-11-wireless:yes:tallycam-hotspot u2:802-3-ethernet:yes:lan \\
    u3:802-11-wireless:yes:phone ;;
*"connection show u3") echo "$PHONE" ;;
*"connection up"*) echo "$5" >>"$RUNTIME_DIRECTORY/raised"; [ "$5" != "$REFUSES" ] ;;
"connection reload") ;;
*) exit 9 ;;
esac
"""
IW = """#!/bin/sh
case "$*" in
*"station dump") printf %s "$STATIONS" ;;
*scan*) printf 'BSS 1\\n\\tSSID: Sawmill\\nBSS 2\\n\\tSSID: %s\\n' "$IN_REACH" ;;
esac
"""


@pytest.fixture
def wifi(tmp_path):
    for name, text in {"nmcli": NMCLI, "iw": IW}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    base = {"PATH": f"{tmp_path}:{os.defpath}", "PHONE": PHONE, "REAL_NMCLI": shutil.which("nmcli") or ""}
    base |= dict.fromkeys(["RUNTIME_DIRECTORY", "TALLYCAM_PROFILES"], str(tmp_path))

    def run(*arguments, typed="", **world):
        (tmp_path / "raised").write_text("")
        done = subprocess.run([SCRIPT, *arguments], input=typed, env=base | world, capture_output=True, text=True)
        return done.returncode, (tmp_path / "raised").read_text().split()

    return run


@pytest.mark.parametrize(
    ("world", "raised"),
    [
        ({"CURRENT": ""}, ["tallycam-hotspot"]),
        ({"CURRENT": "phone"}, []),
        ({"CURRENT": "tallycam-hotspot", "IN_REACH": "Other"}, []),
        ({"CURRENT": "tallycam-hotspot", "IN_REACH": PHONE_AS_SCANNED}, ["u3"]),
        ({"CURRENT": "tallycam-hotspot", "IN_REACH": PHONE_AS_SCANNED, "STATIONS": "Station 1"}, []),
    ],
    ids=["falls back", "stays on the phone", "nothing known", "joins the phone", "never drops a user"],
)
def test_the_choice_of_network(wifi, world, raised):
    assert wifi("choose", **world) == (0, raised)


def test_a_network_that_refuses_is_not_tried_again_at_once(wifi):
    world = {"CURRENT": "tallycam-hotspot", "IN_REACH": PHONE_AS_SCANNED, "REFUSES": "u3"}
    assert wifi("choose", **world) == (0, ["u3", "tallycam-hotspot"])
    assert wifi("choose", **world) == (0, [])


@pytest.mark.skipif(not shutil.which("nmcli"), reason="needs nmcli")
def test_joining_writes_a_private_profile_and_forgetting_removes_it(wifi, tmp_path):
    assert wifi("join", "../$(my) phone", typed="short\n")[0] == 1
    assert wifi("join", "../$(my) phone", typed="pa$$ 'word\r\n")[0] == 0
    [profile] = tmp_path.glob("*.nmconnection")
    assert profile.stat().st_mode & 0o777 == 0o600
    assert {"ssid=../$(my) phone", "psk=pa$$ 'word"} <= set(profile.read_text().splitlines())
    assert wifi("forget", "../$(my) phone")[0] == 0
    assert not profile.exists()
