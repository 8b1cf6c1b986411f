"""The training loop of the prompted net and the rim net: seeded, and resumable from its checkpoint."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.utils.data import DataLoader

PRETRAINED_RATE, NEW_RATE = 1.2e-4, 1e-3
"""New layers are those under a module that is named `new`."""
WARM_UP_STEPS = 40
COOLING_SHARE = 0.6
CHECKPOINT_STEPS = REPORT_STEPS = 100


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
        for group, rate in zip(optimiser.param_groups, (PRETRAINED_RATE, NEW_RATE), strict=True):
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


def report(steps: Iterable[list[float]]) -> None:
    recent = []
    for losses in steps:
        recent.append(losses)
        if len(recent) == REPORT_STEPS:
            click.echo(f"Mean losses of {REPORT_STEPS} steps: {np.mean(recent, axis=0).round(3)}")
            recent.clear()
