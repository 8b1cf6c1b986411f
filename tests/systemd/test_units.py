import configparser
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tallycam.device import network

SYSTEMD = Path(__file__).parents[2] / "systemd"


def run(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


def test_the_scripts_pass_shellcheck():
    scripts = [SYSTEMD / name for name in ("install.sh", "tallycam", "tallycam-wifi")]
    assert run("shellcheck", *scripts, *SYSTEMD.parent.glob("tests/bench/*.sh")) == ""


def test_systemd_accepts_the_units(tmp_path):
    for unit in [*SYSTEMD.glob("*.service"), *SYSTEMD.glob("*.timer")]:
        # The check wants each program to exist, and nothing is installed here.
        (tmp_path / unit.name).write_text(re.sub(r"ExecStart=\S+", "ExecStart=/bin/true", unit.read_text()))
    assert run("systemd-analyze", "verify", "--recursive-errors=no", *tmp_path.iterdir()) == ""


def test_the_service_is_hardened_but_can_reach_the_camera():
    rating = run("systemd-analyze", "security", "--offline=true", SYSTEMD / "tallycam.service")
    assert float(re.search(r"Overall exposure level.*: ([\d.]+)", rating)[1]) <= 4
    unit = (SYSTEMD / "tallycam.service").read_text()
    assert not re.search(r"^(PrivateDevices|DevicePolicy|DeviceAllow|ProtectClock|PrivateUsers|ProcSubset)", unit, re.M)


@pytest.mark.parametrize("name", ["hotspot", "tether"])
def test_networkmanager_keeps_every_line_of_the_profiles(name):
    written = (SYSTEMD / f"{name}.nmconnection").read_text()
    understood = run("nmcli", "--offline", "connection", "modify", "connection.autoconnect", "yes", input=written)
    assert {line for line in written.splitlines() if not line.startswith("#")} <= set(understood.splitlines())


def test_the_card_names_the_address_that_the_hotspot_has():
    profile = configparser.ConfigParser()
    profile.read(SYSTEMD / "hotspot.nmconnection")
    assert profile["ipv4"]["address1"] == f"{network.HOTSPOT_ADDRESS}/24"
    assert f"address=/{network.HOTSPOT_HOST}/{network.HOTSPOT_ADDRESS}" in (SYSTEMD / "dnsmasq.conf").read_text()


def test_the_installer_installs_every_file_of_the_folder():
    listed = re.findall(r"^(\S+) +[67]\d\d \S+$", (SYSTEMD / "install.sh").read_text(), re.M)
    assert {*listed, "install.sh"} == {path.name for path in SYSTEMD.iterdir()}
