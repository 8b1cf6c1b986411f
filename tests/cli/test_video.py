import numpy as np
import pytest

from tallycam.pipeline.imaging import video
from tests.cli.test_measure import lines, run
from tests.pipeline.filmed import convert, film


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "walk.mp4"
    return path, film(path, 6, size=(1280, 720), rate=5)


def true_m3(stack):
    return np.pi / 4e6 * (stack.diameters_mm**2).sum()


def test_a_walk_gives_each_log_once_and_the_volume_within_its_stated_doubt(walk, tmp_path):
    path, stack = walk
    (line,) = lines(path, "--length", 1, "--out", tmp_path)
    assert line["count"] == pytest.approx(len(stack.looks), rel=0.02)
    assert abs(line["totals"]["volume_m3"] / true_m3(stack) - 1) < line["totals"]["uncertainty"] < 0.06
    assert 4 <= len(line["photos"]) <= 7
    assert (tmp_path / "walk.overview.marked.jpg").exists()


def test_hevc_that_is_stored_on_its_side_gives_the_same(walk, tmp_path):
    path, stack = walk
    hevc = ("-c:v", "libx265", "-preset", "ultrafast", "-crf", 18, "-x265-params", "log-level=none", "-tag:v", "hvc1")
    convert("-i", path, "-vf", "transpose=1", *hevc, tmp_path / "turned.mov")
    convert("-i", tmp_path / "turned.mov", "-c", "copy", "-metadata:s:v", "rotate=90", tmp_path / "Wald ü.MOV")
    (line,) = lines(tmp_path / "Wald ü.MOV", "--length", 1)
    assert (line["width"], line["height"]) == (1280, 720)
    assert line["count"] == pytest.approx(len(stack.looks), rel=0.02)


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_video_that_is_cut_short_is_refused(walk, tmp_path, kept):
    content = walk[0].read_bytes()
    (tmp_path / "cut.mp4").write_bytes(content[: int(kept * len(content))])
    assert lines(tmp_path / "cut.mp4", status=1)[0]["error"]["code"] == "not_a_video"


def test_so_is_one_whose_index_is_whole(walk, tmp_path):
    convert("-i", walk[0], "-c", "copy", "-movflags", "faststart", cut := tmp_path / "cut.mp4")
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    assert lines(cut, status=1)[0]["error"]["code"] == "damaged"


@pytest.mark.parametrize("limit", ["MAX_SECONDS", "MAX_STILLS"])
def test_one_past_a_limit_is_refused(walk, monkeypatch, limit):
    monkeypatch.setattr(video, limit, 2)
    assert lines(walk[0], status=1)[0]["error"]["code"] == "too_large"


def test_a_point_has_no_place_in_a_video(walk):
    assert "a video has many" in run(walk[0], "--ruler", "1,2,300,2,1m").stderr


def test_the_sharpest_frame_of_each_step_is_taken_and_standing_still_adds_none():
    places = np.r_[np.zeros(20), np.arange(0, 1, 0.02), np.ones(20)]
    looks = [video.VideoFrame(n / 10, complex(place), float(n % 3 == 0), None) for n, place in enumerate(places)]
    chosen = list(video._chosen(iter(looks)))
    assert all(look.sharpness for look in chosen[video.FIRST_STILLS : -1])
    steps = np.diff([look.place.real for look in chosen])
    assert video.FIRST_STEPS_SHARE * video.STEP <= steps.min() <= steps.max() <= video.STEP + video.LEEWAY
