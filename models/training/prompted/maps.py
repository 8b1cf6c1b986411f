"""The net's maps in training: what they should be, and how far off they are."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ....pipeline.find.prompted.layout import MASK_PX, cell_centres, quartered
from ....pipeline.imaging.photo import Pixels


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
