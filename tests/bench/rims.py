"""The error of a stack's face area, over and under bark. `python -m tests.bench.rims` writes its table."""

from functools import partial

import cv2
import numpy as np

from tallycam.models import load_kind
from tallycam.models.training.data.cutouts import cutouts
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.render import photograph_stack
from tests.bench.accuracy import DATA, PAGE, counted
from tests.bench.figures import write_table
from tests.pipeline.barked import BARKS, area_errors, barked_stack

STACKS = 30


def rendered(seed):
    shot = photograph_stack((40, 120, 300)[seed % 3], seed, slant_deg=(seed % 4 * 8, 0), marker=False)
    return shot.photo, shot.finding.objects, shot.trace_wood()


def real_face(rng, side):
    faces = cutouts(DATA / "train", "logs", held_out=True)
    rgb = faces[rng.integers(len(faces))].rgb
    rows, columns = (slice(length // 6, -length // 6) for length in rgb.shape[:2])
    return cv2.resize(rgb[rows, columns], (side, side), interpolation=cv2.INTER_CUBIC)


def drawn(seed, barks, **options):
    return barked_stack(barks[seed % len(barks)], seed, width_px=(56, 80, 120)[seed % 3], **options)


SCENES = {
    "Rendered stacks": rendered,
    "Drawn stacks, five sorts of bark": partial(drawn, barks=list(BARKS)),
    "Real faces as discs, with drawn bark": partial(drawn, barks=list(BARKS)[1:], face=real_face),
    "Real faces as discs, bare": partial(drawn, barks=["none"], face=real_face),
}


def brief(errors):
    known = errors[~np.isnan(errors)]
    return f"{(np.abs(known) <= 0.01).sum()} of {len(known)}; {known.min():+.1%} to {known.max():+.1%}"


def table():
    yield "Within 1%, and range", "Band cut, over bark", "Rim net, over bark", "Rim net, under bark"
    for name, scene in SCENES.items():
        errors = [
            [area_errors(counted(photo, load_kind("logs"), FindOptions(refine=way)), *truth) for way in ("band", "rim")]
            for photo, *truth in map(scene, range(STACKS))
        ]
        yield name, *map(brief, np.reshape(errors, (-1, 4)).T[[0, 2, 3]])


if __name__ == "__main__":
    write_table(PAGE, "rims", table())
