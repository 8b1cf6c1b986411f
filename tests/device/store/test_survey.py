"""A correction acts on one physical object, in every photo, and changes nothing else."""

import itertools
import random
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

from tallycam.device.store import Preset
from tallycam.device.store.tally import changes
from tallycam.models import load_kind
from tallycam.pipeline.evaluate import evaluate
from tallycam.pipeline.find.route import find
from tallycam.pipeline.render.logs import photograph_stack, photograph_walk
from tallycam.pipeline.render.stack import build_stack
from tallycam.pipeline.rules import Terms
from tallycam.pipeline.take import Take
from tests.device.store.made import (
    as_found,
    edit,
    measured,
    object_ids,
    outlines,
    refused,
    stack,
    walked,
    with_photo,
)

LOGS = load_kind("logs")
RULER = {"ruler": {"start": [100, 600], "end": [1100, 600], "length_mm": 2500}}


DEMO = photograph_stack(120, 1, (1972, 1479), (10, 0))
"""As `tallycam demo --seed 1 --slant 10` makes it."""


def demo():
    return as_found(DEMO.finding)


def true_taped_m3(tally):
    """Of the logs that count, if the stack were as long as the 4.4 m that is typed."""
    kept_mm = (
        DEMO.diameters_mm[[int(each.name) for each in tally.result.objects]] * 4400 / build_stack(120, 1).length_mm
    )
    return np.pi / 4e6 * (kept_mm**2).sum() * 4


@cache
def walk():
    return tuple(as_found(shot.finding) for shot in photograph_walk(7, seed=1))


@pytest.fixture(scope="module")
def mill(shared):
    return [find(shared / f"data/train/logs-mill/images/mill_3_0{number}.jpg", LOGS) for number in (1, 2, 3, 4)]


def band(tally, left, right, photo=0):
    """A ring round the photo between two shares of its width."""
    width, height = tally.photos[photo].size
    return [[left * width, 0], [right * width, 0], [right * width, height], [left * width, height]]


def area(store, tally, left, right, photo=0):
    return edit(store, tally, "region", photo=tally.photos[photo].id, ring=band(tally, left, right, photo))


def sizes(tally):
    return {each.id: (each.diameter_mm, each.volume) for each in tally.result.objects}


def volume_of(tally, ids):
    return sum(each.volume or 0 for each in tally.result.objects if each.id in ids)


def counted_from_the_left(tally, photo):
    shapes = outlines(tally, photo)
    return sorted(tally.counted_names(tally.photos[photo]), key=lambda name: shapes[name].centre[0])


def shown_twice(tally):
    """One log's names in the first two photos."""
    first, second = (tally.statement.inventory.objects_in(photo) for photo in (0, 1))
    names = {row: name for name, row in second.items() if tally.statement.inventory.counted[row]}
    return next((name, names[row]) for name, row in first.items() if row in names)


@pytest.fixture
def taped(store):
    return edit(store, measured(store, demo()), "scale", values={"stack_length_mm": "4,4 m"})


def test_removing_the_last_log_of_a_taped_stack_takes_only_its_own_volume(store, taped):
    less = edit(store, taped, "remove", objects=object_ids(taped, counted_from_the_left(taped, 0)[-1]))
    assert sizes(less).items() < sizes(taped).items()
    assert less.result.totals.volume == pytest.approx(true_taped_m3(less), rel=0.01)


def test_half_of_a_taped_stack_is_half_its_volume_and_says_that_the_tape_ran_further(store, taped):
    half = area(store, taped, 0, 0.58)
    assert half.result.totals.volume == pytest.approx(volume_of(taped, sizes(half)))
    assert half.result.totals.volume == pytest.approx(true_taped_m3(half), rel=0.01)
    assert "taped_other_ends" in [notice.code for notice in half.result.warnings]


def test_a_tape_is_of_the_logs_that_count_when_it_is_given(store):
    half = area(store, measured(store, demo()), 0, 0.5)
    taped = edit(store, half, "scale", values={"stack_length_mm": 2200})
    assert taped.result.totals.stack.width_m == pytest.approx(2.2, abs=0.01)
    whole = edit(store, taped, "region", ring=None)
    assert (whole.result.count, sizes(taped).items() < sizes(whole).items()) == (120, True)


def test_half_of_a_real_stack_is_the_sum_of_its_logs(store, shared):
    tally = measured(store, find(shared / "data/test/logs-roadside/images/roadside_0355.jpg", LOGS))
    ruled = edit(store, tally, "scale", values={"ruler": {"start": [100, 320], "end": [750, 320], "length_mm": 3200}})
    half = area(store, ruled, 0.52, 1)
    assert half.result.totals.volume == pytest.approx(volume_of(ruled, sizes(half)))
    assert sizes(half).items() < sizes(ruled).items()


