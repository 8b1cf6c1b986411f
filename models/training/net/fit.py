"""The small net's batches, losses and optimisers."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from torch.optim import Optimizer

from ....pipeline.find.net.layout import INPUT_STD, OUTPUTS, RAYS
from ....pipeline.imaging.photo import Pixels
from .. import loop
from .architecture import TorchNet
from .examples import CROP_PX, Example, Lessons
from .targets import targets
from .weather import expanse, weathered

Arrays = dict[str, Pixels]

BATCH = 16
SHEETS = 2
EMPTY_SHEET_SHARE = 0.04
"""The net sees further than a crop is wide, and so no crop shows it an open sky or a dark night."""
WIDE_NORM_MOMENTUM = 0.01
"""Batches with wide crops differ more from each other."""
LEARNING_RATE = 2.2e-3
TRUNK_RATE_SHARE = 0.3


def batch_of(rng: Generator, lessons: Lessons, wide: Lessons = ()) -> list[Arrays]:
    """Crops side by side, as SHEETS pictures. Two crops of the `wide` lessons, if there are any, make the last.

    A net that only saw lone crops would lean on their borders, which the middle of a photo lacks. One that only saw
    them side by side would never have seen a heap go on and on.
    """
    parts = _drawn(rng, lessons, BATCH // SHEETS * (SHEETS - bool(wide)))
    sheets = [_as_sheet(parts[start : start + BATCH // SHEETS], 2) for start in range(0, len(parts), BATCH // SHEETS)]
    if wide:
        sheets.append(_as_sheet(_drawn(rng, wide, 2), 1))
    if rng.random() < EMPTY_SHEET_SHARE:
        empty = _arrays(Example(expanse(rng, 2 * CROP_PX), []))
        sheets[0] = _as_sheet([empty, {name: values[..., ::-1] for name, values in empty.items()}], 1)
    return [{name: np.stack([sheet[name] for sheet in sheets]).transpose(0, 3, 1, 2) for name in sheets[0]}]


def _drawn(rng: Generator, lessons: Lessons, count: int) -> list[Arrays]:
    shares = np.cumsum([share for share, _ in lessons])
    # Evenly spaced draws give every batch nearly the same mix, which keeps batch norm steady.
    drawn = np.searchsorted(shares, (np.arange(count) + rng.random()) / count * shares[-1])
    return [_arrays(weathered(rng, lessons[index][1](rng))) for index in rng.permutation(drawn)]


def _arrays(example: Example) -> Arrays:
    return targets(example) | {"rgb": example.rgb.transpose(2, 0, 1)}


def _as_sheet(parts: list[Arrays], rows: int) -> Arrays:
    """With the channels last."""
    sheet = {}
    for name, first in parts[0].items():
        channels, side, _ = first.shape
        grid = np.empty((rows, side, len(parts) // rows, side, channels), first.dtype)
        for part, (row, column) in zip(parts, np.ndindex(rows, len(parts) // rows), strict=True):
            grid[row, :, column] = part[name].transpose(1, 2, 0)
        sheet[name] = grid.reshape(rows * side, -1, channels)
    return sheet


def as_input(rgb: Pixels | Tensor) -> Tensor:
    return ((torch.as_tensor(rgb).float() - 128) / INPUT_STD).contiguous(memory_format=torch.channels_last)


class Losses(nn.Module):  # type: ignore[misc]
    """Of centres, rays and maps."""

    def __init__(self, net: TorchNet, *, in_bfloat16: bool) -> None:
        super().__init__()
        self.net, self._in_bfloat16 = net, in_bfloat16

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        with torch.autocast(batch["rgb"].device.type, torch.bfloat16, enabled=self._in_bfloat16):
            centres, rays, maps = self.net(as_input(batch["rgb"]))
        centres, maps, taught = centres.float(), maps.float(), batch["ray_weights"][:, 0] > 0
        rays, true_rays, ray_weights = (
            each.permute(0, 2, 3, 1)[taught] for each in (rays, batch["rays"], batch["ray_weights"])
        )
        surprise = functional.binary_cross_entropy_with_logits(centres, batch["centres"], reduction="none")
        focus = (centres.sigmoid() - batch["centres"]).square()
        ray_errors = (rays - true_rays).abs().unflatten(1, (2, RAYS)).mean(2)
        parts = (
            0.7 * (surprise * focus * batch["centre_weights"]).sum(),
            5.5 * (ray_errors * ray_weights).sum(),
            0.002
            * functional.binary_cross_entropy_with_logits(maps, batch["maps"], batch["map_weights"], reduction="sum"),
        )
        return torch.stack(parts) / BATCH


def _optimisers(losses: nn.Module, rate: float) -> list[Optimizer]:
    """Muon for the kernels that mix channels, and AdamW for all else."""
    learning = {name: weights for name, weights in losses.net.named_parameters() if weights.requires_grad}
    kernels = {
        name: weights for name, weights in learning.items() if weights.ndim == 4 and not name.startswith(OUTPUTS)
    }

    def groups(named: dict[str, Tensor]) -> list[dict[str, object]]:
        return [
            {"params": [each for name, each in named.items() if name.startswith("to_") == trunk], "lr": rate * share}
            for trunk, share in ((True, TRUNK_RATE_SHARE), (False, 1))
        ]

    def as_matrix(kernel: Tensor) -> Tensor:
        """With the channels last in memory, this is a view of the kernel."""
        return kernel.detach().permute(0, 2, 3, 1).flatten(1)

    def hand_over_gradients(*_: object) -> None:
        for name, matrix in matrices.items():
            matrix.grad = as_matrix(kernels[name].grad)

    rest = {name: weights for name, weights in learning.items() if name not in kernels}
    matrices = {name: as_matrix(kernel) for name, kernel in kernels.items()}
    muon = torch.optim.Muon(groups(matrices), weight_decay=0.05, adjust_lr_fn="match_rms_adamw")
    muon.register_step_pre_hook(hand_over_gradients)
    return [muon, torch.optim.AdamW(groups(rest), weight_decay=0.02, fused=True)]


def fit(
    net: TorchNet,
    lessons: Lessons,
    steps: int,
    checkpoint: Path,
    *,
    in_bfloat16: bool = False,
    seed: int = 0,
    rate_share: float = 1,
    workers: int = 0,
    wide: Lessons = (),
) -> Iterator[tuple[int, list[float]]]:
    losses = Losses(net, in_bfloat16=in_bfloat16).to(memory_format=torch.channels_last).train()
    # ImageNet's first edge filters and its depthwise ones serve as they are, and are the costliest to train.
    depthwise = [layer for layer in net.modules() if isinstance(layer, nn.Conv2d) and layer.groups > 1]
    for frozen in (net.to_4[:2], net.to_4[2][0], *depthwise):
        frozen.requires_grad_(False).eval()
    for norm in (layer for layer in net.modules() if wide and isinstance(layer, nn.BatchNorm2d)):
        norm.momentum = WIDE_NORM_MOMENTUM
    batches = loop.Batches(partial(batch_of, lessons=lessons, wide=wide), seed)
    yield from loop.fit(
        losses, batches, steps, checkpoint, partial(_optimisers, rate=rate_share * LEARNING_RATE), workers
    )
    net.cpu()
