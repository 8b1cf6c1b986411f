import socket
import threading
from contextlib import closing

import pytest

from tallycam.device import service, watchdog
from tallycam.device.box import Box
from tallycam.device.store import Store
from tests.device.waiting import until


@pytest.mark.parametrize("stuck", ["worker", "server"])
def test_the_watchdog_starves_when_a_part_is_stuck(stuck, tmp_path, monkeypatch):
    told, rounds = [], []
    monkeypatch.setenv("WATCHDOG_USEC", "6000")
    monkeypatch.setattr(watchdog, "notify", told.append)
    monkeypatch.setattr(service, "HEALTH_PATIENCE_S", 0.01)
    if stuck == "worker":
        monkeypatch.setattr(service.Service, "answers", lambda _: True)
    with closing(Store(tmp_path)) as store, socket.create_server(("127.0.0.1", 0)) as never_answers:
        box = Box(store, "none")
        box.start(f"http://127.0.0.1:{never_answers.getsockname()[1]}", lambda: rounds.append(1) or stuck != "worker")
        until(lambda: len(rounds) > 3)
        box.stop()
        until(lambda: all(thread.name != "box" for thread in threading.enumerate()))
    assert told == ["READY=1"]
