"""The training loop of the prompted net's parts: seeded, and resumable from its checkpoint."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

from ....pipeline.find.prompted.layout import MASK_PX, cell_centres, quartered
from ....pipeline.imaging.photo import Pixels

DECODER_RATE, HEAD_RATE = 1.2e-4, 1e-3
WARM_UP_STEPS = 40
COOLING_SHARE = 0.6
CHECKPOINT_STEPS = 100


@dataclass(frozen=True)
class Batches:
    """A map-style dataset, by step."""

    batch: Callable[[Generator], Any]
    seed: int

    def __getitem__(self, step: int) -> Any:
        return self.batch(np.random.default_rng([self.seed, step]))


def fit(net: nn.Module, batches: Batches, steps: int, checkpoint: Path) -> Iterator[list[float]]:
    """Train in place a net that gives its own losses. Yields them for each step that was still to do."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    learning = {name: weights for name, weights in net.to(device).named_parameters() if weights.requires_grad}
    groups = [[weights for name, weights in learning.items() if ("new." in name) == new] for new in (False, True)]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], betas=(0.9, 0.98), fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    to_do, spare_cores = range(done + 1, steps + 1), (os.cpu_count() or 1) // 4
    for step, batch in zip(to_do, DataLoader(batches, None, sampler=to_do, num_workers=spare_cores), strict=True):
        share = min(1, step / WARM_UP_STEPS, (steps + 1 - step) / (COOLING_SHARE * steps))
        for group, rate in zip(optimiser.param_groups, (DECODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * share
        torch.manual_seed(batches.seed * steps + step)
        losses = torch.stack([net({name: part.to(device) for name, part in views.items()}) for views in batch]).sum(0)
        optimiser.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(learning.values(), 5, foreach=True)
        optimiser.step()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, unfinished)
            unfinished.replace(checkpoint)
        yield losses.tolist()


def in_half_precision(like: Tensor) -> torch.autocast:
    """Where the hardware has it. Elsewhere it would be slower."""
    quick = like.is_cuda or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(like.device.type, torch.bfloat16, enabled=quick)


def stacked(parts: Sequence[dict[str, Pixels]]) -> dict[str, Pixels]:
    return {name: np.stack([part[name] for part in parts]) for name in parts[0]}


def shrunk(picture: Pixels, step_px: int = MASK_PX) -> Pixels:
    """The mean of each square, in the order of the net's maps: by cell, then by part."""
    rows, columns = (side // step_px for side in picture.shape)
    means = picture.reshape(rows, step_px, -1).sum(axis=1, dtype=np.float32).reshape(rows, columns, step_px).sum(axis=2)
    return quartered(means / step_px**2, 16 // step_px).reshape(-1, (16 // step_px) ** 2)


def patch_centres(cells: Sequence[int], like: Tensor) -> Tensor:
    """Of each cell's 16 patches, in the picture."""
    within = quartered(np.indices((4, 4))[::-1] * MASK_PX - 6.0)[:, 0, 0].T
    return like.new_tensor(cell_centres(*cells).reshape(-1, 1, 2) + within)


def drawn_points(weights: Tensor, centres: Tensor) -> Tensor:
    """One point for each map of weights."""
    points = centres.flatten(0, 1)[torch.multinomial(weights.flatten(1) + 1e-12, 1)[:, 0]]
    return points + MASK_PX * (torch.rand_like(points) - 0.5)


def mask_losses(logits: Tensor, wanted: Tensor, weights: Tensor | float = 1.0) -> tuple[Tensor, Tensor]:
    """For each mask, Dice plus cross-entropy per pixel of the object; and the IoU that it has."""

    def total(values: Tensor) -> Tensor:
        return (values * weights).flatten(1).sum(1)

    chances, area = logits.sigmoid(), total(wanted)
    dice = 1 - (2 * total(chances * wanted) + 1) / (total(chances) + area + 1)
    surprise = total(functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")) / (area + 30)
    shown = logits > 0
    return dice + 0.5 * surprise, total(shown * wanted) / (total(torch.maximum(shown, wanted)) + 1e-3)
