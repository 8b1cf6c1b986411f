from contextlib import closing

import pytest

from tallycam.device import gps
from tests.device.fake_gpsd import FakeGpsd, fix


@pytest.fixture
def following(monkeypatch):
    monkeypatch.setattr(gps, "RETRY_S", 0.01)
    with closing(FakeGpsd()) as gpsd:
        times = []
        receiver = gps.Gps(gpsd.port, times.append)
        receiver.start()
        yield gpsd, receiver, times
        receiver.stop()


def test_the_time_is_trusted_after_three_good_fixes_in_a_row(following):
    gpsd, receiver, times = following
    gpsd.report({"class": "VERSION"}, fix(1), fix(2), fix(3, mode=2), fix(4), fix(5), fix(6))
    assert [time.isoformat() for time in times] == ["2090-06-01T10:00:06+00:00"]
    assert receiver.place() == (61.5, 23.75)
    assert receiver.gpsd_answers()


def test_rubbish_is_passed_over_and_a_lost_gpsd_is_found_again(following, monkeypatch):
    gpsd, receiver, _ = following
    gpsd.report(b"\xff{", [], {"class": "TPV"}, fix(1, mode=1), fix(2, lat=0, lon=0), fix(3, lat=None), fix(4, lat=91))
    assert receiver.place() is None
    gpsd.report(fix(5, mode=2, lat=-41.25))
    assert receiver.place() == (-41.25, 23.75)
    monkeypatch.setattr(gps, "FRESH_S", 0)
    assert receiver.place() is None
