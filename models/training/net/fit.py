"""The training loop: seeded, and resumable from its checkpoint."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from ....pipeline.find.net.layout import INPUT_STD, RAYS
from ....pipeline.imaging.photo import Pixels
from ..data.weather import weathered
from .architecture import TorchNet
from .examples import Lessons
from .targets import targets

Arrays = dict[str, Pixels]

BATCH = 16
SHEETS = 2
LEARNING_RATE = 1.6e-3
TRUNK_RATE_SHARE = 0.3
WARM_UP_STEPS = 60
COOLING_SHARE = 0.6
CHECKPOINT_STEPS = 200


def batch_of(rng: Generator, lessons: Lessons) -> dict[str, Tensor]:
    """Crops side by side, as SHEETS pictures.

    A net that only saw lone crops would lean on their borders, which the middle of a photo lacks.
    """
    shares = np.cumsum([share for share, _ in lessons])
    # Evenly spaced draws give every batch nearly the same mix, which keeps batch norm steady.
    drawn = np.searchsorted(shares, (np.arange(BATCH) + rng.random()) / BATCH * shares[-1])
    examples = (lessons[index][1](rng) for index in rng.permutation(drawn))
    parts = [targets(each) | {"rgb": weathered(rng, each).transpose(2, 0, 1)} for each in examples]
    sheets = [
        _joined([[parts[index] for index in row] for row in rows]) for rows in np.arange(BATCH).reshape(SHEETS, 2, -1)
    ]
    batch = {name: torch.from_numpy(np.stack([sheet[name] for sheet in sheets])) for name in sheets[0]}
    batch["rgb"] = ((batch["rgb"].float() - 128) / INPUT_STD).contiguous(memory_format=torch.channels_last)
    return batch


def _joined(rows: list[list[Arrays]]) -> Arrays:
    return {name: np.block([[part[name] for part in row] for row in rows]) for name in rows[0][0]}


def losses(outputs: Sequence[Tensor], batch: dict[str, Tensor]) -> Tensor:
    """Of centres and rays."""
    centres, rays = outputs
    surprise = functional.binary_cross_entropy_with_logits(centres, batch["centres"], reduction="none")
    focus = (centres.sigmoid() - batch["centres"]).square()
    ray_errors = (rays - batch["rays"]).abs().unflatten(1, (2, RAYS)).mean(2)
    parts = (
        0.6 * (surprise * focus * batch["centre_weights"]).sum(),
        5.5 * (ray_errors * batch["ray_weights"]).sum(),
    )
    return torch.stack(parts) / BATCH


def fit(
    net: TorchNet,
    lessons: Lessons,
    steps: int,
    checkpoint: Path,
    *,
    compiled: bool,
    seed: int = 0,
    rate_share: float = 1,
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
            outputs = forward(batch["rgb"])
        parts = losses([output.float() for output in outputs], batch)
        optimiser.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 10, foreach=True)
        optimiser.step()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, unfinished)
            unfinished.replace(checkpoint)
        yield step, parts.tolist()
