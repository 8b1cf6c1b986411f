"""The few layers between the encoder and a decoder, which also say where to prompt."""

from typing import ClassVar

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import Sam2Model

from ....pipeline.find.prompted.encoder import Features
from ....pipeline.imaging.photo import Pixels
from ..data.heap import Labelled
from .maps import shrunk
from .sam import embedder

WIDTH = 128


class Head(nn.Module):  # type: ignore[misc]
    """Gives the decoder's inputs, and logits of an object's body and of its middle for each quarter of a cell."""

    INPUTS: ClassVar = {"coarse": 384, "middle": 256}

    def __init__(self, sam: Sam2Model) -> None:
        super().__init__()
        self.embedder = embedder(sam)
        self.new = nn.ModuleDict(
            {
                "norm": nn.BatchNorm2d(384 + 256, momentum=0.01, affine=False),
                "narrow": nn.Conv2d(384 + 256, WIDTH, 1),
                "mixers": nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=step, dilation=step) for step in (1, 2, 1)),
                "outputs": nn.Conv2d(WIDTH, 256 + 256 + 8, 1),
            }
        )
        nn.init.zeros_(self.new.outputs.weight)
        nn.init.zeros_(self.new.outputs.bias)

    def calibrate(self, views: list[Features]) -> None:
        """Take each channel's mean and spread from these views, for good."""
        features = (
            torch.tensor(np.array([np.dstack([view.coarse, view.middle]) for view in views])).flatten(0, 2).float()
        )
        self.new.norm.running_var[:], self.new.norm.running_mean[:] = torch.var_mean(features, dim=0)
        self.eval()

    def forward(self, coarse: Tensor, middle: Tensor) -> dict[str, Tensor]:
        coarse, middle = coarse.permute(0, 3, 1, 2), middle.permute(0, 3, 1, 2)
        mixed = self.new.narrow(self.new.norm(torch.cat([coarse, middle], dim=1)))
        for mixer in self.new.mixers:
            mixed = mixed + mixer(functional.gelu(mixed))
        # The weights are split, since in LiteRT a slice of the result would have a fixed size.
        mixed, layers = functional.gelu(mixed), (part.split(256) for part in self.new.outputs.parameters())
        to_embedding, to_middle, seeds = (functional.conv2d(mixed, *layer) for layer in zip(*layers, strict=True))
        parts = {
            "embedding": self.embedder(coarse) + 0.3 * to_embedding,
            "middle": middle + 0.3 * to_middle,
            "seeds": seeds - 2,
        }
        return {name: part.permute(0, 2, 3, 1) for name, part in parts.items()}


def middleness(view: Labelled) -> Pixels:
    """From 0 at the edge of each object to 1 on its middle line."""
    square = np.ones((3, 3), np.uint8)
    inside = (cv2.erode(view.owner, square) == cv2.dilate(view.owner, square)) & (view.owner >= 0)
    depth, deepest = (
        cv2.distanceTransform(inside.view(np.uint8), cv2.DIST_L2, 3),
        np.full(len(view.areas_px2) + 2, 3, np.float32),
    )
    np.maximum.at(deepest, view.owner[inside], depth[inside])
    return np.asarray((1.2 * depth / deepest[view.owner]).clip(0, 1))


def seeds_of(view: Labelled, middles: Pixels) -> Pixels:
    return np.hstack([shrunk(view.owner >= 0, 8), shrunk(middles, 8)])
