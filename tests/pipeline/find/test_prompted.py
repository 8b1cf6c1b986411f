"""The prompted net's geometry, and taps."""

import subprocess
import sys

import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.models.training.tap_weights import overlaps
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import Ellipse, contains
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.find.prompted.cover import apart
from tallycam.pipeline.find.prompted.frame import Frame, tiles
from tallycam.pipeline.find.prompted.layout import CELL_PX, FORMATS, MASK_PX, PATCH_PX, STRIP, quartered, spread
from tallycam.pipeline.find.route import find
from tallycam.pipeline.find.taps import outline_at
from tallycam.pipeline.imaging.photo import Photo
from tests.pipeline.find.test_sbgc import painted, share_taken
from tests.pipeline.things import table_of

ANY, LOGS = load_kind("any"), load_kind("logs")


@pytest.mark.parametrize("format", FORMATS.values())
def test_patches_go_in_so_that_the_maps_come_out_in_place(format):
    rgb = np.random.default_rng(0).integers(0, 256, (format.height, format.width, 3), np.uint8)
    middles = format.patches(rgb).reshape(-1, CELL_PX, PATCH_PX, PATCH_PX, 3)[:, :, 3, 3, 0]
    assert (spread(middles[format.cell_places]) == rgb[::MASK_PX, ::MASK_PX, 0]).all()
    assert (spread(quartered(rgb[..., 0], 2)) == rgb[..., 0]).all()


@pytest.mark.parametrize("seed", range(10))
def test_a_strip_holds_its_object_where_it_says(seed):
    rng = np.random.default_rng(seed)
    ring = Ellipse(200, 150, rng.uniform(60, 130), rng.uniform(8, 60), rng.uniform(0, 7)).ring()
    frame = Frame.along(ring)
    in_frame, pale = frame.to_frame(ring), frame.pixels(painted(ring))[..., 0] > 135
    assert ((in_frame > 0) & (in_frame < STRIP.size)).all()
    assert np.ptp(in_frame[:, 0]) > 0.8 * STRIP.width
    assert np.argwhere(pale).mean(axis=0)[::-1] + 0.5 == pytest.approx(in_frame.mean(axis=0), abs=0.5)
    assert frame.to_photo(in_frame) == pytest.approx(ring)


@pytest.mark.parametrize("seed", range(20))
def test_an_object_no_longer_than_the_overlap_is_whole_in_some_tile(seed):
    rng = np.random.default_rng(seed)
    size, overlap_px = rng.uniform(100, 3000, 2), rng.uniform(40, 150)
    frames = tiles(np.zeros(2), size, rng.uniform(0.1, 1), overlap_px)
    side_px = min(overlap_px / frames[0].zoom, *size)
    for corner in rng.uniform(0, size - side_px, (30, 2)):
        box = np.array([corner, corner + side_px])
        assert any((np.abs(each.to_frame(box) / each.format.size - 0.5) <= 0.5001).all() for each in frames)


def test_of_two_readings_of_one_object_the_better_stays():
    whole, again, part, beside = (
        Detection.circle(*each) for each in ((50, 50, 40), (55, 50, 40), (50, 50, 8), (125, 50, 40))
    )
    assert apart([whole, again, part, beside], lambda found: found.pieces) == [whole, beside]
    assert apart([part, whole, beside], lambda found: found.pieces) == [part, beside]


@pytest.mark.parametrize("name", ["sugar apples", "pineapples", "bottles", "pipes"])
def test_a_tap_anywhere_gives_the_whole_object_and_no_part_of_its_pattern(name):
    photo, outlines = table_of(name, 4, size=(900, 700))
    for truth in outlines[name][:3]:
        found, doubts = outline_at(photo, ANY, tuple(truth.centre + 0.6 * (truth.outline[5] - truth.centre)))
        assert (overlaps(truth, [found.outline])[0] > 0.88, doubts) == (True, ())


def test_a_second_tap_steps_to_another_reading_and_further_taps_come_round():
    photo, outlines = table_of("bottles", 4, size=(900, 700))
    point, radii_px = tuple(outlines["bottles"][0].centre), []
    for taps in range(1, 6):
        (found,) = (each for each in find(photo, LOGS, FindOptions(add=(point,) * taps)).objects if each.by_user)
        radii_px.append(round(found.radius_px))
    assert radii_px[0] == pytest.approx(outlines["bottles"][0].radius_px, rel=0.05)
    assert abs(np.log(radii_px[1] / radii_px[0])) > 0.1
    assert radii_px[0] in radii_px[2:]


def test_a_tap_keeps_out_of_its_neighbours_and_what_they_hide_is_completed():
    wanted, in_front = Detection.circle(170, 150, 50), Detection.circle(235, 150, 50)
    rgb = painted(wanted.outline).decoded.pixels
    rgb[contains(in_front.outline, np.dstack(np.meshgrid(np.arange(400), np.arange(300))) + 0.5)] = (230, 215, 180)
    found, _ = outline_at(Photo.of(rgb), LOGS, (160, 150), [in_front])
    assert (share_taken(found, in_front) < 0.01, found.hidden) == (True, True)
    assert overlaps(wanted, [found.whole])[0] > 0.9


@pytest.mark.parametrize("kind", [ANY, load_kind("fish")], ids=lambda kind: kind.name)
@pytest.mark.parametrize("size", [(1, 1), (500, 2), (200, 150)])
def test_nothing_is_found_in_a_blank_photo_of_any_size(kind, size):
    assert find(Photo.of(np.full((*size[::-1], 3), 90, np.uint8)), kind).objects == ()


def test_the_net_is_small_needs_no_torch_and_loads_only_when_it_is_needed():
    assert sum(file.stat().st_size for file in ANY.prompted.iterdir()) < 25e6
    program = (
        "import sys, numpy as np; from tallycam.models import load_kind; from tallycam.pipeline.find.route import find;"
        "from tallycam.pipeline.imaging.photo import Photo; photo = Photo.of(np.zeros((90, 90, 3), np.uint8));"
        "loaded = lambda: sorted({'torch', 'tallycam.pipeline.find.prompted.look'} & {*sys.modules});"
        "find(photo, load_kind('logs')); print(len(loaded())); find(photo, load_kind('fish')); print(*loaded())"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["0", "tallycam.pipeline.find.prompted.look"]
