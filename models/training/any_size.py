"""From PyTorch to LiteRT files that have int8 weights and take inputs of any length."""

import tempfile
from pathlib import Path

import litert_torch
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_quantizer import quantizer, recipe
from torch import Tensor, nn

from .flatbuffer import packed, quietly, unpacked

FREE = 11
"""A sample's lengths are multiples of this where they may vary. No layer's own size is."""


def export(module: nn.Module, sample: dict[str, Tensor], file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, quietly():
        in_float = str(Path(folder, "float.tflite"))
        litert_torch.convert(module.cpu().eval(), sample_kwargs=sample).export(in_float)
        converter = quantizer.Quantizer(in_float)
        converter.load_quantization_recipe(recipe.dynamic_wi8_afp32())
        model = unpacked(bytes(converter.quantize().quantized_model))
    (graph,) = model.subgraphs
    for operator in graph.operators:
        if model.operatorCodes[operator.opcodeIndex].builtinCode == schema.BuiltinOperator.RESHAPE:
            buffer = model.buffers[graph.tensors[operator.inputs[-1]].buffer]
            shape = np.frombuffer(bytes(buffer.data), np.int32)
            buffer.data = np.where(shape % FREE, shape, -1).astype(np.int32).view(np.uint8)
    # LiteRT takes memory for the declared sizes as it loads a file.
    for tensor in graph.tensors:
        tensor.shape = np.where(tensor.shape % FREE, tensor.shape, tensor.shape // FREE).astype(np.int32)
    file.write_bytes(packed(model))
