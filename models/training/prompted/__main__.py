"""Make the prompted net: python -m tallycam.models.training.prompted DATA/train"""

from functools import partial
from pathlib import Path

import click
import torch
from torch import nn

from ....pipeline.find.prompted.layout import CLOSE, ENCODER, PANE_CELLS, PATCH_PX, POINT, WIDE
from ....pipeline.find.prompted.likeness import LIKENESS
from ...kinds import PROMPTED_DIR
from ..any_size import FREE, export
from ..loop import Batches, fit, report
from . import fish, fish_scenes, object_scenes, objects, sam
from .likeness import write_metric
from .views import Lessons, Views

PARTS = ("encoder", "fish", "objects", "likeness")
FISH_VIEWS, LARGE_FISH_VIEWS, FISH_STRIPS, FISH_STEPS = 3200, 2000, 3600, 14000
OBJECT_VIEWS, OBJECT_CLOSE_UPS, OBJECT_STEPS = 1400, 5000, 6500
CALIBRATION_VIEWS = 64


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default=PROMPTED_DIR, help="Where the net's files go.")
@click.option("--work", type=click.Path(path_type=Path), default="build/prompted", help="For 16 GB of features.")
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS, help="Only this; may repeat.")
@click.option("--seed", default=0)
@click.option("--effort", default=1.0, help="Multiplies the views and the steps.")
def main(data: Path, out: Path, work: Path, parts: tuple[str, ...], seed: int, effort: float) -> None:
    """If it is stopped, the same command goes on from where it was."""

    def views(name: str, lessons: Lessons, count: int, stream: int) -> Views:
        made = Views(lessons, round(effort * count), 10 * seed + stream, work / name, out / ENCODER)
        with click.progressbar(made.encode(), label=name) as numbers:
            for _ in numbers:
                pass
        return made

    out.mkdir(parents=True, exist_ok=True)
    base = sam.base_model()
    if "encoder" in parts:
        export(sam.Trunk(base), {"patches": torch.zeros(FREE * PANE_CELLS * 16, 3 * PATCH_PX**2)}, out / ENCODER)
    if "fish" in parts:
        wide = views("fish-wide", fish_scenes.wide_lessons(data), FISH_VIEWS, 1)
        strips = views("fish-strips", fish_scenes.strip_lessons(data), FISH_STRIPS, 2)
        large = views("fish-large", fish_scenes.large_lessons(data), LARGE_FISH_VIEWS, 5)
        torch.manual_seed(seed)
        net = fish.FishNet(base)
        net.head.calibrate([wide.load(number % len(wide))[1] for number in range(CALIBRATION_VIEWS)])
        batches = Batches(partial(fish.batch, wide=wide, large=large, strips=strips), seed)
        report(fit(net, batches, round(effort * FISH_STEPS), work / "fish.pt"))
        export_part(net, out, "fish")
    if {"objects", "likeness"} & set(parts):
        close = views("objects-close", object_scenes.lessons(data, CLOSE), OBJECT_CLOSE_UPS, 3)
        wide = views("objects-wide", object_scenes.lessons(data, WIDE), OBJECT_VIEWS, 4)
    if "objects" in parts:
        torch.manual_seed(seed)
        net, batches = objects.ObjectNet(base), Batches(partial(objects.batch, close=close, wide=wide), seed)
        net.head.calibrate([wide.load(number % len(wide))[1] for number in range(CALIBRATION_VIEWS)])
        report(fit(net, batches, round(effort * OBJECT_STEPS), work / "objects.pt"))
        export_part(net, out, "objects")
    if "likeness" in parts:
        write_metric([close, wide], seed, out / LIKENESS)


def export_part(net: nn.Module, out: Path, name: str) -> None:
    grid = {part: torch.zeros(1, FREE, 2 * FREE, width) for part, width in net.head.INPUTS.items()}
    export(net.head, grid, out / f"{name}-head.tflite")
    widths = {"embedding": 256, "middle": 256, "fine": 512, "offsets": 2}
    cells = {part: torch.zeros(1, 3 * FREE, width) for part, width in widths.items()}
    export(net.decoder, cells | {"prompt": torch.tensor(POINT)[None]}, out / f"{name}-decoder.tflite")


if __name__ == "__main__":
    main()
