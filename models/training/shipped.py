"""Train the net that comes with tallycam. Run it again to go on from where it stopped.

python -m tallycam.models.training.shipped ../shared/data/train
"""

import copy
from functools import partial
from pathlib import Path

import click
import cv2
import torch

from ..kinds import MODELS_DIR
from .loop import report
from .net.architecture import TorchNet
from .net.company import in_company
from .net.curriculum import curriculum, finishing
from .net.export import write_net
from .net.fit import fit

STEPS = 32_000
FINISH_RATE_SHARE = 0.3


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS_DIR)
@click.option("--checkpoint", type=click.Path(dir_okay=False, path_type=Path), default="build/net.pt")
@click.option("--steps", type=click.IntRange(1), default=STEPS, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--bfloat16", is_flag=True, help="Faster, on a processor that has it.")
@click.option("--workers", default=1, show_default=True, help="Processes that make the batches.")
def main(data: Path, out: Path, checkpoint: Path, steps: int, seed: int, workers: int, *, bfloat16: bool) -> None:
    cv2.setNumThreads(1)  # A worker that is forked from OpenCV's threads hangs.
    torch.manual_seed(seed)
    for folder in (out, checkpoint.parent):
        folder.mkdir(parents=True, exist_ok=True)
    net, lessons = TorchNet(pretrained=True), curriculum(data, seed)
    learn = partial(fit, net, in_bfloat16=bfloat16, workers=workers)
    report(learn(lessons, steps, checkpoint, seed=seed))
    start, finished, (more, wide) = copy.deepcopy(net.state_dict()), [], finishing(lessons, data)
    for name, share, own, own_wide in (("company", 0.125, in_company(lessons, data), ()), ("wide", 0.1, more, wide)):
        net.load_state_dict(start)
        file = checkpoint.with_stem(f"{checkpoint.stem}-{name}")
        report(learn(own, round(share * steps), file, seed=seed + 1, rate_share=FINISH_RATE_SHARE, wide=own_wide))
        finished.append(copy.deepcopy(net.state_dict()))
    # The first finish is the better on dense stacks and the second on deep heaps. Their mean keeps most of each.
    net.load_state_dict({name: (finished[0][name] + finished[1][name]) / 2 for name in start})
    write_net(net, more, out, wide)


if __name__ == "__main__":
    main()
