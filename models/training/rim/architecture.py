"""The rim net and its losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ....pipeline.find.rim.unrolling import STEPS, WRAP

FIRST_WIDTH, WIDTH = 12, 64
NEIGHBOURS = 6
"""So many bands of a batch, one after the other, are of one scene."""
TARGET_SD = 0.012
LABELLED_SIZE_WEIGHT = 0.25
"""A model's labels have the right shape, but their size may be off by a pixel."""


class RimNet(nn.Module):  # type: ignore[misc]
    """Gives, for each ray, the chance that the outer edge and that the wood's edge lie at each step."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(3, FIRST_WIDTH, (3, 4), (1, 2), 1)
        self.along_ray = nn.Conv2d(FIRST_WIDTH, WIDTH, (1, len(STEPS) // 2))
        self.mixers = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, (3, 1), padding=(n, 0), dilation=(n, 1)) for n in (1, 2, 1))
        self.overall = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 1) for _ in self.mixers)
        self.last = nn.Conv2d(WIDTH, 2 * len(STEPS), 1)

    def forward(self, tones: Tensor) -> dict[str, Tensor]:
        rays = self.along_ray(self.first(tones.permute(0, 3, 1, 2)).relu())
        for mixer, overall in zip(self.mixers, self.overall, strict=True):
            active = rays.relu()
            rays = rays + (mixer(active) + overall(active.mean(2, keepdim=True))).relu()
        return {"chances": self.last(rays).permute(0, 2, 3, 1).unflatten(3, (2, -1)).flatten(2, 3).softmax(-1)}


class RimLosses(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.new = RimNet()

    def forward(self, bands: dict[str, Tensor]) -> Tensor:
        """Of the chances, of each ray, of each end's size, and of that of several ends, on which a volume rests."""
        chances, steps = self.new(bands["tones"])["chances"][:, WRAP:-WRAP], bands["tones"].new_tensor(STEPS)
        known, edges = ~bands["edges"].isnan(), bands["edges"].nan_to_num(1)
        errors = (chances @ steps - edges) * known
        size_errors = errors.sum(1, keepdim=True) / known.sum(1, keepdim=True).clamp(1)
        trust = torch.where(bands["exact"], 1, LABELLED_SIZE_WEIGHT)[:, None, None]
        wanted = (-(((steps - edges[..., None]) / TARGET_SD) ** 2) / 2).softmax(-1)
        surprise = functional.kl_div((chances + 1e-9).log(), wanted, reduction="none").sum(-1)
        shape_errors = (errors - size_errors).abs() * known
        stack_errors = (size_errors * trust).unflatten(0, (-1, NEIGHBOURS)).mean(1)
        means = (surprise * known * trust, shape_errors, size_errors.abs() * trust, stack_errors.abs())
        return torch.stack([weight * loss.mean() for weight, loss in zip((1, 40, 60, 120), means, strict=True)])
