"""From PyTorch to an int8 LiteRT file that takes a picture of any size, and the weights to train further from."""

import copy
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import litert_torch
import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema
from ai_edge_quantizer import quantizer, recipe
from torch import Tensor, nn

from ....pipeline.find.net.layout import OUTPUTS
from ...kinds import NET, NET_WEIGHTS
from ..flatbuffer import packed, quietly, unpacked
from .architecture import TorchNet, save_weights
from .examples import Lessons
from .fit import as_input, batch_of

LOGIT_LIMIT = 6.0
CALIBRATION_BATCHES = 10


class _Exported(nn.Module):  # type: ignore[misc]
    """Channels last, named outputs, and logits held to the range that matters, so that int8 resolves it finely."""

    def __init__(self, net: TorchNet) -> None:
        super().__init__()
        self.net = net

    def forward(self, rgb: Tensor) -> dict[str, Tensor]:
        outputs = dict(zip(OUTPUTS, self.net(rgb.permute(0, 3, 1, 2)), strict=True))
        outputs |= {name: outputs[name].clamp(-LOGIT_LIMIT, LOGIT_LIMIT) for name in ("centres", "maps")}
        return {name: output.permute(0, 2, 3, 1) for name, output in outputs.items()}


def write_net(net: TorchNet, lessons: Lessons, folder: Path, wide: Lessons = ()) -> None:
    batches = (
        as_input(batch_of(np.random.default_rng(seed), lessons, wide)[0]["rgb"]) for seed in range(CALIBRATION_BATCHES)
    )
    with quietly():
        export(net, batches, folder / NET)
    save_weights(net, folder / NET_WEIGHTS)


def export(net: TorchNet, batches: Iterable[Tensor], file: Path) -> None:
    """`batches` are training pictures, from which the range of each layer is taken."""
    module = _Exported(copy.deepcopy(net).to(memory_format=torch.contiguous_format)).eval()
    pictures = [picture.permute(1, 2, 0)[None].contiguous().numpy() for batch in batches for picture in batch]
    _even_out_channels(module.net, torch.from_numpy(np.concatenate(pictures)).permute(0, 3, 1, 2))
    with tempfile.TemporaryDirectory() as folder:
        in_float = str(Path(folder, "float.tflite"))
        litert_torch.convert(module, (torch.zeros(pictures[0].shape),)).export(in_float)
        converter = quantizer.Quantizer(in_float)
        converter.load_quantization_recipe(recipe.static_wi8_ai8())
        # Calibration would average the ranges of the pictures, and so clip every one that is out of the ordinary.
        ranges = [converter.calibrate({"serving_default": [{"args_0": picture}]}) for picture in pictures]
        file.write_bytes(_for_any_size(converter.quantize(_widest(ranges)).quantized_model))


@torch.no_grad()  # type: ignore[untyped-decorator]
def _even_out_channels(net: TorchNet, pictures: Tensor) -> None:
    """A few channels at stride 16 run 15 times higher than the rest, and int8 has one step for all of them.

    Each channel is scaled where it is written and scaled back where it is read, which leaves the outputs as they are.
    """
    peaks = net.to_16(net.to_8(net.to_4(pictures))).abs().amax(dim=(0, 2, 3))
    gains = (peaks.median() / peaks).clamp(max=1)
    for block in net.to_16:
        block.pw_proj.bn.weight *= gains
        block.pw_proj.bn.bias *= gains
    for reader in (*net.to_16[1:], net.to_32[0], net.from_16):
        conv = next(layer for layer in reader.modules() if isinstance(layer, nn.Conv2d))
        conv.weight /= gains[:, None, None, None] if conv.groups > 1 else gains[:, None, None]


def _widest(ranges: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        name: known
        | {
            "min": np.quantile([each[name]["min"] for each in ranges], 0.1, axis=0).astype(np.float32),
            "max": np.quantile([each[name]["max"] for each in ranges], 0.9, axis=0).astype(np.float32),
        }
        for name, known in ranges[0].items()
        if known
    }


def _for_any_size(model_bytes: bytes) -> bytes:
    """A resize stores its output's size. Four copies, joined and spread out in space, double a picture of any size."""
    model = unpacked(model_bytes)
    graph, codes = model.subgraphs[0], schema.BuiltinOperator

    def operator(code: int, inputs: list[int], output: int, options_type: int, options: Any) -> Any:
        model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code, version=2))
        return schema.OperatorT(len(model.operatorCodes) - 1, inputs, [output], options_type, options)

    operators = []
    for old in graph.operators:
        if model.operatorCodes[old.opcodeIndex].builtinCode != codes.RESIZE_NEAREST_NEIGHBOR:
            operators.append(old)
            continue
        small, large = int(old.inputs[0]), int(old.outputs[0])
        copies = copy.deepcopy(graph.tensors[small])
        copies.shape = np.multiply(copies.shape, (1, 1, 1, 4)).astype(np.int32)
        graph.tensors.append(copies)
        joined, kinds = len(graph.tensors) - 1, schema.BuiltinOptions
        operators += [
            operator(
                codes.CONCATENATION, [small] * 4, joined, kinds.ConcatenationOptions, schema.ConcatenationOptionsT(3)
            ),
            operator(codes.DEPTH_TO_SPACE, [joined], large, kinds.DepthToSpaceOptions, schema.DepthToSpaceOptionsT(2)),
        ]
    graph.operators = operators
    return packed(model)