def test_gross_and_net_follow_an_area_after_the_outline_was_nudged(store):
    plain, nudged = measured(store, demo()), measured(store, demo())
    edit(store, nudged, "outline", ring=(nudged.statement.stack_outline(0) - (0, 2)).tolist())
    expected, stack_ = (area(store, each, 0, 0.5).result.totals.stack for each in (plain, nudged))
    assert (stack_.gross_m3, stack_.net_m3) == pytest.approx((expected.gross_m3, expected.net_m3), rel=0.02)
    assert stack_.gross_m3 < 0.6 * plain.result.totals.stack.gross_m3


def test_culls_outlast_a_further_photo(store, mill):
    tally = walked(store, mill[:3])
    chosen = object_ids(tally, *counted_from_the_left(tally, 2)[40:71], photo=2)
    culled = edit(store, tally, "mark", objects=chosen, values={"cull": True})
    assert [each.result.totals.culls for each in (culled, with_photo(store, tally, mill[3]))] == [31, 31]


def test_an_area_in_a_sweep_counts_just_what_it_goes_round(store, mill):
    tally = walked(store, mill[:3])
    shapes, names = outlines(tally, 1), counted_from_the_left(tally, 1)
    left, right = ((shapes[names[n - 1]].centre[0] + shapes[names[n]].centre[0]) / 2 for n in (40, 71))
    width = tally.photos[1].size[0]
    kept = area(store, tally, left / width, right / width, photo=1)
    assert (kept.result.count, kept.counted_names(kept.photos[1])) == (31, set(names[40:71]))


def test_a_log_removed_in_one_photo_comes_back_by_a_tap_in_another(store):
    tally = walked(store, walk())
    in_first, in_second = shown_twice(tally)
    less = edit(store, tally, "remove", objects=object_ids(tally, in_second, photo=1))
    assert in_first not in less.counted_names(less.photos[0])
    point = tuple(outlines(tally)[in_first].centre)
    assert sizes(store.edit(tally.id, lambda now: changes.tapped(now, now.photos[0], point))) == sizes(tally)


def test_stored_detections_give_the_same_sweep(store, mill):
    sure = [replace(each, objects=tuple(replace(found, confidence=0.99999) for found in each.objects)) for each in mill]
    for findings in (mill, sure):
        fresh, stored = evaluate(list(map(Take, findings)), LOGS), walked(store, findings).result
        assert [(each.photo, each.name) for each in stored.objects] == [
            (each.photo, each.name) for each in fresh.objects
        ]


def test_a_known_object_that_is_none_leaves_the_working_scale(store):
    ruled = edit(store, measured(store, as_found(stack(marker=False).finding)), "scale", values=RULER)
    sent = {"ruler": None, "known_object": {"point": [5, 5], "size_mm": 200}}
    assert refused(edit, store, ruled, "scale", values=sent) == "no_known_object"
    assert sizes(store.get(ruled.id)) == sizes(ruled)


def test_another_preset_leaves_what_was_weighed_or_taped_on_the_spot():
    own = Preset(kind="apples", terms=Terms(weight_kg=18, price=1))
    assert Preset("Dear", "apples", terms=Terms(price=2)).in_place_of(own).terms == Terms(weight_kg=18, price=2)


SCALES = {"marker": {}, "ruler": RULER, "tape": {"stack_length_mm": 7000}}


@pytest.mark.parametrize("swept", [False, True])
@pytest.mark.parametrize("source", SCALES)
@pytest.mark.parametrize("seed", range(2))
def test_no_removal_or_area_changes_the_size_of_what_is_kept(store, seed, source, swept):
    chance = random.Random(seed)
    tally = walked(store, walk() if swept else [as_found(stack(60, seed).finding)])
    tally = edit(store, tally, "scale", photo=tally.photos[0].id, values=SCALES[source])
    before = sizes(tally)
    for _ in range(8):
        photo = chance.randrange(len(tally.photos))
        if chance.random() < 0.4:
            tally = area(store, tally, chance.uniform(0, 0.4), chance.uniform(0.6, 1), photo)
        else:
            names = chance.sample(list(outlines(tally, photo)), 5)
            tally = edit(store, tally, "remove", objects=object_ids(tally, *names, photo=photo))
        assert sizes(tally).items() <= before.items()
    assert 0 < len(sizes(tally)) < len(before)


