import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tallycam.models import load_kind
from tallycam.models.saving import save_kind
from tallycam.pipeline.core.errors import TallyError
from tallycam.pipeline.find.circles import paired
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.find.route import find
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.render import photograph_apples
from tests.pipeline.things import table_of

ANY = load_kind("any")


@cache
def table(name, other, seed=1, zoom=0.6, light=1.0):
    return table_of(name, seed, [other], zoom, light, (768, 576))


def by_kind(objects, outlines):
    """How many of each kind were found, and then how many that are of none."""
    counts = [len(paired(truths, objects)) for truths in outlines.values()]
    return *counts, len(objects) - sum(counts)


def found_in(scene, kind=ANY, **options):
    return by_kind(find(scene[0], kind, FindOptions(**options)).objects, scene[1])


def on(found):
    return tuple(found.centre)


@pytest.mark.parametrize(
    ("name", "other"), [("sugar apples", "eggs"), ("boards", "cherries"), ("bottles", "eggs"), ("pipes", "boards")]
)
def test_one_tap_finds_its_like_whole_whatever_their_size_and_shape(name, other):
    photo, outlines = table(name, other)
    truths = outlines[name]
    objects = find(photo, ANY, FindOptions(examples=(on(truths[0]),))).objects
    found, *wrong = by_kind(objects, outlines)
    assert (found > 0.9 * len(truths), wrong) == (True, [0, 0])
    ratios = [objects[found].radius_px / truths[truth].radius_px for truth, found in paired(truths, objects).items()]
    assert np.median(ratios) == pytest.approx(1, abs=0.04)


def test_a_box_is_an_example_too():
    scene = table("bottles", "eggs")
    ring = scene[1]["bottles"][1].outline
    box = (*(ring.max(axis=0) + 3), *(ring.min(axis=0) - 3))
    assert found_in(scene, examples=(box,)) == (len(scene[1]["bottles"]), 0, 0)


def test_examples_of_two_kinds_find_both_and_a_counter_example_drops_its_like():
    scene = table("eggs", "sugar apples")
    eggs, apples = scene[1].values()
    assert found_in(scene, examples=(on(eggs[0]), on(apples[0]))) == (len(eggs), len(apples), 0)
    assert found_in(scene, examples=(on(apples[0]),), counter_examples=(on(eggs[0]),)) == (0, len(apples), 0)


def test_with_no_example_the_largest_group_counts_unless_it_is_tapped_as_wrong():
    scene = table("eggs", "sugar apples")
    eggs, apples = scene[1].values()
    assert found_in(scene) == (len(eggs), 0, 0)
    assert found_in(scene, counter_examples=(on(eggs[0]),)) == (0, len(apples), 0)
    assert "no_example" in [warning.code for warning in find(scene[0], ANY).warnings]


def test_a_saved_kind_holds_in_other_light_and_at_other_distances_and_its_name_stays_text(tmp_path):
    photo, outlines = scene = table("eggs", "sugar apples")
    name = 'Äpfel "rot"\\\n[auto]'
    save_kind(tmp_path / "mine", name, photo, [on(outlines["eggs"][0])])
    kind = load_kind(tmp_path / "mine")
    assert kind.name == name
    for other in (scene, table("eggs", "boards", 2, 0.3, 0.5), table("eggs", "bottles", 3, 1.0, 1.2)):
        assert found_in(other, kind) == (len(other[1]["eggs"]), 0, 0)


def test_a_saved_kind_learns_what_was_added_by_hand_and_keeps_what_it_knew(tmp_path):
    photo, outlines = scene = table("eggs", "sugar apples")
    save_kind(tmp_path / "eggs", "eggs", photo, [on(outlines["eggs"][0])])
    other_photo, others = other = table("bottles", "eggs")
    wanted = [*others["bottles"], *others["eggs"]]
    save_kind(tmp_path / "both", "both", other_photo, [], start=load_kind(tmp_path / "eggs"), wanted=wanted)
    assert found_in(other, load_kind(tmp_path / "both")) == (len(others["bottles"]), 3, 0)
    assert found_in(scene, load_kind(tmp_path / "both"))[0] == len(outlines["eggs"])


def test_a_kind_that_was_saved_in_format_1_finds_its_objects(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "format1" / "folder.zip") as folder:
        folder.extractall(tmp_path, [name for name in folder.namelist() if name.startswith("kinds/")])
    shot = photograph_apples(12, seed=5, size=(800, 600), marker=False)
    objects = find(shot.photo, load_kind(tmp_path / "kinds" / "red-things")).objects
    assert by_kind(objects, {"apples": shot.finding.objects}) == (12, 0)


@pytest.mark.parametrize("size", [(192, 192), (200, 192), (100, 100), (65 * 64, 64)])
def test_exemplars_of_another_size_or_with_no_mask_are_refused(tmp_path, size):
    (tmp_path / "kind.toml").write_bytes((ANY.prompted.parent / "any" / "kind.toml").read_bytes())
    Image.new("RGB", size).save(tmp_path / "examples.png")
    with pytest.raises(TallyError, match="must be a row"):
        find(Photo.of(np.zeros((50, 50, 3), np.uint8)), load_kind(tmp_path))


def test_examples_that_cannot_be_used_are_refused():
    photo, _ = table("eggs", "sugar apples")
    for outside in ((9000, 5), (5, 5, 50, 9000)):
        with pytest.raises(TallyError, match="outside"):
            find(photo, ANY, FindOptions(examples=(outside,)))
    with pytest.raises(TallyError, match="needs no examples"):
        find(photo, load_kind("logs"), FindOptions(examples=((5, 5),)))
