"""Editing a LiteRT file after it has been converted."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from ...pipeline.find.litert import with_checksum


@contextmanager
def quietly() -> Iterator[None]:
    """The converters print every step."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def unpacked(model_bytes: bytes) -> Any:
    model = schema.ModelT.InitFromPackedBuf(model_bytes)
    # The weights lie behind the flatbuffer, at offsets that will not hold once it has changed.
    for buffer in model.buffers:
        if buffer.offset:
            buffer.data = np.frombuffer(model_bytes, np.uint8, buffer.size, buffer.offset)
            buffer.offset = buffer.size = 0
    return model


def packed(model: Any) -> bytes:
    """With numbers for the tensors' long names, and a checksum."""
    for graph in model.subgraphs:
        for number, tensor in enumerate(graph.tensors):
            tensor.name = str(number)
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return with_checksum(bytes(builder.Output()))