@pytest.mark.parametrize("seed", range(4))
def test_the_parts_add_up_to_the_whole(store, seed):
    chance, tally = random.Random(seed), measured(store, as_found(stack(60, seed).finding))
    for values in ({"grade": "A"}, {"grade": "B"}, {"cull": True}, {"species": "pine"}):
        tally = edit(store, tally, "mark", objects=object_ids(tally, *chance.sample(range(60), 15)), values=values)
    cuts = [0, *sorted(chance.uniform(0.3, 0.7) for _ in range(2)), 1]
    strips = [area(store, tally, left, right).result for left, right in itertools.pairwise(cuts)]
    whole = tally.result
    for counts, volumes in (
        ([strip.count for strip in strips], [strip.totals.volume or 0 for strip in strips]),
        ([part.count for part in whole.totals.parts], [part.volume for part in whole.totals.parts]),
        ([each.count for each in whole.classes], [each.volume for each in whole.classes]),
    ):
        assert (sum(counts), sum(volumes)) == (60, pytest.approx(whole.totals.volume))
    assert sum(strip.totals.culls for strip in strips) == whole.totals.culls == 15


@pytest.mark.parametrize("seed", range(3))
def test_marks_stay_on_their_logs_when_photos_are_added_reordered_or_left_out(store, seed):
    chance, shots = random.Random(seed), list(photograph_walk(9, seed, overlap=0.7))
    tally = walked(store, [as_found(shot.finding) for shot in shots[:3]])
    truth_of = {photo.id: shot.ids for photo, shot in zip(tally.photos, shots, strict=False)}
    names = chance.sample(counted_from_the_left(tally, 1)[20:-20], 12)
    edit(store, tally, "mark", objects=object_ids(tally, *names[:8], photo=1), values={"grade": "C"})
    edit(store, tally, "remove", objects=object_ids(tally, *names[8:], photo=1))
    graded, removed = ({shots[1].ids[int(name)] for name in some} for some in (names[:8], names[8:]))

    def check(now):
        grades = {truth_of[now.photos[each.photo].id][int(each.name)]: each.marks.grade for each in now.result.objects}
        assert ({log for log, grade in grades.items() if grade}, removed & grades.keys()) == (graded, set())

    for shot in shots[3:]:
        longer = with_photo(store, tally, as_found(shot.finding))
        truth_of[longer.photos[-1].id] = shot.ids
        check(longer)
    check(edit(store, tally, "order", photos=list(truth_of)[::-1]))
    check(edit(store, tally, "order", photos=chance.sample(list(truth_of), len(truth_of))))
    check(edit(store, tally, "leave_out", photo=tally.photos[1].id))


def test_a_log_added_in_two_photos_is_one_log(store):
    shots = list(photograph_walk(7, seed=1))
    (missed, *_) = np.intersect1d(shots[0].ids, shots[1].ids)[40:]
    findings = [
        replace(
            shot.finding,
            objects=tuple(each for each, log in zip(shot.finding.objects, shot.ids, strict=True) if log != missed),
        )
        for shot in shots
    ]
    tally = walked(store, list(map(as_found, findings)))
    for photo, shot in zip(tally.photos, shots[:2], strict=False):
        found = shot.finding.objects[list(shot.ids).index(missed)]
        more = store.edit(tally.id, partial(changes.added, photo_id=photo.id, point=tuple(found.centre), found=found))
        assert more.result.count == tally.result.count + 1


def test_a_correction_makes_no_new_survey_and_a_damaged_survey_is_made_again(store, open_store):
    tally = walked(store, walk())
    store.delegate = None
    corrected = sizes(area(store, edit(store, tally, "remove", objects=object_ids(tally, 3)), 0.1, 0.9))
    (file,) = tally.folder.surveys.iterdir()
    sound = file.read_bytes()
    file.write_bytes(sound[:-99])
    assert (sizes(open_store().get(tally.id)), file.read_bytes()) == (corrected, sound)


def test_what_the_user_has_left_out_is_not_told_as_background(store):
    objects = tuple(replace(found, stray=number < 4) for number, found in enumerate(demo().objects))
    tally = measured(store, replace(demo(), objects=objects))

    def told(tally):
        return [str(notice) for notice in tally.result.warnings if notice.code == "set_aside"]

    less = edit(store, tally, "remove", objects=object_ids(tally, 0, 1, 2))
    assert told(less) == ["1 more log was left out as background."]
    assert told(area(store, less, 0.5, 1)) == []
    whole = edit(store, less, "region", ring=None)
    assert edit(store, whole, "restore", objects="set_aside").result.count == 117
