import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.models.training.tap_weights import overlaps, point_on
from tallycam.pipeline.find.route import find
from tallycam.pipeline.find.taps import outline_at
from tallycam.pipeline.imaging.photo import Photo
from tests.pipeline.find.meals import meal

PLATES = load_kind("plates")


@pytest.mark.parametrize("seed", range(5))
def test_every_plate_is_outlined_and_no_cup_tray_or_food(seed):
    photo, plates = meal(seed)
    outlines = [found.outline for found in find(photo, PLATES).objects]
    assert len(outlines) == len(plates)
    assert min(overlaps(plate, outlines).max() for plate in plates) > 0.94


@pytest.mark.parametrize("seed", range(3))
def test_a_tap_on_the_food_or_anywhere_else_gives_the_plate(seed):
    photo, (plate, *_) = meal(seed)
    points = plate.centre, point_on(np.random.default_rng(seed), plate, 1)
    assert overlaps(plate, [outline_at(photo, PLATES, point)[0].outline for point in points]).min() > 0.94


def test_a_laid_table_with_no_plates_has_none():
    assert find(meal(1, plates=0)[0], PLATES).objects == ()


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (300, 400)])
def test_a_blank_photo_has_none(size):
    assert find(Photo.of(np.full((*size, 3), 200, np.uint8)), PLATES).objects == ()


def test_a_plate_cut_by_the_frame_is_sized_whole():
    photo, plates = meal(1)
    plate = max(plates, key=lambda found: found.radius_px)
    cropped = Photo.of(photo.decoded.pixels[:, : int(plate.centre[0] + 0.5 * plate.radius_px)].copy())
    found = min(find(cropped, PLATES).objects, key=lambda found: np.hypot(*(found.centre - plate.centre)))
    assert found.cut_off
    assert found.outline[:, 0].max() == cropped.info.width
    assert overlaps(plate, [found.whole])[0] > 0.93
