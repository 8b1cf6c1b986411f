from dataclasses import replace

import cv2
import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.models.training.data.labels import Label, LabelledPhoto
from tallycam.models.training.scoring import compared
from tallycam.pipeline.core.errors import TallyError
from tallycam.pipeline.evaluate import evaluate
from tallycam.pipeline.find import route
from tallycam.pipeline.find.net import model
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.find.route import find
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.render import photograph_apples, photograph_stack
from tallycam.pipeline.take import Take
from tests.pipeline import made

LOGS = load_kind("logs")


@pytest.fixture(scope="module")
def stack():
    return photograph_stack(100, seed=1, size=(1200, 900), marker=False)


def counted(photo, kind=LOGS, **options):
    return [found for found in find(photo, kind, FindOptions(**options)).objects if not found.stray]


def f1(objects, shot):
    labels = tuple(Label(found.outline, doubtful=found.hidden) for found in shot.finding.objects)
    return compared(objects, LabelledPhoto(None, labels)).f1


def mean_radius(objects):
    return np.mean([found.radius_px for found in objects])


@pytest.mark.parametrize(
    ("count", "size"), [(1, (600, 600)), (12, (900, 600)), (100, (1200, 900)), (900, (2400, 1400))]
)
def test_any_number_of_logs_with_no_size_to_set(count, size):
    shot = photograph_stack(count, seed=0, size=size, marker=False)
    objects = counted(shot.photo)
    assert f1(objects, shot) >= 0.99
    assert mean_radius(objects) == pytest.approx(mean_radius(shot.finding.objects), rel=0.03)


@pytest.mark.parametrize("squash", [(0.55, 1), (1, 0.6)])
def test_ends_seen_at_a_steep_slant_keep_their_count_and_area(stack, squash):
    objects = counted(Photo.of(cv2.resize(stack.pixels, None, None, *squash, cv2.INTER_AREA)))
    assert len(objects) == stack.count
    assert np.mean([found.hidden for found in objects]) < 0.05
    assert mean_radius(objects) == pytest.approx(mean_radius(stack.finding.objects) * np.prod(squash) ** 0.5, rel=0.02)


def test_seams_neither_lose_nor_double(stack, monkeypatch):
    whole = counted(stack.photo)
    monkeypatch.setattr(model, "MAX_TILE_PX", 288)
    tiled = counted(stack.photo)
    assert len(tiled) == len(whole) == stack.count


@pytest.mark.parametrize(
    ("change", "zoom"),
    [
        (np.rot90, 1),
        (lambda rgb: rgb[::-1, ::-1], 1),
        (np.fliplr, 1),
        (lambda rgb: cv2.resize(rgb, None, None, 0.5, 0.5, cv2.INTER_AREA), 0.5),
        (lambda rgb: cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_COLOR), 1),
    ],
    ids=["turned", "upside down", "mirrored", "halved", "saved again"],
)
@pytest.mark.parametrize("seed", [3, 4])
def test_the_same_stack_gives_the_same_count_and_sizes(seed, change, zoom):
    rgb = photograph_stack(80, seed=seed, size=(1000, 750), marker=False).pixels
    before, after = counted(Photo.of(rgb)), counted(Photo.of(np.ascontiguousarray(change(rgb))))
    assert len(after) == pytest.approx(len(before), rel=0.02)
    assert mean_radius(after) / zoom == pytest.approx(mean_radius(before), rel=0.015)


def test_the_result_does_not_depend_on_the_number_of_threads(stack):
    results, usual = [], cv2.getNumThreads()
    for threads in (1, 3):
        cv2.setNumThreads(threads)
        results.append([found.to_json() for found in counted(stack.photo, replace(LOGS, version=str(threads)))])
    cv2.setNumThreads(usual)
    assert results[0] == results[1]


@pytest.mark.parametrize("kind", ["logs", "apples", "potatoes", "fish", "plates", "any"])
@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (480, 640)])
def test_a_photo_of_nothing_gives_none(kind, size):
    assert counted(Photo.of(np.full((*size, 3), 120, np.uint8)), load_kind(kind)) == []


