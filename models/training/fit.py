"""The training loop: seeded, and resumable from its checkpoint."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from ...pipeline.find.net_layout import INPUT_STD, RAYS
from .examples import Lessons
from .net import Net
from .targets import targets
from .weather import weathered

BATCH = 16
SHEET = (2, 4)
"""Rows and columns of crops that go through the net as one picture."""
LEARNING_RATE = 1.6e-3
TRUNK_RATE_SHARE = 0.3
WARM_UP_STEPS = 60
COOLING_SHARE = 0.6
CHECKPOINT_STEPS = 200


def batch_of(rng: Generator, lessons: Lessons) -> dict[str, Tensor]:
    shares = np.cumsum([share for share, _ in lessons])
    # Evenly spaced draws give every batch nearly the same mix, which keeps batch norm steady.
    drawn = np.searchsorted(shares, (np.arange(BATCH) + rng.random()) / BATCH * shares[-1])
    examples = [lessons[index][1](rng) for index in drawn[rng.permutation(BATCH)]]
    rows = [targets(example) | {"rgb": weathered(rng, example)} for example in examples]
    batch = {name: torch.from_numpy(np.stack([row[name] for row in rows])) for name in rows[0]}
    batch["rgb"] = ((batch["rgb"].float() - 128) / INPUT_STD).permute(0, 3, 1, 2)
    return batch


def _as_sheets(crops: Tensor) -> Tensor:
    """Side by side. A net that only saw lone crops would lean on their borders, which the middle of a photo lacks."""
    grid = crops.unflatten(0, (-1, *SHEET)).permute(0, 3, 1, 4, 2, 5)
    return grid.flatten(4, 5).flatten(2, 3).contiguous(memory_format=torch.channels_last)


def _as_crops(sheets: Tensor) -> Tensor:
    grid = sheets.unflatten(3, (SHEET[1], -1)).unflatten(2, (SHEET[0], -1))
    return grid.permute(0, 2, 4, 1, 3, 5).flatten(0, 2)


def losses(outputs: Sequence[Tensor], batch: dict[str, Tensor]) -> Tensor:
    """Of centres, rays, fish masks and votes."""
    centres, rays, fish, votes = outputs
    surprise = functional.binary_cross_entropy_with_logits(centres, batch["centres"], reduction="none")
    focus = (centres.sigmoid() - batch["centres"]).square()
    ray_errors = (rays.permute(0, 2, 3, 1) - batch["rays"]).abs().unflatten(-1, (2, RAYS)).mean(-1)
    masks = functional.pixel_shuffle(fish, 2)
    vote_errors = (votes.permute(0, 2, 3, 1) - batch["votes"]).abs().sum(-1)
    parts = (
        0.6 * (surprise * focus * batch["centre_weights"]).sum(),
        4 * (ray_errors * batch["ray_weights"]).sum(),
        0.0025 * functional.binary_cross_entropy_with_logits(masks, batch["fish"], reduction="sum"),
        0.045 * (vote_errors * batch["vote_weights"]).sum(),
    )
    return torch.stack(parts) / BATCH


def fit(
    net: Net, lessons: Lessons, steps: int, checkpoint: Path, *, compiled: bool, seed: int = 0, rate_share: float = 1
) -> Iterator[tuple[int, list[float]]]:
    """Train in place, going on from the checkpoint if there is one. Yields each step's number and losses.

    `compiled` needs a C++ compiler, a few minutes to start and a CPU with bfloat16, and then runs twice as fast.
    """
    net.to(memory_format=torch.channels_last).train()
    # ImageNet's first edge filters serve as they are, and are the costliest to train.
    for frozen in (net.to_4[:2], net.to_4[2][0]):
        frozen.requires_grad_(False).eval()
    forward = torch.compile(net) if compiled else net
    trunk = [weights for name, weights in net.named_parameters() if name.startswith("to_")]
    heads = [weights for name, weights in net.named_parameters() if not name.startswith("to_")]
    optimiser = torch.optim.AdamW([{"params": trunk}, {"params": heads}], weight_decay=0.02, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    for step in range(done + 1, steps + 1):
        rate = rate_share * LEARNING_RATE * min(1, step / WARM_UP_STEPS, (steps + 1 - step) / (COOLING_SHARE * steps))
        for group, share in zip(optimiser.param_groups, (TRUNK_RATE_SHARE, 1), strict=True):
            group["lr"] = rate * share
        batch = batch_of(np.random.default_rng([seed, step]), lessons)
        with torch.autocast("cpu", torch.bfloat16, enabled=compiled):
            outputs = forward(_as_sheets(batch["rgb"]))
        parts = losses([_as_crops(output.float()) for output in outputs[:4]], batch)
        optimiser.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 10, foreach=True)
        optimiser.step()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, unfinished)
            unfinished.replace(checkpoint)
        yield step, parts.tolist()
