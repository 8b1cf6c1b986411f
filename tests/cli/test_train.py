"""`tallycam train` from end to end, by examples, which needs no PyTorch."""

import json
from contextlib import closing

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from tallycam.cli import main
from tallycam.device.store import Filter, Preset, Store
from tallycam.device.store.archive.transfer import exported
from tallycam.models import load_kind
from tallycam.models.training.data.labels import Label, LabelledPhoto
from tallycam.models.training.scoring import Score, compared
from tallycam.pipeline.core.detections import Detection, Detections
from tallycam.pipeline.find.circles import paired
from tallycam.pipeline.find.route import find
from tallycam.pipeline.imaging.header import read_info
from tests.device.store.made import edit, measured, object_ids
from tests.pipeline.things import table_of

SIZE = (640, 480)


def scene(seed):
    photo, outlines = table_of("pineapples", seed, ["eggs"], 0.45, size=SIZE)
    return photo, outlines["pineapples"]


def photos(folder):
    (folder / "images").mkdir(parents=True)
    for seed in range(3):
        photo, fruit = scene(seed)
        Image.fromarray(photo.decoded.pixels).save(file := folder / "images" / f"{seed}.jpg", quality=90)
        yield file, fruit


def coco(folder):
    images, labels = [], []
    for number, (file, fruit) in enumerate(photos(folder)):
        images.append({"id": number, "file_name": file.name, "width": SIZE[0], "height": SIZE[1]})
        labels += [{"image_id": number, "segmentation": [each.outline.ravel().tolist()]} for each in fruit]
    (folder / "labels.json").write_text(json.dumps({"images": images, "annotations": labels}))
    return folder / "labels.json"


def yolo_boxes(folder):
    for file, fruit in photos(folder):
        rings = (each.outline / SIZE for each in fruit)
        boxes = ((*(ring.min(axis=0) + ring.max(axis=0)) / 2, *np.ptp(ring, axis=0)) for ring in rings)
        file.with_suffix(".txt").write_text("\n".join("0 {} {} {} {}".format(*box) for box in boxes))
    return folder


def archive(folder):
    """Each tally has a false object, which its user removed."""
    with closing(Store(folder / "box")) as store:
        for file, fruit in photos(folder):
            finding = Detections(read_info(file), "any", "auto", (Detection.circle(9, 9, 4), *fruit))
            tally = measured(store, finding, Preset("Anything", "any"), file.read_bytes())
            edit(store, tally, "remove", objects=object_ids(tally, 0))
        (folder / "tallies.zip").write_bytes(b"".join(exported(store, store.matching(Filter()))))
    return folder / "tallies.zip"


def test_a_long_object_that_lies_aslant_matches_its_box():
    board = Detection.outlined(np.array([(10, 20), (20, 10), (200, 190), (190, 200)], float))
    boxed = LabelledPhoto(None, (Label(Detection.circle(105, 105, 95).outline, is_box=True),))
    assert compared([board], boxed) == Score(found=1)


@pytest.mark.parametrize("labelled", [coco, yolo_boxes, archive])
def test_a_kind_is_trained_and_then_counts_a_new_photo(labelled, tmp_path):
    out = tmp_path / "fruit"
    ran = CliRunner().invoke(main, ["train", str(labelled(tmp_path / "labels")), "--out", str(out), "--steps", "0"])
    assert (ran.exit_code, "uses examples for the prompted net" in ran.output) == (0, True)
    photo, fruit = scene(9)
    objects = find(photo, load_kind(out)).objects
    assert len(objects) == len(paired(fruit, objects)) == len(fruit)
    assert "its F1 is 1.000" in (out / "README.md").read_text()
