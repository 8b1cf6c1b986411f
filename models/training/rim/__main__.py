"""Make the rim net: python -m tallycam.models.training.rim DATA/train"""

import os
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch.utils.data import DataLoader

from ....pipeline.find.rim.unrolling import as_input
from ....pipeline.find.stars import ANGLES
from ....pipeline.imaging.photo import Pixels
from ...kinds import MODELS_DIR, RIM_NET
from ..any_size import FREE, export
from ..loop import Batches, fit, report
from .architecture import NEIGHBOURS, RimLosses
from .bands import Scenes

SCENES, STEPS, BATCH = 6000, 40000, 48


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default=MODELS_DIR / RIM_NET)
@click.option("--work", type=click.Path(path_type=Path), default="build/rim", help="For 1 GB of bands.")
@click.option("--seed", default=0)
@click.option("--effort", default=1.0, help="Multiplies the scenes and the steps.")
def main(data: Path, out: Path, work: Path, seed: int, effort: float) -> None:
    """If it is stopped, the same command goes on from where it was."""
    work.mkdir(parents=True, exist_ok=True)
    if not (file := work / "bands.npz").exists():
        cv2.setNumThreads(1)  # A worker that is forked from OpenCV's threads hangs.
        loader = DataLoader(
            Scenes(data, round(effort * SCENES), seed), None, num_workers=os.cpu_count(), collate_fn=dict
        )
        with click.progressbar(loader, label="scenes") as scenes:
            made = [scene for scene in scenes if scene]
        np.savez(
            file, allow_pickle=False, **{name: np.concatenate([scene[name] for scene in made]) for name in made[0]}
        )
    stored = dict(np.load(file))

    def batch(rng: Generator) -> list[dict[str, Pixels]]:
        firsts = rng.integers(len(stored["exact"]) - NEIGHBOURS, size=(BATCH // NEIGHBOURS, 1))
        chosen = (firsts + np.arange(NEIGHBOURS)).ravel()
        rays = (rng.choice([-1, 1]) * np.arange(ANGLES) + rng.integers(ANGLES)) % ANGLES
        bands, edges = (stored[name][chosen][:, rays] for name in ("bands", "edges"))
        return [{"tones": as_input(bands), "edges": edges, "exact": stored["exact"][chosen]}]

    torch.manual_seed(seed)
    losses = RimLosses()
    report(fit(losses, Batches(batch, seed), round(effort * STEPS), work / "rim.pt"))
    export(losses.new, {"tones": torch.tensor(as_input(stored["bands"][:FREE]))}, out)


if __name__ == "__main__":
    main()
