import json
import os
from contextlib import closing

import pytest

from tallycam.device import board, doctor, network
from tallycam.device.box import Box
from tallycam.device.store import Store


@pytest.fixture
def box(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        yield Box(store, "none")


@pytest.fixture
def command_says(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")

    def command_says(name, output):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{output}'\n")
        (tmp_path / name).chmod(0o755)

    return command_says


@pytest.fixture
def kernel_says(tmp_path, monkeypatch):
    def kernel_says(module, name, text):
        monkeypatch.setattr(module, name, tmp_path / name)
        (tmp_path / name).write_text(text)

    return kernel_says


def state(box, name):
    verdict = doctor.check(box, name)
    assert bool(verdict.advice) == (verdict.state in ("warning", "failed"))
    return verdict.state


@pytest.mark.parametrize(("flags", "wanted"), [("0x0", "ok"), ("0x50000", "warning"), ("0x50005", "failed")])
def test_undervoltage(box, command_says, flags, wanted):
    command_says("vcgencmd", f"throttled={flags}")
    assert state(box, "power") == wanted


@pytest.mark.parametrize(("reading", "wanted"), [("48312", "ok"), ("78000", "warning"), ("85000", "failed")])
def test_temperature(box, kernel_says, reading, wanted):
    kernel_says(doctor, "TEMPERATURE_FILE", f"{reading}\n")
    assert state(box, "temperature") == wanted


@pytest.mark.parametrize(
    ("free_kb", "controllers", "wanted"),
    [(200_000, "cpu memory", "ok"), (50_000, "cpu memory", "warning"), (200_000, "cpu", "warning")],
)
def test_memory_on_a_zero(box, kernel_says, free_kb, controllers, wanted):
    kernel_says(board, "MODEL_FILE", "Raspberry Pi Zero 2 W Rev 1.0\0")
    kernel_says(board, "MEMORY_FILE", f"MemTotal:  426000 kB\nMemAvailable:  {free_kb} kB\n")
    kernel_says(doctor, "CONTROLLERS_FILE", controllers)
    assert state(box, "memory") == wanted


def test_network(box, command_says):
    addresses = [("lo", "127.0.0.1", "host"), ("wlan0", "10.42.0.1", "global"), ("usb0", "192.0.2.9", "global")]
    links = [{"ifname": name, "addr_info": [{"local": local, "scope": scope}]} for name, local, scope in addresses]
    command_says("ip", json.dumps(links))
    assert doctor.check(box, "network").finding == "10.42.0.1 by its own hotspot, 192.0.2.9 by cable or USB."
    command_says("ip", json.dumps(links[:1]))
    assert state(box, "network") == "warning"


def test_a_full_disk(box, monkeypatch):
    monkeypatch.setattr(box.store.drafts, "free_bytes", lambda: 1000)
    assert state(box, "disk") == "failed"


def test_bad_settings_do_not_stop_the_box(box):
    (box.store.data_dir / "settings.ini").write_text("rotation = sideways")
    box = Box(box.store)
    assert state(box, "settings") == "failed"
    box.change_settings({"rotation": "90"})
    assert state(Box(box.store), "settings") == "ok"


def test_a_stopped_server_is_a_fault_only_on_an_installed_box(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "HOTSPOT_FILE", tmp_path / "hotspot.ini")
    assert doctor.server(None).state == "absent"
    network.HOTSPOT_FILE.touch()
    assert doctor.server(None).state == "failed"
