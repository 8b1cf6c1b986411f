"""The net: a MobileNetV4 trunk, a feature pyramid down to stride 4, and the heads that pipeline/find/net/ reads."""

from pathlib import Path

import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from ....pipeline.find.net.layout import HEADS, MAPS, RAYS

TRUNK = "mobilenetv4_conv_small.e2400_r224_in1k"


def _conv(inputs: int, outputs: int, size: int = 1, groups: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, size, padding=size // 2, groups=groups, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class TorchNet(nn.Module):  # type: ignore[misc]
    """Takes RGB as (value − 128) / 58, which is near ImageNet's scaling and lets int8 take the bytes as they are."""

    def __init__(self, *, pretrained: bool) -> None:
        super().__init__()
        trunk = timm.create_model(TRUNK, pretrained=pretrained)
        self.to_4 = nn.Sequential(trunk.conv_stem, trunk.bn1, trunk.blocks[0])
        self.to_8, self.to_16, self.to_32 = trunk.blocks[1], trunk.blocks[2], trunk.blocks[3][:4]
        self.from_32, self.from_16, self.from_8, self.from_4 = (
            _conv(128, 96),
            _conv(96, 96),
            _conv(64, 64),
            _conv(32, 48),
        )
        self.mix_16 = nn.Sequential(_conv(96, 96, 3), _conv(96, 64))
        self.mix_8 = nn.Sequential(_conv(64, 64, 3), _conv(64, 48))
        self.mix_4 = _conv(48, 48, 3)
        self.centres = nn.Conv2d(48, len(HEADS), 1)
        self.rays = nn.Conv2d(48, 2 * RAYS, 1)
        self.maps = nn.Conv2d(48, len(MAPS), 1)
        for head, start in ((self.centres, -3.0), (self.rays, 0.0), (self.maps, -1.5)):
            nn.init.normal_(head.weight, std=0.02)
            nn.init.constant_(head.bias, start)

    def forward(self, rgb: Tensor) -> tuple[Tensor, ...]:
        at_4 = self.to_4(rgb)
        at_8 = self.to_8(at_4)
        at_16 = self.to_16(at_8)
        mixed = self.mix_16(self.from_16(at_16) + _doubled(self.from_32(self.to_32(at_16))))
        middle = self.mix_8(self.from_8(at_8) + _doubled(mixed))
        fine = self.mix_4(self.from_4(at_4) + _doubled(middle))
        return self.centres(fine), self.rays(fine), self.maps(fine)


def save_weights(net: TorchNet, file: Path) -> None:
    """Kernels are kept in 8 bits, each with its own step: enough to train on from, at a quarter of the size."""
    arrays = {}
    for name, weights in net.state_dict().items():
        arrays[name] = values = weights.numpy()
        if values.ndim == 4:
            arrays[f"{name}/step"] = step = np.abs(values).max(axis=(1, 2, 3), keepdims=True) / 127 + 1e-12
            arrays[name] = np.round(values / step).astype(np.int8)
    np.savez_compressed(file, **arrays)


def load_weights(file: Path) -> TorchNet:
    net = TorchNet(pretrained=False)
    with np.load(file) as arrays:
        stored = {name: arrays[name] * arrays.get(f"{name}/step", 1) for name in net.state_dict() if name in arrays}
    # A kind that was trained with format 1 has no maps, which then start afresh.
    net.load_state_dict({name: torch.tensor(values) for name, values in stored.items()}, strict=False)
    return net