def test_a_stack_far_behind_is_left_out_and_can_be_brought_back(stack):
    near = photograph_stack(30, seed=1, size=(900, 600), marker=False)
    rgb = np.pad(near.pixels, ((0, 0), (0, 400), (0, 0)), mode="edge")
    rgb[100:400, 900:] = cv2.resize(stack.pixels, (400, 300), interpolation=cv2.INTER_AREA)
    assert len(counted(Photo.of(rgb))) == near.count
    assert len(counted(Photo.of(rgb), keep_strays=True)) > near.count + 0.8 * stack.count


@pytest.mark.parametrize(
    ("spoil", "codes"),
    [
        (lambda rgb: rgb, []),
        (lambda rgb: cv2.GaussianBlur(rgb, (0, 0), 5), ["blurred"]),
        (lambda rgb: cv2.blur(rgb, (21, 1)), ["blurred"]),
        (lambda rgb: rgb // 5, ["dark"]),
        (lambda rgb: cv2.resize(rgb, None, None, 0.18, 0.18, cv2.INTER_AREA), ["too_distant"]),
    ],
    ids=["good", "out of focus", "shaken", "dark", "distant"],
)
def test_a_poor_photo_is_warned_of(stack, spoil, codes):
    assert [notice.code for notice in find(Photo.of(spoil(stack.pixels)), LOGS).warnings] == codes


@pytest.mark.parametrize("heap", [False, True])
def test_apples_are_found_and_a_heap_is_warned_of(heap):
    shot = photograph_apples(60 if heap else 15, heap=heap, seed=1, size=(800, 600), marker=False)
    finding = find(shot.photo, load_kind("apples"))
    # The truth leaves out apples of which only a sliver shows, and the net finds some of those.
    assert f1(finding.objects, shot) > (0.85 if heap else 0.99)
    assert ("heaped" in made.codes(evaluate([Take(finding)], load_kind("apples")))) == heap


def test_more_objects_than_the_limit_are_refused(stack, monkeypatch):
    monkeypatch.setattr(route, "MAX_OBJECTS", 50)
    with pytest.raises(TallyError, match="more than 50 logs"):
        find(stack.photo, LOGS)


def test_a_marker_that_was_asked_for_and_is_not_there_is_named(stack):
    finding = find(stack.photo, LOGS, FindOptions(marker=("5X5_50", 190)))
    assert [notice.code for notice in finding.warnings] == ["marker_not_found"]


def test_a_tap_on_a_counted_log_adds_none(stack):
    assert len(counted(stack.photo, add=(tuple(stack.finding.objects[40].centre),))) == stack.count


def test_thin_and_thick_logs_together():
    thick, thin = (photograph_stack(n, seed=0, size=(800, 600), marker=False, fill=1.3) for n in (6, 400))
    objects = counted(Photo.of(np.hstack([thick.pixels, thin.pixels])), keep_strays=True)
    assert mean_radius(thick.finding.objects) > 6.5 * mean_radius(thin.finding.objects)
    for shot, left in ((thick, 0), (thin, 800)):
        centres = np.array([found.centre for found in objects]) - (left, 0)
        whole = [truth for truth in shot.finding.objects if not truth.cut_off]
        assert np.mean([np.hypot(*(centres - t.centre).T).min() < t.radius_px / 3 for t in whole]) > 0.98


def test_the_count_on_a_real_bundles_tag(shared):
    for photo in (shared / "data" / "test" / "logs-picamera" / "images").iterdir():
        assert len(counted(photo)) == pytest.approx(95, abs=2)


def test_one_half_hidden_apple_is_no_heap():
    finding = photograph_apples(2).finding
    finding = replace(finding, objects=(replace(finding.objects[0], hidden=True), finding.objects[1]))
    totals = evaluate([Take(finding)], load_kind("apples")).totals
    assert (totals.heap, totals.mass_kg > 0) == (False, True)
