"""Taps and counting by example, on kinds that the prompted net has never seen.

python -m tests.bench.by_example [TABLE...] writes the tables of docs/results/examples.md. With --trial FOLDER it writes
half of the kiwis' labels there for `tallycam train`; run again once FOLDER/kind exists, it scores that on the
other half.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from tallycam.models import load_kind
from tallycam.models.saving import save_kind
from tallycam.models.training.data.cutouts import HELD_OUT_KINDS
from tallycam.models.training.data.labels import Label, LabelledPhoto, read_labels
from tallycam.models.training.scoring import Score, compared
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.find.circles import paired
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.imaging.patch import Patch
from tallycam.pipeline.imaging.photo import Photo
from tests.bench.accuracy import DATA, counted, scored
from tests.bench.figures import DOCS, write_table
from tests.pipeline.things import KINDS, table_of

PAGE, ANY = DOCS / "results" / "examples.md", load_kind("any")


def objects_of(photo):
    return [Detection.outlined(label.ring) for label in photo.labels if not label.doubtful]


def drawn_from(objects, count, seed):
    """Taps in the middle of labelled objects, drawn at random."""
    chosen = np.random.default_rng(seed).permutation(len(objects))[:count]
    return FindOptions(examples=tuple(innermost(objects[index]) for index in chosen))


def innermost(found):
    """The centre of a crescent is not on it."""
    patch = Patch.around(found.outline, 2, 1)
    depths = cv2.distanceTransform(patch.filled([found.outline]).view(np.uint8), cv2.DIST_L2, 5)
    return tuple(patch.corner + cv2.minMaxLoc(depths)[3] + 0.5)


def with_examples(photos, count):
    return {
        photo.path: counted(photo.path, ANY, drawn_from(objects_of(photo), count, n)) for n, photo in enumerate(photos)
    }


def photographed():
    yield "Set", "Examples", "Found", "Missed", "Extra", "F1", "IoU", "Seconds a photo"
    for name, count in (("coins", 0), ("coins", 1), ("tomatoes", 3)):
        photos, started = read_labels(DATA / "test" / name), time.perf_counter()
        scores = scored(name, with_examples(photos, count))
        yield (
            name,
            count,
            *brief(scores),
            f"{scores['iou']:.3f}",
            f"{(time.perf_counter() - started) / len(photos):.1f}",
        )


def brief(scores):
    return scores["found"], scores["missed"], scores["extra"], f"{scores['f1']:.3f}"


def held_out():
    yield "Kind", "Photos", "Found", "Missed", "Extra", "F1"
    produce = read_labels(DATA / "train" / "produce-bins")
    for name in HELD_OUT_KINDS:
        photos = [photo for photo in produce if f"_{name}_" in photo.path.name]
        with tempfile.TemporaryDirectory() as folder:
            scores = scored(write_part(Path(folder), DATA / "train" / "produce-bins", photos), with_examples(photos, 3))
        yield name.replace("-", " ").capitalize(), len(photos), *brief(scores)
    for number, name in enumerate(KINDS):
        score = Score()
        for seed in (10 + number, 20 + number):
            photo, outlines = table_of(name, seed, [list(KINDS)[number - 1]])
            labelled = LabelledPhoto(None, tuple(Label(found.outline) for found in outlines[name]))
            score += compared(counted(photo, ANY, drawn_from(outlines[name], 3, seed)), labelled)
        yield f"{name.capitalize()}, drawn", 2, score.found, score.missed, score.extra, f"{score.f1:.3f}"


def saved():
    """One example, and a "not this" tap on each of the first few wrong objects, or else on the ground."""
    yield "Saved from", "Found", "Missed", "Extra", "F1"
    photos = read_labels(DATA / "test" / "coins")
    for taught in photos[:2]:
        photo, truth = Photo.read(taught.path), objects_of(taught)
        examples = drawn_from(truth, 1, 0).examples
        found = counted(photo, ANY, FindOptions(examples=examples))
        wrong = [tuple(each.centre) for place, each in enumerate(found) if place not in paired(truth, found).values()]
        with tempfile.TemporaryDirectory() as folder:
            save_kind(Path(folder, "kind"), "coins", photo, examples, wrong[:3])
            others, kind = [other for other in photos if other is not taught], load_kind(Path(folder, "kind"))
            objects = {other.path: counted(other.path, kind) for other in others}
            yield taught.path.name, *brief(scored(write_part(Path(folder), DATA / "test" / "coins", others), objects))


def write_part(folder, source, photos):
    """A set of some of another's photos."""
    coco, paths = json.loads((source / "labels.json").read_text()), {str(photo.path) for photo in photos}
    images = [image | {"file_name": str(source / image["file_name"])} for image in coco["images"]]
    images = [image for image in images if image["file_name"] in paths]
    labels = [label for label in coco["annotations"] if label["image_id"] in {image["id"] for image in images}]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "labels.json").write_text(json.dumps({"images": images, "annotations": labels}))
    return folder


def trial(folder):
    source = DATA / "train" / "produce-bins"
    photos = [photo for photo in read_labels(source) if "_Kiwi_" in photo.path.name]
    taught, unseen = (
        write_part(folder / "taught", source, photos[::2]),
        write_part(folder / "unseen", source, photos[1::2]),
    )
    if not (folder / "kind" / "kind.toml").exists():
        print(f"Now run: tallycam train {taught} --name kiwis --out {folder / 'kind'}")
        return
    trained = {photo.path: counted(photo.path, load_kind(folder / "kind")) for photo in photos[1::2]}
    rows = (("Three examples a photo", with_examples(photos[1::2], 3)), ("The trained kind", trained))
    table = [(name, *brief(scored(unseen, objects))) for name, objects in rows]
    write_table(PAGE, "trial", [("On the other half", "Found", "Missed", "Extra", "F1"), *table])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--trial", type=Path)
    asked = parser.parse_args()
    if asked.trial:
        trial(asked.trial.absolute())
    for table in (photographed, held_out, saved):
        if table.__name__ in asked.tables or not (asked.tables or asked.trial):
            write_table(PAGE, table.__name__, table())
