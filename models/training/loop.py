"""The training loop of all the nets: seeded, and resumable from its checkpoint."""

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
from torch.optim import Optimizer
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


def fine_tuning(net: nn.Module) -> list[Optimizer]:
    learning = {name: weights for name, weights in net.named_parameters() if weights.requires_grad}
    groups = [
        {"params": [weights for name, weights in learning.items() if ("new." in name) == new], "lr": rate}
        for new, rate in ((False, PRETRAINED_RATE), (True, NEW_RATE))
    ]
    return [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]


def fit(
    net: nn.Module,
    batches: Batches,
    steps: int,
    checkpoint: Path,
    optimisers_of: Callable[[nn.Module], list[Optimizer]] = fine_tuning,
    workers: int = (os.cpu_count() or 1) // 4,
) -> Iterator[tuple[int, list[float]]]:
    """Train in place a net that gives its own losses. Yields each step that was still to do, and its losses."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    optimisers, done = optimisers_of(net.to(device)), 0
    rates = [group["lr"] for optimiser in optimisers for group in optimiser.param_groups]
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        for part, state in zip([net, *optimisers], saved["states"], strict=True):
            part.load_state_dict(state)
        done = saved["step"]
    to_do, groups = range(done + 1, steps + 1), [group for each in optimisers for group in each.param_groups]
    for step, batch in zip(to_do, DataLoader(batches, None, sampler=to_do, num_workers=workers), strict=True):
        for group, rate in zip(groups, rates, strict=True):
            group["lr"] = rate * min(1, step / WARM_UP_STEPS, (steps + 1 - step) / (COOLING_SHARE * steps))
        torch.manual_seed(batches.seed * steps + step)
        losses = torch.stack([net({name: part.to(device) for name, part in views.items()}) for views in batch]).sum(0)
        net.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 5, foreach=True)
        for optimiser in optimisers:
            optimiser.step()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"states": [part.state_dict() for part in [net, *optimisers]], "step": step}, unfinished)
            unfinished.replace(checkpoint)
        yield step, losses.tolist()


def report(steps: Iterable[tuple[int, list[float]]]) -> None:
    recent = []
    for step, losses in steps:
        recent.append(losses)
        if len(recent) == REPORT_STEPS:
            click.echo(f"Step {step}, mean losses: {np.mean(recent, axis=0).round(3)}")
            recent.clear()
