"""Running a LiteRT file."""

import os
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
from ai_edge_litert.interpreter import Interpreter

from ..core.errors import TallyError
from ..imaging.photo import Pixels

MAX_THREADS = 4
CHUNK_BYTES = 2**18


def with_checksum(model: bytes) -> bytes:
    """LiteRT ignores what follows a model, and would run on damaged weights without a word."""
    return model + zlib.crc32(model).to_bytes(4)


class Graph:
    def __init__(self, file: Path, max_threads: int = MAX_THREADS) -> None:
        try:
            _check(file)
            interpreter = Interpreter(model_path=str(file), num_threads=min(max_threads, cv2.getNumThreads()))
            with _stderr_muted():
                interpreter.allocate_tensors()
            self._runner = interpreter.get_signature_runner()
        except (OSError, RuntimeError, ValueError) as error:
            raise TallyError("bad_model.damaged", file=str(file)) from error
        self.inputs, self.outputs = self._runner.get_input_details(), self._runner.get_output_details()
        self._one_at_a_time = threading.Lock()

    def __call__(self, **inputs: Pixels) -> dict[str, Pixels]:
        with self._one_at_a_time:
            outputs: dict[str, Pixels] = self._runner(**inputs)
        return outputs


def _check(file: Path) -> None:
    checksum, left = 0, file.stat().st_size - 4
    with file.open("rb") as stream:
        while left > 0:
            checksum = zlib.crc32(stream.read(min(left, CHUNK_BYTES)), checksum)
            left -= CHUNK_BYTES
        if stream.read() != checksum.to_bytes(4):
            raise ValueError("the checksum does not match")


@contextmanager
def _stderr_muted() -> Iterator[None]:
    """LiteRT's C++ announces its delegate there, and has no setting for it."""
    original = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
